//! The distance between two convex solids, by the algorithm of Gilbert, Johnson and Keerthi (GJK).
//!
//! ```text
//! distance(A, B) = min |x| over x in B − A     B − A: the Minkowski difference, which is never built
//! n·w ≤ distance ≤ |v|                         v: the simplex's point closest to the origin, and n = v / |v|
//! w = s(−n) = s_B(−n) − s_A(n)                 s(n): a support point, the furthest along n
//! ```
//!
//! Each iteration adds w to the simplex, until the two bounds meet.

use glam::{Vec3, Vec3A};

use super::simplex::{Simplex, SupportPoint};
use crate::physics::math::Portable;

/// Polyhedra converge in a few iterations. This limit is for curved surfaces.
const MAX_ITERATIONS: usize = 40;

/// A unit axis from A to B, and the signed distance between the solids along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub axis: Vec3A,
    /// It is negative if they overlap.
    pub distance: f32,
    /// The witness point: the point of B that is closest to A, or deepest in it.
    pub on_b: Vec3A,
    /// Whether the axis is the normal of a facet of B − A.
    pub on_facet: bool,
}

impl Separation {
    /// `support` is the support point of B − A against `axis`.
    pub fn along(axis: Vec3A, support: SupportPoint) -> Self {
        Self { axis, distance: support.point.dot(axis.as_dvec3()) as f32, on_b: support.on_b, on_facet: false }
    }
}

/// `support_against(n)` is s(−n), and `first` is its value at `axis`. The search stops early at any axis that separates
/// the solids by over `max_distance`. If they overlap, it returns `None` and leaves `simplex` for EPA.
#[inline]
pub(crate) fn gjk(
    support_against: impl Fn(Vec3A) -> SupportPoint,
    (axis, first): (Vec3A, SupportPoint),
    max_distance: f32,
    tolerance: f32,
    simplex: &mut Simplex,
) -> Option<Separation> {
    simplex.clear();
    let mut support = first;
    let mut upper_bound = f64::MAX;
    let mut best = Separation::along(axis, first);
    for _ in 0..MAX_ITERATIONS {
        if best.distance > max_distance {
            break;
        }
        let closest = simplex.add(support)?;
        let length = closest.length();
        if length < tolerance.into() {
            return None;
        }
        if length >= std::mem::replace(&mut upper_bound, length) {
            break;
        }
        let axis = closest * length.recip();
        support = support_against(axis.as_vec3a());
        let distance = axis.dot(support.point);
        let on_facet = simplex.vertices().len() == 3;
        best = Separation { axis: axis.as_vec3a(), distance: distance as f32, on_b: simplex.witness(), on_facet };
        if length - distance <= tolerance.into() {
            break;
        }
    }
    (best.distance > 0.0).then_some(best)
}

/// The distance from a point to the convex hull of `others`, which is zero inside it.
pub(crate) fn distance_to_hull(point: Vec3, others: &[Vec3]) -> f32 {
    let support_against = |axis: Vec3A| {
        let differences = others.iter().map(|other| other.as_dvec3() - point.as_dvec3());
        let heights = differences.map(|difference| (difference.dot(axis.as_dvec3()), difference));
        let (_, point) = heights.min_by(|a, b| a.0.order(&b.0)).unwrap_or_default();
        SupportPoint { point, ..SupportPoint::default() }
    };
    let first = (Vec3A::X, support_against(Vec3A::X));
    gjk(support_against, first, f32::MAX, 1e-9, &mut Simplex::default()).map_or(0.0, |closest| closest.distance)
}
