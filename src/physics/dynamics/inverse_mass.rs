//! How a body answers an impulse.
//!
//! ```text
//! Δv = P / m                 m, I   the mass, and the inertia tensor in world axes
//! Δω = I⁻¹ (r × P + L)       P, L   an impulse at r from the centre of mass, and an angular impulse
//! ```

use glam::{Mat3A, Vec3A};

use crate::physics::body::{Body, Frame, Locks};
use crate::physics::math::Spatial;
use crate::physics::settings::Settings;

/// A locked axis gives this share of what it would if it were free, and that motion is then taken away. With none, a joint
/// that holds the same axis would have a singular matrix.
const LOCKED_GIVE: f32 = 1e-3;

/// `M⁻¹`, in world axes. It is fixed for the step, and zero for a body that nothing can push.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InverseMass {
    /// Along each axis. They differ only for a body with locks.
    pub linear: Vec3A,
    pub angular: Mat3A,
}

impl InverseMass {
    pub const ZERO: Self = Self { linear: Vec3A::ZERO, angular: Mat3A::ZERO };

    /// No moment of inertia is taken to be less than `least_moment`, in kg·m².
    #[inline]
    pub fn of((body, frame): (&Body, &Frame), settings: &Settings, least_moment: f32) -> Self {
        let angular = if settings.rotation { body.inverse_inertia(frame, least_moment) } else { Mat3A::ZERO };
        let free = Self { linear: Vec3A::splat(frame.inverse_mass), angular };
        if body.is_ordinary() { free } else { free.locked(body.traits().locks) }
    }

    #[cold]
    fn locked(self, locks: Locks) -> Self {
        let Self { linear, angular } = self;
        let angular = locks.constrained(angular) * (1.0 - LOCKED_GIVE) + angular * LOCKED_GIVE;
        Self { linear: linear * locks.freedom().linear().max(Vec3A::splat(LOCKED_GIVE)), angular }
    }

    /// The change of velocity from an impulse through the centre of mass and an angular impulse.
    pub fn times(&self, impulse: Spatial) -> Spatial {
        Spatial::new(self.linear * impulse.linear(), self.angular * impulse.angular())
    }

    /// The change of velocity from an impulse at `arm`.
    pub fn response(&self, arm: Vec3A, impulse: Vec3A) -> Spatial {
        Spatial::new(self.linear * impulse, self.angular * arm.cross(impulse))
    }

    /// The matrix that turns an impulse at `arm` into the change of velocity there.
    pub fn at_point(&self, arm: Vec3A) -> Mat3A {
        let [x, y, z] = Vec3A::AXES.map(|axis| self.response(arm, axis).at(arm));
        Mat3A::from_cols(x, y, z)
    }
}
