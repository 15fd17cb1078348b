//! The result of a collision test: a normal and up to four contact points, in A's axes.

use glam::Vec3A;

use crate::physics::body::{CONTACT_MARGIN, SLOP_SHARE};
use crate::physics::math::{Portable, Transform};
use crate::physics::shape::Piece;

/// Points count as supports up to this many times as high as a contact has sunk.
const SUNK_FALLOFF: f32 = 10.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldPoint {
    /// The point on B's surface, in A's axes but measured from B's origin, which stays precise when A is a huge floor.
    pub position: Vec3A,
    /// The distance along the normal, which is negative when the shapes overlap.
    pub separation: f32,
}

impl ManifoldPoint {
    /// The matching point on A's surface.
    pub fn on_a(&self, normal: Vec3A) -> Vec3A {
        self.position - normal * self.separation
    }
}

/// The `falloff` with which a reduction keeps the points that a body stands on: first those that touch, and then those
/// that the least tilt would bring down. A soft contact that has sunk in stands on higher points too.
pub(super) fn support_falloff(points: &[ManifoldPoint], margin: f32) -> f32 {
    let slop = SLOP_SHARE * margin.min(CONTACT_MARGIN);
    let separations = || points.iter().map(|point| point.separation);
    let [low, high] = [separations().fold(f32::MAX, f32::min), separations().fold(f32::MIN, f32::max)];
    // On a level face all touch, and rounding must not choose among them.
    if high - low < slop { f32::INFINITY } else { slop + SUNK_FALLOFF * (-low - slop).max(0.0) }
}

/// Its flags come last, so that the rest is moved in aligned blocks, with no call to `memcpy`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct LocalManifold {
    /// A unit vector from A towards B, in A's axes.
    pub normal: Vec3A,
    positions: [Vec3A; 4],
    separations: [f32; 4],
    /// The shapes are at least this far apart along the normal. It is set even when there are no points.
    pub separation: f32,
    /// The rolling radius of the incident shape: the one that the normal does not belong to.
    pub rolling_radius: f32,
    count: u8,
    /// Whether the normal belongs to B, and turns with it, rather than to A.
    pub normal_on_b: bool,
    /// Whether the normal is that of a flat face, and so holds as the shapes slide.
    pub flat: bool,
}

impl LocalManifold {
    pub fn new(normal: Vec3A, separation: f32) -> Self {
        let (positions, separations) = Default::default();
        Self {
            normal,
            separation,
            normal_on_b: false,
            flat: false,
            rolling_radius: 0.0,
            positions,
            separations,
            count: 0,
        }
    }

    /// A manifold of one point, or of none if that is beyond the margin.
    pub fn single(normal: Vec3A, point: ManifoldPoint, margin: f32) -> Self {
        let mut manifold = Self::new(normal, point.separation);
        manifold.push_within(point, margin);
        manifold
    }

    /// The manifold of a sphere B whose centre is `distance` from A's surface.
    pub fn of_sphere(normal: Vec3A, distance: f32, radius: f32, margin: f32) -> Self {
        Self::single(normal, ManifoldPoint { position: -radius * normal, separation: distance - radius }, margin)
    }

    pub fn on_face(self, flat: bool) -> Self {
        Self { flat, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn points(&self) -> impl ExactSizeIterator<Item = ManifoldPoint> + Clone {
        let all = self.positions.iter().zip(&self.separations).take(self.count.into());
        all.map(|(&position, &separation)| ManifoldPoint { position, separation })
    }

    pub fn deepest(&self) -> Option<ManifoldPoint> {
        self.points().min_by(|a, b| a.separation.order(&b.separation))
    }

    pub fn keep_deepest(&mut self) {
        if let Some(deepest) = self.deepest() {
            self.fill_from(&[deepest]);
        }
    }

    #[inline]
    pub fn change_points(&mut self, change: impl Fn(&mut ManifoldPoint)) {
        for (position, separation) in self.positions.iter_mut().zip(&mut self.separations).take(self.count.into()) {
            let mut point = ManifoldPoint { position: *position, separation: *separation };
            change(&mut point);
            (*position, *separation) = (point.position, point.separation);
        }
    }

    pub fn push(&mut self, point: ManifoldPoint) {
        let index = usize::from(self.count);
        (self.positions[index], self.separations[index]) = (point.position, point.separation);
        self.count += 1;
    }

    pub fn push_within(&mut self, point: ManifoldPoint, margin: f32) {
        if point.separation <= margin {
            self.push(point);
        }
    }

    /// Turns the manifold of B against A into that of A against B.
    pub fn flipped(mut self, b_in_a: &Transform) -> Self {
        self.normal = -(b_in_a.rotation * self.normal);
        self.normal_on_b = !self.normal_on_b;
        let normal = self.normal;
        self.change_points(|point| {
            point.position = b_in_a.rotation * point.position - b_in_a.translation + point.separation * normal
        });
        self
    }

    /// Turns the manifold of two pieces into one in the frame that both are placed in.
    pub fn placed(mut self, a: &Piece, b: &Piece) -> Self {
        self.normal = a.placement.rotation * self.normal;
        self.change_points(|point| point.position = a.placement.rotation * point.position + b.placement.translation);
        self
    }

    pub fn retain(&mut self, keep: impl Fn(&ManifoldPoint) -> bool) {
        let before = *self;
        self.count = 0;
        before.points().filter(keep).for_each(|point| self.push(point));
    }

    /// Takes the candidates, or the best four if there are more.
    pub fn fill_from(&mut self, candidates: &[ManifoldPoint]) {
        if candidates.len() > 4 {
            return self.reduce(candidates, f32::INFINITY);
        }
        self.count = 0;
        candidates.iter().for_each(|&point| self.push(point));
    }

    /// Takes the candidates, or if there are more than four, those that a body would stand on.
    pub fn fill_with_supports(&mut self, candidates: &[ManifoldPoint], margin: f32) {
        if candidates.len() > 4 {
            self.reduce(candidates, support_falloff(candidates, margin));
        } else {
            self.fill_from(candidates);
        }
    }

    /// Manifold reduction: keeps a deep point, and up to three more that span the largest area with it.
    ///
    /// ```text
    /// p₁ = argmin s(p)                          s: the separation, n: the normal
    /// p₂ = argmax |n × r(p)|                    r(p) = (p − p₁) / (1 + (s(p) − s(p₁)) / falloff)
    /// p₃, p₄ = argmax ±r(p)·(n × (p₂ − p₁))     the largest triangle on each side of p₁p₂
    /// ```
    #[inline]
    pub fn reduce(&mut self, candidates: &[ManifoldPoint], falloff: f32) {
        fn best(candidates: &[ManifoldPoint], score: impl Fn(&ManifoldPoint) -> f32) -> (f32, ManifoldPoint) {
            let scored = candidates.iter().map(|point| (score(point), point));
            let best = scored.fold((f32::MIN, &candidates[0]), |best, next| if next.0 > best.0 { next } else { best });
            (best.0, *best.1)
        }
        // This slight slope breaks ties on a level face the same way in every step, and in favour of a vertex.
        let tie_break = Vec3A::new(0.0011, 0.0007, 0.0017).reject_from_normalized(self.normal);
        let first = best(candidates, |point| point.position.dot(tie_break) - point.separation).1;
        let arm = |point: &ManifoldPoint| {
            (point.position - first.position) / (1.0 + (point.separation - first.separation).max(0.0) / falloff)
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
