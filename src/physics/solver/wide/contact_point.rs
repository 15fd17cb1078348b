//! One point of each lane's manifold. Its *normal motion* is the speed along the normal and the two rates of tilt.

use fearless_simd::Simd;

use crate::physics::math::{Real, WideSymmetric, WideVec3};

#[derive(Clone, Copy)]
pub(super) struct ContactPoint<S: Simd> {
    /// The point's Jacobian against the normal motion is `(1, lever[0], lever[1])`.
    pub lever: [Real<S>; 2],
    pub effective_mass: Real<S>,
    /// Its separation as the step began.
    pub separation: Real<S>,
    /// The depth that stands for its preload.
    pub preload: Real<S>,
    pub accumulated_impulse: Real<S>,
}

impl<S: Simd> ContactPoint<S> {
    #[inline(always)]
    pub fn jv(&self, velocity: WideVec3<S>) -> Real<S> {
        velocity.x + velocity.y * self.lever[0] + velocity.z * self.lever[1]
    }

    /// The change of the normal motion for a unit impulse here.
    #[inline(always)]
    pub fn response(&self, inverse_mass: &WideSymmetric<S>) -> WideVec3<S> {
        let [x, y, z] = inverse_mass.columns();
        x.plus(y, self.lever[0]).plus(z, self.lever[1])
    }

    /// Adds an impulse here to a manifold's total impulse and moments.
    #[inline(always)]
    pub fn add_to(&self, total: &mut WideVec3<S>, impulse: Real<S>) {
        let (y, z) = (total.y + self.lever[0] * impulse, total.z + self.lever[1] * impulse);
        *total = WideVec3 { x: total.x + impulse, y, z };
    }
}

/// The indices of a manifold's points, as a pass takes them.
#[inline(always)]
pub(super) fn order(count: usize, backwards: bool) -> impl Iterator<Item = usize> {
    (0..count).map(move |turn| if backwards { count - 1 - turn } else { turn })
}
