//! What a scene asks of the lab: the variants to run side by side, and what they are to teach.

use super::{SceneError, format, set_key};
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

    /// With a number if one of `others` has its label, so that rows of measures can be told apart.
    pub(crate) fn distinct_from(self, others: &[Self]) -> Self {
        let numbered = (2..).map(|number| format!("{} ({number})", self.label));
        let mut labels = [self.label.clone()].into_iter().chain(numbered);
        let label = labels.find(|label| others.iter().all(|other| other.label != *label));
        Self::new(label.unwrap_or_default(), self.settings)
    }
}

/// Overrides a key in variants of `base`. A label that told of the old value is replaced by one that is true.
pub(crate) fn override_variants(
    variants: &mut [Variant],
    base: &Settings,
    key: &str,
    value: &str,
) -> Result<(), SceneError> {
    let overridden = |mut settings| set_key(&mut settings, key, value).map(|()| settings);
    let new_base = overridden(*base)?;
    // The old value of the key, unless it is the new one too.
    let replaced = |old: &Settings| overridden(*old).map(|new| describe_changes(old, &new));
    let replaced = variants.iter().map(|variant| replaced(&variant.settings)).collect::<Result<Vec<_>, _>>()?;
    let sets_apart = replaced.iter().any(|old| *old != replaced[0]);
    for place in 0..variants.len() {
        let Variant { label, settings: old } = variants[place].clone();
        let new = overridden(old)?;
        let names_solver = new.solver != old.solver && label.to_lowercase().contains(old.solver.name());
        let is_untrue = new != old && (sets_apart || names_solver || label == Variant::against(base, old).label);
        variants[place].settings = new;
        if is_untrue {
            variants[place].label.clear();
            variants[place] = Variant::against(&new_base, new).distinct_from(variants);
        }
    }
    Ok(())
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
