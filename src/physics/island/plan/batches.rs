//! Packs islands into batches, gives each body a slot, and sorts the constraints into groups.

use super::key::KEYS;
use super::{AT_REST, BatchRanges, ColourGroup, ConstraintRef, Island, KINEMATIC, MAX_REFINEMENT, Plan, Work};
use crate::physics::body::Bodies;
use crate::physics::parallel::{Pool, Shared};

/// The bodies and constraints in a small batch: about 300 kB of solver data, which fits in a core's own cache.
const BATCH_WEIGHT: u32 = 1200;
/// Each group of the shared batch is sorted into this many runs of bodies. A thread then has much
/// the same bodies in every group, and they stay in its cache.
const ZONES: usize = 8;

/// Where a body's constraints go. The shared batch has a bucket for each zone, and every other batch has one.
#[derive(Clone, Copy, Default)]
pub(super) struct Destination {
    bucket: u32,
    /// The body's slot, counted from the start of the batch.
    slot: u32,
}

impl Plan {
    pub(super) fn pack_batches(&mut self) {
        let sizes = &mut self.work.0.cursors;
        sizes.clear();
        sizes.push(1);
        self.refinements.clear();
        // The shared batch has the refinement of the large island that is the most work.
        let is_large = |island: &Island| island.weight() > (2 * BATCH_WEIGHT) >> island.refinement.min(1);
        let largest = self.islands.iter().filter(|it| is_large(it)).max_by_key(|it| it.weight() << it.refinement);
        self.refinements.push(largest.map_or(0, |island| island.refinement));
        // For each refinement, the batch that is being filled and the weight that it still takes.
        let mut open = [(0, 0); MAX_REFINEMENT as usize + 1];
        for island in &mut self.islands {
            if island.refinement != self.refinements[0] || !is_large(island) {
                let (batch, room) = &mut open[usize::from(island.refinement)];
                if *room == 0 {
                    // Refined batches take longer, and threads can share only whole ones.
                    (*batch, *room) = (sizes.len() as u32, BATCH_WEIGHT >> island.refinement.min(1));
                    sizes.push(1);
                    self.refinements.push(island.refinement);
                }
                (island.batch, *room) = (*batch, room.saturating_sub(island.weight()));
            }
            island.driven |= island.kinematic_links > 0;
            sizes[island.batch as usize] += island.bodies + island.kinematic_links;
        }

        self.batch_starts.clear();
        let mut total = 0;
        for size in sizes {
            self.batch_starts.push(total);
            total += std::mem::replace(size, total + 1);
        }
        self.slot_bodies.clear();
        self.slot_bodies.resize(total as usize, AT_REST);
    }

    pub(super) fn assign_slots(&mut self, bodies: &Bodies) {
        let Work { ranks, labels, cursors, destinations, .. } = &mut self.work.0;
        for island in &mut self.islands {
            let cursor = &mut cursors[island.batch as usize];
            island.slots = *cursor..*cursor;
            *cursor += island.bodies;
        }
        let zone_scale = ((ZONES as u64) << 32) / u64::from(cursors[0]);
        self.slots.resize(bodies.awake.len(), 0);
        destinations.resize(bodies.awake.len(), Destination::default());
        let outputs = self.slots.iter_mut().zip(destinations);
        for ((&body, label), (slot, destination)) in bodies.awake.iter().zip(labels).zip(outputs) {
            *slot = 0;
            if std::mem::replace(&mut ranks[body as usize], AT_REST) != KINEMATIC {
                let island = &mut self.islands[*label.get_mut() as usize];
                (*slot, self.slot_bodies[island.slots.end as usize]) = (island.slots.end, body);
                island.slots.end += 1;
                let zone = ((u64::from(*slot) * zone_scale) >> 32) as u32;
                let bucket = if island.batch == 0 { zone } else { ZONES as u32 - 1 + island.batch };
                *destination = Destination { bucket, slot: *slot - self.batch_starts[island.batch as usize] };
            }
        }
    }

    /// A stable counting sort. Each section has a histogram, with a row for each bucket. That has a column
    /// for each key in use, and a last one for the slots of kinematic bodies.
    pub(super) fn sort_entries(&mut self, pool: &Pool) {
        let Work { sections, destinations, keys, .. } = &mut self.work.0;
        keys.clear();
        keys.extend(sections.iter().fold(Default::default(), |all, section| section.keys.union(all)).iter());
        let mut columns = [0; KEYS];
        (0..).zip(&*keys).for_each(|(column, key)| columns[key.index()] = column);
        let (columns, width, buckets): (&[u16; _], _, _) =
            (&columns, keys.len() + 1, ZONES - 1 + self.batch_starts.len());
        pool.run(Shared::new(sections), |section| {
            section.histogram.clear();
            section.histogram.resize(buckets * width, 0);
            for entry in &section.entries {
                let row = destinations[entry.least_rank()].bucket as usize * width;
                section.histogram[row + usize::from(columns[entry.key.index()])] += 1;
                if entry.greatest_rank() == KINEMATIC {
                    section.histogram[row + width - 1] += 1;
                }
            }
        });
        self.place_groups();

        let Work { sections, destinations, .. } = &mut self.work.0;
        let (entries, slot_bodies) = (Shared::new(&mut self.entries), Shared::new(&mut self.slot_bodies));
        #[expect(unsafe_code)]
        pool.run(Shared::new(sections), |section| {
            for entry in &section.entries {
                let bucket = destinations[entry.least_rank()].bucket as usize;
                let mut next = |column: usize| {
                    section.histogram[bucket * width + column] += 1;
                    section.histogram[bucket * width + column] as usize - 1
                };
                let slots = [0, 1].map(|side| match entry.slots[side] {
                    AT_REST => 0,
                    KINEMATIC => {
                        let slot = next(width - 1);
                        // SAFETY: each count begins a range that no other overlaps, and gives each place in it once.
                        unsafe { *slot_bodies.get_mut(slot) = entry.bodies[side] };
                        slot as u32 - self.batch_starts[bucket.saturating_sub(ZONES - 1)]
                    }
                    rank => destinations[rank as usize].slot,
                });
                let place = next(columns[entry.key.index()].into());
                // SAFETY: as above.
                unsafe { *entries.get_mut(place) = ConstraintRef { slots, ..*entry } };
            }
        });
    }

    /// Turns each count into the place of the first thing that it counted.
    fn place_groups(&mut self) {
        let Work { sections, keys, cursors, .. } = &mut self.work.0;
        let width = keys.len() + 1;
        let mut prefix_sum = |cell: usize, next: &mut u32| {
            sections.iter_mut().for_each(|section| *next += std::mem::replace(&mut section.histogram[cell], *next));
        };
        self.groups.clear();
        self.batches.clear();
        let mut total = 0;
        for (batch, cursor) in cursors.iter_mut().enumerate() {
            let buckets = if batch == 0 { 0 } else { ZONES - 1 + batch }..ZONES + batch;
            let first_group = self.groups.len();
            let mut joints = total as usize..total as usize;
            let mut columns = 0..0;
            for classes in keys.chunk_by(|a, b| a.group() == b.group()) {
                let (colour, layout) = classes[0].group();
                let start = total;
                columns = columns.end..columns.end + classes.len();
                for bucket in buckets.clone() {
                    columns.clone().for_each(|column| prefix_sum(bucket * width + column, &mut total));
                }
                if total > start {
                    let first = if layout.is_some() { joints.start } else { joints.end };
                    let range = start as usize - first..total as usize - first;
                    self.groups.push(ColourGroup { colour, layout, range });
                    joints.end = if layout.is_some() { total as usize } else { joints.end };
                }
            }
            buckets.for_each(|bucket| prefix_sum(bucket * width + width - 1, cursor));
            let contacts = joints.end..total as usize;
            self.batches.push(BatchRanges { groups: first_group..self.groups.len(), joints, contacts });
        }
        self.entries.resize(total as usize, ConstraintRef::default());
    }
}
