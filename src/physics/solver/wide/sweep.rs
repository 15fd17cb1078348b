//! Takes a batch's constraints through one pass: a colour at a time, each colour shared among the threads.
//!
//! This is the only part of the solver that touches the shared velocities. It gathers each bundle's into lanes, hands
//! those to the bundle, and scatters them back.

#![expect(unsafe_code, reason = "the graph colouring, not the borrow checker, keeps writers apart")]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Lanes;
use super::bodies::{BodyData, BundleSlots, Corrections, WideBody, WidePair};
use super::contact::ContactBundle;
use super::context::{Context, Pass};
use super::joint::JointBundle;
use super::singles::Singles;
use super::tops::TopBundle;
use crate::physics::collision::Manifold;
use crate::physics::constraint::{Axes, Joint, JointLayout};
use crate::physics::island::{BatchPlan, ColourGroup, ConstraintRef, OVERFLOW};
use crate::physics::math::{Real, Spatial, splat};
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::solver::batch::{Batch, Constraints, Motions, Residual};

/// A task of this many constraints takes a few microseconds, which is long against handing it to a thread.
const CONSTRAINTS_PER_TASK: usize = 64;

/// The memory for a batch's bundles, in the order of its groups.
pub(super) struct Bundles<S: Simd> {
    pub simd: S,
    contacts: Vec<ContactBundle<S>>,
    joints: Vec<JointBundle<S>>,
}

/// The constraints in a bundle. Those of the overflow may share bodies, so each gets a bundle to itself.
fn width<S: Simd>(group: &ColourGroup) -> usize {
    if group.colour == OVERFLOW { 1 } else { Real::<S>::LEN }
}

fn bundle_count<S: Simd>(batch: &BatchPlan, of_joints: bool) -> usize {
    let groups = batch.groups.iter().filter(|group| group.layout.is_some() == of_joints);
    groups.map(|group| group.range.len().div_ceil(width::<S>(group))).sum()
}

impl<S: Simd> Bundles<S> {
    pub fn new(simd: S) -> Self {
        Self { simd, contacts: Vec::new(), joints: Vec::new() }
    }

    pub fn reserve(&mut self, batch: &BatchPlan) {
        let contacts = bundle_count::<S>(batch, false).max(self.contacts.len());
        let joints = bundle_count::<S>(batch, true).max(self.joints.len());
        // SAFETY: a bundle holds only numbers, flags and SIMD tokens. Those have no bytes, and `self.simd` is one.
        self.contacts.resize_with(contacts, || unsafe { std::mem::zeroed() });
        // SAFETY: as above.
        self.joints.resize_with(joints, || unsafe { std::mem::zeroed() });
    }
}

/// Bundles that have been filled from this very batch, so that the plan's rules hold for their slots.
pub(crate) struct Prepared<'a, 'b, S: Simd> {
    pub bodies: &'a mut [BodyData],
    pub(super) tops: &'a mut [Option<TopBundle<S>>],
    pub(super) pool: &'a Pool,
    bundles: &'a mut Bundles<S>,
    singles: &'a mut Singles,
    batch: &'a mut Batch<'b>,
    any_bouncy: AtomicBool,
}

impl<'a, 'b, S: Simd> Prepared<'a, 'b, S> {
    pub(super) fn new(
        lanes: &'a mut Lanes<S>,
        batch: &'a mut Batch<'b>,
        motions: &mut Motions,
        pool: &'a Pool,
    ) -> Self {
        let Lanes { bodies, tops, bundles, singles } = lanes;
        let mut prepared = Self { bodies, tops, pool, bundles, singles, batch, any_bouncy: AtomicBool::new(false) };
        prepared.sweep(Pass::Prepare, motions);
        prepared
    }

    pub(super) fn any_bouncy(&self) -> bool {
        self.any_bouncy.load(Relaxed)
    }

    pub(super) fn simd(&self) -> S {
        self.bundles.simd
    }

    pub(super) fn substep(&self) -> f32 {
        self.batch.substep()
    }

    pub(super) fn kick(&self) -> f32 {
        self.batch.kick()
    }

    pub fn sweep(&mut self, pass: Pass, motions: &mut Motions) {
        // The last pass also stores, while the bundles are in the cache, unless bounces are to follow.
        let stores =
            matches!(pass, Pass::Store) || (matches!(pass, Pass::Relax { last: true, .. }) && !self.any_bouncy());
        let Self { bundles: Bundles { simd, contacts, joints }, batch, pool, any_bouncy, bodies, tops, singles } = self;
        let plan = batch.plan();
        let lengths = [motions.velocities.len(), motions.displacements.len(), motions.residuals.len()];
        assert_eq!(lengths, [plan.slot_bodies.len(); 3]);
        let context = &Context::new(batch, bodies, !tops.is_empty());
        singles.transmit(pass, batch, context, motions);
        let (velocities, displacements) = (&Shared::new(motions.velocities), &*motions.displacements);
        let residuals = &Shared::new(motions.residuals);
        let (mut contacts_left, mut joints_left) = (&mut contacts[..], &mut joints[..]);
        for group in plan.groups.iter().filter(|group| group.layout != Some(JointLayout::Transmission)) {
            let width = width::<S>(group);
            let count = group.range.len().div_ceil(width);
            let size = if group.colour == OVERFLOW { count } else { CONSTRAINTS_PER_TASK / width };
            let entries = &if group.layout.is_some() { plan.joints } else { plan.contacts }[group.range.clone()];
            let task = |start: usize| {
                let entries = &entries[start * width..];
                Task { simd: *simd, pass, stores, context, velocities, displacements, residuals, entries, width }
            };
            if let Some(layout) = group.layout {
                let bundles = joints_left.split_off_mut(..count).expect("the batch has been reserved");
                let parts = (Chunks::new(bundles, size), batch.joints.chunks(group.range.clone(), size * width));
                // SAFETY: these are prepared bundles of one group, and the overflow is a single task.
                pool.run(parts, |((start, bundles), joints)| unsafe { task(start).joints(layout, bundles, joints) });
            } else {
                let bundles = contacts_left.split_off_mut(..count).expect("the batch has been reserved");
                let parts = (Chunks::new(bundles, size), batch.contacts.chunks(group.range.clone(), size * width));
                // SAFETY: as above.
                pool.run(parts, |((start, bundles), manifolds)| unsafe {
                    task(start).contacts(group.colour, bundles, manifolds, any_bouncy);
                });
            }
        }
        singles.lock(pass, batch, motions.velocities);
        if stores {
            singles.store(batch, motions);
        }
        if !matches!(pass, Pass::Bounce | Pass::Store) {
            let groups = plan.groups.iter().filter(|group| group.layout.is_none());
            let entries = groups.flat_map(|group| plan.contacts[group.range.clone()].chunks(width::<S>(group)));
            let bundles = entries.map(<[_]>::len).zip(contacts.iter());
            let scale = context.substep / context.duration;
            batch.record(
                bundles.flat_map(|(lanes, bundle)| (0..lanes).map(move |lane| scale * bundle.normal_impulse(lane))),
            );
        }
    }
}

/// One thread's share of a pass over one colour.
struct Task<'a, S> {
    simd: S,
    pass: Pass,
    stores: bool,
    context: &'a Context<'a>,
    velocities: &'a Shared<'a, Spatial>,
    displacements: &'a [Spatial],
    residuals: &'a Shared<'a, Residual>,
    /// The constraints from its first to the end of the group.
    entries: &'a [ConstraintRef],
    width: usize,
}

/// A loop of its own for each pass, compiled with the instruction set enabled.
macro_rules! each_bundle {
    ($simd:ident, $bundles:ident, |$index:pat_param, $bundle:ident| $work:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || {
                for ($index, $bundle) in $bundles.iter_mut().enumerate() {
                    $work
                }
            },
        )
    };
}

/// Lets a bundle change its bodies' velocities. It is for use in a task's unsafe methods.
macro_rules! with_velocities {
    ($task:ident, $bundle:ident, |$velocities:ident| $work:expr) => {{
        // SAFETY: the caller of the task promises that no other thread has these slots.
        let mut gathered = unsafe { $task.gather($task.velocities, &$bundle.slots) };
        let $velocities = &mut gathered;
        $work;
        // SAFETY: as above, and slot 0, which all share, is not written.
        $bundle.slots.scatter(
            &gathered,
            #[inline(always)]
            |slot, row, value| unsafe { (*$task.velocities.unchecked(slot)).0[row] = value },
        );
    }};
}

impl<S: Simd> Task<'_, S> {
    /// # Safety
    /// The slots must be in the list, and nothing may write them meanwhile.
    #[inline(always)]
    unsafe fn gather(&self, list: &Shared<Spatial>, slots: &BundleSlots) -> WidePair<S> {
        // SAFETY: the caller promises it.
        slots.gather(
            self.simd,
            #[inline(always)]
            |slot| unsafe { &*list.unchecked(slot) },
        )
    }

    #[inline(always)]
    fn moves(&self, slots: &BundleSlots) -> WidePair<S> {
        slots.gather(
            self.simd,
            #[inline(always)]
            |slot| &self.displacements[slot],
        )
    }

    /// # Safety
    /// The slots must be in the task's lists, and no other thread may use any of them but slot 0.
    #[inline(always)]
    unsafe fn add_residuals(
        &self,
        corrections: &Corrections<S>,
        slots: &BundleSlots,
        bodies: &[WideBody<S>; 2],
        errors_and_forces: [Real<S>; 2],
    ) {
        corrections.scatter(slots, bodies, errors_and_forces, |slot, residual| {
            // SAFETY: the caller promises it.
            let sum = unsafe { &mut *self.residuals.unchecked(slot) };
            sum.add(residual);
        });
    }

    /// # Safety
    /// Unless this pass prepares them, the bundles must have been prepared from the task's entries. Their slots must be
    /// in the task's lists, and no other thread may use any of them but slot 0.
    unsafe fn contacts(
        &self,
        colour: u8,
        bundles: &mut [ContactBundle<S>],
        mut manifolds: Constraints<Manifold>,
        any_bouncy: &AtomicBool,
    ) {
        let Self { simd, pass, stores, context, width, .. } = *self;
        match pass {
            Pass::Prepare => {
                let softness = context.contact_softness(colour);
                each_bundle!(simd, bundles, |index, bundle| {
                    for entry in self.entries_of(index + 1) {
                        prefetch_bytes(manifolds.address(entry.id), 0..size_of::<Manifold>());
                        self.prefetch_bodies(entry);
                    }
                    bundle.prepare(simd, &manifolds.slice(index * width, width), softness, context);
                    with_velocities!(self, bundle, |velocities| bundle.warm_start(simd, velocities))
                });
                if bundles.iter().any(|bundle| bundle.bouncy) {
                    any_bouncy.store(true, Relaxed);
                }
            }
            Pass::Solve { backwards, .. } => each_bundle!(simd, bundles, |_, bundle| {
                with_velocities!(self, bundle, |velocities| bundle.solve(simd, context, backwards, velocities))
            }),
            Pass::Relax { first, backwards, .. } => each_bundle!(simd, bundles, |index, bundle| {
                if stores {
                    self.entries_of(index).iter().for_each(|entry| prefetch(manifolds.address(entry.id)));
                }
                if first {
                    bundle.follow(&self.moves(&bundle.slots));
                    if context.has_tops {
                        bundle.reweigh(simd, context);
                    }
                }
                with_velocities!(self, bundle, |velocities| bundle.relax(simd, context, backwards, velocities));
            }),
            Pass::Bounce => each_bundle!(simd, bundles, |_, bundle| {
                if let Some((targets, struck)) = bundle.rebound_speeds(simd, context) {
                    with_velocities!(self, bundle, |velocities| bundle.bounce(simd, &targets, struck, velocities))
                }
            }),
            Pass::Store => {}
        }
        if stores {
            each_bundle!(simd, bundles, |index, bundle| {
                bundle.store(simd, manifolds.slice(index * width, width), context);
                let readings = bundle.error_and_force(context);
                // SAFETY: the caller promises it.
                unsafe { self.add_residuals(&bundle.corrections, &bundle.slots, &bundle.bodies, readings) };
            });
        }
    }

    /// Nets and ragdolls have joints by the thousand, so for their layouts the loops over axes are unrolled.
    ///
    /// # Safety
    /// As for [`Task::contacts`].
    unsafe fn joints(&self, layout: JointLayout, bundles: &mut [JointBundle<S>], joints: Constraints<Joint>) {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            match layout {
                JointLayout::Pin => self.joints_with(|| JointLayout::Pin.axes(), bundles, joints),
                JointLayout::Ball => self.joints_with(|| JointLayout::Ball.axes(), bundles, joints),
                JointLayout::Hinge => self.joints_with(|| JointLayout::Hinge.axes(), bundles, joints),
                _ => self.joints_with(|| layout.axes(), bundles, joints),
            }
        }
    }

    /// # Safety
    /// As for [`Task::contacts`].
    unsafe fn joints_with(
        &self,
        axes: impl Fn() -> Axes,
        bundles: &mut [JointBundle<S>],
        mut joints: Constraints<Joint>,
    ) {
        let Self { simd, pass, stores, context, width, .. } = *self;
        match pass {
            Pass::Prepare => each_bundle!(simd, bundles, |index, bundle| {
                for entry in self.entries_of(index + 1) {
                    prefetch(joints.address(entry.id));
                    self.prefetch_bodies(entry);
                }
                bundle.prepare(simd, axes(), &joints.slice(index * width, width), context);
                with_velocities!(self, bundle, |velocities| bundle.warm_start(axes(), velocities))
            }),
            Pass::Solve { first, .. } | Pass::Relax { first, .. } => {
                let softness = matches!(pass, Pass::Solve { .. }).then(|| context.joint_softness());
                let has_moved = first && softness.is_none();
                each_bundle!(simd, bundles, |index, bundle| {
                    if stores {
                        self.entries_of(index).iter().for_each(|entry| prefetch(joints.address(entry.id)));
                    }
                    let lag = if has_moved {
                        Some(bundle.follow(simd, axes(), context, &self.moves(&bundle.slots)))
                    } else {
                        None
                    };
                    with_velocities!(self, bundle, |velocities| {
                        let before = *velocities;
                        match (lag, context.is_rattle) {
                            (Some(lag), true) => bundle.finish_warm_start(&lag, velocities),
                            (Some(lag), false) => bundle.lag = lag,
                            (None, false) if first => bundle.finish_warm_start(&bundle.lag, velocities),
                            (None, _) => {}
                        }
                        bundle.solve(axes(), softness, context, velocities);
                        bundle.corrections.note(&before, velocities)
                    });
                })
            }
            Pass::Bounce | Pass::Store => {}
        }
        if stores {
            each_bundle!(simd, bundles, |index, bundle| {
                bundle.store(simd, axes(), joints.slice(index * width, width), context);
                let readings = [bundle.error(axes()), splat(simd, 0.0)];
                // SAFETY: the caller promises it.
                unsafe { self.add_residuals(&bundle.corrections, &bundle.slots, &bundle.bodies, readings) };
            });
        }
    }

    /// The constraints of the task's bundle with an index, which may be past its last.
    #[inline(always)]
    fn entries_of(&self, bundle: usize) -> &[ConstraintRef] {
        let [start, end] = [bundle, bundle + 1].map(|bundle| self.entries.len().min(bundle * self.width));
        &self.entries[start..end]
    }

    #[inline(always)]
    fn prefetch_bodies(&self, entry: &ConstraintRef) {
        for side in 0..2 {
            prefetch(self.context.problem.bodies.frames.as_ptr().wrapping_add(entry.bodies[side] as usize));
            prefetch(&self.context.bodies[entry.slots[side] as usize].diagonal);
        }
    }
}
