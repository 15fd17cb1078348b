//! Newton's law of restitution, stated in energy, so that it holds wherever in a step the impact falls.
//!
//! ```text
//! v² = e² (u² + 2 a s₀) − 2 a s₁       u, v     the speed of approach at the step's start, and of parting at its end
//!                                      s₀, s₁   the separation at those times
//!                                      a        the acceleration that presses the bodies together
//! ```
//!
//! For a solver that takes the impact as instant, `a = 0` and this is `v = e u`.

use super::row::{Role, Row};
use crate::physics::math::{Scalar, Spatial, Width};

/// Slower impacts, in m/s, do not bounce: otherwise a ball would never come to rest.
pub(crate) const MIN_BOUNCE_SPEED: f32 = 1.0;

/// `v`, from `e`, `u`, `2 a` and the two separations.
#[inline(always)]
pub(crate) fn parting_speed<W: Width>(
    restitution: W::Real,
    approach: W::Real,
    twice_acceleration: W::Real,
    [before, after]: [W::Real; 2],
) -> W::Real {
    let arrival = twice_acceleration * before + approach * approach;
    W::sqrt(W::max(restitution * restitution * arrival - twice_acceleration * after, W::constant(approach, 0.0)))
}

impl Row {
    /// The bias that makes a contact bounce, if it approaches fast enough, and faster than `closing`.
    ///
    /// Semi-implicit Euler's velocity lags the true one by `lag`, on the way in and on the way out.
    pub fn bounce(&self, velocities: &[Spatial], closing: f32, lag: f32) -> Option<f32> {
        let Role::Contact { restitution: restitution @ f32::MIN_POSITIVE.., .. } = self.role else { return None };
        let approach = -self.jv(velocities);
        let speed = parting_speed::<Scalar>(restitution, (approach + lag).max(0.0), 0.0, [0.0; 2]);
        (approach > MIN_BOUNCE_SPEED.max(closing)).then_some((speed - lag).max(0.0))
    }
}
