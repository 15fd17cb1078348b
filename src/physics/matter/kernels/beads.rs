//! Balls that push each other, with friction and no rotation: grains, and the beads that keep cloth out of itself.
//!
//! Each bead sums its own pushes from a list of neighbours, so threads share nothing that they write.
//! A contact remembers where it stuck, as in Cundall and Strack's method, so a heap does not creep.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use glam::{DVec3, Vec3A, Vec4};

use super::access::Indices;
use super::neighbours::Search;
use super::{Lanes, Pace, get_vector, set_vector};
use crate::physics::lanes::Vector;
use crate::physics::parallel::{Chunks, Scratch, Shared};
use crate::physics::wide::{MAX_LANES, Real, Rows, gather, splat};

/// A substep removes this share of an overlap: the most that is stable with `CROWD` neighbours.
const FIRMNESS: f32 = 0.3;
const CROWD: f32 = 12.0;
/// The stiffness against sliding, as a share of that against overlap.
const GRIP: f32 = 0.3;
/// Beads that are found overlapping part at this speed, in m/s.
const PARTING_SPEED: f32 = 0.5;
pub(super) const PACK: usize = 16 * MAX_LANES;

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(crate) struct Bead {
    /// Its position and its inverse mass.
    pub point: Vec4,
    /// Its radius, the root of its friction, and how many beads it touched in the last substep.
    pub(super) traits: Vec4,
}

/// A set of like beads.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Member {
    pub count: usize,
    pub radius: f32,
    pub friction: f32,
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
    pub(super) beads: Scratch<Vec<Bead>>,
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
        self.beads.0.resize(self.pushes.len(), Bead::default());
        self.members = members;
    }

    pub(super) fn range(&self, member: usize) -> Range<usize> {
        self.starts[member]..self.starts[member] + self.members[member].count
    }

    /// Sets a member's positions and inverse masses.
    pub fn load(&mut self, member: usize, pace: Pace, point: impl Fn(usize) -> Vec4 + Sync) {
        let (range, Member { radius, friction, .. }) = (self.range(member), self.members[member]);
        let (pushes, traits) = (&self.pushes[range.clone()], Vec4::new(radius, friction.sqrt(), 0.0, 0.0));
        pace.pool.run(Chunks::new(&mut self.beads.0[range], 32 * PACK), |(start, beads)| {
            for (index, bead) in (start..).zip(beads) {
                *bead = Bead { point: point(index), traits: traits.with_z(pushes[index].w) };
            }
        });
    }

    pub fn has_pairs(&self) -> bool {
        self.packs.iter().any(|pack| !pack.ranks.is_empty())
    }

    pub fn solve(&mut self, pace: Pace) {
        let beads = &self.beads.0;
        pace.pool.run((Shared::new(&mut self.packs), Chunks::new(&mut self.pushes, PACK)), |(pack, (start, pushes))| {
            dispatch!(pace.level, simd => solve_pack(simd, pack, &beads[start..start + PACK], beads, pushes, pace.substep));
        });
    }

    /// How far the last solve moved each of a member's beads.
    pub fn pushes(&self, member: usize) -> impl Iterator<Item = Vec3A> {
        self.pushes[self.range(member)].iter().map(|&push| Vec3A::from_vec4(push))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pushes[..]) + self.packs.iter().map(|pack| size_of_val(&pack.ranks[..])).sum::<usize>()
    }
}

#[inline(always)]
fn solve_pack<S: Simd>(simd: S, pack: &mut Pack, own: &[Bead], beads: &[Bead], pushes: &mut [Vec4], substep: f32) {
    let (zero, one, width) = (splat(simd, 0.0), splat(simd, 1.0), Real::<S>::LEN);
    for part in 0..PACK / width {
        let (start, first) = (part * width, part * width % MAX_LANES);
        let (ranks, own, pushes) =
            (pack.ranks_of(start / MAX_LANES), &own[start..start + width], &mut pushes[start..start + width]);
        if ranks.is_empty() {
            pushes.fill(Vec4::ZERO);
            continue;
        }
        let (position, weight): (Vector<S>, _) = gather!(simd, |lane| *own[lane].point.as_ref());
        let (traits, _): (Vector<S>, _) = gather!(simd, |lane| *own[lane].traits.as_ref());
        let (mut push, mut touches) = (Vector::zero(simd), zero);
        for rank in &mut pack.ranks[ranks] {
            let others = &rank.others[first..first + width];
            let (other, other_weight): (Vector<S>, _) =
                gather!(simd, |lane| *beads[others[lane] as usize].point.as_ref());
            let (other_traits, _): (Vector<S>, _) = gather!(simd, |lane| *beads[others[lane] as usize].traits.as_ref());
            let offset = position - other;
            let square = offset.dot(offset);
            let inverse = square.simd_gt(splat(simd, 1e-20)).select(square.sqrt().recip(), zero);
            let overlap = inverse.simd_gt(zero).select(traits.x + other_traits.x - square * inverse, zero);
            let debt = (rank.debt.get(simd, first) - PARTING_SPEED * substep).min(overlap).max(zero);
            let (depth, normal) = ((overlap - debt).max(zero), offset * inverse);

            let slip = offset - get_vector(&rank.stuck, simd, first);
            let slip = slip.plus(normal, -slip.dot(normal));
            let most = traits.y * other_traits.y * depth * GRIP.recip();
            let held = slip * (most / (slip.dot(slip) + 1e-24).sqrt()).min(one);
            set_vector(&mut rank.stuck, first, offset - held);
            rank.debt.set::<S>(first, debt);

            let crowding = traits.z.max(other_traits.z).max(splat(simd, CROWD));
            let share = weight * (FIRMNESS * CROWD) / ((weight + other_weight + 1e-20) * crowding);
            push = push.plus((normal * depth).plus(held, splat(simd, -GRIP)), share);
            touches += depth.simd_gt(zero).select(one, zero);
        }
        let rows = Rows::<S>::new([push.x, push.y, push.z, touches]);
        for lane in 0..width {
            pushes[lane] = rows.get(lane).into();
        }
    }
}
