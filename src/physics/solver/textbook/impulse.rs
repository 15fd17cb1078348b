//! Classic sequential impulses, after Erin Catto's "Iterative Dynamics with Temporal Coherence".
//!
//! A step applies gravity, then sweeps over the rows again and again. Each row gets the impulse that
//! would be right if it were alone. What is clamped is the *sum* of a row's impulses, so a later sweep
//! can take back what an earlier one overdid. Then the bodies move.

use super::split_impulse::Pushes;
use super::system::{System, move_bodies, sweep_order};
use crate::physics::constraint::Role;
use crate::physics::math::Spatial;
use crate::physics::parallel::Pool;
use crate::physics::settings::{Clamping, Correction, StepOrder};
use crate::physics::solver::{Batch, Method, Motions, make_room};

#[derive(Default)]
pub(crate) struct SequentialImpulses {
    system: System,
    /// Each row's latest.
    increments: Vec<f32>,
    pushes: Pushes,
}

impl Method for SequentialImpulses {
    fn reserve(&mut self, batch: &Batch) {
        let rows = self.system.reserve(batch);
        make_room(&mut self.increments, rows);
        self.pushes.reserve(rows, batch.slot_bodies.len());
    }

    fn solve(&mut self, batch: &Batch, mut motions: Motions, _: &Pool) {
        let settings = batch.problem.settings;
        let substep = batch.substep();
        let warm = settings.warm_starts();
        let biased = settings.correction == Correction::Baumgarte;
        // In the wrong orders the push carries the weight, so friction must see it.
        let pushes_apart = biased && warm && settings.order == StepOrder::Usual;
        self.system.begin(batch, &mut motions, warm);
        for _ in 0..settings.effective_substeps() {
            if settings.order == StepOrder::MoveFirst {
                self.system.apply_forces(&mut motions);
                move_bodies(&mut motions, substep);
            }
            self.system.refresh(batch, motions.displacements, warm);
            self.system.set_targets(motions.velocities, substep, biased, pushes_apart);
            if settings.order == StepOrder::Usual {
                self.system.apply_forces(&mut motions);
            }
            self.solve_velocities(batch, motions.velocities);
            if pushes_apart {
                self.pushes.add_contact_bias(&self.system, batch.iterations, substep, motions.velocities);
            }
            if settings.order == StepOrder::GravityLast {
                self.system.apply_forces(&mut motions);
            }
            if settings.order != StepOrder::MoveFirst {
                move_bodies(&mut motions, substep);
            }
            if settings.correction == Correction::Position {
                self.pushes.correct_positions(&self.system, batch.iterations, substep, motions.displacements);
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
        self.system.rows.iter().for_each(|row| row.apply(row.impulse, velocities));
        self.system.record(batch);
        for iteration in 0..settings.effective_iterations() {
            let rows = &mut self.system.rows;
            let increments = &mut self.increments;
            for index in sweep_order(&self.system.constraints, iteration) {
                let row = &rows[index];
                let wanted = row.mass() * (row.target - row.measure(velocities) - row.compliance() * row.impulse);
                let total = match (settings.clamping, row.role) {
                    (Clamping::Increment, Role::Contact { .. } | Role::Friction { .. }) => {
                        row.impulse + row.bounded(wanted, |normal| increments[normal])
                    }
                    _ => row.bounded(row.impulse + wanted, |normal| rows[normal].impulse),
                };
                increments[index] = total - row.impulse;
                row.apply(increments[index], velocities);
                rows[index].impulse = total;
            }
            self.system.record(batch);
        }
    }
}
