//! One thread's share of a pass over one colour.

use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Simd;

use super::contact::Contact;
use super::joint::Joints;
use super::{Context, Pass};
use crate::physics::collision::Manifold;
use crate::physics::constraint::{JointLayout, Softness};
use crate::physics::island::{ColourGroup, ConstraintRef, FIRST_OBSTACLE_COLOUR, OVERFLOW};
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::solver::batch::Twists;

/// Contacts are springs of this share of the substep rate: 30 Hz by default. Stiffer ones jitter.
const CONTACT_RATE_SHARE: f32 = 0.125;
const CONTACT_DAMPING_RATIO: f32 = 10.0;
/// A contact with an obstacle moves only one body, so it can be stiffer.
const OBSTACLE_STIFFENING: f32 = 2.0;
const JOINT_RATE_SHARE: f32 = 0.25;
const JOINT_DAMPING_RATIO: f32 = 2.0;

/// A loop of its own for each pass, compiled with the instruction set enabled.
macro_rules! each {
    ($simd:ident, $item:pat in $items:expr => $work:expr) => {
        $simd.vectorize(
            #[inline(always)]
            || {
                for $item in $items {
                    $work
                }
            },
        )
    };
}

pub(super) struct Task<'a, S> {
    pub simd: S,
    pub pass: Pass,
    pub context: &'a Context<'a>,
    pub velocities: &'a Twists<'a>,
    pub displacements: &'a Twists<'a>,
    pub group: &'a ColourGroup,
    /// The entries in a bundle.
    pub width: usize,
}

/// Each takes the entries from its first bundle's to the end of the group.
impl<S: Simd> Task<'_, S> {
    pub fn contacts(&self, bundles: &mut [Contact<S>], entries: &[ConstraintRef]) {
        let Self { simd, pass, context, velocities, displacements, group, width } = *self;
        let manifolds = context.batch.manifolds;
        match pass {
            Pass::Prepare => {
                let stiffening =
                    if (FIRST_OBSTACLE_COLOUR..OVERFLOW).contains(&group.colour) { OBSTACLE_STIFFENING } else { 1.0 };
                let hertz = stiffening * CONTACT_RATE_SHARE * context.inverse_substep;
                let softness = Softness::new(hertz, CONTACT_DAMPING_RATIO, context.substep);
                each!(simd, (index, (bundle, own)) in bundles.iter_mut().zip(entries.chunks(width)).enumerate() => {
                    for entry in self.after(index, entries) {
                        prefetch_bytes(manifolds.address(entry.id), 0..size_of::<Manifold>());
                        self.prefetch_bodies(entry);
                    }
                    bundle.prepare(simd, own, softness, context, velocities)
                });
                if bundles.iter().any(Contact::is_bouncy) {
                    context.any_bouncy.store(true, Relaxed);
                }
            }
            Pass::Solve { .. } => each!(simd, bundle in bundles.iter_mut() => bundle.solve(simd, context, velocities)),
            Pass::Relax { store, .. } => {
                each!(simd, (bundle, own) in bundles.iter_mut().zip(entries.chunks(width)) => {
                    if store {
                        own.iter().for_each(|entry| prefetch(manifolds.address(entry.id)));
                    }
                    bundle.relax(simd, context, velocities, displacements)
                })
            }
            Pass::Bounce => {
                each!(simd, bundle in bundles.iter_mut() => if bundle.is_bouncy() { bundle.bounce(simd, context, velocities) })
            }
            Pass::Store => {}
        }
        if let Pass::Relax { store: true, .. } | Pass::Store = pass {
            each!(simd, (bundle, own) in bundles.iter().zip(entries.chunks(width)) => bundle.store(simd, own, context))
        }
    }

    /// Nets and ragdolls have joints by the thousand, so for their layouts the loops over gauges are unrolled.
    pub fn joints(&self, layout: JointLayout, bundles: &mut [Joints<S>], entries: &[ConstraintRef]) {
        match layout {
            JointLayout::Pin => self.joints_of(|| JointLayout::Pin, bundles, entries),
            JointLayout::Ball => self.joints_of(|| JointLayout::Ball, bundles, entries),
            JointLayout::Hinge => self.joints_of(|| JointLayout::Hinge, bundles, entries),
            _ => self.joints_of(|| layout, bundles, entries),
        }
    }

    fn joints_of(&self, layout: impl Fn() -> JointLayout, bundles: &mut [Joints<S>], entries: &[ConstraintRef]) {
        let Self { simd, pass, context, velocities, displacements, width, .. } = *self;
        let joints = context.batch.joints;
        let stores = matches!(pass, Pass::Relax { store: true, .. } | Pass::Store);
        let mut solve = |mode, moved: bool| {
            each!(simd, (bundle, own) in bundles.iter_mut().zip(entries.chunks(width)) => {
                if stores {
                    own.iter().for_each(|entry| prefetch(joints.address(entry.id)));
                }
                bundle.prefetch_next(moved);
                if moved {
                    bundle.follow(simd, layout(), displacements);
                }
                bundle.solve(simd, layout(), mode, context, velocities);
            })
        };
        match pass {
            Pass::Solve { first } => {
                let hertz = JOINT_RATE_SHARE * context.inverse_substep;
                solve((Some(Softness::new(hertz, JOINT_DAMPING_RATIO, context.substep)), first), false);
            }
            Pass::Relax { first, .. } => solve((None, false), first),
            Pass::Prepare => {
                each!(simd, (index, (bundle, own)) in bundles.iter_mut().zip(entries.chunks(width)).enumerate() => {
                    for entry in self.after(index, entries) {
                        prefetch(joints.address(entry.id));
                        self.prefetch_bodies(entry);
                    }
                    bundle.prepare(simd, layout(), own, context, velocities)
                })
            }
            Pass::Bounce | Pass::Store => {}
        }
        if stores {
            each!(simd, (bundle, own) in bundles.iter().zip(entries.chunks(width)) => bundle.store(simd, layout(), own, context));
        }
    }

    /// The entries of the bundle that follows one.
    #[inline(always)]
    fn after<'a>(&self, bundle: usize, entries: &'a [ConstraintRef]) -> &'a [ConstraintRef] {
        let [start, end] = [1, 2].map(|ahead| entries.len().min((bundle + ahead) * self.width));
        &entries[start..end]
    }

    #[inline(always)]
    fn prefetch_bodies(&self, entry: &ConstraintRef) {
        for side in 0..2 {
            prefetch(self.context.batch.problem.bodies.frames.as_ptr().wrapping_add(entry.bodies[side] as usize));
            prefetch(&self.context.slots[entry.slots[side] as usize].inertia);
        }
    }
}
