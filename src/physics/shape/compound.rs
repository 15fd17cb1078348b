//! Several convex shapes, fixed together.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::convex::Piece;
use super::mass::{Integrals, MassProperties};
use super::{DIMENSIONS, Shape, new_key};
use crate::physics::error::{Error, check_components, check_count, check_rotation};
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Transform, unit};

/// This bounds the memory and time that a file can ask for.
const MAX_PARTS: usize = 100_000;

/// One shape of a compound, and its pose there.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// A box, sphere, capsule, cylinder or hull.
    pub shape: Shape,
    /// The position of the shape's origin, in the compound's frame.
    pub position: Vec3,
    /// Its rotation, as any quaternion but zero.
    pub rotation: Quat,
}

impl Part {
    /// A part at the compound's origin.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: Vec3::ZERO, rotation: Quat::IDENTITY }
    }

    /// The same part at another position.
    #[must_use]
    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        Self { position: Vec3::new(x, y, z), ..self }
    }

    fn piece(&self) -> Piece<'_> {
        let placement = Transform { rotation: self.rotation, translation: self.position.into() };
        Piece { placement, ..self.shape.piece(0) }
    }
}

/// Convex shapes of one density, fixed together. Where they overlap, the mass of both counts.
#[derive(Clone)]
pub struct Compound(Arc<Data>);

struct Data {
    parts: Vec<Part>,
    tree: Bvh,
    bounds: Aabb,
    mass_properties: MassProperties,
    key: u64,
}

impl Compound {
    /// Refuses an empty list, and a part that is itself a mesh or a compound.
    pub fn new(mut parts: Vec<Part>) -> Result<Self, Error> {
        check_count("parts", parts.len(), MAX_PARTS, "shapes")?;
        for part in &mut parts {
            if part.shape.convex().is_none() {
                return Err(Error::invalid("parts", "must be boxes, spheres, capsules, cylinders or hulls"));
            }
            part.shape.validate()?;
            check_components("position", part.position, *DIMENSIONS.end())?;
            check_rotation(part.rotation)?;
            part.rotation = unit(part.rotation);
        }
        let boxes: Vec<_> = parts.iter().map(|part| part.piece().bounds()).collect();
        let tree = Bvh::of_boxes(&boxes);
        let bounds = boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds));
        let mut integrals = Integrals::about(bounds.center());
        parts.iter().for_each(|part| integrals.add_solid(&part.shape.mass_properties(), &part.piece().placement));
        Ok(Self(Arc::new(Data { parts, tree, bounds, mass_properties: integrals.finish(), key: new_key() })))
    }

    /// Its parts, with their rotations normalised.
    pub fn parts(&self) -> &[Part] {
        &self.0.parts
    }

    /// A number that only this compound and its clones have, for caches.
    pub fn key(&self) -> u64 {
        self.0.key
    }

    pub(super) fn piece(&self, index: u32) -> Piece<'_> {
        self.0.parts[index as usize].piece()
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = Piece<'_>> {
        self.0.parts.iter().map(Part::piece)
    }

    pub(super) fn tree(&self) -> &Bvh {
        &self.0.tree
    }

    pub(super) fn bounds(&self) -> &Aabb {
        &self.0.bounds
    }

    pub(super) fn mass_properties(&self) -> MassProperties {
        self.0.mass_properties
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() || self.parts() == other.parts()
    }
}

impl std::fmt::Debug for Compound {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(self.parts()).finish()
    }
}
