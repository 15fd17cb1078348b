//! The top level of a scene file: its own keys, and the tables of which there is at most one.

use serde_json::json;

use super::{contents, instruments, shape, world};
use crate::physics::Settings;
use crate::scene::format::syntax::*;
use crate::scene::format::version::Version;
use crate::scene::{Instruments, Lesson, Scene, View};

/// How far from the origin a camera can be, in metres: twice as far as a body.
const MAX_DISTANCE: f64 = 2e7;

keys!(KEYS of Scene {
    name: "The scene's title.",
    description: "A sentence or two, shown in the gallery.",
    surroundings: "The sky, the light and the look of the floor.",
});
keys!(CAMERA of View {
    position: "The eye.",
    target: "The point in the middle of the picture.",
    fov: "The vertical field of view, in degrees.",
    orthographic: "Whether the picture has no perspective.",
});
keys!(LESSON of Lesson {
    explanation: "Why the variants differ.",
    exercise: "Something to try.",
    expect: "What to expect.",
    measure: "The measure to plot first.",
});
const WORLD_SCHEMA: fn() -> Json = || schema_with_defaults(world::KEYS, [].iter());
const CAMERA_SCHEMA: fn() -> Json = || schema_with_defaults(CAMERA, [].iter());
const TABLES: &[KeySpec] = &[
    KeySpec::new(
        "version",
        || json!({ "enum": (1..=Version::NEWEST.0).collect::<Json>() }),
        "The version of the file format.",
    ),
    KeySpec::new("world", WORLD_SCHEMA, "Gravity, the rate of steps, and the methods."),
    KeySpec::new("camera", CAMERA_SCHEMA, "Where to look from. Without it, the view frames the scene."),
    KeySpec::new("lesson", || table_schema(specs(LESSON)), "What the variants teach."),
    KeySpec::new("variant", world::variants_schema, "Worlds that run side by side."),
    KeySpec::new("shapes", shape::named_schema, "Shapes by name."),
];

/// The tables that [`write`] takes. The empty name stands for the keys before any header.
pub const SINGLES: [&str; 4] = ["", "world", "camera", "lesson"];

fn root_keys() -> impl KeySpecs {
    specs(KEYS).chain(specs(instruments::OWN_KEYS)).chain(TABLES).chain(instruments::KEYS)
}

/// A scene with all that `root` says but its shapes, contents and instruments.
pub fn read(root: &Table) -> Result<Scene> {
    root.allow_names(root_keys().map(|spec| spec.name).chain(contents::TABLE_NAMES.iter().copied()))?;
    let mut scene = Scene::default();
    read_keys(KEYS, root, &mut scene)?;
    if let Some(world) = root.get("world")? {
        scene.settings = world::read(&world.table()?, Settings::default(), &[])?;
    }
    scene.variants = world::read_variants(&root.tables_in_order(["variant"].into_iter())?, &scene.settings)?;
    scene.lesson = root.get("lesson")?.map(|lesson| read_table(&lesson.table()?, LESSON, [].iter())).transpose()?;
    scene.camera = root.get("camera")?.map(|camera| read_camera(&camera.table()?)).transpose()?;
    Ok(scene)
}

fn read_camera(table: &Table) -> Result<View> {
    let view = read_table(table, CAMERA, [].iter())?;
    for (key, point) in [("position", view.position), ("target", view.target)] {
        if point.abs().max_element() > MAX_DISTANCE {
            return Err(table.error_at(key, format!("`{key}` must be between -{MAX_DISTANCE} and {MAX_DISTANCE}")));
        }
    }
    if view.position.distance(view.target) < 1e-6 {
        return Err(table.error_at("target", "`target` must differ from the camera's `position`"));
    }
    if !(1.0..=150.0).contains(&view.fov) {
        return Err(table.error_at("fov", format!("`fov` must be between 1 and 150 degrees, but is {}", view.fov)));
    }
    Ok(view)
}

/// The tidy text of one of [`SINGLES`]. It is empty if the scene has no such table.
pub fn write(scene: &Scene, name: &str) -> String {
    fn table<T: Default>(header: &str, keys: &[Property<T>], source: Option<&T>) -> String {
        let Some(source) = source else { return String::new() };
        let mut text = header.to_owned();
        write_keys(keys, source, &T::default(), &mut text);
        text
    }
    match name {
        "world" => table("\n[world]\n", world::KEYS, Some(&scene.settings)),
        "camera" => table("\n[camera]\n", CAMERA, scene.camera.as_ref()),
        "lesson" => table("\n[lesson]\n", LESSON, scene.lesson.as_ref()),
        _ => {
            let own = table::<Instruments>("", instruments::OWN_KEYS, Some(&scene.instruments));
            table(&format!("version = {}\n", Version::NEWEST.0), KEYS, Some(scene)) + &own
        }
    }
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
