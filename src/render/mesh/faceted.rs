//! A convex hull's flat faces, with what the shader needs to bevel their edges.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::physics::Hull;

/// Each face is a fan about its middle, so that every triangle has exactly one of the hull's edges.
/// The middle comes with the face's normal, and the edge's ends with the normal of the face beyond.
pub(super) fn corners(hull: &Hull) -> Vec<[(Vec3, Vec3); 3]> {
    let point = |index: u16| hull.vertices()[usize::from(index)];
    let plane = |face: &[u16]| {
        let middle = face.iter().map(|index| point(*index)).sum::<Vec3>() / face.len() as f32;
        let area: Vec3 = edges(face).map(|[a, b]| (point(a) - middle).cross(point(b) - middle)).sum();
        (middle, area.normalize_or(Vec3::Y))
    };
    let planes: Vec<(Vec3, Vec3)> = hull.faces().map(plane).collect();
    let faces = || hull.faces().zip(&planes);
    let normal_beside: FxHashMap<[u16; 2], Vec3> =
        faces().flat_map(|(face, &(_, normal))| edges(face).map(move |edge| (edge, normal))).collect();

    let mut triangles = Vec::with_capacity(normal_beside.len());
    for (face, &(middle, normal)) in faces() {
        for [a, b] in edges(face) {
            let beyond = normal_beside.get(&[b, a]).copied().unwrap_or(normal);
            triangles.push([(middle, normal), (point(a), beyond), (point(b), beyond)]);
        }
    }
    triangles
}

fn edges(face: &[u16]) -> impl Iterator<Item = [u16; 2]> {
    face.iter().zip(face.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}
