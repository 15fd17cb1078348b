//! Boxes and triangles against any solid. Usually the best axis is one of their face normals, and needs no search.

use glam::Vec3A;

use super::local_manifold::LocalManifold;
use super::minkowski::MinkowskiDifference;
use super::round::COINCIDENT;
use crate::physics::geometry::Separation;
use crate::physics::math::{Portable, Transform};
use crate::physics::shape::{Convex, triangle_normal};

/// Crops a box to the part near B, so that a floor kilometres wide does not cost B its precision.
pub(super) fn crop_box(half: Vec3A, b: &Convex, b_in_a: &Transform) -> (Vec3A, Transform) {
    let (center, radius) = b.bounding_sphere();
    let near = b_in_a.point(center).clamp(-half, half);
    // This is far enough past the nearest face that a cropped face is never the axis of least penetration.
    let max_half = 4.0 * radius + (half - near.abs()).min_element();
    let low = -(half + near).min(Vec3A::splat(max_half));
    let high = (half - near).min(Vec3A::splat(max_half));
    (0.5 * (high - low), Transform { translation: b_in_a.translation - near - 0.5 * (low + high), ..*b_in_a })
}

/// Finds the face of a box or triangle A with the greatest separation. That is the answer if it is over `margin`, or if
/// B's support point is over the face. Otherwise it is returned as the error, to be GJK's first axis.
pub(super) fn face_separation(
    pair: &MinkowskiDifference,
    b_in_a: &Transform,
    margin: f32,
) -> Result<Separation, Option<Separation>> {
    let center = b_in_a.point(pair.b.bounding_sphere().0);
    let closest = match pair.a {
        Convex::Box { half } => {
            let along = |axis: usize| pair.along(Vec3A::AXES[axis] * center[axis].sign());
            // B is closer to a face than its centre is, which rules most faces out.
            let heights = center.abs() - half;
            let first = along(heights.max_position());
            let may_beat = |&axis: &usize| first.axis[axis] == 0.0 && heights[axis] > first.distance;
            let rivals = (0..3).filter(|_| first.distance < margin).filter(may_beat);
            rivals.map(along).fold(first, |best, next| if next.distance > best.distance { next } else { best })
        }
        Convex::Triangle(edges) => {
            let normal = triangle_normal(edges);
            pair.along(normal * normal.dot(center).sign())
        }
        _ => return Err(None),
    };
    let normal = closest.axis;
    let support = closest.on_b + b_in_a.translation;
    // If the support point is further from the face's boundary than it is deep, no other axis is better.
    let inset = (pair.convex_radius() - closest.distance).max(0.0);
    let over_face = match pair.a {
        Convex::Box { half } => (support.abs() + inset).cmple(half + normal.abs() * f32::MAX).all(),
        Convex::Triangle(edges) => is_over_triangle(edges, support, inset),
        _ => false,
    };
    if over_face || closest.distance - pair.convex_radius() > margin {
        Ok(Separation { on_facet: over_face, ..closest })
    } else {
        Err(Some(closest))
    }
}

/// Whether a point is over the triangle, and at least `inset` from its boundary.
fn is_over_triangle([u, v]: [Vec3A; 2], point: Vec3A, inset: f32) -> bool {
    let normal = triangle_normal([u, v]);
    let is_inside = |(edge, offset): (Vec3A, Vec3A)| edge.cross(offset).dot(normal) >= edge.length() * inset;
    [(u, point), (v - u, point - u), (-v, point - v)].into_iter().all(is_inside)
}

/// The barycentric weights of the point of a triangle that is nearest to `point`.
pub(crate) fn nearest_in_triangle([a, b, c]: [Vec3A; 3], point: Vec3A) -> Vec3A {
    let edges = [b - a, c - b, a - c];
    let offsets = [point - a, point - b, point - c];
    let normal = edges[0].cross(edges[1]);
    let areas = Vec3A::from([1, 2, 0].map(|edge| edges[edge].cross(offsets[edge]).dot(normal)));
    if areas.min_element() >= 0.0 && areas.element_sum() > f32::MIN_POSITIVE {
        return areas / areas.element_sum();
    }
    let along = |edge: usize| edges[edge].dot(offsets[edge]) / (edges[edge].length_squared() + f32::MIN_POSITIVE);
    let t = Vec3A::from([0, 1, 2].map(along)).clamp(Vec3A::ZERO, Vec3A::ONE);
    let edge = Vec3A::from([0, 1, 2].map(|edge| offsets[edge].distance_squared(edges[edge] * t[edge]))).min_position();
    Vec3A::AXES[edge].lerp(Vec3A::AXES[(edge + 1) % 3], t[edge])
}

#[inline]
pub(super) fn triangle_sphere([u, v]: [Vec3A; 2], radius: f32, center: Vec3A, margin: f32) -> LocalManifold {
    if !is_over_triangle([u, v], center, 0.0) {
        let weights = nearest_in_triangle([Vec3A::ZERO, u, v], center);
        let offset = center - u * weights.y - v * weights.z;
        if offset.length() > COINCIDENT {
            return LocalManifold::of_sphere(offset.normalize(), offset.length(), radius, margin);
        }
    }
    let normal = triangle_normal([u, v]);
    let height = normal.dot(center);
    LocalManifold::of_sphere(if height < 0.0 { -normal } else { normal }, height.abs(), radius, margin).on_face(true)
}
