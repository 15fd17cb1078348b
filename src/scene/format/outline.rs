//! A scene's text, to be parsed one table at a time.
//!
//! The TOML parser's tree takes twenty times the room of its text. So each `[[table]]` that makes things is parsed on
//! its own, when it is wanted, and forgotten again. The rest of the text is one more excerpt, the root.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

use super::landmarks::{self, Landmark};
use super::{Fault, Read, Table, Value, contents, syntax};
use crate::physics::World;
use crate::scene::limits::{MAX_BODIES, MAX_JOINTS, past};

/// Each makes at least one thing.
const MAX_TABLES: usize = MAX_BODIES as usize + MAX_JOINTS + World::MAX_MATTER + World::MAX_FIELDS;
/// The most text in one excerpt, in MiB.
const MAX_EXCERPT_MIB: usize = 128;

/// Stretches of a text, end to end: one table and its sub-tables, less the insides of their long lists.
pub(super) struct Excerpt<'a> {
    pub whole: &'a str,
    text: Cow<'a, str>,
    /// Where each stretch starts in `text`, and in `whole`.
    seams: Vec<(usize, usize)>,
}

impl<'a> Excerpt<'a> {
    pub fn all_of(whole: &'a str) -> Self {
        Self { whole, text: whole.into(), seams: Vec::new() }
    }

    fn new(whole: &'a str, stretches: &[Range<usize>]) -> Read<Self> {
        let (mut seams, mut length) = (Vec::with_capacity(stretches.len()), 0);
        for stretch in stretches {
            seams.push((length, stretch.start));
            length += stretch.len();
            if let Some(over @ 1..) = length.checked_sub(MAX_EXCERPT_MIB << 20) {
                let cause = format!("this table is over the limit of {MAX_EXCERPT_MIB} MiB");
                return Err(Fault { span: stretch.end - over..stretch.end - over, cause });
            }
        }
        let text = match stretches {
            [only] => whole[only.clone()].into(),
            _ => stretches.iter().map(|stretch| &whole[stretch.clone()]).collect::<String>().into(),
        };
        Ok(Self { whole, text, seams })
    }

    /// Where these bytes of the excerpt are in the whole text.
    pub fn locate(&self, span: Range<usize>) -> Range<usize> {
        let place = |at: usize| {
            let before = &self.seams[..self.seams.partition_point(|(start, _)| *start <= at)];
            before.last().map_or(at, |(start, in_whole)| in_whole + (at - start))
        };
        place(span.start)..if span.is_empty() { place(span.start) } else { place(span.end - 1) + 1 }
    }

    pub fn parse(&self) -> Read<Spanned<DeValue<'_>>> {
        syntax::parse(&self.text).map_err(|fault| Fault { span: self.locate(fault.span), ..fault })
    }
}

pub(super) struct Outline<'a> {
    text: &'a str,
    /// The name and the stretches of each excerpt. The first is the root, which has no name.
    parts: Vec<(&'static str, Vec<Range<usize>>)>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Read<Self> {
        let mut outline = Self { text, parts: vec![("", Vec::new())] };
        // The part that the text from `from` on belongs to, and the last part of each name.
        let (mut open, mut from, mut latest) = (0, 0, rustc_hash::FxHashMap::default());
        landmarks::find(text, |landmark| {
            match landmark {
                Landmark::List(inside) => outline.extend(open, std::mem::replace(&mut from, inside.end)..inside.start),
                Landmark::Stray(end) => {
                    outline.extend(open, std::mem::replace(&mut from, end)..end);
                    outline.check_syntax()?;
                }
                Landmark::Header(header) => {
                    outline.extend(open, std::mem::replace(&mut from, header.start)..header.start);
                    open = match header.content() {
                        Some(_) if outline.parts.len() > MAX_TABLES => {
                            return Err(Fault { span: from..from, cause: past(MAX_TABLES, "tables") });
                        }
                        Some(name) if header.is_listed => {
                            latest.insert(name, outline.parts.len());
                            outline.parts.push((name, Vec::with_capacity(1)));
                            outline.parts.len() - 1
                        }
                        Some(name) if header.is_nested => latest.get(name).copied().unwrap_or(0),
                        _ => 0,
                    };
                }
            }
            Ok(())
        })?;
        outline.extend(open, from..text.len());
        Ok(outline)
    }

    fn extend(&mut self, part: usize, stretch: Range<usize>) {
        match self.parts[part].1.last_mut() {
            Some(last) if last.end == stretch.start => last.end = stretch.end,
            _ => self.parts[part].1.push(stretch),
        }
    }

    pub fn root(&self) -> Read<Excerpt<'a>> {
        Excerpt::new(self.text, &self.parts[0].1)
    }

    /// Every table that makes things, in the order of the text. The `root` may hold some, as inline arrays.
    pub fn contents(&'a self, root: &Table<'a>) -> Read<Vec<Unread<'a>>> {
        let inline = root.tables_in_order(contents::table_names())?.into_iter().map(Unread::Inline);
        let apart = self.parts[1..].iter().map(|(name, stretches)| Unread::Apart(name, self.text, stretches));
        let mut tables: Vec<_> = inline.chain(apart).collect();
        tables.sort_by_key(|table| match table {
            Unread::Inline(table) => table.start(),
            Unread::Apart(.., stretches) => stretches[0].start,
        });
        Ok(tables)
    }

    /// Fails with the first error of syntax in the text, if there is one.
    pub fn check_syntax(&self) -> Read<()> {
        let fault = |(_, stretches): &(_, Vec<_>)| {
            Excerpt::new(self.text, stretches).and_then(|excerpt| excerpt.parse().map(drop)).err()
        };
        let firsts = [fault(&self.parts[0]), self.parts[1..].iter().find_map(fault)];
        firsts.into_iter().flatten().min_by_key(|fault| fault.span.start).map_or(Ok(()), Err)
    }
}

/// A table that may still have to be parsed.
pub(super) enum Unread<'a> {
    Inline(Table<'a>),
    /// Its name, the whole text, and its stretches of that.
    Apart(&'static str, &'a str, &'a [Range<usize>]),
}

impl Unread<'_> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Inline(table) => table.name(),
            Self::Apart(name, ..) => name,
        }
    }

    pub fn open<T>(&self, read: impl FnOnce(&Table) -> Read<T>) -> Read<T> {
        let excerpt = match self {
            Self::Inline(table) => return read(table),
            Self::Apart(_, text, stretches) => Excerpt::new(text, stretches)?,
        };
        let document = excerpt.parse()?;
        let root = Value::root(&document, &excerpt).table()?;
        root.allow_names([self.name()].into_iter())?;
        let tables = root.tables_in_order([self.name()].into_iter())?;
        read(tables.first().unwrap_or(&root))
    }
}
