//! A walk over parsed TOML in which keys match in any letter case and every error has a position.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::parse::{FULL_WIDTH, has_full_width};
use super::{Excerpt, ParseError, Result};
use crate::physics;
use crate::scene::error::{nearest, quote};

/// A value and the key that it came under.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub key: &'static str,
    pub node: &'a Spanned<DeValue<'a>>,
    pub excerpt: &'a Excerpt<'a>,
}

impl<'a> Value<'a> {
    pub fn root(node: &'a Spanned<DeValue<'a>>, excerpt: &'a Excerpt<'a>) -> Self {
        Self { key: "", node, excerpt }
    }

    /// Where it is in the whole text.
    pub fn span(self) -> Range<usize> {
        self.excerpt.locate(self.node.span())
    }

    /// The value as it was typed.
    pub fn source(self) -> &'a str {
        self.excerpt.whole.get(self.span()).unwrap_or_default()
    }

    pub fn error(self, cause: String) -> ParseError {
        ParseError { span: self.span(), cause }
    }

    /// An error whose `cause` is worded to follow the key.
    pub fn invalid(self, cause: &str) -> ParseError {
        self.error(format!("`{}` {cause}", self.key))
    }

    pub fn expected(self, wanted: &str) -> ParseError {
        let found = match self.node.get_ref() {
            DeValue::String(text) => format!("the text {}", quote(text)),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
            _ => quote(self.source()),
        };
        self.invalid(&format!("must be {wanted}, but is {found}"))
    }

    pub fn items(self) -> Option<impl ExactSizeIterator<Item = Self>> {
        Some(self.node.get_ref().as_array()?.iter().map(move |node| Self { node, ..self }))
    }

    pub fn table(self) -> Result<Table<'a>> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { value: self, entries })
    }

    /// The option that this value names.
    pub fn choose<T>(self, options: &[T], name: impl Fn(&T) -> &'static str) -> Result<&T> {
        let names = || options.iter().map(&name).collect::<Vec<_>>();
        let word =
            self.node.get_ref().as_str().ok_or_else(|| self.expected(&format!("one of {}", names().join(", "))))?;
        let chosen = options.iter().find(|option| name(option).eq_ignore_ascii_case(word.trim()));
        chosen.ok_or_else(|| self.error(format!("unknown {} {}{}", self.key, quote(word), suggest(word, &names()))))
    }
}

/// A table, inline or under a header.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    value: Value<'a>,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    /// The key that the table came under.
    pub fn name(&self) -> &'static str {
        self.value.key
    }

    pub fn start(&self) -> usize {
        self.value.span().start
    }

    /// Refuses any key that is not in `known`.
    pub fn allow_names(&self, known: impl Iterator<Item = &'static str> + Clone) -> Result<()> {
        let is_known = |key: &str| known.clone().any(|name| name.eq_ignore_ascii_case(key));
        let Some(key) = self.entries.keys().find(|key| !is_known(key.get_ref())) else { return Ok(()) };
        let cause = unknown_key(key.get_ref(), self.name(), &known.collect::<Vec<_>>());
        Err(ParseError { span: self.value.excerpt.locate(key.span()), cause })
    }

    /// The values under `key`, of which there are several if it is spelled in several letter cases.
    fn all(&self, key: &'static str) -> impl Iterator<Item = Value<'a>> {
        let matching = self.entries.iter().filter(move |(found, _)| found.get_ref().eq_ignore_ascii_case(key));
        matching.map(move |(_, node)| Value { key, node, ..self.value })
    }

    pub fn get(&self, key: &'static str) -> Result<Option<Value<'a>>> {
        let mut all = self.all(key);
        match (all.next(), all.next()) {
            (_, Some(second)) => Err(second.invalid("is given twice; letter case does not tell keys apart")),
            (first, None) => Ok(first),
        }
    }

    pub fn require(&self, key: &'static str) -> Result<Value<'a>> {
        self.get(key)?.ok_or_else(|| self.error(format!("this {} has no `{key}`", self.name())))
    }

    /// The entries of a table whose keys are the user's own names, in order. Messages call each value `key`.
    pub fn entries(&self, key: &'static str) -> Vec<(&'a str, Value<'a>)> {
        let entry = |(name, node): (&'a Spanned<DeString>, _)| (&**name.get_ref(), Value { key, node, ..self.value });
        let mut entries: Vec<_> = self.entries.iter().map(entry).collect();
        entries.sort_by_key(|(_, value)| value.node.span().start);
        entries
    }

    /// Refuses a table that has more than one of `keys`.
    pub fn at_most_one(&self, keys: &[&'static str]) -> Result<()> {
        let mut given: Vec<_> = keys.iter().filter_map(|key| self.all(key).next()).collect();
        given.sort_by_key(|value| value.node.span().start);
        match given[..] {
            [first, second, ..] => Err(second.error(format!("give `{}` or `{}`, not both", first.key, second.key))),
            _ => Ok(()),
        }
    }

    /// Every `[[key]]` table of these keys, in the order of the text.
    pub fn tables_in_order(&self, keys: impl Iterator<Item = &'static str>) -> Result<Vec<Self>> {
        let mut tables = Vec::new();
        for value in keys.flat_map(|key| self.all(key)) {
            let misspelled = || value.invalid(&format!("is a list of tables: write `[[{}]]`", value.key));
            for item in value.items().ok_or_else(misspelled)? {
                tables.push(item.table()?);
            }
        }
        tables.sort_by_key(Self::start);
        Ok(tables)
    }

    pub fn error(&self, cause: impl Into<String>) -> ParseError {
        self.value.error(cause.into())
    }

    /// An error at `key`'s value, or at the table if the key is absent.
    pub fn error_at(&self, key: &'static str, cause: impl Into<String>) -> ParseError {
        self.all(key).next().unwrap_or(self.value).error(cause.into())
    }

    /// Turns the engine's error into one at the key that it names.
    pub fn check<T>(&self, result: Result<T, physics::Error>) -> Result<T> {
        result.map_err(|error| match error {
            physics::Error::Invalid { key, .. } => self.error_at(key, error.to_string()),
            _ => self.error(error.to_string()),
        })
    }
}

pub fn unknown_key(key: &str, table: &str, known: &[&str]) -> String {
    let within = if table.is_empty() { String::new() } else { format!(" in `{table}`") };
    format!("unknown key {}{within}{}", quote(key), suggest(key, known))
}

/// Suggests one of the user's own names, of which there may be too many to list.
pub fn suggest_nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map(|near| format!("; did you mean {}?", quote(near))).unwrap_or_default()
}

fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        _ if has_full_width(word) => format!("; {FULL_WIDTH}"),
        Some(near) => format!("; did you mean `{near}`? Expected one of: {}", known.join(", ")),
        None => format!("; expected one of: {}", known.join(", ")),
    }
}
