//! Rigid bodies as matter sees them, between the rigid solve and the move.
//!
//! A coupled body follows the velocity that the rigid solver planned for it, and matter adds to that in each substep:
//! `v = v_planned + Δv`, with `Δv += M⁻¹ Jᵀ p` for each impulse `p`. [`Coupling::react`] then lets the body's own
//! contacts and joints answer. So a light body responds at once, a supported one stays put, and any solver will do.
//!
//! A pass through the step is `begin`, then `push`, `react` and `advance` for each substep, then `end`.

use glam::{DVec3, Mat3A, Quat, Vec3A};

use super::supports::Supports;
use super::{Answer, Collider, LiquidLoad};
use crate::physics::body::{Bodies, STILL_VELOCITY_CHANGE};
use crate::physics::dynamics::InverseMass;
use crate::physics::math::{Aabb, Spatial, Transform, rotation_by};
use crate::physics::solver::Solvers;

#[derive(Clone, Copy)]
pub(crate) struct CoupledBody {
    /// Its index among the world's bodies.
    pub index: u32,
    pub inverse_mass: InverseMass,
    /// Its centre of mass and its rotation at the start of the step.
    pub start: (DVec3, Quat),
    /// The box of the world around it then, whichever way it is turned.
    pub bounds: Aabb,
    /// Its displacement from the start of the step to the start of this substep.
    pub moved: Spatial,
    /// Its velocity in this substep, without what matter adds.
    pub planned: Spatial,
    pub acceleration: Spatial,
    /// The distance from the centre of mass to its furthest point.
    pub radius: f32,
    /// The distance from the centre of mass to the furthest point that a turn can bring into a collision.
    pub swing: f32,
    /// The change of velocity that matter's impulses have made in this step, before its supports answered.
    pub pushed: Spatial,
    /// Its place in the rigid solver's results, if it is dynamic and awake.
    pub(super) slot: Option<u32>,
    /// At the start and at the end of the step.
    pub(super) velocities: [Spatial; 2],
    /// Over the whole step.
    pub(super) displacement: Spatial,
    pub(super) is_moved: bool,
    /// Whether a joint's spring acts on it, or on a body that it is jointed to.
    pub(super) is_sprung: bool,
    /// Whether cloth, a soft body, a balloon or a grain has pushed it.
    pub(super) is_leant_on: bool,
    /// In world axes.
    pub surface_velocity: Vec3A,
}

impl CoupledBody {
    pub fn is_dynamic(&self) -> bool {
        self.inverse_mass.linear.x > 0.0
    }

    /// Whether it turns and yet cannot be moved, as only a surface's brake does.
    fn is_brake(&self) -> bool {
        !self.is_dynamic() && self.inverse_mass.angular != Mat3A::ZERO
    }

    /// Its centre of mass and its axes after it has `moved`, as seen from `origin`.
    pub fn placement(&self, origin: DVec3, moved: &Spatial) -> Transform {
        let (center, rotation) = self.start;
        let translation = (center - origin).as_vec3a() + moved.linear();
        Transform { rotation: rotation_by(moved.angular()) * rotation, translation }
    }

    pub fn collider<'a>(&self, bodies: &'a Bodies, origin: DVec3, moved: &Spatial) -> Collider<'a> {
        Collider::new(bodies.get(self.index).0, self.placement(origin, moved))
    }

    /// The part of its surface's own velocity that lies along a face.
    #[inline]
    pub fn surface_slip(&self, normal: Vec3A) -> Vec3A {
        self.surface_velocity - normal * normal.dot(self.surface_velocity)
    }

    /// The furthest that its surface goes in a move.
    pub fn travel(&self, moved: &Spatial) -> f32 {
        moved.linear().length() + moved.angular().length() * self.swing
    }

    /// The inverse effective mass at the arm r along the unit vector n: `1/m + (r × n) · I⁻¹ (r × n)`.
    pub fn inverse_mass_at(&self, arm: Vec3A, direction: Vec3A) -> f32 {
        let lever = arm.cross(direction);
        direction.dot(self.inverse_mass.linear * direction) + lever.dot(self.inverse_mass.angular * lever)
    }

    /// The part of its change of velocity that is spread over the step, as gravity's is and an impact's is not.
    ///
    /// A spring's is too, however strong. That path ends at the last velocity, or a body that matter holds would keep the rest.
    pub(super) fn smooth_acceleration(&self, time_step: f32, gravity: f32) -> Spatial {
        if self.is_sprung {
            return (self.velocities[1] - self.displacement * time_step.recip()) * (2.0 / time_step);
        }
        let change = (self.velocities[1] - self.velocities[0]) * time_step.recip();
        let angular = change.angular().clamp_length_max(gravity / self.swing.max(0.01));
        Spatial::new(change.linear().clamp_length_max(gravity), angular)
    }
}

/// The bodies near any matter. The first is no body: it stands for all that cannot be pushed.
#[derive(Default)]
pub(crate) struct Coupling {
    pub bodies: Vec<CoupledBody>,
    /// The velocity Δv that this pass has added to each body, and how far that has moved it.
    pub added_velocities: Vec<Spatial>,
    pub added_moves: Vec<Spatial>,
    pub supports: Supports,
    /// For each body, the direction in which fixed things push it, or zero.
    pub support_normals: Vec<Vec3A>,
    /// The length of a substep of this pass, in seconds.
    pub substep: f32,
    /// For each of the world's bodies, its place in `bodies`, or 0.
    pub(super) places: Vec<u32>,
    pub(super) time_step: f32,
    pub(super) gravity: f32,
}

impl Coupling {
    pub fn place_of(&self, index: u32) -> Option<usize> {
        self.places.get(index as usize).map(|&place| place as usize).filter(|&place| place > 0)
    }

    pub fn begin(&mut self, substeps: u32) {
        let time_step = self.time_step;
        self.substep = time_step / substeps as f32;
        for body in &mut self.bodies {
            body.acceleration = body.smooth_acceleration(time_step, self.gravity);
            body.planned = body.displacement * time_step.recip() + body.acceleration * (self.substep - 0.5 * time_step);
            body.moved = Spatial::ZERO;
        }
        for twists in [&mut self.added_velocities, &mut self.added_moves] {
            twists.clear();
            twists.resize(self.bodies.len(), Spatial::ZERO);
        }
        self.supports.begin(self.substep);
    }

    #[inline]
    pub fn velocity(&self, body: usize) -> Spatial {
        self.bodies[body].planned + self.added_velocities[body]
    }

    /// A body's displacement from the start of the step to the end of this substep, as things stand.
    #[inline]
    pub fn predicted_move(&self, body: usize) -> Spatial {
        self.bodies[body].moved + self.velocity(body) * self.substep
    }

    /// Applies an impulse at `arm` from the centre of mass.
    #[inline]
    pub fn push(&mut self, body: usize, arm: Vec3A, impulse: Vec3A) {
        self.push_about_center(body, Spatial::new(impulse, arm.cross(impulse)));
    }

    #[inline]
    pub fn push_about_center(&mut self, body: usize, impulse: Spatial) {
        let change = self.bodies[body].inverse_mass.times(impulse);
        self.bodies[body].pushed = self.bodies[body].pushed + change;
        self.added_velocities[body] = self.added_velocities[body] + change;
    }

    /// Gives each body its load, and lets the supports answer.
    pub fn bear(&mut self, loads: &[LiquidLoad], answers: &mut Vec<Answer>) {
        answers.clear();
        let laden = |(body, load): (&CoupledBody, &LiquidLoad)| {
            (body.is_dynamic() || body.is_brake()).then(|| load.inverse_mass(&body.inverse_mass))
        };
        let inverse_masses: Vec<_> = self.bodies.iter().zip(loads).map(laden).collect();
        let response = |body: usize, impulse| inverse_masses[body].map_or(Spatial::ZERO, |it| it.times(impulse));
        for (place, (body, load)) in self.bodies.iter_mut().zip(loads).enumerate() {
            body.pushed = body.pushed + body.inverse_mass.times(load.impulse);
            let planned = body.acceleration * self.substep;
            let closing = response(place, Spatial::new(load.closing_momentum, Vec3A::ZERO));
            let added = &mut self.added_velocities[place];
            answers.push(Answer { change: planned - *added, closing });
            *added = *added + response(place, load.impulse_beyond(planned + closing));
        }
        self.supports.set_responses(response);
        self.react();
        answers.iter_mut().zip(&self.added_velocities).for_each(|(answer, &now)| answer.change = answer.change + now);
    }

    /// Lets the bodies' contacts and joints answer this substep's impulses.
    pub fn react(&mut self) {
        if self.added_velocities.iter().chain(&self.added_moves).any(|twist| *twist != Spatial::ZERO) {
            self.supports.warm_start(&mut self.added_velocities, &self.added_moves, self.substep);
            self.supports.solve(&mut self.added_velocities);
        }
    }

    /// Lets them answer more impulses in the same substep.
    pub fn react_again(&mut self) {
        if self.added_velocities.iter().any(|added| *added != Spatial::ZERO) {
            self.supports.solve(&mut self.added_velocities);
        }
    }

    pub fn find_support_normals(&mut self) {
        self.supports.find_normals(self.bodies.len(), &mut self.support_normals);
    }

    pub fn advance(&mut self) {
        self.supports.advance();
        for ((body, &added), added_move) in
            self.bodies.iter_mut().zip(&self.added_velocities).zip(&mut self.added_moves)
        {
            body.moved = body.moved + (body.planned + added) * self.substep;
            body.planned = body.planned + body.acceleration * self.substep;
            *added_move = *added_move + added * self.substep;
        }
    }

    /// Makes the pass's result the plan for the next.
    pub fn end(&mut self) {
        let jump = |body: &CoupledBody| body.velocities[1] - body.planned + body.acceleration * self.substep;
        let jumps: Vec<_> = self.bodies.iter().map(jump).collect();
        let response = |body: usize, impulse| self.bodies[body].inverse_mass.times(impulse);
        self.supports.set_responses(response);
        self.supports.take_back_blows(&mut self.added_velocities, &jumps);
        self.supports.end(&self.added_velocities, &self.added_moves, self.time_step);
        for ((body, &added), added_move) in self.bodies.iter_mut().zip(&self.added_velocities).zip(&self.added_moves) {
            if *added_move != Spatial::ZERO || added != Spatial::ZERO {
                body.velocities[1] = body.velocities[1] + added;
                body.displacement = body.moved;
                body.is_moved = true;
            }
        }
    }

    /// Keeps awake each body that has been pushed so far, however lightly. Asleep it has no supports, so it would give way
    /// in every step, and what lies on it would creep.
    pub fn keep_pushed_awake(&mut self) {
        self.bodies.iter_mut().for_each(|body| body.is_leant_on = body.pushed != Spatial::ZERO);
    }

    /// Writes the passes' results over the rigid solver's.
    pub fn deliver(&self, solvers: &mut Solvers) {
        for (body, slot) in self.bodies.iter().filter(|body| body.is_moved).filter_map(|it| Some((it, it.slot?))) {
            solvers.velocities[slot as usize] = body.velocities[1];
            solvers.displacements[slot as usize] = body.displacement;
        }
    }

    /// Each joint near matter, with the force and the torque that matter has added to its load in this step.
    pub fn joint_loads(&self) -> impl Iterator<Item = (u32, [Vec3A; 2])> {
        self.supports.joint_loads(self.time_step)
    }

    /// The bodies that matter pushed in this step. Each that was asleep has the velocity that it wakes with.
    pub fn disturbed(&self) -> impl Iterator<Item = (u32, Option<Spatial>)> {
        let is_disturbed = |body: &&CoupledBody| {
            body.is_moved && (body.is_leant_on || body.travel(&body.pushed) > 0.5 * STILL_VELOCITY_CHANGE)
        };
        self.bodies.iter().filter(is_disturbed).map(|it| (it.index, it.slot.is_none().then_some(it.velocities[1])))
    }
}
