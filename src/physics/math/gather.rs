//! Gather and scatter: moves rows of four numbers into SIMD lanes and back, by transposing them.
//!
//! Everything here must inline into the function that enables the instruction set, so there are no
//! iterator adaptors, and closures are marked.

use std::ops::Mul;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::shuffle::{join, transpose};
use super::wide::{Real, WideQuat, WideVec3};

/// The lanes of the widest register, which is AVX-512's.
pub(crate) const MAX_LANES: usize = 16;

/// [`WideVec3::gather`], with its closure marked to inline. A row is any plain value of four `f32`s.
macro_rules! gather {
    ($simd:expr, |$lane:ident| $row:expr) => {
        WideVec3::gather(
            $simd,
            #[inline(always)]
            |$lane| bytemuck::cast_ref(&$row),
        )
    };
}
pub(crate) use gather;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Real<S> {
    Real::<S>::splat(simd, value)
}

/// `1 / value`, or zero for the zero of an empty lane.
#[inline(always)]
pub(crate) fn inverse_or_zero<S: Simd>(value: Real<S>) -> Real<S> {
    let zero = splat(value.token(), 0.0);
    value.simd_gt(zero).select(value.recip(), zero)
}

/// A loop over the lanes that is always unrolled, so that a lane's row comes straight from its register.
macro_rules! for_each_lane {
    ($simd:ty, |$lane:ident| $work:expr) => {
        for_each_lane!($simd, $lane, $work, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($simd:ty, $lane:ident, $work:expr, $($index:literal)*) => {
        $(if $index < Real::<$simd>::LEN {
            let $lane: usize = $index;
            $work;
        })*
    };
}
pub(crate) use for_each_lane;

/// Turns a row of four numbers for each lane into four registers.
#[inline(always)]
pub(crate) fn columns<'a, S: Simd>(simd: S, row: impl Fn(usize) -> &'a [f32; 4]) -> [Real<S>; 4] {
    transpose::<S>([join(simd, &row, 0), join(simd, &row, 1), join(simd, &row, 2), join(simd, &row, 3)])
}

/// The inverse of [`columns`].
pub(crate) struct Rows<S: Simd>([Real<S>; 4]);

impl<S: Simd> Rows<S> {
    #[inline(always)]
    pub fn new(columns: [Real<S>; 4]) -> Self {
        Self(transpose::<S>(columns))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> [f32; 4] {
        self.0[lane % 4].as_slice().as_chunks().0[lane / 4]
    }

    #[inline(always)]
    pub fn get_as<T: bytemuck::Pod>(&self, lane: usize) -> T {
        bytemuck::cast(self.get(lane))
    }
}

impl<S: Simd> WideVec3<S> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self { x: splat(simd, 0.0), y: splat(simd, 0.0), z: splat(simd, 0.0) }
    }

    /// The vector in each lane's row, and the row's fourth number.
    #[inline(always)]
    pub(crate) fn gather<'a>(simd: S, row: impl Fn(usize) -> &'a [f32; 4]) -> (Self, Real<S>) {
        let [x, y, z, w] = columns(simd, row);
        (Self { x, y, z }, w)
    }

    #[inline(always)]
    pub(crate) fn rows(self) -> Rows<S> {
        Rows::new([self.x, self.y, self.z, splat(self.x.token(), 0.0)])
    }

    #[inline(always)]
    pub(crate) fn select(mask: S::mask32s, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y), z: mask.select(yes.z, no.z) }
    }
}

impl<S: Simd> WideQuat<S> {
    #[inline(always)]
    pub(crate) fn from_row((axis, w): (WideVec3<S>, Real<S>)) -> Self {
        Self { axis, w }
    }
}

impl<S: Simd> Mul<Real<S>> for WideVec3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Real<S>) -> Self {
        self.times(factor)
    }
}
