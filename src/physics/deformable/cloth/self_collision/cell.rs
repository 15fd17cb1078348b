//! A cell of the weave. Each point, edge and triangle belongs to one cell, so that no pair of them is met twice.

use glam::Vec3A;

use crate::physics::particles::{Point, Surface};

/// By their corners, the edges and the triangles that a cell can have.
const EDGES: [[usize; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];
const TRIANGLES: [[usize; 3]; 4] = [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]];

#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// In rising order, so the diagonals are 0 to 3 and 1 to 2. One that is torn away repeats the opposite one.
    pub corners: [u32; 4],
    /// A bit for each of its corners, of `EDGES` and of `TRIANGLES` that belongs to it.
    points: u8,
    edges: u8,
    triangles: u8,
}

/// The places of the bits that are set.
#[inline(always)]
pub(super) fn members(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}

impl Cell {
    /// Those of a sheet with `row` points along X. One that is torn away has nothing.
    pub fn all(surface: &Surface, row: u32) -> Vec<Self> {
        let count = surface.rest.len() as u32;
        let firsts = (0..count - row).filter(|first| first % row + 1 < row);
        let empty =
            |first| Self { corners: [0, 1, row, row + 1].map(|step| first + step), points: 0, edges: 0, triangles: 0 };
        let mut cells: Vec<_> = firsts.map(empty).collect();
        // For each point: whether it is taken, and then the edge from it in each of four directions.
        let mut taken = vec![[false; 5]; count as usize];
        for triangle in surface.triangles.iter() {
            let least = |of: &dyn Fn(u32) -> u32| triangle.iter().fold(u32::MAX, |least, &point| least.min(of(point)));
            let cell = &mut cells[(least(&|point| point % row) + (row - 1) * least(&|point| point / row)) as usize];
            let corners = cell.corners;
            let has = |corner: &usize| triangle.contains(&corners[*corner]);
            let mut take =
                |corner: usize, what: usize| !std::mem::replace(&mut taken[corners[corner] as usize][what], true);
            for corner in 0..4 {
                cell.points |= u8::from(has(&corner) && take(corner, 0)) << corner;
                cell.triangles |= u8::from(!has(&corner)) << corner;
            }
            for (place, (ends, direction)) in EDGES.iter().zip([1, 2, 3, 4, 2, 1]).enumerate() {
                cell.edges |= u8::from(ends.iter().all(has) && take(ends[0], direction)) << place;
            }
        }
        for cell in cells.iter_mut().filter(|cell| cell.triangles.count_ones() == 1) {
            let lost = cell.triangles.trailing_zeros() as usize;
            cell.corners[lost] = cell.corners[3 - lost];
        }
        cells
    }

    pub fn is_empty(&self) -> bool {
        self.triangles == 0
    }

    #[inline(always)]
    pub fn positions(&self, points: &[Point]) -> [Vec3A; 4] {
        let [a, b, c, d] = self.corners;
        [
            points[a as usize].position(),
            points[b as usize].position(),
            points[c as usize].position(),
            points[d as usize].position(),
        ]
    }

    #[inline(always)]
    pub fn points(&self) -> impl Iterator<Item = usize> {
        members(self.points)
    }

    #[inline(always)]
    pub fn edges(&self) -> impl Iterator<Item = [usize; 2]> {
        members(self.edges).map(|place| EDGES[place])
    }

    #[inline(always)]
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        members(self.triangles).map(|place| TRIANGLES[place])
    }
}
