//! Evenly spaced places: on a grid, and on a spiral.

use glam::UVec3;

/// Points that are each turned this far from the last spread evenly round an axis.
pub(crate) const GOLDEN_ANGLE: f32 = 2.399_963;

/// Every cell of a grid, with x changing fastest.
#[inline]
pub(crate) fn cells_in(counts: UVec3) -> impl Iterator<Item = UVec3> {
    let UVec3 { x, y, z } = counts;
    (0..x * y * z).map(move |index| UVec3::new(index % x, index / x % y, index / (x * y)))
}
