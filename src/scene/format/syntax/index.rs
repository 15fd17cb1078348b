//! An index of the tables in a scene's text, so that they can be parsed one at a time.
//!
//! The TOML parser's tree takes twenty times the memory of its text. So each `[[table]]` that makes things is parsed on
//! its own, when it is wanted, and forgotten again. The rest of the text is one more excerpt, the root.

use std::ops::Range;

use super::{Event, Excerpt, ParseError, Result, Table, Value, scan};
use crate::physics::World;
use crate::scene::limits::{MAX_BODIES, MAX_JOINTS, over_limit};

/// Each table makes at least one thing, so a scene within its limits has no more than this.
const MAX_TABLES: usize = MAX_BODIES as usize + MAX_JOINTS + World::MAX_MATTER + World::MAX_FIELDS;

pub struct TableIndex<'a> {
    text: &'a str,
    /// The names of the tables that make things.
    names: &'a [&'static str],
    /// The name and the spans of each excerpt. The first is the root, which has no name.
    parts: Vec<(&'static str, Vec<Range<usize>>)>,
}

impl<'a> TableIndex<'a> {
    pub fn new(text: &'a str, names: &'a [&'static str]) -> Result<Self> {
        let mut index = Self { text, names, parts: vec![("", Vec::new())] };
        // The text from `from` on belongs to the part `open`.
        let (mut open, mut from) = (0, 0);
        let mut last_of_name = rustc_hash::FxHashMap::default();
        scan(text, names, |event| {
            match event {
                Event::LongList(inside) => index.extend(open, std::mem::replace(&mut from, inside.end)..inside.start),
                Event::InvalidLine(end) => {
                    index.extend(open, std::mem::replace(&mut from, end)..end);
                    index.check_syntax()?;
                }
                Event::Header(header) => {
                    index.extend(open, std::mem::replace(&mut from, header.start)..header.start);
                    open = match header.one_of(names) {
                        Some(_) if index.parts.len() > MAX_TABLES => {
                            return Err(ParseError::at(from, over_limit(MAX_TABLES, "tables")));
                        }
                        Some(name) if header.is_listed => {
                            last_of_name.insert(name, index.parts.len());
                            index.parts.push((name, Vec::with_capacity(1)));
                            index.parts.len() - 1
                        }
                        Some(name) if header.is_nested => last_of_name.get(name).copied().unwrap_or(0),
                        _ => 0,
                    };
                }
            }
            Ok(())
        })?;
        index.extend(open, from..text.len());
        Ok(index)
    }

    fn extend(&mut self, part: usize, span: Range<usize>) {
        match self.parts[part].1.last_mut() {
            Some(last) if last.end == span.start => last.end = span.end,
            _ => self.parts[part].1.push(span),
        }
    }

    pub fn root(&self) -> Result<Excerpt<'a>> {
        Excerpt::new(self.text, &self.parts[0].1)
    }

    /// Every table that makes things, in the order of the text. The `root` may hold some, as inline arrays.
    pub fn contents(&'a self, root: &Table<'a>) -> Result<Vec<LazyTable<'a>>> {
        let inline = root.tables_in_order(self.names.iter().copied())?.into_iter().map(LazyTable::Inline);
        let unparsed = self.parts[1..].iter().map(|(name, spans)| LazyTable::Unparsed(name, self.text, spans));
        let mut tables: Vec<_> = inline.chain(unparsed).collect();
        tables.sort_by_key(|table| match table {
            LazyTable::Inline(table) => table.start(),
            LazyTable::Unparsed(.., spans) => spans[0].start,
        });
        Ok(tables)
    }

    /// Fails with the first error of syntax in the text, if there is one.
    pub fn check_syntax(&self) -> Result<()> {
        let check = |spans: &[_]| Excerpt::new(self.text, spans)?.parse().map(drop);
        let error = |(_, spans): &(_, Vec<_>)| check(spans).err();
        let firsts = [error(&self.parts[0]), self.parts[1..].iter().find_map(error)];
        firsts.into_iter().flatten().min_by_key(|error| error.span.start).map_or(Ok(()), Err)
    }
}

/// A table that may still have to be parsed.
pub enum LazyTable<'a> {
    Inline(Table<'a>),
    /// Its name, the whole text, and its spans in that text.
    Unparsed(&'static str, &'a str, &'a [Range<usize>]),
}

impl LazyTable<'_> {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Inline(table) => table.name(),
            Self::Unparsed(name, ..) => name,
        }
    }

    pub fn open<T>(&self, read: impl FnOnce(&Table) -> Result<T>) -> Result<T> {
        let excerpt = match self {
            Self::Inline(table) => return read(table),
            Self::Unparsed(_, text, spans) => Excerpt::new(text, spans)?,
        };
        let document = excerpt.parse()?;
        let root = Value::root(&document, &excerpt).table()?;
        root.allow_names([self.name()].into_iter())?;
        let tables = root.tables_in_order([self.name()].into_iter())?;
        read(tables.first().unwrap_or(&root))
    }
}
