//! Spheres and capsules against each other, and spheres against cylinders.

use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use crate::physics::math::Transform;

/// Cores nearer than this, in metres, give no usable direction.
pub(super) const COINCIDENT: f32 = 1e-6;
/// A second point joins a patch only if its own normal is within about 14 degrees of the patch's.
const SAME_NORMAL: f32 = 0.97;

/// Capsule B in A's frame. A place on it is a signed distance along its axis.
pub(super) struct Rod {
    pub center: Vec3A,
    pub axis: Vec3A,
    pub radius: f32,
    pub half_length: f32,
}

impl Rod {
    pub fn new(radius: f32, half_length: f32, placement: &Transform) -> Self {
        Self { center: placement.translation, axis: placement.rotation * Vec3A::Y, radius, half_length }
    }

    pub fn at(&self, place: f32) -> Vec3A {
        self.center + place * self.axis
    }

    /// The nearest place that is on the rod.
    pub fn within(&self, place: f32) -> f32 {
        place.max(-self.half_length).min(self.half_length)
    }

    /// The contact at a place whose core is `distance` from A's surface.
    pub fn point(&self, place: f32, normal: Vec3A, distance: f32) -> ManifoldPoint {
        ManifoldPoint { position: place * self.axis - self.radius * normal, separation: distance - self.radius }
    }

    /// Narrows `range` to the places within `half` of A's origin along one of A's axes.
    pub fn clip(&self, range: [f32; 2], axis: usize, half: f32) -> [f32; 2] {
        let (center, slope) = (self.center[axis], self.axis[axis]);
        if slope.abs() < 1e-6 {
            return if center.abs() <= half { range } else { [1.0, -1.0] };
        }
        let a = (-half - center) / slope;
        let b = (half - center) / slope;
        [range[0].max(a.min(b)), range[1].min(a.max(b))]
    }

    /// Widens a one-point patch to the ends of `range`, so that a capsule lying along A does not rock.
    /// `probe` gives the offset from A's core to a point.
    pub fn widen(
        &self,
        patch: &mut LocalManifold,
        range: [f32; 2],
        rounding: f32,
        margin: f32,
        probe: impl Fn(Vec3A) -> Vec3A,
    ) {
        let near = 0.05 * self.radius.min(self.half_length);
        let &[closest] = patch.points() else { return };
        if range[1] - range[0] <= 2.0 * near {
            return;
        }
        let mut ends = LocalManifold::new(patch.normal, patch.separation).on_face(patch.flat);
        for place in range {
            let offset = probe(self.at(place));
            let distance = offset.length();
            let point = self.point(place, patch.normal, distance - rounding);
            if point.separation <= margin && offset.dot(patch.normal) > SAME_NORMAL * distance {
                ends.push(point);
            }
        }
        let stands_in = |end: &ManifoldPoint| {
            end.separation < closest.separation + 0.01 * near
                && (ends.points().len() == 2 || end.position.distance(closest.position) < near)
        };
        if !ends.points().iter().any(stands_in) {
            ends.push(closest);
        }
        *patch = ends;
    }
}

fn offset_from_axis(point: Vec3A, half_length: f32) -> Vec3A {
    point - Vec3A::Y * point.y.clamp(-half_length, half_length)
}

/// A sphere is a capsule of no length.
pub(super) fn capsule_sphere(
    radius_a: f32,
    half_length: f32,
    radius: f32,
    center: Vec3A,
    margin: f32,
) -> LocalManifold {
    let offset = offset_from_axis(center, half_length);
    let distance = offset.length();
    let normal = if distance > COINCIDENT { offset / distance } else { Vec3A::X };
    LocalManifold::single(
        normal,
        ManifoldPoint { position: -radius * normal, separation: distance - radius_a - radius },
        margin,
    )
}

pub(super) fn cylinder_sphere(
    radius_a: f32,
    half_length: f32,
    radius: f32,
    center: Vec3A,
    margin: f32,
) -> LocalManifold {
    let outward = center.with_y(0.0).normalize_or(Vec3A::X);
    let upward = Vec3A::Y * center.y.signum();
    let past_side = center.dot(outward) - radius_a;
    let past_end = center.y.abs() - half_length;
    let (normal, distance) = if past_side.min(past_end) > COINCIDENT {
        let distance = past_side.hypot(past_end);
        ((outward * past_side + upward * past_end) / distance, distance)
    } else if past_side > past_end {
        (outward, past_side)
    } else {
        (upward, past_end)
    };
    let point = ManifoldPoint { position: -radius * normal, separation: distance - radius };
    LocalManifold::single(normal, point, margin).on_face(normal == upward)
}

pub(super) fn capsule_capsule(radius: f32, half_length: f32, rod: &Rod, margin: f32) -> LocalManifold {
    // Start where the lines are closest, then clamp to each segment in turn.
    let sideways = rod.axis.with_y(0.0);
    let sine_squared = sideways.length_squared();

    let free = if sine_squared > 1e-10 { rod.within(-rod.center.dot(sideways) / sine_squared) } else { 0.0 };
    let on_a = Vec3A::Y * rod.at(free).y.clamp(-half_length, half_length);
    let place = rod.within((on_a - rod.center).dot(rod.axis));

    let offset = offset_from_axis(rod.at(place), half_length);
    let distance = offset.length();
    let normal =
        if distance > COINCIDENT { offset / distance } else { Vec3A::Y.cross(rod.axis).normalize_or(Vec3A::X) };
    let mut patch = LocalManifold::single(normal, rod.point(place, normal, distance - radius), margin);
    if sine_squared < 0.05 {
        let range = rod.clip([-rod.half_length, rod.half_length], 1, half_length);
        rod.widen(&mut patch, range, radius, margin, |point| offset_from_axis(point, half_length));
    }
    patch
}
