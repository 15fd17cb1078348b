//! Points sorted into cells, on a grid that wraps round so that strays cost nothing.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{IVec3, Vec3A};

use crate::physics::math::{Aabb, MAX_LANES, Real, splat};

/// The grid has at most this many cells for each point.
const CELLS_PER_POINT: usize = 4;

#[derive(Default)]
pub(super) struct Grid {
    inverse_cell: f32,
    /// Powers of two.
    sides: IVec3,
    /// Where each cell's points begin, and the end.
    starts: Vec<u32>,
    /// By cell, with a register's worth of padding.
    coordinates: [Vec<f32>; 3],
    indices: Vec<u32>,
    keys: Vec<u32>,
    pub bounds: Option<Aabb>,
}

impl Grid {
    #[inline(always)]
    fn cell(&self, point: Vec3A) -> IVec3 {
        // Adding this much leaves an `f32` no room for a fraction, so its last bits count cells.
        let rounded = (point * self.inverse_cell).clamp(Vec3A::splat(-4e6), Vec3A::splat(4e6)) + 12_582_912.0;
        rounded.to_array().map(|count| count.to_bits() as i32).into()
    }

    #[inline(always)]
    fn key(&self, cell: IVec3) -> usize {
        let cell = cell & (self.sides - 1);
        (cell.x + self.sides.x * (cell.y + self.sides.y * cell.z)) as usize
    }

    /// Points that are not finite are left out. The first has the index `first`.
    pub fn build(&mut self, points: &[Vec3A], first: usize, cell: f32) {
        let present = || (first as u32..).zip(points).filter(|(_, point)| point.is_finite());
        let bounds = Aabb::of(present().map(|(_, &point)| point));
        (self.inverse_cell, self.bounds) = (cell.recip(), Some(bounds));
        let spans = (bounds.half() * (2.0 / cell) + 2.0).clamp(Vec3A::splat(4.0), Vec3A::splat(1024.0));
        self.sides = spans.to_array().map(|span| (span as u32).next_power_of_two() as i32).into();
        while self.sides.element_product() as usize > (CELLS_PER_POINT * points.len()).max(64) {
            let longest = self.sides.max_position();
            self.sides[longest] /= 2;
        }

        let mut keys = std::mem::take(&mut self.keys);
        keys.clear();
        keys.extend(present().map(|(_, &point)| self.key(self.cell(point)) as u32));
        self.starts.clear();
        self.starts.resize(self.sides.element_product() as usize + 2, 0);
        keys.iter().for_each(|&key| self.starts[key as usize + 2] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.indices.resize(keys.len() + MAX_LANES, 0);
        self.coordinates.iter_mut().for_each(|axis| axis.resize(keys.len() + MAX_LANES, 0.0));
        for ((index, point), &key) in present().zip(&keys) {
            let place = self.starts[key as usize + 1] as usize;
            self.starts[key as usize + 1] += 1;
            self.indices[place] = index;
            (0..3).for_each(|axis| self.coordinates[axis][place] = point[axis]);
        }
        self.keys = keys;
    }

    /// Adds each point within `reach` to the first `count` of `found`, while there is room for a register more.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, point: Vec3A, reach: f32, found: &mut [u32], count: &mut usize) {
        let low = self.cell(point - reach);
        let spans = (self.cell(point + reach) - low + 1).min(self.sides);
        let before_wrap = spans.x.min(self.sides.x - (low.x & (self.sides.x - 1))) as usize;
        let (target, square) =
            ([splat(simd, point.x), splat(simd, point.y), splat(simd, point.z)], splat(simd, reach * reach));
        let lanes = Real::<S>::from_fn(simd, |lane| lane as f32);
        for z in 0..spans.z {
            for y in 0..spans.y {
                let key = self.key(low + IVec3::new(0, y, z));
                let row = key & !(self.sides.x as usize - 1);
                let mut run = (key, before_wrap);
                loop {
                    let (mut place, end) = (self.starts[run.0] as usize, self.starts[run.0 + run.1] as usize);
                    while place < end && *count + MAX_LANES <= found.len() {
                        let mut distance = splat(simd, 0.0);
                        for axis in 0..3 {
                            let offset =
                                Real::<S>::from_slice(simd, &self.coordinates[axis][place..place + Real::<S>::LEN])
                                    - target[axis];
                            distance = offset.mul_add(offset, distance);
                        }
                        let hits = distance.simd_lt(square) & lanes.simd_lt(splat(simd, (end - place) as f32));
                        let indices = S::u32s::from_slice(simd, &self.indices[place..place + Real::<S>::LEN]);
                        indices.compress(hits).store_slice(&mut found[*count..*count + Real::<S>::LEN]);
                        *count += hits.to_bitmask().count_ones() as usize;
                        place += Real::<S>::LEN;
                    }
                    if before_wrap == spans.x as usize || run.0 != key {
                        break;
                    }

                    run = (row, spans.x as usize - before_wrap);
                }
            }
        }
    }
}
