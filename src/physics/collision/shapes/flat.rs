//! Boxes and triangles against anything. Usually a flat face settles it, with no search.

use glam::Vec3A;

use super::local_manifold::{LocalManifold, ManifoldPoint};
use super::minkowski::MinkowskiDifference;
use super::round::COINCIDENT;
use crate::physics::geometry::Separation;
use crate::physics::math::Transform;
use crate::physics::shape::{Convex, triangle_normal};

/// The part of a box near B, so that a floor kilometres wide does not drown B in rounding.
pub(super) fn crop_box(half: Vec3A, b: &Convex, b_in_a: &Transform) -> (Vec3A, Transform) {
    let (center, radius) = b.ball();
    let near = b_in_a.point(center).clamp(-half, half);
    // Past the nearest face by enough that a cut face is never the shortest way out.
    let reach = 4.0 * radius + (half - near.abs()).min_element();
    let low = -(half + near).min(Vec3A::splat(reach));
    let high = (half - near).min(Vec3A::splat(reach));
    (0.5 * (high - low), Transform { translation: b_in_a.translation - near - 0.5 * (low + high), ..*b_in_a })
}

/// The answer, if the face of a box or triangle A that B is clearest of is over `margin` from B or right
/// under B's lowest point. Otherwise the error is that face, as a first guess.
pub(super) fn nearest_face(
    couple: &MinkowskiDifference,
    b_in_a: &Transform,
    margin: f32,
) -> Result<Separation, Option<Separation>> {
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
        Convex::Triangle(sides) => edge_shares(sides, lowest, inset).is_none(),
        _ => false,
    };
    if over_face || approach.gap - couple.rounding() > margin {
        Ok(Separation { on_facet: over_face, ..approach })
    } else {
        Err(Some(approach))
    }
}

/// Unless a point is over the triangle by `inset`, how far along each side it is nearest.
fn edge_shares([u, v]: [Vec3A; 2], point: Vec3A, inset: f32) -> Option<Vec3A> {
    let normal = triangle_normal([u, v]);
    let sides = [u, v - u, -v];
    let offsets = [point, point - u, point - v];
    let each =
        |measure: &dyn Fn(Vec3A, Vec3A) -> f32| Vec3A::from([0, 1, 2].map(|side| measure(sides[side], offsets[side])));
    let squares = each(&|side, _| side.length_squared());
    let inside = each(&|side, offset| side.cross(offset).dot(normal)).cmpge(squares.sqrt() * inset).all();
    (!inside).then(|| (each(&|side, offset| side.dot(offset)) / squares).clamp(Vec3A::ZERO, Vec3A::ONE))
}

pub(super) fn triangle_sphere([u, v]: [Vec3A; 2], radius: f32, center: Vec3A, margin: f32) -> LocalManifold {
    let face = triangle_normal([u, v]);
    let height = face.dot(center);
    let mut normal = face * height.signum();
    let mut distance = height.abs();
    let mut flat = true;
    if let Some(shares) = edge_shares([u, v], center, 0.0) {
        let offsets = [u * shares.x, u.lerp(v, shares.y), v * (1.0 - shares.z)].map(|on_edge| center - on_edge);
        let offset = offsets[Vec3A::from(offsets.map(Vec3A::length_squared)).min_position()];
        if offset.length() > COINCIDENT {
            (normal, distance, flat) = (offset.normalize(), offset.length(), false);
        }
    }
    LocalManifold::single(normal, ManifoldPoint { position: -radius * normal, separation: distance - radius }, margin)
        .on_face(flat)
}
