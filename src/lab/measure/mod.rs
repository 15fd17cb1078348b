//! The measures of a world's quality. They are read from its state, and never from a solver's own books.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod jitter;
mod matter;
mod meter;
mod tunnelling;

use std::ops::{Index, IndexMut};

pub use self::meter::{Meter, normal_forces};
use crate::scene::Measure;

/// A value for each [`Measure`], in its unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measures([f32; Measure::ALL.len()]);

impl Index<Measure> for Measures {
    type Output = f32;

    fn index(&self, measure: Measure) -> &f32 {
        &self.0[measure as usize]
    }
}

impl IndexMut<Measure> for Measures {
    fn index_mut(&mut self, measure: Measure) -> &mut f32 {
        &mut self.0[measure as usize]
    }
}

impl Measure {
    /// Every measure, in the order of a scoreboard.
    pub(crate) const ALL: [Self; 7] =
        [Self::Jitter, Self::Penetration, Self::Drift, Self::Energy, Self::JointError, Self::Tunnelled, Self::StepTime];

    /// Its heading.
    pub fn title(self) -> &'static str {
        self.words()[0]
    }

    /// A sentence that defines it.
    pub(crate) fn meaning(self) -> &'static str {
        self.words()[2]
    }

    /// Its title, its unit, which is empty for a count, and its meaning.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Jitter => ["Jitter", "m/s", "Speed that gets nowhere, as a root mean square over the bodies."],
            Self::Penetration => ["Penetration", "m", "The deepest overlap between two bodies."],
            Self::Drift => ["Drift", "m", "The furthest that any body is from where it began."],
            Self::Energy => ["Energy change", "J", "Kinetic and potential energy gained since the start."],
            Self::JointError => ["Joint error", "m", "The furthest that any joint lets its body stray or twist."],
            Self::Tunnelled => ["Tunnelled", "", "How many bodies have passed through a static one."],
            Self::StepTime => ["Step time", "ms", "The wall time of a step, without that of measuring it."],
        }
    }

    /// Whether its values span many powers of ten, and are never negative.
    pub(crate) fn is_logarithmic(self) -> bool {
        !matches!(self, Self::Energy | Self::Tunnelled)
    }

    /// A value to three figures with its unit, such as `1.25 mm/s`.
    pub fn format(self, value: f32) -> String {
        let [_, unit, _] = self.words();
        let (value, unit) = match self {
            Self::Tunnelled => return format!("{value:.0}"),
            Self::StepTime => (f64::from(value) / 1e3, "s"),
            _ => (f64::from(value), unit),
        };
        let prefixes = [(1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ"), (1e-9, "n")];
        let Some((scale, prefix)) = prefixes.into_iter().find(|(scale, _)| value.abs() >= 0.9995 * scale) else {
            return "0".to_owned();
        };
        let decimals = [99.95, 9.995].into_iter().filter(|&limit| value.abs() / scale < limit).count();
        format!("{:.decimals$} {prefix}{unit}", value / scale)
    }
}
