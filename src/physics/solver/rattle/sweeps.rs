//! The step by Gauss-Seidel sweeps, on SIMD lanes and threads: one sweep for each kick.
//!
//! One sweep cannot solve rigid rows: warm started, it makes a stack sway more and more. So before each drift the rows
//! are only as stiff as a sweep can settle, like the first round of a whole solve. A contact's multiplier is its
//! *preload*, the force that the last whole solve found there, and it gives way only under what is added to that.
//! What the rows give way, and what each sweep has to correct, is the island's residual.
//!
//! The order of a manifold's points matters too. A kick repeats the last one's correction, so an error `e` follows
//! `e′ = G (2 e − e₋)`, where `G` is what a sweep leaves. That can grow unless `G` is symmetric, and on a narrow foot it is
//! far from that. So the substeps go forwards and backwards in turn. Turning round at every kick would be worst of all.

use fearless_simd::Simd;

use super::takedown::Takedown;
use crate::physics::constraint::MouseSpring;
use crate::physics::island::BatchPlan;
use crate::physics::parallel::Pool;
use crate::physics::solver::batch::{Batch, Motions, TakedownRole};
use crate::physics::solver::wide::{BodyData, Lanes, Pass, WideMethod};

#[derive(Default)]
pub(crate) struct Sweeps {
    takedown: Takedown,
}

impl WideMethod for Sweeps {
    fn reserve(&mut self, batch: &BatchPlan) {
        self.takedown.reserve(batch);
    }

    fn probe(&mut self, batch: &mut Batch, motions: Motions, pool: &Pool) {
        self.takedown.run(batch, motions.takedown_roles, pool);
    }

    fn solve<S: Simd>(&mut self, lanes: &mut Lanes<S>, batch: &mut Batch, mut motions: Motions, pool: &Pool) {
        let Batch { substeps, iterations, .. } = *batch;
        let mut mouse = batch.mouse_spring();
        motions.residuals.fill(Default::default());
        let has_structure = motions.takedown_roles.contains(&TakedownRole::In);
        batch.churn = if has_structure { 0.0 } else { batch.problem.bodies.activity };
        self.takedown.run(batch, motions.takedown_roles, pool);
        let mut constraints = lanes.prepare_and_warm_start(batch, &self.takedown.velocity_changes, &mut motions, pool);
        for substep in 1..=substeps {
            let backwards = substep % 2 == 0;
            if substep > 1 {
                constraints.integrate_velocities_and_warm_start(motions.velocities);
            }
            pull(&mut mouse, constraints.bodies, &mut motions);
            for iteration in 1..=iterations {
                constraints.sweep(Pass::Solve { first: iteration == 1, backwards }, &mut motions);
            }
            constraints.integrate_positions(&mut motions);
            constraints.integrate_velocities_and_warm_start(motions.velocities);
            pull(&mut mouse, constraints.bodies, &mut motions);
            for iteration in 1..=iterations {
                let last = (substep, iteration) == (substeps, iterations);
                constraints.sweep(Pass::Relax { first: iteration == 1, last, backwards }, &mut motions);
            }
        }
        constraints.bounce(&mut motions);
    }
}

/// The mouse joint counts as an outer force, so that the warm start does not repeat it.
fn pull(mouse: &mut Option<MouseSpring>, bodies: &mut [BodyData], motions: &mut Motions) {
    let Some(mouse) = mouse else { return };
    let velocity = &mut motions.velocities[mouse.slot];
    let from_constraints = *velocity - bodies[mouse.slot].unconstrained;
    mouse.pull(velocity, &motions.displacements[mouse.slot]);
    bodies[mouse.slot].unconstrained = *velocity - from_constraints;
}
