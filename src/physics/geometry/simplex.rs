//! GJK's simplex: up to four points of B − A, and the point of their hull that is closest to the origin.
//!
//! It is in `f64`, because its triangles can be kilometres long and the distance a fraction of a millimetre.

use glam::{DVec3, Vec3A};

/// A point of B − A, and the point of B that it came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SupportPoint {
    pub point: DVec3,
    pub on_b: Vec3A,
    /// The numbers of A's vertex and of B's, where they have such.
    pub vertices: [u8; 2],
}

/// A triangle of B − A, as the `vertices` of its corners.
pub(crate) type Facet = [[u8; 2]; 3];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Simplex {
    vertices: [SupportPoint; 4],
    weights: [f64; 3],
    len: usize,
}

/// The closest point of a vertex, edge or triangle, with its barycentric weights.
#[derive(Clone, Copy)]
struct Closest {
    point: DVec3,
    vertices: [usize; 3],
    weights: [f64; 3],
}

fn closer(best: Option<Closest>, next: Closest) -> Closest {
    best.filter(|best| best.point.length_squared() <= next.point.length_squared()).unwrap_or(next)
}

impl Simplex {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn vertices(&self) -> &[SupportPoint] {
        &self.vertices[..self.len]
    }

    /// The point of B that has the closest point's barycentric weights.
    pub fn witness(&self) -> Vec3A {
        self.vertices().iter().zip(self.weights).map(|(vertex, weight)| vertex.on_b * weight as f32).sum()
    }

    /// The triangle that it is, if it is one.
    pub fn facet(&self) -> Option<Facet> {
        let [a, b, c, _] = &self.vertices;
        (self.len == 3).then_some([a.vertices, b.vertices, c.vertices])
    }

    /// If the origin lies over a triangle: a unit normal, and the point of B that stands for the nearest point.
    #[inline]
    pub fn over_triangle([a, b, c]: &[SupportPoint; 3]) -> Option<(DVec3, Vec3A)> {
        let normal = (b.point - a.point).cross(c.point - a.point);
        let (across, square) = (c.point.cross(normal), normal.length_squared());
        let (weight_a, weight_b) = ((b.point - c.point).dot(across), (c.point - a.point).dot(across));
        (weight_a > 0.0 && weight_b > 0.0 && weight_a + weight_b < square).then(|| {
            let [share_a, share_b] = [(weight_a / square) as f32, (weight_b / square) as f32];
            (normal / square.sqrt(), c.on_b + (a.on_b - c.on_b) * share_a + (b.on_b - c.on_b) * share_b)
        })
    }

    /// Adds a vertex, drops those that the new closest point does not need, and returns that point. `None` means that
    /// the simplex encloses the origin.
    #[inline]
    pub fn add(&mut self, vertex: SupportPoint) -> Option<DVec3> {
        self.vertices[self.len] = vertex;
        self.len += 1;
        let closest = match self.len {
            1 => Closest { point: vertex.point, vertices: [0; 3], weights: [1.0, 0.0, 0.0] },
            2 => self.on_edge(0, 1),
            3 => self.on_triangle([0, 1, 2]),
            _ => self.on_tetrahedron()?,
        };
        self.len = 0;
        // The indices rise, so a vertex is moved before it is overwritten.
        for (vertex, weight) in closest.vertices.into_iter().zip(closest.weights) {
            (self.vertices[self.len], self.weights[self.len]) = (self.vertices[vertex], weight);
            self.len += usize::from(weight > 0.0);
        }
        Some(closest.point)
    }

    #[inline]
    fn on_edge(&self, from: usize, to: usize) -> Closest {
        let start = self.vertices[from].point;
        let edge = self.vertices[to].point - start;
        let t = (-start.dot(edge) / (edge.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        Closest { point: start + edge * t, vertices: [from, to, to], weights: [1.0 - t, t, 0.0] }
    }

    /// The last vertex is the new one, so only the features that have it can hold the closest point.
    #[inline]
    fn on_triangle(&self, vertices: [usize; 3]) -> Closest {
        let [a, b, c] = vertices.map(|vertex| self.vertices[vertex].point);
        let normal = (b - a).cross(c - a);
        let normal_squared = normal.length_squared();
        let across = c.cross(normal);
        let (weight_a, weight_b) = ((b - c).dot(across), (c - a).dot(across));
        if weight_a > 0.0 && weight_b > 0.0 {
            let scale = normal_squared.recip();
            let weight_c = (normal_squared - weight_a - weight_b).max(0.0);
            let weights = [weight_a * scale, weight_b * scale, weight_c * scale];
            return Closest { point: normal * (normal.dot(c) * scale), vertices, weights };
        }
        closer(Some(self.on_edge(vertices[0], vertices[2])), self.on_edge(vertices[1], vertices[2]))
    }

    fn on_tetrahedron(&self) -> Option<Closest> {
        let [a, b, c, top] = self.vertices.map(|vertex| vertex.point);
        let (a, b, c) = (a - top, b - top, c - top);
        let normals = [b.cross(c), c.cross(a), a.cross(b)];
        let volume = normals[0].dot(a);
        let mut best = None;
        for (normal, face) in normals.into_iter().zip([[1, 2, 3], [0, 2, 3], [0, 1, 3]]) {
            if normal.dot(top) * volume >= 0.0 {
                best = Some(closer(best, self.on_triangle(face)));
            }
        }
        best
    }
}
