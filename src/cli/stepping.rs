//! Taking steps with no window: a progress bar, warnings, and the time that they take.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Failure, console};
use crate::lab::{Lane, Replay, Run};
use crate::scene::Trigger;

/// More is taken for a slip of the keyboard.
pub(super) const MAX_THREADS: u16 = 256;
/// A scene with no floor can lose thousands of bodies. Past this many notices, they are only counted.
const MAX_NOTICES: usize = 20;

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS.into())
}

/// A run that keeps no measures and no keyframes.
pub(super) fn bare_run(replay: &Replay, path: &Path, threads: usize) -> Result<Run, Failure> {
    let mut run = Run::play(replay, threads).map_err(|error| Failure::unbuildable(path, &error))?;
    run.set_measuring(false);
    run.set_budget(0);
    Ok(run)
}

/// What can be simulated: one world that keeps no past, or a run with its commands and variants.
pub(super) trait Steppable {
    fn step(&mut self) -> Vec<String>;
    /// A variant or, before a split, the last that there is.
    fn lane(&self, variant: usize) -> &Lane;
}

impl Steppable for Lane {
    fn step(&mut self) -> Vec<String> {
        self.advance(self.stage().world.settings().rate)
    }

    fn lane(&self, _: usize) -> &Lane {
        self
    }
}

impl Steppable for Run {
    fn step(&mut self) -> Vec<String> {
        self.step()
    }

    fn lane(&self, variant: usize) -> &Lane {
        &self.lanes()[variant.min(self.lanes().len() - 1)]
    }
}

/// Takes `steps` steps, or fewer if `after_step` breaks off. Returns how many, and the time that they took.
pub(super) fn simulate<S: Steppable>(
    subject: &mut S,
    variant: usize,
    steps: u64,
    mut after_step: impl FnMut(u64, &S) -> Result<ControlFlow<()>, Failure>,
) -> Result<(u64, Duration), Failure> {
    let progress = console::progress_bar(steps);
    let mut taken = 0;
    let mut stepping = Duration::ZERO;
    let mut noticed = 0;
    while taken < steps {
        let start = Instant::now();
        let notices = subject.step();
        stepping += start.elapsed();
        taken += 1;
        for notice in notices.iter().take(MAX_NOTICES.saturating_sub(noticed)) {
            let kind = if notice.contains(Trigger::SAYS) { "" } else { "warning: " };
            progress.suspend(|| console::note(format_args!("{kind}step {taken}: {notice}")));
        }
        noticed += notices.len();
        progress.inc(1);
        if after_step(taken, subject)?.is_break() {
            break;
        }
    }
    progress.finish_and_clear();
    let totals = subject.lane(variant).totals;
    let counts = [totals.lost_bodies, totals.lost_points, totals.broken_joints];
    let fates = ["bodies were taken out", "points of matter were taken out", "joints broke"];
    for (count, fate) in counts.into_iter().zip(fates).filter(|(count, _)| *count > 0 && noticed > MAX_NOTICES) {
        console::note(format_args!("warning: {count} {fate} in all"));
    }
    Ok((taken, stepping))
}
