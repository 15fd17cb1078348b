//! Boxes and triangles against anything. Usually a flat face settles it, with no search.

use glam::Vec3A;

use super::general::Couple;
use super::gjk::Approach;
use super::round::COINCIDENT;
use super::{Patch, Point};
use crate::physics::math::Transform;
use crate::physics::shape::{Convex, triangle_normal};

/// The part of a box near B, so that a floor kilometres wide does not drown B in rounding.
pub(super) fn crop_box(half: Vec3A, b: &Convex, b_in_a: &Transform) -> (Vec3A, Transform) {
    let (center, radius) = b.ball();
    let near = b_in_a.point(center).clamp(-half, half);
    // Past the nearest face by enough that a cut face is never the shortest way out.
    let reach = 4.0 * radius + (half - near.abs()).min_element();
    let (low, high) = (-(half + near).min(Vec3A::splat(reach)), (half - near).min(Vec3A::splat(reach)));
    (0.5 * (high - low), Transform { translation: b_in_a.translation - near - 0.5 * (low + high), ..*b_in_a })
}

/// The answer, if the face of a box or triangle A that B is clearest of is over `margin` from B or right
/// under B's lowest point. Otherwise the error is that face, as a first guess.
pub(super) fn nearest_face(couple: &Couple, b_in_a: &Transform, margin: f32) -> Result<Approach, Option<Approach>> {
    let center = b_in_a.point(couple.b.ball().0);
    let approach = match couple.a {
        Convex::Box { half } => {
            let along = |axis: usize| couple.along(Vec3A::AXES[axis] * center[axis].signum());
            // B's gap to a face is less than its centre's, which rules most faces out.
            let heights = center.abs() - half;
            let first = along(heights.max_position());
            let rivals =
                (0..3).filter(|&axis| first.gap < margin && first.axis[axis] == 0.0 && heights[axis] > first.gap);
            rivals.map(along).fold(first, |best, next| if next.gap > best.gap { next } else { best })
        }
        Convex::Triangle(sides) => {
            let normal = triangle_normal(sides);
            couple.along(normal * normal.dot(center).signum())
        }
        _ => return Err(None),
    };
    let normal = approach.axis;
    let lowest = approach.on_b + b_in_a.translation;
    // With the lowest point further from the rim than it is deep, no other way out is shorter.
    let inset = (couple.rounding() - approach.gap).max(0.0);
    let over_face = match couple.a {
        Convex::Box { half } => (lowest.abs() + inset).cmple(half + normal.abs() * f32::MAX).all(),
        Convex::Triangle(sides) => is_over_triangle(sides, lowest, inset),
        _ => false,
    };
    if over_face || approach.gap - couple.rounding() > margin {
        Ok(Approach { on_facet: over_face, ..approach })
    } else {
        Err(Some(approach))
    }
}

/// Whether a point is over the triangle, and at least `inset` from its rim.
fn is_over_triangle([u, v]: [Vec3A; 2], point: Vec3A, inset: f32) -> bool {
    let normal = triangle_normal([u, v]);
    let is_inside = |(side, offset): (Vec3A, Vec3A)| side.cross(offset).dot(normal) >= side.length() * inset;
    [(u, point), (v - u, point - u), (-v, point - v)].into_iter().all(is_inside)
}

/// The barycentric weights of the point of a triangle that is nearest to `point`.
pub(crate) fn nearest_in_triangle([a, b, c]: [Vec3A; 3], point: Vec3A) -> Vec3A {
    let sides = [b - a, c - b, a - c];
    let offsets = [point - a, point - b, point - c];
    let normal = sides[0].cross(sides[1]);
    let areas = Vec3A::from([1, 2, 0].map(|side| sides[side].cross(offsets[side]).dot(normal)));
    if areas.min_element() >= 0.0 && areas.element_sum() > f32::MIN_POSITIVE {
        return areas / areas.element_sum();
    }
    let along = |side: usize| sides[side].dot(offsets[side]) / (sides[side].length_squared() + f32::MIN_POSITIVE);
    let shares = Vec3A::from([0, 1, 2].map(along)).clamp(Vec3A::ZERO, Vec3A::ONE);
    let side =
        Vec3A::from([0, 1, 2].map(|side| offsets[side].distance_squared(sides[side] * shares[side]))).min_position();
    Vec3A::AXES[side].lerp(Vec3A::AXES[(side + 1) % 3], shares[side])
}

#[inline]
pub(super) fn triangle_sphere([u, v]: [Vec3A; 2], radius: f32, center: Vec3A, margin: f32) -> Patch {
    let weights = nearest_in_triangle([Vec3A::ZERO, u, v], center);
    let offset = center - u * weights.y - v * weights.z;
    let is_flat = weights.min_element() > 0.0 || offset.length() <= COINCIDENT;
    let (normal, distance) = if is_flat {
        let face = triangle_normal([u, v]);
        (if face.dot(center) < 0.0 { -face } else { face }, face.dot(center).abs())
    } else {
        (offset / offset.length(), offset.length())
    };
    Patch::single(normal, Point { position: -radius * normal, separation: distance - radius }, margin).on_face(is_flat)
}
