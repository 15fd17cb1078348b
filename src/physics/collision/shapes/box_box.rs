//! Two boxes: the separating axis test (SAT), then clipping on the best face.
//!
//! ```text
//! separation(n) = |c·n| − Σ hᵢ |aᵢ·n| − Σ kⱼ |bⱼ·n|     c: B's centre; aᵢ, bⱼ: the axes; hᵢ, kⱼ: the half extents
//! ```
//!
//! The normal is the n with the greatest separation, among the fifteen aᵢ, bⱼ and aᵢ × bⱼ / |aᵢ × bⱼ|.

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::clip::{OBLIQUE, clip_tolerance};
use super::local_manifold::{LocalManifold, ManifoldPoint};
use crate::physics::geometry::ClipPolygon;
use crate::physics::math::{Portable, PortableVector, Transform};

/// B's face must beat A's by this fraction of the thinner box, so that noise cannot flip the choice between steps.
const FACE_PREFERENCE: f32 = 0.001;
/// Edges must beat faces by this fraction, because a face gives more points.
const EDGE_PREFERENCE: f32 = 0.005;

pub(super) fn box_box(half_a: Vec3A, half_b: Vec3A, b_in_a: &Transform, margin: f32) -> LocalManifold {
    let axes_b = Mat3A::from_quat(b_in_a.rotation);
    let center = b_in_a.translation;
    let abs_axes = axes_b.abs();
    let faces_a = center.abs() - half_a - abs_axes * half_b;
    let (face_a, separation_a) = (faces_a.max_position(), faces_a.max_element());
    if separation_a > margin {
        return LocalManifold::new(Vec3A::AXES[face_a] * center[face_a].sign(), separation_a);
    }
    let axes_a = axes_b.transpose();
    let center_a = -(axes_a * center);
    let faces_b = center_a.abs() - half_b - axes_a.abs() * half_a;
    let (face_b, separation_b) = (faces_b.max_position(), faces_b.max_element());
    if separation_b > margin {
        return LocalManifold::new(axes_b.col(face_b) * -center_a[face_b].sign(), separation_b);
    }

    // Each pass tests one of B's axes crossed with all three of A's.
    let mut edge_separation = f32::MIN;
    let mut edges = (0, 0);
    for edge_b in 0..3 {
        let axis = axes_b.col(edge_b);
        let abs_axis = abs_axes.col(edge_b);
        let (next, last) = ((edge_b + 1) % 3, (edge_b + 2) % 3);
        let extent_a = half_a.yzx() * abs_axis.zxy() + half_a.zxy() * abs_axis.yzx();
        let extent_b = half_b[next] * abs_axes.col(last) + half_b[last] * abs_axes.col(next);
        let sine_squared = axis.yzx() * axis.yzx() + axis.zxy() * axis.zxy();
        let found = (axis.cross(center).abs() - extent_a - extent_b) / sine_squared.sqrt();
        // Nearly parallel edges give no reliable axis.
        let found = Vec3A::select(sine_squared.cmpgt(Vec3A::splat(1e-4)), found, Vec3A::MIN);
        if found.max_element() > edge_separation {
            (edge_separation, edges) = (found.max_element(), (found.max_position(), edge_b));
        }
    }

    let thickness = half_a.min(half_b).min_element().min(0.5);
    let boxes = Boxes { half_a, half_b, axes_b, center };
    let swapped = || Boxes { half_a: half_b, half_b: half_a, axes_b: axes_a, center: center_a };
    let on_edges = || {
        let crossing = edge_manifold(&boxes, edges, edge_separation, margin);
        let [in_a, in_b] = [crossing.normal, axes_a * -crossing.normal];
        // Flat boxes can be driven right into each other, and still lie face to face.
        let flatness = |half: Vec3A| half.element_sum() - half.max_element() - 2.0 * half.min_element();
        let deepest = -margin.max(flatness(half_a).min(flatness(half_b)));
        if !(deepest..=margin).contains(&edge_separation) || in_a.abs().max(in_b.abs()).max_element() < OBLIQUE {
            crossing
        } else if in_a.abs().max_element() >= in_b.abs().max_element() {
            around_crossing(&boxes, in_a, edge_separation, margin).unwrap_or(crossing)
        } else {
            around_crossing(&swapped(), in_b, edge_separation, margin).map_or(crossing, |found| found.flipped(b_in_a))
        }
    };
    if edge_separation > margin.min(separation_a.max(separation_b) + EDGE_PREFERENCE * thickness) {
        return on_edges();
    }
    let manifold = if separation_b > separation_a + FACE_PREFERENCE * thickness {
        face_manifold(&swapped(), face_b, separation_b, margin).flipped(b_in_a)
    } else {
        face_manifold(&boxes, face_a, separation_a, margin)
    };
    if manifold.is_empty() && edge_separation > manifold.separation { on_edges() } else { manifold }
}

/// Two boxes in A's frame.
struct Boxes {
    half_a: Vec3A,
    half_b: Vec3A,
    axes_b: Mat3A,
    center: Vec3A,
}

fn edge_manifold(boxes: &Boxes, (edge_a, edge_b): (usize, usize), separation: f32, margin: f32) -> LocalManifold {
    let Boxes { half_a, half_b, axes_b, center } = *boxes;
    let along_a = Vec3A::AXES[edge_a];
    let along_b = axes_b.col(edge_b);
    let across = along_a.cross(along_b);
    let normal = across.normalize() * across.dot(center).sign();
    let middle_b = axes_b * (half_b.with_signs_of(axes_b.transpose() * -normal) * (1.0 - Vec3A::AXES[edge_b]));
    // B's edge meets the plane that holds A's edge and the normal.
    let side_normal = along_a.cross(normal);
    let t = (half_a.with_signs_of(normal) - center - middle_b).dot(side_normal) / along_b.dot(side_normal);
    let position = middle_b + along_b * t.clamp(-half_b[edge_b], half_b[edge_b]);
    LocalManifold::single(normal, ManifoldPoint { position, separation }, margin)
}

/// Where edges cross at a shallow angle, the faces beside them nearly touch too. With the crossing alone, a plank would
/// rock from one such point to the next for ever, and two that had been driven into each other would never part.
fn around_crossing(boxes: &Boxes, normal: Vec3A, separation: f32, margin: f32) -> Option<LocalManifold> {
    let face = normal.abs().max_position();
    let mut manifold = face_manifold(boxes, face, separation, margin).on_face(false);
    let cosine = std::mem::replace(&mut manifold.normal, normal).dot(normal);
    manifold.change_points(|point| point.separation /= cosine);
    let tolerance = clip_tolerance(boxes.half_a.min(boxes.half_b).min_element()) + 0.1 * separation.abs();
    manifold.deepest().is_some_and(|point| (point.separation - separation).abs() <= tolerance).then_some(manifold)
}

/// Clips B's incident face to the side planes of A's reference face.
fn face_manifold(boxes: &Boxes, face: usize, separation: f32, margin: f32) -> LocalManifold {
    let Boxes { half_a, half_b, axes_b, center } = *boxes;
    let normal = Vec3A::AXES[face] * center[face].sign();
    let alignment = axes_b.transpose() * normal;
    let incident = alignment.abs().max_position();
    let arm = |axis: usize| axes_b.col(axis % 3) * half_b[axis % 3];
    let middle = arm(incident) * -alignment[incident].sign();
    let u = arm(incident + 1);
    let v = arm(incident + 2);

    let mut polygon = ClipPolygon::<8>::default();
    polygon.extend(&[middle + u + v, middle - u + v, middle - u - v, middle + u - v]);
    let extent = u.abs() + v.abs();
    let tolerance = clip_tolerance(half_a.min(half_b).min_element());
    for axis in [(face + 1) % 3, (face + 2) % 3] {
        for side in [1.0, -1.0] {
            let limit = half_a[axis] - side * center[axis];
            if side * middle[axis] + extent[axis] > limit + tolerance {
                polygon.clip(|vertex| side * vertex[axis] - limit);
            }
        }
    }

    let height = center[face].abs() - half_a[face];
    let mut points = [ManifoldPoint::default(); 8];
    let mut count = 0;
    for &position in polygon.vertices() {
        points[count] = ManifoldPoint { position, separation: height + position.dot(normal) };
        count += usize::from(points[count].separation <= margin);
    }
    let mut manifold = LocalManifold::new(normal, separation).on_face(true);
    manifold.fill_with_supports(&points[..count], margin);
    manifold
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_4;

    use glam::Quat;

    use super::*;

    /// Two squares at 45 degrees overlap in an octagon. Tilted a little, the upper one touches along one side of that.
    #[test]
    fn both_ends_of_the_side_that_touches_are_kept() {
        let (half, tilt) = (Vec3A::new(0.5, 0.1, 0.5), 0.01_f32);
        let rotation = Quat::from_rotation_z(-tilt) * Quat::from_rotation_y(FRAC_PI_4);
        let translation = Vec3A::Y * (half.y + half.x * tilt.tan() + half.y / tilt.cos());
        let manifold = box_box(half, half, &Transform { rotation, translation }, 0.02);
        let touching: Vec<_> = manifold.points().filter(|point| point.separation.abs() < 1e-5).collect();
        assert_eq!(touching.len(), 2, "{manifold:?}");
        assert!((touching[0].position.distance(touching[1].position) - (2_f32.sqrt() - 1.0)).abs() < 0.01);
    }

    /// One point would only tip them, until the least overlap was the other way.
    #[test]
    fn planks_that_are_deep_in_each_other_are_pushed_apart_at_four_points() {
        let half = Vec3A::new(0.5, 0.02, 0.1);
        let rotation = Quat::from_rotation_y(0.8) * Quat::from_rotation_z(0.02) * Quat::from_rotation_x(0.01);
        let manifold = box_box(half, half, &Transform { rotation, translation: 0.008 * Vec3A::Y }, 0.02);
        assert!(!manifold.flat && manifold.normal.y > 0.99, "{manifold:?}");
        assert_eq!(manifold.points().filter(|point| point.separation < -0.025).count(), 4, "{manifold:?}");
    }
}
