//! A triangle against a capsule whose axis is clear of it. Characters and ragdolls on terrain are mostly this.

use glam::Vec3A;

use super::clip::{FLUSH, PARALLEL};
use super::local_manifold::LocalManifold;
use super::round::{COINCIDENT, Rod};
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
    fn nearest_place(&self, rod: &Rod) -> f32 {
        let sideways = rod.axis.reject_from_normalized(self.along);
        let free = rod.within((self.start - rod.center).dot(sideways) / sideways.length_squared().max(1e-10));
        rod.within(free - self.offset_to(rod.at(free)).dot(rod.axis))
    }
}

/// Narrows a range of places to those where `height + slope * place` is not positive.
fn behind([low, high]: [f32; 2], height: f32, slope: f32) -> [f32; 2] {
    let crossing = -height / slope.abs().max(1e-12);
    if slope < 0.0 { [low.max(-crossing), high] } else { [low, high.min(crossing)] }
}

/// `None` if the axis may pass through the triangle.
pub(super) fn triangle_capsule([u, v]: [Vec3A; 2], rod: &Rod, margin: f32) -> Option<LocalManifold> {
    let front = triangle_normal([u, v]);
    let face = front * front.dot(rod.center).signum();
    let whole = [-rod.half_length, rod.half_length];
    let lowest = rod.half_length.copysign(-face.dot(rod.axis));
    let height = |place: f32| face.dot(rod.at(place));
    if height(lowest) - rod.radius > margin {
        return Some(LocalManifold::new(face, height(lowest) - rod.radius));
    }
    let mut over_face = whole;
    let mut crossed = [None; 3];
    for (crossed, (start, side)) in crossed.iter_mut().zip([(Vec3A::ZERO, u), (u, v - u), (v, -v)]) {
        let edge = Edge { start, along: side / side.length(), length: side.length() };
        let outward = edge.along.cross(front);
        let beyond = outward.dot(rod.center - start);
        let slope = outward.dot(rod.axis);
        let gap = beyond - slope.abs() * rod.half_length - rod.radius;
        if gap > margin {
            return Some(LocalManifold::new(outward, gap));
        }
        if beyond + slope.abs() * rod.half_length > 0.0 {
            (over_face, *crossed) = (behind(over_face, beyond, slope), Some(edge));
        }
    }
    let is_over = over_face[0] <= over_face[1];
    let least = COINCIDENT.max(0.01 * rod.radius);
    if is_over && height(over_face[0]).min(height(over_face[1])) < least {
        return None;
    }
    if is_over && over_face.contains(&lowest) {
        return Some(on_face(rod, face, over_face, [lowest, height(lowest)], margin));
    }

    let approaches = crossed.into_iter().flatten().map(|edge| {
        let place = edge.nearest_place(rod);
        (edge.offset_to(rod.at(place)), place)
    });
    let (offset, place) = approaches.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
    let distance = offset.length();
    let normal = offset / offset.length();
    if distance < least {
        return None;
    }
    if is_over && normal.dot(face) > FLUSH && distance - rod.radius <= margin {
        return Some(on_face(rod, face, over_face, [place, distance], margin));
    }
    let mut patch = LocalManifold::single(normal, rod.point(place, normal, distance), margin);
    // At a corner two edges are as near, so the one that the rod lies along may not be the one that was found.
    let is_parallel = |edge: &Edge| edge.along.cross(rod.axis).length_squared() < PARALLEL * PARALLEL;
    for edge in crossed.into_iter().flatten().filter(is_parallel) {
        let middle = edge.along.dot(rod.center - edge.start);
        let slope = edge.along.dot(rod.axis);
        let alongside = behind(behind(whole, -middle, -slope), middle - edge.length, slope);
        rod.widen(&mut patch, alongside, 0.0, margin, |point| edge.offset_to(point));
    }
    Some(patch)
}

/// The two ends of the stretch that is over the face, and the nearest place if neither stands in for it.
fn on_face(rod: &Rod, face: Vec3A, ends: [f32; 2], [nearest, distance]: [f32; 2], margin: f32) -> LocalManifold {
    let mut patch = LocalManifold::new(face, distance - rod.radius).on_face(true);
    let slack = 1e-3 * rod.radius;
    for place in ends.into_iter().take(if ends[1] - ends[0] > slack { 2 } else { 1 }) {
        let point = rod.point(place, face, face.dot(rod.at(place)));
        if point.separation <= margin {
            patch.push(point);
        }
    }
    if patch.points().iter().all(|point| point.separation > patch.separation + slack) {
        patch.push(rod.point(nearest, face, distance));
    }
    patch
}
