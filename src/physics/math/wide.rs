//! Vectors, matrices and rotations whose numbers are single values or SIMD registers.
//!
//! Everything here must inline into the function that enables the instruction set. No product is fused with a sum,
//! because SSE 2 and WebAssembly could not round it so.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Quat, Vec3A};

use super::extremes::Extremes;
use super::portable::Portable;

/// A register of numbers, one in each lane.
pub(crate) type Real<S> = <S as Simd>::f32s;

/// How many problems are worked on at once: [`Scalar`], or a SIMD instruction set.
pub(crate) trait Width: Copy {
    type Real: Copy
        + Add<Output = Self::Real>
        + Sub<Output = Self::Real>
        + Mul<Output = Self::Real>
        + Div<Output = Self::Real>
        + Neg<Output = Self::Real>
        + Add<f32, Output = Self::Real>
        + Mul<f32, Output = Self::Real>;

    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS;

    /// The value in every lane. `like` is any other register, which proves that the instruction set is there.
    fn constant(like: Self::Real, value: f32) -> Self::Real;
    fn sqrt(value: Self::Real) -> Self::Real;
    fn min(a: Self::Real, b: Self::Real) -> Self::Real;
    fn max(a: Self::Real, b: Self::Real) -> Self::Real;
    /// −1 or 1. It is 1 for any zero.
    fn sign(value: Self::Real) -> Self::Real;

    /// Clamps a value to `±limit`.
    #[inline(always)]
    fn clamp_abs(value: Self::Real, limit: Self::Real) -> Self::Real {
        Self::max(Self::min(value, limit), -limit)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scalar;

macro_rules! inlined {
    ($(fn $name:ident($($argument:ident: $type:ty),*) $body:block)*) => {
        $(#[inline(always)] fn $name($($argument: $type),*) -> Self::Real $body)*
    };
}

impl Width for Scalar {
    type Real = f32;

    inlined! {
        fn constant(_like: f32, value: f32) { value }
        fn sqrt(value: f32) { value.sqrt() }
        fn min(a: f32, b: f32) { a.min(b) }
        fn max(a: f32, b: f32) { a.max(b) }
        fn sign(value: f32) { value.sign() }
    }
}

#[cfg_attr(not(test), expect(clippy::disallowed_methods, reason = "`sign` first turns −0 into +0"))]
impl<S: Simd> Width for S {
    type Real = S::f32s;

    inlined! {
        fn constant(like: S::f32s, value: f32) { S::f32s::splat(like.token(), value) }
        fn sqrt(value: S::f32s) { value.sqrt() }
        fn min(a: S::f32s, b: S::f32s) { a.at_most(b) }
        fn max(a: S::f32s, b: S::f32s) { a.at_least(b) }
        fn sign(value: S::f32s) { Self::constant(value, 1.0).copysign(value + 0.0) }
    }
}

/// Twice the angle of the point `(x, y)`, for `x >= 0`: two halvings, then the series of the arctangent.
#[inline(always)]
pub(crate) fn twice_angle<W: Width>(x: W::Real, y: W::Real) -> W::Real {
    let half = y / (W::sqrt(x * x + y * y + 1e-30) + x);
    let quarter = half / (W::sqrt(half * half + 1.0) + 1.0);
    let mut series = W::constant(x, 0.0);
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = W::constant(x, 8.0 / odd) - quarter * quarter * series;
    }
    quarter * series
}

#[derive(Clone, Copy)]
pub(crate) struct WideVec3<W: Width> {
    pub x: W::Real,
    pub y: W::Real,
    pub z: W::Real,
}

impl<W: Width> WideVec3<W> {
    #[inline(always)]
    pub fn axis(like: W::Real, axis: usize) -> Self {
        let [x, y, z] = Vec3A::AXES[axis].to_array();
        Self { x: W::constant(like, x), y: W::constant(like, y), z: W::constant(like, z) }
    }

    #[inline(always)]
    pub fn component(self, axis: usize) -> W::Real {
        [self.x, self.y, self.z][axis]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> W::Real {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// `self + a × b`
    #[inline(always)]
    pub fn plus_cross(self, a: Self, b: Self) -> Self {
        self + a.cross(b)
    }

    /// `self + direction * amount`
    #[inline(always)]
    pub fn plus(self, direction: Self, amount: W::Real) -> Self {
        Self { x: self.x + direction.x * amount, y: self.y + direction.y * amount, z: self.z + direction.z * amount }
    }

    #[inline(always)]
    pub fn times(self, factor: W::Real) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    /// The product of each component with the other's.
    #[inline(always)]
    pub fn scaled(self, factors: Self) -> Self {
        Self { x: self.x * factors.x, y: self.y * factors.y, z: self.z * factors.z }
    }

    #[inline(always)]
    pub fn recip(self) -> Self {
        let one = W::constant(self.x, 1.0);
        Self { x: one / self.x, y: one / self.y, z: one / self.z }
    }

    #[inline(always)]
    pub fn rotated(self, WideQuat { axis, w }: WideQuat<W>) -> Self {
        let twice = (axis + axis).cross(self);
        self.plus(twice, w).plus_cross(axis, twice)
    }

    /// A unit vector at right angles to this unit vector (the branchless basis of Duff and others).
    #[inline(always)]
    pub fn perpendicular(self) -> Self {
        let sign = W::sign(self.z);
        let scaled = -self.y / (sign + self.z);
        Self { x: self.x * scaled, y: sign + self.y * scaled, z: -self.y }
    }
}

impl<W: Width> Add for WideVec3<W> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<W: Width> Sub for WideVec3<W> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<W: Width> Neg for WideVec3<W> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y, z: -self.z }
    }
}

impl From<Vec3A> for WideVec3<Scalar> {
    fn from(vector: Vec3A) -> Self {
        Self { x: vector.x, y: vector.y, z: vector.z }
    }
}

impl From<WideVec3<Scalar>> for Vec3A {
    fn from(vector: WideVec3<Scalar>) -> Self {
        Self::new(vector.x, vector.y, vector.z)
    }
}

/// A unit quaternion.
#[derive(Clone, Copy)]
pub(crate) struct WideQuat<W: Width> {
    pub axis: WideVec3<W>,
    pub w: W::Real,
}

impl<W: Width> WideQuat<W> {
    /// The rotation about a vector by its length, from the series of the tangent. Good to two radians.
    #[inline(always)]
    pub fn from_rotation_vector(vector: WideVec3<W>) -> Self {
        let square = vector.dot(vector);
        let tangent = square * (square * (square * (17.0 / 40320.0) + 1.0 / 240.0) + 1.0 / 24.0) + 0.5;
        let w = W::constant(square, 1.0) / W::sqrt(tangent * tangent * square + 1.0);
        Self { axis: vector.times(tangent * w), w }
    }

    /// Its axis times its angle, which is at most half a circle.
    #[inline(always)]
    pub fn rotation_vector(self) -> WideVec3<W> {
        let (sign, sine) = (W::sign(self.w), W::sqrt(self.axis.dot(self.axis) + 1e-30));
        self.axis.times(twice_angle::<W>(self.w * sign, sine) * sign / sine)
    }

    /// Twice the turn.
    #[inline(always)]
    pub fn squared(self) -> Self {
        let square = self.axis.dot(self.axis);
        Self { axis: self.axis.times(self.w + self.w), w: -(square + square) + 1.0 }
    }

    /// Removes what rounding has added to its length, by one step of Newton's method.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        let scale = (self.axis.dot(self.axis) + self.w * self.w) * -0.5 + 1.5;
        Self { axis: self.axis.times(scale), w: self.w * scale }
    }

    /// The columns of its matrix.
    #[inline(always)]
    pub fn axes(self) -> [WideVec3<W>; 3] {
        let twice = self.axis + self.axis;
        let diagonal = self.w * (self.w + self.w) + -1.0;
        let turn = twice.times(self.w);
        [
            WideVec3 { x: diagonal, y: turn.z, z: -turn.y }.plus(self.axis, twice.x),
            WideVec3 { x: -turn.z, y: diagonal, z: turn.x }.plus(self.axis, twice.y),
            WideVec3 { x: turn.y, y: -turn.x, z: diagonal }.plus(self.axis, twice.z),
        ]
    }

    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { axis: -self.axis, w: self.w }
    }

    /// The product `self · inner`: the rotation `inner`, and then this one.
    #[inline(always)]
    pub fn after(self, inner: Self) -> Self {
        Self {
            axis: inner.axis.times(self.w).plus(self.axis, inner.w).plus_cross(self.axis, inner.axis),
            w: self.w * inner.w - self.axis.dot(inner.axis),
        }
    }
}

impl From<Quat> for WideQuat<Scalar> {
    fn from(rotation: Quat) -> Self {
        Self { axis: Vec3A::from(rotation.xyz()).into(), w: rotation.w }
    }
}

/// A symmetric 3 by 3 matrix.
#[derive(Clone, Copy)]
pub(crate) struct WideSymmetric<W: Width> {
    pub xx: W::Real,
    pub yy: W::Real,
    pub zz: W::Real,
    pub xy: W::Real,
    pub xz: W::Real,
    pub yz: W::Real,
}

impl<W: Width> WideSymmetric<W> {
    #[inline(always)]
    pub fn new(diagonal: WideVec3<W>, above: WideVec3<W>) -> Self {
        Self { xx: diagonal.x, yy: diagonal.y, zz: diagonal.z, xy: above.x, xz: above.y, yz: above.z }
    }

    /// `factor · v vᵀ`
    #[inline(always)]
    pub fn outer(vector: WideVec3<W>, factor: W::Real) -> Self {
        let WideVec3 { x, y, z } = vector.times(factor);
        Self {
            xx: x * vector.x,
            yy: y * vector.y,
            zz: z * vector.z,
            xy: x * vector.y,
            xz: x * vector.z,
            yz: y * vector.z,
        }
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        let (xx, yy, zz) = (self.xx + other.xx, self.yy + other.yy, self.zz + other.zz);
        Self { xx, yy, zz, xy: self.xy + other.xy, xz: self.xz + other.xz, yz: self.yz + other.yz }
    }

    #[inline(always)]
    pub fn columns(&self) -> [WideVec3<W>; 3] {
        [
            WideVec3 { x: self.xx, y: self.xy, z: self.xz },
            WideVec3 { x: self.xy, y: self.yy, z: self.yz },
            WideVec3 { x: self.xz, y: self.yz, z: self.zz },
        ]
    }

    #[inline(always)]
    pub fn times(&self, vector: WideVec3<W>) -> WideVec3<W> {
        let [x, y, z] = self.columns();
        x.times(vector.x).plus(y, vector.y).plus(z, vector.z)
    }

    /// `base + self * vector`
    #[inline(always)]
    pub fn times_plus(&self, vector: WideVec3<W>, base: WideVec3<W>) -> WideVec3<W> {
        let [x, y, z] = self.columns();
        base.plus(x, vector.x).plus(y, vector.y).plus(z, vector.z)
    }
}
