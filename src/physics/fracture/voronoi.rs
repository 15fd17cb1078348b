//! The Voronoi cells of some seeds, within a solid.
//!
//! ```text
//! cell of a = { x : |S (x − a)| ≤ |S (x − b)| for every other seed b }      S   a stretch, which gives a grain
//!           = { x : n · x ≤ n · (a + b) / 2 },   n = Sᵀ S (b − a)
//! ```
//!
//! Seeds are taken nearest first. One that is over twice as far as the cell's furthest corner cannot cut it.

use glam::{Mat3A, Vec3A};

use crate::physics::geometry::Polytope;
use crate::physics::math::{Aabb, Portable};

/// A cell is a polytope for each of the solid's that it meets.
pub(super) type Cell = Vec<Polytope>;

pub(super) fn cell(own: Vec3A, seeds: &[Vec3A], stretch: &Mat3A, solid: &[Polytope]) -> Cell {
    let distance = |point: Vec3A| (*stretch * (point - own)).length_squared();
    let mut others: Vec<_> = seeds.iter().filter(|seed| **seed != own).map(|&seed| (distance(seed), seed)).collect();
    others.sort_by(|a, b| a.0.order(&b.0));
    let metric = stretch.transpose() * *stretch;
    let within = |whole: &Polytope| {
        let mut part = whole.clone();
        let mut reach = f32::INFINITY;
        for &(distance_to_other, other) in &others {
            if distance_to_other > 4.0 * reach {
                break;
            }
            let normal = (metric * (other - own)).normalize();
            if !part.clip(normal, normal.dot(own.midpoint(other))).is_empty() || part.corners().is_empty() {
                reach = part.corners().iter().map(|&corner| distance(corner)).fold(0.0, f32::max);
            }
        }
        (!part.corners().is_empty()).then_some(part)
    };
    solid.iter().filter_map(within).collect()
}

/// The longest side of the box round a cell. It is at least that from corner to corner.
pub(super) fn span(cell: &Cell) -> f32 {
    2.0 * Aabb::of(cell.iter().flat_map(Polytope::corners).copied()).half().max_element()
}
