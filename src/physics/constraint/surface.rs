//! Surfaces that move, as a conveyor's does, and surfaces that hold more at rest than once they slip.

use glam::Vec3A;

use crate::physics::body::{Bodies, Body};

/// A contact is at rest while it slips slower than this, in m/s.
const LEAST_SLIP: f32 = 1e-3;
/// It is at rest too while its friction is below this share of its limit: a soft one gives, and does not slide.
const SATURATED: f32 = 0.95;

/// What moving surfaces add to the slip of the second body on the first.
#[inline]
pub(crate) fn surface_slip(bodies: &Bodies, pair: [u32; 2]) -> Vec3A {
    if bodies.surfaced.is_empty() {
        return Vec3A::ZERO;
    }
    let [first, second] = pair.map(|body| bodies.get(body)).map(|(body, frame)| body.surface_velocity(frame));
    second - first
}

/// A pair's two coefficients of friction.
#[derive(Clone, Copy)]
pub(crate) struct Stiction {
    at_rest: f32,
    sliding: f32,
}

impl Stiction {
    /// `None` if neither body has a static friction of its own.
    pub fn of([a, b]: [&Body; 2]) -> Option<Self> {
        let [first, second] = [a, b].map(|body| body.traits().static_friction);
        first.or(second)?;
        let at_rest = (first.unwrap_or(a.friction) * second.unwrap_or(b.friction)).sqrt();
        Some(Self { at_rest, sliding: (a.friction * b.friction).sqrt() })
    }

    /// The coefficient to go on with, after the `last`. Each point gives its normal force, its friction and its slip.
    pub fn coefficient(self, last: f32, points: impl Iterator<Item = [f32; 3]>) -> f32 {
        let [load, friction, slip] =
            points.fold([0.0; 3], |sum, it| [sum[0] + it[0], sum[1] + it[1], it[2].max(sum[2])]);
        if slip > LEAST_SLIP && friction >= SATURATED * last * load { self.sliding } else { self.at_rest }
    }
}
