//! Any shape as a set of convex pieces: itself, its parts or its triangles.

use glam::Vec3A;

use super::Shape;
use super::compound::Compound;
use super::convex::{Convex, Piece};
use super::mesh::Mesh;
use crate::physics::math::{Aabb, Transform};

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

    /// Whether `pieces_in` would visit any.
    pub(crate) fn has_piece_in(&self, bounds: &Aabb) -> bool {
        match self.structure() {
            Structure::Convex(_) => true,
            Structure::Mesh(mesh) => !mesh.tree().query_while(bounds, |_| false),
            Structure::Compound(compound) => !compound.tree().query_while(bounds, |_| false),
        }
    }

    /// Visits at least the pieces that a box meets as it moves by `t * path`. A visit may lower `t`.
    pub(crate) fn pieces_along(&self, bounds: &Aabb, path: Vec3A, t: &mut f32, mut visit: impl FnMut(&mut f32, u32)) {
        match self.structure() {
            Structure::Convex(_) => visit(t, 0),
            Structure::Mesh(mesh) => mesh.tree().cast(bounds, path, t, visit),
            Structure::Compound(compound) => compound.tree().cast(bounds, path, t, visit),
        }
    }
}
