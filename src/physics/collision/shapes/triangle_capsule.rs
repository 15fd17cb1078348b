//! A triangle against a capsule whose core is clear of it. Characters and ragdolls on terrain are mostly this.

use glam::Vec3A;

use super::clip::{FLUSH, PARALLEL};
use super::local_manifold::LocalManifold;
use super::round::{COINCIDENT, PlacedCapsule};
use crate::physics::math::Portable;
use crate::physics::shape::triangle_normal;

#[derive(Clone, Copy)]
struct Edge {
    start: Vec3A,
    along: Vec3A,
    length: f32,
}

impl Edge {
    fn offset_to(&self, point: Vec3A) -> Vec3A {
        point - self.start - self.along * (point - self.start).dot(self.along).max(0.0).min(self.length)
    }

    /// Starts where the lines are closest, then clamps to each segment in turn.
    fn closest_t(&self, b: &PlacedCapsule) -> f32 {
        let sideways = b.axis.reject_from_normalized(self.along);
        let unclamped = b.clamp((self.start - b.center).dot(sideways) / sideways.length_squared().max(1e-10));
        b.clamp(unclamped - self.offset_to(b.at(unclamped)).dot(b.axis))
    }
}

/// Narrows a range of t to where `height + slope * t` is not positive.
fn clip_range([low, high]: [f32; 2], height: f32, slope: f32) -> [f32; 2] {
    let crossing = -height / slope.abs().max(1e-12);
    if slope < 0.0 { [low.max(-crossing), high] } else { [low, high.min(crossing)] }
}

/// Returns `None` if the core may pass through the triangle, which is a job for EPA.
pub(super) fn triangle_capsule([u, v]: [Vec3A; 2], b: &PlacedCapsule, margin: f32) -> Option<LocalManifold> {
    let front = triangle_normal([u, v]);
    let face = front * front.dot(b.center).sign();
    let lowest = b.half_length.with_sign_of(-face.dot(b.axis));
    let height = |t: f32| face.dot(b.at(t));
    if height(lowest) - b.radius > margin {
        return Some(LocalManifold::new(face, height(lowest) - b.radius));
    }
    let mut over_face = b.range();
    let mut crossed = [None; 3];
    for (crossed, (start, vector)) in crossed.iter_mut().zip([(Vec3A::ZERO, u), (u, v - u), (v, -v)]) {
        let edge = Edge { start, along: vector / vector.length(), length: vector.length() };
        let outward = edge.along.cross(front);
        let beyond = outward.dot(b.center - start);
        let slope = outward.dot(b.axis);
        let separation = beyond - slope.abs() * b.half_length - b.radius;
        if separation > margin {
            return Some(LocalManifold::new(outward, separation));
        }
        if beyond + slope.abs() * b.half_length > 0.0 {
            over_face = clip_range(over_face, beyond, slope);
            *crossed = Some(edge);
        }
    }
    let is_over = over_face[0] <= over_face[1];
    let min_distance = COINCIDENT.max(0.01 * b.radius);
    if is_over && height(over_face[0]).min(height(over_face[1])) < min_distance {
        return None;
    }
    if is_over && over_face.contains(&lowest) {
        return Some(face_manifold(b, face, over_face, lowest, height(lowest), margin));
    }

    let candidates = crossed.into_iter().flatten().map(|edge| {
        let t = edge.closest_t(b);
        (edge.offset_to(b.at(t)), t)
    });
    let (offset, t) = candidates.min_by(|a, b| a.0.length_squared().order(&b.0.length_squared()))?;
    let distance = offset.length();
    let normal = offset / distance;
    if distance < min_distance {
        return None;
    }
    if is_over && normal.dot(face) > FLUSH && distance - b.radius <= margin {
        return Some(face_manifold(b, face, over_face, t, distance, margin));
    }
    let mut manifold = LocalManifold::single(normal, b.point(t, normal, distance), margin);
    // At a vertex two edges are equally close, so the core may lie along the one that was not chosen.
    let is_parallel = |edge: &Edge| edge.along.cross(b.axis).length_squared() < PARALLEL * PARALLEL;
    for edge in crossed.into_iter().flatten().filter(is_parallel) {
        let middle = edge.along.dot(b.center - edge.start);
        let slope = edge.along.dot(b.axis);
        let alongside = clip_range(clip_range(b.range(), -middle, -slope), middle - edge.length, slope);
        b.widen(&mut manifold, alongside, 0.0, margin, |point| edge.offset_to(point));
    }
    Some(manifold)
}

/// Takes the two ends of the range that is over the face, and the closest point, at `t`, if it is deeper than both.
fn face_manifold(b: &PlacedCapsule, face: Vec3A, ends: [f32; 2], t: f32, distance: f32, margin: f32) -> LocalManifold {
    let mut manifold = LocalManifold::new(face, distance - b.radius).on_face(true);
    let tolerance = 1e-3 * b.radius;
    for end in ends.into_iter().take(if ends[1] - ends[0] > tolerance { 2 } else { 1 }) {
        manifold.push_within(b.point(end, face, face.dot(b.at(end))), margin);
    }
    if manifold.points().all(|point| point.separation > manifold.separation + tolerance) {
        manifold.push(b.point(t, face, distance));
    }
    manifold
}
