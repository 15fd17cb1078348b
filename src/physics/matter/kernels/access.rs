//! The points that kernel threads write at the same time.
//!
//! The colouring keeps them apart: threads work at once only on bundles of one colour, and those share no point.

#![expect(unsafe_code, reason = "the graph colouring, not the borrow checker, keeps writers apart")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec4;

use crate::physics::math::{MAX_LANES, Real, Rows, WideVec3};
use crate::physics::parallel::Shared;

/// A point for each lane. A spare lane repeats an earlier one's.
pub(super) type Indices = [u32; MAX_LANES];

pub(super) struct Points<'a>(Shared<'a, [f32; 4]>);

impl<'a> Points<'a> {
    /// Every index that is used must be below `count`.
    pub fn new(points: &'a mut [Vec4], count: usize) -> Self {
        assert_eq!(points.len(), count);
        Self(Shared::new(bytemuck::cast_slice_mut(points)))
    }

    /// Positions and inverse masses, from lane `first`.
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, indices: &Indices, first: usize) -> (WideVec3<S>, Real<S>) {
        let indices = &indices[first..first + Real::<S>::LEN];
        // SAFETY: the indices are below the count, and only this bundle's thread uses them.
        WideVec3::gather(
            simd,
            #[inline(always)]
            |lane| unsafe { &*self.0.unchecked(indices[lane] as usize) },
        )
    }

    /// Writes the last lane first, so that a spare lane never has the last word.
    #[inline(always)]
    pub fn set<S: Simd>(&self, indices: &Indices, first: usize, (position, weight): (WideVec3<S>, Real<S>)) {
        let (indices, rows) =
            (&indices[first..first + Real::<S>::LEN], Rows::<S>::new([position.x, position.y, position.z, weight]));
        for lane in (0..Real::<S>::LEN).rev() {
            // SAFETY: as in `get`.
            unsafe { *self.0.unchecked(indices[lane] as usize) = rows.get(lane) };
        }
    }
}

/// Rows that are only read.
pub(super) struct Table<'a>(&'a [[f32; 4]]);

impl<'a> Table<'a> {
    /// Every index that is used must be below the number of rows.
    pub fn new(rows: &'a [Vec4]) -> Self {
        Self(bytemuck::cast_slice(rows))
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, indices: &Indices, first: usize) -> (WideVec3<S>, Real<S>) {
        let indices = &indices[first..first + Real::<S>::LEN];
        debug_assert!(indices.iter().all(|&index| (index as usize) < self.0.len()));
        // SAFETY: the lists hold only beads' indices, and are emptied whenever the room for beads changes.
        WideVec3::gather(
            simd,
            #[inline(always)]
            |lane| unsafe { self.0.get_unchecked(indices[lane] as usize) },
        )
    }
}
