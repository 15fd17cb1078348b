//! The simulation thread: waits for a control or for the next step, and publishes overviews.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use glam::Vec3;
use web_time::Instant;

use super::clock::Clock;
use super::overview::Observer;
use super::run::DEFAULT_BUDGET;
use super::snapshot::Playback;
use super::state::RunState;
use super::{Command, DebugRequest, Heat, Lane, Overview, Run};
use crate::physics::{BodyKind, BodyRef, Error};
use crate::platform::tasks;
use crate::scene::error::quote;
use crate::scene::{Edit, Instruments, Scene, Stage};

/// Steps that are due run together for up to this long, and then share one overview.
const BATCH_TIME: Duration = Duration::from_millis(12);
/// At a high rate steps wait this long for others to join them, since no screen shows more overviews.
const SHORTEST_WAIT: Duration = Duration::from_millis(4);
/// A seek that takes longer shows how far it has come, and can be given another goal.
const SEEK_TIME: Duration = Duration::from_millis(150);

/// A run that nobody has looked at for this long waits. So a hidden or stalled window costs nothing,
/// and comes back to the scene that it left.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);

/// What the window sends. The thread handles these in order, between steps.
pub(crate) enum Control {
    Apply(Command),
    SetRunning(bool),
    SetSpeed(f64),
    DebugRequest(DebugRequest),
    /// They know bodies and joints by the numbers of their tags.
    SetInstruments(Box<Instruments>),
    Step,
    StepBack,
    Seek(u64),
    DismissGhost,
    /// Shows an edit without making it, and holds the clock. The edit is planned from this variant's true stage.
    Sketch(usize, Box<dyn FnOnce(&Stage) -> Edit + Send>),
    /// Any control that changes the run ends a sketch too.
    EndSketch,
    /// Starts again from a scene. With `true`, the run that this ends is kept for [`Control::UndoRestart`].
    Restart(Box<Scene>, bool),
    UndoRestart,
    Replace(Box<Run>),
    Read(Box<dyn FnOnce(&Run) + Send>),
    Change(Box<dyn FnOnce(&mut Run) + Send>),
}

/// The newest overview, and when one was last collected.
#[derive(Clone)]
pub(super) struct Latest(Arc<Mutex<(Arc<Overview>, Instant)>>);

impl Latest {
    pub fn new(overview: Overview) -> Self {
        Self(Arc::new(Mutex::new((Arc::new(overview), Instant::now()))))
    }

    pub fn collect(&self) -> Arc<Overview> {
        let (overview, collected) = &mut *self.lock();
        *collected = Instant::now();
        overview.clone()
    }

    fn is_watched(&self) -> bool {
        self.lock().1.elapsed() < IDLE_TIMEOUT
    }

    fn lock(&self) -> MutexGuard<'_, (Arc<Overview>, Instant)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Worker {
    run: Run,
    clock: Clock,
    running: bool,
    playback: Playback,
    observer: Observer,
    /// Measuring stays on from the first split, so that rewinding past it loses no meter.
    has_split: bool,
    /// The true present, while the run shows a sketch.
    unsketched: Option<RunState>,
    /// The run that a restart ended.
    ended: Option<Run>,
    latest: Latest,
    notices: Sender<String>,
}

impl Worker {
    pub fn new(run: Run, latest: Latest, notices: Sender<String>) -> Self {
        let mut worker = Self {
            clock: Clock::new(run.rate(), 1.0),
            run,
            running: false,
            playback: Playback::default(),
            observer: Observer::default(),
            has_split: false,
            unsketched: None,
            ended: None,
            latest,
            notices,
        };
        worker.sync_options();
        worker
    }

    pub async fn serve(mut self, inbox: &Receiver<Control>, wake: impl Fn()) {
        let mut last_tick = Instant::now();
        loop {
            let was_ticking = self.is_ticking();
            let until_next_step = self.clock.until_next_step().max(SHORTEST_WAIT);
            let wait = match self.playback.seeking {
                Some(_) => Duration::ZERO,
                None if was_ticking => until_next_step.saturating_sub(last_tick.elapsed()),
                None => IDLE_TIMEOUT / 8,
            };
            let first = match tasks::receive(inbox, wait).await {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            let has_changed = first.is_some() || self.playback.seeking.is_some();
            let handled = self.playback.handled;
            first.into_iter().chain(inbox.try_iter()).for_each(|control| self.handle(control));
            self.seek(SEEK_TIME);

            let now = Instant::now();
            let elapsed = now - std::mem::replace(&mut last_tick, now);
            let due = if was_ticking && self.is_ticking() { self.clock.advance(elapsed) } else { 0 };
            if due > 0 {
                self.step(due);
            }
            if due > 0 || has_changed || self.playback.handled != handled {
                self.publish();
                wake();
            }
        }
    }

    fn is_ticking(&self) -> bool {
        self.running
            && !self.playback.at_rest
            && self.unsketched.is_none()
            && self.playback.seeking.is_none()
            && self.latest.is_watched()
    }

    fn handle(&mut self, control: Control) {
        use Control::*;
        self.playback.handled += 1;
        let needs_present = matches!(control, Apply(_) | Change(_) | Sketch(..) | EndSketch | Step | Read(_));
        if !matches!(control, Sketch(..) | Read(_) | DebugRequest(_) | SetRunning(_) | SetSpeed(_)) {
            self.run.preview_edit(None, &mut self.unsketched);
        }
        if needs_present {
            self.seek(Duration::MAX);
        }
        match control {
            Apply(command) => {
                let outcome = self.run.apply(command);
                self.changed(outcome);
            }
            SetRunning(running) => self.running = running,
            SetSpeed(speed) => self.clock.set_speed(speed),
            DebugRequest(request) => self.observer.request = request,
            SetInstruments(instruments) => self.run.set_instruments(*instruments),
            Step => self.step(1),
            StepBack => {
                self.playback.seeking = Some(self.playback.seeking.unwrap_or(self.run.steps()).saturating_sub(1));
            }
            Seek(step) => self.playback.seeking = Some(step),
            DismissGhost => self.run.dismiss_ghost(),
            Sketch(variant, plan) => {
                let lanes = self.unsketched.as_ref().map_or(self.run.lanes(), |present| &present.lanes);
                let edit = plan(lanes.get(variant).unwrap_or(&lanes[0]).stage());
                self.run.preview_edit(Some(edit), &mut self.unsketched);
                self.playback.motion = None;
            }
            EndSketch => self.playback.motion = None,
            Change(change) => {
                change(&mut self.run);
                self.playback.motion = None;
                self.changed(Ok(()));
            }
            Restart(scene, keeps_old) => {
                let outcome = self.run.restart_from(*scene);
                let error = outcome.as_ref().err().cloned();
                if keeps_old {
                    self.ended = outcome.ok();
                    // Its commands give every step again, so it needs no keyframes while it waits.
                    self.ended.iter_mut().for_each(|ended| ended.set_budget(0));
                }
                self.start_over(error.map_or(Ok(()), Err));
            }
            UndoRestart => self.ended.take().into_iter().for_each(|run| self.replace(run)),
            Replace(run) => self.replace(*run),
            Read(read) => read(&self.run),
        }
        self.sync_options();
    }

    fn replace(&mut self, run: Run) {
        self.run = run;
        self.ended = None;
        self.run.set_budget(DEFAULT_BUDGET);
        self.clock = Clock::new(self.run.rate(), self.clock.speed());
        self.start_over(Ok(()));
    }

    fn start_over(&mut self, outcome: Result<(), Error>) {
        self.has_split = false;
        self.playback.seeking = None;
        self.observer.forget();
        self.changed(outcome);
    }

    fn changed(&mut self, outcome: Result<(), Error>) {
        self.playback.at_rest = false;
        // A command may name a body that was lost while the command was on its way.
        if let Some(error) = outcome.err().filter(|error| !matches!(error, Error::NoSuchBody | Error::NoSuchMatter)) {
            _ = self.notices.send(error.to_string());
        }
    }

    /// Follows the run, which a command, or a step of a recording, may have split or given a new rate.
    fn sync_options(&mut self) {
        self.has_split |= self.run.lanes().len() > 1;
        self.run.set_measuring(self.has_split || self.observer.request.heat == Some(Heat::Jitter));
        // It is always on, so that an overlay that is turned on while paused is right about the last step.
        self.run.set_recording(true);
        self.run.set_studied(self.observer.request.studied);
        self.clock.rate = self.run.rate();
    }

    fn seek(&mut self, limit: Duration) {
        let start = Instant::now();
        while let Some(step) = self.playback.seeking.filter(|_| start.elapsed() < limit) {
            self.playback.seeking.take_if(|_| self.run.approach(step));
            self.playback.at_rest = false;
            self.playback.motion = None;
            self.observer.jump();
            self.observer.after_step(&self.run);
            self.sync_options();
        }
    }

    fn step(&mut self, due: u32) {
        let start = Instant::now();
        self.observer.before_steps(&self.run);
        let mut taken = 0;
        while taken == 0 || taken < due && start.elapsed() < BATCH_TIME {
            let notices = self.run.step().into_iter().filter(|notice| !self.is_from_diverged_variant(notice));
            notices.for_each(|notice| _ = self.notices.send(notice));
            self.observer.after_step(&self.run);
            self.sync_options();
            taken += 1;
        }
        let is_idle = |lane: &Lane| {
            let world = &lane.stage().world;
            !lane.is_held()
                && !lane.stage().is_waiting()
                && world.all_matter().next().is_none()
                && world.bodies().all(is_still)
        };
        self.playback.at_rest =
            self.run.steps() == self.run.end() && self.run.lanes().iter().chain(self.run.ghost()).all(is_idle);
        self.playback.motion = Some((Instant::now(), self.clock.spend(taken, start.elapsed())));
    }

    /// A variant that has blown up is marked as such, and need not name each body that it loses.
    fn is_from_diverged_variant(&self, notice: &str) -> bool {
        let mut diverged = self.run.lanes().iter().filter(|lane| lane.diverged());
        diverged.any(|lane| notice.starts_with(&format!("in {}, ", quote(lane.label()))))
    }

    fn publish(&mut self) {
        let is_ticking = self.is_ticking();
        self.playback.slowed_to = self.clock.slowed_to().filter(|_| is_ticking);
        let overview = Arc::new(self.observer.capture(&self.run, self.playback, is_ticking));
        // The old overview is freed after the lock is released.
        let _old = std::mem::replace(&mut self.latest.lock().0, overview);
    }
}

fn is_still(body: BodyRef) -> bool {
    match body.kind() {
        BodyKind::Dynamic => body.is_asleep(),
        BodyKind::Static => true,
        BodyKind::Kinematic => body.velocity() == Vec3::ZERO && body.angular_velocity() == Vec3::ZERO,
    }
}
