//! The Delassus matrix `A = J M⁻¹ Jᵀ`, by compressed columns, and its product with the impulses.
//!
//! Two rows have an entry for each dynamic body that they share. `A λ` is kept up to date by adding a column for each
//! change of `λ`. So a row that never has an impulse costs nothing, and its column is never worked out.

use std::ops::Range;

use glam::Vec4;

use super::system::System;
use crate::physics::constraint::Row;
use crate::physics::math::Spatial;
use crate::physics::solver::transmissions::TransmissionRow;

/// A body with `n` rows adds `n²` entries. Past this many in all, 32 MB, a body's share stays as `M⁻¹ Jᵀ λ`.
const MAX_ENTRIES: usize = 8_000_000;

/// One body's part of `J`, for rows that lie in the same four places.
#[derive(Clone, Copy)]
struct Block {
    body: usize,
    /// The first of those places, over four.
    place: usize,
    /// For each component of the body's motion, its coefficient in each row.
    jacobian: [Vec4; 6],
}

#[derive(Default)]
pub(super) struct Delassus {
    /// Each row's place in `products`. A constraint's begin at a multiple of four.
    places: Vec<usize>,
    products: Vec<Vec4>,
    /// They are sorted by body, and each body's begin at its `starts`.
    blocks: Vec<Block>,
    starts: Vec<usize>,
    /// Their places again, close together.
    targets: Vec<u32>,
    /// Where each column is in `entries`, once it is there. It has four for each block of the row's two bodies.
    columns: Vec<Option<usize>>,
    entries: Vec<Vec4>,
    /// `M⁻¹ Jᵀ λ`, for the bodies whose entries would not fit, and those of gears and pulleys.
    changes: Vec<Option<Spatial>>,
    has_changes: bool,
}

fn components(Spatial([[a, b, c, _], [d, e, f, _]]): Spatial) -> [f32; 6] {
    [a, b, c, d, e, f]
}

impl Delassus {
    /// Lays it out for a system's rows, with `λ = 0`.
    pub fn reset(&mut self, System { rows, constraints, transmissions, .. }: &System, bodies: usize) {
        self.places.clear();
        self.products.clear();
        self.blocks.clear();
        for four in constraints.iter().flat_map(|range| rows[range.clone()].chunks(4)) {
            let place = self.products.len();
            self.products.push(Vec4::ZERO);
            self.places.extend((4 * place..).take(four.len()));
            for side in (0..2).filter(|&side| four[0].moves[side]) {
                let mut jacobian = [Vec4::ZERO; 6];
                for (lane, row) in four.iter().enumerate() {
                    jacobian.iter_mut().zip(components(row.jacobian[side])).for_each(|(all, own)| all[lane] = own);
                }
                self.blocks.push(Block { body: four[0].slots[side], place, jacobian });
            }
        }
        self.blocks.sort_unstable_by_key(|block| (block.body, block.place));
        self.targets.clear();
        self.targets.extend(self.blocks.iter().map(|block| block.place as u32));
        self.starts.clear();
        self.starts.extend((0..=bodies).map(|body| self.blocks.partition_point(|block| block.body < body)));
        let mut room = Some(MAX_ENTRIES);
        self.changes.clear();
        self.changes.extend(self.starts.windows(2).map(|range| {
            room = room.and_then(|room| room.checked_sub((4 * (range[1] - range[0])).pow(2)));
            room.is_none().then_some(Spatial::ZERO)
        }));
        for row in &transmissions.rows {
            row.ends.iter().for_each(|end| self.changes[end.slot] = Some(Spatial::ZERO));
        }
        self.has_changes = self.changes.iter().any(Option::is_some);
        self.columns.clear();
        self.columns.resize(rows.len(), None);
        self.entries.clear();
    }

    /// `(A λ)ᵢ`
    #[inline]
    pub fn product(&self, index: usize, row: &Row) -> f32 {
        let stored = self.products[self.places[index] / 4][self.places[index] % 4];
        let unstored = |side: usize| row.jacobian[side].dot(&self.change_of(row.slots[side]));
        if self.has_changes { stored + unstored(0) + unstored(1) } else { stored }
    }

    /// It is zero for a body whose entries are stored.
    pub fn change_of(&self, body: usize) -> Spatial {
        self.changes[body].unwrap_or(Spatial::ZERO)
    }

    /// Takes in a change of one row's impulse.
    #[inline]
    pub fn add_column(&mut self, rows: &[Row], index: usize, change: f32) {
        if change == 0.0 {
            return;
        }
        let row = &rows[index];
        let mut first = self.columns[index].unwrap_or_else(|| self.assemble_column(index, row));
        for side in 0..2 {
            if let Some(sum) = &mut self.changes[row.slots[side]] {
                *sum = *sum + row.response[side] * change;
            }
            let targets = &self.targets[self.stored_blocks(row.slots[side])];
            let products = &mut self.products[..];
            for (&target, &entries) in targets.iter().zip(&self.entries[first..]) {
                products[target as usize] += entries * change;
            }
            first += targets.len();
        }
    }

    pub fn add_transmitted(&mut self, row: &TransmissionRow, change: f32) {
        for end in &row.ends {
            self.changes[end.slot] = self.changes[end.slot].map(|sum| sum + end.response * change);
        }
    }

    #[inline]
    fn stored_blocks(&self, body: usize) -> Range<usize> {
        if self.changes[body].is_some() { 0..0 } else { self.starts[body]..self.starts[body + 1] }
    }

    fn assemble_column(&mut self, index: usize, row: &Row) -> usize {
        let first = *self.columns[index].insert(self.entries.len());
        for side in 0..2 {
            let response = components(row.response[side]);
            let entries =
                |block: &Block| block.jacobian.iter().zip(response).map(|(&all, part)| all * part).sum::<Vec4>();
            let blocks = &self.blocks[self.stored_blocks(row.slots[side])];
            self.entries.extend(blocks.iter().map(entries));
        }
        first
    }
}
