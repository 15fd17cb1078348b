//! The constraints between points, solved sixteen at a time.
//!
//! Data lies in bundles of sixteen lanes, whatever the processor: a narrower one takes a bundle in parts.

#![expect(clippy::needless_range_loop, reason = "an adaptor that is not inlined loses the instruction set")]

mod access;
mod beads;
mod crowd;
mod grid;
mod neighbours;
mod tets;
mod threads;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};

pub(super) use self::beads::{Beads, Member};
pub(super) use self::crowd::FIRMNESS;
pub(super) use self::tets::{Elasticity, Tets};
pub(super) use self::threads::{Thread, Threads, link};
use crate::physics::math::{MAX_LANES, Real, WideVec3};
use crate::physics::parallel::Pool;

/// One number for each lane of a bundle.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; MAX_LANES]);

impl Lanes {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, first: usize) -> Real<S> {
        Real::<S>::from_slice(simd, &self.0[first..first + Real::<S>::LEN])
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, first: usize, value: Real<S>) {
        value.store_slice(&mut self.0[first..first + Real::<S>::LEN]);
    }
}

#[inline(always)]
fn get_vector<S: Simd>([x, y, z]: &[Lanes; 3], simd: S, first: usize) -> WideVec3<S> {
    WideVec3 { x: x.get(simd, first), y: y.get(simd, first), z: z.get(simd, first) }
}

#[inline(always)]
fn set_vector<S: Simd>([x, y, z]: &mut [Lanes; 3], first: usize, value: WideVec3<S>) {
    x.set::<S>(first, value.x);
    y.set::<S>(first, value.y);
    z.set::<S>(first, value.z);
}

/// How a substep is run.
#[derive(Clone, Copy)]
pub(super) struct Pace<'a> {
    /// In seconds.
    pub substep: f32,
    pub level: Level,
    pub pool: &'a Pool,
}

/// Sorts items into colours, so that no two of a colour share a point.
fn colour<T>(items: impl IntoIterator<Item = T>, point_count: usize, points: impl Fn(&T) -> &[u32]) -> Vec<Vec<T>> {
    let (mut taken, mut colours) = (vec![0_u128; point_count], Vec::<Vec<T>>::new());
    for item in items {
        // No point of a lattice, a grid or a geodesic sphere is in more than 32 items, so 128 colours are enough.
        let colour = points(&item).iter().fold(0, |all, &point| all | taken[point as usize]).trailing_ones() as usize;
        points(&item).iter().for_each(|&point| taken[point as usize] |= 1 << colour);
        colours.resize_with(colours.len().max(colour + 1), Vec::new);
        colours[colour].push(item);
    }
    colours
}
