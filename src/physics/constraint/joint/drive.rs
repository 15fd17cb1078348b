//! What acts on an axis that a joint leaves free: a spring, a motor and two limits.

use super::axis::Axis;
use super::def::{JointDef, Motor};
use super::kinds::{JointLayout, MAX_FREE_AXES};
use crate::physics::math::{Portable, Scalar, Width};

/// A limit this far off, in metres or radians, is no limit. It is finite so that SIMD lanes need no special case.
const NO_LIMIT: f32 = 1e9;
/// A position motor closes its last stretch at this rate, in 1/s: within a tenth of a second, with no overshoot.
const SERVO_RATE: f32 = 30.0;

/// The four forces of a drive, in the order in which they are solved. The limits have the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrivePart {
    Spring,
    Motor,
    LowerLimit,
    UpperLimit,
}

impl DrivePart {
    pub const ALL: [Self; 4] = [Self::Spring, Self::Motor, Self::LowerLimit, Self::UpperLimit];

    /// The direction of its row along the axis. An upper limit's is reversed, so that both limits push.
    #[inline(always)]
    pub fn sign(self) -> f32 {
        if self == Self::UpperLimit { -1.0 } else { 1.0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Drive<W: Width> {
    pub limits: [W::Real; 2],
    /// The motor's goal. A motor that keeps up a speed aims for a position that is out of reach.
    pub position: W::Real,
    pub max_speed: W::Real,
    pub max_force: W::Real,
    pub rest: W::Real,
    pub stiffness: W::Real,
    pub damping: W::Real,
}

impl Drive<Scalar> {
    pub const NONE: Self = Self {
        limits: [-NO_LIMIT, NO_LIMIT],
        position: 0.0,
        max_speed: 0.0,
        max_force: 0.0,
        rest: 0.0,
        stiffness: 0.0,
        damping: 0.0,
    };

    /// The drive of each of a joint's free axes.
    pub fn of(def: &JointDef, layout: JointLayout) -> [Self; MAX_FREE_AXES] {
        let mut own = Self { limits: def.limits.unwrap_or(Self::NONE.limits), ..Self::NONE };
        if let Some(Motor { speed, position, max_force }) = def.motor {
            own.position = position.unwrap_or(1e20_f32.with_sign_of(speed));
            (own.max_speed, own.max_force) = (speed.abs(), max_force);
        }
        if let Some(spring) = def.spring {
            (own.rest, own.stiffness, own.damping) = (spring.rest, spring.stiffness, spring.damping);
        }
        std::array::from_fn(|free| match layout.axes().free().get(free) {
            // The motor holds a tilt still, or takes it to zero, and the spring straightens it.
            Some(Axis::Tilt(_)) => {
                let max_speed = def.motor.and_then(|motor| motor.position).map_or(0.0, |_| own.max_speed);
                Self { limits: Self::NONE.limits, position: 0.0, max_speed, rest: 0.0, ..own }
            }
            Some(Axis::Swing) => Self { limits: [-NO_LIMIT, def.swing_limit.unwrap_or(NO_LIMIT)], ..Self::NONE },
            // A length cannot fall below zero, so a rope needs no lower limit.
            Some(Axis::Length) if own.limits[0] == 0.0 => Self { limits: [-NO_LIMIT, own.limits[1]], ..own },
            Some(_) => own,
            None => Self::NONE,
        })
    }

    /// Whether each [`DrivePart`] can give any force.
    pub fn active_parts(&self) -> [bool; 4] {
        let [lower, upper] = self.limits.map(|limit| limit.abs() < NO_LIMIT);
        [self.stiffness + self.damping > 0.0, self.max_force > 0.0, lower, upper]
    }
}

/// In these, `value` is the axis's `C`, and `inverse_mass` its inverse effective mass `w`.
impl<W: Width> Drive<W> {
    /// How far the axis is from a limit. It is negative beyond it.
    #[inline(always)]
    pub fn separation(&self, limit: DrivePart, value: W::Real) -> W::Real {
        (value - self.limits[usize::from(limit == DrivePart::UpperLimit)]) * limit.sign()
    }

    /// The speed that the motor wants. It is at most `√(F w |goal − C|)`, which half its force can stop in time.
    /// It never asks to pass a limit, so no strength of motor can fight one.
    #[inline(always)]
    pub fn motor_speed(&self, value: W::Real, inverse_mass: W::Real, substep: f32) -> W::Real {
        let left = self.position - value;
        let stoppable = W::sqrt(self.max_force * inverse_mass) * W::sqrt(left * W::sign(left));
        let speed = W::clamp_abs(left * SERVO_RATE.min(0.5 / substep), W::min(self.max_speed, stoppable));
        let zero = W::constant(value, 0.0);
        let [down, up] = [(self.limits[0] - value) * substep.recip(), (self.limits[1] - value) * substep.recip()];
        W::min(W::max(speed, W::min(down, zero)), W::max(up, zero))
    }

    /// The two terms of the spring's impulse over a substep, `λ = h k (rest − C) − h (c + θ h k) Ċ`.
    ///
    /// With `θ = min(4 h² k w, 1)`, a soft spring is explicit, which keeps its energy, and a stiff one is implicit.
    #[inline(always)]
    pub fn spring_terms(&self, value: W::Real, inverse_mass: W::Real, substep: f32) -> (W::Real, W::Real) {
        let impulse_rate = self.stiffness * substep;
        let implicit = W::min(impulse_rate * inverse_mass * (4.0 * substep), W::constant(value, 1.0));
        (impulse_rate * (self.rest - value), (self.damping + implicit * impulse_rate) * substep)
    }
}
