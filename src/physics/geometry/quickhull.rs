//! The convex hull of points, by Barber, Dobkin and Huhdanpaa's Quickhull.
//!
//! Point p sees the face (a, b, c) if `((b − a) × (c − a))·(p − a) > 0`. Each iteration takes the point furthest
//! outside, removes the faces that it sees, and joins it to the horizon that they leave. The points are on an
//! integer grid, where the test is exact, so no input can tear the surface.

use std::ops::Sub;

use glam::{DVec3, I64Vec3};

use crate::physics::math::Portable;

/// A vector of whole numbers. `DVec3` is fast and exact on a grid of 2¹⁶ cells, and `I64Vec3` is exact on 2²⁹.
pub(crate) trait GridPoint: Copy + Sub<Output = Self> {
    /// The cross product and its length.
    fn normal(self, other: Self) -> (Self, f64);
    /// The dot product, with an exact sign.
    fn exact_dot(self, other: Self) -> f64;
}

impl GridPoint for DVec3 {
    fn normal(self, other: Self) -> (Self, f64) {
        (self.cross(other), self.cross(other).length())
    }

    fn exact_dot(self, other: Self) -> f64 {
        self.dot(other)
    }
}

impl GridPoint for I64Vec3 {
    fn normal(self, other: Self) -> (Self, f64) {
        (self.cross(other), self.cross(other).as_dvec3().length())
    }

    fn exact_dot(self, other: Self) -> f64 {
        (0..3).map(|axis| i128::from(self[axis]) * i128::from(other[axis])).sum::<i128>() as f64
    }
}

pub(crate) struct HullFace<P> {
    pub vertices: [usize; 3],
    /// It points outwards, and its length is twice the area.
    pub normal: P,
    normal_length: f64,
    origin: P,
    /// The conflict list: the points that see this face, and that no other face has claimed.
    outside: Vec<usize>,
    /// The distance and index of the furthest of them.
    furthest: (f64, usize),
}

impl<P: GridPoint> HullFace<P> {
    fn new(vertices: [usize; 3], points: &[P]) -> Self {
        let [a, b, c] = vertices.map(|vertex| points[vertex]);
        let (normal, normal_length) = (b - a).normal(c - a);
        Self { vertices, normal, normal_length, origin: a, outside: Vec::new(), furthest: (0.0, 0) }
    }

    /// Six times the signed volume of the tetrahedron that the face makes with a point.
    pub fn determinant(&self, point: P) -> f64 {
        self.normal.exact_dot(point - self.origin)
    }
}

pub(crate) struct Quickhull {
    /// A point within this many cells of the hull so far is left out.
    pub tolerance: f64,
    pub max_vertices: usize,
}

impl Quickhull {
    /// Grows the hull from a tetrahedron's faces. Returns its faces, and its vertices in rising order.
    pub fn build<P: GridPoint>(&self, points: &[P], tetrahedron: [[usize; 3]; 4]) -> (Vec<HullFace<P>>, Vec<usize>) {
        let mut faces = Vec::from(tetrahedron.map(|face| HullFace::new(face, points)));
        self.assign(0..points.len(), &mut faces, points);
        for _ in 4..self.max_vertices {
            let furthest = faces.iter().map(|face| face.furthest).max_by(|a, b| a.0.order(&b.0));
            let Some((_, eye)) = furthest.filter(|&(distance, _)| distance > 0.0) else { break };
            let visible: Vec<_> = faces.extract_if(.., |face| face.determinant(points[eye]) > 0.0).collect();
            let triangles = visible.iter().map(|face| face.vertices);
            let edges: Vec<_> = triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
            let horizon = edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from]));
            let first_new = faces.len();
            faces.extend(horizon.map(|&[from, to]| HullFace::new([from, to, eye], points)));
            self.assign(visible.into_iter().flat_map(|face| face.outside), &mut faces[first_new..], points);
        }
        let mut vertices: Vec<_> = faces.iter().flat_map(|face| face.vertices).collect();
        vertices.sort_unstable();
        vertices.dedup();
        (faces, vertices)
    }

    /// Puts each point in the conflict list of the first face that it is outside by more than the tolerance.
    fn assign<P: GridPoint>(&self, indices: impl Iterator<Item = usize>, faces: &mut [HullFace<P>], points: &[P]) {
        for index in indices {
            let sees = |face: &&mut HullFace<P>| face.determinant(points[index]) > self.tolerance * face.normal_length;
            let Some(face) = faces.iter_mut().find(sees) else { continue };
            let distance = face.determinant(points[index]) / face.normal_length;
            face.outside.push(index);
            face.furthest = if distance > face.furthest.0 { (distance, index) } else { face.furthest };
        }
    }
}
