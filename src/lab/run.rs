//! A scene being played in one or more variants, with its past and the ghost of its other future.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use super::state::{Options, RunState};
use super::timeline::Timeline;
use super::{Command, Lane, Readings, Record, Replay, equal_cost, report};
use crate::physics::{Error, LiquidDevice, Settings};
use crate::scene::{Keys, Lesson, Scene, Stage};

/// How many bytes the keyframes may take unless told: a small share of any desktop's memory.
pub(super) const DEFAULT_BUDGET: usize = 512_000_000;
/// A run of fewer seconds, such as one that a slider ends as it moves, does not displace the one before as the last run.
const SHORTEST_RUN: f64 = 0.5;

/// One to four variants of a scene in lockstep. Every step that it has taken can be reached again.
pub struct Run {
    scene: Scene,
    pub(super) timeline: Timeline,
    /// What followed before the last branch.
    ghost: Option<Timeline>,
    /// What the probes read before the last restart.
    last_run: Readings,
    options: Options,
    budget: usize,
}

impl Run {
    /// A run at step 0, already split if the scene has variants.
    pub fn new(scene: &Scene, threads: usize) -> Result<Self, Error> {
        Self::play(&Replay::from(scene.clone()), threads)
    }

    /// A run at step 0 of a recording, which its steps then follow.
    pub fn play(replay: &Replay, threads: usize) -> Result<Self, Error> {
        let Replay { scene, log, hashes } = replay.clone();
        let instruments = Arc::new(scene.tagged_instruments());
        let options = Options { threads, measuring: true, recording: false, instruments, studied: None };
        let timeline = Timeline::new(RunState::start(&scene)?, log, hashes, &options);
        Ok(Self { scene, timeline, ghost: None, last_run: Readings::default(), options, budget: DEFAULT_BUDGET })
    }

    /// The variants, of which there is at least one.
    pub fn lanes(&self) -> &[Lane] {
        &self.timeline.now.lanes
    }

    /// The first variant's stage.
    pub fn stage(&self) -> &Stage {
        self.lanes()[0].stage()
    }

    /// What it started from.
    #[cfg(feature = "app")]
    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    /// What its scene teaches.
    pub fn lesson(&self) -> Option<&Lesson> {
        self.scene.lesson.as_ref()
    }

    /// The step that it is at.
    pub fn steps(&self) -> u64 {
        self.timeline.now.step
    }

    /// The last step that has been recorded. Until it is reached, steps repeat the recording.
    pub fn end(&self) -> u64 {
        self.timeline.end()
    }

    /// The simulated time, in seconds.
    pub fn time(&self) -> f64 {
        self.timeline.now.time
    }

    /// Steps per second: the slowest variant's. A faster one takes several of its own in each.
    pub fn rate(&self) -> f64 {
        self.timeline.now.rate()
    }

    /// Applies a command. Before [`Run::end`] that branches, and what followed plays on as the ghost.
    ///
    /// A refused command changes nothing.
    pub fn apply(&mut self, command: Command) -> Result<(), Error> {
        let in_the_past = self.steps() < self.end();
        if self.is_no_op(&command, in_the_past) {
            return Ok(());
        }
        let mut commands = vec![command];
        if in_the_past {
            // The recorded release of the hand and the keys is about to be cut off, so release them now.
            let holds = self.lanes().iter().any(Lane::is_held);
            commands.splice(..0, holds.then_some(Command::Release(None)));
            commands.splice(..0, (!self.stage().held_keys().is_empty()).then_some(Command::HoldKeys(Keys::default())));
            let mut changed = self.timeline.now.clone();
            commands.iter().try_for_each(|command| changed.apply(command))?;
            let unchanged = std::mem::replace(&mut self.timeline.now, changed);
            self.ghost = Some(self.timeline.branch(unchanged));
            self.set_budget(self.budget);
        } else {
            self.timeline.now.apply(&commands[0])?;
        }
        commands.into_iter().for_each(|command| self.timeline.record(command));
        self.timeline.now.prepare(&self.options);
        if self.steps() == 0 {
            self.timeline.read_probes();
        }
        Ok(())
    }

    /// Whether a command is no change, and so must not branch. In the past, the hand and keys are the recording's.
    fn is_no_op(&self, command: &Command, in_the_past: bool) -> bool {
        match command {
            Command::MoveHand(_) | Command::Release(_) => in_the_past,
            Command::HoldKeys(keys) => in_the_past && keys.is_empty(),
            Command::Configure { variant, settings } => {
                self.lanes().get(*variant).is_some_and(|lane| lane.stage.world.settings() == settings)
            }
            _ => false,
        }
    }

    /// Takes one step. Returns a notice for each body lost, joint broken and variant diverged, and of a departure.
    pub fn step(&mut self) -> Vec<String> {
        let notices = self.timeline.advance(&self.options, self.timeline_budget());
        while !self.approach_ghost(self.steps()) {}
        notices
    }

    /// Goes to any step up to [`Run::end`].
    pub fn seek(&mut self, step: u64) {
        while !self.approach(step) {}
    }

    /// Does one step's worth of a [`Run::seek`], and returns whether that was the last.
    pub fn approach(&mut self, step: u64) -> bool {
        let step = step.min(self.end());
        self.timeline.approach(step, &self.options, self.timeline_budget()) & self.approach_ghost(step)
    }

    fn approach_ghost(&mut self, step: u64) -> bool {
        let share = self.timeline_budget();
        self.ghost.as_mut().is_none_or(|ghost| ghost.approach(step, &self.options, share))
    }

    /// Forgets all that happened but keeps the variants, so that one scene can be tried under several settings.
    pub fn restart(&mut self) -> Result<(), Error> {
        self.restart_from(self.scene.clone()).map(drop)
    }

    /// Restarts from another scene, and returns the run that it replaces.
    pub(super) fn restart_from(&mut self, scene: Scene) -> Result<Self, Error> {
        let scene = self.with_variants(scene, 0);
        let options = Options { instruments: Arc::new(scene.tagged_instruments()), ..self.options };
        let timeline = Timeline::new(RunState::start(&scene)?, Vec::new(), Vec::new(), &options);
        let last_run = if self.readings().end() < SHORTEST_RUN { &self.last_run } else { self.readings() }.clone();
        Ok(std::mem::replace(self, Self { scene, timeline, ghost: None, last_run, options, ..*self }))
    }

    /// Shows the present as `edit` would leave it, and logs nothing. The true present waits in `kept`, and a call with
    /// no edit must restore it before the run does anything else.
    #[cfg(feature = "app")]
    pub(super) fn preview_edit(&mut self, edit: Option<crate::scene::Edit>, kept: &mut Option<RunState>) {
        let now = &mut self.timeline.now;
        match edit {
            Some(edit) => {
                let mut previewed = kept.get_or_insert_with(|| now.clone()).clone();
                if previewed.apply(&Command::Edit(edit)).is_ok() {
                    *now = previewed;
                }
            }
            None => kept.take().into_iter().for_each(|present| *now = present),
        }
    }

    /// One variant's present state as a scene, which opens split as the run is. There is always a variant 0.
    pub fn to_scene(&self, variant: usize) -> Scene {
        let variant = variant.min(self.lanes().len() - 1);
        self.with_variants(self.lanes()[variant].stage.to_scene(), variant)
    }

    fn with_variants(&self, scene: Scene, main: usize) -> Scene {
        let lanes = self.lanes();
        let variants: Vec<_> = lanes.iter().map(Lane::variant).collect();
        let (settings, variants) = match variants.len() {
            _ if variants == self.scene.variants => (self.scene.settings, variants),
            1 => (variants[0].settings, Vec::new()),
            _ => (variants[main].settings, variants),
        };
        Scene { settings, variants, lesson: self.scene.lesson.clone(), ..scene }
    }

    /// The variants as they were at this step before the last branch. There are none before the branch's own step.
    pub fn ghost(&self) -> &[Lane] {
        self.ghost.as_ref().filter(|ghost| ghost.now.step == self.steps()).map_or(&[], |ghost| &ghost.now.lanes)
    }

    /// The ghost's measures, from the branch on.
    pub fn ghost_records(&self) -> &VecDeque<Record> {
        static NONE: VecDeque<Record> = VecDeque::new();
        self.ghost.as_ref().map_or(&NONE, |ghost| &ghost.records)
    }

    /// Stops simulating the ghost.
    pub fn dismiss_ghost(&mut self) {
        self.ghost = None;
    }

    /// The measures of each step since the last split, those ahead of the present included.
    pub fn records(&self) -> &VecDeque<Record> {
        &self.timeline.records
    }

    /// What the probes have read at each step, those ahead of the present included.
    pub fn readings(&self) -> &Readings {
        &self.timeline.readings
    }

    /// What they read in the ghost or, with none, before the last restart.
    pub fn earlier_readings(&self) -> &Readings {
        self.ghost.as_ref().map_or(&self.last_run, |ghost| &ghost.readings)
    }

    /// They are as a stage has them. A new probe is given as much of the past as half a second's work can reach.
    #[cfg(feature = "app")]
    pub(super) fn set_instruments(&mut self, instruments: crate::scene::Instruments) {
        self.options.instruments = Arc::new(instruments);
        self.prepare();
        if self.timeline.readings.keep_only(&self.options.instruments.probes) {
            let start = web_time::Instant::now();
            self.timeline.read_again(&self.options, self.timeline_budget(), || start.elapsed().as_secs_f32() < 0.5);
        }
    }

    /// Has every step find the forces on one body.
    #[cfg(feature = "app")]
    pub(super) fn set_studied(&mut self, body: Option<crate::scene::Tag>) {
        self.options.studied = body;
        self.prepare();
    }

    /// Writes [`Run::records`] as CSV, with a row for each step of each variant.
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let rows = self.records().iter().flat_map(|record| {
            let variants = self.timeline.labels.iter().zip(&record.measures);
            variants.map(|(label, measures)| (record.step, record.time, label.as_str(), *measures))
        });
        report::write_csv(rows, out)
    }

    /// Turns the measures on, as they are at first, or off. They change no result, and start afresh when turned on.
    pub fn set_measuring(&mut self, on: bool) {
        self.options.measuring = on;
        self.prepare();
    }

    /// Has every world note its sweeps and warm starts: see [`crate::physics::World::set_recording`].
    pub fn set_recording(&mut self, on: bool) {
        self.options.recording = on;
        self.prepare();
    }

    fn prepare(&mut self) {
        [&mut self.timeline]
            .into_iter()
            .chain(&mut self.ghost)
            .for_each(|timeline| timeline.now.prepare(&self.options));
    }

    /// Sets how many bytes the keyframes may take, 512 MB at first. With fewer, a seek takes longer.
    ///
    /// The start and the point of a branch are kept whatever the budget.
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
        let share = self.timeline_budget();
        for timeline in [&mut self.timeline].into_iter().chain(&mut self.ghost) {
            timeline.keyframes.thin(&timeline.now, share);
        }
    }

    fn timeline_budget(&self) -> usize {
        if self.ghost.is_some() { self.budget / 2 } else { self.budget }
    }

    /// An upper estimate of the bytes that the keyframes take.
    pub fn memory(&self) -> usize {
        [&self.timeline].into_iter().chain(&self.ghost).map(|timeline| timeline.keyframes.bytes()).sum()
    }

    /// The whole recording, up to [`Run::end`]. In place of `auto`, it names the device that its liquid ran on.
    pub fn replay(&self) -> Replay {
        let Timeline { log, hashes, chosen_device, .. } = &self.timeline;
        let mut replay = Replay { scene: self.scene.clone(), log: log.clone(), hashes: hashes.clone() };
        replay.scene.set_tagged_instruments(&self.options.instruments);
        chosen_device.iter().for_each(|device| replay.replace_device(LiquidDevice::Auto, *device));
        replay
    }

    /// The first step at which playback differed from the recording.
    pub fn departure(&self) -> Option<u64> {
        self.timeline.departure
    }

    /// Settings for each variant under which all take about as long as the slowest does. It times copies of them.
    pub fn equal_cost(&self) -> Vec<Settings> {
        equal_cost::balance(self.lanes())
    }
}

#[cfg(all(test, feature = "app"))]
pub(super) mod tests {
    use super::*;
    use crate::physics::{BodyDef, Shape};
    use crate::scene::SceneBody;

    /// Spawns a ball that moves along X.
    pub fn ball(name: &str, radius: f32, [x, y, z]: [f64; 3], speed: f32) -> Command {
        let def = BodyDef { velocity: glam::Vec3::X * speed, ..BodyDef::new(Shape::Sphere { radius }).at(x, y, z) };
        Command::Spawn(vec![SceneBody::new(name, def)].into())
    }

    pub fn stack_on_a_floor() -> Run {
        let text = r#"
            body = [{ kind = "static", shape = { type = "box", size = [40, 2, 40] }, position = [0, -1, 0] }]
            stack = [{ count = 3, shape = { type = "box", size = [1, 1, 1] } }]
        "#;
        Run::new(&Scene::parse(text, "stack").unwrap(), 1).unwrap()
    }
}
