//! A convex polyhedron that planes can cut down. Each face is clipped, and the new edges close it with one more.

use glam::{Vec3, Vec3A};

use crate::physics::math::{Portable, PortableVector, bits_of};

#[derive(Clone, Default)]
pub(crate) struct Polytope {
    /// The corners of each face in turn, counter-clockwise from outside.
    corners: Vec<Vec3A>,
    ends: Vec<usize>,
}

fn bits(vertex: &Vec3) -> [u32; 3] {
    vertex.to_array().map(bits_of)
}

impl Polytope {
    pub fn new(faces: impl Iterator<Item = impl Iterator<Item = Vec3A>>) -> Self {
        let mut polytope = Self::default();
        for face in faces {
            polytope.corners.extend(face);
            polytope.ends.push(polytope.corners.len());
        }
        polytope
    }

    /// A vertex comes once for each of its faces.
    pub fn corners(&self) -> &[Vec3A] {
        &self.corners
    }

    pub fn vertices(&self) -> Vec<Vec3> {
        let mut vertices: Vec<Vec3> = self.corners.iter().map(|&corner| corner.into()).collect();
        vertices.sort_unstable_by_key(bits);
        vertices.dedup_by_key(|vertex| bits(vertex));
        vertices
    }

    /// Each face, as places among its `vertices`.
    pub fn faces(&self, vertices: &[Vec3]) -> impl Iterator<Item = Vec<u16>> {
        let place = |corner: &Vec3A| vertices.partition_point(|vertex| bits(vertex) < bits(&(*corner).into())) as u16;
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(move |(start, &end)| self.corners[start..end].iter().map(place).collect())
    }

    /// Keeps the part in which `normal · x ≤ offset`. Returns the corners of the new face.
    pub fn clip(&mut self, normal: Vec3A, offset: f32) -> &[Vec3A] {
        let height = |corner: Vec3A| normal.dot(corner) - offset;
        if self.corners.iter().all(|&corner| height(corner) <= 0.0) {
            return &[];
        }
        // Both faces beside an edge find the same bits, so they still meet.
        let crossing = |below: Vec3A, above: Vec3A| below.lerp(above, height(below) / (height(below) - height(above)));
        let mut kept = Vec::with_capacity(self.corners.len() + 24);
        let mut cap = Vec::with_capacity(12);
        let mut start = 0;
        self.ends.retain_mut(|end| {
            let face = &self.corners[std::mem::replace(&mut start, *end)..*end];
            let before = kept.len();
            let mut from = face[face.len() - 1];
            for &to in face {
                match (height(from) <= 0.0, height(to) <= 0.0) {
                    (true, true) => kept.push(to),
                    (true, false) => kept.push(*cap.push_mut(crossing(from, to))),
                    (false, true) => kept.extend([crossing(to, from), to]),
                    (false, false) => {}
                }
                from = to;
            }
            *end = kept.len();
            *end > before
        });
        let middle = cap.iter().sum::<Vec3A>() / cap.len() as f32;
        let (x, y) = normal.perpendiculars();
        let y = y * x.cross(y).dot(normal).sign();
        // This rises with the angle about the middle, and costs less.
        let turn = |corner: &Vec3A| {
            let (x, y) = (x.dot(corner - middle), y.dot(corner - middle));
            (1.0 - x / (x.abs() + y.abs())).with_sign_of(y)
        };
        cap.sort_by(|a, b| turn(a).order(&turn(b)));
        kept.extend(&cap);
        self.ends.extend((!cap.is_empty()).then_some(kept.len()));
        self.corners = kept;
        &self.corners[self.corners.len() - cap.len()..]
    }
}
