//! The distance between two convex solids, by the method of Gilbert, Johnson and Keerthi.
//!
//! The solids are as far apart as the set of differences B − A is from the origin. That set is never
//! built: a simplex of its points walks towards the origin, asking only for the lowest point along an axis.

use glam::{Vec3, Vec3A};

use super::simplex::{Simplex, SupportPoint};

const MAX_STEPS: usize = 40;

/// An axis from A to B, and how the solids lie along it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub axis: Vec3A,
    /// Negative if they overlap.
    pub gap: f32,
    /// The point of B that is nearest to A, or deepest in it.
    pub on_b: Vec3A,
    /// Whether the axis is square to a flat facet of B − A.
    pub on_facet: bool,
}

/// Starts from `first`, the lowest point along the unit vector `axis`, and stops early at any axis
/// whose gap is over `enough`. If the solids overlap, there is no answer, and `simplex` is left where that showed.
#[inline]
pub(crate) fn gjk(
    lowest: impl Fn(Vec3A) -> SupportPoint,
    (axis, first): (Vec3A, SupportPoint),
    enough: f32,
    tolerance: f32,
    simplex: &mut Simplex,
) -> Option<Separation> {
    simplex.clear();
    let mut corner = first;
    let mut distance = f64::MAX;
    let mut best = Separation { axis, gap: axis.as_dvec3().dot(first.point) as f32, on_b: first.on_b, on_facet: false };
    for _ in 0..MAX_STEPS {
        if best.gap > enough {
            break;
        }
        let nearest = simplex.add(corner)?;
        let length = nearest.length();
        if length < tolerance.into() {
            return None;
        }
        if length >= std::mem::replace(&mut distance, length) {
            break;
        }
        let axis = nearest * length.recip();
        corner = lowest(axis.as_vec3a());
        let gap = axis.dot(corner.point);
        best = Separation {
            axis: axis.as_vec3a(),
            gap: gap as f32,
            on_b: simplex.witness(),
            on_facet: simplex.corners().len() == 3,
        };
        if length - gap <= tolerance.into() {
            break;
        }
    }
    (best.gap > 0.0).then_some(best)
}

/// How far a point lies outside the convex hull of others; zero if it is inside.
pub(crate) fn distance_to_points(point: Vec3, others: &[Vec3]) -> f32 {
    let lowest = |axis: Vec3A| {
        let differences = others.iter().map(|other| other.as_dvec3() - point.as_dvec3());
        let heights = differences.map(|difference| (difference.dot(axis.as_dvec3()), difference));
        let (_, point) = heights.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        SupportPoint { point, on_b: Vec3A::ZERO }
    };
    gjk(lowest, (Vec3A::X, lowest(Vec3A::X)), f32::MAX, 1e-9, &mut Simplex::default())
        .map_or(0.0, |approach| approach.gap)
}
