//! Collects the awake constraints, and finds the islands that they link the bodies into.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::key::Key;
use super::{AT_REST, ConstraintRef, Island, KINEMATIC, Plan, Section, Sources, Work};
use crate::physics::parallel::{Pool, Shared};

/// A union-find forest that threads grow together. A parent has a lower rank than its child, so each
/// root ends as the lowest rank of its island, in whatever order the links come.
struct UnionFind<'a>(&'a [AtomicU32]);

impl UnionFind<'_> {
    fn find(&self, mut rank: u32) -> u32 {
        loop {
            let parent = self.0[rank as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if grandparent == parent {
                return parent;
            }
            self.0[rank as usize].store(grandparent, Relaxed);
            rank = grandparent;
        }
    }

    fn union(&self, mut ranks: [u32; 2]) {
        loop {
            ranks = ranks.map(|rank| self.find(rank));
            let (low, high) = (ranks[0].min(ranks[1]), ranks[0].max(ranks[1]));
            if low == high || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return;
            }
        }
    }
}

/// An island's constraints, while threads count them.
#[derive(Default)]
pub(super) struct Count {
    /// The lower half counts those between two dynamic bodies, and the upper half all, so that one atomic add does both.
    links_and_all: AtomicU64,
    kinematic: AtomicU32,
}

impl Section {
    fn collect(&mut self, part: usize, parts: usize, sources: &Sources, ranks: &[u32]) {
        let Sources { bodies, contacts, joints, contact_colours, joint_colours, .. } = sources;
        self.entries.clear();
        contacts.for_each_awake(part, parts, |id, edge| {
            let slots = edge.bodies.map(|body| ranks[body as usize]);
            let key = Key::of_contact(contact_colours.colour(id), edge.points);
            self.entries.push(ConstraintRef { id, bodies: edge.bodies, slots, detail: edge.points, key });
        });
        let length = if joints.handles.len() > 0 { bodies.awake.len().div_ceil(parts) } else { 0 };
        for (rank, &body) in (0..).zip(&bodies.awake).skip(part * length).take(length) {
            for &id in joints.of_body(body) {
                let edge = &joints.edges[id as usize];
                let slots = edge.bodies.map(|body| ranks.get(body as usize).copied().unwrap_or(AT_REST));
                let key = Key::of_joint(joint_colours.colour(id), edge.layout);
                let entry = ConstraintRef { id, bodies: edge.bodies, slots, detail: edge.breakable.into(), key };
                self.entries.extend((entry.least_rank() == rank as usize).then_some(entry));
            }
        }
    }
}

impl Plan {
    pub(super) fn collect(&mut self, sources: &Sources, pool: &Pool) {
        let Work { ranks, labels, sections, .. } = &mut self.work.0;
        ranks.resize(sources.bodies.frames.len(), AT_REST);
        (0..).zip(&sources.bodies.awake).for_each(|(rank, &body)| ranks[body as usize] = rank);
        sources.bodies.kinematic.iter().for_each(|&body| ranks[body as usize] = KINEMATIC);
        labels.clear();
        labels.extend((0..sources.bodies.awake.len() as u32).map(AtomicU32::new));
        let forest = UnionFind(labels);
        let parts = sections.len();
        pool.run((0..parts, Shared::new(sections)), |(part, section)| {
            section.collect(part, parts, sources, ranks);
            section.keys = Default::default();
            for entry in &section.entries {
                section.keys.insert(entry.key);
                if entry.greatest_rank() < KINEMATIC {
                    forest.union(entry.slots);
                }
            }
        });
    }

    pub(super) fn find_islands(&mut self, Sources { bodies, joints, held, refinements, .. }: &Sources) {
        let Work { ranks, labels, .. } = &mut self.work.0;
        self.islands.clear();
        for (rank, &body) in bodies.awake.iter().enumerate().filter(|&(_, &body)| ranks[body as usize] != KINEMATIC) {
            // A parent is already labelled with its island.
            let parent = *labels[rank].get_mut() as usize;
            let label = if parent == rank {
                self.islands.push(Island::default());
                self.islands.len() as u32 - 1
            } else {
                *labels[parent].get_mut()
            };
            *labels[rank].get_mut() = label;
            let island = &mut self.islands[label as usize];
            island.bodies += 1;
            let is_jointed = !joints.of_body(body).is_empty();
            island.has_joints |= is_jointed;
            island.tops += u32::from(is_jointed && !bodies.get(body).0.is_isotropic());
            island.driven |= *held == Some(body);
            island.refinement = island.refinement.max(refinements.get(body as usize).copied().unwrap_or(0));
        }
    }

    pub(super) fn count_constraints(&mut self, pool: &Pool) {
        let Work { labels, sections, counts, .. } = &mut self.work.0;
        counts.clear();
        counts.resize_with(self.islands.len(), Count::default);
        let island_of = |entry: &ConstraintRef| labels[entry.least_rank()].load(Relaxed) as usize;
        pool.run(0..sections.len(), |part| {
            for run in sections[part].entries.chunk_by(|a, b| island_of(a) == island_of(b)) {
                let tally = |counts: fn(u32) -> bool| run.iter().filter(|entry| counts(entry.greatest_rank())).count();
                let links = tally(|rank| rank < KINEMATIC);
                let kinematic = tally(|rank| rank == KINEMATIC);
                let count = &counts[island_of(&run[0])];
                count.links_and_all.fetch_add((run.len() as u64) << 32 | links as u64, Relaxed);
                if kinematic > 0 {
                    count.kinematic.fetch_add(kinematic as u32, Relaxed);
                }
            }
        });
        for (island, count) in self.islands.iter_mut().zip(counts) {
            let both = *count.links_and_all.get_mut();
            (island.constraints, island.links) = ((both >> 32) as u32, both as u32);
            island.kinematic_links = *count.kinematic.get_mut();
        }
    }
}
