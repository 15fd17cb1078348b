//! Spheres and capsules against each other, and spheres against cylinders.

use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use crate::physics::math::Portable;

/// Cores nearer than this, in metres, give no usable direction.
pub(super) const COINCIDENT: f32 = 1e-6;
/// A second point joins a manifold only if its own normal is within about 14 degrees of the manifold's.
const SAME_NORMAL: f32 = 0.97;

/// Capsule B in A's frame. Its core is the segment `center + t axis`, for t within `half_length` of zero.
pub(super) struct PlacedCapsule {
    pub center: Vec3A,
    pub axis: Vec3A,
    pub radius: f32,
    pub half_length: f32,
}

impl PlacedCapsule {
    /// The whole segment, as a range of t.
    pub fn range(&self) -> [f32; 2] {
        [-self.half_length, self.half_length]
    }

    pub fn at(&self, t: f32) -> Vec3A {
        self.center + t * self.axis
    }

    pub fn clamp(&self, t: f32) -> f32 {
        t.max(-self.half_length).min(self.half_length)
    }

    /// The contact point at `t`, where the core is `distance` from A's surface.
    pub fn point(&self, t: f32, normal: Vec3A, distance: f32) -> ManifoldPoint {
        ManifoldPoint { position: t * self.axis - self.radius * normal, separation: distance - self.radius }
    }

    /// Narrows a range of t to the slab within `half` of A's origin along one of A's axes.
    pub fn clip(&self, range: [f32; 2], axis: usize, half: f32) -> [f32; 2] {
        let (center, slope) = (self.center[axis], self.axis[axis]);
        if slope.abs() < 1e-6 {
            return if center.abs() <= half { range } else { [1.0, -1.0] };
        }
        let [t1, t2] = [-half, half].map(|plane| (plane - center) / slope);
        [range[0].max(t1.min(t2)), range[1].min(t1.max(t2))]
    }

    /// Widens a manifold of one point to the ends of `range`, so that a capsule lying along A does not rock.
    /// `offset_to` gives the offset from A's core to a point.
    pub fn widen(
        &self,
        manifold: &mut LocalManifold,
        range: [f32; 2],
        radius_a: f32,
        margin: f32,
        offset_to: impl Fn(Vec3A) -> Vec3A,
    ) {
        let near = 0.05 * self.radius.min(self.half_length);
        let (1, Some(closest)) = (manifold.points().len(), manifold.deepest()) else { return };
        if range[1] - range[0] <= 2.0 * near {
            return;
        }
        let mut ends = LocalManifold::new(manifold.normal, manifold.separation).on_face(manifold.flat);
        for t in range {
            let offset = offset_to(self.at(t));
            let distance = offset.length();
            let point = self.point(t, manifold.normal, distance - radius_a);
            if point.separation <= margin && offset.dot(manifold.normal) > SAME_NORMAL * distance {
                ends.push(point);
            }
        }
        let replaces_closest = |end: ManifoldPoint| {
            end.separation < closest.separation + 0.01 * near
                && (ends.points().len() == 2 || end.position.distance(closest.position) < near)
        };
        if !ends.points().any(replaces_closest) {
            ends.push(closest);
        }
        *manifold = ends;
    }
}

fn offset_from_axis(point: Vec3A, half_length: f32) -> Vec3A {
    point - Vec3A::Y * point.y.clamp(-half_length, half_length)
}

/// A sphere is a capsule of no length.
pub(super) fn capsule_sphere(radius_a: f32, half_a: f32, radius: f32, center: Vec3A, margin: f32) -> LocalManifold {
    let offset = offset_from_axis(center, half_a);
    let distance = offset.length();
    let normal = if distance > COINCIDENT { offset / distance } else { Vec3A::X };
    LocalManifold::of_sphere(normal, distance - radius_a, radius, margin)
}

pub(super) fn cylinder_sphere(radius_a: f32, half_a: f32, radius: f32, center: Vec3A, margin: f32) -> LocalManifold {
    let outward = center.with_y(0.0).normalize_or(Vec3A::X);
    let upward = Vec3A::Y * center.y.sign();
    let past_side = center.dot(outward) - radius_a;
    let past_end = center.y.abs() - half_a;
    let (normal, distance) = if past_side.min(past_end) > COINCIDENT {
        let distance = (past_side.squared() + past_end.squared()).sqrt();
        ((outward * past_side + upward * past_end) / distance, distance)
    } else if past_side > past_end {
        (outward, past_side)
    } else {
        (upward, past_end)
    };
    LocalManifold::of_sphere(normal, distance, radius, margin).on_face(normal == upward)
}

pub(super) fn capsule_capsule(radius: f32, half_length: f32, b: &PlacedCapsule, margin: f32) -> LocalManifold {
    // Start where the lines are closest, then clamp to each segment in turn.
    let sideways = b.axis.with_y(0.0);
    let sine_squared = sideways.length_squared();
    let unclamped = if sine_squared > 1e-10 { b.clamp(-b.center.dot(sideways) / sine_squared) } else { 0.0 };
    let on_a = Vec3A::Y * b.at(unclamped).y.clamp(-half_length, half_length);
    let t = b.clamp((on_a - b.center).dot(b.axis));

    let offset = offset_from_axis(b.at(t), half_length);
    let distance = offset.length();
    let across_both = || Vec3A::Y.cross(b.axis).normalize_or(Vec3A::X);
    let normal = if distance > COINCIDENT { offset / distance } else { across_both() };
    let mut manifold = LocalManifold::single(normal, b.point(t, normal, distance - radius), margin);
    if sine_squared < 0.05 {
        let range = b.clip(b.range(), 1, half_length);
        b.widen(&mut manifold, range, radius, margin, |point| offset_from_axis(point, half_length));
    }
    manifold
}
