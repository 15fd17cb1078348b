//! The scene file format. Each table has a module that reads it, writes it and describes it.

mod assembly;
mod body;
mod bulk;
mod camera;
mod contents;
mod field;
mod force;
mod generator;
mod joint;
mod key;
mod landmarks;
mod lesson;
mod list;
mod matter;
mod outline;
mod revise;
mod roll;
pub(super) mod rotation;
mod schema;
mod shape;
mod syntax;
mod tree;
mod unit;
mod world;

use std::path::Path;
use std::sync::Arc;

use field::Field;
use key::{Key, Spec, Specs, keys, read_keys, specs, write_keys};
use list::List;
use outline::{Excerpt, Outline};
pub(super) use revise::{Care, revise};
use serde_json::Value as Json;
use shape::{ShapeReader, ShapeWriter};
use tree::{Fault, Read, Table, Value};
pub(super) use world::{changed_keys, override_setting};

use super::origins::{Links, Made};
use super::{Group, Scene};
use crate::physics::{Settings, Shape};

/// The newest version of the format, and the one written.
const VERSION: u64 = 1;

keys!(KEYS of Scene { name: "The scene's title.", description: "A sentence or two, shown in the gallery." });
const TABLES: &[Spec] = &[
    Spec::new("version", || serde_json::json!({ "enum": (1..=VERSION).collect::<Json>() }), "Of the file format."),
    Spec::new("world", || world::schema(&[]), "Gravity, the rate of steps, and the methods."),
    Spec::new("camera", camera::schema, "Where to look from. Without it, the view frames the scene."),
    Spec::new("lesson", lesson::schema, "What the variants teach."),
    Spec::new("variant", || schema::list(lesson::variant_schema()), "Worlds that run side by side."),
    Spec::new("shapes", shape::named_schema, "Shapes by name."),
];

/// The tables of which there is one. The root's own keys have no name.
const SINGLES: [&str; 4] = ["", "world", "camera", "lesson"];

fn root_keys() -> impl Specs {
    specs(KEYS).chain(TABLES)
}

/// A scene, and how its text made it.
pub(super) struct Parsed {
    pub scene: Scene,
    pub made: Made,
    yields: Vec<contents::Yield>,
    named_shapes: Vec<(String, Shape)>,
}

/// Mesh files are looked for from `folder`, unless their shapes are in `made`.
pub(super) fn parse(text: &str, folder: &Path, made: Made) -> Read<Parsed> {
    let outline = Outline::of(text)?;
    // A slip of syntax can hide what an earlier table refers to, so it is the cause to report.
    read(&outline, folder, made).map_err(|fault| outline.check_syntax().err().unwrap_or(fault))
}

/// Fails if the first lines of a text already show that it is not TOML.
pub(super) fn check_start(lines: &str) -> Read<()> {
    Outline::of(lines).map(drop)
}

fn read(outline: &Outline, folder: &Path, made: Made) -> Read<Parsed> {
    let excerpt = outline.root()?;
    let document = excerpt.parse()?;
    let root = Value::root(&document, &excerpt).table()?;
    // A newer file has keys that this version does not know: the version is the cause to report.
    check_version(&root)?;
    root.allow_names(root_keys().map(|spec| spec.name).chain(contents::table_names()))?;

    let mut scene = Scene::default();
    read_keys(KEYS, &root, &mut scene)?;
    if let Some(world) = root.get("world")? {
        scene.settings = world::read(&world.table()?, Settings::default(), &[])?;
    }
    scene.variants = lesson::read_variants(&root.tables_in_order(["variant"].into_iter())?, &scene.settings)?;
    scene.lesson = root.get("lesson")?.map(|lesson| lesson::read(&lesson.table()?)).transpose()?;
    scene.camera = root.get("camera")?.map(|camera| camera::read(&camera.table()?)).transpose()?;
    let mut shapes = ShapeReader::new(folder, made);
    if let Some(named) = root.get("shapes")? {
        shapes.define(&named.table()?)?;
    }
    let (Group { bodies, joints, matter, fields }, yields) = contents::read(&outline.contents(&root)?, &mut shapes)?;
    let scene = Scene { bodies, joints, matter, fields, origins: Arc::new(shapes.origins), ..scene };
    Ok(Parsed { scene, made: shapes.made, yields, named_shapes: shapes.named })
}

pub(super) fn write(scene: &Scene, links: Links) -> String {
    let mut text = SINGLES.map(|name| write_single(scene, name)).concat();
    scene.variants.iter().for_each(|variant| lesson::write_variant(variant, &scene.settings, &mut text));
    let mut shapes = ShapeWriter::new(&scene.origins, links, &[]);
    let definitions = shapes.share(scene.shapes());
    if !definitions.is_empty() {
        text.extend(["\n[shapes]\n", &definitions]);
    }
    for list in List::ALL {
        (0..list.len(scene)).for_each(|place| list.write(scene, place, &shapes, &mut text));
    }
    text
}

/// One of [`SINGLES`], or nothing if the scene has no need of it.
fn write_single(scene: &Scene, name: &str) -> String {
    let mut text = String::new();
    match name {
        "world" => world::write(&scene.settings, &mut text),
        "camera" => scene.camera.iter().for_each(|view| camera::write(view, &mut text)),
        "lesson" => scene.lesson.iter().for_each(|lesson| lesson::write(lesson, &mut text)),
        _ => {
            key::write_line("version", &VERSION.write(), &mut text);
            write_keys(KEYS, scene, &Scene::default(), &mut text);
        }
    }
    text
}

pub(super) fn json_schema() -> String {
    let mut root = schema::table(root_keys());
    contents::schemas().for_each(|(name, table)| root["properties"][name] = schema::list(table));
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "Topple scene".into();
    root["definitions"] = shape::definitions();
    schema::to_text(&root, 0)
}

fn check_version(root: &Table) -> Read<()> {
    let Some(value) = root.get("version")? else { return Ok(()) };
    match u64::read(value)? {
        0 => Err(value.invalid("must be 1 or more")),
        1..=VERSION => Ok(()),
        newer => Err(value.fault(format!(
            "this scene is version {newer}, but this Topple reads only up to version {VERSION}; update Topple"
        ))),
    }
}
