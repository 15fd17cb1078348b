//! Values that are valid alone, and yet ask for more substeps or finer particles than matter has.

use std::fmt;

use super::error::Error;

/// A value that cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortfall {
    /// As a scene file spells it.
    key: &'static str,
    asked: f32,
    /// The least and the most that can be.
    range: [f32; 2],
    /// What would come nearer.
    remedy: &'static str,
}

impl Shortfall {
    /// Brings `value` into the range, whose ends are rounded so that they can be typed. Returns what it was short of.
    pub fn clamp(key: &'static str, value: &mut f32, [least, most]: [f32; 2], remedy: &'static str) -> Option<Self> {
        let range = [least, most.max(least)].map(|end| format!("{end:.2e}").parse().unwrap_or(end));
        let asked = std::mem::replace(value, value.clamp(range[0], range[1]));
        (asked != *value).then_some(Self { key, asked, range, remedy })
    }

    pub fn refusal(&self) -> Error {
        let Self { key, asked, range: [least, most], remedy } = self;
        Error::invalid(key, format!("must be between {least} and {most} to be reached, but is {asked}. {remedy}"))
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, asked, range: [least, most], remedy } = self;
        let (reached, limit) = if asked > most { (most, "most") } else { (least, "least") };
        write!(formatter, "`{key}` of {asked} acts as about {reached}, the {limit} that can be reached. {remedy}")
    }
}
