//! Questions about what is where.

use glam::{DVec3, Vec3, Vec3A};

use super::World;
use crate::physics::body::BodyId;
use crate::physics::collision::{Layer, Sweep, deepest_patch};
use crate::physics::error::{check_position, check_rotation};
use crate::physics::math::{Aabb, Pose, Transform, unit};
use crate::physics::shape::Shape;

/// A cast shape stops once it is this deep in a body, in metres.
const CAST_DEPTH: f32 = 1e-4;

/// Where a ray or a cast shape meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body that was hit.
    pub body: BodyId,
    /// On its surface.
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
        self.broad_phase.cast(&start, direction.into(), max_distance, |reach, index| {
            let (body, frame) = self.bodies.get(index);
            let pose = body.pose(frame);
            let hit = body.shape.cast_ray(pose.to_local(origin), pose.rotation.conjugate() * direction, *reach);
            if let Some((distance, normal)) = hit {
                *reach = distance;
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
        let (shape, pose) = probe(shape, pose)?;
        let direction = direction.try_normalize()?;
        let mut nearest = None;
        let start = shape.bounds(pose.rotation).placed_at(pose.position);
        self.broad_phase.cast(&start, direction.into(), max_distance, |reach, index| {
            let (body, frame) = self.bodies.get(index);
            let target = &body.shape;
            let from = self.seen_from(index, pose);
            let along = frame.rotation.conjugate() * Vec3A::from(direction);
            let path = |distance: f32| Transform { translation: from.translation + along * distance, ..from };
            let furthest = frame.center.distance(pose.position) as f32 + frame.radius + shape.bounding_radius();
            let sweep = Sweep::straight(CAST_DEPTH.max(4.0 * f32::EPSILON * furthest.min(*reach)), 0.0);
            let starts_inside = deepest_patch(target, shape, &from, 0.0).filter(|patch| patch.separation < -CAST_DEPTH);
            let strike = || sweep.time_of_impact(target, shape, &path, reach.min(furthest).max(f32::MIN_POSITIVE));
            let Some(distance) = starts_inside.map(|_| 0.0).or_else(strike).filter(|distance| distance <= reach) else {
                return;
            };
            if let Some(patch) = deepest_patch(target, shape, &path(distance), 10.0 * sweep.depth) {
                let offset = direction * distance
                    + Vec3::from(
                        frame.rotation
                            * patch
                                .deepest()
                                .map_or(Vec3A::ZERO, |point| point.position - patch.normal * point.separation),
                    );
                let point = pose.position + offset.as_dvec3();
                let normal = (frame.rotation * patch.normal).into();
                (*reach, nearest) = (distance, Some(RayHit { body: self.bodies.id(index), point, normal, distance }));
            }
        });
        nearest
    }

    /// The bodies that a shape overlaps, collidable or not, in the order of their handles.
    ///
    /// A body that is a mesh counts only where its triangles are. A shape or pose that is not valid overlaps nothing.
    pub fn overlapping(&self, shape: &Shape, pose: Pose) -> Vec<BodyId> {
        let mut found = Vec::new();
        let Some((shape, pose)) = probe(shape, pose) else { return found };
        for layer in Layer::BOTH {
            self.broad_phase.query(layer, &shape.bounds(pose.rotation).placed_at(pose.position), |index| {
                let target = &self.bodies.get(index).0.shape;
                if deepest_patch(target, shape, &self.seen_from(index, pose), 0.0).is_some() {
                    found.push(self.bodies.id(index));
                }
            });
        }
        found.sort_unstable();
        found
    }

    /// A pose in a body's own frame.
    fn seen_from(&self, index: u32, pose: Pose) -> Transform {
        let (body, frame) = self.bodies.get(index);
        let translation = body.pose(frame).to_local(pose.position).into();
        Transform { rotation: frame.rotation.conjugate() * pose.rotation, translation }
    }
}

fn probe(shape: &Shape, pose: Pose) -> Option<(&Shape, Pose)> {
    shape.validate().and(check_position("position", pose.position)).and(check_rotation(pose.rotation)).ok()?;
    Some((shape.solid(), Pose { rotation: unit(pose.rotation), ..pose }))
}
