//! A body's `shape`, and the `[shapes]` table that gives shapes names.

mod meshes;
mod write;

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

pub(super) use self::meshes::locate;
pub(super) use self::write::ShapeWriter;
use super::key::{Spec, Specs, specs};
use super::tree::advise_nearest;
use super::{Field, Json, Read, Table, Value, rotation, schema};
use crate::physics::{Compound, Part, Shape};
use crate::scene::datum;
use crate::scene::error::quote;
use crate::scene::import::Geometry;
use crate::scene::origins::{Links, Made, Origin, Origins, identity};

/// One value of `type`, and the keys that go with it.
struct ShapeType {
    name: &'static str,
    keys: &'static [Spec],
    read: fn(&mut ShapeReader, &Table) -> Read<Shape>,
}

pub(super) const KEY: Spec =
    Spec::new("shape", || schema::defined("shape"), "A table with a type, or the name of one in [shapes].").required();
pub(super) const TYPE: &[Spec] = &[Spec::of::<String>("type", "Which kind it is.").required()];
const RADIUS: Spec = Spec::of::<f32>("radius", "In metres.").required();
const LENGTH: Spec = Spec::of::<f32>("length", "Of the straight part, along Y, in metres.").required();

const TYPES: &[ShapeType] = &[
    ShapeType {
        name: "box",
        keys: &[Spec::of::<Vec3>("size", "The full extents, in metres.").required()],
        read: |_, table| Ok(Shape::Box { size: table.field("size")? }),
    },
    ShapeType {
        name: "sphere",
        keys: &[RADIUS],
        read: |_, table| Ok(Shape::Sphere { radius: table.field("radius")? }),
    },
    ShapeType {
        name: "capsule",
        keys: &[RADIUS, LENGTH],
        read: |_, table| Ok(Shape::Capsule { radius: table.field("radius")?, length: table.field("length")? }),
    },
    ShapeType {
        name: "cylinder",
        keys: &[RADIUS, LENGTH],
        read: |_, table| Ok(Shape::Cylinder { radius: table.field("radius")?, length: table.field("length")? }),
    },
    ShapeType { name: "hull", keys: meshes::HULL_KEYS, read: meshes::hull },
    ShapeType { name: "mesh", keys: meshes::MESH_KEYS, read: meshes::mesh },
    ShapeType { name: "terrain", keys: &[], read: meshes::terrain },
    ShapeType {
        name: "compound",
        keys: &[
            Spec::new("parts", || schema::list(schema::defined("part")), "Convex shapes, fixed together.").required()
        ],
        read: compound,
    },
];

const PART_POSITION: &[Spec] = &[Spec::of::<Vec3>("position", "In the compound's frame, in metres.")];

fn part_keys() -> impl Specs {
    PART_POSITION.iter().chain(rotation::KEYS)
}

impl ShapeType {
    fn all_keys<S: Specs>(&self, others: S) -> impl Specs + use<S> {
        let hills = if self.name == "terrain" { meshes::TERRAIN_KEYS } else { &[] };
        TYPE.iter().chain(self.keys).chain(specs(hills)).chain(others)
    }
}

pub(super) fn named_schema() -> Json {
    serde_json::json!({ "type": "object", "additionalProperties": schema::defined("shape") })
}

/// The `definitions` of the schema.
pub(super) fn definitions() -> Json {
    let whole = TYPES.iter().map(|kind| schema::typed(schema::table(kind.all_keys([].iter())), kind.name));
    let convex = TYPES.iter().filter(|kind| !["mesh", "terrain", "compound"].contains(&kind.name));
    let parts = convex.map(|kind| schema::typed(schema::table(kind.all_keys(part_keys())), kind.name));
    serde_json::json!({
        "shape": schema::any_of(whole.chain([String::schema()])),
        "part": schema::any_of(parts.chain([schema::table([&KEY].into_iter().chain(part_keys()))])),
    })
}

/// Reads the shapes of one scene. Each file is read once, and equal shapes share their data.
#[derive(Default)]
pub(super) struct ShapeReader {
    /// What a `file` is relative to.
    folder: PathBuf,
    pub named: Vec<(String, Shape)>,
    places: FxHashMap<String, usize>,
    files: FxHashMap<PathBuf, Geometry>,

    pub made: Made,
    /// The triangles or vertices of every mesh and hull so far.
    spent: usize,
    pub origins: Origins,
}

impl ShapeReader {
    pub fn new(folder: &Path, made: Made) -> Self {
        Self { folder: folder.to_owned(), made, ..Self::default() }
    }

    /// Reads `[shapes]`.
    pub fn define(&mut self, table: &Table) -> Read<()> {
        for (name, value) in table.entries("shape") {
            let shape = self.read(value)?;
            self.places.insert(name.to_owned(), self.named.len());
            self.named.push((name.to_owned(), shape));
        }
        Ok(())
    }

    /// A shape's table, or its name.
    pub fn read(&mut self, value: Value) -> Read<Shape> {
        const WANTED: &str = "a table such as { type = \"sphere\", radius = 1 }";
        match value.node.get_ref().as_str().filter(|_| !self.named.is_empty()) {
            Some(name) => self.places.get(name).map(|&place| self.named[place].1.clone()).ok_or_else(|| {
                let advice = advise_nearest(name, self.named.iter().map(|(name, _)| name.as_str()));
                value.fault(format!("there is no shape {} in `[shapes]`{advice}", quote(name)))
            }),
            None => self.read_table(&value.table().map_err(|_| value.expected(WANTED))?, [].iter()),
        }
    }

    fn read_table(&mut self, table: &Table, other_keys: impl Specs) -> Read<Shape> {
        let kind = table.require("type")?.choose(TYPES, |kind| kind.name)?;
        table.allow(kind.all_keys(other_keys))?;
        let shape = (kind.read)(self, table)?;
        table.check(shape.validate())?;
        Ok(shape)
    }

    pub fn datum(&self, shape: &Shape) -> Option<DVec3> {
        self.origins.datum(shape, Links::Absolute)
    }

    /// The shape that was made from `recipe` before, or else the one that `make` gives, with where it came from.
    fn share(&mut self, recipe: Vec<u8>, make: impl FnOnce(&mut Self) -> Read<(Shape, Option<Origin>)>) -> Read<Shape> {
        let (shape, origin) = match self.made.get(&recipe) {
            Some(made) => made.clone(),
            None => make(self).inspect(|made| _ = self.made.insert(recipe, made.clone()))?,
        };
        self.origins.shapes.extend(identity(&shape).zip(origin));
        Ok(shape)
    }

    /// `{ shape = …, position = … }`, or the shape's own keys beside those that place it.
    fn part(&mut self, table: &Table) -> Read<Part> {
        let mut part = Part::new(if table.get("type")?.is_some() {
            self.read_table(table, part_keys())?
        } else {
            table.allow([&KEY].into_iter().chain(part_keys()))?;
            self.read(table.require("shape")?)?
        });
        if matches!(part.shape, Shape::Mesh(_) | Shape::Compound(_)) {
            return Err(table.fault("a part must be convex: a box, sphere, capsule, cylinder or hull".to_owned()));
        }
        part.rotation = rotation::read(table)?;
        part.position = match self.datum(&part.shape).map(|point| datum::offset(point, part.rotation)) {
            Some(offset) => (table.optional::<DVec3>("position")?.unwrap_or_default() + offset).as_vec3(),
            None => table.optional("position")?.unwrap_or_default(),
        };
        Ok(part)
    }
}

fn compound(reader: &mut ShapeReader, table: &Table) -> Read<Shape> {
    let value = table.require("parts")?;
    let items = value.items().filter(|items| items.len() > 0).ok_or_else(|| value.expected("a list of tables"))?;
    let parts = items.map(|item| reader.part(&Value { key: "part", ..item }.table()?)).collect::<Read<Vec<_>>>()?;
    let spell = |part: &Part| match identity(&part.shape) {
        Some((_, key)) => format!("{key} {} {}", part.position.write(), part.rotation.write()),
        None => format!("{part:?}"),
    };
    let recipe = parts.iter().map(spell).collect::<Vec<_>>().join(";");
    reader
        .share(format!("compound {recipe}").into(), |_| Ok((Shape::Compound(table.check(Compound::new(parts))?), None)))
}
