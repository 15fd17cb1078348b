//! One body's jitter: J = ⟨|v|⟩ − |⟨v⟩|, summed over the velocities v of its centre and of its rim.
//!
//! ⟨x⟩ is an exponential moving average: ⟨x⟩ += w (x − ⟨x⟩), with w = 1 − exp(−Δt / τ) for a time constant τ.

use glam::Vec3A;

use crate::physics::math::Portable;

/// τ, in seconds: many steps, so that a rattle averages out, but soon forgotten once it stops.
const TIME_CONSTANT: f32 = 0.25;
/// A mean speed under this, in m/s, is none. Left to decay, it would become subnormal, and those are slow.
const NEGLIGIBLE: f32 = 1e-12;

/// Motion in one direction gives the two means the same size, however it speeds up. Motion to and fro does not.
#[derive(Clone, Copy, Default)]
pub(super) struct JitterFilter {
    /// ⟨v⟩ of the centre, and of the rim about the centre.
    velocities: [Vec3A; 2],
    speed: f32,
}

impl JitterFilter {
    /// w for a step of this length.
    pub fn weight(time_step: f32) -> f32 {
        1.0 - (-time_step / TIME_CONSTANT).libm_exp()
    }

    pub fn observe(&mut self, velocities: [Vec3A; 2], weight: f32) {
        self.speed += weight * (velocities[0].length() + velocities[1].length() - self.speed);
        self.velocities = [0, 1].map(|part| self.velocities[part].lerp(velocities[part], weight));
        if self.speed < NEGLIGIBLE {
            *self = Self::default();
        }
    }

    pub fn jitter(&self) -> f32 {
        (self.speed - self.velocities[0].length() - self.velocities[1].length()).max(0.0)
    }
}
