//! The result of a collision test: a normal and up to four points.

use glam::Vec3A;

use crate::physics::math::Transform;
use crate::physics::shape::Piece;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldPoint {
    /// On B's surface, in A's axes but measured from B's origin. That keeps it precise when A is a
    /// huge floor.
    pub position: Vec3A,
    /// Along the normal; negative when the shapes overlap.
    pub separation: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalManifold {
    /// A unit vector from A towards B, in A's axes.
    pub normal: Vec3A,
    /// The gap along the normal, even when there are no points. The shapes are at least this far apart.
    pub separation: f32,
    /// Whether the normal belongs to B, and turns with it, rather than to A.
    pub normal_on_b: bool,
    /// Whether the normal is that of a flat face, and so holds as the shapes slide.
    pub flat: bool,
    /// The radius that the shape which the normal does not belong to rolls on.
    pub rounding: f32,
    points: [ManifoldPoint; 4],
    count: usize,
}

impl LocalManifold {
    pub fn new(normal: Vec3A, separation: f32) -> Self {
        Self {
            normal,
            separation,
            normal_on_b: false,
            flat: false,
            rounding: 0.0,
            points: [ManifoldPoint::default(); 4],
            count: 0,
        }
    }

    /// A patch with one point, or none if that is beyond the margin.
    pub fn single(normal: Vec3A, point: ManifoldPoint, margin: f32) -> Self {
        let mut patch = Self::new(normal, point.separation);
        if point.separation <= margin {
            patch.push(point);
        }
        patch
    }

    pub fn on_face(self, flat: bool) -> Self {
        Self { flat, ..self }
    }

    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..self.count]
    }

    pub fn deepest(&self) -> Option<ManifoldPoint> {
        self.points().iter().copied().min_by(|a, b| a.separation.total_cmp(&b.separation))
    }

    pub fn keep_deepest(&mut self) {
        if let Some(deepest) = self.deepest() {
            (self.points[0], self.count) = (deepest, 1);
        }
    }

    pub fn points_mut(&mut self) -> &mut [ManifoldPoint] {
        &mut self.points[..self.count]
    }

    pub fn push(&mut self, point: ManifoldPoint) {
        self.points[self.count] = point;
        self.count += 1;
    }

    /// Turns the patch of B against A into that of A against B.
    pub fn flipped(mut self, b_in_a: &Transform) -> Self {
        self.normal = -(b_in_a.rotation * self.normal);
        self.normal_on_b = !self.normal_on_b;
        for point in &mut self.points[..self.count] {
            point.position = b_in_a.rotation * point.position - b_in_a.translation + point.separation * self.normal;
        }
        self
    }

    /// Turns the patch of two pieces into one in the frame that both are placed in.
    pub fn placed(mut self, a: &Piece, b: &Piece) -> Self {
        self.normal = a.placement.rotation * self.normal;
        for point in &mut self.points[..self.count] {
            point.position = a.placement.rotation * point.position + b.placement.translation;
        }
        self
    }

    pub fn retain(&mut self, keep: impl Fn(&ManifoldPoint) -> bool) {
        let points = self.points;
        let count = std::mem::take(&mut self.count);
        points[..count].iter().filter(|point| keep(point)).for_each(|&point| self.push(point));
    }

    /// Takes the candidates, or the best four if there are more.
    pub fn fill_from(&mut self, candidates: &[ManifoldPoint]) {
        if candidates.len() > 4 {
            return self.span(candidates, f32::INFINITY);
        }
        self.count = 0;
        candidates.iter().for_each(|&point| self.push(point));
    }

    /// Takes a deep candidate, and up to three that span the most with it. One that is `fade` further
    /// from touching counts for half as much.
    #[inline]
    pub fn span(&mut self, candidates: &[ManifoldPoint], fade: f32) {
        fn best(candidates: &[ManifoldPoint], score: impl Fn(&ManifoldPoint) -> f32) -> (f32, ManifoldPoint) {
            let scored = candidates.iter().map(|point| (score(point), point));
            let best = scored.fold((f32::MIN, &candidates[0]), |best, next| if next.0 > best.0 { next } else { best });
            (best.0, *best.1)
        }
        // The slight lean settles ties on a level face the same way in every step, and on a corner.
        let lean = Vec3A::new(0.0011, 0.0007, 0.0017).reject_from_normalized(self.normal);
        let first = best(candidates, |point| point.position.dot(lean) - point.separation).1;
        let arm = |point: &ManifoldPoint| {
            (point.position - first.position) / (1.0 + (point.separation - first.separation).max(0.0) / fade)
        };
        let second = best(candidates, |point| self.normal.cross(arm(point)).length_squared()).1;
        let across = self.normal.cross(second.position - first.position);
        self.count = 0;
        self.push(first);
        if across.length_squared() < 1e-8 {
            return;
        }
        self.push(second);
        for side in [across, -across] {
            let (area, point) = best(candidates, |point| arm(point).dot(side));
            if area > 1e-3 * across.length_squared() {
                self.push(point);
            }
        }
    }
}
