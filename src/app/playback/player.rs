//! The window's side of the simulation: what it has asked for, and what it is showing.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use web_time::Instant;

use super::{Throw, Variants};
use crate::lab::{Command, Control, DebugRequest, Hit, Overview, Playback, Run, SPEEDS, Simulation, Snapshot};
use crate::render::Ray;
use crate::scene::{Edit, Instruments, Keys, Stage};

pub struct Player {
    pub simulation: Simulation,
    /// What is on the screen, and how far through its motion. Picking uses the same.
    pub overview: Arc<Overview>,
    pub progress: f32,
    /// The overview's snapshot of the variant in focus.
    pub snapshot: Arc<Snapshot>,
    pub variants: Variants,
    paused: bool,
    speed: f64,
    /// The keys that the run has been told are down.
    held_keys: Keys,
    request: DebugRequest,
    /// Those that the run has been given, since it began.
    instruments: Option<Instruments>,
    /// The step that the timeline was dragged to, until the run has heard of it.
    sought: Option<u64>,
    /// Until this many controls are handled, overviews show a world whose handles are no longer valid.
    valid_from: u64,
}

impl Player {
    pub fn start(run: Run, paused: bool, wake: impl Fn() + Send + 'static) -> Self {
        let variants = Variants::new(&run);
        let simulation = Simulation::start(run, wake);
        let overview = simulation.overview();
        let mut player = Self {
            simulation,
            snapshot: overview.lanes[0].clone(),
            overview,
            progress: 1.0,
            variants,
            paused,
            speed: 1.0,
            held_keys: Keys::default(),
            request: DebugRequest::default(),
            instruments: None,
            sought: None,
            valid_from: 0,
        };
        player.set_paused(paused);
        player
    }

    /// Sends any change to the variants, and moves on to the newest overview.
    pub fn refresh(&mut self) {
        self.send_variants();
        self.overview = self.simulation.overview();
        self.progress = self.playback().progress(Instant::now());
        if self.playback().handled == self.simulation.sent() {
            self.variants.follow(&self.overview);
            self.sought = None;
        }
        self.snapshot = self.overview.lanes[self.focus()].clone();
    }

    pub fn send_variants(&mut self) {
        self.variants.take_commands().into_iter().for_each(|command| self.simulation.apply(command));
    }

    /// They know bodies and joints by the numbers of their tags.
    pub fn equip(&mut self, instruments: &Instruments) {
        if self.instruments.as_ref() != Some(instruments) {
            self.instruments = Some(instruments.clone());
            self.simulation.send(Control::SetInstruments(Box::new(instruments.clone())));
        }
    }

    pub fn playback(&self) -> Playback {
        self.overview.playback
    }

    pub fn focus(&self) -> usize {
        self.variants.focus.min(self.overview.lanes.len() - 1)
    }

    /// Whether the overview shows everything that has been asked for.
    pub fn is_up_to_date(&self) -> bool {
        self.playback().handled == self.simulation.sent() && self.playback().seeking.is_none()
    }

    /// The first body along a ray in one variant or, given none, in any.
    pub fn pick(&self, variant: Option<usize>, ray: Ray) -> Option<Hit> {
        let is_valid = self.playback().handled >= self.valid_from;
        let lanes = self.overview.lanes.iter().enumerate();
        let lanes = lanes.filter(|(index, _)| is_valid && variant.is_none_or(|variant| variant == *index));
        let hits = lanes.filter_map(|(_, lane)| lane.cast_ray(ray.origin, ray.direction, self.progress));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Lets go. The arc starts where the thing is by then, which no snapshot has shown yet.
    pub fn throw(&mut self, throw: Throw) {
        let focus = self.variants.focus;
        self.simulation.call(move |run| {
            let world = &stage_of(run, focus).world;
            let body = world.hand().and_then(|hand| world.body(hand.body)).map(|body| body.center_of_mass());
            let from = body.or(world.matter_hand().map(|[pinch, _]| pinch));
            run.apply(Command::Release(from.map(|from| throw.velocity(from, world.settings().gravity))))
        });
    }

    /// Shows what an edit would do, and holds time still until [`Control::EndSketch`] or any change to the run.
    pub fn sketch(&mut self, plan: impl FnOnce(&Stage) -> Edit + Send + 'static) {
        self.simulation.send(Control::Sketch(self.variants.focus, Box::new(plan)));
    }

    pub fn ask<T: Send + 'static>(&mut self, read: impl FnOnce(&Stage) -> T + Send + 'static) -> Receiver<T> {
        let focus = self.variants.focus;
        self.simulation.ask(move |run| read(stage_of(run, focus)))
    }

    pub fn is_paused(&self) -> bool {
        self.paused
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.simulation.send(Control::SetRunning(!paused));
    }

    /// Pauses, and sends a step, a step back or a seek.
    pub fn travel(&mut self, control: Control) {
        self.set_paused(true);
        self.sought = if let Control::Seek(step) = control { Some(step) } else { None };
        self.simulation.send(control);
    }

    /// The step that the run is at, or is on its way to.
    pub fn step(&self) -> u64 {
        self.sought.or(self.playback().seeking).unwrap_or(self.playback().step)
    }

    pub fn is_in_the_past(&self) -> bool {
        self.step() < self.playback().end
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
        self.simulation.send(Control::SetSpeed(self.speed));
    }

    pub fn request(&mut self, request: DebugRequest) {
        if std::mem::replace(&mut self.request, request) != request {
            self.simulation.send(Control::DebugRequest(request));
        }
    }

    /// Keys that are bound to nothing stay out of the run's log.
    pub fn hold_keys(&mut self, keys: Keys) {
        let keys = keys.iter().filter(|key| self.snapshot.bound_keys.contains(*key)).collect();
        if std::mem::replace(&mut self.held_keys, keys) != keys {
            self.simulation.apply(Command::HoldKeys(keys));
        }
    }

    pub fn is_driving(&self) -> bool {
        !self.held_keys.is_empty()
    }

    pub fn start_over(&mut self, control: Control) {
        self.simulation.send(control);
        self.valid_from = self.simulation.sent();
        self.held_keys = Keys::default();
        self.instruments = None;
    }
}

pub fn stage_of(run: &Run, variant: usize) -> &Stage {
    run.lanes().get(variant).map_or(run.stage(), |lane| lane.stage())
}
