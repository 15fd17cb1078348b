//! Lays out the awake bodies and their constraints for the solvers.
//!
//! Islands are packed into *batches*. A small batch fits in one core's cache, where one thread takes
//! it through the whole step. Batch 0 holds the islands that are too large for that, and all threads
//! share it. In a batch, constraints are sorted into *groups* of one colour.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use super::batches::Seat;
use super::key::{Key, KeySet};
use super::union_find::Count;
use crate::physics::body::Bodies;
use crate::physics::collision::Contacts;
use crate::physics::constraint::{JointLayout, Joints};
use crate::physics::parallel::{Pool, Scratch};
use crate::physics::solver::Treatment;

/// Stands for every obstacle that is not moving. It has slot 0 in each batch.
pub(crate) const AT_REST: u32 = u32::MAX;
pub(super) const KINEMATIC: u32 = u32::MAX - 1;

/// The work of planning is cut into a section for each this many awake bodies. The plan does not depend on that.
pub(super) const BODIES_PER_SECTION: usize = 256;
pub(super) const MAX_SECTIONS: usize = 16;

/// Dynamic bodies that are linked by constraints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Island {
    pub(super) slots: Range<u32>,
    pub constraints: u32,
    /// Whether the hand or a kinematic body is moving it.
    pub driven: bool,
    pub bodies: u32,
    /// Its constraints between two dynamic bodies.
    pub links: u32,
    pub(super) kinematic_links: u32,
    pub batch: u32,
    pub treatment: Treatment,
}

impl Island {
    pub(super) fn weight(&self) -> u32 {
        self.bodies + self.constraints
    }
}

/// A constraint, with the places of its bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ConstraintRef {
    pub id: u32,
    pub bodies: [u32; 2],
    /// Counted from the start of the batch.
    pub slots: [u32; 2],
    /// A manifold's number of points, or whether a joint can break.
    pub(super) detail: u8,
    pub(super) key: Key,
}

impl ConstraintRef {
    pub fn points(&self) -> usize {
        self.detail.into()
    }

    pub fn is_breakable(&self) -> bool {
        self.detail != 0
    }

    /// Until it is sorted, an entry has its bodies' ranks in place of their slots. The lesser is a dynamic body's.
    pub(super) fn least_rank(&self) -> usize {
        self.slots[0].min(self.slots[1]) as usize
    }

    pub(super) fn greatest_rank(&self) -> u32 {
        self.slots[0].max(self.slots[1])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ColourGroup {
    pub colour: u8,
    /// Of its joints, or `None` for contacts.
    pub layout: Option<JointLayout>,
    pub entries: Range<usize>,
}

#[derive(Clone, Default)]
pub(crate) struct Plan {
    pub islands: Vec<Island>,
    /// The body in each slot. A kinematic body has a slot for each of its constraints, so none is shared.
    pub slot_bodies: Vec<u32>,
    /// The slot of each awake dynamic body, in the order of `Bodies::awake`.
    pub slots: Vec<u32>,
    pub entries: Vec<ConstraintRef>,
    pub batch_starts: Vec<u32>,
    /// For each batch with a treatment of its own, its first island. Under `global` that is the only one.
    pub treated: Vec<Option<u32>>,

    pub(super) groups: Vec<ColourGroup>,
    pub(super) batch_groups: Vec<Range<usize>>,
    pub(super) work: Scratch<Work>,
}

#[derive(Default)]
pub(super) struct Work {
    /// For each body, its place in `Bodies::awake`, or `AT_REST` or `KINEMATIC`.
    pub(super) ranks: Vec<u32>,
    /// A union-find forest over ranks, and later each rank's island.
    pub(super) labels: Vec<AtomicU32>,
    /// By rank.
    pub(super) seats: Vec<Seat>,
    /// By island.
    pub(super) counts: Vec<Count>,
    /// Each batch's next free slot.
    pub(super) cursors: Vec<u32>,
    /// Those in use, in order.
    pub(super) keys: Vec<Key>,
    pub(super) sections: Vec<Section>,
}

/// One task's share of the entries, before they are sorted.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Section {
    pub(super) entries: Vec<ConstraintRef>,
    pub(super) keys: KeySet,
    pub(super) tallies: Vec<u32>,
}

/// What a plan is made from.
pub(crate) struct Sources<'a> {
    pub bodies: &'a Bodies,
    pub contacts: &'a Contacts,
    pub joints: &'a Joints,
    /// The body in the hand.
    pub held: Option<u32>,
    /// For each body.
    pub treatments: &'a [Treatment],
}

impl Plan {
    pub fn members(&self, island: &Island) -> &[u32] {
        &self.slot_bodies[island.slots.start as usize..island.slots.end as usize]
    }

    pub fn batch_slots(&self, batch: usize) -> Range<usize> {
        self.batch_starts[batch] as usize
            ..self.batch_starts.get(batch + 1).map_or(self.slot_bodies.len(), |&end| end as usize)
    }

    pub fn groups(&self, batch: usize) -> &[ColourGroup] {
        &self.groups[self.batch_groups[batch].clone()]
    }

    /// Each contact, with its bodies' slots counted from the start of the plan.
    pub fn contacts(&self) -> impl Iterator<Item = ([usize; 2], &ConstraintRef)> {
        self.batch_starts.iter().enumerate().flat_map(move |(batch, &start)| {
            let groups = self.groups(batch).iter().filter(|group| group.layout.is_none());
            let entries = groups.flat_map(|group| &self.entries[group.entries.clone()]);
            entries.map(move |entry| (entry.slots.map(|slot| (start + slot) as usize), entry))
        })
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
    }
}
