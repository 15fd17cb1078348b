//! Lays out the awake bodies and their constraints for the solvers.
//!
//! Islands are packed into *batches*. A small batch fits in one core's cache, where one thread takes
//! it through the whole step. Batch 0 holds the islands of one refinement that are too large for that, and all threads
//! share it. In a batch, constraints are sorted into *groups* of one colour.
//!
//! A solver knows a body by its *slot*, its index in the batch's list of velocities. Threads can solve without locks
//! because of three rules, which `check` asserts in debug builds:
//!
//! 1. Each constraint is listed once, in the batch of its dynamic bodies.
//! 2. A constraint's slots are within its batch.
//! 3. No two constraints of a group share a slot, except slot 0, which is never written, and except in the overflow.

mod batches;
mod check;
mod key;
mod union_find;

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use self::batches::Destination;
use self::key::{Key, KeySet};
use self::union_find::Count;
use super::colouring::Colouring;
use crate::physics::body::Bodies;
use crate::physics::collision::Contacts;
use crate::physics::constraint::{JointLayout, Joints};
use crate::physics::parallel::{Pool, Scratch};

/// This stands for every obstacle that is not moving. It has slot 0 in each batch.
pub(crate) const AT_REST: u32 = u32::MAX;
/// This is the rank of every kinematic body.
const KINEMATIC: u32 = u32::MAX - 1;

/// An island's sweeps have at most this many doublings of their substeps.
pub(crate) const MAX_REFINEMENT: u8 = 6;

/// The work of planning is cut into a section for each this many awake bodies. The plan does not depend on that.
const BODIES_PER_SECTION: usize = 256;
/// Each section has a table to sum, so more than this would cost more than they share out.
const MAX_SECTIONS: usize = 16;

/// Dynamic bodies that are linked by constraints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    pub slots: Range<u32>,
    pub constraints: u32,
    pub has_joints: bool,
    /// Whether the hand or a kinematic body is moving it.
    pub driven: bool,
    pub bodies: u32,
    /// How many of them are jointed and have unequal moments, so that sweeps must follow their inertia.
    pub tops: u32,
    /// How many of its constraints are between two dynamic bodies.
    pub links: u32,
    kinematic_links: u32,
    pub batch: u32,
    /// How many times its sweeps have their substeps doubled.
    pub refinement: u8,
}

impl Island {
    pub fn slot_range(&self) -> Range<usize> {
        self.slots.start as usize..self.slots.end as usize
    }

    fn weight(&self) -> u32 {
        self.bodies + self.constraints
    }
}

/// A manifold or a joint, with its bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ConstraintRef {
    pub id: u32,
    pub bodies: [u32; 2],
    /// The bodies' slots, counted from the start of the batch.
    pub slots: [u32; 2],
    /// A manifold's number of points, or whether a joint can break.
    detail: u8,
    key: Key,
}

impl ConstraintRef {
    pub fn points(&self) -> usize {
        self.detail.into()
    }

    pub fn is_breakable(&self) -> bool {
        self.detail != 0
    }

    pub fn slot_indices(&self) -> [usize; 2] {
        self.slots.map(|slot| slot as usize)
    }

    /// The layout of a joint, or `None` for a manifold.
    pub fn layout(&self) -> Option<JointLayout> {
        self.key.group().1
    }

    /// Until it is sorted, an entry has its bodies' ranks in place of their slots. The lesser is a dynamic body's.
    fn least_rank(&self) -> usize {
        self.slots[0].min(self.slots[1]) as usize
    }

    fn greatest_rank(&self) -> u32 {
        self.slots[0].max(self.slots[1])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ColourGroup {
    pub colour: u8,
    /// The layout of its joints, or `None` for contacts.
    pub layout: Option<JointLayout>,
    /// Its places in the batch's list of joints, or of contacts.
    pub range: Range<usize>,
}

/// One batch of a plan.
#[derive(Clone, Copy)]
pub(crate) struct BatchPlan<'a> {
    /// The body in each slot.
    pub slot_bodies: &'a [u32],
    pub joints: &'a [ConstraintRef],
    pub contacts: &'a [ConstraintRef],
    /// The groups of its joints, and then those of its contacts.
    pub groups: &'a [ColourGroup],
}

impl<'a> BatchPlan<'a> {
    pub fn constraints(&self) -> impl Iterator<Item = &'a ConstraintRef> + use<'a> {
        self.joints.iter().chain(self.contacts)
    }
}

/// Where a batch is in the plan's lists.
#[derive(Clone)]
struct BatchRanges {
    groups: Range<usize>,
    joints: Range<usize>,
    contacts: Range<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub islands: Vec<Island>,
    /// The body in each slot. A kinematic body has a slot for each of its constraints, so none is shared.
    pub slot_bodies: Vec<u32>,
    /// The slot of each awake dynamic body, in the order of `Bodies::awake`.
    pub slots: Vec<u32>,
    /// The first slot of each batch.
    pub batch_starts: Vec<u32>,
    /// The refinement of each batch, which all its islands share.
    pub refinements: Vec<u8>,
    entries: Vec<ConstraintRef>,
    groups: Vec<ColourGroup>,
    batches: Vec<BatchRanges>,
    work: Scratch<Work>,
}

#[derive(Default)]
struct Work {
    /// For each body, its place in `Bodies::awake`, or `AT_REST` or `KINEMATIC`.
    ranks: Vec<u32>,
    /// A union-find forest over ranks, and later each rank's island.
    labels: Vec<AtomicU32>,
    /// Where the constraints of each rank go.
    destinations: Vec<Destination>,
    /// The constraints of each island, counted.
    counts: Vec<Count>,
    /// Each batch's next free slot.
    cursors: Vec<u32>,
    /// The keys in use, in order.
    keys: Vec<Key>,
    sections: Vec<Section>,
    marks: Vec<usize>,
}

/// One task's share of the entries, before they are sorted.
#[derive(Default)]
#[repr(align(128))]
struct Section {
    entries: Vec<ConstraintRef>,
    keys: KeySet,
    histogram: Vec<u32>,
}

/// What a plan is made from.
pub(crate) struct Sources<'a> {
    pub bodies: &'a Bodies,
    pub contacts: &'a Contacts,
    pub joints: &'a Joints,
    pub contact_colours: &'a Colouring,
    pub joint_colours: &'a Colouring,
    /// The body in the hand.
    pub held: Option<u32>,
    /// The refinement that each body asks for. An island gets the highest of its bodies'.
    pub refinements: &'a [u8],
}

impl Plan {
    pub fn members(&self, island: &Island) -> &[u32] {
        &self.slot_bodies[island.slot_range()]
    }

    pub fn batch_slots(&self, batch: usize) -> Range<usize> {
        self.batch_starts[batch] as usize
            ..self.batch_starts.get(batch + 1).map_or(self.slot_bodies.len(), |&end| end as usize)
    }

    pub fn batch(&self, batch: usize) -> BatchPlan<'_> {
        let BatchRanges { groups, joints, contacts } = self.batches[batch].clone();
        BatchPlan {
            slot_bodies: &self.slot_bodies[self.batch_slots(batch)],
            joints: &self.entries[joints],
            contacts: &self.entries[contacts],
            groups: &self.groups[groups],
        }
    }

    /// The slot of an awake dynamic body.
    pub fn slot_of(&self, body: u32, bodies: &Bodies) -> Option<usize> {
        bodies.awake.binary_search(&body).ok().map(|rank| self.slots[rank] as usize).filter(|&slot| slot != 0)
    }

    pub fn contacts_of<'a>(&'a self, island: &'a Island) -> impl Iterator<Item = &'a ConstraintRef> {
        let start = self.batch_starts[island.batch as usize];
        let is_inside =
            move |entry: &&ConstraintRef| entry.slots.iter().any(|slot| island.slots.contains(&(start + slot)));
        self.batch(island.batch as usize).contacts.iter().filter(is_inside)
    }

    pub fn rebuild(&mut self, sources: &Sources, pool: &Pool) {
        let sections = (sources.bodies.awake.len() / BODIES_PER_SECTION).clamp(1, MAX_SECTIONS);
        self.work.0.sections.resize_with(sections, Section::default);
        self.collect(sources, pool);
        self.find_islands(sources);
        self.count_constraints(pool);
        self.pack_batches();
        self.assign_slots(sources.bodies);
        self.sort_entries(pool);
        if cfg!(debug_assertions) {
            self.check(sources);
        }
    }
}
