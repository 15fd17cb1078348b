//! The corrections between spheres that touch.
//!
//! ```text
//! Δx = ω m′ / (m + m′) · (d n − k s)     d  the penetration, less what is allowed   n  the normal   ω  the relaxation
//! k |s| ≤ μ d                            s  the slip from the anchor   k  the tangential stiffness   m, m′  the masses
//! ```
//!
//! One loop finds the ranks that touch and a second corrects. As one loop, it waits on its branches and square roots.

#![expect(unsafe_code, reason = "checking each neighbour's index would slow the innermost loop")]

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};

use super::set::{BLOCK, Block, Counted, History, Material, Spheres};
use crate::physics::deformable::bundle::{Indices, Substep};
use crate::physics::math::{Extremes, MAX_LANES, Real, Rows, WideVec3, gather, splat};
use crate::physics::memory::prefetch_bytes;
use crate::physics::parallel::{Chunks, Shared};

/// A substep removes this share of an overlap, which is the most that is stable with the contacts of a close packing.
/// A sphere with more contacts than that takes less.
pub(crate) const RELAXATION: f32 = 0.3;
const CLOSE_PACKING: f32 = 12.0;
/// The stiffness against sliding, as a share of that against overlap.
const TANGENTIAL_STIFFNESS: f32 = 0.3;
/// Spheres that are found overlapping part at this speed, in m/s, which throws nothing.
const PARTING_SPEED: f32 = 0.15;
/// The first loop hands over this many ranks at a time, which stay in the nearest cache.
const RANKS_AT_ONCE: usize = 16;

/// What the two materials of each pair come to together.
#[derive(Clone, Copy)]
struct Terms<S: Simd> {
    /// The distance at which they touch.
    diameter: Real<S>,
    /// μ / k: the slip that they hold for a unit of penetration.
    friction: Real<S>,
    /// ω m′ / (m + m′): the share of a correction that this sphere takes.
    share: Real<S>,
}

/// A register's worth of a rank, in which some pair touches.
#[derive(Clone, Copy)]
struct Pairs<S: Simd> {
    /// From the neighbour to the sphere, and the square of its length.
    offset: WideVec3<S>,
    square: Real<S>,
    contacts: Real<S>,
    rank: usize,
    /// A bit for each pair that touches now, and for each that did a substep ago.
    touching: [u16; 2],
}

/// What the solve reads, and how far a pair that was found overlapping parts in this substep.
struct Solve<'a> {
    spheres: &'a [Counted],
    materials: &'a [Material],
    parting: f32,
}

impl Spheres {
    pub fn solve(&mut self, Substep { duration, level, pool, .. }: Substep) {
        assert_eq!(self.positions.0.len(), BLOCK * self.blocks.len());
        let solve = Solve { spheres: &self.positions.0, materials: &self.materials, parting: PARTING_SPEED * duration };
        let is_mixed = self.materials.iter().any(|material| *material != self.materials[0]);
        let parts = (Shared::new(&mut self.blocks), Chunks::new(&mut self.corrections, BLOCK));
        // SAFETY: the search lists only these blocks' spheres, and `set_groups` replaces all the blocks or none.
        pool.run(parts, |(block, (start, out))| match is_mixed {
            true => dispatch!(level, simd => unsafe { solve.run::<_, true>(simd, block, start, out) }),
            false => dispatch!(level, simd => unsafe { solve.run::<_, false>(simd, block, start, out) }),
        });
    }
}

impl Solve<'_> {
    /// Finds the corrections of the block that begins at sphere `start`. Unless `MIXED`, all spheres are alike.
    ///
    /// # Safety
    /// Every neighbour in `block` must be an index of `self.spheres`.
    #[inline(always)]
    unsafe fn run<S: Simd, const MIXED: bool>(&self, simd: S, block: &mut Block, start: usize, out: &mut [Counted]) {
        debug_assert!(block.others.as_flattened().iter().all(|&other| (other as usize) < self.spheres.len()));
        let rows: &[[f32; 4]] = bytemuck::cast_slice(self.spheres);
        let material = self.materials[start / BLOCK];
        let zero = splat(simd, 0.0);
        let width = Real::<S>::LEN;
        let blank = Pairs { offset: WideVec3::zero(simd), square: zero, contacts: zero, rank: 0, touching: [0; 2] };
        let mut found = [blank; RANKS_AT_ONCE];
        for part in 0..BLOCK / width {
            let (bundle, first) = (part * width / MAX_LANES, part * width % MAX_LANES);
            let ranks = block.ranks_of(bundle);
            let out = &mut out[part * width..][..width];
            if ranks.is_empty() {
                out.fill(Counted::default());
                continue;
            }
            let others = &block.others[ranks.clone()];
            let touching = &mut block.touching[ranks.clone()];
            let histories = &mut block.histories[ranks];
            let other_parts = !((((1_u32 << width) - 1) << first) as u16);
            let own = &rows[start + part * width..][..width];
            let (position, own_contacts): (WideVec3<S>, _) = gather!(simd, |lane| own[lane]);
            let own_contacts = own_contacts.at_least(splat(simd, CLOSE_PACKING));
            let (mut correction, mut new_contacts) = (WideVec3::zero(simd), zero);
            for batch in 0..others.len().div_ceil(RANKS_AT_ONCE) {
                let mut count = 0;
                for rank in batch * RANKS_AT_ONCE..others.len().min((batch + 1) * RANKS_AT_ONCE) {
                    let list = &others[rank][first..first + width];
                    // SAFETY: the caller keeps the indices in bounds.
                    let (other, contacts) = gather!(simd, |lane| *unsafe { rows.get_unchecked(list[lane] as usize) });
                    let diameter = self.terms::<S, MIXED>(simd, material, &others[rank], first).diameter;
                    let offset = position - other;
                    let square = offset.dot(offset);
                    let now =
                        (square.simd_gt(splat(simd, 1e-20)) & square.simd_lt(diameter * diameter)).to_bitmask() as u16;
                    found[count % RANKS_AT_ONCE] =
                        Pairs { offset, square, contacts, rank, touching: [now, touching[rank] >> first] };
                    touching[rank] = touching[rank] & other_parts | now << first;
                    prefetch_bytes(&raw const histories[if now == 0 { 0 } else { rank }], 0..size_of::<History>());
                    count += usize::from(now != 0);
                }
                for pairs in &found[..count] {
                    let mut terms = self.terms::<S, MIXED>(simd, material, &others[pairs.rank], first);
                    let contacts = own_contacts.at_least(pairs.contacts);
                    if contacts.simd_gt(splat(simd, CLOSE_PACKING)).any_true() {
                        terms.share *= splat(simd, CLOSE_PACKING) / contacts;
                    }
                    let depth = pairs.apply(terms, &mut histories[pairs.rank], first, self.parting, &mut correction);
                    new_contacts += depth.simd_gt(zero).select(splat(simd, 1.0), zero);
                }
            }
            let results = Rows::<S>::new([correction.x, correction.y, correction.z, new_contacts]);
            for lane in 0..width {
                out[lane] = bytemuck::cast(results.get(lane));
            }
        }
    }

    #[inline(always)]
    fn terms<S: Simd, const MIXED: bool>(&self, simd: S, own: Material, others: &Indices, first: usize) -> Terms<S> {
        if !MIXED {
            let friction = splat(simd, own.root_friction * own.root_friction / TANGENTIAL_STIFFNESS);
            return Terms { diameter: splat(simd, 2.0 * own.radius), friction, share: splat(simd, 0.5 * RELAXATION) };
        }
        let materials: &[[f32; 4]] = bytemuck::cast_slice(self.materials);
        let (WideVec3::<S> { x: radius, y: root_friction, z: mass }, _) =
            gather!(simd, |lane| materials[others[first + lane] as usize / BLOCK]);
        let friction = root_friction * (own.root_friction / TANGENTIAL_STIFFNESS);
        Terms { diameter: radius + own.radius, friction, share: mass * RELAXATION / (mass + own.mass) }
    }
}

impl<S: Simd> Pairs<S> {
    /// Adds Δx to `sum`, and returns d.
    #[inline(always)]
    fn apply(&self, terms: Terms<S>, past: &mut History, first: usize, parting: f32, sum: &mut WideVec3<S>) -> Real<S> {
        let Self { offset, square, touching: [now, before], .. } = *self;
        let simd = square.token();
        let zero = splat(simd, 0.0);
        let touches = S::mask32s::from_bitmask(simd, now.into());
        let has_history = S::mask32s::from_bitmask(simd, (now & before).into());
        let distance = square.sqrt();
        let overlap = touches.select(terms.diameter - distance, zero);
        let allowed = past.allowed_penetration.get(simd, first) - parting;
        let allowed = has_history.select(allowed, zero).at_most(overlap).at_least(zero);
        let depth = (overlap - allowed).at_least(zero);

        let strain = WideVec3::select(has_history, offset - past.anchor.get(simd, first), WideVec3::zero(simd));
        let along = strain.dot(offset);
        // `across` is the slip's length times the distance. One division then serves for both inverses.
        let across = (strain.dot(strain) * square - along * along).at_least(splat(simd, 1e-30)).sqrt();
        let inverse = touches.select((square * across).recip(), zero);
        let inverse_square = inverse * across;
        let lever = depth * distance;
        let slip = strain.plus(offset, -along * inverse_square);
        let held = slip * (terms.friction * lever * (inverse * square)).at_most(splat(simd, 1.0));
        past.anchor.set(first, offset - held);
        past.allowed_penetration.set::<S>(first, allowed);
        *sum = sum.plus(offset, lever * inverse_square * terms.share).plus(held, terms.share * -TANGENTIAL_STIFFNESS);
        depth
    }
}
