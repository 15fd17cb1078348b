//! Six-dimensional vectors for the motion of a rigid body and the loads on it.

use glam::{Vec3A, Vec4};

/// A linear and an angular vector: a velocity, or a displacement with its rotation vector.
///
/// Each row is padded with a zero, and aligned, so that SIMD lanes can transpose them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Spatial(pub [[f32; 4]; 2]);

impl Spatial {
    pub const ZERO: Self = Self([[0.0; 4]; 2]);

    pub fn new(linear: Vec3A, angular: Vec3A) -> Self {
        Self([linear.extend(0.0).to_array(), angular.extend(0.0).to_array()])
    }

    pub fn linear(&self) -> Vec3A {
        Vec3A::from_vec4(self.0[0].into())
    }

    pub fn angular(&self) -> Vec3A {
        Vec3A::from_vec4(self.0[1].into())
    }

    /// The motion of the point at `arm` from the centre: v + ω × r.
    pub fn at(&self, arm: Vec3A) -> Vec3A {
        self.linear() + self.angular().cross(arm)
    }

    /// The most that it moves any point within `radius` of the centre.
    pub fn reach(&self, radius: f32) -> f32 {
        self.linear().length() + self.angular().length() * radius
    }

    pub fn dot(&self, other: &Self) -> f32 {
        self.products(other).element_sum()
    }

    /// Four numbers that add up to `dot`. Several such are summed sooner together than apart.
    #[inline]
    pub fn products(&self, other: &Self) -> Vec4 {
        let ([a, b], [c, d]) = (self.rows(), other.rows());
        a * c + b * d
    }

    pub fn slowed_to(self, speed: f32) -> Self {
        Self::new(self.linear().clamp_length_max(speed), self.angular())
    }

    /// Clamps each component to within `limit` of zero.
    pub fn limited(self, limit: f32) -> Self {
        self.map(|component| component.clamp(-limit, limit))
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self(self.0.map(|row| row.map(&change)))
    }

    /// Combines their linear rows, and their angular ones.
    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        let ([a, b], [c, d]) = (self.rows(), other.rows());
        Self([combine(a, c).into(), combine(b, d).into()])
    }

    #[inline(always)]
    fn rows(&self) -> [Vec4; 2] {
        [self.0[0].into(), self.0[1].into()]
    }
}

impl std::ops::Add for Spatial {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
}

impl std::ops::Sub for Spatial {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
}

impl std::ops::Mul<f32> for Spatial {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        self.zip(self, |a, _| a * factor)
    }
}
