//! The pushes between beads that touch.
//!
//! One loop finds the ranks that touch and a second pushes. As one loop, it waits on its branches and its square roots.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::Vec4;

use super::access::{Indices, Table};
use super::beads::{Grip, PACK, Pack};
use super::{get_vector, set_vector};
use crate::physics::math::{MAX_LANES, Real, Rows, WideVec3, gather, splat};
use crate::physics::memory::prefetch_bytes;

/// A substep removes this share of an overlap: the most that is stable with `CROWD` neighbours.
pub(crate) const FIRMNESS: f32 = 0.3;
const CROWD: f32 = 12.0;
/// The stiffness against sliding, as a share of that against overlap.
const GRIP: f32 = 0.3;
/// Beads that are found overlapping part at this speed, in m/s.
const PARTING_SPEED: f32 = 0.15;
const RANKS_AT_ONCE: usize = 16;

pub(super) struct Crowd<'a> {
    pub beads: &'a [Vec4],
    pub traits: &'a [[f32; 4]],
    pub substep: f32,
}

/// What the two beads of each pair come to together.
#[derive(Clone, Copy)]
struct Terms<S: Simd> {
    /// The distance at which they touch.
    reach: Real<S>,
    /// The slip that they hold, for a unit of overlap.
    friction: Real<S>,
    /// The share of an overlap that this bead takes.
    share: Real<S>,
}

/// A register's worth of a rank, in which some pair touches.
#[derive(Clone, Copy)]
struct Meeting<S: Simd> {
    /// From the neighbour to the bead.
    offset: WideVec3<S>,
    square: Real<S>,
    /// How many the neighbour touches.
    crowding: Real<S>,
    rank: usize,
    /// A bit for each pair that touches now, and for each that did a substep ago.
    touching: [u16; 2],
}

impl Crowd<'_> {
    /// Finds the pushes on the pack that begins at bead `start`. Unless they are `MIXED`, all beads are alike.
    #[inline(always)]
    pub fn solve<S: Simd, const MIXED: bool>(&self, simd: S, pack: &mut Pack, start: usize, pushes: &mut [Vec4]) {
        let (zero, width, beads, traits) =
            (splat(simd, 0.0), Real::<S>::LEN, Table::new(self.beads), self.traits[start / PACK]);
        let blank = Meeting { offset: WideVec3::zero(simd), square: zero, crowding: zero, rank: 0, touching: [0; 2] };
        let mut meetings = [blank; RANKS_AT_ONCE];
        for part in 0..PACK / width {
            let (place, first) = (part * width, part * width % MAX_LANES);
            let (ranks, pushes) = (pack.ranks_of(place / MAX_LANES), &mut pushes[place..place + width]);
            if ranks.is_empty() {
                pushes.fill(Vec4::ZERO);
                continue;
            }
            let (own, other_parts) =
                (&self.beads[start + place..][..width], !((((1_u32 << width) - 1) << first) as u16));
            let (others, touching, grips) =
                (&pack.others[ranks.clone()], &mut pack.touching[ranks.clone()], &mut pack.grips[ranks]);
            let (position, crowding): (WideVec3<S>, _) = gather!(simd, |lane| *own[lane].as_ref());
            let (mut push, mut touches, crowding) = (WideVec3::zero(simd), zero, crowding.max(splat(simd, CROWD)));
            for batch in 0..others.len().div_ceil(RANKS_AT_ONCE) {
                let mut count = 0;
                for rank in batch * RANKS_AT_ONCE..others.len().min((batch + 1) * RANKS_AT_ONCE) {
                    let (other, crowding) = beads.get(simd, &others[rank], first);
                    let (offset, reach) =
                        (position - other, self.terms::<S, MIXED>(simd, traits, &others[rank], first).reach);
                    let square = offset.dot(offset);
                    let now = (square.simd_gt(splat(simd, 1e-20)) & square.simd_lt(reach * reach)).to_bitmask() as u16;
                    meetings[count % RANKS_AT_ONCE] =
                        Meeting { offset, square, crowding, rank, touching: [now, touching[rank] >> first] };
                    touching[rank] = touching[rank] & other_parts | now << first;
                    prefetch_bytes(&raw const grips[if now == 0 { 0 } else { rank }], 0..size_of::<Grip>());
                    count += usize::from(now != 0);
                }
                for meeting in &meetings[..count] {
                    let mut terms = self.terms::<S, MIXED>(simd, traits, &others[meeting.rank], first);
                    let crowding = crowding.max(meeting.crowding);
                    if crowding.simd_gt(splat(simd, CROWD)).any_true() {
                        terms.share *= splat(simd, CROWD) / crowding;
                    }
                    let depth = meeting.push(terms, &mut grips[meeting.rank], first, self.substep, &mut push);
                    touches += depth.simd_gt(zero).select(splat(simd, 1.0), zero);
                }
            }
            let rows = Rows::<S>::new([push.x, push.y, push.z, touches]);
            for lane in 0..width {
                pushes[lane] = rows.get(lane).into();
            }
        }
    }

    #[inline(always)]
    fn terms<S: Simd, const MIXED: bool>(
        &self,
        simd: S,
        [radius, roughness, mass, _]: [f32; 4],
        others: &Indices,
        first: usize,
    ) -> Terms<S> {
        if !MIXED {
            let friction = splat(simd, roughness * roughness / GRIP);
            return Terms { reach: splat(simd, 2.0 * radius), friction, share: splat(simd, 0.5 * FIRMNESS) };
        }
        let (theirs, _): (WideVec3<S>, _) = gather!(simd, |lane| self.traits[others[first + lane] as usize / PACK]);
        Terms {
            reach: theirs.x + radius,
            friction: theirs.y * (roughness / GRIP),
            share: theirs.z * FIRMNESS / (theirs.z + mass),
        }
    }
}

impl<S: Simd> Meeting<S> {
    /// Adds to `push`, and returns the overlap that it acts on.
    #[inline(always)]
    fn push(&self, terms: Terms<S>, grip: &mut Grip, first: usize, substep: f32, push: &mut WideVec3<S>) -> Real<S> {
        let (simd, offset) = (self.square.token(), self.offset);
        let (zero, [now, before]) = (splat(simd, 0.0), self.touching);
        let (touches, has_grip) =
            (S::mask32s::from_bitmask(simd, now.into()), S::mask32s::from_bitmask(simd, (now & before).into()));
        let distance = self.square.sqrt();
        let overlap = touches.select(terms.reach - distance, zero);
        let debt = has_grip.select(grip.debt.get(simd, first) - PARTING_SPEED * substep, zero).min(overlap).max(zero);
        let depth = (overlap - debt).max(zero);

        let strain = WideVec3::select(has_grip, offset - get_vector(&grip.stuck, simd, first), WideVec3::zero(simd));
        let along = strain.dot(offset);
        // `across` is the slip's length times the distance. One division then serves for both inverses.
        let across = (strain.dot(strain) * self.square - along * along).max(splat(simd, 1e-30)).sqrt();
        let inverse = touches.select((self.square * across).recip(), zero);
        let (inverse_square, lever) = (inverse * across, depth * distance);
        let slip = strain.plus(offset, -along * inverse_square);
        let held = slip * (terms.friction * lever * (inverse * self.square)).min(splat(simd, 1.0));
        set_vector(&mut grip.stuck, first, offset - held);
        grip.debt.set::<S>(first, debt);
        *push = push.plus(offset, lever * inverse_square * terms.share).plus(held, terms.share * -GRIP);
        depth
    }
}
