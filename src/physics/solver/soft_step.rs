//! The soft-step solver, after Erin Catto's Solver2D and Box3D.
//!
//! Each substep integrates velocities, warm starts, solves with soft constraints that push overlaps apart, integrates
//! positions, and then *relaxes*: solves again with no push, so that none of it stays as speed. The equations of each
//! pass are in `wide`.

use fearless_simd::Simd;

use super::batch::{Batch, Motions};
use super::wide::{BodyData, Lanes, Pass, WideMethod};
use crate::physics::constraint::MouseSpring;
use crate::physics::parallel::Pool;

#[derive(Default)]
pub(super) struct SoftStep;

impl WideMethod for SoftStep {
    fn solve<S: Simd>(&mut self, lanes: &mut Lanes<S>, batch: &mut Batch, mut motions: Motions, pool: &Pool) {
        let Batch { substeps, iterations, .. } = *batch;
        let mut mouse = batch.mouse_spring();
        let mut constraints = lanes.prepare_and_warm_start(batch, &[], &mut motions, pool);
        for substep in 1..=substeps {
            if substep > 1 {
                constraints.integrate_velocities_and_warm_start(motions.velocities);
            }
            if let Some(mouse) = &mut mouse {
                solve_mouse(mouse, constraints.bodies, &mut motions);
            }
            for iteration in 1..=iterations {
                constraints.sweep(Pass::Solve { first: iteration == 1, backwards: false }, &mut motions);
            }
            constraints.integrate_positions(&mut motions);
            for iteration in 1..=iterations {
                let last = (substep, iteration) == (substeps, iterations);
                // Always favouring the same corner of a box would set a stack swaying.
                constraints.sweep(Pass::Relax { first: iteration == 1, last, backwards: true }, &mut motions);
            }
        }
        constraints.bounce(&mut motions);
    }
}

/// Its damping counts as a force, so that the warm start does not repeat it.
fn solve_mouse(mouse: &mut MouseSpring, bodies: &mut [BodyData], motions: &mut Motions) {
    let velocity = &mut motions.velocities[mouse.slot];
    let unconstrained = &mut bodies[mouse.slot].unconstrained;
    let damped = mouse.damp(*unconstrained);
    *velocity = *velocity + damped - std::mem::replace(unconstrained, damped);
    mouse.solve(velocity, &motions.displacements[mouse.slot]);
}
