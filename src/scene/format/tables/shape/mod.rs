//! A body's `shape`, and the `[shapes]` table that gives shapes names.

mod meshes;
mod paths;
mod reader;
mod write;

use glam::{DVec3, Vec3};

pub use self::paths::{link, locate};
pub use self::reader::ShapeReader;
pub use self::write::ShapeWriter;
use super::rotation;
use crate::physics::{Compound, Part, Shape};
use crate::scene::error::quote;
use crate::scene::format::syntax::*;
use crate::scene::model::{local_origin, shape_key};

/// One value of `type`, and the keys that go with it.
struct ShapeType {
    name: &'static str,
    keys: &'static [KeySpec],
    read: fn(&mut ShapeReader, &Table) -> Result<Shape>,
}

pub const KEY: KeySpec =
    KeySpec::new("shape", || schema::defined("shape"), "A table with a type, or the name of one in [shapes].")
        .required();
pub const TYPE: &[KeySpec] = &[KeySpec::of::<String>("type", "Which kind it is.").required()];
const RADIUS: KeySpec = KeySpec::of::<f32>("radius", "In metres.").required();
const LENGTH: KeySpec = KeySpec::of::<f32>("length", "The length of the straight part, along Y, in metres.").required();

const TYPES: &[ShapeType] = &[
    ShapeType {
        name: "box",
        keys: &[KeySpec::of::<Vec3>("size", "The full extents, in metres.").required()],
        read: |_, table| Ok(Shape::Box { size: table.required("size")? }),
    },
    ShapeType {
        name: "sphere",
        keys: &[RADIUS],
        read: |_, table| Ok(Shape::Sphere { radius: table.required("radius")? }),
    },
    ShapeType {
        name: "capsule",
        keys: &[RADIUS, LENGTH],
        read: |_, table| Ok(Shape::Capsule { radius: table.required("radius")?, length: table.required("length")? }),
    },
    ShapeType {
        name: "cylinder",
        keys: &[RADIUS, LENGTH],
        read: |_, table| Ok(Shape::Cylinder { radius: table.required("radius")?, length: table.required("length")? }),
    },
    ShapeType { name: "hull", keys: meshes::HULL_KEYS, read: meshes::hull },
    ShapeType { name: "mesh", keys: meshes::MESH_KEYS, read: meshes::mesh },
    ShapeType { name: "terrain", keys: &[], read: meshes::terrain },
    ShapeType {
        name: "compound",
        keys: &[KeySpec::new("parts", || schema::list(schema::defined("part")), "Convex shapes, fixed together.")
            .required()],
        read: compound,
    },
];

const PART_POSITION: &[KeySpec] = &[KeySpec::of::<Vec3>("position", "In the compound's frame, in metres.")];

fn part_keys() -> impl KeySpecs {
    PART_POSITION.iter().chain(rotation::KEYS)
}

impl ShapeType {
    fn all_keys<S: KeySpecs>(&self, others: S) -> impl KeySpecs + use<S> {
        let terrain = if self.name == "terrain" { meshes::TERRAIN_KEYS } else { &[] };
        TYPE.iter().chain(self.keys).chain(specs(terrain)).chain(others)
    }
}

pub fn named_schema() -> Json {
    serde_json::json!({ "type": "object", "additionalProperties": schema::defined("shape") })
}

pub fn definitions() -> Json {
    let whole = TYPES.iter().map(|kind| schema::typed(table_schema(kind.all_keys([].iter())), kind.name));
    let convex = TYPES.iter().filter(|kind| !["mesh", "terrain", "compound"].contains(&kind.name));
    let parts = convex.map(|kind| schema::typed(table_schema(kind.all_keys(part_keys())), kind.name));
    serde_json::json!({
        "shape": schema::any_of(whole.chain([String::schema()])),
        "part": schema::any_of(parts.chain([table_schema([&KEY].into_iter().chain(part_keys()))])),
    })
}

impl ShapeReader {
    /// Reads `[shapes]`.
    pub fn define(&mut self, table: &Table) -> Result<()> {
        let mut entries = table.entries("shape");
        // A compound or an alias may name a plain shape that comes after it.
        entries.sort_by_key(|(_, value)| !value.table().is_ok_and(|table| matches!(table.get("parts"), Ok(None))));
        for (name, value) in entries {
            let shape = self.read(value)?;
            self.indices.insert(name.to_owned(), self.named.len());
            self.named.push((name.to_owned(), shape));
        }
        Ok(())
    }

    /// A shape's table, or its name.
    pub fn read(&mut self, value: Value) -> Result<Shape> {
        const WANTED: &str = "a table such as { type = \"sphere\", radius = 1 }";
        match value.node.get_ref().as_str().filter(|_| !self.named.is_empty()) {
            Some(name) => self.indices.get(name).map(|&index| self.named[index].1.clone()).ok_or_else(|| {
                let advice = suggest_nearest(name, self.named.iter().map(|(name, _)| name.as_str()));
                value.error(format!("there is no shape {} in `[shapes]`{advice}", quote(name)))
            }),
            None => self.read_table(&value.table().map_err(|_| value.expected(WANTED))?, [].iter()),
        }
    }

    fn read_table(&mut self, table: &Table, other_keys: impl KeySpecs) -> Result<Shape> {
        let kind = table.require("type")?.choose(TYPES, |kind| kind.name)?;
        table.allow(kind.all_keys(other_keys))?;
        let shape = (kind.read)(self, table)?;
        table.check(shape.validate())?;
        Ok(shape)
    }

    /// `{ shape = …, position = … }`, or the shape's own keys beside those that place it.
    fn part(&mut self, table: &Table) -> Result<Part> {
        let mut part = Part::new(if table.get("type")?.is_some() {
            self.read_table(table, part_keys())?
        } else {
            table.allow([&KEY].into_iter().chain(part_keys()))?;
            self.read(table.require("shape")?)?
        });
        if matches!(part.shape, Shape::Mesh(_) | Shape::Compound(_)) {
            return Err(table.error("a part must be convex: a box, sphere, capsule, cylinder or hull".to_owned()));
        }
        part.rotation = rotation::read(table)?;
        part.position =
            match self.provenance.local_origin(&part.shape).map(|point| local_origin::offset(point, part.rotation)) {
                Some(offset) => (table.optional::<DVec3>("position")?.unwrap_or_default() + offset).as_vec3(),
                None => table.optional("position")?.unwrap_or_default(),
            };
        Ok(part)
    }
}

fn compound(reader: &mut ShapeReader, table: &Table) -> Result<Shape> {
    let value = table.require("parts")?;
    let items = value.items().filter(|items| items.len() > 0).ok_or_else(|| value.expected("a list of tables"))?;
    let parts = items.map(|item| reader.part(&Value { key: "part", ..item }.table()?)).collect::<Result<Vec<_>>>()?;
    let to_text = |part: &Part| match shape_key(&part.shape) {
        Some((_, key)) => format!("{key} {} {}", part.position.write(), part.rotation.write()),
        None => format!("{part:?}"),
    };
    let cache_key = parts.iter().map(to_text).collect::<Vec<_>>().join(";");
    reader.cached(format!("compound {cache_key}").into(), |_| table.check(Compound::new(parts)).map(Shape::Compound))
}
