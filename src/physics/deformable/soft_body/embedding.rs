//! The smooth mesh that a soft body is drawn with. Each vertex is embedded in a tetrahedron.

use std::sync::Arc;

use glam::{Mat3, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;

use super::lattice::Lattice;
use crate::physics::geometry::Bvh;
use crate::physics::math::Aabb;
use crate::physics::particles::edge;
use crate::physics::shape::Shape;

/// Edges are halved only while there are fewer triangles than this, which bounds the cost of a frame.
const ENOUGH_TRIANGLES: usize = 20_000;

pub(crate) struct EmbeddedMesh {
    pub rest: Arc<[Vec3]>,
    pub triangles: Arc<[[u32; 3]]>,
    /// For each vertex, four points and their barycentric weights.
    mounts: Vec<([u32; 4], Vec4)>,
}

impl EmbeddedMesh {
    pub(super) fn new(shape: &Shape, lattice: &Lattice, boundary: &[[u32; 3]]) -> Self {
        let cell = lattice.cell.max_element();
        let (mut vertices, mut triangles) = match shape {
            Shape::Mesh(mesh) => (mesh.vertices().to_vec(), mesh.triangles().to_vec()),
            _ => (lattice.points.clone(), boundary.to_vec()),
        };
        let on_shape = |middle: Vec3| {
            let near = shape.nearest(middle.into(), cell);
            near.map_or(middle, |near| middle - Vec3::from(near.normal * near.distance))
        };
        let mut halve = |room, longest, settle: Settle| {
            room * triangles.len() < ENOUGH_TRIANGLES && halve_edges(&mut vertices, &mut triangles, longest, settle)
        };
        match shape {
            Shape::Box { .. } => {}
            // A long edge could not bend.
            Shape::Mesh(_) => while halve(1, cell, &|middle| middle) {},
            _ => (0..2).for_each(|_| _ = halve(4, 0.0, &on_shape)),
        }
        let mounts = mount(&vertices, lattice);
        Self { rest: vertices.into(), triangles: triangles.into(), mounts }
    }

    /// The value at each vertex, given that at each point.
    pub fn interpolate(&self, values: &[Vec3]) -> Vec<Vec3> {
        let term =
            |(points, weights): &([u32; 4], Vec4), corner: usize| values[points[corner] as usize] * weights[corner];
        self.mounts.iter().map(|mount| (0..4).map(|corner| term(mount, corner)).sum()).collect()
    }
}

/// Moves the middle of an edge to where its new vertex belongs.
type Settle<'a> = &'a dyn Fn(Vec3) -> Vec3;

/// Cuts each edge that is longer than `longest`. Returns whether there was one.
fn halve_edges(vertices: &mut Vec<Vec3>, triangles: &mut Vec<[u32; 3]>, longest: f32, settle: Settle) -> bool {
    let mut middles = FxHashMap::default();
    for triangle in std::mem::take(triangles) {
        let cuts = [0, 1, 2].map(|side| {
            let ends = edge([triangle[side], triangle[(side + 1) % 3]]);
            let [a, b] = ends.map(|end| vertices[end as usize]);
            (a.distance(b) > longest).then(|| {
                *middles.entry(ends).or_insert_with(|| {
                    vertices.push(settle(a.midpoint(b)));
                    vertices.len() as u32 - 1
                })
            })
        });
        // Turned so that the first side is cut and the last is not, if there are both kinds.
        let turn = (0..3).find(|&side| cuts[side].is_some() && cuts[(side + 2) % 3].is_none()).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|corner| triangle[(corner + turn) % 3]);
        match [0, 1, 2].map(|side| cuts[(side + turn) % 3]) {
            [Some(ab), Some(bc), Some(ca)] => triangles.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]),
            [Some(ab), Some(bc), None] => triangles.extend([[ab, b, bc], [a, ab, bc], [a, bc, c]]),
            [Some(ab), ..] => triangles.extend([[a, ab, c], [ab, b, c]]),
            _ => triangles.push(triangle),
        }
    }
    !middles.is_empty()
}

/// Each vertex rides in the nearby tetrahedron that it is least outside of.
fn mount(vertices: &[Vec3], lattice: &Lattice) -> Vec<([u32; 4], Vec4)> {
    let corners = |tet: u32| lattice.tets[tet as usize].map(|corner| lattice.points[corner as usize]);
    let bounds = |tet: u32| Aabb::of(corners(tet).map(Vec3A::from));
    let tree = Bvh::of(0..lattice.tets.len() as u32, bounds);
    let mount = |&vertex: &Vec3| {
        let mut best = None::<([u32; 4], Vec4)>;
        let mut reach = 0.25 * lattice.cell.min_element();
        loop {
            tree.query(&Aabb::around(vertex.into(), Vec3A::splat(reach)), |tet| {
                let [origin, a, b, c] = corners(tet);
                let shares = Mat3::from_cols(a - origin, b - origin, c - origin).inverse() * (vertex - origin);
                let shares = Vec4::new(1.0 - shares.element_sum(), shares.x, shares.y, shares.z);
                if best.is_none_or(|(_, best)| shares.abs().element_sum() < best.abs().element_sum()) {
                    best = Some((lattice.tets[tet as usize], shares));
                }
            });
            match best {
                Some(best) => return best,
                None => reach *= 2.0,
            }
        }
    };
    vertices.iter().map(mount).collect()
}
