//! What a solver is given, and what it must do.
//!
//! Threads solve batches at the same time, and all write to the world's lists of manifolds and joints. Each reaches
//! only its own, through a [`Constraints`]. That rests on the rules of the [`Plan`], which debug builds check.

#![expect(unsafe_code, reason = "the plan, not the borrow checker, keeps the batches apart")]

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3A;

use super::trace::Trace;
use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::collision::Manifold;
use crate::physics::constraint::{
    BodyPair, ContactConstraint, Joint, JointConstraint, JointEdge, MouseJoint, MouseSpring, Transmission,
};
use crate::physics::dynamics::{InverseMass, SolverBody, Top};
use crate::physics::island::{AT_REST, BatchPlan, ConstraintRef, Plan};
use crate::physics::math::Spatial;
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::parallel::{Parts, Pool, Shared, Spans};
use crate::physics::settings::Settings;

pub(super) trait BatchSolver: Send {
    /// Makes room for a batch, so that solving it allocates nothing.
    fn reserve(&mut self, batch: &BatchPlan);

    fn solve(&mut self, batch: &mut Batch, motions: Motions, pool: &Pool);

    /// Leaves only those roles whose bodies a takedown would hold, if it has such a thing. Nothing else changes.
    fn probe(&mut self, _: &mut Batch, _: Motions, _: &Pool) {}
}

/// Grows a buffer's capacity to at least `len`.
pub(super) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.reserve(len.saturating_sub(buffer.len()));
}

/// What every batch of a step shares.
pub(crate) struct Problem<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub plan: &'a Plan,
    /// The joints of each body.
    pub joints_of: &'a [Vec<u32>],
    pub joint_edges: &'a [JointEdge],
    pub transmissions: &'a [Transmission],
    /// By body: the doublings of the substeps that it has so as to stand.
    pub floors: &'a [u8],
    pub mouse_joint: Option<&'a MouseJoint>,
    pub trace: Option<&'a Trace>,
}

impl Problem<'_> {
    /// The frames of a contact's two bodies.
    pub(super) fn frames(&self, contact: &ConstraintRef) -> [&Frame; 2] {
        contact.bodies.map(|body| &self.bodies.frames[body as usize])
    }
}

/// Some whole islands. Their bodies are known by their slots, and slot 0 is at rest for ever.
pub(super) struct Batch<'a> {
    pub problem: &'a Problem<'a>,
    plan: BatchPlan<'a>,
    pub contacts: Constraints<'a, Manifold>,
    pub joints: Constraints<'a, Joint>,
    pub substeps: u32,
    pub iterations: u32,
    /// How far it is a pile that is being poured, from 0 to 1. Only the sweeps of `auto` and `global` set it.
    pub churn: f32,
    /// How many doublings of its substeps are for the weight of a structure.
    pub floor: u8,
}

/// A solver's results, by slot.
pub(super) struct Motions<'a> {
    pub velocities: &'a mut [Spatial],
    pub displacements: &'a mut [Spatial],
    pub residuals: &'a mut [Residual],
    pub takedown_roles: &'a mut [TakedownRole],
}

/// What the sweeps of a step left undone, summed over some of a body's constraints.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Residual {
    /// The most that any sweep had to correct, in m/s and in rad/s.
    pub linear: f32,
    pub angular: f32,
    /// The overlap or the gap at the end, in metres.
    pub error: f32,
    /// The acceleration with which its contacts' forces alone would part their bodies, in m/s².
    pub load: f32,
}

impl Residual {
    /// An error of up to this many metres or radians is no residual. It is little more than rounding.
    pub const SLOP: f32 = 1e-5;

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        self.linear += other.linear;
        self.angular += other.angular;
        self.error += other.error;
        self.load += other.load;
    }
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn plan(&self) -> BatchPlan<'a> {
        self.plan
    }

    pub fn substep(&self) -> f32 {
        self.problem.settings.time_step() / self.substeps as f32
    }

    /// The time for which forces act at once. RATTLE has two kicks in a substep.
    pub fn kick(&self) -> f32 {
        self.substep() * if self.problem.settings.is_second_order() { 0.5 } else { 1.0 }
    }

    #[inline]
    pub fn body(&self, slot: usize) -> SolverBody {
        let index = self.plan.slot_bodies[slot];
        if index == AT_REST {
            return SolverBody::immovable(Spatial::ZERO);
        }
        let Problem { bodies, settings, joints_of, joint_edges, .. } = *self.problem;
        let (body, frame) = bodies.get(index);
        if !frame.is_dynamic() {
            return SolverBody::immovable(body.velocity);
        }
        // A joint under tension turns its body back like a spring of stiffness |F| |r|, and a light link under a heavy
        // load would overshoot in one substep. So no moment is less than h² Σ |F| |r| (Andrews, Teichmann and Kry).
        let stiffness = |&id: &u32| {
            // SAFETY: a dynamic body's joints are in its batch, and while that is borrowed nothing writes them.
            let joint = unsafe { self.joints.store.get(id as usize) };
            let arm = joint.anchors[usize::from(joint_edges[id as usize].bodies[1] == index)].arm.to_vec3a();
            (joint.force().length_squared() * arm.length_squared()).sqrt()
        };
        let substep = self.substep();
        let joints = joints_of.get(index as usize).map_or(&[][..], Vec::as_slice);
        let least_moment = (joints.iter().map(stiffness).sum::<f32>() * substep * substep).min(1e30);
        let mut loaded =
            SolverBody::dynamic(body, InverseMass::of((body, frame), settings, least_moment), settings, self.kick());
        if least_moment > body.moments.max_element() && settings.is_second_order() {
            // The excess brings no momentum with it, and so is the damper that a whole solve would use.
            loaded.forces.damp_spin((body.moments.max_element() / least_moment).sqrt());
        }
        if body.is_top(settings) {
            loaded.top =
                Some(Top { axes: frame.rotation * body.axes, moments: body.moments.max(Vec3A::splat(least_moment)) });
        }
        loaded
    }

    /// For a loop over the slots: fetches what `body` will read a few slots on.
    #[inline]
    pub fn prefetch_after(&self, slot: usize) {
        let ahead = |slots: usize| self.plan.slot_bodies.get(slot + slots).map_or(usize::MAX, |&body| body as usize);
        let Problem { bodies, joints_of, .. } = self.problem;
        prefetch_bytes(bodies.states.as_ptr().wrapping_add(ahead(4)), 0..offset_of!(Body, mass));
        prefetch(bodies.frames.as_ptr().wrapping_add(ahead(4)));
        joints_of.get(ahead(6)).inspect(|joints| prefetch(joints.as_ptr()));
        joints_of.get(ahead(3)).into_iter().flatten().for_each(|&id| prefetch(self.joints.address(id)));
    }

    /// The mouse joint, if the body that it holds is in this batch.
    pub fn mouse_spring(&self) -> Option<MouseSpring> {
        let joint = self.problem.mouse_joint?;
        let slot = self.plan.slot_bodies.iter().position(|&body| body == joint.body)?;
        Some(MouseSpring::new(
            joint,
            self.problem.bodies.get(joint.body),
            slot,
            self.body(slot).inverse_mass,
            self.kick(),
        ))
    }

    /// Linearises the batch's joint with this index, where its bodies are after their moves.
    pub fn joint(&self, index: usize, moves: [Spatial; 2]) -> JointConstraint {
        let ConstraintRef { id, bodies, .. } = self.plan.joints[index];
        let layout = self.problem.joint_edges[id as usize].layout;
        JointConstraint::new(self.joints.get(index), layout, bodies, self.problem.bodies, moves)
    }

    /// Whether the batch's joint with this index began out of place, and is still closing.
    pub fn is_closing(&self, index: usize) -> bool {
        self.problem.joint_edges[self.plan.joints[index].id as usize].closing > 0
    }

    /// The batch's contact with this index.
    pub fn contact(&self, index: usize, inverse_masses: &[InverseMass], warm_time: f32) -> ContactConstraint<'_> {
        let entry = &self.plan.contacts[index];
        let pair = BodyPair::new(entry.slot_indices(), inverse_masses);
        ContactConstraint::new(self.contacts.get(index), (self.problem.bodies, entry.bodies), pair, warm_time)
    }

    /// Adds a sample to the trace, if there is one. `impulses` are the normal impulses of the batch's contacts.
    pub fn record(&self, impulses: impl Iterator<Item = f32>) {
        if let Some(trace) = self.problem.trace {
            trace.record(self.plan.contacts.iter().map(|entry| entry.bodies).zip(impulses), self.substeps);
        }
    }
}

/// Exclusive use of some manifolds, or some joints. It is as a `&mut [T]` whose elements are scattered.
pub(super) struct Constraints<'a, T> {
    store: Shared<'a, T>,
    /// These are all different, and no other `Constraints` that can be used meanwhile has any of them.
    entries: &'a [ConstraintRef],
}

impl<'a, T> Constraints<'a, T> {
    #[inline(always)]
    pub fn entries(&self) -> &'a [ConstraintRef] {
        self.entries
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        // SAFETY: only this value can write it, and it is borrowed.
        unsafe { self.store.get(self.entries[index].id as usize) }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> &mut T {
        // SAFETY: only this value can reach it, and it is borrowed exclusively.
        unsafe { self.store.get_mut(self.entries[index].id as usize) }
    }

    /// The address of any constraint, for a prefetch.
    #[inline(always)]
    pub fn address(&self, id: u32) -> *const T {
        self.store.address(id as usize)
    }

    /// Lends up to `length` of them, from `start`.
    #[inline(always)]
    pub fn slice(&mut self, start: usize, length: usize) -> Constraints<'_, T> {
        let entries = &self.entries[start..self.entries.len().min(start + length)];
        // SAFETY: this value is borrowed exclusively for as long as the part lives.
        Constraints { store: unsafe { self.store.alias() }, entries }
    }

    /// Cuts a range of them into parts of a size, for threads.
    pub fn chunks(&mut self, range: Range<usize>, size: usize) -> ConstraintChunks<'_, T> {
        ConstraintChunks { all: self.slice(range.start, range.len()), size }
    }
}

pub(super) struct ConstraintChunks<'a, T> {
    all: Constraints<'a, T>,
    size: usize,
}

impl<'a, T: Send + Sync> Parts for ConstraintChunks<'a, T> {
    type Part = Constraints<'a, T>;

    fn count(&self) -> usize {
        self.all.entries.len().div_ceil(self.size)
    }

    unsafe fn take(&self, index: usize) -> Self::Part {
        let entries = self.all.entries.chunks(self.size).nth(index).unwrap_or_default();
        // SAFETY: chunks do not overlap, and each is taken once.
        Constraints { store: unsafe { self.all.store.alias() }, entries }
    }
}

/// The batches of a step that are still to be taken.
pub(super) struct Batches<'a> {
    problem: &'a Problem<'a>,
    manifolds: Shared<'a, Manifold>,
    joints: Shared<'a, Joint>,
    motions: (Spans<'a, Spatial>, Spans<'a, Spatial>),
    notes: (Spans<'a, Residual>, Spans<'a, TakedownRole>),
    taken: usize,
}

impl<'a> Batches<'a> {
    pub fn new(
        problem: &'a Problem<'a>,
        (manifolds, joints): (&'a mut [Manifold], &'a mut [Joint]),
        motions: [&'a mut [Spatial]; 2],
        (residuals, takedown_roles): (&'a mut [Residual], &'a mut [TakedownRole]),
    ) -> Self {
        let motions = motions.map(|list| Spans::new(list, &problem.plan.batch_starts, 1)).into();
        let notes = (
            Spans::new(residuals, &problem.plan.batch_starts, 1),
            Spans::new(takedown_roles, &problem.plan.batch_starts, 1),
        );
        Self { problem, manifolds: Shared::new(manifolds), joints: Shared::new(joints), motions, notes, taken: 0 }
    }

    pub fn take_first(&mut self) -> (Batch<'a>, Motions<'a>) {
        // SAFETY: `taken` then rises, so that no index gives this batch again.
        let first = unsafe { self.take(0) };
        self.taken += 1;
        first
    }
}

impl<'a> Parts for Batches<'a> {
    type Part = (Batch<'a>, Motions<'a>);

    fn count(&self) -> usize {
        self.problem.plan.batch_starts.len() - self.taken
    }

    unsafe fn take(&self, index: usize) -> Self::Part {
        let index = self.taken + index;
        let Problem { plan: whole, settings, .. } = *self.problem;
        let plan = whole.batch(index);
        // SAFETY: each batch is taken once, and the plan lists each constraint once.
        let (contacts, joints, ((_, velocities), (_, displacements)), ((_, residuals), (_, takedown_roles))) =
            unsafe { (self.manifolds.alias(), self.joints.alias(), self.motions.take(index), self.notes.take(index)) };
        let floors = plan.slot_bodies.iter().filter_map(|&body| self.problem.floors.get(body as usize).copied());
        let batch = Batch {
            problem: self.problem,
            plan,
            contacts: Constraints { store: contacts, entries: plan.contacts },
            joints: Constraints { store: joints, entries: plan.joints },
            substeps: settings.effective_substeps() << whole.refinements[index],
            iterations: settings.sweeps(),
            churn: 0.0,
            floor: if whole.refinements[index] > 0 { floors.max().unwrap_or(0) } else { 0 },
        };
        (batch, Motions { velocities, displacements, residuals, takedown_roles })
    }
}

/// The part that a body has in a load takedown. One that the takedown does not hold is left `Out`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum TakedownRole {
    #[default]
    Out,
    /// Only whether it would be held is found. Its forces and its velocity stay as they are.
    Probed,
    In,
}
