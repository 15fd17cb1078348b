//! The keys that a table may have. The reader and the JSON Schema both go by these lists.

use serde_json::json;

use super::schema::described;
use super::{Codec, Json, Result, Table, Value};

pub struct KeySpec {
    pub name: &'static str,
    pub about: &'static str,
    pub schema: fn() -> Json,
    pub is_required: bool,
}

/// The keys of one table.
pub trait KeySpecs: Iterator<Item = &'static KeySpec> + Clone {}
impl<T: Iterator<Item = &'static KeySpec> + Clone> KeySpecs for T {}

impl KeySpec {
    pub const fn new(name: &'static str, schema: fn() -> Json, about: &'static str) -> Self {
        Self { name, about, schema, is_required: false }
    }

    pub const fn of<T: Codec>(name: &'static str, about: &'static str) -> Self {
        Self::new(name, T::schema, about)
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

impl Table<'_> {
    pub fn allow(&self, known: impl KeySpecs) -> Result<()> {
        self.allow_names(known.map(|spec| spec.name))
    }
}

/// A key that stands for a field of `T`.
pub struct Property<T> {
    pub spec: KeySpec,
    pub read: fn(&mut T, Value) -> Result<()>,
    pub write: fn(&T) -> String,
    pub differs: fn(&T, &T) -> bool,
}

/// Defines a list of [`Property`]s for these fields. Each key has the name of its field.
macro_rules! keys {
    ($visibility:vis $list:ident of $type:ty { $($field:ident: $about:literal),+ $(,)? }) => {
        $visibility const $list: &[Property<$type>] = &[$(Property {
            spec: KeySpec::new(stringify!($field), || schema_of(|source: &$type| &source.$field), $about),
            read: |target, value| Codec::read(value).map(|field| target.$field = field),
            write: |source| Codec::write(&source.$field),
            differs: |one, other| one.$field != other.$field,
        }),+];
    };
}
pub(in crate::scene::format) use keys;

pub fn schema_of<T, F: Codec>(_: fn(&T) -> &F) -> Json {
    F::schema()
}

pub fn specs<T>(keys: &'static [Property<T>]) -> impl KeySpecs {
    keys.iter().map(|key| &key.spec)
}

/// The schema of a table that has these keys and no other.
pub fn table_schema(specs: impl KeySpecs) -> Json {
    let property = |spec: &KeySpec| (spec.name.to_owned(), described((spec.schema)(), spec.about));
    let properties: serde_json::Map<_, _> = specs.clone().map(property).collect();
    let mut table = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    let required: Vec<_> = specs.filter(|spec| spec.is_required).map(|spec| spec.name).collect();
    if !required.is_empty() {
        table["required"] = required.into();
    }
    table
}

/// Adds to a table's schema the values that `keys` have in `default`.
pub fn with_defaults<T>(mut table: Json, keys: &[Property<T>], default: &T) -> Json {
    for key in keys {
        // Numbers, words and lists of them are written in JSON as they are in TOML.
        let value = serde_json::from_str((key.write)(default).as_str());
        if let (Some(property), Ok(value)) = (table["properties"].get_mut(key.spec.name), value) {
            property["default"] = value;
        }
    }
    table
}

/// The schema of the table that [`read_table`] reads.
pub fn schema_with_defaults<T: Default>(keys: &'static [Property<T>], others: impl KeySpecs) -> Json {
    with_defaults(table_schema(others.chain(specs(keys))), keys, &T::default())
}

/// A default `T` with the `keys` that `table` gives. The table may have `others` too, which are left to the caller.
pub fn read_table<T: Default>(table: &Table, keys: &'static [Property<T>], others: impl KeySpecs) -> Result<T> {
    let mut target = T::default();
    table.allow(specs(keys).chain(others))?;
    read_keys(keys, table, &mut target).map(|()| target)
}

/// Sets the fields of `target` that `table` gives.
pub fn read_keys<T>(keys: &[Property<T>], table: &Table, target: &mut T) -> Result<()> {
    keys.iter().try_for_each(|key| table.get(key.spec.name)?.map_or(Ok(()), |value| (key.read)(target, value)))
}

pub fn changes<T>(keys: &[Property<T>], source: &T, default: &T) -> impl Iterator<Item = (&'static str, String)> {
    keys.iter().filter(move |key| (key.differs)(source, default)).map(move |key| (key.spec.name, (key.write)(source)))
}

pub fn write_keys<T>(keys: &[Property<T>], source: &T, default: &T, out: &mut String) {
    changes(keys, source, default).for_each(|(name, text)| write_line(name, &text, out));
}

pub fn write_line(key: &str, text: &str, out: &mut String) {
    out.extend([key, " = ", text, "\n"]);
}

pub fn write_lines<'a>(entries: impl IntoIterator<Item = (&'a str, Option<String>)>, out: &mut String) {
    entries.into_iter().for_each(|(key, text)| text.iter().for_each(|text| write_line(key, text, out)));
}

/// An inline table of the entries that have a text.
pub fn inline<'a>(entries: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    let given = entries.into_iter().filter_map(|(key, text)| Some(format!("{key} = {}", text?)));
    match given.collect::<Vec<_>>().join(", ") {
        keys if keys.is_empty() => "{}".to_owned(),
        keys => format!("{{ {keys} }}"),
    }
}

/// A value's text, or nothing for a default.
pub fn non_default<T: Codec + PartialEq>(value: &T, default: &T) -> Option<String> {
    (value != default).then(|| value.write())
}
