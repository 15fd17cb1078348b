//! The hand's pull on the body that it holds. Every solver applies it the same way.

use glam::{Mat3A, Vec3A};

use super::softness::Softness;
use crate::physics::dynamics::InverseMass;
use crate::physics::math::Spatial;
use crate::physics::solver::Batch;

/// The spring is set by frequency, so it feels the same on any mass.
const HERTZ: f32 = 5.0;
const DAMPING_RATIO: f32 = 1.0;
/// The force limit over the held mass, in m/s². It lifts a load many times the body's own weight,
/// but cannot drive the body through the floor.
const MAX_ACCELERATION: f32 = 400.0;
/// In 1/s. Without it, a body held by a corner would swing and spin for ever.
const SPIN_DAMPING: f32 = 6.0;

pub(crate) struct MouseSpring {
    pub slot: usize,
    inertia: InverseMass,
    arm: Vec3A,
    /// From the target to the held point, at the start of the step.
    stretch: Vec3A,
    mass: Mat3A,
    softness: Softness,
    max_impulse: f32,
    spin_retained: f32,
    impulse: Vec3A,
}

impl MouseSpring {
    /// The spring, if the held body is in this batch.
    pub fn new(batch: &Batch, substep: f32) -> Option<Self> {
        let grip = batch.problem.grip?;
        let slot = batch.slot_bodies.iter().position(|&body| body == grip.body)?;
        let (body, frame) = batch.problem.bodies.get(grip.body);
        let inertia = batch.load_body(slot, substep).1;
        let arm = frame.rotation * grip.arm;
        Some(Self {
            slot,
            inertia,
            arm,
            stretch: (frame.center - grip.target).as_vec3a() + arm,
            // Scaled to one kilogram first, or the determinant would leave the range of f32.
            mass: (inertia.mobility(arm) * body.mass).inverse() * body.mass,
            softness: Softness::new(HERTZ, DAMPING_RATIO, substep),
            max_impulse: MAX_ACCELERATION * body.mass * substep,
            spin_retained: (-SPIN_DAMPING * substep).exp(),
            impulse: Vec3A::ZERO,
        })
    }

    /// Call once in each substep, with the forces.
    pub fn damp(&self, velocity: Spatial) -> Spatial {
        Spatial::new(velocity.linear(), velocity.angular() * self.spin_retained)
    }

    /// A whole substep's pull, for a solver that treats it as one more force.
    pub fn pull(&mut self, velocity: &mut Spatial, displacement: &Spatial) {
        self.impulse = Vec3A::ZERO;
        *velocity = self.damp(*velocity);
        self.solve(velocity, displacement);
    }

    pub fn solve(&mut self, velocity: &mut Spatial, displacement: &Spatial) {
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        let error = velocity.at(self.arm) + bias_rate * (self.stretch + displacement.at(self.arm));
        let wanted = (1.0 - impulse_scale) * self.impulse - mass_scale * (self.mass * error);
        let total = (wanted / self.max_impulse).clamp_length_max(1.0) * self.max_impulse;
        *velocity = *velocity + self.inertia.response(self.arm, total - self.impulse, Vec3A::ZERO);
        self.impulse = total;
    }
}
