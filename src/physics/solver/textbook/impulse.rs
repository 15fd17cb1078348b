//! Classic sequential impulses, after Erin Catto's "Iterative Dynamics with Temporal Coherence".
//!
//! ```text
//! Δλ = (b − J v − α λ) / (J M⁻¹ Jᵀ + α)       λ ← clamp(λ + Δλ)       v ← v + M⁻¹ Jᵀ Δλ
//! ```
//!
//! [`Row`] has the key to the symbols. A step applies gravity, then sweeps over the rows again and again, giving each
//! the impulse that would be right if it were alone. What is clamped is the accumulated impulse, so a later sweep can
//! take back what an earlier one overdid. Then the bodies move.

use super::split_impulse::SplitImpulses;
use super::system::System;
use crate::physics::constraint::{BAUMGARTE, Role, Softness};
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::parallel::Pool;
use crate::physics::settings::{Clamping, Correction, StepOrder};
use crate::physics::solver::batch::{Batch, BatchSolver, Motions, make_room};

#[derive(Default)]
pub(crate) struct SequentialImpulses {
    system: System,
    /// Each row's last `Δλ`.
    increments: Vec<f32>,
    split_impulses: SplitImpulses,
}

impl BatchSolver for SequentialImpulses {
    fn reserve(&mut self, batch: &BatchPlan) {
        let rows = self.system.reserve(batch);
        make_room(&mut self.increments, rows);
        self.split_impulses.reserve(rows, batch.slot_bodies.len());
    }

    fn solve(&mut self, batch: &mut Batch, mut motions: Motions, _: &Pool) {
        let settings = batch.problem.settings;
        let substep = batch.substep();
        let warm = settings.warm_starts();
        let baumgarte = settings.correction == Correction::Baumgarte;
        // In the wrong orders the push carries the weight, so friction must see it.
        let split = baumgarte && warm && settings.order == StepOrder::Usual;
        self.system.begin(batch, &mut motions, warm);
        for _ in 0..settings.effective_substeps() {
            if settings.order == StepOrder::MoveFirst {
                self.system.integrate_velocities(&mut motions);
                integrate_positions(motions.displacements, motions.velocities, substep);
            }
            self.system.relinearise(batch, &motions, [warm, settings.order == StepOrder::MoveFirst]);
            self.system.set_biases(motions.velocities, substep, baumgarte, split);
            if settings.order == StepOrder::Usual {
                self.system.integrate_velocities(&mut motions);
            }
            self.solve_velocities(batch, motions.velocities);
            if split {
                self.split_impulses.add_contact_bias(&self.system, batch.iterations, substep, motions.velocities);
            }
            if settings.order == StepOrder::GravityLast {
                self.system.integrate_velocities(&mut motions);
            }
            if settings.order != StepOrder::MoveFirst {
                integrate_positions(motions.displacements, motions.velocities, substep);
            }
            if settings.correction == Correction::Position {
                self.split_impulses.correct_positions(&self.system, batch.iterations, substep, motions.displacements);
            }
        }
        self.system.finish(batch);
    }
}

impl SequentialImpulses {
    fn solve_velocities(&mut self, batch: &Batch, velocities: &mut [Spatial]) {
        let settings = batch.problem.settings;
        self.increments.clear();
        self.increments.resize(self.system.rows.len(), 0.0);
        self.system.rows.iter().for_each(|row| row.apply(row.accumulated_impulse, velocities));
        self.system.transmissions.rows.iter().for_each(|row| row.apply(row.impulse, velocities));
        self.system.record(batch);
        let substep = batch.substep();
        let bias_rate = if settings.correction == Correction::None { 0.0 } else { BAUMGARTE / substep };
        for iteration in 0..settings.effective_iterations() {
            for row in &mut self.system.transmissions.rows {
                let delta =
                    row.solve(row.bias(bias_rate, substep) - row.rate(|slot| velocities[slot]), Softness::RIGID);
                row.apply(delta, velocities);
            }
            let (rows, increments) = (&mut self.system.rows[..], &mut self.increments[..]);
            for &index in self.system.order.of_sweep(iteration) {
                let row = &rows[index];
                if row.is_idle(|normal| rows[normal].accumulated_impulse) {
                    continue;
                }
                let delta = row.correction(row.bias - row.jv(velocities));
                let total = match (settings.clamping, row.role) {
                    (Clamping::Increment, Role::Contact { .. } | Role::Friction { .. }) => {
                        row.accumulated_impulse + row.clamp(delta, |normal| increments[normal])
                    }
                    _ => row.clamp(row.accumulated_impulse + delta, |normal| rows[normal].accumulated_impulse),
                };
                let increment = total - row.accumulated_impulse;
                row.apply(increment, velocities);
                (rows[index].accumulated_impulse, increments[index]) = (total, increment);
            }
            self.system.record(batch);
        }
    }
}
