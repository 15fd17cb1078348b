//! The shapes that bodies have, and what can be asked of one shape alone.

mod compound;
mod convex;
mod decompose;
mod face;
mod hull;
mod mass;
mod mesh;
mod paint;
mod pieces;
mod ray;

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Quat, Vec3, Vec3A};

pub use self::compound::{Compound, Part};
pub(crate) use self::convex::{Convex, Piece, triangle_normal};
pub(crate) use self::face::{Face, MAX_FACE_VERTICES};
pub use self::hull::Hull;
pub use self::mesh::Mesh;
pub(crate) use self::paint::{Corner, Paint, Texture};
use self::pieces::Structure;
use crate::physics::error::{Error, check_range};
use crate::physics::math::Aabb;

/// The range of any one dimension of a shape, in metres. Beyond it, `f32` loses contacts or inertia.
const DIMENSIONS: RangeInclusive<f32> = 1e-4..=1e6;

fn new_key() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The solid that a body fills, in the body's own frame. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box centred on the origin.
    Box {
        /// Its full extents.
        size: Vec3,
    },
    /// A sphere centred on the origin.
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A cylinder with round ends, along Y.
    Capsule {
        /// Its radius.
        radius: f32,
        /// The length of the straight part.
        length: f32,
    },
    /// A cylinder with flat ends, along Y.
    Cylinder {
        /// Its radius.
        radius: f32,
        /// Its length from end to end.
        length: f32,
    },
    /// A convex polyhedron.
    Hull(Hull),
    /// Triangles. On a dynamic body they collide as a set of hulls that approximates them.
    Mesh(Mesh),
    /// Several convex shapes, fixed together.
    Compound(Compound),
}

impl Shape {
    /// A box with these full extents.
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        Self::Box { size: Vec3::new(x, y, z) }
    }

    /// Checks every dimension's range.
    pub fn validate(&self) -> Result<(), Error> {
        match *self {
            Self::Box { size } => size.as_ref().iter().try_for_each(|&side| check_range("size", side, DIMENSIONS)),
            Self::Sphere { radius } => check_range("radius", radius, DIMENSIONS),
            Self::Capsule { radius, length } => {
                check_range("radius", radius, DIMENSIONS)?;
                check_range("length", length, 0.0..=*DIMENSIONS.end())
            }
            Self::Cylinder { radius, length } => {
                check_range("radius", radius, DIMENSIONS)?;
                check_range("length", length, DIMENSIONS)
            }
            Self::Hull(_) | Self::Mesh(_) | Self::Compound(_) => Ok(()),
        }
    }

    /// The lowest and highest corners of the box around the shape, in its own frame.
    pub fn local_bounds(&self) -> [Vec3; 2] {
        let Aabb { min, max } = self.bounds(Quat::IDENTITY);
        [min.into(), max.into()]
    }

    #[inline]
    pub(crate) fn paint(&self) -> Option<&Paint> {
        if let Self::Mesh(mesh) = self { mesh.paint() } else { None }
    }

    /// The distance from the shape's origin to its furthest point.
    pub fn bounding_radius(&self) -> f32 {
        self.radius_about(Vec3A::ZERO)
    }

    pub(crate) fn radius_about(&self, center: Vec3A) -> f32 {
        match self.structure() {
            Structure::Convex(convex) => convex.radius_about(center),
            Structure::Mesh(mesh) => mesh.radius_about(center),
            Structure::Compound(compound) => {
                let radius = |piece: Piece| piece.convex.radius_about(piece.placement.inverse().point(center));
                compound.pieces().map(radius).fold(0.0, f32::max)
            }
        }
    }

    /// The radius of a sphere or a capsule, and zero for any other shape.
    pub(crate) fn convex_radius(&self) -> f32 {
        self.convex().map_or(0.0, |convex| convex.convex_radius())
    }

    /// The least inner radius of any piece, with which tolerances scale. A mesh gives its largest half extent.
    pub(crate) fn thickness(&self) -> f32 {
        match self.structure() {
            Structure::Convex(convex) => convex.thickness(),
            Structure::Mesh(mesh) => mesh.bounds().half().max_element(),
            Structure::Compound(compound) => {
                compound.pieces().map(|piece| piece.convex.thickness()).fold(f32::MAX, f32::min)
            }
        }
    }

    /// A box around the shape once it is turned about its origin.
    pub(crate) fn bounds(&self, rotation: Quat) -> Aabb {
        match self.structure() {
            Structure::Convex(convex) => convex.bounds(rotation),
            Structure::Mesh(mesh) => mesh.bounds().rotated(rotation),
            Structure::Compound(compound) => compound.bounds().rotated(rotation),
        }
    }

    /// The shape that collides for this one on a dynamic body.
    pub(crate) fn solid(&self) -> &Self {
        match self {
            Self::Mesh(mesh) => mesh.solid(),
            _ => self,
        }
    }
}
