//! A body's `shape`, and the `[shapes]` table that gives shapes names.

mod meshes;
mod paint;
mod paths;
mod write;

use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

pub use self::paths::{link, locate};
pub use self::write::ShapeWriter;
use super::rotation;
use crate::physics::{Compound, Part, Shape};
use crate::scene::error::quote;
use crate::scene::format::syntax::*;
use crate::scene::import::Geometry;
use crate::scene::model::{Provenance, ShapeCache, ShapeSource, local_origin, shape_key};

pub const KEY: KeySpec =
    KeySpec::new("shape", || schema::defined("shape"), "A table with a type, or the name of one in [shapes].")
        .required();
pub const TYPE: &[KeySpec] = &[KeySpec::of::<String>("type", "Which kind it is.").required()];
const RADIUS: KeySpec = KeySpec::of::<f32>("radius", "In metres.").required();
const LENGTH: KeySpec = KeySpec::of::<f32>("length", "The length of the straight part, along Y, in metres.").required();
const PARTS: KeySpec =
    KeySpec::new("parts", || schema::list(schema::defined("part")), "Convex shapes, fixed together.");

/// Each value of `type`, and the keys that go with it.
const TYPES: &[(&str, &[KeySpec])] = &[
    ("box", &[KeySpec::of::<Vec3>("size", "The full extents, in metres.").required()]),
    ("sphere", &[RADIUS]),
    ("capsule", &[RADIUS, LENGTH]),
    ("cylinder", &[RADIUS, LENGTH]),
    ("hull", meshes::HULL_KEYS),
    ("mesh", meshes::MESH_KEYS),
    ("terrain", &[]),
    ("compound", &[PARTS.required()]),
];

const PART_POSITION: &[KeySpec] = &[KeySpec::of::<Vec3>("position", "In the compound's frame, in metres.")];

fn part_keys() -> impl KeySpecs {
    PART_POSITION.iter().chain(rotation::KEYS)
}

fn all_keys<S: KeySpecs>(name: &str, own: &'static [KeySpec], others: S) -> impl KeySpecs + use<S> {
    let terrain = if name == "terrain" { meshes::TERRAIN_KEYS } else { &[] };
    TYPE.iter().chain(own).chain(specs(terrain)).chain(others)
}

pub fn named_schema() -> Json {
    serde_json::json!({ "type": "object", "additionalProperties": schema::defined("shape") })
}

pub fn definitions() -> Json {
    let whole = TYPES.iter().map(|(name, own)| schema::typed(table_schema(all_keys(name, own, [].iter())), name));
    let convex = TYPES.iter().filter(|(name, _)| !["mesh", "terrain", "compound"].contains(name));
    let parts = convex.map(|(name, own)| schema::typed(table_schema(all_keys(name, own, part_keys())), name));
    serde_json::json!({
        "shape": schema::any_of(whole.chain([String::schema()])),
        "part": schema::any_of(parts.chain([table_schema([&KEY].into_iter().chain(part_keys()))])),
    })
}

/// The state of reading one scene's shapes, so that each file is read once and equal shapes share their data.
#[derive(Default)]
pub struct ShapeReader {
    /// What a `file` is relative to.
    pub folder: PathBuf,
    /// Whether `file` is refused.
    pub is_sealed: bool,
    /// The entries of `[shapes]`, and the index of each name among them.
    pub named: Vec<(String, Shape)>,
    pub indices: FxHashMap<String, usize>,
    pub files: FxHashMap<PathBuf, Geometry>,
    pub cache: ShapeCache,
    /// The triangles or vertices of every mesh and hull so far.
    pub used: usize,
    pub provenance: Provenance,
}

impl ShapeReader {
    /// The shapes that `known` has are not made again.
    pub fn new(folder: &Path, known: &Provenance) -> Self {
        let cache = known.source.as_ref().map(|source| source.cache.clone()).unwrap_or_default();
        Self { folder: folder.to_owned(), cache, provenance: known.clone(), ..Self::default() }
    }

    /// The shape that was made under `key` before, or else the one that `make` gives.
    pub fn cached(&mut self, key: Vec<u8>, make: impl FnOnce(&mut Self) -> Result<Shape>) -> Result<Shape> {
        match self.cache.get(&key) {
            Some(shape) => Ok(shape.clone()),
            None => make(self).inspect(|shape| _ = self.cache.insert(key, shape.clone())),
        }
    }

    pub fn with_source(&mut self, shape: Shape, source: ShapeSource) -> Shape {
        self.provenance.shapes.extend(shape_key(&shape).map(|key| (key, source)));
        shape
    }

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
        let &(name, own) = table.require("type")?.choose(TYPES, |(name, _)| name)?;
        table.allow(all_keys(name, own, other_keys))?;
        let shape = match name {
            "box" => Shape::Box { size: table.required("size")? },
            "sphere" => Shape::Sphere { radius: table.required("radius")? },
            "capsule" => Shape::Capsule { radius: table.required("radius")?, length: table.required("length")? },
            "cylinder" => Shape::Cylinder { radius: table.required("radius")?, length: table.required("length")? },
            "hull" => meshes::hull(self, table)?,
            "mesh" => meshes::mesh(self, table)?,
            "terrain" => meshes::terrain(self, table)?,
            _ => compound(self, table)?,
        };
        table.check(shape.validate()).map(|()| shape)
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
            return Err(table.error("a part must be convex: a box, sphere, capsule, cylinder or hull"));
        }
        part.rotation = rotation::read(table)?;
        let offset = self.provenance.local_origin(&part.shape).map(|point| local_origin::offset(point, part.rotation));
        part.position = match offset {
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
