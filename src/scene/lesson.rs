//! What a scene asks of the lab: the variants to run side by side, and what they are to teach.

use super::format;
use crate::physics::{Choice, Settings};

/// One of the worlds that run side by side.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// What its view and its plots call it.
    pub label: String,
    /// All its settings, those that it takes from `[world]` included.
    pub settings: Settings,
}

impl Variant {
    /// The most that run side by side.
    pub const MAX: usize = 4;

    /// A variant with this label and these settings.
    pub fn new(label: impl Into<String>, settings: Settings) -> Self {
        Self { label: label.into(), settings }
    }

    /// A variant labelled by its solver, and by whatever else it changes in `base`.
    pub fn against(base: &Settings, settings: Settings) -> Self {
        let others = describe_changes(&settings, &Settings { solver: settings.solver, ..*base });
        Self::new(format!("{} {others}", settings.solver.name()).trim_end(), settings)
    }
}

/// The keys in which `settings` differs from `base`, as in `solver=lcp iterations=4`.
pub(crate) fn describe_changes(settings: &Settings, base: &Settings) -> String {
    let changes = format::changed_keys(settings, base).into_iter();
    changes.map(|(key, value)| format!("{key}={}", value.trim_matches('"'))).collect::<Vec<_>>().join(" ")
}

/// The `[lesson]` table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lesson {
    /// Why the variants differ.
    pub explanation: String,
    /// Something to try.
    pub exercise: String,
    /// What to expect.
    pub expect: String,
    /// The plot that shows it best.
    pub measure: Measure,
}

/// Something that the lab measures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Speed that gets nowhere, in m/s.
    #[default]
    Jitter,
    /// The deepest overlap, in metres.
    Penetration,
    /// The furthest that a body is from where it began, in metres.
    Drift,
    /// Kinetic and potential energy gained, in J.
    Energy,
    /// The widest gap in a joint, in metres.
    JointError,
    /// How many bodies have passed through a static one.
    Tunnelled,
    /// The wall time of a step, in milliseconds.
    StepTime,
}

impl Choice for Measure {
    const NAMED: &'static [(&'static str, Self)] = &[
        ("jitter", Self::Jitter),
        ("penetration", Self::Penetration),
        ("drift", Self::Drift),
        ("energy_change", Self::Energy),
        ("joint_error", Self::JointError),
        ("tunnelled", Self::Tunnelled),
        ("step_ms", Self::StepTime),
    ];
}
