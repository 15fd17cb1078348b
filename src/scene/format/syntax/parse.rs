//! Text to a tree of TOML values, an excerpt at a time, with plain words for the usual typing mistakes.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue, Error};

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

pub const DECIMAL_COMMA: &str = "write decimals with a point (0.5), not a decimal comma (0,5)";
pub const FULL_WIDTH: &str = "this has full-width letters or marks; type them as plain ones";

/// The parser's tree costs hundreds of bytes a value, so the size of a table does not bound its memory.
/// Nearly every value brings one of these marks.
const MARKS: &[u8] = b",.=[";
const MAX_MARKS: usize = 12_000_000;
/// Even an empty line costs the parser fifty bytes.
const MAX_LINES: usize = 10_000_000;
/// The parser's own limit on nesting.
const MAX_DEPTH: usize = 80;

fn parse(text: &str) -> Result<Spanned<DeValue<'_>>> {
    if let Some((at, _)) = text.bytes().enumerate().filter(|(_, byte)| MARKS.contains(byte)).nth(MAX_MARKS) {
        let cause = format!("too many values: this table is past the limit of {MAX_MARKS} of the marks , . = and [");
        return Err(ParseError::at(at, cause));
    }
    if let Some((at, _)) = text.match_indices('\n').nth(MAX_LINES) {
        return Err(ParseError::at(at, format!("this table is past the limit of {MAX_LINES} lines")));
    }
    // TOML spells `true` in lower case only, but the parser reads `True` well enough to go on.
    let is_harmless = |error: &Error| {
        let word = error.span().and_then(|span| text.get(span)).unwrap_or_default();
        error.message().starts_with("invalid boolean") && ["true", "false"].contains(&&*word.to_lowercase())
    };
    let document = DeTable::parse(text).or_else(|first| {
        if !is_harmless(&first) {
            return Err(first);
        }
        let (document, errors) = DeTable::parse_recoverable(text);
        errors.into_iter().find(|error| !is_harmless(error)).map_or(Ok(document), Err)
    });
    let document = document.map_err(|error| explain(&error, text))?;
    Ok(Spanned::new(0..0, DeValue::Table(document.into_inner())))
}

fn explain(error: &Error, text: &str) -> ParseError {
    let span = error.span().unwrap_or_default();
    let start = text[..text.floor_char_boundary(span.start)].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].lines().next().unwrap_or_default();
    let cause = match hint(line) {
        _ if error.message().contains("recursion") => {
            format!("lists and tables are nested past the limit of {MAX_DEPTH}")
        }
        Some(hint) => format!("syntax error: {hint}"),
        None => format!("syntax error: {}", error.message()),
    };
    ParseError { span, cause }
}

/// What a line that does not parse most likely has wrong, where the parser would not say.
fn hint(line: &str) -> Option<&'static str> {
    let unquoted: String = line.split('"').step_by(2).collect();
    let (code, comment) = unquoted.split_once('#').unwrap_or((&unquoted, ""));
    if code.split('=').skip(1).any(starts_with_decimal_comma) {
        Some(DECIMAL_COMMA)
    } else if code.contains(['“', '”', '„', '‘', '’']) {
        Some("use straight quotes (\"), not curly ones")
    } else if code.contains(['−', '–']) {
        Some("write a minus sign as a plain hyphen (-)")
    } else if code.contains(|letter: char| letter.is_whitespace() && !letter.is_ascii()) {
        Some("this line has a no-break or wide space; use a plain one")
    } else if has_full_width(code) {
        Some(FULL_WIDTH)
    } else if code.trim_start().starts_with("```") {
        Some("this is a Markdown code fence; delete it, and the one at the end")
    } else if code.split(['=', '[', ',']).skip(1).any(has_unit) {
        Some("write a number with no unit: all are in metres, kilograms, seconds and degrees")
    } else if code.trim_end().ends_with('=') && comment.starts_with(|digit: char| digit.is_ascii_hexdigit()) {
        Some("a colour needs quotes, as in \"#e07a5f\"")
    } else {
        None
    }
}

/// Whether it has the full-width forms of ASCII that a Chinese, Japanese or Korean keyboard types.
pub fn has_full_width(text: &str) -> bool {
    text.contains(|letter| ('！'..='～').contains(&letter))
}

fn has_unit(value: &str) -> bool {
    let value = value.trim().trim_end_matches([']', '}', ' ']);
    let unit = value.trim_start_matches(|letter: char| letter.is_ascii_digit() || ".+-".contains(letter));
    unit.len() < value.len() && ["m", "cm", "mm", "kg", "g", "s", "m/s", "°", "deg", "Pa", "N"].contains(&unit.trim())
}

fn starts_with_decimal_comma(value: &str) -> bool {
    let digits = value.trim_start().trim_start_matches(['-', '+']);
    let end = digits.find(|letter: char| !letter.is_ascii_digit());
    end.is_some_and(|end| digits.get(..end + 2).is_some_and(has_decimal_comma))
}

/// Whether a comma has a digit hard against each side.
pub fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|three| matches!(three, [b'0'..=b'9', b',', b'0'..=b'9']))
}
