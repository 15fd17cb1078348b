//! Operations that give the same bits on every platform, in place of those that `clippy.toml` lists.
//!
//! The standard library leaves its elementary functions to the system, whose last digit varies, so these are `libm`'s.
//!
//! The sign of a zero varies too: `min` and `max` may return either, and a SIMD lane adds zeros for work that only its
//! companions need. So nothing here tells −0 from +0, and nothing else may look. Adding 0 turns the one into the other.

#![cfg_attr(not(test), expect(clippy::disallowed_methods, reason = "their inputs have no −0"))]

use std::cmp::Ordering;

use glam::{DVec3, Vec3A};

/// `f32` or `f64`.
pub(crate) trait Portable: Sized {
    fn squared(self) -> Self;
    fn cubed(self) -> Self;
    /// −1 or 1. It is 1 for any zero.
    fn sign(self) -> Self;
    fn with_sign_of(self, other: Self) -> Self;
    /// A total order in which zeros are equal, and NaN is the greatest.
    fn order(&self, other: &Self) -> Ordering;
    fn libm_sin(self) -> Self;
    fn libm_cos(self) -> Self;
    fn libm_sin_cos(self) -> (Self, Self);
    fn libm_tan(self) -> Self;
    fn libm_acos(self) -> Self;
    fn libm_atan(self) -> Self;
    fn libm_atan2(self, x: Self) -> Self;
    fn libm_exp(self) -> Self;
    fn libm_exp2(self) -> Self;
    fn libm_log2(self) -> Self;
    fn libm_cbrt(self) -> Self;
    fn libm_pow(self, power: Self) -> Self;
}

macro_rules! portable {
    ($float:ty) => {
        portable!($float, libm_sin sin, libm_cos cos, libm_tan tan, libm_acos acos, libm_atan atan, libm_exp exp,
            libm_exp2 exp2, libm_log2 log2, libm_cbrt cbrt);
    };
    ($float:ty, $($name:ident $function:ident),*) => {
        impl Portable for $float {
            #[inline(always)]
            fn squared(self) -> Self {
                self * self
            }

            #[inline(always)]
            fn cubed(self) -> Self {
                self * self * self
            }

            #[inline(always)]
            fn sign(self) -> Self {
                Self::copysign(1.0, self + 0.0)
            }

            #[inline(always)]
            fn with_sign_of(self, other: Self) -> Self {
                self.copysign(other + 0.0)
            }

            #[inline(always)]
            fn order(&self, other: &Self) -> Ordering {
                self.partial_cmp(other).unwrap_or_else(|| self.is_nan().cmp(&other.is_nan()))
            }

            #[inline]
            fn libm_sin_cos(self) -> (Self, Self) {
                libm::Libm::<Self>::sincos(self)
            }

            #[inline]
            fn libm_atan2(self, x: Self) -> Self {
                libm::Libm::<Self>::atan2(self + 0.0, x + 0.0)
            }

            #[inline]
            fn libm_pow(self, power: Self) -> Self {
                libm::Libm::<Self>::pow(self + 0.0, power)
            }

            $(#[inline]
            fn $name(self) -> Self {
                libm::Libm::<Self>::$function(self)
            })*
        }
    };
}
portable!(f32);
portable!(f64);

/// `Vec3A` or `DVec3`.
pub(crate) trait PortableVector: Sized {
    fn with_signs_of(self, other: Self) -> Self;
    /// Two unit vectors at right angles to this unit vector, and to each other.
    fn perpendiculars(self) -> (Self, Self);
}

macro_rules! portable_vector {
    ($($vector:ty),*) => {$(
        impl PortableVector for $vector {
            #[inline(always)]
            fn with_signs_of(self, other: Self) -> Self {
                self.copysign(other + 0.0)
            }

            #[inline]
            fn perpendiculars(self) -> (Self, Self) {
                (self + 0.0).any_orthonormal_pair()
            }
        }
    )*};
}
portable_vector!(Vec3A, DVec3);

/// A number's bits, as a key or a seed.
#[inline(always)]
pub(crate) fn bits_of(value: f32) -> u32 {
    (value + 0.0).to_bits()
}

#[test]
fn nothing_tells_one_zero_from_the_other() {
    let results = |zero: f32| {
        let along = Vec3A::new(0.6, 0.8, zero);
        (
            [zero.sign(), 2.0.with_sign_of(zero), zero.libm_atan2(-1.0), 0.0.libm_atan2(zero), zero.libm_pow(-1.0)],
            (Vec3A::ONE.with_signs_of(along), along.perpendiculars()),
            (zero.order(&0.0), bits_of(zero)),
        )
    };
    assert_eq!(results(-0.0), results(0.0));
    assert_eq!([f32::NAN, -f32::NAN].map(|nan| nan.order(&f32::INFINITY)), [Ordering::Greater; 2]);
}
