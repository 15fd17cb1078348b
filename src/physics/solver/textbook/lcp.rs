//! The global view: all the impulses `λ` are the answer to one linear complementarity problem.
//!
//! ```text
//! A λ = r,  except where λᵢ is at a bound       A = J M⁻¹ Jᵀ,   r = b − J v
//! λᵢ ← clamp(λᵢ + ω (rᵢ − (A λ)ᵢ) / Aᵢᵢ)          ω   the factor of over-relaxation
//! ```
//!
//! This is projected Gauss-Seidel. [`Row`](crate::physics::constraint::Row) has the other symbols. No body is touched until `λ` is known.

use super::delassus::Delassus;
use super::split_impulse::SplitImpulses;
use super::system::System;
use crate::physics::constraint::{BAUMGARTE, Softness};
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::parallel::Pool;
use crate::physics::solver::batch::{Batch, BatchSolver, Motions};

#[derive(Default)]
pub(crate) struct Lcp {
    system: System,
    matrix: Delassus,
    right_side: Vec<f32>,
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
        let System { rows, transmissions, .. } = &self.system;
        self.matrix.reset(&self.system, velocities.len());
        self.right_side.clear();
        self.right_side.extend(rows.iter().map(|row| row.bias - row.jv(velocities)));
        (0..rows.len()).for_each(|index| self.matrix.add_column(rows, index, rows[index].accumulated_impulse));
        transmissions.rows.iter().for_each(|row| self.matrix.add_transmitted(row, row.impulse));
    }

    fn sweep_transmissions(&mut self, velocities: &[Spatial], substep: f32, relaxation: f32) {
        for row in &mut self.system.transmissions.rows {
            let rate = row.rate(|slot| velocities[slot] + self.matrix.change_of(slot));
            let change = row.solve(relaxation * (row.bias(BAUMGARTE / substep, substep) - rate), Softness::RIGID);
            self.matrix.add_transmitted(row, change);
        }
    }

    fn sweep(&mut self, iteration: u32, relaxation: f32) {
        let rows = &mut self.system.rows[..];
        for &index in self.system.order.of_sweep(iteration) {
            let row = &rows[index];
            let residual = self.right_side[index] - self.matrix.product(index, row);
            let wanted = row.accumulated_impulse + relaxation * row.correction(residual);
            let multiplier = row.clamp(wanted, |normal| rows[normal].accumulated_impulse);
            self.matrix.add_column(rows, index, multiplier - row.accumulated_impulse);
            rows[index].accumulated_impulse = multiplier;
        }
    }
}
