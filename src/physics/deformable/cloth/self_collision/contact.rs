//! A point against a triangle, or an edge against an edge, with Coulomb friction.
//!
//! ```text
//! r  = Σ bᵢ xᵢ                           bᵢ  the weights of the nearest spots, negative for the second feature
//! d  = t − n · r                         t   the thickness     n  the direction of r, on the side that they came from
//! Δr = d n − s min(1, μ d / |s|)         s   the slip of r since the last substep
//! Δxᵢ = wᵢ bᵢ Δr / Σ wⱼ bⱼ²              wᵢ  the inverse masses
//! ```
//!
//! `bᵢ` and `n` are worked out again only when the last `n` no longer separates the two.

use glam::{Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::physics::collision::nearest_in_triangle;
use crate::physics::particles::{Point, Resting};

/// Edges keep this share of the thickness apart. So layers that lie flat rest on their points alone, which are far fewer.
const EDGE_THICKNESS: f32 = 0.5;
/// Features keep at most this share of their distance along the sheet apart, which leaves thick cloth free to bend.
const MOST_OF_REST: f32 = 0.5;
/// Features that are found overlapping part at this speed, in m/s, which throws nothing.
const PARTING_SPEED: f32 = 0.15;

/// Features touch once their gap is under this share of the thickness. A sweep takes up to this many steps to get there.
const TOUCHING: f32 = 0.2;
const SWEEP_STEPS: u32 = 6;
/// Features get a contact once their gap is under this share of the thickness, or if more, this share of a cell.
const SKIN: f32 = 0.2;
const LEAST_SKIN: f32 = 0.04;

pub(super) struct Sheet<'a> {
    pub thickness: f32,
    /// The sides of a cell.
    pub cell: Vec2,
    pub rest: &'a [Vec3],
}

impl Sheet<'_> {
    #[inline(always)]
    pub fn skin(&self) -> f32 {
        (SKIN * self.thickness).max(LEAST_SKIN * self.cell.max_element())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Features {
    PointTriangle,
    Edges,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    /// The places of its cells in their patches, and its rank between those.
    pub cells: [u8; 2],
    pub rank: u8,
    points: [u32; 4],
    weights: Vec4,
    normal: Vec3A,
    /// `r`, as the last substep left it.
    anchor: Vec3A,
    thickness: f32,
    allowed_penetration: f32,
    features: Features,
}

/// The weights sum to zero, so the first position is taken out of the rest, and its rounding with it.
#[inline(always)]
fn offset([a, b, c, d]: [Vec3A; 4], weights: Vec4) -> Vec3A {
    (b - a) * weights.y + (c - a) * weights.z + (d - a) * weights.w
}

impl Features {
    #[inline(always)]
    fn share_a_point(self, [a, b, c, d]: [u32; 4]) -> bool {
        a == c || a == d || if self == Self::Edges { b == c || b == d } else { a == b }
    }

    /// The weights `bᵢ`, and whether both spots are clear of their features' ends.
    #[inline(always)]
    fn nearest(self, [a, b, c, d]: [Vec3A; 4]) -> (Vec4, bool) {
        if self == Self::PointTriangle {
            let weights = nearest_in_triangle([b, c, d], a);
            return (Vec4::new(1.0, -weights.x, -weights.y, -weights.z), weights.min_element() > 0.0);
        }
        // The least |a + s u − c − t v| on the two lines, and then on each edge for the spot on the other.
        let (u, v, between) = (b - a, d - c, c - a);
        let [uu, uv, vv, ub, vb] = [u.dot(u), u.dot(v), v.dot(v), u.dot(between), v.dot(between)];
        let share = |part: f32, whole: f32| (part / whole.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let s = share(ub * vv - vb * uv, uu * vv - uv * uv);
        let t = share(s * uv - vb, vv);
        let s = share(t * uv + ub, uu);
        (Vec4::new(1.0 - s, s, t - 1.0, -t), s.min(t) > 0.0 && s.max(t) < 1.0)
    }

    #[inline(always)]
    pub fn thickness(self, sheet: &Sheet) -> f32 {
        sheet.thickness * if self == Self::Edges { EDGE_THICKNESS } else { 1.0 }
    }

    /// The distance between them along a direction.
    #[inline(always)]
    fn separation(self, [a, b, c, d]: [Vec3A; 4], normal: Vec3A) -> f32 {
        let [b, c, d] = [normal.dot(b - a), normal.dot(c - a), normal.dot(d - a)];
        if self == Self::Edges { b.min(0.0) - c.max(d) } else { -b.max(c.max(d)) }
    }
}

impl Contact {
    /// Their contact if their gap is within `skin`, or else that gap.
    #[inline]
    pub fn within(
        skin: f32,
        features: Features,
        (cells, rank): ([u8; 2], u8),
        points: [u32; 4],
        positions: [Vec3A; 4],
        sheet: &Sheet,
    ) -> Result<Self, f32> {
        if features.share_a_point(points) {
            return Err(f32::MAX);
        }
        let weights = features.nearest(positions).0;
        let anchor = offset(positions, weights);
        let (normal, distance) = anchor.normalize_and_length();
        let mut thickness = features.thickness(sheet);
        // No two features are nearer at rest than half a cell.
        if distance - thickness <= skin && thickness > MOST_OF_REST * 0.5 * sheet.cell.min_element() {
            let rest = points.map(|point| sheet.rest[point as usize].into());
            thickness = thickness.min(MOST_OF_REST * offset(rest, features.nearest(rest).0).length());
        }
        if distance - thickness > skin {
            return Err(distance - thickness);
        }
        let allowed_penetration = (thickness - distance).max(0.0);
        Ok(Self { cells, rank, points, weights, normal, anchor, thickness, allowed_penetration, features })
    }

    /// Returns how far the features are clear of each other at least, beyond their slip in this substep.
    #[inline(always)]
    pub fn solve(&mut self, points: &mut [Point], previous: &[Point], friction: f32, substep: f32) -> f32 {
        let positions = self.gather(points).0;
        let moved = offset(positions, self.weights);
        let slip = moved - std::mem::replace(&mut self.anchor, moved);
        self.allowed_penetration = (self.allowed_penetration - PARTING_SPEED * substep).max(0.0);
        let gap = self.features.separation(positions, self.normal) - self.thickness;
        if gap < 0.0 {
            self.push_apart(points, previous, slip, friction, substep);
        }
        gap - slip.abs().element_sum()
    }

    #[inline(always)]
    fn push_apart(&mut self, points: &mut [Point], previous: &[Point], slip: Vec3A, friction: f32, substep: f32) {
        let (now, (before, inverse_masses)) = (self.gather(points).0, self.gather(previous));
        let (normal, weights, from) = self.sweep(before, now);
        let offset = offset(now, weights);
        *self = Self { weights, normal, anchor: offset, ..*self };
        let depth = self.thickness - self.allowed_penetration - normal.dot(offset);
        if depth <= 0.0 {
            return;
        }
        // To undo more than their approach would throw them apart.
        let most = slip.length().max(from - normal.dot(offset)) + PARTING_SPEED * substep;
        self.allowed_penetration += (depth - most).max(0.0);
        if self.allowed_penetration > self.thickness {
            // They have been forced through each other. To pull them back against the rest of a tangle would never end.
            (self.normal, self.allowed_penetration) =
                (-normal, (self.thickness + normal.dot(offset)).clamp(0.0, self.thickness));
            return;
        }
        let depth = depth.min(most);
        let inverse_mass = (weights * weights).dot(inverse_masses);
        if inverse_mass > 0.0 {
            let correction = normal * depth - slip.reject_from_normalized(normal).clamp_length_max(friction * depth);
            for (point, share) in self.points.into_iter().zip((weights * inverse_masses / inverse_mass).to_array()) {
                points[point as usize].shift(correction * share);
            }
            self.anchor += correction;
        }
    }

    /// Conservative advancement, until they touch or are seen to miss. Returns `n`, `bᵢ` and the distance there.
    #[inline(always)]
    fn sweep(&self, mut from: [Vec3A; 4], to: [Vec3A; 4]) -> (Vec3A, Vec4, f32) {
        let mut normal = self.normal;
        let mut steps = 0;
        loop {
            let (weights, is_square) = self.features.nearest(from);
            let (direction, distance) = offset(from, weights).normalize_and_length();
            let side = if is_square && direction.dot(normal) < 0.0 { -1.0 } else { 1.0 };
            // So short an offset is all rounding.
            normal = if distance > 0.01 * self.thickness { direction * side } else { normal };
            let gap = distance * side - self.thickness;
            steps += 1;
            if gap < TOUCHING * self.thickness || steps == SWEEP_STEPS {
                return (normal, weights, distance * side);
            }
            let overlap = self.thickness - self.features.separation(to, normal);
            if overlap <= 0.0 {
                return (normal, weights, distance);
            }
            from.iter_mut().zip(to).for_each(|(from, to)| *from = from.lerp(to, gap / (gap + overlap)));
        }
    }

    /// If it is a point that lies on a triangle.
    pub fn resting(&self, friction: f32) -> Option<Resting> {
        let Self { points: [point, triangle @ ..], normal, .. } = *self;
        let touches =
            self.features == Features::PointTriangle && normal.dot(self.anchor) < (1.0 + TOUCHING) * self.thickness;
        touches.then(|| Resting {
            sets: [0; 2],
            point,
            triangle,
            weights: -Vec3A::from(self.weights.yzw()),
            normal,
            friction,
        })
    }

    /// Its points' positions and inverse masses.
    #[inline(always)]
    fn gather(&self, points: &[Point]) -> ([Vec3A; 4], Vec4) {
        let [a, b, c, d] = self.points;
        let [a, b, c, d] = [points[a as usize], points[b as usize], points[c as usize], points[d as usize]];
        let inverse_masses = Vec4::new(a.inverse_mass(), b.inverse_mass(), c.inverse_mass(), d.inverse_mass());
        ([a.position(), b.position(), c.position(), d.position()], inverse_masses)
    }
}
