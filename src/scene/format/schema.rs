//! The pieces of a JSON Schema, in draft 7, which every TOML editor knows.

use serde_json::json;

use super::key::{Key, Spec, Specs};
use super::{Field, Json};

/// A table that has these keys and no other.
pub(super) fn table(specs: impl Specs) -> Json {
    let property = |spec: &Spec| (spec.name.to_owned(), described((spec.schema)(), spec.about));
    let properties: serde_json::Map<_, _> = specs.clone().map(property).collect();
    let mut table = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    let required: Vec<_> = specs.filter(|spec| spec.is_required).map(|spec| spec.name).collect();
    if !required.is_empty() {
        table["required"] = required.into();
    }
    table
}

/// `table`, with the values that `keys` have in `default`.
pub(super) fn with_defaults<T>(mut table: Json, keys: &[Key<T>], default: &T) -> Json {
    for key in keys {
        // Numbers, words and lists of them are spelled in JSON as they are in TOML.
        let value = serde_json::from_str((key.write)(default).as_str());
        if let (Some(property), Ok(value)) = (table["properties"].get_mut(key.spec.name), value) {
            property["default"] = value;
        }
    }
    table
}

/// `table`, for when its `type` is `name`.
pub(super) fn typed(mut table: Json, name: &str) -> Json {
    table["properties"]["type"] = json!({ "enum": [name] });
    table
}

pub(super) fn described(mut schema: Json, about: &str) -> Json {
    schema["description"] = about.into();
    schema
}

pub(super) fn list(item: Json) -> Json {
    json!({ "type": "array", "items": item })
}

pub(super) fn list_of(count: usize, item: Json) -> Json {
    json!({ "type": "array", "items": item, "minItems": count, "maxItems": count })
}

pub(super) fn any_of(options: impl IntoIterator<Item = Json>) -> Json {
    json!({ "anyOf": options.into_iter().collect::<Json>() })
}

/// One of the document's `definitions`. Draft 7 ignores whatever stands beside a bare `$ref`.
pub(super) fn defined(name: &str) -> Json {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

pub(super) fn one_or_three() -> Json {
    any_of([f32::schema(), <[f32; 3]>::schema()])
}

/// Indented by `depth`, with each key of a scene file on one line.
pub(super) fn to_text(schema: &Json, depth: usize) -> String {
    let flat = schema.to_string();
    let (brackets, entries): (_, Vec<_>) = match schema {
        _ if flat.matches("\"description\"").count() < 2 => return flat,
        Json::Object(entries) => (
            ['{', '}'],
            entries.iter().map(|(key, value)| format!("\"{key}\": {}", to_text(value, depth + 1))).collect(),
        ),
        Json::Array(items) => (['[', ']'], items.iter().map(|item| to_text(item, depth + 1)).collect()),
        _ => return flat,
    };
    let (outer, inner) = ("  ".repeat(depth), "  ".repeat(depth + 1));
    format!("{}\n{inner}{}\n{outer}{}", brackets[0], entries.join(&format!(",\n{inner}")), brackets[1])
}
