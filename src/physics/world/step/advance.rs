//! The stages that move each awake body as the solver decided, unless a sweep stops it short.

use std::mem::offset_of;

use glam::{DVec3, Quat};

use crate::physics::body::{Bodies, Body, FAST_SHARE, Frame};
use crate::physics::collision::{Backstop, BroadPhase, ImpactPose};
use crate::physics::dynamics::Trajectory;
use crate::physics::error::{LossCause, MAX_SPEED};
use crate::physics::island::Plan;
use crate::physics::math::{Aabb, Spatial, flushed, rotation_by, rotation_vector};
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::parallel::{Shared, Spans, outputs};
use crate::physics::settings::{Ccd, Settings};
use crate::physics::solver::Solvers;
use crate::physics::world::inspect::SweptPath;
use crate::physics::world::{LostBody, World};

/// A task of this many bodies takes a few microseconds, which is long against handing it to a thread.
const BODIES_PER_TASK: usize = 128;
/// A world's activity is zero up to this many fast loose bodies, and full from this many.
const ACTIVE_BODIES: [f32; 2] = [48.0, 96.0];
/// It takes this many seconds to fall from full to zero, which is about what a pile takes to settle.
const CALMING_TIME: f32 = 2.0;

/// What one task found that only the main thread can act on.
#[derive(Default)]
pub(crate) struct Moves {
    stops: Vec<ImpactPose>,
    sweeps: Vec<SweptPath>,
    boxes: Vec<(u32, Aabb)>,
    lost: Vec<(u32, LossCause)>,
    any_drowsy: bool,
    /// How many loose bodies moved further than their margins cover.
    active: u32,
}

/// A body's velocity and displacement, and whether a whole solve found them.
type Motion = ([Spatial; 2], bool);

struct Mover<'a> {
    settings: &'a Settings,
    time_step: f32,
    activity: f32,
    solvers: &'a Solvers,
    broad_phase: &'a BroadPhase,
}

/// The awake bodies mostly lie side by side. Fetches the first `bytes` of one that is a few on.
fn prefetch_neighbour(body: *const Body, frame: *const Frame, bytes: usize) {
    prefetch_bytes(body.wrapping_add(3), 0..bytes);
    prefetch(frame.wrapping_add(3));
}

/// The awake bodies of one task, with their slots.
fn share<'a>(awake: &'a [u32], plan: &'a Plan, task: usize) -> impl Iterator<Item = (u32, u32)> + 'a {
    let start = task * BODIES_PER_TASK;
    awake[start..].iter().copied().zip(plan.slots[start..].iter().copied()).take(BODIES_PER_TASK)
}

/// Where a body has got to and its velocity, without what its locks forbid.
#[cold]
fn held(body: &Body, frame: &Frame, (center, rotation, velocity): (DVec3, Quat, Spatial)) -> (DVec3, Quat, Spatial) {
    let locks = body.traits().locks;
    let turn =
        || rotation_vector((rotation * frame.rotation.conjugate()).as_dquat()).as_vec3a() * locks.freedom().angular();
    let rotation = match locks.turns() {
        2 => (rotation_by(turn()) * frame.rotation).normalize(),
        3 => frame.rotation,
        _ => rotation,
    };
    (
        DVec3::select(glam::Vec3::from(locks.freedom().linear()).cmpeq(glam::Vec3::ZERO), frame.center, center),
        rotation,
        locks.masked(velocity),
    )
}

impl World {
    /// The backstop: finds each fast body whose solved path still meets an obstacle.
    pub(super) fn sweep_fast_bodies(&mut self, kinematic_reach: f32) {
        let Self { settings, bodies, broad_phase, filter, .. } = self;
        if settings.ccd != Ccd::Toi {
            return;
        }
        let mover = Mover::new(settings, bodies, &self.solvers.0, broad_phase);
        let backstop = Backstop { bodies, broad_phase, filter, kinematic_reach };
        let moves = outputs(&mut self.moves.0, bodies.awake.len().div_ceil(BODIES_PER_TASK));
        self.pool.run((0..moves.len(), Shared::new(moves)), |(task, moves)| {
            for (index, slot) in share(&bodies.awake, &self.plan, task) {
                let (body, frame) = bodies.get(index);
                let motion @ (solved, is_whole) = mover.motion(slot);
                if frame.is_dynamic() && (self.sweeps.is_some() || backstop.is_near(frame, solved, mover.time_step)) {
                    let unconstrained = self.contact_colours.count(index) == 0 && !body.jointed;
                    let path = mover.path(index, body, frame, motion);
                    let stop = if is_whole { None } else { backstop.sweep(&path, unconstrained) };
                    if self.sweeps.is_some() && backstop.is_fast(&path) {
                        let [from, to] = [frame, &path.frame_at(1.0)].map(|frame| body.pose(frame));
                        moves.sweeps.push(SweptPath { body: bodies.id(index), from, to, struck: stop.is_some() });
                    }
                    moves.stops.extend(stop);
                }
            }
        });
    }

    /// Returns whether any body is ready to sleep.
    pub(super) fn move_bodies(&mut self) -> bool {
        let Self { settings, broad_phase, pool, plan, .. } = self;
        let mover = Mover::new(settings, &self.bodies, &self.solvers.0, broad_phase);
        let awake = &self.bodies.awake;
        let moves = outputs(&mut self.moves.0, awake.len().div_ceil(BODIES_PER_TASK));
        let states = Spans::new(&mut self.bodies.states, awake, BODIES_PER_TASK);
        let frames = Spans::new(&mut self.bodies.frames, awake, BODIES_PER_TASK);
        let bytes = if settings.sleep { size_of::<Body>() } else { offset_of!(Body, mass) };
        let tasks = ((0..moves.len(), Shared::new(moves)), (states, frames));
        pool.run(tasks, |((task, moves), ((start, states), (_, frames)))| {
            moves.stops.reverse();
            for (index, slot) in share(awake, plan, task) {
                let place = index as usize - start;
                prefetch_neighbour(&states[place], &frames[place], bytes);
                let motion = mover.motion(slot);
                mover.advance(index, motion, &mut states[place], &mut frames[place], moves);
            }
        });

        self.lost.clear();
        if let Some(sweeps) = &mut self.sweeps {
            sweeps.clear();
            sweeps.extend(moves.iter_mut().flat_map(|moves| moves.sweeps.drain(..)));
        }
        let mut any_drowsy = false;
        let active: u32 = moves.iter_mut().map(|moves| std::mem::take(&mut moves.active)).sum();
        let present = (active as f32 - ACTIVE_BODIES[0]) / (ACTIVE_BODIES[1] - ACTIVE_BODIES[0]);
        self.bodies.activity =
            present.max(self.bodies.activity - self.settings.time_step() / CALMING_TIME).clamp(0.0, 1.0);
        for moves in moves {
            moves.boxes.drain(..).for_each(|(index, bounds)| self.broad_phase.set_bounds(index, bounds));
            self.lost
                .extend(moves.lost.drain(..).map(|(index, cause)| LostBody { body: self.bodies.id(index), cause }));
            any_drowsy |= std::mem::take(&mut moves.any_drowsy);
        }
        self.broad_phase.refit();
        any_drowsy
    }

    /// Wakes and moves the sleeping bodies that a whole solve reached within this step.
    pub(super) fn move_struck_sleepers(&mut self) {
        let Self { settings, bodies, broad_phase, .. } = self;
        let moves = &mut outputs(&mut self.moves.0, 1)[0];
        for job in self.whole_solves.0.jobs().iter().filter(|job| job.is_done()) {
            let awake: usize =
                job.islands.iter().map(|&island| self.plan.islands[island as usize].bodies as usize).sum();
            for (&index, &motion) in job.bodies.iter().zip(&job.motions).filter(|_| awake < job.bodies.len()) {
                if bodies.is_asleep(index) {
                    let mover = Mover::new(settings, bodies, &self.solvers.0, broad_phase);
                    let (body, frame) = bodies.get_mut(index);
                    body.sleep_timer.restart();
                    mover.advance(index, (motion, true), body, frame, moves);
                }
            }
            job.bodies.iter().for_each(|&index| bodies.wake(index));
        }
        (moves.any_drowsy, moves.active) = (false, 0);
        moves.boxes.drain(..).for_each(|(index, bounds)| broad_phase.set_bounds(index, bounds));
        self.lost.extend(moves.lost.drain(..).map(|(index, cause)| LostBody { body: bodies.id(index), cause }));
        broad_phase.refit();
    }
}

impl<'m> Mover<'m> {
    fn new(settings: &'m Settings, bodies: &Bodies, solvers: &'m Solvers, broad_phase: &'m BroadPhase) -> Self {
        Self { settings, time_step: settings.time_step(), activity: bodies.activity, solvers, broad_phase }
    }

    fn motion(&self, slot: u32) -> Motion {
        let Solvers { velocities, displacements, is_whole, .. } = self.solvers;
        ([velocities[slot as usize], displacements[slot as usize]], is_whole.contains(slot))
    }

    #[inline(always)]
    fn path<'a>(&self, index: u32, body: &'a Body, frame: &'a Frame, motion: Motion) -> Trajectory<'a> {
        if !frame.is_dynamic() {
            return Trajectory::steady(index, (body, frame), self.time_step);
        }
        let ([velocity, displacement], is_whole) = motion;
        let (mut velocity, mut displacement) = (body.unlocked(velocity), body.unlocked(displacement));
        if self.settings.ccd == Ccd::Clamp {
            let limit = frame.speed_limit(self.settings);
            (velocity, displacement) = (velocity.slowed_to(limit), displacement.slowed_to(limit * self.time_step));
        }
        let is_integrated = is_whole || body.is_top(self.settings);
        Trajectory { index, body, frame, velocity, displacement, time_step: self.time_step, is_integrated }
    }

    fn advance(&self, index: u32, motion: Motion, body: &mut Body, frame: &mut Frame, moves: &mut Moves) {
        let path = self.path(index, body, frame, motion);
        let (center, rotation, velocity, angle) = match moves.stops.pop_if(|stop| stop.body == index) {
            Some(stop) => {
                (stop.center, stop.rotation, stop.velocity, stop.rotation.angle_between(frame.rotation) + 1e-3)
            }
            None => {
                let (rotation, spin) = path.turn(1.0);
                let center = frame.center + path.displacement.linear().as_dvec3();
                (center, rotation, Spatial::new(path.velocity.linear(), spin), path.angle())
            }
        };
        // A sweep that stopped it short knows nothing of its locks.
        let (center, rotation, velocity) = if body.is_ordinary() {
            (center, rotation, velocity)
        } else {
            held(body, frame, (center, rotation, velocity))
        };
        let travel = (center - frame.center).as_vec3a().length() + angle * frame.radius;
        let finite = (travel + (velocity.linear() + velocity.angular()).element_sum() + rotation.w).is_finite();
        if !finite || center.abs().max_element() > self.settings.bound {
            frame.drowsy = false;
            return moves.lost.push((index, if finite { LossCause::OutOfBounds } else { LossCause::NotFinite }));
        }
        (frame.center, frame.rotation) = (center, rotation);
        frame.travel += f64::from(travel);
        moves.active += u32::from(body.is_loose() && travel > FAST_SHARE * frame.margin());
        body.velocity = velocity.limited(MAX_SPEED).map(flushed);
        body.load = Spatial::ZERO;

        let predicted = body.predicted_move(frame, self.settings, self.activity);
        frame.fast = predicted.is_some();
        if frame.travel >= body.refit_at || frame.fast {
            let needed = body.contact_bounds(frame, predicted);
            let mut room = self.broad_phase.bounds(index).room_around(&needed);
            if room < 0.0 {
                let bounds = body.proxy_bounds(frame, &needed, self.time_step);
                room = bounds.room_around(&needed);
                moves.boxes.push((index, bounds));
            }
            body.refit_at = frame.travel + f64::from(room);
        }
        frame.drowsy = self.settings.sleep && body.sleep_timer.observe(frame, &velocity, self.time_step);
        moves.any_drowsy |= frame.drowsy;
    }
}
