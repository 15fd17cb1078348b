//! A box against a sphere or a capsule.

use glam::Vec3A;

use super::local_manifold::LocalManifold;
use super::round::{COINCIDENT, PlacedCapsule};
use crate::physics::math::{Portable, PortableVector};

fn offset_from_box(point: Vec3A, half: Vec3A) -> Vec3A {
    point - point.max(-half).min(half)
}

fn is_face_normal(normal: Vec3A) -> bool {
    normal.cmpne(Vec3A::ZERO).bitmask().is_power_of_two()
}

#[inline]
pub(super) fn box_sphere(half: Vec3A, radius: f32, center: Vec3A, margin: f32) -> LocalManifold {
    let offset = offset_from_box(center, half);
    let outside = offset.length();
    let (normal, distance) = if outside > COINCIDENT {
        (offset / outside, outside)
    } else {
        let heights = center.abs() - half;
        let axis = heights.max_position();
        (Vec3A::AXES[axis] * center[axis].sign(), heights[axis])
    };
    LocalManifold::of_sphere(normal, distance, radius, margin).on_face(is_face_normal(normal))
}

/// Finds the t at which the core is closest to the box. The derivative of the squared distance rises with t, and is
/// linear between the points where the core crosses a face's plane. So its root is found exactly.
fn closest_t(half: Vec3A, b: &PlacedCapsule) -> f32 {
    let sample = |t: f32| (t, offset_from_box(b.at(t), half).dot(b.axis));
    let mut low = sample(-b.half_length);
    let mut high = sample(b.half_length);
    if low.1 >= 0.0 {
        return low.0;
    }
    if high.1 <= 0.0 {
        return high.0;
    }
    for t in [half, -half].into_iter().flat_map(|faces| ((faces - b.center) / b.axis).to_array()) {
        if low.0 < t && t < high.0 {
            let middle = sample(t);
            *(if middle.1 < 0.0 { &mut low } else { &mut high }) = middle;
        }
    }
    low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1)
}

pub(super) fn box_capsule(half: Vec3A, b: &PlacedCapsule, margin: f32) -> LocalManifold {
    let heights = b.center.abs() - half - b.axis.abs() * b.half_length;
    let face = heights.max_position();
    let face_normal = Vec3A::AXES[face] * b.center[face].sign();
    if heights[face] - b.radius > margin {
        return LocalManifold::new(face_normal, heights[face] - b.radius);
    }
    let t = closest_t(half, b);
    let offset = offset_from_box(b.at(t), half);
    let distance = offset.length();
    if distance < COINCIDENT.max(1e-3 * b.radius) {
        return core_inside(half, b, face, heights[face], margin);
    }
    let normal = offset / distance;
    let mut manifold = LocalManifold::single(normal, b.point(t, normal, distance), margin);
    manifold.flat = is_face_normal(normal);
    if normal.dot(b.axis).abs() < 0.25 || manifold.flat {
        let along_surface = (0..3).filter(|&axis| normal[axis].abs() < 0.25);
        let range = along_surface.fold(b.range(), |range, axis| b.clip(range, axis, half[axis]));
        b.widen(&mut manifold, range, 0.0, margin, |point| offset_from_box(point, half));
    }
    manifold
}

/// The core is inside the box, so SAT chooses between the best face and the box's edges crossed with the core.
fn core_inside(half: Vec3A, b: &PlacedCapsule, face: usize, height: f32, margin: f32) -> LocalManifold {
    let mut best = (height + 0.01 * b.radius, None);
    for edge in Vec3A::AXES {
        let across = edge.cross(b.axis);
        if across.length_squared() > 1e-4 {
            let normal = across.normalize() * across.dot(b.center).sign();
            let distance = normal.dot(b.center) - normal.abs().dot(half);
            if distance > best.0 {
                best = (distance, Some((normal, edge)));
            }
        }
    }
    if let (distance, Some((normal, edge))) = best {
        let side_normal = edge.cross(normal);
        let t = (half.with_signs_of(normal) - b.center).dot(side_normal) / b.axis.dot(side_normal);
        return LocalManifold::single(normal, b.point(b.clamp(t), normal, distance), margin);
    }
    let normal = Vec3A::AXES[face] * b.center[face].sign();
    let range = (0..3).filter(|&axis| axis != face).fold(b.range(), |range, axis| b.clip(range, axis, half[axis]));
    let mut manifold = LocalManifold::new(normal, height - b.radius).on_face(true);
    for t in if range[0] <= range[1] { range } else { b.range() } {
        manifold.push_within(b.point(t, normal, b.at(t).dot(normal) - half[face]), margin);
    }
    manifold
}
