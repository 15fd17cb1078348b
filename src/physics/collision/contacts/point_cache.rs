//! The persistent manifold of Erwin Coumans's Bullet: a collision test gives one point, and the points of
//! earlier steps are kept, fixed to both bodies, until they drift apart.

use arrayvec::ArrayVec;
use glam::Vec3A;

use crate::physics::collision::shapes::{LocalManifold, ManifoldPoint};
use crate::physics::math::Transform;

/// An old point joins a local manifold whose normal's dot product with its own is above this: within 14 degrees.
const SAME_NORMAL: f32 = 0.97;

/// Each vector is in the frame of the shape that it is named for.
#[derive(Clone, Copy, Debug)]
struct KeptPoint {
    on_a: Vec3A,
    on_b: Vec3A,
    normal_in_a: Vec3A,
}

/// The points of one pair of bodies.
#[derive(Clone, Debug, Default)]
pub(crate) struct PointCache(Vec<KeptPoint>);

impl PointCache {
    /// Adds the old points that still hold to a local manifold, reduces it to the best four, and keeps those in `next`.
    pub fn extend(&self, local: &mut LocalManifold, b_in_a: &Transform, max_drift: f32, next: &mut Self) {
        let mut points: ArrayVec<(ManifoldPoint, KeptPoint), 12> = ArrayVec::new();
        for point in local.points() {
            let on_a = point.position - local.normal * point.separation + b_in_a.translation;
            let on_b = b_in_a.rotation.conjugate() * point.position;
            points.push((point, KeptPoint { on_a, on_b, normal_in_a: local.normal }));
        }
        for &old in self.0.iter().filter(|old| old.normal_in_a.dot(local.normal) > SAME_NORMAL) {
            let position = b_in_a.rotation * old.on_b;
            let offset = position + (b_in_a.translation - old.on_a);
            let separation = offset.dot(local.normal).max(local.separation);
            let holds = separation <= max_drift && offset.cross(local.normal).length() <= max_drift;
            if holds && points.iter().all(|(point, _)| point.position.distance(position) > max_drift) {
                points.try_push((ManifoldPoint { position, separation }, old)).ok();
            }
        }
        local.fill_from(&points.iter().map(|(point, _)| *point).collect::<ArrayVec<_, 12>>());
        let chosen = |point: &ManifoldPoint| local.points().any(|kept| kept.position == point.position);
        next.0.extend(points.iter().filter(|(point, _)| chosen(point)).map(|(_, kept)| *kept));
    }
}
