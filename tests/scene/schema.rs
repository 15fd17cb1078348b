use serde_json::Value;
use topple::scene::{Scene, builtin};

use crate::scene::{BALL, MATTER_SAMPLE, SAMPLE, parse, refusal};

/// Checks the keywords that the schema uses, and fails on any other.
fn conforms(value: &Value, schema: &Value, root: &Value) -> bool {
    let each =
        |list: &Value| list.as_array().unwrap().iter().map(|schema| conforms(value, schema, root)).collect::<Vec<_>>();
    let (items, entries) = (|| value.as_array().into_iter().flatten(), || value.as_object().into_iter().flatten());
    schema.as_object().unwrap().iter().all(|(keyword, rule)| match keyword.as_str() {
        "type" => match rule.as_str().unwrap() {
            "object" => value.is_object(),
            "array" => value.is_array(),
            "string" => value.is_string(),
            "boolean" => value.is_boolean(),
            "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            _ => value.is_number(),
        },
        "enum" => rule.as_array().unwrap().contains(value),
        "$ref" => conforms(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), root),
        "anyOf" => each(rule).contains(&true),
        "allOf" => !each(rule).contains(&false),
        "items" => items().all(|item| conforms(item, rule, root)),
        "minItems" => items().count() as u64 >= rule.as_u64().unwrap(),
        "maxItems" => items().count() as u64 <= rule.as_u64().unwrap(),
        "minimum" => value.as_f64() >= rule.as_f64(),
        "required" => rule.as_array().unwrap().iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "properties" => entries().all(|(key, value)| rule.get(key).is_none_or(|rule| conforms(value, rule, root))),
        "additionalProperties" => entries().all(|(key, value)| {
            schema["properties"].get(key).is_some() || rule.is_object() && conforms(value, rule, root)
        }),
        "$schema" | "title" | "description" | "default" | "definitions" | "format" | "pattern" => true,
        other => panic!("{other}"),
    })
}

fn checker() -> impl Fn(&str) -> bool {
    let schema: Value = serde_json::from_str(&Scene::json_schema()).unwrap();
    move |text| conforms(&toml::from_str(text).unwrap(), &schema, &schema)
}

#[test]
fn the_copy_in_the_docs_is_current() {
    let copy = include_str!("../../docs/scene.schema.json");
    assert!(copy.lines().eq(Scene::json_schema().lines()), "run `topple schema > docs/scene.schema.json`");
}

#[test]
fn every_scene_conforms_as_typed_and_as_saved() {
    let accepts = checker();
    for text in builtin::ALL.iter().map(|scene| scene.text).chain([SAMPLE, MATTER_SAMPLE]) {
        let mut scene = parse(text);
        assert!(accepts(text), "{}", scene.name);
        if scene.bodies.len() < 500 {
            scene.variants.clear();
            assert!(accepts(&scene.to_toml()), "{}", scene.name);
        }
    }
}

#[test]
fn it_refuses_what_the_reader_refuses() {
    let accepts = checker();
    for text in [
        "version = 3",
        "[[bodies]]",
        "[world]\nsolver = 'best'",
        "[[body]]\nname = 'shapeless'",
        "[[body]]\nshape = { type = 'sphere', size = [1, 1, 1] }",
        &format!("[[body]]\n{BALL}\nposition = [0, 0]"),
        &format!("[[stack]]\n{BALL}\nrows = 3"),
        &format!("[[car]]\n{BALL}"),
        "[[joint]]\ntype = 'fixed'\nbodies = ['a']\nlimits = [0, 1]",
        "[[cloth]]\nresolution = [2.5, 2]",
        "[[liquid]]\ntap = { rate = 1 }",
        "[[wind]]\nstrength = 1",
    ] {
        refusal(text);
        assert!(!accepts(text), "{text}");
    }
}

#[test]
fn it_has_just_the_tables_that_the_reader_has() {
    let error = refusal("zzz = 1");
    let mut known: Vec<_> = error.cause().rsplit(": ").next().unwrap().split(", ").collect();
    let schema: Value = serde_json::from_str(&Scene::json_schema()).unwrap();
    let mut described: Vec<_> = schema["properties"].as_object().unwrap().keys().map(String::as_str).collect();
    known.sort_unstable();
    described.sort_unstable();
    assert_eq!(known, described);
}
