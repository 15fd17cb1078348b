//! A point that lies on something fixed. It cannot give way to a push from above, however light it is.
//!
//! Such a push goes through to the ground, and adds to the friction there. So a rug carries a load, and is held by it.

use glam::Vec3A;

/// However rough the ground, a push goes through only if its cosine with the ground's normal is above this.
const LEAST_COSINE: f32 = 0.8;
/// On the smoothest, rounding must not count as a slant.
const MOST_COSINE: f32 = 0.9999;

#[derive(Clone, Copy, Default)]
pub(super) struct Footing {
    /// The ground's normal, or zero if the point is not on any.
    normal: Vec3A,
    /// That of the cone of friction.
    cosine: f32,
    /// The positional impulse that has gone through in this substep.
    pub load: f32,
}

impl Footing {
    pub fn new(normal: Vec3A, friction: f32) -> Self {
        Self { normal, cosine: (1.0 + friction * friction).sqrt().recip().clamp(LEAST_COSINE, MOST_COSINE), load: 0.0 }
    }

    /// Whether a push in this direction goes through.
    #[inline(always)]
    pub fn bears(&self, direction: Vec3A) -> bool {
        direction.dot(self.normal) < -self.cosine
    }
}
