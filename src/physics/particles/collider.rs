//! A point against a body's shape: the pieces near it, and where its path first meets one.

use glam::Vec3A;

use crate::physics::body::Body;
use crate::physics::collision::Nearest;
use crate::physics::math::{Aabb, Transform};
use crate::physics::shape::{Piece, Shape};

/// The most steps of a sweep. Only a path that grazes a curved piece needs more than two.
pub(crate) const SWEEP_STEPS: u32 = 8;

/// A body's collider, placed relative to the origin of some matter.
#[derive(Clone, Copy)]
pub(crate) struct Collider<'a> {
    pub shape: &'a Shape,
    pub friction: f32,
    pub restitution: f32,
    /// The centre of mass.
    pub center: Vec3A,
    /// The shape's own frame.
    pub placement: Transform,
}

impl<'a> Collider<'a> {
    pub fn new(body: &'a Body, center: Transform) -> Self {
        let placement = Transform { translation: center.point(-body.collider_center), ..center };
        let Body { collider: ref shape, friction, restitution, .. } = *body;
        Self { shape, friction, restitution, center: center.translation, placement }
    }

    #[inline]
    pub fn to_local(self, point: Vec3A) -> Vec3A {
        self.placement.rotation.conjugate() * (point - self.placement.translation)
    }

    pub fn bounds(&self) -> Aabb {
        self.shape.bounds(self.placement.rotation).shifted(self.placement.translation)
    }

    /// Visits each convex piece whose box is within `reach` of a point, with the point's separation from it.
    #[inline]
    pub fn pieces_near(&self, point: Vec3A, reach: f32, mut visit: impl FnMut(u32, Nearest)) {
        let local = self.to_local(point);
        self.shape.pieces_in(&Aabb::around(local, Vec3A::splat(reach)), |piece| {
            let near = self.shape.piece(piece).nearest(local);
            visit(piece, Nearest { normal: self.placement.rotation * near.normal, ..near });
        });
    }
}

/// Conservative advancement: a convex piece lies behind the plane at its nearest point, so a ball can go that far.
///
/// Returns the share of the path at which the ball is within `tolerance` of the piece, and the ball's separation there.
#[inline]
pub(crate) fn sweep(piece: &Piece, start: Vec3A, path: Vec3A, radius: f32, tolerance: f32) -> Option<(f32, Nearest)> {
    let mut share = 0.0;
    for step in 1..=SWEEP_STEPS {
        let Nearest { distance, normal } = piece.nearest(start + path * share);
        let separation = distance - radius;
        let closing = -normal.dot(path);
        if separation < -tolerance || (closing > 0.0 && (separation < tolerance || step == SWEEP_STEPS)) {
            return Some((share, Nearest { distance: separation, normal }));
        }
        if closing * (1.0 - share) <= separation.max(0.0) {
            break;
        }
        share += separation / closing;
    }
    None
}
