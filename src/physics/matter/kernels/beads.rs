//! Balls that push each other, with friction and no rotation: grains, and the beads that keep cloth out of itself.
//!
//! Each bead sums its own pushes from a list of neighbours, so threads share nothing that they write.
//! A contact remembers where it stuck, as in Cundall and Strack's method, so a heap does not creep.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use glam::{DVec3, Vec3A, Vec4};

use super::access::{Indices, Table};
use super::neighbours::Search;
use super::{Lanes, Pace, get_vector, set_vector};
use crate::physics::lanes::Vector;
use crate::physics::parallel::{Chunks, Scratch, Shared};
use crate::physics::wide::{MAX_LANES, Real, Rows, gather, splat};

/// A substep removes this share of an overlap: the most that is stable with `CROWD` neighbours.
pub(crate) const FIRMNESS: f32 = 0.3;
const CROWD: f32 = 12.0;
/// The stiffness against sliding, as a share of that against overlap.
const GRIP: f32 = 0.3;
/// Beads that are found overlapping part at this speed, in m/s.
const PARTING_SPEED: f32 = 0.15;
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

/// One neighbour of each of sixteen beads. A bead with no more is its own neighbour.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    pub others: Indices,
    /// From the neighbour to the bead, when they stuck.
    pub stuck: [Lanes; 3],
    /// The overlap that is still allowed to a pair that was found overlapping.
    pub debt: Lanes,
}

/// The neighbours of `PACK` beads.
#[derive(Clone, Default)]
pub(super) struct Pack {
    pub ranks: Vec<Rank>,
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
        self.packs.iter().any(|pack| !pack.ranks.is_empty())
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
        size_of_val(&self.pushes[..]) + self.packs.iter().map(|pack| size_of_val(&pack.ranks[..])).sum::<usize>()
    }
}

struct Crowd<'a> {
    beads: &'a [Vec4],
    traits: &'a [[f32; 4]],
    substep: f32,
}

impl Crowd<'_> {
    /// Finds the pushes on the pack that begins at bead `start`. Unless they are `MIXED`, all beads are alike.
    #[inline(always)]
    fn solve<S: Simd, const MIXED: bool>(&self, simd: S, pack: &mut Pack, start: usize, pushes: &mut [Vec4]) {
        let (zero, one, width) = (splat(simd, 0.0), splat(simd, 1.0), Real::<S>::LEN);
        let (beads, [radius, roughness, mass, _]) = (Table::new(self.beads), self.traits[start / PACK]);
        let alike = (splat(simd, 2.0 * radius), splat(simd, roughness * roughness / GRIP), splat(simd, 0.5 * FIRMNESS));
        for part in 0..PACK / width {
            let (offset, first) = (part * width, part * width % MAX_LANES);
            let (ranks, own, pushes) = (
                pack.ranks_of(offset / MAX_LANES),
                &self.beads[start + offset..][..width],
                &mut pushes[offset..offset + width],
            );
            if ranks.is_empty() {
                pushes.fill(Vec4::ZERO);
                continue;
            }
            let (position, crowding): (Vector<S>, _) = gather!(simd, |lane| *own[lane].as_ref());
            let (mut push, mut touches, crowding) = (Vector::zero(simd), zero, crowding.max(splat(simd, CROWD)));
            for rank in &mut pack.ranks[ranks] {
                let (other, other_crowding) = beads.get(simd, &rank.others, first);
                let (mut reach, mut friction, mut share) = alike;
                if MIXED {
                    let (traits, _): (Vector<S>, _) =
                        gather!(simd, |lane| self.traits[rank.others[first + lane] as usize / PACK]);
                    (reach, friction, share) = (
                        traits.x + radius,
                        traits.y * roughness * GRIP.recip(),
                        traits.z * FIRMNESS / (traits.z + mass),
                    );
                }
                let offset = position - other;
                let square = offset.dot(offset);
                let is_other = square.simd_gt(splat(simd, 1e-20));
                if (is_other & square.simd_lt(reach * reach)).all_false() {
                    set_vector(&mut rank.stuck, first, offset);
                    rank.debt.set::<S>(first, zero);
                    continue;
                }

                let crowding = crowding.max(other_crowding);
                if crowding.simd_gt(splat(simd, CROWD)).any_true() {
                    share *= splat(simd, CROWD) / crowding;
                }
                let inverse = is_other.select(square.sqrt().recip(), zero);
                let overlap = is_other.select(reach - square * inverse, zero);
                let debt = (rank.debt.get(simd, first) - PARTING_SPEED * self.substep).min(overlap).max(zero);
                let depth = (overlap - debt).max(zero);
                let slip = offset - get_vector(&rank.stuck, simd, first);
                let slip = slip.plus(offset, -slip.dot(offset) * inverse * inverse);
                let held = slip * (friction * depth / (slip.dot(slip) + 1e-24).sqrt()).min(one);
                set_vector(&mut rank.stuck, first, offset - held);
                rank.debt.set::<S>(first, debt);
                push = push.plus(offset, depth * inverse * share).plus(held, share * -GRIP);
                touches += depth.simd_gt(zero).select(one, zero);
            }
            let rows = Rows::<S>::new([push.x, push.y, push.z, touches]);
            for lane in 0..width {
                pushes[lane] = rows.get(lane).into();
            }
        }
    }
}
