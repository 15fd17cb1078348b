//! Two boxes: the separating axis test over fifteen axes, then clipping on the best face.

use glam::{Mat3A, Vec3A, Vec3Swizzles};

use super::local_manifold::{LocalManifold, ManifoldPoint};
use crate::physics::geometry::ClipPolygon;
use crate::physics::math::Transform;

/// A later axis must beat an earlier one by this share of the thinner box, so that noise cannot
/// flip the choice between steps.
const FACE_PREFERENCE: f32 = 0.001;
/// Faces give more points than edges, so they keep near ties.
const EDGE_PREFERENCE: f32 = 0.005;

pub(super) fn box_box(half_a: Vec3A, half_b: Vec3A, b_in_a: &Transform, margin: f32) -> LocalManifold {
    let axes_b = Mat3A::from_quat(b_in_a.rotation);
    let center = b_in_a.translation;
    let spans = axes_b.abs();
    let gaps_a = center.abs() - half_a - spans * half_b;
    let (face_a, gap_a) = (gaps_a.max_position(), gaps_a.max_element());
    if gap_a > margin {
        return LocalManifold::new(Vec3A::AXES[face_a] * center[face_a].signum(), gap_a);
    }
    let axes_a = axes_b.transpose();
    let center_a = -(axes_a * center);
    let gaps_b = center_a.abs() - half_b - axes_a.abs() * half_a;
    let (face_b, gap_b) = (gaps_b.max_position(), gaps_b.max_element());
    if gap_b > margin {
        return LocalManifold::new(axes_b.col(face_b) * -center_a[face_b].signum(), gap_b);
    }

    // Each pass tests one of B's axes crossed with all three of A's.
    let mut edge_gap = f32::MIN;
    let mut edges = (0, 0);
    for edge_b in 0..3 {
        let (axis, span) = (axes_b.col(edge_b), spans.col(edge_b));
        let (next, last) = ((edge_b + 1) % 3, (edge_b + 2) % 3);
        let reach_a = half_a.yzx() * span.zxy() + half_a.zxy() * span.yzx();
        let reach_b = half_b[next] * spans.col(last) + half_b[last] * spans.col(next);
        let sine_squared = axis.yzx() * axis.yzx() + axis.zxy() * axis.zxy();
        let gaps = (axis.cross(center).abs() - reach_a - reach_b) / sine_squared.sqrt();
        let gaps = Vec3A::select(sine_squared.cmpgt(Vec3A::splat(1e-4)), gaps, Vec3A::MIN);
        if gaps.max_element() > edge_gap {
            (edge_gap, edges) = (gaps.max_element(), (gaps.max_position(), edge_b));
        }
    }

    let thickness = half_a.min(half_b).min_element().min(0.5);
    let edge_patch = || cross_edges(half_a, half_b, &axes_b, center, edges, edge_gap, margin);
    if edge_gap > margin.min(gap_a.max(gap_b) + EDGE_PREFERENCE * thickness) {
        return edge_patch();
    }
    let patch = if gap_b > gap_a + FACE_PREFERENCE * thickness {
        clip_to_face(half_b, half_a, &axes_a, center_a, face_b, gap_b, margin).flipped(b_in_a)
    } else {
        clip_to_face(half_a, half_b, &axes_b, center, face_a, gap_a, margin)
    };
    if patch.points().is_empty() && edge_gap > patch.separation { edge_patch() } else { patch }
}

fn cross_edges(
    half_a: Vec3A,
    half_b: Vec3A,
    axes_b: &Mat3A,
    center: Vec3A,
    (edge_a, edge_b): (usize, usize),
    separation: f32,
    margin: f32,
) -> LocalManifold {
    let along_a = Vec3A::AXES[edge_a];
    let along_b = axes_b.col(edge_b);
    let across = along_a.cross(along_b);
    let normal = across.normalize() * across.dot(center).signum();
    let middle_b = *axes_b * (half_b.copysign(axes_b.transpose() * -normal) * (1.0 - Vec3A::AXES[edge_b]));
    // B's edge meets the plane that holds A's edge and the normal.
    let wall = along_a.cross(normal);
    let place = (half_a.copysign(normal) - center - middle_b).dot(wall) / along_b.dot(wall);
    let position = middle_b + along_b * place.clamp(-half_b[edge_b], half_b[edge_b]);
    LocalManifold::single(normal, ManifoldPoint { position, separation }, margin)
}

/// Clips the face of B that looks most squarely at a face of A to that face's rim.
fn clip_to_face(
    half_a: Vec3A,
    half_b: Vec3A,
    axes_b: &Mat3A,
    center: Vec3A,
    face: usize,
    gap: f32,
    margin: f32,
) -> LocalManifold {
    let normal = Vec3A::AXES[face] * center[face].signum();
    let facing = axes_b.transpose() * normal;
    let incident = facing.abs().max_position();
    let arm = |axis: usize| axes_b.col(axis % 3) * half_b[axis % 3];
    let middle = arm(incident) * -facing[incident].signum();
    let u = arm(incident + 1);
    let v = arm(incident + 2);

    let mut outline = ClipPolygon::<8>::default();
    outline.extend(&[middle + u + v, middle - u + v, middle - u - v, middle + u - v]);
    let reach = u.abs() + v.abs();
    // Corners that only rounding puts past the rim would each be cut into two.
    let slack = 1e-3 * half_a.min(half_b).min_element().min(0.5);
    for axis in [(face + 1) % 3, (face + 2) % 3] {
        for side in [1.0, -1.0] {
            let limit = half_a[axis] - side * center[axis];
            if side * middle[axis] + reach[axis] > limit + slack {
                outline.cut(|corner| side * corner[axis] - limit);
            }
        }
    }

    let height = center[face].abs() - half_a[face];
    let mut points = [ManifoldPoint::default(); 8];
    let mut count = 0;
    for &position in outline.corners() {
        points[count] = ManifoldPoint { position, separation: height + position.dot(normal) };
        count += usize::from(points[count].separation <= margin);
    }
    let mut patch = LocalManifold::new(normal, gap).on_face(true);
    patch.fill_from(&points[..count]);
    patch
}
