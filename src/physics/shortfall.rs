//! Values that are in range, and yet ask for more substeps than matter may take.

use std::fmt;

/// A value that acts as a smaller one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortfall {
    /// As a scene file spells it.
    pub key: &'static str,
    pub asked: f32,
    pub most: f32,
    /// What would raise the most.
    pub remedy: &'static str,
}

impl Shortfall {
    pub fn of(key: &'static str, asked: f32, most: f32, remedy: &'static str) -> Option<Self> {
        (asked > most).then_some(Self { key, asked, most, remedy })
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, asked, most, remedy } = self;
        let most: f32 = format!("{most:.2e}").parse().unwrap_or(*most);
        write!(
            formatter,
            "`{key}` of {asked} acts as about {most}, the most that can be reached. {remedy} reaches more"
        )
    }
}
