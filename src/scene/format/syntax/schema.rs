//! The pieces of a JSON Schema, in draft 7, which every TOML editor knows.

use serde_json::json;

use super::Json;

pub fn typed(mut table: Json, name: &str) -> Json {
    table["properties"]["type"] = json!({ "enum": [name] });
    table
}

pub fn described(mut schema: Json, about: &str) -> Json {
    schema["description"] = about.into();
    schema
}

pub fn list(item: Json) -> Json {
    json!({ "type": "array", "items": item })
}

pub fn list_of(count: usize, item: Json) -> Json {
    json!({ "type": "array", "items": item, "minItems": count, "maxItems": count })
}

pub fn any_of(options: impl IntoIterator<Item = Json>) -> Json {
    json!({ "anyOf": options.into_iter().collect::<Json>() })
}

/// One of the document's `definitions`. Draft 7 ignores whatever stands beside a bare `$ref`.
pub fn defined(name: &str) -> Json {
    json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
}

pub fn one_or_three() -> Json {
    let number = json!({ "type": "number" });
    any_of([number.clone(), list_of(3, number)])
}

/// The schema as text that is indented by `depth`, with each key of a scene file on one line.
pub fn to_text(schema: &Json, depth: usize) -> String {
    let flat = schema.to_string();
    let entry = |(key, value)| format!("\"{key}\": {}", to_text(value, depth + 1));
    let (brackets, entries): (_, Vec<_>) = match schema {
        _ if flat.matches("\"description\"").count() < 2 => return flat,
        Json::Object(entries) => (['{', '}'], entries.iter().map(entry).collect()),
        Json::Array(items) => (['[', ']'], items.iter().map(|item| to_text(item, depth + 1)).collect()),
        _ => return flat,
    };
    let (outer, inner) = ("  ".repeat(depth), "  ".repeat(depth + 1));
    format!("{}\n{inner}{}\n{outer}{}", brackets[0], entries.join(&format!(",\n{inner}")), brackets[1])
}
