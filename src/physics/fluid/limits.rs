//! What a world's liquids must keep to together. It is checked before anything is allocated.

use super::sieve::{MAX_KINDS, Sieve};
use super::source::Source;
use super::tuning::MAX_SPACING_RATIO;
use super::{Liquid, device};
use crate::physics::error::Error;
use crate::physics::particles::check_cells;
use crate::physics::settings::LiquidDevice;

/// Checks the last of `sources` against the others.
pub(super) fn check(sources: &[&Source], setting: LiquidDevice) -> Result<(), Error> {
    let Some((last, others)) = sources.split_last() else { return Ok(()) };
    let spacing = last.liquid.spacing;
    let differs = |other: &f32| (spacing / other).max(other / spacing) > 1.001 * MAX_SPACING_RATIO;
    if let Some(other) = others.iter().map(|other| other.liquid.spacing).find(differs) {
        let cause = format!(
            "of {spacing} must be within a factor of {MAX_SPACING_RATIO} of every other liquid's, but one has {other}"
        );
        return Err(Error::invalid("spacing", cause));
    }
    if Sieve::of(sources.iter().copied()).len() > MAX_KINDS {
        return Err(Error::invalid(
            "layer",
            format!("and `ignores` may differ in only {MAX_KINDS} ways among the liquids"),
        ));
    }
    let taken: usize = others.iter().map(|other| other.liquid.capacity()).sum();
    check_room(&last.liquid, Liquid::MAX_COUNT.saturating_sub(taken), "the other liquids leave room for no more")?;
    // `auto` leaves to the CPU what the device cannot hold.
    if setting == LiquidDevice::Gpu {
        let found = device::find(setting).map_err(Error::NoDevice)?;
        let is_mixed = others.iter().any(|other| other.spacing != last.spacing);
        let capacity = found.map_or(0, |device| device.capacity(is_mixed));
        check_room(&last.liquid, capacity.saturating_sub(taken), "the graphics device has room for no more")?;
    }
    Ok(())
}

fn check_room(liquid: &Liquid, room: usize, why: &str) -> Result<(), Error> {
    if let Some(limit) = liquid.tap.map(|tap| tap.limit).filter(|&limit| limit as usize > room) {
        return Err(Error::invalid("limit", format!("is {limit}, but {why} than {room} particles")));
    }
    match liquid.size.map(|size| check_cells("spacing", size, [liquid.spacing, 1.0], room)) {
        Some(Err(_)) if room == 0 => Err(Error::invalid("size", format!("cannot be filled, as {why} particles"))),
        Some(Err(Error::Invalid { key, cause })) => Err(Error::invalid(key, format!("{cause} ({why})"))),
        _ => Ok(()),
    }
}
