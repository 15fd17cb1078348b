//! A box that is filled with a regular grid of cells.

use glam::{DVec3, Vec3};

use crate::physics::error::{Error, check_range};
use crate::physics::math::Portable;

/// How many cells of about `spacing` fit along each side. The counts are reals, since they may be vast.
pub(crate) fn cells_along(size: Vec3, spacing: f32) -> DVec3 {
    (size.as_dvec3() / f64::from(spacing)).round().max(DVec3::ONE)
}

/// Refuses a box of more than `limit` cells that are `value * scale` wide, and names a value that would fit.
pub(crate) fn check_cells(key: &'static str, size: Vec3, [value, scale]: [f32; 2], limit: usize) -> Result<(), Error> {
    let count = |value: f32| cells_along(size, value * scale).element_product();
    if count(value) <= limit as f64 {
        return Ok(());
    }
    // Two significant digits, rising.
    let round_values = (-5..7)
        .flat_map(|power| (10..100).map(move |digits| (f64::from(digits) * 10_f64.libm_pow(power.into())) as f32));
    let fit = round_values.filter(|&fit| fit > value).find(|&fit| count(fit) <= limit as f64).unwrap_or(value);
    let cause = format!("of {value} makes {:.0} cells, and the limit is {limit}: {fit} would fit", count(value));
    Err(Error::invalid(key, cause))
}

/// Checks the range of a block's sides, and then its cells as [`check_cells`] does.
pub(crate) fn check_block(key: &'static str, size: Vec3, width: [f32; 2], limit: usize) -> Result<(), Error> {
    size.to_array().into_iter().try_for_each(|side| check_range("size", side, 0.001..=1000.0))?;
    check_cells(key, size, width, limit)
}
