//! Values that are in range, and yet ask for more substeps or finer particles than matter has.

use std::fmt;

/// A value that acts as another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shortfall {
    /// As a scene file spells it.
    pub key: &'static str,
    pub asked: f32,
    pub reached: f32,
    /// What would come nearer.
    pub remedy: &'static str,
}

impl Shortfall {
    pub fn of(key: &'static str, asked: f32, most: f32, remedy: &'static str) -> Option<Self> {
        (asked > most).then_some(Self { key, asked, reached: most, remedy })
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { key, asked, reached, remedy } = self;
        let (limit, further) = if asked > reached { ("most", "more") } else { ("least", "less") };
        let reached: f32 = format!("{reached:.2e}").parse().unwrap_or(*reached);
        write!(
            formatter,
            "`{key}` of {asked} acts as about {reached}, the {limit} that can be reached. {remedy} reaches {further}"
        )
    }
}
