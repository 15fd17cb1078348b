//! The soft-step solver, after Erin Catto's Solver2D and Box3D. [`SoftStep::solve`] is the whole algorithm.
//!
//! Each substep integrates velocities, warm starts, solves with soft constraints that push overlaps apart, integrates
//! positions, and then *relaxes*: solves again with no push, so that none of it stays as speed. The equations are in
//! `contact` and `joint`, which work on *bundles* of constraints, one in each SIMD lane.

#![expect(clippy::needless_range_loop, reason = "an adaptor that is not inlined loses the instruction set")]

mod bodies;
mod contact;
mod context;
mod drive;
mod friction;
mod joint;
mod joint_matrix;
mod sweep;

use fearless_simd::{Level, Simd};

use self::bodies::BodyData;
pub(crate) use self::context::{contact_hertz, joint_hertz};
use self::sweep::{Bundles, Pass};
use super::batch::{Batch, BatchSolver, Motions, make_room};
use crate::physics::constraint::MouseSpring;
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::parallel::{Chunks, Pool};

/// A second pass lets a body that bounces on two contacts at once leave both.
const BOUNCE_PASSES: u32 = 2;
/// A task of this many bodies takes a few microseconds, which is long against handing it to a thread.
const BODIES_PER_TASK: usize = 512;

struct SoftStep<S: Simd> {
    bodies: Vec<BodyData>,
    bundles: Bundles<S>,
}

impl<S: Simd> BatchSolver for SoftStep<S> {
    fn reserve(&mut self, batch: &BatchPlan) {
        make_room(&mut self.bodies, batch.slot_bodies.len());
        self.bundles.reserve(batch);
    }

    fn solve(&mut self, batch: &mut Batch, mut motions: Motions, pool: &Pool) {
        let Batch { substeps, iterations, .. } = *batch;
        let length = batch.substep();
        let mut mouse = batch.mouse_spring();
        let bodies = &mut self.bodies;
        load_bodies(bodies, batch, &mut motions, pool);
        let mut constraints = self.bundles.prepare_and_warm_start(batch, bodies, &mut motions, pool);
        let bounces = constraints.any_bouncy();
        for substep in 1..=substeps {
            if substep > 1 {
                integrate_velocities_and_warm_start(bodies, motions.velocities, pool);
            }
            if let Some(mouse) = &mut mouse {
                solve_mouse(mouse, bodies, &mut motions);
            }
            for iteration in 1..=iterations {
                constraints.sweep(Pass::Solve { first: iteration == 1 }, bodies, &mut motions);
            }
            pool.run(Chunks::new(motions.displacements, BODIES_PER_TASK), |(start, displacements)| {
                integrate_positions(displacements, &motions.velocities[start..], length);
            });
            for iteration in 1..=iterations {
                let store = (substep, iteration) == (substeps, iterations) && !bounces;
                constraints.sweep(Pass::Relax { first: iteration == 1, store }, bodies, &mut motions);
            }
        }
        if bounces {
            (0..BOUNCE_PASSES).for_each(|_| constraints.sweep(Pass::Bounce, bodies, &mut motions));
            constraints.sweep(Pass::Store, bodies, &mut motions);
        }
    }
}

/// Also integrates the first substep's velocities.
fn load_bodies(bodies: &mut Vec<BodyData>, batch: &Batch, motions: &mut Motions, pool: &Pool) {
    bodies.resize(batch.plan().slot_bodies.len(), BodyData::default());
    let velocities = Chunks::new(motions.velocities, BODIES_PER_TASK);
    let displacements = Chunks::new(motions.displacements, BODIES_PER_TASK);
    let tasks = (Chunks::new(bodies, BODIES_PER_TASK), (velocities, displacements));
    pool.run(tasks, |((start, bodies), ((_, velocities), (_, displacements)))| {
        displacements.fill(Spatial::ZERO);
        for (slot, (data, velocity)) in (start..).zip(bodies.iter_mut().zip(velocities)) {
            batch.prefetch_after(slot);
            *data = BodyData::new(&batch.body(slot));
            *velocity = data.unconstrained;
        }
    });
}

/// Only the first warm start visits the constraints. After that, all that they have done to a body in a substep is
/// its velocity less what forces alone gave it, and adding that again is the same.
fn integrate_velocities_and_warm_start(bodies: &mut [BodyData], velocities: &mut [Spatial], pool: &Pool) {
    let tasks = (Chunks::new(bodies, BODIES_PER_TASK), Chunks::new(velocities, BODIES_PER_TASK));
    pool.run(tasks, |((_, bodies), (_, velocities))| {
        for (body, velocity) in bodies.iter_mut().zip(velocities) {
            let from_constraints = *velocity - body.unconstrained;
            body.unconstrained = body.forces.integrate(*velocity);
            *velocity = body.unconstrained + from_constraints;
        }
    });
}

/// Its damping counts as a force, so that the warm start does not repeat it.
fn solve_mouse(mouse: &mut MouseSpring, bodies: &mut [BodyData], motions: &mut Motions) {
    let velocity = &mut motions.velocities[mouse.slot];
    let unconstrained = &mut bodies[mouse.slot].unconstrained;
    let damped = mouse.damp(*unconstrained);
    *velocity = *velocity + damped - std::mem::replace(unconstrained, damped);
    mouse.solve(velocity, &motions.displacements[mouse.slot]);
}

/// The solver for each instruction set that the processor has, the widest first.
pub(super) fn every_width() -> Vec<Box<dyn BatchSolver>> {
    fn boxed<S: Simd>(simd: S) -> Box<dyn BatchSolver> {
        Box::new(SoftStep { bodies: Vec::new(), bundles: Bundles::new(simd) })
    }
    let level = Level::new();
    // SSE 4.2 would be another copy of the solver to compile, for next to nothing over SSE 2.
    #[cfg(target_arch = "x86_64")]
    let widths = [level.as_avx512().map(boxed), level.as_avx2().map(boxed), level.as_sse2().map(boxed)];
    #[cfg(not(target_arch = "x86_64"))]
    let widths = [Some(fearless_simd::dispatch!(level, simd => boxed(simd)))];
    widths.into_iter().flatten().collect()
}

pub(super) fn for_this_processor() -> Box<dyn BatchSolver> {
    every_width().swap_remove(0)
}
