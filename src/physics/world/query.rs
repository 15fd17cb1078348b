//! Ray casts, shape casts and overlap tests.

use glam::{DVec3, Vec3, Vec3A};

use super::World;
use crate::physics::body::BodyId;
use crate::physics::collision::{Layer, Sweep, deepest_manifold};
use crate::physics::error::{check_position, check_rotation};
use crate::physics::math::{Aabb, Pose, Transform, unit};
use crate::physics::shape::Shape;

/// A cast shape stops once it is this deep in a body, in metres, so that grazing a surface is no hit.
const CAST_DEPTH: f32 = 1e-4;

/// Where a ray or a cast shape meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body that was hit.
    pub body: BodyId,
    /// The point on its surface.
    pub point: DVec3,
    /// The surface's outward unit normal there.
    pub normal: Vec3,
    /// How far the ray or the shape went, in metres.
    pub distance: f32,
}

impl World {
    /// The first body along a ray, collidable or not. A body that the ray starts inside is passed over.
    ///
    /// `direction` may have any length. A zero or non-finite one hits nothing.
    pub fn cast_ray(&self, origin: DVec3, direction: Vec3, max_distance: f32) -> Option<RayHit> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite())?;
        let start = Aabb::around(Vec3A::ZERO, Vec3A::ZERO).placed_at(origin);
        let mut nearest = None;
        self.broad_phase.cast(&start, direction.into(), max_distance, |limit, index| {
            let (body, frame) = self.bodies.get(index);
            let pose = body.pose(frame);
            let hit = body.shape.cast_ray(pose.to_local(origin), pose.rotation.conjugate() * direction, *limit);
            if let Some((distance, normal)) = hit {
                *limit = distance;
                let point = origin + direction.as_dvec3() * f64::from(distance);
                nearest = Some(RayHit { body: self.bodies.id(index), point, normal: pose.rotation * normal, distance });
            }
        });
        nearest
    }

    /// The first body that a shape meets as it moves without turning. One that it starts in is hit at distance 0.
    ///
    /// A mesh is cast as the hulls that stand in for it. A shape, pose or direction that is not valid hits nothing.
    pub fn cast_shape(&self, shape: &Shape, pose: Pose, direction: Vec3, max_distance: f32) -> Option<RayHit> {
        let (shape, pose) = validated(shape, pose)?;
        let direction = direction.try_normalize()?;
        let mut nearest = None;
        let start = shape.bounds(pose.rotation).placed_at(pose.position);
        self.broad_phase.cast(&start, direction.into(), max_distance, |limit, index| {
            let (body, frame) = self.bodies.get(index);
            let target = &body.shape;
            let from = self.relative_to(index, pose);
            let along = frame.rotation.conjugate() * Vec3A::from(direction);
            let path = |distance: f32| Transform { translation: from.translation + along * distance, ..from };
            let furthest = frame.center.distance(pose.position) as f32 + frame.radius + shape.bounding_radius();
            let sweep = Sweep::straight(CAST_DEPTH.max(4.0 * f32::EPSILON * furthest.min(*limit)), 0.0);
            let overlap = deepest_manifold(target, shape, &from, 0.0).filter(|found| found.separation < -CAST_DEPTH);
            let impact = || sweep.time_of_impact(target, shape, &path, limit.min(furthest).max(f32::MIN_POSITIVE));
            if let Some(distance) = overlap.map(|_| 0.0).or_else(impact).filter(|distance| distance <= limit)
                && let Some(manifold) = deepest_manifold(target, shape, &path(distance), 10.0 * sweep.depth)
            {
                let on_target = manifold.deepest().map_or(Vec3A::ZERO, |point| point.on_a(manifold.normal));
                let offset = direction * distance + Vec3::from(frame.rotation * on_target);
                let point = pose.position + offset.as_dvec3();
                let normal = (frame.rotation * manifold.normal).into();
                *limit = distance;
                nearest = Some(RayHit { body: self.bodies.id(index), point, normal, distance });
            }
        });
        nearest
    }

    /// The bodies that a shape overlaps, collidable or not, in the order of their handles.
    ///
    /// A body that is a mesh counts only where its triangles are. A shape or pose that is not valid overlaps nothing.
    pub fn overlapping(&self, shape: &Shape, pose: Pose) -> Vec<BodyId> {
        let mut found = Vec::new();
        let Some((shape, pose)) = validated(shape, pose) else { return found };
        for layer in Layer::BOTH {
            self.broad_phase.query(layer, &shape.bounds(pose.rotation).placed_at(pose.position), |index| {
                let target = &self.bodies.get(index).0.shape;
                if deepest_manifold(target, shape, &self.relative_to(index, pose), 0.0).is_some() {
                    found.push(self.bodies.id(index));
                }
            });
        }
        found.sort_unstable();
        found
    }

    /// A pose in a body's own frame.
    fn relative_to(&self, index: u32, pose: Pose) -> Transform {
        let (body, frame) = self.bodies.get(index);
        let translation = body.pose(frame).to_local(pose.position).into();
        Transform { rotation: frame.rotation.conjugate() * pose.rotation, translation }
    }
}

/// Returns what collides for a valid query: the solid shape, and the pose with a unit rotation.
fn validated(shape: &Shape, pose: Pose) -> Option<(&Shape, Pose)> {
    shape.validate().and(check_position("position", pose.position)).and(check_rotation(pose.rotation)).ok()?;
    Some((shape.solid(), Pose { rotation: unit(pose.rotation), ..pose }))
}
