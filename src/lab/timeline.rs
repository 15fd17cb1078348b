//! One course of events: its commands, what was seen at each step, and a present that moves along it.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use super::command::TimedCommand;
use super::state::{Options, RunState};
use super::{Command, Lane, Measures, Readings};
use crate::physics::LiquidDevice;
use crate::scene::Variant;

/// The most records that are kept: over half an hour at 60 steps a second, in under 20 MB.
const MAX_RECORDS: usize = 131_072;
/// Steps between keyframes, until the budget thins them.
const KEYFRAME_INTERVAL: u64 = 30;
/// The most keyframes. More would make no seek noticeably quicker.
const MAX_KEYFRAMES: usize = 600;
/// Keyframes up to about this many seconds old are kept evenly, and older ones ever more sparsely.
const RECENT: f64 = 60.0;

/// What was measured after one step.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// How many steps had been taken.
    pub step: u64,
    /// The simulated time, in seconds.
    pub time: f64,
    pub(crate) measures: ArrayVec<Measures, { Variant::MAX }>,
}

impl Record {
    /// The measures of each variant.
    pub fn measures(&self) -> &[Measures] {
        &self.measures
    }
}

/// The present always follows from the first keyframe and the log, bit for bit.
#[derive(Default)]
pub(super) struct Timeline {
    pub now: RunState,
    pub log: Vec<TimedCommand>,
    /// One for each step that has been taken or recorded.
    pub hashes: Vec<u16>,
    pub keyframes: Keyframes,
    /// The measures since the last split.
    pub records: VecDeque<Record>,
    pub readings: Readings,
    /// The labels of the variants in `records`. The present may be from before their split.
    pub labels: Vec<String>,
    /// The furthest step that has been shown, so that passing over it again is not measured twice.
    seen: u64,
    /// The first step whose hash was not the recorded one.
    pub departure: Option<u64>,
    /// The device that `auto` has chosen for liquid.
    pub chosen_device: Option<LiquidDevice>,
}

impl Timeline {
    pub fn new(mut now: RunState, log: Vec<TimedCommand>, hashes: Vec<u16>, options: &Options) -> Self {
        now.prepare(options);
        let keyframes = Keyframes::new(&now);
        let labels = now.labels();
        let mut timeline = Self { now, log, hashes, keyframes, labels, ..Self::default() };
        timeline.catch_up(options);
        timeline.read_probes();
        timeline
    }

    pub fn end(&self) -> u64 {
        self.hashes.len() as u64
    }

    /// Logs a command that the present, which must be the end, has just taken.
    pub fn record(&mut self, command: Command) {
        if matches!(command, Command::Split { .. }) {
            self.records.clear();
        }
        self.labels = self.now.labels();
        let step = self.now.step;
        // A pointer reports far more often than the world steps, and only its last place counts.
        let is_move = |command: &Command| matches!(command, Command::MoveHand(_));
        self.log.pop_if(|last| last.step == step && is_move(&last.command) && is_move(&command));
        self.log.push(TimedCommand { step, command });
        self.now.applied = self.log.len();
    }

    /// Takes one step, and then the commands that were given after it.
    pub fn advance(&mut self, options: &Options, budget: usize) -> Vec<String> {
        let mut notices = self.now.advance(options.threads);
        let step = self.now.step;
        let hash = self.now.hash();
        // The new hash replaces the recorded one, so that a run that has departed is still recorded truly.
        match self.hashes.get_mut(step as usize - 1).map(|recorded| std::mem::replace(recorded, hash)) {
            None => self.hashes.push(hash),
            Some(recorded) if recorded != hash && self.departure.is_none() => {
                self.departure = Some(step);
                notices.push(format!("playback departs from the recording at step {step}"));
            }
            Some(_) => {}
        }
        self.chosen_device = self.now.lanes.iter().find_map(|lane| lane.totals.chosen_device).or(self.chosen_device);
        if step > self.seen && options.measuring {
            if self.records.len() == MAX_RECORDS {
                self.records.pop_front();
            }
            let measures = self.now.lanes.iter().map(Lane::measures).collect();
            self.records.push_back(Record { step, time: self.now.time, measures });
        }
        self.read_probes();
        self.keyframes.offer(&self.now, budget);
        self.catch_up(options);
        self.seen = self.seen.max(step);
        notices
    }

    pub fn read_probes(&mut self) {
        for (variant, Lane { stage, .. }) in self.now.lanes.iter().enumerate() {
            let probes = &stage.instruments.probes;
            if !probes.is_empty() {
                self.readings.record((self.now.step, self.now.time), variant, probes, &stage.readings());
            }
        }
    }

    /// Takes the steps that have been shown again, the latest stretch first, so that new probes have a past.
    #[cfg(feature = "app")]
    pub fn read_again(&mut self, options: &Options, budget: usize, has_time: impl Fn() -> bool) {
        let present = std::mem::take(&mut self.now);
        let mut end = Some(self.seen);
        while let Some(last) = end.filter(|_| has_time()) {
            self.now = self.keyframes.before(last.saturating_sub(1)).clone();
            self.now.prepare(options);
            self.catch_up(options);
            end = Some(self.now.step).filter(|first| (1..last).contains(first));
            if self.now.step == 0 {
                self.read_probes();
            }
            while self.now.step < last && has_time() {
                self.advance(options, budget);
            }
        }
        self.now = present;
    }

    fn catch_up(&mut self, options: &Options) {
        while let Some(entry) = self.log.get(self.now.applied).filter(|entry| entry.step <= self.now.step) {
            // A run that has departed may have lost the body that a command names.
            if self.now.apply(&entry.command).is_ok() && matches!(entry.command, Command::Split { .. }) {
                self.now.prepare(options);
                if self.now.step > self.seen {
                    self.records.clear();
                }
            }
            if self.now.step >= self.seen {
                self.labels = self.now.labels();
            }
            self.now.applied += 1;
        }
    }

    /// Jumps to a keyframe or takes a step, whichever brings `step` nearer. Returns whether it is there.
    pub fn approach(&mut self, step: u64, options: &Options, budget: usize) -> bool {
        let keyframe = self.keyframes.before(step);
        // A ghost has no steps before its first keyframe.
        let step = step.max(keyframe.step);
        if step < self.now.step || keyframe.step > self.now.step {
            self.now = keyframe.clone();
            self.now.prepare(options);
            self.catch_up(options);
        } else if step > self.now.step {
            self.advance(options, budget);
        }
        self.now.step == step
    }

    /// Cuts off the future, and returns it as a timeline that carries on from `present`.
    pub fn branch(&mut self, present: RunState) -> Self {
        let step = present.step;
        let future = Self {
            keyframes: self.keyframes.split_after(&present),
            log: self.log.clone(),
            hashes: self.hashes.clone(),
            labels: self.labels.clone(),
            records: self.records.split_off(self.records.partition_point(|record| record.step <= step)),
            readings: self.readings.clone(),
            seen: std::mem::replace(&mut self.seen, step),
            departure: self.departure,
            chosen_device: self.chosen_device,
            now: present,
        };
        self.log.truncate(future.now.applied);
        self.hashes.truncate(step as usize);
        self.readings.truncate((step, future.now.time));
        self.departure = self.departure.filter(|&departure| departure <= step);
        future
    }
}

/// Copies of a run at some of its steps, kept within a budget. Any other step is reached by replaying from one.
///
/// They are in step order, with their sizes in bytes. The first is never dropped, so every step can be reached.
#[derive(Default)]
pub(super) struct Keyframes(Vec<(RunState, usize)>);

impl Keyframes {
    pub fn new(first: &RunState) -> Self {
        Self(vec![(first.clone(), first.bytes())])
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|(_, bytes)| bytes).sum()
    }

    /// The last at or before `step`, or else the first.
    pub fn before(&self, step: u64) -> &RunState {
        &self.0[self.count_up_to(step).saturating_sub(1)].0
    }

    fn count_up_to(&self, step: u64) -> usize {
        self.0.partition_point(|(state, _)| state.step <= step)
    }

    /// Keeps a copy of `now` if one is due and can fit.
    pub fn offer(&mut self, now: &RunState, budget: usize) {
        if now.step >= self.before(now.step).step + KEYFRAME_INTERVAL && self.0[0].1 + now.bytes() <= budget {
            self.thin(now, budget - now.bytes());
            self.0.insert(self.count_up_to(now.step), (now.clone(), now.bytes()));
        }
    }

    /// Drops keyframes until they fit: first the one that leaves the smallest gap relative to its distance from `now`.
    pub fn thin(&mut self, now: &RunState, budget: usize) {
        while self.0.len() >= MAX_KEYFRAMES || self.bytes() > budget {
            let time = |index: usize| self.0.get(index).map(|(state, _)| state.time);
            let loss = |&index: &usize| {
                let (earlier, own) = (self.0[index - 1].0.time, self.0[index].0.time);
                (time(index + 1).unwrap_or(own.max(now.time)) - earlier) / (RECENT + (now.time - own).abs())
            };
            let Some(index) = (1..self.0.len()).min_by(|a, b| loss(a).total_cmp(&loss(b))) else { return };
            self.0.remove(index);
        }
    }

    /// Takes away those after `from`, and returns them with `from` as their first.
    pub fn split_after(&mut self, from: &RunState) -> Self {
        let mut later = Self::new(from);
        later.0.extend(self.0.drain(self.count_up_to(from.step)..));
        later
    }
}
