//! The keys that a table may have. The reader and the JSON Schema both go by these lists.

use super::{Field, Json, Read, Table, Value};

/// A key, and what an editor may be told of it.
pub(super) struct Spec {
    pub name: &'static str,
    pub about: &'static str,
    pub schema: fn() -> Json,
    pub is_required: bool,
}

/// The keys of one table.
pub(super) trait Specs: Iterator<Item = &'static Spec> + Clone {}
impl<T: Iterator<Item = &'static Spec> + Clone> Specs for T {}

impl Spec {
    pub const fn new(name: &'static str, schema: fn() -> Json, about: &'static str) -> Self {
        Self { name, about, schema, is_required: false }
    }

    pub const fn of<T: Field>(name: &'static str, about: &'static str) -> Self {
        Self::new(name, T::schema, about)
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

/// A key that stands for a field of `T`.
pub(super) struct Key<T> {
    pub spec: Spec,
    pub read: fn(&mut T, Value) -> Read<()>,
    pub write: fn(&T) -> String,
    pub differs: fn(&T, &T) -> bool,
}

/// A list of the [`Key`]s for these fields, each spelled as its field is.
macro_rules! keys {
    ($visibility:vis $list:ident of $type:ty { $($field:ident: $about:literal),+ $(,)? }) => {
        $visibility const $list: &[Key<$type>] = &[$(Key {
            spec: Spec::new(
                stringify!($field),
                || crate::scene::format::key::schema_of(|source: &$type| &source.$field),
                $about,
            ),
            read: |target, value| Field::read(value).map(|field| target.$field = field),
            write: |source| Field::write(&source.$field),
            differs: |one, other| one.$field != other.$field,
        }),+];
    };
}
pub(super) use keys;

pub(super) fn schema_of<T, F: Field>(_: fn(&T) -> &F) -> Json {
    F::schema()
}

pub(super) fn specs<T>(keys: &'static [Key<T>]) -> impl Specs {
    keys.iter().map(|key| &key.spec)
}

/// Sets the fields of `target` that `table` gives.
pub(super) fn read_keys<T>(keys: &[Key<T>], table: &Table, target: &mut T) -> Read<()> {
    keys.iter().try_for_each(|key| table.get(key.spec.name)?.map_or(Ok(()), |value| (key.read)(target, value)))
}

/// The name and text of each field that is not at its default.
pub(super) fn changes<T>(keys: &[Key<T>], source: &T, default: &T) -> impl Iterator<Item = (&'static str, String)> {
    keys.iter().filter(move |key| (key.differs)(source, default)).map(move |key| (key.spec.name, (key.write)(source)))
}

/// Writes a line for each field that is not at its default.
pub(super) fn write_keys<T>(keys: &[Key<T>], source: &T, default: &T, out: &mut String) {
    changes(keys, source, default).for_each(|(name, text)| write_line(name, &text, out));
}

pub(super) fn write_line(key: &str, text: &str, out: &mut String) {
    out.extend([key, " = ", text, "\n"]);
}

/// Writes a line for each entry that has a text.
pub(super) fn write_lines<'a>(entries: impl IntoIterator<Item = (&'a str, Option<String>)>, out: &mut String) {
    entries.into_iter().for_each(|(key, text)| text.iter().for_each(|text| write_line(key, text, out)));
}

/// An inline table of the entries that have a text.
pub(super) fn inline<'a>(entries: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    let given = entries.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}", text?)));
    match given.collect::<Vec<_>>().join(", ") {
        keys if keys.is_empty() => "{}".to_owned(),
        keys => format!("{{ {keys} }}"),
    }
}

/// A value's text, or nothing for a default.
pub(super) fn unless<T: Field + PartialEq>(value: &T, default: &T) -> Option<String> {
    (value != default).then(|| value.write())
}
