//! What a scene asks of the lab: the variants to run side by side, and what they are to teach.

use crate::physics::{Choice, Settings, choice};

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

    /// Adds a number to its label if one of `others` has the same, so that rows of measures can be told apart.
    pub(crate) fn distinct_from(self, others: &[Self]) -> Self {
        let numbered = (2..).map(|number| format!("{} ({number})", self.label));
        let mut labels = [self.label.clone()].into_iter().chain(numbered);
        let label = labels.find(|label| others.iter().all(|other| other.label != *label));
        Self::new(label.unwrap_or_default(), self.settings)
    }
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

choice! {
    /// Something that the lab measures.
    Measure {
        /// Speed that gets nowhere, in m/s.
        Jitter = "jitter",
        /// The deepest overlap, in metres.
        Penetration = "penetration",
        /// The furthest that a body is from where it began, in metres.
        Drift = "drift",
        /// Kinetic and potential energy gained, in J.
        Energy = "energy_change",
        /// The widest gap in a joint, in metres.
        JointError = "joint_error",
        /// How many bodies have passed through a static one.
        Tunnelled = "tunnelled",
        /// The wall time of a step, in milliseconds.
        StepTime = "step_ms",
    }
}
