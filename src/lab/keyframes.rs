//! Copies of a run at some of its steps, kept within a budget. Any other step is reached by replaying from one.

use super::state::RunState;

/// Steps between keyframes, until the budget thins them.
const INTERVAL: u64 = 30;
/// The most keyframes. More would make no seek noticeably quicker.
const MAX_COUNT: usize = 600;
/// Keyframes up to about this many seconds old are kept evenly, and older ones ever more sparsely.
const RECENT: f64 = 60.0;

/// States with their sizes in bytes, in step order. The first is never dropped, so every step can be reached.
pub(super) struct Keyframes(Vec<(RunState, usize)>);

impl Keyframes {
    pub fn new(first: &RunState) -> Self {
        Self(vec![(first.clone(), first.bytes())])
    }

    pub fn first_step(&self) -> u64 {
        self.0[0].0.step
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
        if now.step >= self.before(now.step).step + INTERVAL && self.0[0].1 + now.bytes() <= budget {
            self.thin(now, budget - now.bytes());
            self.0.insert(self.count_up_to(now.step), (now.clone(), now.bytes()));
        }
    }

    /// Drops keyframes until they fit: first the one that leaves the smallest gap relative to its distance from `now`.
    pub fn thin(&mut self, now: &RunState, budget: usize) {
        while self.0.len() >= MAX_COUNT || self.bytes() > budget {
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
