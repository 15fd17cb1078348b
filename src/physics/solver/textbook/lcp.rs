//! The global view: all the impulses `λ` are the answer to one linear complementarity problem.
//!
//! ```text
//! A λ = r,  except where λᵢ is at a bound       A = J M⁻¹ Jᵀ,   r = b − J v
//! λᵢ ← clamp(λᵢ + ω (rᵢ − (A λ)ᵢ) / Aᵢᵢ)          ω   the factor of over-relaxation
//! ```
//!
//! This is projected Gauss-Seidel. [`Row`] has the other symbols. No body is touched until `λ` is known.

use super::split_impulse::SplitImpulses;
use super::system::System;
use crate::physics::constraint::{BAUMGARTE, Row, Softness};
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::parallel::Pool;
use crate::physics::solver::batch::{Batch, BatchSolver, Motions};
use crate::physics::solver::transmissions::TransmissionRow;

/// A body with `n` rows adds `n²` entries. Past this many in all, 64 MB, a body's share stays as a product.
const MAX_ENTRIES: usize = 8_000_000;

/// `A`, by compressed rows. Two rows have an entry for each dynamic body that they share.
#[derive(Default)]
struct Matrix {
    starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
    /// The body, row and side of each end of a row, sorted; and where each body's begin.
    ends: Vec<(usize, u32, usize)>,
    body_starts: Vec<usize>,
    /// `M⁻¹ Jᵀ λ`, for the bodies whose entries did not fit, and those of gears and pulleys.
    products: Vec<Option<Spatial>>,
}

impl Matrix {
    fn assemble(&mut self, System { rows, transmissions, .. }: &System, bodies: usize) {
        self.ends.clear();
        for (index, row) in (0..).zip(rows) {
            let movable = (0..2).filter(|&side| row.response[side] != Spatial::ZERO);
            self.ends.extend(movable.map(|side| (row.slots[side], index, side)));
        }
        self.ends.sort_unstable();
        self.body_starts.clear();
        self.body_starts.extend((0..=bodies).map(|body| self.ends.partition_point(|end| end.0 < body)));
        let mut room = Some(MAX_ENTRIES);
        self.products.clear();
        self.products.extend(self.body_starts.windows(2).map(|range| {
            room = room.and_then(|room| room.checked_sub((range[1] - range[0]).pow(2)));
            room.is_none().then_some(Spatial::ZERO)
        }));
        for row in &transmissions.rows {
            row.ends.iter().for_each(|end| self.products[end.slot] = Some(Spatial::ZERO));
        }

        self.starts.clear();
        self.entries.clear();
        for row in rows {
            self.starts.push(self.entries.len());
            for (body, jacobian) in row.slots.into_iter().zip(row.jacobian) {
                if self.products[body].is_none() {
                    let neighbours = &self.ends[self.body_starts[body]..self.body_starts[body + 1]];
                    let entry = |&(_, column, side): &(_, u32, usize)| {
                        (column, jacobian.dot(&rows[column as usize].response[side]))
                    };
                    self.entries.extend(neighbours.iter().map(entry));
                }
            }
        }
        self.starts.push(self.entries.len());
    }

    /// `(A λ)ᵢ`
    fn times(&self, index: usize, row: &Row, multipliers: &[f32]) -> f32 {
        let entries = &self.entries[self.starts[index]..self.starts[index + 1]];
        let products = (0..2).filter_map(|side| Some(row.jacobian[side].dot(&self.products[row.slots[side]]?)));
        entries.iter().map(|&(column, entry)| entry * multipliers[column as usize]).chain(products).sum()
    }

    fn note_transmitted(&mut self, row: &TransmissionRow, change: f32) {
        for end in &row.ends {
            self.products[end.slot] = self.products[end.slot].map(|product| product + end.response * change);
        }
    }

    fn note_change(&mut self, row: &Row, change: f32) {
        for (body, response) in row.slots.into_iter().zip(row.response) {
            self.products[body] = self.products[body].map(|product| product + response * change);
        }
    }
}

#[derive(Default)]
pub(crate) struct Lcp {
    system: System,
    matrix: Matrix,
    right_side: Vec<f32>,
    multipliers: Vec<f32>,
    split_impulses: SplitImpulses,
}

impl BatchSolver for Lcp {
    fn reserve(&mut self, batch: &BatchPlan) {
        self.split_impulses.reserve(self.system.reserve(batch), batch.slot_bodies.len());
    }

    fn solve(&mut self, batch: &mut Batch, mut motions: Motions, _: &Pool) {
        let settings = batch.problem.settings;
        let substep = batch.substep();
        self.system.begin(batch, &mut motions, settings.warm_start);
        for _ in 0..settings.effective_substeps() {
            self.system.relinearise(batch, &motions, [settings.warm_start, false]);
            self.system.set_biases(motions.velocities, substep, true, settings.warm_start);
            self.system.integrate_velocities(&mut motions);
            self.assemble(motions.velocities);
            self.system.record(batch);
            for iteration in 0..settings.effective_iterations() {
                self.sweep_transmissions(motions.velocities, substep, settings.relaxation);
                self.sweep(iteration, settings.relaxation);
                self.system.record(batch);
            }
            self.system.rows.iter().for_each(|row| row.apply(row.accumulated_impulse, motions.velocities));
            self.system.transmissions.rows.iter().for_each(|row| row.apply(row.impulse, motions.velocities));
            if settings.warm_start {
                self.split_impulses.add_contact_bias(&self.system, batch.iterations, substep, motions.velocities);
            }
            integrate_positions(motions.displacements, motions.velocities, substep);
        }
        self.system.finish(batch);
    }
}

impl Lcp {
    fn assemble(&mut self, velocities: &[Spatial]) {
        let rows = &self.system.rows;
        self.matrix.assemble(&self.system, velocities.len());
        self.right_side.clear();
        self.right_side.extend(rows.iter().map(|row| row.bias - row.jv(velocities)));
        self.multipliers.clear();
        self.multipliers.extend(rows.iter().map(|row| row.accumulated_impulse));
        rows.iter().for_each(|row| self.matrix.note_change(row, row.accumulated_impulse));
        self.system.transmissions.rows.iter().for_each(|row| self.matrix.note_transmitted(row, row.impulse));
    }

    fn sweep_transmissions(&mut self, velocities: &[Spatial], substep: f32, relaxation: f32) {
        for row in &mut self.system.transmissions.rows {
            let rate = row.rate(|slot| velocities[slot] + self.matrix.products[slot].unwrap_or(Spatial::ZERO));
            let change = row.solve(relaxation * (row.bias(BAUMGARTE / substep, substep) - rate), Softness::RIGID);
            self.matrix.note_transmitted(row, change);
        }
    }

    fn sweep(&mut self, iteration: u32, relaxation: f32) {
        let multipliers = &mut self.multipliers;
        for &index in self.system.order.of_sweep(iteration) {
            let row = &mut self.system.rows[index];
            let product = self.matrix.times(index, row, multipliers);
            let residual = self.right_side[index] - product - row.compliance() * row.accumulated_impulse;
            let wanted = row.accumulated_impulse + relaxation * row.effective_mass() * residual;
            multipliers[index] = row.clamp(wanted, |normal| multipliers[normal]);
            self.matrix.note_change(row, multipliers[index] - row.accumulated_impulse);
            row.accumulated_impulse = multipliers[index];
        }
    }
}
