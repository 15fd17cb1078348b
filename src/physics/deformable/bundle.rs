//! Constraints lie in bundles of sixteen lanes, whatever the processor. A narrower one takes a bundle in parts, and
//! `first` is then a part's first lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};

use crate::physics::math::{MAX_LANES, Real, WideVec3};
use crate::physics::parallel::Pool;
use crate::physics::settings::Settings;

/// The fewest and the most substeps a second.
pub(super) const SUBSTEP_RATES: [f32; 2] = [600.0, 4800.0];

/// The most substeps that matter can take in a second.
pub(super) fn most_rate(settings: &Settings) -> f32 {
    settings.matter_substeps.map_or(SUBSTEP_RATES[1], |count| count as f32 / settings.time_step())
}

pub(super) type Indices = [u32; MAX_LANES];

/// The constraint in each lane of a bundle. A spare lane repeats the first.
pub(super) fn each_lane<C>(constraints: &[C]) -> [&C; MAX_LANES] {
    std::array::from_fn(|lane| constraints.get(lane).unwrap_or(&constraints[0]))
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub [f32; MAX_LANES]);

impl Lanes {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, first: usize) -> Real<S> {
        Real::<S>::from_slice(simd, &self.0[first..first + Real::<S>::LEN])
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, first: usize, value: Real<S>) {
        value.store_slice(&mut self.0[first..first + Real::<S>::LEN]);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct VectorLanes(pub [Lanes; 3]);

impl VectorLanes {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, first: usize) -> WideVec3<S> {
        WideVec3 { x: self.0[0].get(simd, first), y: self.0[1].get(simd, first), z: self.0[2].get(simd, first) }
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, first: usize, value: WideVec3<S>) {
        self.0[0].set::<S>(first, value.x);
        self.0[1].set::<S>(first, value.y);
        self.0[2].set::<S>(first, value.z);
    }
}

/// A substep, and what it runs on.
#[derive(Clone, Copy)]
pub(crate) struct Substep<'a> {
    /// In seconds.
    pub duration: f32,
    pub level: Level,
    pub pool: &'a Pool,
}
