//! Any shape as a set of convex pieces: itself, its parts or its triangles.

use glam::Vec3A;

use super::Shape;
use super::compound::Compound;
use super::convex::Convex;
use super::mesh::Mesh;
use crate::physics::math::{Aabb, Transform};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub convex: Convex<'a>,
    pub placement: Transform,
}

impl Piece<'_> {
    /// The piece, once its shape has this placement.
    pub fn placed(self, shape: &Transform) -> Self {
        Self { placement: *shape * self.placement, ..self }
    }

    pub fn bounds(&self) -> Aabb {
        self.convex.bounds(self.placement.rotation).shifted(self.placement.translation)
    }

    /// How far the piece reaches along a unit vector.
    pub fn extent(&self, direction: Vec3A) -> f32 {
        let local = self.placement.rotation.conjugate() * direction;
        self.convex.support(local).dot(local) + self.convex.rounding() + self.placement.translation.dot(direction)
    }
}

pub(super) enum Structure<'a> {
    Convex(Convex<'a>),
    Mesh(&'a Mesh),
    Compound(&'a Compound),
}

impl Shape {
    #[inline]
    pub(super) fn structure(&self) -> Structure<'_> {
        Structure::Convex(match *self {
            Self::Box { size } => Convex::Box { half: 0.5 * Vec3A::from(size) },
            Self::Sphere { radius } => Convex::Sphere { radius },
            Self::Capsule { radius, length } => Convex::Capsule { radius, half_length: 0.5 * length },
            Self::Cylinder { radius, length } => Convex::Cylinder { radius, half_length: 0.5 * length },
            Self::Hull(ref hull) => Convex::Hull(hull),
            Self::Mesh(ref mesh) => return Structure::Mesh(mesh),
            Self::Compound(ref compound) => return Structure::Compound(compound),
        })
    }

    /// The shape, if it is a single piece.
    #[inline]
    pub(crate) fn convex(&self) -> Option<Convex<'_>> {
        match self.structure() {
            Structure::Convex(convex) => Some(convex),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn piece(&self, index: u32) -> Piece<'_> {
        match self.structure() {
            Structure::Convex(convex) => Piece { convex, placement: Transform::IDENTITY },
            Structure::Mesh(mesh) => mesh.piece(index),
            Structure::Compound(compound) => compound.piece(index),
        }
    }

    /// Visits at least the pieces that overlap a box.
    pub(crate) fn pieces_in(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        match self.structure() {
            Structure::Convex(_) => visit(0),
            Structure::Mesh(mesh) => mesh.tree().query(bounds, visit),
            Structure::Compound(compound) => compound.tree().query(bounds, visit),
        }
    }

    /// Visits at least the pieces that a box meets as it moves by `reach * direction`. A visit may shorten the reach.
    pub(crate) fn pieces_along(
        &self,
        bounds: &Aabb,
        direction: Vec3A,
        reach: &mut f32,
        mut visit: impl FnMut(&mut f32, u32),
    ) {
        match self.structure() {
            Structure::Convex(_) => visit(reach, 0),
            Structure::Mesh(mesh) => mesh.tree().cast(bounds, direction, reach, visit),
            Structure::Compound(compound) => compound.tree().cast(bounds, direction, reach, visit),
        }
    }
}
