//! Triggers: when something happens in a run, something else is done.

use glam::{DVec3, Vec3};

use super::{Key, Subject};
use crate::physics::Motor;

/// A `[[trigger]]` table. A body or a joint is known by its index in the scene's list.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// What sets it off.
    pub when: Condition,
    /// What it then does, in order.
    pub then: Vec<Reaction>,
    /// Whether it goes off only the first time.
    pub once: bool,
}

/// What sets a trigger off. Each is looked for after every step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each sentence describes its fields")]
pub enum Condition {
    /// A body comes into this sensor.
    Enters(usize),
    /// This key goes down.
    Key(Key),
    /// The run is `at` so many seconds, and again after `every` so many more.
    Time { at: f64, every: Option<f64> },
    /// The `probe` of that name rises above a `value` or, unless it `rises`, falls below it.
    Passes { probe: String, value: f64, rises: bool },
}

/// What a trigger does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each sentence describes its fields")]
pub enum Reaction {
    /// Gives a `joint` this `motor`.
    Motor { joint: usize, motor: Motor },
    /// Removes this joint.
    Release(usize),
    /// Adds a copy of a `body` as it began, or with another `position` or `velocity`.
    Spawn { body: usize, position: Option<DVec3>, velocity: Option<Vec3> },
    /// Sets off a blast `at` a place, as [`World::explode`](crate::physics::World::explode) does.
    Explode { at: Site, radius: f32, speed: f32 },
    /// Shows this text.
    Message(String),
}

/// Where a blast goes off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Site {
    /// A point in the world.
    Point(DVec3),
    /// Wherever this body's centre of mass then is.
    Body(usize),
}

impl Trigger {
    /// The most that a scene may have, and the most reactions of each.
    pub const MAX: usize = 256;
    /// A trigger stops once it has gone off this many times.
    pub const MAX_FIRINGS: u32 = 10_000;
    /// Triggers spawn nothing while this many of the bodies that they have spawned are there.
    pub const MAX_SPAWNED: usize = 500;

    /// Those of a blast unless they are given, in metres and m/s.
    pub(crate) const BLAST_RADIUS: f32 = 3.0;
    pub(crate) const BLAST_SPEED: f32 = 10.0;

    /// A message comes after this in the notices of a step.
    pub const SAYS: &str = "the scene says: ";

    /// One that goes off every time.
    pub fn new(when: Condition, then: Vec<Reaction>) -> Self {
        Self { when, then, once: false }
    }

    /// The name of its probe, if it has one.
    pub(crate) fn probe(&self) -> Option<&str> {
        if let Condition::Passes { probe, .. } = &self.when { Some(probe) } else { None }
    }

    pub(crate) fn subjects(&self) -> impl Iterator<Item = Subject> {
        let sensor = if let Condition::Enters(sensor) = self.when { Some(Subject::Body(sensor)) } else { None };
        self.then
            .iter()
            .filter_map(|reaction| reaction.clone().target().map(|(kind, number)| kind(*number)))
            .chain(sensor)
    }

    /// The same with other subjects. A reaction that is left with none goes, and so does a trigger that has no use.
    pub(crate) fn rebound(&self, subject: &impl Fn(Subject) -> Option<Subject>) -> Option<Self> {
        let renumber =
            |(kind, number): Target| subject(kind(*number)).and_then(Subject::number).map(|new| *number = new);
        let mut kept = self.clone();
        if let Condition::Enters(sensor) = &mut kept.when {
            renumber((Subject::Body, sensor))?;
        }
        kept.then.retain_mut(|reaction| reaction.target().is_none_or(|target| renumber(target).is_some()));
        (!kept.then.is_empty()).then_some(kept)
    }
}

/// A kind of subject, and its number.
type Target<'a> = (fn(usize) -> Subject, &'a mut usize);

impl Reaction {
    fn target(&mut self) -> Option<Target<'_>> {
        match self {
            Self::Motor { joint, .. } | Self::Release(joint) => Some((Subject::Joint, joint)),
            Self::Spawn { body, .. } | Self::Explode { at: Site::Body(body), .. } => Some((Subject::Body, body)),
            Self::Explode { .. } | Self::Message(_) => None,
        }
    }
}
