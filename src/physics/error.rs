//! What a world refuses, and the range checks behind it.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// The most that any component of a velocity may be, in m/s or rad/s. Its square times a mass still fits in an `f32`.
pub(crate) const MAX_SPEED: f32 = 1e6;

/// Why a world refused a request. A refused request changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range or not a number.
    #[error("`{key}` {cause}")]
    Invalid {
        /// The value's name, as a scene file spells it.
        key: &'static str,
        /// What is wrong, worded to follow the key.
        cause: String,
    },
    /// Liquid is to run on a GPU, and there is none to be had. The text says why.
    #[error("`liquid_device` is `gpu`, but {0}")]
    NoDevice(String),
    /// The handle's body has been removed.
    #[error("the body is not in this world")]
    NoSuchBody,
    /// The handle's joint has been removed, or has broken.
    #[error("the joint is not in this world")]
    NoSuchJoint,
    /// The handle's matter has been removed.
    #[error("the matter is not in this world")]
    NoSuchMatter,
    /// The handle's field has been removed.
    #[error("the field is not in this world")]
    NoSuchField,
}

impl Error {
    pub(crate) fn invalid(key: &'static str, cause: impl Into<String>) -> Self {
        Self::Invalid { key, cause: cause.into() }
    }
}

/// NaN is in no range, so it is refused too.
pub(crate) fn check_range<T: PartialOrd + Display>(
    key: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::invalid(key, format!("must be between {least} and {most}, but is {value}")))
}

/// Refuses a list of `things` that is empty or too long.
pub(crate) fn check_count(key: &'static str, count: usize, most: usize, things: &str) -> Result<(), Error> {
    let refusal = || Error::invalid(key, format!("must hold 1 to {most} {things}, but holds {count}"));
    (1..=most).contains(&count).then_some(()).ok_or_else(refusal)
}

pub(crate) fn check_components(key: &'static str, vector: glam::Vec3, limit: f32) -> Result<(), Error> {
    vector.to_array().into_iter().try_for_each(|value| check_range(key, value, -limit..=limit))
}

pub(crate) fn check_position(key: &'static str, position: glam::DVec3) -> Result<(), Error> {
    position.to_array().into_iter().try_for_each(|value| check_range(key, value, -10_000_000.0..=10_000_000.0))
}

pub(crate) fn check_rotation(rotation: glam::Quat) -> Result<(), Error> {
    if (1e-6..1e6).contains(&rotation.length()) {
        return Ok(());
    }
    Err(Error::invalid("rotation", "must be a finite quaternion that is not zero"))
}

/// Why a body or a piece of matter was taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LossCause {
    /// Its pose or velocity stopped being a number.
    NotFinite,
    /// It passed [`Settings::bound`](super::Settings::bound).
    OutOfBounds,
}
