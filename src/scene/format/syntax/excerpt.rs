//! A part of a scene's text that is parsed on its own.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

use super::parse::parse;
use super::{ParseError, Result};

/// The most text in one excerpt, in MiB.
const MAX_EXCERPT_MIB: usize = 128;

/// Spans of a text, joined: one table and its sub-tables, without the insides of their long lists.
pub struct Excerpt<'a> {
    pub whole: &'a str,
    text: Cow<'a, str>,
    /// Where each span starts in `text`, and in `whole`.
    offsets: Vec<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    pub fn all_of(whole: &'a str) -> Self {
        Self { whole, text: whole.into(), offsets: Vec::new() }
    }

    pub fn new(whole: &'a str, spans: &[Range<usize>]) -> Result<Self> {
        let mut offsets = Vec::with_capacity(spans.len());
        let mut length = 0;
        for span in spans {
            offsets.push((length, span.start));
            length += span.len();
            if let Some(over @ 1..) = length.checked_sub(MAX_EXCERPT_MIB << 20) {
                let cause = format!("this table is over the limit of {MAX_EXCERPT_MIB} MiB");
                return Err(ParseError::at(span.end - over, cause));
            }
        }
        let text = match spans {
            [only] => whole[only.clone()].into(),
            _ => spans.iter().map(|span| &whole[span.clone()]).collect::<String>().into(),
        };
        Ok(Self { whole, text, offsets })
    }

    /// Where these bytes of the excerpt are in the whole text.
    pub fn locate(&self, span: Range<usize>) -> Range<usize> {
        let in_whole = |at: usize| {
            let before = &self.offsets[..self.offsets.partition_point(|(start, _)| *start <= at)];
            before.last().map_or(at, |(start, offset)| offset + (at - start))
        };
        in_whole(span.start)..if span.is_empty() { in_whole(span.start) } else { in_whole(span.end - 1) + 1 }
    }

    pub fn parse(&self) -> Result<Spanned<DeValue<'_>>> {
        parse(&self.text).map_err(|error| ParseError { span: self.locate(error.span), ..error })
    }
}
