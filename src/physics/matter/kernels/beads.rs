//! Balls that push each other, with friction and no rotation: grains, and the beads that keep cloth out of itself.
//!
//! Each bead sums its own pushes from a list of neighbours, so threads share nothing that they write.
//! A contact remembers where it stuck, as in Cundall and Strack's method, so a heap does not creep.

use std::ops::Range;

use fearless_simd::dispatch;
use glam::{DVec3, Vec3A, Vec4};

use super::access::Indices;
use super::crowd::Crowd;
use super::neighbours::Search;
use super::{Lanes, Pace};
use crate::physics::math::MAX_LANES;
use crate::physics::parallel::{Chunks, Scratch, Shared};

pub(super) const PACK: usize = 16 * MAX_LANES;

/// A set of like beads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Member {
    pub count: usize,
    pub radius: f32,
    pub friction: f32,
    pub mass: f32,
    /// Only members with one origin meet.
    pub origin: DVec3,
}

/// What a rank's touching pairs remember. The other lanes hold nothing of use.
#[derive(Clone, Copy, Default)]
pub(super) struct Grip {
    /// From the neighbour to the bead, when they stuck.
    pub stuck: [Lanes; 3],
    /// The overlap that is still allowed to a pair that was found overlapping.
    pub debt: Lanes,
}

/// The neighbours of `PACK` beads, in ranks: a rank is one neighbour of each of sixteen beads.
///
/// The nearest come first, so most later ranks touch nothing, and their grips are never read.
#[derive(Clone, Default)]
pub(super) struct Pack {
    /// A bead with no more is its own neighbour.
    pub others: Vec<Indices>,
    /// A bit for each pair that touched in the last substep.
    pub touching: Vec<u16>,
    pub grips: Vec<Grip>,
    /// Where the ranks of each sixteen end.
    pub ends: [u32; PACK / MAX_LANES],
}

impl Pack {
    pub fn ranks_of(&self, bundle: usize) -> Range<usize> {
        bundle.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[bundle] as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Beads {
    pub(super) members: Vec<Member>,
    /// Where each member begins, and the end. There is room to grow, so that lists outlive an emitter's additions.
    pub(super) starts: Vec<usize>,
    pub(super) packs: Vec<Pack>,
    /// How far the last substep moved each, and how many it touched.
    pushes: Vec<Vec4>,
    /// How far beads may have closed since the lists were made, and in how many substeps. `None` if the lists are void.
    pub(super) age: Option<(f32, u32)>,
    /// Each bead's position, and how many it touched in the last substep.
    pub(super) beads: Scratch<Vec<Vec4>>,
    /// For each pack: its beads' radius, the root of their friction, and their mass.
    pub(super) traits: Vec<[f32; 4]>,
    pub(super) search: Scratch<Search>,
}

impl Beads {
    /// Call at the start of each step.
    pub fn enrol(&mut self, members: impl Iterator<Item = Member>, reordered: bool) {
        let members: Vec<_> = members.collect();
        if reordered || members != self.members {
            self.age = None;
        }
        let fits = |(member, room): (&Member, &[usize])| member.count <= room[1] - room[0];
        if members.len() != self.members.len() || !members.iter().zip(self.starts.windows(2)).all(fits) {
            self.starts = vec![0];
            for member in &members {
                let growth = if self.members.is_empty() { 0 } else { member.count / 2 };
                self.starts.push(self.starts[self.starts.len() - 1] + (member.count + growth).next_multiple_of(PACK));
            }
            let room = self.starts[members.len()];
            (self.packs, self.pushes) = (vec![Pack::default(); room / PACK], vec![Vec4::ZERO; room]);
        }
        self.beads.0.resize(self.pushes.len(), Vec4::ZERO);
        let traits = |(member, room): (&Member, &[usize])| {
            std::iter::repeat_n([member.radius, member.friction.sqrt(), member.mass, 0.0], (room[1] - room[0]) / PACK)
        };
        self.traits = members.iter().zip(self.starts.windows(2)).flat_map(traits).collect();
        self.members = members;
    }

    pub(super) fn range(&self, member: usize) -> Range<usize> {
        self.starts[member]..self.starts[member] + self.members[member].count
    }

    /// Sets a member's positions.
    pub fn load(&mut self, member: usize, pace: Pace, position: impl Fn(usize) -> Vec3A + Sync) {
        let range = self.range(member);
        let pushes = &self.pushes[range.clone()];
        pace.pool.run(Chunks::new(&mut self.beads.0[range], 8 * PACK), |(start, beads)| {
            for ((index, bead), push) in (start..).zip(beads).zip(&pushes[start..]) {
                *bead = position(index).extend(push.w);
            }
        });
    }

    pub fn has_pairs(&self) -> bool {
        self.packs.iter().any(|pack| !pack.others.is_empty())
    }

    pub fn solve(&mut self, pace: Pace) {
        let crowd = Crowd { beads: &self.beads.0, traits: &self.traits, substep: pace.substep };
        let is_mixed = self.traits.iter().any(|traits| *traits != self.traits[0]);
        pace.pool.run(
            (Shared::new(&mut self.packs), Chunks::new(&mut self.pushes, PACK)),
            |(pack, (start, pushes))| {
                if is_mixed {
                    dispatch!(pace.level, simd => crowd.solve::<_, true>(simd, pack, start, pushes));
                } else {
                    dispatch!(pace.level, simd => crowd.solve::<_, false>(simd, pack, start, pushes));
                }
            },
        );
    }

    /// How far the last solve moved each of a member's beads, from its bead `start`.
    pub fn pushes(&self, member: usize, start: usize) -> impl Iterator<Item = Vec3A> {
        self.pushes[self.range(member)][start..].iter().map(|&push| Vec3A::from_vec4(push))
    }

    pub fn bytes(&self) -> usize {
        let ranks: usize = self.packs.iter().map(|pack| pack.others.len()).sum();
        size_of_val(&self.pushes[..]) + ranks * (size_of::<Indices>() + size_of::<u16>() + size_of::<Grip>())
    }
}
