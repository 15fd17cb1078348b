//! A point mass, packed into one SIMD register.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3A, Vec4};

/// The fastest that a point moves along any axis, in m/s. It keeps the search for its contacts bounded.
pub(crate) const MAX_POINT_SPEED: f32 = 1000.0;

/// A position, and an inverse mass that is zero if the point is pinned.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Point(Vec4);

impl Point {
    #[inline(always)]
    pub fn new(position: impl Into<Vec3A>, inverse_mass: f32) -> Self {
        Self(position.into().extend(inverse_mass))
    }

    #[inline(always)]
    pub fn position(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    #[inline(always)]
    pub fn inverse_mass(self) -> f32 {
        self.0.w
    }

    pub fn set_inverse_mass(&mut self, inverse_mass: f32) {
        self.0.w = inverse_mass;
    }

    /// The point with its inverse mass multiplied by `factor`, up to `limit`.
    #[inline(always)]
    pub fn lightened(self, factor: f32, limit: f32) -> Self {
        Self((self.0 * Vec4::ONE.with_w(factor)).min(Vec4::MAX.with_w(limit)))
    }

    #[inline(always)]
    pub fn shift(&mut self, offset: Vec3A) {
        self.0 += offset.extend(0.0);
    }

    /// Δx = w p, where p is a positional impulse: an impulse times the substep.
    #[inline(always)]
    pub fn push(&mut self, impulse: Vec3A) {
        self.shift(impulse * self.inverse_mass());
    }
}

#[inline(always)]
pub(crate) fn within_speed_limit(velocity: Vec3A) -> Vec3A {
    velocity.clamp(Vec3A::splat(-MAX_POINT_SPEED), Vec3A::splat(MAX_POINT_SPEED))
}
