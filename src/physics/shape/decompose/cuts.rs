//! Chooses the plane that cuts a fragment.

use std::collections::BTreeMap;

use glam::{Mat3A, Vec3A};

use super::fragment::{CLEARANCE, Fragment, Plane, Triangle, area_vector};
use crate::physics::math::{Portable, PortableVector, outer};

/// This many of a fragment's largest faces are tried as cuts. Each costs two hulls.
const FACE_CUTS: usize = 6;

/// Returns the halves of the cut that leaves the least concavity.
pub(super) fn best(fragment: &Fragment) -> Option<[Fragment; 2]> {
    // No first cut makes a ring or a bowl less concave. The width favours compact halves, where the next cut can.
    let cost = |halves: &[Fragment; 2]| halves.iter().map(|half| half.concavity() * width(half)).sum::<f32>();
    let planes = along_faces(fragment).into_iter().chain(across_axes(fragment));
    planes.filter_map(|plane| fragment.divide(plane)).min_by(|a, b| cost(a).order(&cost(b)))
}

/// The greatest distance across a fragment, roughly.
fn width(fragment: &Fragment) -> f32 {
    let points = &fragment.hull.points;
    let furthest =
        |from: Vec3A| points.iter().copied().max_by(|a, b| a.distance_squared(from).order(&b.distance_squared(from)));
    let end = furthest(Vec3A::ZERO).unwrap_or_default();
    furthest(end).unwrap_or_default().distance(end)
}

/// The interval that a fragment projects to along `direction`.
fn projection(fragment: &Fragment, direction: Vec3A) -> [f32; 2] {
    let heights = || fragment.hull.points.iter().map(|point| point.dot(direction));
    [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)]
}

/// Planes through the middle across the mesh's axes, and at each quarter across the fragment's principal axes.
fn across_axes(fragment: &Fragment) -> impl Iterator<Item = Plane> {
    let middles = Vec3A::AXES.map(|axis| (axis, 0.5));
    let quarters = principal_axes(fragment).map(|axis| [0.5, 0.25, 0.75].map(|fraction| (axis, fraction)));
    middles.into_iter().chain(quarters.into_iter().flatten()).map(|(normal, fraction)| {
        let [low, high] = projection(fragment, normal);
        Plane { normal, offset: low + fraction * (high - low) }
    })
}

/// The planes of the largest flat faces that the fragment rises above. These cut an L or a table exactly.
fn along_faces(fragment: &Fragment) -> Vec<Plane> {
    let mut faces: BTreeMap<[i32; 4], (f32, Plane)> = BTreeMap::new();
    for triangle in &fragment.triangles {
        let (normal, area) = area_vector(triangle).normalize_and_length();
        let offset = normal.dot(triangle[0]);
        let key = (normal.extend(offset) * 1000.0).round().as_ivec4().to_array();
        faces.entry(key).or_insert((0.0, Plane { normal, offset })).0 += area;
    }
    let mut faces: Vec<_> = faces.into_values().filter(|(area, _)| *area > 0.0).collect();
    faces.sort_by(|a, b| b.0.order(&a.0));
    let sides: &[f32] = if fragment.is_shell { &[1.0, -1.0] } else { &[1.0] };
    let planes = faces.into_iter().flat_map(|(_, Plane { normal, offset })| {
        sides.iter().map(move |&side| Plane { normal: side * normal, offset: side * offset + CLEARANCE })
    });
    planes.filter(|plane| projection(fragment, plane.normal)[1] > plane.offset + 0.01).take(FACE_CUTS).collect()
}

/// The eigenvectors of the surface's covariance, largest first, by power iteration.
fn principal_axes(fragment: &Fragment) -> [Vec3A; 3] {
    // Each vertex is weighted by the area of its triangle.
    let weigh = |triangle: &Triangle| triangle.map(|point| (point, area_vector(triangle).length()));
    let weighted = || fragment.triangles.iter().flat_map(weigh);
    let total = weighted().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
    let mean = weighted().map(|(point, weight)| point * weight).sum::<Vec3A>() / total;
    let widest = |known: Vec3A| {
        let offsets = weighted().map(|(point, w)| ((point - mean) - known * known.dot(point - mean), w / total));
        let mut covariance: Mat3A = offsets.map(|(r, w)| outer(r, r) * w).sum();
        // Each squaring leaves more of the largest eigenvalue's direction.
        for _ in 0..10 {
            covariance *= (covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z).recip();
            covariance *= covariance;
        }
        covariance.col(covariance.diagonal().max_position()).try_normalize()
    };
    let first = widest(Vec3A::ZERO).unwrap_or(Vec3A::X);
    let second = widest(first).unwrap_or_else(|| first.perpendiculars().1);
    [first, second, first.cross(second)]
}
