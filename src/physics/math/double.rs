//! Double precision, for the solver that takes an island whole.

use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

use glam::{DQuat, DVec3};

use super::portable::Portable;
use super::spatial::Spatial;
use super::wide::{WideQuat, WideVec3, Width};

/// One `f64`, as a [`Width`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Double(pub f64);

macro_rules! operators {
    ($($trait:ident $method:ident $other:ty),*) => {$(
        impl $trait<$other> for Double {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: $other) -> Self {
                Self(self.0.$method(f64::from(other)))
            }
        }
    )*};
}
operators!(Add add Double, Sub sub Double, Mul mul Double, Div div Double, Add add f32, Mul mul f32);

impl Neg for Double {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl From<Double> for f64 {
    fn from(value: Double) -> Self {
        value.0
    }
}

impl Width for Double {
    type Real = Self;
    const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS;

    fn constant(_like: Self, value: f32) -> Self {
        Self(value.into())
    }

    fn sqrt(value: Self) -> Self {
        Self(value.0.sqrt())
    }

    fn min(a: Self, b: Self) -> Self {
        Self(a.0.min(b.0))
    }

    fn max(a: Self, b: Self) -> Self {
        Self(a.0.max(b.0))
    }

    fn sign(value: Self) -> Self {
        Self(value.0.sign())
    }
}

impl From<DVec3> for WideVec3<Double> {
    fn from(vector: DVec3) -> Self {
        Self { x: Double(vector.x), y: Double(vector.y), z: Double(vector.z) }
    }
}

impl From<WideVec3<Double>> for DVec3 {
    fn from(vector: WideVec3<Double>) -> Self {
        Self::new(vector.x.0, vector.y.0, vector.z.0)
    }
}

impl From<DQuat> for WideQuat<Double> {
    fn from(rotation: DQuat) -> Self {
        Self { axis: rotation.xyz().into(), w: Double(rotation.w) }
    }
}

/// A [`Spatial`] in double precision.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DSpatial {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl DSpatial {
    pub const ZERO: Self = Self { linear: DVec3::ZERO, angular: DVec3::ZERO };

    /// A force at `arm`, with its moment.
    pub fn force_at(arm: DVec3, force: DVec3) -> Self {
        Self { linear: force, angular: arm.cross(force) }
    }

    pub fn torque(angular: DVec3) -> Self {
        Self { linear: DVec3::ZERO, angular }
    }

    /// The motion of the point at `arm` from the centre: v + ω × r.
    pub fn at(&self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }

    /// The same load, with its moment taken about a centre from which the present one is at `offset`.
    pub fn carried(&self, offset: DVec3) -> Self {
        Self { linear: self.linear, angular: self.angular + offset.cross(self.linear) }
    }

    pub fn dot(&self, other: &Self) -> f64 {
        (self.linear * other.linear + self.angular * other.angular).element_sum()
    }

    /// The most that this motion moves a point within `radius` of the centre.
    pub fn reach(&self, radius: f64) -> f64 {
        self.linear.length() + radius * self.angular.length()
    }

    pub fn to_array(self) -> [f64; 6] {
        let Self { linear, angular } = self;
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }

    pub fn from_array([x, y, z, u, v, w]: [f64; 6]) -> Self {
        Self { linear: DVec3::new(x, y, z), angular: DVec3::new(u, v, w) }
    }

    pub fn as_single(self) -> Spatial {
        Spatial::new(self.linear.as_vec3a(), self.angular.as_vec3a())
    }
}

impl From<Spatial> for DSpatial {
    fn from(single: Spatial) -> Self {
        Self { linear: single.linear().as_dvec3(), angular: single.angular().as_dvec3() }
    }
}

impl Add for DSpatial {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for DSpatial {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for DSpatial {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for DSpatial {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}
