//! A constraint as a damped spring that is stable at any stiffness (Erin Catto's soft constraints).
//!
//! ```text
//! Δλ = −mass_scale · m (J v + bias_rate · C) − impulse_scale · λ       m   the effective mass      h   the time step
//! bias_rate = ω / (2ζ + hω)                                            ω   the angular frequency   ζ   the damping ratio
//! mass_scale = k / (1 + k),  impulse_scale = 1 / (1 + k)               k = hω (2ζ + hω)
//! ```

use std::f32::consts::TAU;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    pub bias_rate: f32,
    pub mass_scale: f32,
    pub impulse_scale: f32,
}

impl Softness {
    /// Holds the velocity and ignores the error.
    pub const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    pub fn new(hertz: f32, damping_ratio: f32, time_step: f32) -> Self {
        let omega = TAU * hertz;
        let damping = 2.0 * damping_ratio + time_step * omega;
        let stiffness = time_step * omega * damping;
        let mass_scale = stiffness / (1.0 + stiffness);
        Self { bias_rate: omega / damping, mass_scale, impulse_scale: 1.0 / (1.0 + stiffness) }
    }
}
