//! Runs one scene under several settings, one after another, and sums up each.

use super::command::TimedCommand;
use super::lane::Totals;
use super::{Lane, Measure, Measures, Meter, Replay, equal_cost};
use crate::physics::{BodyKind, Error, World};
use crate::scene::{Scene, SceneError, Variant, describe_changes, set_key};

/// A longer run keeps only evenly spaced steps, no more than this many.
const MAX_SERIES: u64 = 100_000;
/// Costs are equalled after one part in this many of the run, when what is going to fall has landed.
const SETTLING_DIVISOR: u64 = 4;

/// One of the things to compare.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// Its label and settings.
    pub variant: Variant,
    /// In a sweep, the label of the variant that is swept, and this entry's value of the key.
    pub swept: Option<(String, String)>,
}

impl From<Variant> for Entry {
    fn from(variant: Variant) -> Self {
        Self { variant, swept: None }
    }
}

impl Entry {
    /// One entry for each value of a `[world]` key.
    pub fn sweep(variant: &Variant, key: &str, values: &[String]) -> Result<Vec<Self>, SceneError> {
        let entry = |value: &String| {
            let mut own = Variant::new(format!("{} {key}={value}", variant.label).trim_start(), variant.settings);
            set_key(&mut own.settings, key, value)?;
            Ok(Self { variant: own, swept: Some((variant.label.clone(), value.clone())) })
        };
        values.iter().map(entry).collect()
    }
}

/// How one entry did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What was run.
    pub entry: Entry,
    /// The mean jitter of the second half, the worst penetration and joint error, the mean step time, and the
    /// rest as they ended. If it blew up, they end at that step.
    pub summary: Measures,
    /// Steps, with the measures after them.
    pub series: Vec<(u64, Measures)>,
    /// The step at which it blew up, and why it is taken to have.
    pub divergence: Option<(u64, &'static str)>,
    /// How many bodies were taken out.
    pub lost_bodies: usize,
    /// How many points of matter were taken out.
    pub lost_points: usize,
    /// How many bodies ended lower than they began by more than their own radius.
    pub fallen: usize,
    /// The step from which every dynamic body slept to the end, with no jitter and at next to no cost.
    pub asleep_from: Option<u64>,
}

/// A scene, and how each entry has done on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The scene.
    pub scene: Scene,
    /// How many steps to run, at the scene's rate. An entry at another rate covers the same time.
    pub steps: u64,
    /// How many threads each step uses.
    pub threads: usize,
    /// The outcomes, in the order in which they were run.
    pub outcomes: Vec<Outcome>,
    input: Vec<TimedCommand>,
}

impl Comparison {
    /// Every entry will be given the replay's spawns, grabs and keys, but not its changes of settings.
    pub fn new(replay: Replay, steps: u64, threads: usize) -> Self {
        Self { input: replay.at_scene_rate().0, scene: replay.scene, steps, threads, outcomes: Vec::new() }
    }

    /// Whether an outcome has the lowest value of a measure, among the runs in which that value is a merit.
    ///
    /// A run that blew up, lost something or let more fall than another has less left to measure. Jitter ranks only
    /// runs in which nothing fell, and energy none: what friction takes is not the solver's doing.
    pub(crate) fn is_best(&self, outcome: &Outcome, measure: Measure) -> bool {
        let is_intact = |run: &Outcome| run.divergence.is_none() && run.lost_bodies == 0 && run.lost_points == 0;
        let fewest = self.outcomes.iter().filter(|run| is_intact(run)).map(|run| run.fallen).min();
        let is_ranked = |run: &Outcome| match measure {
            Measure::Energy => false,
            Measure::Jitter => is_intact(run) && run.fallen == 0,
            _ => is_intact(run) && Some(run.fallen) == fewest,
        };
        let value = outcome.summary[measure];
        is_ranked(outcome)
            && self.outcomes.iter().filter(|run| is_ranked(run)).all(|run| value <= run.summary[measure])
            && self.outcomes.iter().any(|run| value < run.summary[measure])
    }

    /// Raises the iterations or substeps of each entry until it takes about as long as the slowest.
    pub fn equal_cost(&self, entries: &mut [Entry]) -> Result<(), Error> {
        let settle =
            |entry: &Entry| Ok(self.play(self.start(&entry.variant)?, self.steps / SETTLING_DIVISOR, |_, _| ()));
        let lanes = entries.iter().map(settle).collect::<Result<Vec<_>, Error>>()?;
        for (Entry { variant, .. }, settings) in entries.iter_mut().zip(equal_cost::balance(&lanes)) {
            let label = format!("{} {}", variant.label, describe_changes(&settings, &variant.settings));
            *variant = Variant::new(label.trim_end(), settings);
        }
        Ok(())
    }

    /// Runs one more entry, and calls `tick` after each step.
    pub fn add(&mut self, entry: Entry, mut tick: impl FnMut()) -> Result<(), Error> {
        let steps = self.steps;
        let stride = steps.div_ceil(MAX_SERIES).max(1);
        let mut lane = self.start(&entry.variant)?;
        lane.meter = Some(Meter::new(&lane.stage.world));
        let mut summary = Measures::default();
        let mut series = Vec::new();
        let mut divergence = None;
        let mut asleep_from = None;
        let (mut jitter, mut step_time) = (0.0, 0.0);
        let last = self.play(lane, steps, |step, lane| {
            let now = lane.measures();
            let before = std::mem::replace(&mut summary, now);
            for measure in [Measure::Penetration, Measure::JointError] {
                summary[measure] = now[measure].max(before[measure]);
            }
            jitter += if step > steps / 2 { f64::from(now[Measure::Jitter]) } else { 0.0 };
            step_time += f64::from(now[Measure::StepTime]);
            divergence = lane.divergence().map(|cause| (step, cause));
            asleep_from = is_asleep(&lane.stage.world).then(|| asleep_from.unwrap_or(step));
            series.extend((step % stride == 0 || step == steps || lane.diverged()).then_some((step, now)));
            tick();
        });
        if divergence.is_none() {
            summary[Measure::Jitter] = (jitter / (steps - steps / 2).max(1) as f64) as f32;
        }
        let taken = divergence.map_or(steps, |(step, _)| step);
        summary[Measure::StepTime] = (step_time / taken.max(1) as f64) as f32;
        let Totals { lost_bodies, lost_points, .. } = last.totals;
        let fallen = last.meter.map_or(0, |meter| meter.fallen(&last.stage.world));
        let outcome = Outcome { entry, summary, series, divergence, lost_bodies, lost_points, fallen, asleep_from };
        self.outcomes.push(outcome);
        Ok(())
    }

    fn start(&self, variant: &Variant) -> Result<Lane, Error> {
        let mut lane = Lane::new(variant.label.clone(), self.scene.build_with(variant.settings)?);
        lane.stage.world.set_threads(self.threads);
        Ok(lane)
    }

    fn play(&self, mut lane: Lane, steps: u64, mut each: impl FnMut(u64, &Lane)) -> Lane {
        let mut input = self.input.iter().peekable();
        for step in 1..=steps {
            while let Some(entry) = input.next_if(|entry| entry.step < step) {
                // Under these settings, the body that it names may have been lost.
                _ = lane.apply(&entry.command);
            }
            lane.advance(self.scene.settings.rate);
            each(step, &lane);
            if lane.diverged() {
                break;
            }
        }
        lane
    }
}

/// Matter never sleeps.
fn is_asleep(world: &World) -> bool {
    let mut dynamic = world.bodies().filter(|body| body.kind() == BodyKind::Dynamic).peekable();
    world.all_matter().next().is_none() && dynamic.peek().is_some() && dynamic.all(|body| body.is_asleep())
}
