//! The counting sort that every neighbour search begins with.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::physics::math::{MAX_LANES, Real, splat};

/// Points in the order of their cells, with `N` numbers for each. Points of one cell keep their order.
///
/// The lists end with a register's worth of padding, so that a SIMD load may begin at any point.
pub(crate) struct CellSort<const N: usize> {
    /// Where each cell's points begin, and then their count.
    starts: Vec<u32>,
    /// Each point's index and cell, in the order given.
    entries: Vec<[u32; 2]>,
    pub indices: Vec<u32>,
    columns: [Vec<f32>; N],
}

impl<const N: usize> Default for CellSort<N> {
    fn default() -> Self {
        Self { starts: Vec::new(), entries: Vec::new(), indices: Vec::new(), columns: [const { Vec::new() }; N] }
    }
}

impl<const N: usize> CellSort<N> {
    /// `entries` gives each point's index and its cell, which is below `cells`. `row` gives an index's numbers.
    #[inline]
    pub fn sort(&mut self, cells: usize, entries: impl Iterator<Item = [u32; 2]>, row: impl Fn(usize) -> [f32; N]) {
        self.entries.clear();
        self.entries.extend(entries);
        // Counting two places ahead leaves each cell's start in its own place once the points are dealt out.
        self.starts.clear();
        self.starts.resize(cells + 2, 0);
        self.entries.iter().for_each(|&[_, cell]| self.starts[cell as usize + 2] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.indices.resize(self.entries.len() + MAX_LANES, 0);
        self.columns.iter_mut().for_each(|column| column.resize(self.indices.len(), 0.0));
        for &[index, cell] in &self.entries {
            let place = self.starts[cell as usize + 1] as usize;
            self.starts[cell as usize + 1] += 1;
            self.indices[place] = index;
            self.columns.iter_mut().zip(row(index as usize)).for_each(|(column, value)| column[place] = value);
        }
    }

    /// The numbers of a register's worth of points, from `place`.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, place: usize) -> [Real<S>; N] {
        let mut row = [splat(simd, 0.0); N];
        for (values, column) in row.iter_mut().zip(&self.columns) {
            *values = Real::<S>::from_slice(simd, &column[place..place + Real::<S>::LEN]);
        }
        row
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn places(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize
    }
}
