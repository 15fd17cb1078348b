//! A walk over parsed TOML in which keys match in any letter case and every fault has a place.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::key::Specs;
use super::syntax::{FULL_WIDTH, has_full_width};
use super::{Excerpt, Field};
use crate::physics;
use crate::scene::error::{nearest, quote};

/// What is wrong, and in which bytes of the text.
pub(in crate::scene) struct Fault {
    pub span: Range<usize>,
    pub cause: String,
}

pub(super) type Read<T> = Result<T, Fault>;

/// A value and the key that it came under.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub key: &'static str,
    pub node: &'a Spanned<DeValue<'a>>,
    /// What it was parsed from.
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

    pub fn fault(self, cause: String) -> Fault {
        Fault { span: self.span(), cause }
    }

    /// A fault whose `cause` is worded to follow the key.
    pub fn invalid(self, cause: &str) -> Fault {
        self.fault(format!("`{}` {cause}", self.key))
    }

    pub fn expected(self, wanted: &str) -> Fault {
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

    pub fn table(self) -> Read<Table<'a>> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        Ok(Table { value: self, entries })
    }

    /// The option that this value names.
    pub fn choose<T>(self, options: &[T], name: impl Fn(&T) -> &'static str) -> Read<&T> {
        let names = || options.iter().map(&name).collect::<Vec<_>>();
        let word =
            self.node.get_ref().as_str().ok_or_else(|| self.expected(&format!("one of {}", names().join(", "))))?;
        let chosen = options.iter().find(|option| name(option).eq_ignore_ascii_case(word.trim()));
        chosen.ok_or_else(|| self.fault(format!("unknown {} {}{}", self.key, quote(word), advise(word, &names()))))
    }
}

/// A table, inline or under a header.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    value: Value<'a>,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    /// The key that the table came under.
    pub fn name(&self) -> &'static str {
        self.value.key
    }

    /// Where it begins in the text.
    pub fn start(&self) -> usize {
        self.value.span().start
    }

    /// Refuses any key that is not in `known`.
    pub fn allow(&self, known: impl Specs) -> Read<()> {
        self.allow_names(known.map(|spec| spec.name))
    }

    pub fn allow_names(&self, known: impl Iterator<Item = &'static str> + Clone) -> Read<()> {
        let is_known = |key: &str| known.clone().any(|name| name.eq_ignore_ascii_case(key));
        let Some(key) = self.entries.keys().find(|key| !is_known(key.get_ref())) else { return Ok(()) };
        let cause = unknown_key(key.get_ref(), self.name(), &known.collect::<Vec<_>>());
        Err(Fault { span: self.value.excerpt.locate(key.span()), cause })
    }

    /// The values under `key`, of which there are several if it is spelled in several letter cases.
    fn all(&self, key: &'static str) -> impl Iterator<Item = Value<'a>> {
        let matching = self.entries.iter().filter(move |(found, _)| found.get_ref().eq_ignore_ascii_case(key));
        matching.map(move |(_, node)| Value { key, node, ..self.value })
    }

    pub fn get(&self, key: &'static str) -> Read<Option<Value<'a>>> {
        let mut all = self.all(key);
        match (all.next(), all.next()) {
            (_, Some(second)) => Err(second.invalid("is given twice; letter case does not tell keys apart")),
            (first, None) => Ok(first),
        }
    }

    pub fn optional<T: Field>(&self, key: &'static str) -> Read<Option<T>> {
        self.get(key)?.map(T::read).transpose()
    }

    pub fn require(&self, key: &'static str) -> Read<Value<'a>> {
        self.get(key)?.ok_or_else(|| self.fault(format!("this {} has no `{key}`", self.name())))
    }

    pub fn field<T: Field>(&self, key: &'static str) -> Read<T> {
        T::read(self.require(key)?)
    }

    /// One number for every axis, or one for each.
    pub fn one_or_three<T: Field + Copy + Default>(&self, key: &'static str) -> Read<Option<[T; 3]>> {
        match self.get(key)? {
            Some(value) if value.items().is_none() => Ok(Some([T::read(value)?; 3])),
            _ => self.optional(key),
        }
    }

    /// For a table whose keys are the user's own: each with its value, which messages call `key`.
    pub fn entries(&self, key: &'static str) -> Vec<(&'a str, Value<'a>)> {
        let entry = |(name, node): (&'a Spanned<DeString>, _)| (&**name.get_ref(), Value { key, node, ..self.value });
        let mut entries: Vec<_> = self.entries.iter().map(entry).collect();
        entries.sort_by_key(|(_, value)| value.node.span().start);
        entries
    }

    /// Refuses a table that has more than one of `keys`.
    pub fn at_most_one(&self, keys: &[&'static str]) -> Read<()> {
        let mut given: Vec<_> = keys.iter().filter_map(|key| self.all(key).next()).collect();
        given.sort_by_key(|value| value.node.span().start);
        match given[..] {
            [first, second, ..] => Err(second.fault(format!("give `{}` or `{}`, not both", first.key, second.key))),
            _ => Ok(()),
        }
    }

    /// Every `[[key]]` table of these keys, in the order of the text.
    pub fn tables_in_order(&self, keys: impl Iterator<Item = &'static str>) -> Read<Vec<Self>> {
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

    pub fn fault(&self, cause: String) -> Fault {
        self.value.fault(cause)
    }

    /// A fault at `key`'s value, or at the table if the key is absent.
    pub fn fault_at(&self, key: &'static str, cause: String) -> Fault {
        self.all(key).next().unwrap_or(self.value).fault(cause)
    }

    /// Places what physics refuses at the key that it names.
    pub fn check<T>(&self, result: Result<T, physics::Error>) -> Read<T> {
        result.map_err(|error| match error {
            physics::Error::Invalid { key, .. } => self.fault_at(key, error.to_string()),
            _ => self.fault(error.to_string()),
        })
    }
}

pub(super) fn unknown_key(key: &str, table: &str, known: &[&str]) -> String {
    let within = if table.is_empty() { String::new() } else { format!(" in `{table}`") };
    format!("unknown key {}{within}{}", quote(key), advise(key, known))
}

/// For the user's own names, of which there may be too many to list.
pub(super) fn advise_nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map(|near| format!("; did you mean {}?", quote(near))).unwrap_or_default()
}

fn advise(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        _ if has_full_width(word) => format!("; {FULL_WIDTH}"),
        Some(near) => format!("; did you mean `{near}`? Expected one of: {}", known.join(", ")),
        None => format!("; expected one of: {}", known.join(", ")),
    }
}
