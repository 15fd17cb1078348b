//! GJK's simplex: up to four points of B − A, and the point between them that is nearest the origin.
//!
//! It is in `f64`, because its triangles can be kilometres long and the gap a fraction of a millimetre.

use glam::{DVec3, Vec3A};

/// A point of B − A, and the point of B that it came from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SupportPoint {
    pub point: DVec3,
    pub on_b: Vec3A,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Simplex {
    corners: [SupportPoint; 4],
    weights: [f64; 3],
    len: usize,
}

/// The nearest point of a vertex, edge or triangle, as weights on three corners.
#[derive(Clone, Copy)]
struct Nearest {
    point: DVec3,
    corners: [usize; 3],
    weights: [f64; 3],
}

fn nearer(best: Option<Nearest>, next: Nearest) -> Nearest {
    best.filter(|best| best.point.length_squared() <= next.point.length_squared()).unwrap_or(next)
}

impl Simplex {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn corners(&self) -> &[SupportPoint] {
        &self.corners[..self.len]
    }

    /// The point of B that the nearest point stands for.
    pub fn witness(&self) -> Vec3A {
        self.corners().iter().zip(self.weights).map(|(corner, weight)| corner.on_b * weight as f32).sum()
    }

    /// Adds a corner, drops those that the new nearest point does not need, and returns that point.
    /// `None` means that the simplex encloses the origin.
    #[inline]
    pub fn add(&mut self, corner: SupportPoint) -> Option<DVec3> {
        self.corners[self.len] = corner;
        self.len += 1;
        let nearest = match self.len {
            1 => Nearest { point: corner.point, corners: [0; 3], weights: [1.0, 0.0, 0.0] },
            2 => self.on_edge(0, 1),
            3 => self.on_triangle([0, 1, 2]),
            _ => self.on_tetrahedron()?,
        };
        self.len = 0;
        // The indices rise, so a corner is moved before it is overwritten.
        for (corner, weight) in nearest.corners.into_iter().zip(nearest.weights) {
            (self.corners[self.len], self.weights[self.len]) = (self.corners[corner], weight);
            self.len += usize::from(weight > 0.0);
        }
        Some(nearest.point)
    }

    #[inline]
    fn on_edge(&self, from: usize, to: usize) -> Nearest {
        let start = self.corners[from].point;
        let along = self.corners[to].point - self.corners[from].point;
        let share = (-start.dot(along) / (along.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        Nearest { point: start + along * share, corners: [from, to, to], weights: [1.0 - share, share, 0.0] }
    }

    /// The last corner is the new one, and the nearest point is on a part that has it.
    #[inline]
    fn on_triangle(&self, corners: [usize; 3]) -> Nearest {
        let [a, b, c] = corners.map(|corner| self.corners[corner].point);
        let normal = (b - a).cross(c - a);
        let square = normal.length_squared();
        let across = c.cross(normal);
        let (weight_a, weight_b) = ((b - c).dot(across), (c - a).dot(across));
        if weight_a > 0.0 && weight_b > 0.0 {
            let scale = square.recip();
            let weight_c = (square - weight_a - weight_b).max(0.0);
            let weights = [weight_a * scale, weight_b * scale, weight_c * scale];
            return Nearest { point: normal * (normal.dot(c) * scale), corners, weights };
        }
        nearer(Some(self.on_edge(corners[0], corners[2])), self.on_edge(corners[1], corners[2]))
    }

    fn on_tetrahedron(&self) -> Option<Nearest> {
        let [a, b, c, top] = self.corners.map(|corner| corner.point);
        let (a, b, c) = (a - top, b - top, c - top);
        let normals = [b.cross(c), c.cross(a), a.cross(b)];
        let volume = normals[0].dot(a);
        let mut best = None;
        for (normal, face) in normals.into_iter().zip([[1, 2, 3], [0, 2, 3], [0, 1, 3]]) {
            if normal.dot(top) * volume >= 0.0 {
                best = Some(nearer(best, self.on_triangle(face)));
            }
        }
        best
    }
}
