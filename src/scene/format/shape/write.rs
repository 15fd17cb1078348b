//! Shapes as text. One that several bodies share is written once, in `[shapes]`.

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::physics::{Part, Shape};
use crate::scene::datum;
use crate::scene::format::key::{inline, unless, write_line};
use crate::scene::format::{Field, bulk, rotation};
use crate::scene::origins::{Identity, Links, Origin, Origins, identity};

pub(in crate::scene::format) struct ShapeWriter<'a> {
    origins: &'a Origins,
    links: Links<'a>,
    names: FxHashMap<Identity, String>,
    taken: FxHashSet<String>,
}

impl<'a> ShapeWriter<'a> {
    /// `defined` are the names that the text has for shapes already.
    pub fn new(origins: &'a Origins, links: Links<'a>, defined: &[(String, Shape)]) -> Self {
        let names = defined.iter().filter_map(|(name, shape)| Some((identity(shape)?, name.clone()))).collect();
        Self { origins, links, names, taken: defined.iter().map(|(name, _)| name.clone()).collect() }
    }

    /// Names those of `shapes` that repeat, and returns their lines of `[shapes]`.
    pub fn share<'s>(&mut self, shapes: impl Iterator<Item = &'s Shape>) -> String {
        let (mut seen, mut compounds, mut shared_parts, mut shared) = (FxHashSet::default(), vec![], vec![], vec![]);
        let mut is_new = |shape: &'s Shape, shared: &mut Vec<_>| {
            let repeat = identity(shape).filter(|identity| !seen.insert(*identity));
            shared.extend(repeat.map(|identity| (identity, shape)));
            repeat.is_none()
        };
        for shape in shapes {
            if let (true, Shape::Compound(compound)) = (is_new(shape, &mut shared), shape) {
                compounds.push(compound);
            }
        }
        compounds
            .iter()
            .flat_map(|compound| compound.parts())
            .for_each(|part| _ = is_new(&part.shape, &mut shared_parts));
        // A name must be defined before a compound can use it.
        shared.append(&mut shared_parts);
        shared.sort_by_key(|(_, shape)| matches!(shape, Shape::Compound(_)));
        let mut lines = String::new();
        for (identity, shape) in shared {
            if !self.names.contains_key(&identity) {
                let mut names = (self.names.len() + 1..).map(|number| format!("{}-{number}", identity.0));
                let name = names.find(|name| self.taken.insert(name.clone())).unwrap_or_default();
                write_line(&name, &self.write(shape), &mut lines);
                self.names.insert(identity, name);
            }
        }
        lines
    }

    pub fn write(&self, shape: &Shape) -> String {
        if let Some(text) = identity(shape).and_then(|identity| self.refer_to(identity)) {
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
                ("mesh", format!("vertices = {vertices}, triangles = {triangles}"))
            }
            Shape::Compound(compound) => {
                let parts: String = compound.parts().iter().map(|part| self.write_part(part)).collect();
                ("compound", format!("parts = [{parts}\n]"))
            }
        };
        format!("{{ type = \"{name}\", {keys} }}")
    }

    /// The shape's name, or where it came from.
    fn refer_to(&self, identity: Identity) -> Option<String> {
        if let Some(name) = self.names.get(&identity) {
            return Some(name.write());
        }
        match self.origins.shapes.get(&identity)? {
            Origin::Table(text) => Some(text.to_string()),
            Origin::File { path, scale, .. } => {
                let (kind, file) = (identity.0.to_owned().write(), self.links.spell(path)?.write());
                Some(inline([("type", Some(kind)), ("file", Some(file)), ("scale", unless(scale, &DVec3::ONE))]))
            }
        }
    }

    fn write_part(&self, part: &Part) -> String {
        let position = match self.origins.datum(&part.shape, self.links) {
            Some(point) => Some(datum::without(part.position.as_dvec3(), datum::offset(point, part.rotation)).write()),
            None => unless(&part.position, &Vec3::ZERO),
        };
        let shape = Some(self.write(&part.shape));
        format!("\n  {},", inline([("shape", shape), ("position", position), rotation::spell(part.rotation)]))
    }
}
