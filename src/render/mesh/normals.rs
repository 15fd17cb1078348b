//! Normals. A mesh's are smooth across gentle edges and split at sharp ones, and a hull's faces are flat.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Triangles, Vertex};
use crate::physics::Hull;

/// The cosine of 38 degrees: a twelve-sided tube is round, and an eight-sided one is not.
const CREASE: f32 = 0.788;
const NONE: u32 = u32::MAX;

/// Each corner joins a vertex at its place whose normal is close to its own, or starts another. Only a few
/// dozen normals can be that far apart, so the time is linear however many triangles meet at a point.
pub(super) fn creased(points: &[Vec3], triangles: &[[u32; 3]]) -> Triangles {
    let places = weld(points);
    // The vertices at each place, as linked lists.
    let (mut newest, mut older) = (vec![NONE; points.len()], Vec::new());
    let mut mesh = Triangles { vertices: Vec::new(), indices: Vec::with_capacity(3 * triangles.len()) };
    for triangle in triangles {
        let Some((sides, normal)) = directions(points, triangle) else { continue };
        for (corner, &index) in triangle.iter().enumerate() {
            let newest = &mut newest[places[index as usize] as usize];
            let is_close = |sum: Vec3| sum.dot(normal) >= CREASE * sum.length();
            let mut vertex = *newest;
            while vertex != NONE && !is_close(mesh.vertices[vertex as usize].normal) {
                vertex = older[vertex as usize];
            }
            if vertex == NONE {
                vertex = mesh.vertices.len() as u32;
                older.push(std::mem::replace(newest, vertex));
                mesh.vertices.push(Vertex::new(points[index as usize], Vec3::ZERO));
            }
            // Weighted by angle, the normal does not depend on how a face was cut into triangles.
            let angle = (-sides[corner].dot(sides[(corner + 2) % 3])).clamp(-1.0, 1.0).acos();
            mesh.vertices[vertex as usize].normal += angle.max(1e-4) * normal;
            mesh.indices.push(vertex);
        }
    }
    mesh.vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
    mesh
}

/// Those of a triangle's sides and of its normal. One that has no normal is not drawn.
pub(super) fn directions(points: &[Vec3], triangle: &[u32; 3]) -> Option<([Vec3; 3], Vec3)> {
    let [a, b, c] = triangle.map(|index| points[index as usize]);
    let sides = [b - a, c - b, a - c].map(Vec3::normalize_or_zero);
    Some((sides, sides[0].cross(sides[1]).try_normalize()?))
}

/// For each point, the first that is at the same place. Files repeat points along the seams of their textures.
fn weld(points: &[Vec3]) -> Vec<u32> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(points.len(), Default::default());
    // Adding zero makes -0 and 0 the same bits.
    let bits = |point: &Vec3| (*point + 0.0).to_array().map(f32::to_bits);
    points.iter().zip(0..).map(|(point, index)| *firsts.entry(bits(point)).or_insert(index)).collect()
}

/// A convex hull's flat faces, with what the shader needs to bevel their edges.
/// Each face is a fan about its middle, so that every triangle has exactly one of the hull's edges.
/// The middle comes with the face's normal, and the edge's ends with the normal of the face beyond.
pub(super) fn faceted(hull: &Hull) -> Vec<[(Vec3, Vec3); 3]> {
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Two triangles that share no index, folded along Z by this many degrees.
    fn fold(degrees: f32) -> Triangles {
        let (rise, run) = (0.5 * degrees).to_radians().sin_cos();
        let points =
            [Vec3::ZERO, Vec3::Z, Vec3::new(run, -rise, 0.0), Vec3::Z, Vec3::ZERO, Vec3::new(-run, -rise, 0.0)];
        creased(&points, &[[0, 1, 2], [3, 4, 5], [0, 0, 1]])
    }

    #[test]
    fn a_gentle_fold_is_smooth_and_a_sharp_one_is_creased() {
        let (gentle, sharp) = (fold(30.0), fold(60.0));
        assert_eq!((gentle.vertices.len(), sharp.vertices.len(), sharp.indices.len()), (4, 6, 6));
        assert!(gentle.vertices[0].normal.distance(Vec3::Y) < 1e-5);
        assert!((sharp.vertices[0].normal.x - 0.5).abs() < 1e-5);
    }
}
