//! Shapes as text. One that several bodies share is written once, in `[shapes]`.

use std::path::Path;

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::paint;
use super::paths::link;
use crate::physics::{Part, Shape};
use crate::scene::format::syntax::*;
use crate::scene::format::tables::rotation;
use crate::scene::model::local_origin::{offset, subtract};
use crate::scene::model::{MeshFile, Provenance, ShapeKey, ShapeSource, shape_key};

pub struct ShapeWriter<'a> {
    provenance: &'a Provenance,
    folder: &'a Path,
    names: FxHashMap<ShapeKey, String>,
    taken: FxHashSet<String>,
}

impl<'a> ShapeWriter<'a> {
    /// `defined` are the names that the text has for shapes already.
    pub fn new(provenance: &'a Provenance, folder: &'a Path, defined: &[(String, Shape)]) -> Self {
        let names = defined.iter().filter_map(|(name, shape)| Some((shape_key(shape)?, name.clone()))).collect();
        Self { provenance, folder, names, taken: defined.iter().map(|(name, _)| name.clone()).collect() }
    }

    /// Names those of `shapes` that repeat, and returns their lines of `[shapes]`.
    pub fn share<'s>(&mut self, shapes: impl Iterator<Item = &'s Shape>) -> String {
        let mut seen = FxHashSet::default();
        let mut shared = Vec::new();
        let mut is_new = |shape: &'s Shape| {
            let repeat = shape_key(shape).filter(|key| !seen.insert(*key));
            shared.extend(repeat.map(|key| (key, shape)));
            repeat.is_none()
        };
        let parts = |shape: &'s Shape| if let Shape::Compound(compound) = shape { compound.parts() } else { &[] };
        let parts: Vec<_> = shapes.filter(|shape| is_new(shape)).flat_map(parts).collect();
        parts.into_iter().for_each(|part| _ = is_new(&part.shape));
        // A name is defined before a compound uses it.
        shared.sort_by_key(|(_, shape)| matches!(shape, Shape::Compound(_)));
        let mut lines = String::new();
        for (key, shape) in shared {
            if !self.names.contains_key(&key) {
                let mut names = (self.names.len() + 1..).map(|number| format!("{}-{number}", key.0));
                let name = names.find(|name| self.taken.insert(name.clone())).unwrap_or_default();
                write_line(&name, &self.write(shape), &mut lines);
                self.names.insert(key, name);
            }
        }
        lines
    }

    pub fn write(&self, shape: &Shape) -> String {
        if let Some(text) = shape_key(shape).and_then(|key| self.refer_to(key)) {
            return text;
        }
        let round = |radius: &f32, length: &f32| format!("radius = {}, length = {}", radius.write(), length.write());
        let (name, keys) = match shape {
            Shape::Box { size } => ("box", format!("size = {}", size.write())),
            Shape::Sphere { radius } => ("sphere", format!("radius = {}", radius.write())),
            Shape::Capsule { radius, length } => ("capsule", round(radius, length)),
            Shape::Cylinder { radius, length } => ("cylinder", round(radius, length)),
            Shape::Hull(hull) => ("hull", format!("points = {}", bulk::write(hull.vertices()))),
            Shape::Mesh(mesh) => {
                let (vertices, triangles) = (bulk::write(mesh.vertices()), bulk::write(mesh.triangles()));
                let paint = mesh.paint().map(paint::write).unwrap_or_default();
                ("mesh", format!("vertices = {vertices}, triangles = {triangles}{paint}"))
            }
            Shape::Compound(compound) => {
                let parts: String = compound.parts().iter().map(|part| self.write_part(part)).collect();
                ("compound", format!("parts = [{parts}\n]"))
            }
        };
        format!("{{ type = \"{name}\", {keys} }}")
    }

    /// The shape's name, or where it came from.
    fn refer_to(&self, key: ShapeKey) -> Option<String> {
        if let Some(name) = self.names.get(&key) {
            return Some(name.write());
        }
        match self.provenance.shapes.get(&key)? {
            ShapeSource::Table(text) => Some(text.to_string()),
            ShapeSource::File(MeshFile { path, scale, .. }) => {
                let kind = key.0.to_owned().write();
                let file = link(path, self.folder)?.write();
                Some(inline([("type", Some(kind)), ("file", Some(file)), ("scale", non_default(scale, &DVec3::ONE))]))
            }
        }
    }

    fn write_part(&self, part: &Part) -> String {
        let position = match self.provenance.local_origin(&part.shape) {
            Some(origin) => Some(subtract(part.position.as_dvec3(), offset(origin, part.rotation)).write()),
            None => non_default(&part.position, &Vec3::ZERO),
        };
        let shape = Some(self.write(&part.shape));
        format!("\n  {},", inline([("shape", shape), ("position", position), rotation::entry(part.rotation)]))
    }
}
