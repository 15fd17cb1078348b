//! Semi-implicit Euler, which every solver wraps around its constraints.
//!
//! ```text
//! v ← e^(−ch) v + h (g + M⁻¹ f)       h   the substep          c   the body's damping
//! Δx ← Δx + h v                       g   gravity              f   the force and torque applied to it
//! ```
//!
//! `Δx` is the displacement since the step began, with the turn as a rotation vector. No pose changes during a solve.

use glam::Vec3A;

use super::inverse_mass::InverseMass;
use super::top::Top;
use crate::physics::body::Body;
use crate::physics::error::MAX_SPEED;
use crate::physics::math::{Portable, Spatial};
use crate::physics::settings::Settings;

/// One substep of gravity, applied forces and damping.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ExternalForces {
    /// `h (g + M⁻¹ f)`
    pub delta_v: Spatial,
    /// `e^(−ch)`
    decay: Spatial,
}

impl ExternalForces {
    #[inline(always)]
    pub fn damp_spin(&mut self, factor: f32) {
        self.decay = Spatial::new(self.decay.linear(), self.decay.angular() * factor);
    }

    #[inline(always)]
    pub fn integrate(&self, velocity: Spatial) -> Spatial {
        velocity.zip(self.decay, |velocity, decay| velocity * decay) + self.delta_v
    }
}

#[inline(always)]
pub(crate) fn integrate_positions(displacements: &mut [Spatial], velocities: &[Spatial], substep: f32) {
    for (displacement, &velocity) in displacements.iter_mut().zip(velocities) {
        *displacement = *displacement + velocity * substep;
    }
}

/// All that a solver needs to know of a body.
pub(crate) struct SolverBody {
    /// Its velocity at the start of the step.
    pub velocity: Spatial,
    pub inverse_mass: InverseMass,
    pub forces: ExternalForces,
    /// Its turning, if the solver is to follow that through the substeps.
    pub top: Option<Top>,
}

impl SolverBody {
    /// A static or kinematic body, which keeps its velocity.
    #[inline]
    pub fn immovable(velocity: Spatial) -> Self {
        let forces = ExternalForces { delta_v: Spatial::ZERO, decay: Spatial::new(Vec3A::ONE, Vec3A::ONE) };
        Self { velocity, inverse_mass: InverseMass::ZERO, forces, top: None }
    }

    #[inline]
    pub fn dynamic(body: &Body, inverse_mass: InverseMass, settings: &Settings, substep: f32) -> Self {
        let velocity =
            if settings.rotation { body.velocity } else { Spatial::new(body.velocity.linear(), Vec3A::ZERO) };
        // As a whole row, the load cannot take in the integer beside it, which would pass for a subnormal number.
        let gravity = Spatial([settings.gravity.extend(0.0).into(), [0.0; 4]]) * body.traits().gravity_scale;
        let delta_v = body.unlocked((inverse_mass.times(body.load) + gravity) * substep).limited(MAX_SPEED);
        let rates = [body.linear_damping, body.angular_damping];
        let [linear, angular] =
            if rates == [0.0; 2] { [1.0; 2] } else { rates.map(|rate| (-rate * substep).libm_exp()) };
        let decay = Spatial::new(Vec3A::splat(linear), Vec3A::splat(angular));
        Self { velocity, inverse_mass, forces: ExternalForces { delta_v, decay }, top: None }
    }
}
