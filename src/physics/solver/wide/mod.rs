//! Gauss-Seidel passes over *bundles* of constraints, one in each SIMD lane. `soft-step` is made of them, and so are
//! the sweeps of `auto`. The equations are in `contact` and `joint`.

#![expect(clippy::needless_range_loop, reason = "an adaptor that is not inlined loses the instruction set")]

mod bodies;
mod contact;
mod contact_point;
mod context;
mod drive;
mod friction;
mod joint;
mod joint_matrix;
mod singles;
mod sweep;
mod tops;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

pub(super) use self::bodies::BodyData;
pub(super) use self::context::Pass;
use self::singles::Singles;
use self::sweep::{Bundles, Prepared};
use self::tops::TopBundle;
use super::batch::{Batch, BatchSolver, Motions, make_room};
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::math::{MAX_LANES, Real, Spatial, simd_level};
use crate::physics::parallel::{Chunks, Pool};

/// A second pass lets a body that bounces on two contacts at once leave both.
const BOUNCE_PASSES: u32 = 2;
/// A task of this many bodies takes a few microseconds, which is long against handing it to a thread.
const BODIES_PER_TASK: usize = 512;

/// A solver that is made of these passes.
pub(super) trait WideMethod: Default + Send + 'static {
    /// Makes room in whatever memory it has of its own.
    fn reserve(&mut self, _: &BatchPlan) {}

    fn solve<S: Simd>(&mut self, lanes: &mut Lanes<S>, batch: &mut Batch, motions: Motions, pool: &Pool);

    fn probe(&mut self, _: &mut Batch, _: Motions, _: &Pool) {}
}

/// The working memory for one instruction set.
pub(super) struct Lanes<S: Simd> {
    bodies: Vec<BodyData>,
    /// For each run of slots that fills the lanes. It is empty if no body of the batch is a top.
    tops: Vec<Option<TopBundle<S>>>,
    bundles: Bundles<S>,
    singles: Singles,
}

impl<M: WideMethod, S: Simd> BatchSolver for (Lanes<S>, M) {
    fn reserve(&mut self, batch: &BatchPlan) {
        make_room(&mut self.0.bodies, batch.slot_bodies.len());
        make_room(
            &mut self.0.tops,
            if batch.joints.is_empty() { 0 } else { batch.slot_bodies.len().div_ceil(Real::<S>::LEN) },
        );
        self.0.bundles.reserve(batch);
        self.0.singles.reserve(batch);
        self.1.reserve(batch);
    }

    fn solve(&mut self, batch: &mut Batch, motions: Motions, pool: &Pool) {
        self.1.solve(&mut self.0, batch, motions, pool);
    }

    fn probe(&mut self, batch: &mut Batch, motions: Motions, pool: &Pool) {
        self.1.probe(batch, motions, pool);
    }
}

impl<S: Simd> Lanes<S> {
    /// Loads the bodies and the constraints, integrates the first velocities, and applies the last step's impulses.
    /// Any `velocity_changes` are made first.
    pub fn prepare_and_warm_start<'a, 'b>(
        &'a mut self,
        batch: &'a mut Batch<'b>,
        velocity_changes: &[Spatial],
        motions: &mut Motions,
        pool: &'a Pool,
    ) -> Prepared<'a, 'b, S> {
        let slots = batch.plan().slot_bodies.len();
        let has_tops = !batch.plan().joints.is_empty() && batch.problem.settings.is_second_order();
        self.bodies.resize(slots, BodyData::default());
        self.tops.resize(if has_tops { slots.div_ceil(Real::<S>::LEN) } else { 0 }, None);
        let simd = self.bundles.simd;
        let velocities = Chunks::new(motions.velocities, BODIES_PER_TASK);
        let displacements = Chunks::new(motions.displacements, BODIES_PER_TASK);
        let tasks =
            ((Chunks::new(&mut self.bodies, BODIES_PER_TASK), top_chunks(&mut self.tops)), (velocities, displacements));
        pool.run(tasks, |(((start, bodies), tops), ((_, velocities), (_, displacements)))| {
            let (_, tops) = tops.unwrap_or_default();
            displacements.fill(Spatial::ZERO);
            let mut run = [None; MAX_LANES];
            for index in 0..bodies.len() {
                batch.prefetch_after(start + index);
                let mut body = batch.body(start + index);
                if let Some(&change) = velocity_changes.get(start + index) {
                    body.velocity = body.velocity + change;
                }
                (bodies[index], velocities[index]) = (BodyData::new(&body), body.velocity);
                if let Some(bundle) = tops.get_mut(index / Real::<S>::LEN) {
                    let lane = index % Real::<S>::LEN;
                    run[lane] = body.top;
                    if lane + 1 == Real::<S>::LEN || index + 1 == bodies.len() {
                        *bundle = TopBundle::new(simd, &run[..=lane]);
                    }
                }
            }
            kick(simd, (bodies, tops), velocities, batch.kick());
        });
        if self.tops.iter().all(Option::is_none) {
            self.tops.clear();
        }
        Prepared::new(self, batch, motions, pool)
    }
}

impl<S: Simd> Prepared<'_, '_, S> {
    /// Applies the forces, and the last impulses.
    ///
    /// Only the first warm start visits the constraints. After that, all that they have done to a body in a substep is
    /// its velocity less what forces alone gave it, and adding that again is the same.
    pub fn integrate_velocities_and_warm_start(&mut self, velocities: &mut [Spatial]) {
        let (simd, duration) = (self.simd(), self.kick());
        let tasks = (
            (Chunks::new(self.bodies, BODIES_PER_TASK), top_chunks(self.tops)),
            Chunks::new(velocities, BODIES_PER_TASK),
        );
        self.pool.run(tasks, |(((_, bodies), tops), (_, velocities))| {
            kick(simd, (bodies, tops.unwrap_or_default().1), velocities, duration);
        });
    }

    pub fn integrate_positions(&mut self, motions: &mut Motions) {
        let (simd, substep) = (self.simd(), self.substep());
        let tasks = (
            (Chunks::new(self.bodies, BODIES_PER_TASK), top_chunks(self.tops)),
            Chunks::new(motions.displacements, BODIES_PER_TASK),
        );
        self.pool.run(tasks, |(((_, bodies), tops), (start, moves))| {
            let (_, tops) = tops.unwrap_or_default();
            let velocities = &motions.velocities[start..][..moves.len()];
            simd.vectorize(
                #[inline(always)]
                || {
                    integrate_positions(moves, velocities, substep);
                    for (first, bundle) in (0..).step_by(Real::<S>::LEN).zip(tops) {
                        if let Some(bundle) = bundle {
                            bundle.drift(&mut bodies[first..], &velocities[first..], &mut moves[first..], substep);
                        }
                    }
                },
            );
        });
    }

    /// Sends off the points that struck in this step, if any can bounce.
    pub fn bounce(&mut self, motions: &mut Motions) {
        if self.any_bouncy() {
            (0..BOUNCE_PASSES).for_each(|_| self.sweep(Pass::Bounce, motions));
            self.sweep(Pass::Store, motions);
        }
    }
}

fn top_chunks<S: Simd>(tops: &mut [Option<TopBundle<S>>]) -> Option<Chunks<'_, Option<TopBundle<S>>>> {
    (!tops.is_empty()).then(|| Chunks::new(tops, BODIES_PER_TASK / Real::<S>::LEN))
}

/// The outer forces and the warm start, for one task's bodies.
fn kick<S: Simd>(
    simd: S,
    (bodies, tops): (&mut [BodyData], &[Option<TopBundle<S>>]),
    velocities: &mut [Spatial],
    duration: f32,
) {
    simd.vectorize(
        #[inline(always)]
        || {
            for (first, bundle) in (0..).step_by(Real::<S>::LEN).zip(tops) {
                if let Some(bundle) = bundle {
                    bundle.precess(&mut bodies[first..], &mut velocities[first..], duration);
                }
            }
            for (body, velocity) in bodies.iter_mut().zip(velocities) {
                body.kick(velocity);
            }
        },
    );
}

pub(super) fn for_this_processor<M: WideMethod>() -> Box<dyn BatchSolver> {
    fn boxed<M: WideMethod, S: Simd>(simd: S) -> Box<dyn BatchSolver> {
        Box::new((
            Lanes { bodies: Vec::new(), tops: Vec::new(), bundles: Bundles::new(simd), singles: Singles::default() },
            M::default(),
        ))
    }
    let level = simd_level();
    // SSE 4.2 would be another copy of the solver to compile, for next to nothing over SSE 2.
    #[cfg(target_arch = "x86_64")]
    match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
        (Some(simd), ..) => boxed::<M, _>(simd),
        (_, Some(simd), _) => boxed::<M, _>(simd),
        (.., Some(simd)) => boxed::<M, _>(simd),
        _ => unreachable!("every x86-64 has SSE 2"),
    }
    #[cfg(not(target_arch = "x86_64"))]
    fearless_simd::dispatch!(level, simd => boxed::<M, _>(simd))
}
