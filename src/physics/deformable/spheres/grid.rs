//! Points sorted into cells, on a grid that wraps round so that strays cost nothing.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{IVec3, Vec3A};

use crate::physics::math::{Aabb, MAX_LANES, Real, bits_of, splat};
use crate::physics::particles::CellSort;

/// The grid has at most this many cells for each point, so that clearing them costs no more than the sort.
const CELLS_PER_POINT: usize = 4;

#[derive(Default)]
pub(super) struct Grid {
    inverse_cell: f32,
    /// Powers of two.
    sides: IVec3,
    sorted: CellSort<3>,
    pub bounds: Aabb,
}

impl Grid {
    #[inline(always)]
    fn cell(&self, point: Vec3A) -> IVec3 {
        // Adding this much leaves an `f32` no room for a fraction, so its last bits count cells.
        let rounded = (point * self.inverse_cell).clamp(Vec3A::splat(-4e6), Vec3A::splat(4e6)) + 12_582_912.0;
        rounded.to_array().map(|count| bits_of(count) as i32).into()
    }

    #[inline(always)]
    fn key(&self, cell: IVec3) -> usize {
        let cell = cell & (self.sides - 1);
        (cell.x + self.sides.x * (cell.y + self.sides.y * cell.z)) as usize
    }

    /// Points that are not finite are left out. The first has the index `first`.
    pub fn build(&mut self, points: &[Vec3A], first: usize, cell: f32) {
        let present = || (first as u32..).zip(points).filter(|(_, point)| point.is_finite());
        self.bounds = Aabb::of(present().map(|(_, &point)| point));
        self.inverse_cell = cell.recip();
        let spans = (self.bounds.half() * (2.0 / cell) + 2.0).clamp(Vec3A::splat(4.0), Vec3A::splat(1024.0));
        self.sides = spans.to_array().map(|span| (span as u32).next_power_of_two() as i32).into();
        while self.sides.element_product() as usize > (CELLS_PER_POINT * points.len()).max(64) {
            let longest = self.sides.max_position();
            self.sides[longest] /= 2;
        }
        let mut sorted = std::mem::take(&mut self.sorted);
        let entries = present().map(|(index, &point)| [index, self.key(self.cell(point)) as u32]);
        sorted.sort(self.sides.element_product() as usize, entries, |index| points[index - first].into());
        self.sorted = sorted;
    }

    /// Adds each point within `reach` to the first `count` of `found`, until only a register's room is left.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, point: Vec3A, reach: f32, found: &mut [u32], count: &mut usize) {
        let low = self.cell(point - reach);
        let spans = (self.cell(point + reach) - low + 1).min(self.sides);
        let before_wrap = spans.x.min(self.sides.x - (low.x & (self.sides.x - 1))) as usize;
        let square = splat(simd, reach * reach);
        let (width, room) = (Real::<S>::LEN, found.len() - MAX_LANES);
        let lanes = Real::<S>::from_fn(simd, |lane| lane as f32);
        for z in 0..spans.z {
            for y in 0..spans.y {
                let key = self.key(low + IVec3::new(0, y, z));
                let row = key & !(self.sides.x as usize - 1);
                let mut cells = key..key + before_wrap;
                while !cells.is_empty() {
                    let Range { start: mut place, end } = self.sorted.places(cells.clone());
                    while place < end && *count < room {
                        let [x, y, z] = self.sorted.load(simd, place);
                        let [x, y, z] = [x - point.x, y - point.y, z - point.z];
                        let distance = x * x + y * y + z * z;
                        let hits = distance.simd_lt(square) & lanes.simd_lt(splat(simd, (end - place) as f32));
                        let indices = S::u32s::from_slice(simd, &self.sorted.indices[place..place + width]);
                        indices.compress(hits).store_slice(&mut found[*count..*count + width]);
                        *count = room.min(*count + hits.to_bitmask().count_ones() as usize);
                        place += width;
                    }
                    // The cells that wrapped round are at the start of the row.
                    cells = if cells.start == key { row..row + spans.x as usize - before_wrap } else { 0..0 };
                }
            }
        }
    }
}
