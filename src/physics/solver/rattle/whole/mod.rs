//! Takes some islands through a step with every equation solved to the end. [`Whole::step`] is the whole algorithm.
//!
//! It works on its own copies, in double precision, so a step that it cannot finish changes nothing.

mod events;
mod impacts;
mod links;
mod nodes;
mod pairs;
mod phase;
mod point;
mod projection;
mod rounds;
mod substeps;

use glam::Vec3A;
use rustc_hash::FxHashMap;

use self::links::{Gearing, Link};
use self::nodes::{End, Node, Nodes};
use self::pairs::Pairs;
use self::phase::Phase;
use crate::physics::body::Bodies;
use crate::physics::collision::{BroadPhase, Filter, Manifold, PairTest};
use crate::physics::constraint::{Joint, JointLayout, Joints, MouseJoint};
use crate::physics::island::Plan;
use crate::physics::math::{DSpatial, Spatial};
use crate::physics::settings::Settings;
use crate::physics::solver::newton::{Meter, Newton, OutOfWork};

/// A substep is tried this many times, each shorter than the last, and then taken as it is.
const MAX_TRIES: u32 = 12;
/// No substep is cut to less than this share of a step. A bullet moves about one slop in it.
const LEAST_SHARE: f64 = 1e-6;
/// A substep is tried again if the forces that it finds need one this many times as short.
const STIFFNESS_MARGIN: f64 = 1.5;
/// A factorisation outlasts a move of this many radians, or radii.
const STILL_TURN: f64 = 1e-6;
/// A step that has spent this many times its pace becomes thrifty.
const AMPLE_PACES: u64 = 2;
/// A job that has grown is not begun unless it has this many ticks for each body.
const LEAST_BODY_WORK: u64 = 4000;

/// All that a whole solve reads of the world.
pub(crate) struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub joints: &'a Joints,
    pub manifolds: &'a [Manifold],
    pub plan: &'a Plan,
    pub broad_phase: &'a BroadPhase,
    pub filter: &'a Filter,
    pub pair_test: PairTest<'a>,
    pub mouse_joint: Option<&'a MouseJoint>,
    /// The move that the sweeps gave each slot.
    pub displacements: &'a [Spatial],
}

impl Surroundings<'_> {
    /// The steady velocity that takes a body, or the world, where it is going in this step.
    fn given_velocity(&self, body: u32) -> Spatial {
        match self.plan.slot_of(body, self.bodies) {
            Some(slot) => self.displacements[slot] * self.settings.rate as f32,
            None => self.bodies.states.get(body as usize).map_or(Spatial::ZERO, |body| body.velocity),
        }
    }
}

/// Why a whole solve did not finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    OutOfWork,
    /// A member came to touch this body of another island.
    Met(u32),
}

impl From<OutOfWork> for Stop {
    fn from(_: OutOfWork) -> Self {
        Self::OutOfWork
    }
}

/// Some bodies to take through the step, and then the result.
#[derive(Default)]
pub(crate) struct Job {
    pub bodies: Vec<u32>,
    /// The plan's islands among them. Any other body is asleep.
    pub islands: Vec<u32>,
    /// The ticks that it should spend on substeps, and the most that it may spend in all.
    pub pace: u64,
    pub allowance: u64,
    pub spent: u64,
    pub(super) outcome: Option<Result<(), Stop>>,
    /// Each body's velocity and displacement.
    pub motions: Vec<[Spatial; 2]>,
    pub forces: Vec<ManifoldForces>,
    pub joints: Vec<(u32, Joint)>,
}

impl Job {
    pub fn is_done(&self) -> bool {
        self.outcome == Some(Ok(()))
    }
}

pub(crate) struct ManifoldForces {
    pub id: u32,
    pub normal: [f32; 4],
    pub friction: Vec3A,
    pub torque: Vec3A,
    /// Of friction, which has changed if the pair began or ceased to slip.
    pub coefficient: f32,
}

#[derive(Default)]
pub(super) struct Whole {
    nodes: Nodes,
    links: Vec<Link>,
    gearings: Vec<Gearing>,
    /// A link for each pair of nodes that has one, if there are gearings.
    between: FxHashMap<[usize; 2], usize>,
    pairs: Pairs,
    newton: Newton,
    /// Seconds since the start of the step.
    time: f64,
    substeps: u32,
    pace: u64,
    /// The size of gravity, in m/s², and the error that a solve may leave, in m/s.
    gravity: f64,
    tolerance: f64,
    max_miss: f64,
    found: Vec<u32>,
}

impl Whole {
    pub fn run(&mut self, job: &mut Job, around: &Surroundings) {
        if job.spent > 0 && job.bodies.len() as u64 * LEAST_BODY_WORK > job.allowance {
            job.outcome = Some(Err(Stop::OutOfWork));
            return;
        }
        self.load(job, around);
        let outcome = self.step(around).map(|()| self.store(job, around));
        job.outcome = Some(outcome);
        job.spent = self.newton.meter.spent;
    }

    fn step(&mut self, around: &Surroundings) -> Result<(), Stop> {
        let step = around.settings.rate.recip();
        self.stand_still(around)?;
        self.project(around)?;
        while step - self.time > LEAST_SHARE * step {
            if (self.substeps == 0 && !self.links.is_empty()) || self.is_striking(self.is_thrifty()) {
                self.resolve_impacts(around)?;
            }
            let (substep, planned) = self.kick_and_drift(step - self.time, around)?;
            self.advance(substep, around)?;
            self.kick(substep, planned, around)?;
            self.substeps += 1;
        }
        Ok(())
    }

    /// The first half of a substep, as far as the first new touch. Returns its length, and what that would have been.
    fn kick_and_drift(&mut self, time_left: f64, around: &Surroundings) -> Result<(f64, f64), Stop> {
        let least = LEAST_SHARE / around.settings.rate;
        let fit = |longest: f64| time_left / (time_left / longest - 1e-6).ceil().max(1.0);
        let mut frequency = self.measure_stiffness();
        let mut planned = self.plan_substep(frequency, around);
        let mut substep = fit(planned);
        let mut follows_arcs = true;
        for tries_left in (0..MAX_TRIES).rev() {
            let converged = loop {
                self.pose(Phase::Position, substep, around);
                let converged = self.solve_along_arcs(substep, follows_arcs && tries_left > 0, around)?;
                if !(converged && self.break_a_joint(0.5 * planned)) {
                    break converged;
                }
            };
            self.keep_forces(0.5 * substep, around);
            let before = std::mem::replace(&mut frequency, self.measure_stiffness());
            if !converged {
                self.forget_forces();
            }
            if frequency > STIFFNESS_MARGIN * before.max(substep.recip()) && tries_left > 0 {
                planned = self.plan_substep(frequency, around);
                substep = substep.min(fit(planned));
                continue;
            }
            if !converged {
                // Straight lines lose some energy where arcs cannot be followed, and never gain any.
                follows_arcs = substep > self.shortest_substep(around);
                substep *= if follows_arcs { 0.5 } else { 1.0 };
                continue;
            }
            match self.first_touch(substep, around)? {
                Some(share) if tries_left > 0 && substep > least => substep = (share * substep).max(least),
                _ => break,
            }
        }
        for (node, &velocity) in self.nodes.all.iter_mut().zip(&self.newton.velocities) {
            node.acceleration = (velocity - node.velocity) * (2.0 / planned);
        }
        Ok((substep, planned))
    }

    /// Whether it has spent so much that only bounces are still taken at their own times.
    fn is_thrifty(&self) -> bool {
        self.newton.meter.spent > AMPLE_PACES * self.pace
    }

    /// The second half of a substep.
    fn kick(&mut self, substep: f64, planned: f64, around: &Surroundings) -> Result<(), Stop> {
        loop {
            self.pose(Phase::Velocity, substep, around);
            self.solve_linear(self.tolerance, around)?;
            if !self.break_a_joint(0.5 * planned) {
                break;
            }
        }
        for (node, &velocity) in self.nodes.all.iter_mut().zip(&self.newton.velocities) {
            node.note_acceleration((velocity - node.velocity) * (2.0 / planned));
        }
        self.keep_forces(0.5 * substep, around);
        self.take_velocities();
        Ok(())
    }

    /// Brings the contacts up to date for the places at which the step begins.
    fn stand_still(&mut self, around: &Surroundings) -> Result<(), Stop> {
        self.nodes.all.iter_mut().for_each(|node| node.drifted = node.velocity);
        self.pairs.test(&self.nodes, around, &mut self.newton.meter)?;
        self.advance(0.0, around)
    }

    /// Makes the finish of the drift the new start.
    fn advance(&mut self, substep: f64, around: &Surroundings) -> Result<(), Stop> {
        self.time += substep;
        let has_moved = |node: &Node| {
            let shift = node.places[1].center.distance(node.places[0].center);
            shift / node.radius() + 2.0 * node.turn().xyz().length() > STILL_TURN
        };
        if self.nodes.all.iter().any(has_moved) || self.pairs.all.iter().any(|pair| pair.finish.is_some()) {
            self.newton.invalidate();
        }
        self.pairs.advance(&self.nodes);
        self.links.iter_mut().for_each(|link| link.read_finish(&self.nodes));
        self.gearings.iter_mut().for_each(|gearing| gearing.advance(substep, &self.links, &self.nodes, around));
        for node in &mut self.nodes.all {
            (node.places[0], node.velocity) = (node.places[1], node.drifted);
        }
        self.links.iter_mut().for_each(Link::follow);
        self.check_outsiders()
    }

    fn load(&mut self, job: &Job, around: &Surroundings) {
        self.nodes.load(&job.bodies, around);
        self.links.clear();
        self.gearings.clear();
        self.found.clear();
        for &body in &job.bodies {
            for &id in around.joints.of_body(body) {
                let edge = around.joints.edges[id as usize];
                if body != edge.bodies[usize::from(around.bodies.is_dynamic(edge.bodies[1]))] {
                    continue;
                }
                if edge.layout == JointLayout::Transmission {
                    self.found.push(id);
                } else {
                    self.links.push(Link::new(id, &mut self.nodes, around));
                }
            }
        }
        if !self.found.is_empty() {
            self.between.clear();
            self.between.extend(self.links.iter().map(|link| link.nodes).zip(0..));
            let gearing = |id| Gearing::new(id, &mut self.links, &self.between, &mut self.nodes, around);
            self.gearings.extend(self.found.drain(..).filter_map(gearing));
        }
        let contacts =
            job.islands.iter().flat_map(|&island| around.plan.contacts_of(&around.plan.islands[island as usize]));
        self.pairs.load(contacts, &mut self.nodes, around);
        self.newton.reset();
        self.newton.meter = Meter { spent: job.spent, allowed: job.allowance };
        self.newton.max_stiffness = self.max_stiffness();
        (self.time, self.pace) = (0.0, job.pace);
        (self.substeps, self.tolerance) = (0, 0.0);
        self.gravity = around.settings.gravity.length().into();
    }

    fn store(&mut self, job: &mut Job, around: &Surroundings) {
        job.motions.clear();
        job.motions.extend(self.nodes.members().iter().map(|node| {
            let mut motions = [node.velocity, self.nodes.displacement(node, End::Start)];
            motions
                .iter_mut()
                .filter(|_| !around.settings.rotation)
                .for_each(|motion| motion.angular = glam::DVec3::ZERO);
            motions.map(DSpatial::as_single)
        }));
        job.forces.clear();
        self.pairs.store(&self.nodes, around, &mut job.forces);
        job.joints.clear();
        let peaks = |link: &Link| [if link.is_broken { f32::INFINITY } else { 0.0 }; 2];
        job.joints.extend(
            self.links.iter().filter_map(|link| Some((link.id?, Joint { peaks: peaks(link), ..link.smoothed }))),
        );
        job.joints.extend(self.gearings.iter().map(|gearing| gearing.stored(around)));
    }
}
