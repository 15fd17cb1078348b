//! What acts on a gauge that a joint leaves free: a motor, a spring and two limits.

use super::axis::{JointLayout, MAX_FREE};
use super::def::{JointDef, Motor};
use crate::physics::math::{Scalar, Width};

/// A limit this far off is no limit.
pub(crate) const NO_LIMIT: f32 = 1e9;
/// A position motor closes its last stretch at this rate, in 1/s.
const SERVO_RATE: f32 = 30.0;

/// The places of a law's four forces.
pub(crate) const MOTOR: usize = 0;
pub(crate) const SPRING: usize = 1;
/// Each limit's place, and the sign of its push.
pub(crate) const LIMITS: [(usize, f32); 2] = [(2, 1.0), (3, -1.0)];

pub(crate) fn sign_of(place: usize) -> f32 {
    if place == LIMITS[1].0 { -1.0 } else { 1.0 }
}

#[derive(Clone, Copy)]
pub(crate) struct Drive<W: Width> {
    pub limits: [W::Real; 2],
    /// A motor that keeps up a speed aims for a position that is out of reach.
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

    /// In the order of the layout's free gauges.
    pub fn of(def: &JointDef, layout: JointLayout) -> [Self; MAX_FREE] {
        let mut own = Self { limits: def.limits.unwrap_or(Self::NONE.limits), ..Self::NONE };
        if layout == JointLayout::Distance && own.limits[0] == 0.0 {
            own.limits[0] = -NO_LIMIT;
        }
        if let Some(Motor { speed, position, max_force }) = def.motor {
            own.position = position.unwrap_or(1e20_f32.copysign(speed));
            (own.max_speed, own.max_force) = (speed.abs(), max_force);
        }
        if let Some(spring) = def.spring {
            (own.rest, own.stiffness, own.damping) = (spring.rest, spring.stiffness, spring.damping);
        }
        let max_speed = def.motor.and_then(|motor| motor.position).map_or(0.0, |_| own.max_speed);
        let tilt = Self { limits: Self::NONE.limits, position: 0.0, max_speed, rest: 0.0, ..own };
        [own, tilt, tilt, Self { limits: [-NO_LIMIT, def.swing_limit.unwrap_or(NO_LIMIT)], ..Self::NONE }]
    }

    /// Whether each of its four forces can be other than zero.
    pub fn acts(&self) -> [bool; 4] {
        let [lower, upper] = self.limits.map(|limit| limit.abs() < NO_LIMIT);
        [self.max_force > 0.0, self.stiffness + self.damping > 0.0, lower, upper]
    }
}

impl<W: Width> Drive<W> {
    /// The speed that the motor wants: no more than half its force can stop in the distance left.
    #[inline(always)]
    pub fn motor_speed(&self, value: W::Real, mobility: W::Real, substep: f32) -> W::Real {
        let left = self.position - value;
        let stoppable = W::root(self.max_force * mobility) * W::root(left * W::sign(left));
        W::within(left * SERVO_RATE.min(0.5 / substep), W::least(self.max_speed, stoppable))
    }

    /// The spring's impulse over a substep is `pull - drag * rate`, with the rate at the substep's end.
    ///
    /// A soft spring is explicit, which keeps its energy. It turns implicit as it nears the substep's rate.
    #[inline(always)]
    pub fn spring_impulse(&self, value: W::Real, mobility: W::Real, substep: f32) -> (W::Real, W::Real) {
        let impulse_rate = self.stiffness * substep;
        let implicit = W::least(impulse_rate * mobility * (4.0 * substep), W::constant(value, 1.0));
        (impulse_rate * (self.rest - value), (self.damping + implicit * impulse_rate) * substep)
    }
}
