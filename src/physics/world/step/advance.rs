//! The stages that move each awake body as the solver decided, unless a sweep stops it short.

use std::mem::offset_of;

use crate::physics::body::{Body, Frame};
use crate::physics::collision::{BroadPhase, ImpactPose, Sweeper};
use crate::physics::dynamics::Trajectory;
use crate::physics::error::{LossCause, MAX_SPEED};
use crate::physics::island::Plan;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::parallel::{Shared, Spans, outputs};
use crate::physics::settings::{Ccd, Settings};
use crate::physics::solver::Solvers;
use crate::physics::world::inspect::SweptPath;
use crate::physics::world::{LostBody, World};

/// A task of this many bodies takes a few microseconds, which is long against handing it to a thread.
const BODIES_PER_TASK: usize = 128;
/// A velocity below this many m/s is set to zero. Left to decay, it would become subnormal, and those are slow.
const NEGLIGIBLE_SPEED: f32 = 1e-12;

/// What one task found that only the main thread can act on.
#[derive(Default)]
pub(crate) struct Moves {
    stops: Vec<ImpactPose>,
    sweeps: Vec<SweptPath>,
    boxes: Vec<(u32, Aabb)>,
    lost: Vec<(u32, LossCause)>,
    any_drowsy: bool,
}

struct Mover<'a> {
    settings: &'a Settings,
    time_step: f32,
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

impl World {
    /// Continuous collision: finds where each fast body's path first meets an obstacle.
    pub(super) fn sweep_fast_bodies(&mut self, kinematic_reach: f32) {
        let Self { settings, bodies, broad_phase, filter, .. } = self;
        if settings.ccd != Ccd::Toi {
            return;
        }
        let mover = Mover { settings, time_step: settings.time_step(), solvers: &self.solvers.0, broad_phase };
        let sweeper = Sweeper { bodies, broad_phase, filter, kinematic_reach };
        let moves = outputs(&mut self.moves.0, bodies.awake.len().div_ceil(BODIES_PER_TASK));
        self.pool.run((0..moves.len(), Shared::new(moves)), |(task, moves)| {
            for (index, slot) in share(&bodies.awake, &self.plan, task) {
                let (body, frame) = bodies.get(index);
                prefetch_neighbour(body, frame, offset_of!(Body, mass));
                if frame.is_dynamic() {
                    let unconstrained = self.contact_colours.count(index) == 0 && !body.jointed;
                    let path = mover.path(index, body, frame, slot);
                    let stop = sweeper.sweep(&path, unconstrained);
                    if self.sweeps.is_some() && sweeper.is_fast(&path) {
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
        let mover = Mover { settings, time_step: settings.time_step(), solvers: &self.solvers.0, broad_phase };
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
                mover.advance(index, slot, &mut states[place], &mut frames[place], moves);
            }
        });

        self.lost.clear();
        if let Some(sweeps) = &mut self.sweeps {
            sweeps.clear();
            sweeps.extend(moves.iter_mut().flat_map(|moves| moves.sweeps.drain(..)));
        }
        let mut any_drowsy = false;
        for moves in moves {
            moves.boxes.drain(..).for_each(|(index, bounds)| self.broad_phase.set_bounds(index, bounds));
            self.lost
                .extend(moves.lost.drain(..).map(|(index, cause)| LostBody { body: self.bodies.id(index), cause }));
            any_drowsy |= std::mem::take(&mut moves.any_drowsy);
        }
        self.broad_phase.refit();
        any_drowsy
    }
}

impl Mover<'_> {
    fn path<'a>(&self, index: u32, body: &'a Body, frame: &'a Frame, slot: u32) -> Trajectory<'a> {
        if !frame.is_dynamic() {
            return Trajectory::steady(index, (body, frame), self.time_step);
        }
        let mut velocity = self.solvers.velocities[slot as usize];
        let mut displacement = self.solvers.displacements[slot as usize];
        if self.settings.ccd == Ccd::Clamp {
            let limit = frame.speed_limit(self.settings);
            (velocity, displacement) = (velocity.slowed_to(limit), displacement.slowed_to(limit * self.time_step));
        }
        Trajectory { index, body, frame, velocity, displacement, time_step: self.time_step }
    }

    fn advance(&self, index: u32, slot: u32, body: &mut Body, frame: &mut Frame, moves: &mut Moves) {
        let path = self.path(index, body, frame, slot);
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
        let travel = (center - frame.center).as_vec3a().length() + angle * frame.radius;
        let finite = (travel + (velocity.linear() + velocity.angular()).element_sum() + rotation.w).is_finite();
        if !finite || center.abs().max_element() > self.settings.bound {
            frame.drowsy = false;
            return moves.lost.push((index, if finite { LossCause::OutOfBounds } else { LossCause::NotFinite }));
        }
        (frame.center, frame.rotation) = (center, rotation);
        frame.travel += f64::from(travel);
        body.velocity = velocity
            .limited(MAX_SPEED)
            .zip(velocity, |speed, _| if speed.abs() < NEGLIGIBLE_SPEED { 0.0 } else { speed });
        body.load = Spatial::ZERO;

        let predicted = body.predicted_move(frame, self.settings, self.time_step);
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
