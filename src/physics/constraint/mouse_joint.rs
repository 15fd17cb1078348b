//! The mouse joint: a soft spring from a point of a body to a target. Every solver applies it the same way.
//!
//! ```text
//! C = x + r − target       Ċ = v + ω × r       r   the arm from the centre of mass x to the held point
//! ```

use glam::{DVec3, Mat3A, Vec3A};

use super::softness::Softness;
use crate::physics::body::{Body, Frame};
use crate::physics::dynamics::InverseMass;
use crate::physics::math::{Portable, Spatial};

/// The spring is set by frequency, so it feels the same on any mass. It follows a hand closely, with no overshoot.
const HERTZ: f32 = 5.0;
const DAMPING_RATIO: f32 = 1.0;
/// The force limit over the held mass, in m/s². It lifts a load many times the body's own weight,
/// but cannot drive the body through the floor.
const MAX_ACCELERATION: f32 = 400.0;
/// The rate at which spin decays, in 1/s. Without it, a body held by a corner would swing and spin for ever.
const SPIN_DAMPING: f32 = 7.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct MouseJoint {
    pub body: u32,
    /// `r`, in the body's axes.
    pub arm: Vec3A,
    pub target: DVec3,
}

/// The mouse joint, prepared for one step.
pub(crate) struct MouseSpring {
    pub slot: usize,
    inverse_mass: InverseMass,
    arm: Vec3A,
    /// `C` at the start of the step.
    error: Vec3A,
    effective_mass: Mat3A,
    softness: Softness,
    max_impulse: f32,
    spin_decay: f32,
    accumulated_impulse: Vec3A,
}

impl MouseSpring {
    pub fn new(
        joint: &MouseJoint,
        (body, frame): (&Body, &Frame),
        slot: usize,
        inverse_mass: InverseMass,
        substep: f32,
    ) -> Self {
        let arm = frame.rotation * joint.arm;
        Self {
            slot,
            inverse_mass,
            arm,
            error: (frame.center - joint.target).as_vec3a() + arm,
            // It is scaled to one kilogram first, or the determinant would leave the range of f32.
            effective_mass: (inverse_mass.at_point(arm) * body.mass).inverse() * body.mass,
            softness: Softness::new(HERTZ, DAMPING_RATIO, substep),
            max_impulse: MAX_ACCELERATION * body.mass * substep,
            spin_decay: (-SPIN_DAMPING * substep).libm_exp(),
            accumulated_impulse: Vec3A::ZERO,
        }
    }

    /// Call once in each substep, with the forces.
    pub fn damp(&self, velocity: Spatial) -> Spatial {
        Spatial::new(velocity.linear(), velocity.angular() * self.spin_decay)
    }

    /// A whole substep's pull, for a solver that treats it as one more force.
    pub fn pull(&mut self, velocity: &mut Spatial, displacement: &Spatial) {
        self.accumulated_impulse = Vec3A::ZERO;
        *velocity = self.damp(*velocity);
        self.solve(velocity, displacement);
    }

    pub fn solve(&mut self, velocity: &mut Spatial, displacement: &Spatial) {
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        let rate = velocity.at(self.arm) + bias_rate * (self.error + displacement.at(self.arm));
        let wanted = (1.0 - impulse_scale) * self.accumulated_impulse - mass_scale * (self.effective_mass * rate);
        let total = (wanted / self.max_impulse).clamp_length_max(1.0) * self.max_impulse;
        *velocity = *velocity + self.inverse_mass.response(self.arm, total - self.accumulated_impulse);
        self.accumulated_impulse = total;
    }
}
