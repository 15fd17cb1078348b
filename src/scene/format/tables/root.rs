//! The top level of a scene file: its own keys, and the tables of which there is at most one.

use super::{camera, contents, lesson, shape, world};
use crate::physics::Settings;
use crate::scene::Scene;
use crate::scene::format::syntax::*;

/// The newest version of the format, and the one written.
const VERSION: u64 = 1;

keys!(KEYS of Scene { name: "The scene's title.", description: "A sentence or two, shown in the gallery." });
const TABLES: &[KeySpec] = &[
    KeySpec::new(
        "version",
        || serde_json::json!({ "enum": (1..=VERSION).collect::<Json>() }),
        "The version of the file format.",
    ),
    KeySpec::new("world", || world::schema(&[]), "Gravity, the rate of steps, and the methods."),
    KeySpec::new("camera", camera::schema, "Where to look from. Without it, the view frames the scene."),
    KeySpec::new("lesson", || table_schema(specs(lesson::KEYS)), "What the variants teach."),
    KeySpec::new("variant", || schema::list(world::schema(lesson::LABEL)), "Worlds that run side by side."),
    KeySpec::new("shapes", shape::named_schema, "Shapes by name."),
];

/// The tables that [`write`] takes. The empty name stands for the keys before any header.
pub const SINGLES: [&str; 4] = ["", "world", "camera", "lesson"];

fn root_keys() -> impl KeySpecs {
    specs(KEYS).chain(TABLES)
}

/// A scene with all that `root` says but its shapes and contents.
pub fn read(root: &Table) -> Result<Scene> {
    // A newer file has keys that this version does not know: the version is the cause to report.
    check_version(root)?;
    root.allow_names(root_keys().map(|spec| spec.name).chain(contents::TABLE_NAMES.iter().copied()))?;
    let mut scene = Scene::default();
    read_keys(KEYS, root, &mut scene)?;
    if let Some(world) = root.get("world")? {
        scene.settings = world::read(&world.table()?, Settings::default(), &[])?;
    }
    scene.variants = lesson::read_variants(&root.tables_in_order(["variant"].into_iter())?, &scene.settings)?;
    scene.lesson =
        root.get("lesson")?.map(|lesson| read_table(&lesson.table()?, lesson::KEYS, [].iter())).transpose()?;
    scene.camera = root.get("camera")?.map(|camera| camera::read(&camera.table()?)).transpose()?;
    Ok(scene)
}

fn check_version(root: &Table) -> Result<()> {
    let Some(value) = root.get("version")? else { return Ok(()) };
    match u64::read(value)? {
        0 => Err(value.invalid("must be 1 or more")),
        1..=VERSION => Ok(()),
        newer => Err(value.error(format!(
            "this scene is version {newer}, but this Topple reads only up to version {VERSION}; update Topple"
        ))),
    }
}

/// The tidy text of one of [`SINGLES`]. It is empty if the scene has no such table.
pub fn write(scene: &Scene, name: &str) -> String {
    let mut text = String::new();
    match name {
        "world" => world::write(&scene.settings, &mut text),
        "camera" => scene.camera.iter().for_each(|view| camera::write(view, &mut text)),
        "lesson" => scene.lesson.iter().for_each(|lesson| lesson::write(lesson, &mut text)),
        _ => {
            write_line("version", &VERSION.write(), &mut text);
            write_keys(KEYS, scene, &Scene::default(), &mut text);
        }
    }
    text
}

impl Scene {
    /// The JSON Schema of scene files, with which editors complete and check them.
    pub fn json_schema() -> String {
        let mut root = table_schema(root_keys());
        contents::schemas().for_each(|(name, table)| root["properties"][name] = schema::list(table));
        root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        root["title"] = "Topple scene".into();
        root["definitions"] = shape::definitions();
        schema::to_text(&root, 0)
    }
}
