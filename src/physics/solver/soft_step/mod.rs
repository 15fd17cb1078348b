//! The soft-step solver, after Erin Catto's Solver2D and Box3D.
//!
//! Each substep applies forces, warm starts, solves with soft constraints that push overlaps apart,
//! moves the bodies, and then *relaxes*: solves again with no push, so that none of it stays as speed.
//!
//! Only the first warm start visits the constraints. After that, all that they have done to a body
//! in a substep is its velocity less what forces alone gave it, and adding that again is the same.

#![expect(clippy::needless_range_loop, reason = "an adaptor that is not inlined loses the instruction set")]

mod block;
mod bodies;
mod contact;
mod drive;
mod friction;
mod joint;
mod sweep;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};

use self::contact::Contact;
use self::joint::Joints;
use self::sweep::Task;
use super::batch::Twists;
use super::{Batch, Method, Motions, make_room};
use crate::physics::constraint::MouseSpring;
use crate::physics::dynamics::ExternalForces;
use crate::physics::island::{ColourGroup, OVERFLOW};
use crate::physics::math::{Real, Spatial};
use crate::physics::parallel::{Chunks, Pool};

const BOUNCE_PASSES: u32 = 2;

const BODIES_PER_TASK: usize = 512;
const CONSTRAINTS_PER_TASK: usize = 64;

/// The solver for each instruction set that the processor has, the widest first.
pub(super) fn every_width() -> Vec<Box<dyn Method>> {
    let level = Level::new();
    // SSE 4.2 would be another copy of the solver to compile, for next to nothing over SSE 2.
    #[cfg(target_arch = "x86_64")]
    let widths = [
        level.as_avx512().map(SoftStep::boxed),
        level.as_avx2().map(SoftStep::boxed),
        level.as_sse2().map(SoftStep::boxed),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let widths = [Some(fearless_simd::dispatch!(level, simd => SoftStep::boxed(simd)))];
    widths.into_iter().flatten().collect()
}

pub(super) fn for_this_processor() -> Box<dyn Method> {
    every_width().swap_remove(0)
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The velocity in this substep before any constraint acted.
    unconstrained: Spatial,
    drive: ExternalForces,
    /// The inverse tensor's diagonal and the inverse mass, then the three terms above the diagonal.
    inertia: [[f32; 4]; 2],
}

/// What a pass over the constraints may read.
struct Context<'a> {
    batch: &'a Batch<'a>,
    slots: &'a [Slot],
    substep: f32,
    inverse_substep: f32,
    /// Turns the last step's forces into impulses; zero without warm starting.
    warm_start_time: f32,
    any_bouncy: &'a AtomicBool,
}

#[derive(Clone, Copy)]
enum Pass {
    Prepare,
    /// `first` says that it is the first of its kind in the substep.
    Solve {
        first: bool,
    },
    /// The last one of the step also stores, unless bounces are to follow.
    Relax {
        first: bool,
        store: bool,
    },
    Bounce,
    Store,
}

struct SoftStep<S: Simd> {
    simd: S,
    slots: Vec<Slot>,
    contacts: Vec<Contact<S>>,
    joints: Vec<Joints<S>>,
}

impl<S: Simd> Method for SoftStep<S> {
    fn reserve(&mut self, batch: &Batch) {
        make_room(&mut self.slots, batch.slot_bodies.len());
        let bundles = |joints: bool| -> usize {
            let groups = batch.groups.iter().filter(|group| group.layout.is_some() == joints);
            groups.map(|group| group.entries.len().div_ceil(Self::width(group))).sum()
        };
        self.contacts.resize_with(bundles(false).max(self.contacts.len()), || Contact::empty(self.simd));
        self.joints.resize_with(bundles(true).max(self.joints.len()), || Joints::empty(self.simd));
    }

    fn solve(&mut self, batch: &Batch, mut motions: Motions, pool: &Pool) {
        let any_bouncy = AtomicBool::new(false);
        let mut hand = MouseSpring::new(batch, batch.substep());
        self.load_bodies(batch, &mut motions, pool);
        self.sweep(Pass::Prepare, batch, &mut motions, &any_bouncy, pool);
        for substep in 0..batch.substeps {
            if substep > 0 {
                self.apply_forces_and_warm_start(&mut motions, pool);
            }
            if let Some(hand) = &mut hand {
                let velocity = &mut motions.velocities[hand.slot];
                let unconstrained = &mut self.slots[hand.slot].unconstrained;
                let damped = hand.damp(*unconstrained);
                *velocity = *velocity + damped - std::mem::replace(unconstrained, damped);
                hand.solve(velocity, &motions.displacements[hand.slot]);
            }
            for iteration in 0..batch.iterations {
                self.sweep(Pass::Solve { first: iteration == 0 }, batch, &mut motions, &any_bouncy, pool);
            }
            self.move_bodies(batch.substep(), &mut motions, pool);
            for iteration in 0..batch.iterations {
                let store =
                    (substep + 1, iteration + 1) == (batch.substeps, batch.iterations) && !any_bouncy.load(Relaxed);
                self.sweep(Pass::Relax { first: iteration == 0, store }, batch, &mut motions, &any_bouncy, pool);
            }
        }
        if any_bouncy.load(Relaxed) {
            (0..BOUNCE_PASSES).for_each(|_| self.sweep(Pass::Bounce, batch, &mut motions, &any_bouncy, pool));
            self.sweep(Pass::Store, batch, &mut motions, &any_bouncy, pool);
        }
    }
}

impl<S: Simd> SoftStep<S> {
    fn boxed(simd: S) -> Box<dyn Method> {
        Box::new(Self { simd, slots: Vec::new(), contacts: Vec::new(), joints: Vec::new() })
    }

    /// Overflow constraints may share bodies, so each gets a bundle to itself.
    fn width(group: &ColourGroup) -> usize {
        if group.colour == OVERFLOW { 1 } else { Real::<S>::LEN }
    }

    /// Also applies the first substep's forces.
    fn load_bodies(&mut self, batch: &Batch, motions: &mut Motions, pool: &Pool) {
        self.slots.resize(batch.slot_bodies.len(), Slot::default());
        let substep = batch.substep();
        let outputs =
            (Chunks::new(motions.velocities, BODIES_PER_TASK), Chunks::new(motions.displacements, BODIES_PER_TASK));
        let tasks = (Chunks::new(&mut self.slots, BODIES_PER_TASK), outputs);
        pool.run(tasks, |((start, slots), ((_, velocities), (_, displacements)))| {
            displacements.fill(Spatial::ZERO);
            for (index, (slot, velocity)) in (start..).zip(slots.iter_mut().zip(velocities)) {
                batch.prefetch_after(index);
                let (initial, inertia, drive) = batch.load_body(index, substep);
                let [x, y, z] = inertia.inverse_tensor.to_cols_array_2d();
                *velocity = drive.apply(initial);
                let inertia = [[x[0], y[1], z[2], inertia.inverse_mass], [x[1], x[2], y[2], 0.0]];
                *slot = Slot { unconstrained: *velocity, drive, inertia };
            }
        });
    }

    fn apply_forces_and_warm_start(&mut self, motions: &mut Motions, pool: &Pool) {
        let tasks = (Chunks::new(&mut self.slots, BODIES_PER_TASK), Chunks::new(motions.velocities, BODIES_PER_TASK));
        pool.run(tasks, |((_, slots), (_, velocities))| {
            for (slot, velocity) in slots.iter_mut().zip(velocities) {
                let from_constraints = *velocity - slot.unconstrained;
                slot.unconstrained = slot.drive.apply(*velocity);
                *velocity = slot.unconstrained + from_constraints;
            }
        });
    }

    fn move_bodies(&self, substep: f32, motions: &mut Motions, pool: &Pool) {
        let velocities = &*motions.velocities;
        pool.run(Chunks::new(motions.displacements, BODIES_PER_TASK), |(start, displacements)| {
            for (displacement, &velocity) in displacements.iter_mut().zip(&velocities[start..]) {
                *displacement = *displacement + velocity * substep;
            }
        });
    }

    /// Takes every constraint through one pass, a colour at a time.
    fn sweep(&mut self, pass: Pass, batch: &Batch, motions: &mut Motions, any_bouncy: &AtomicBool, pool: &Pool) {
        let simd = self.simd;
        let substep = batch.substep();
        let warm_start_time = if batch.problem.settings.warm_start { substep } else { 0.0 };
        let context = Context {
            batch,
            slots: &self.slots,
            substep,
            inverse_substep: substep.recip(),
            warm_start_time,
            any_bouncy,
        };
        let velocities = Twists::new(motions.velocities, batch);
        let displacements = &Twists::new(motions.displacements, batch);
        let (mut contacts, mut joints) = (&mut self.contacts[..], &mut self.joints[..]);
        for group in batch.groups {
            let entries = batch.entries(group);
            let width = Self::width(group);
            let count = entries.len().div_ceil(width);
            let task_size = if group.colour == OVERFLOW { count } else { CONSTRAINTS_PER_TASK / width };
            let task = Task { simd, pass, context: &context, velocities: &velocities, displacements, group, width };
            let entries = |start: usize| &entries[start * width..];
            if let Some(layout) = group.layout {
                let bundles;
                (bundles, joints) = joints.split_at_mut(count);
                pool.run(Chunks::new(bundles, task_size), |(start, bundles)| {
                    task.joints(layout, bundles, entries(start))
                });
            } else {
                let bundles;
                (bundles, contacts) = contacts.split_at_mut(count);
                pool.run(Chunks::new(bundles, task_size), |(start, bundles)| task.contacts(bundles, entries(start)));
            }
        }
        if batch.problem.trace.is_some() && !matches!(pass, Pass::Bounce | Pass::Store) {
            let groups = batch.groups.iter().filter(|group| group.layout.is_none());
            let bundles = groups.flat_map(|group| batch.entries(group).chunks(Self::width(group))).zip(&self.contacts);
            let lanes = bundles.flat_map(|(entries, bundle)| entries.iter().zip((0..).map(move |lane| (bundle, lane))));
            batch.record(lanes, |(bundle, lane)| bundle.normal_impulse(lane));
        }
    }
}
