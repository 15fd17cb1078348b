//! Makes the beads' lists of neighbours, and decides when they are too old.

use fearless_simd::{Simd, dispatch};
use glam::Vec3A;

use super::Pace;
use super::beads::{Beads, Grip, Member, PACK, Pack};
use super::grid::Grid;
use crate::physics::math::MAX_LANES;
use crate::physics::parallel::Shared;

/// Beads are listed while their gap is under this share of the smaller one's radius.
const MARGIN: f32 = 0.6;
/// Those whose gap is under this share of the distance at which they touch are listed first.
const CLOSE: f32 = 0.04;
/// Past about this many neighbours, the rest are ignored.
const MAX_NEIGHBOURS: usize = 112;
/// The same, for a bead among none smaller. Only beads that lie inside each other come near it.
const MAX_EQUALS: usize = 56;

#[derive(Default)]
pub(crate) struct Search {
    /// Where each bead will be halfway through the lists' life.
    ahead: Vec<Vec3A>,
    grids: Vec<Grid>,
    /// For each member, those that it may meet.
    rivals: Vec<Vec<usize>>,
    /// The lists before these, kept for their memory.
    spare: Vec<Pack>,
}

impl Beads {
    /// Counts a substep in which no bead moved further than `travel` relative to the rest. Returns
    /// whether the lists should be made again, which is never sooner than after `least_life` substeps.
    pub fn grow_older(&mut self, travel: f32, least_life: u32) -> bool {
        let smallest = self.members.iter().map(|member| member.radius).fold(f32::MAX, f32::min);
        self.age = self.age.map(|(closed, substeps)| (closed + travel, substeps.saturating_add(1)));
        self.age.is_none_or(|(closed, substeps)| closed > 0.75 * MARGIN * smallest && substeps >= least_life)
    }

    /// The beads must be loaded. `ahead` takes a member and one of its beads, and gives where to look
    /// for it: not a number to leave it out. Pairs that `ignores` picks are never listed.
    pub fn relist(
        &mut self,
        pace: Pace,
        ahead: impl Fn(usize, usize) -> Vec3A,
        ignores: impl Fn(u32, u32) -> bool + Sync,
    ) {
        let mut search = std::mem::take(&mut self.search.0);
        search.ahead.resize(self.beads.0.len(), Vec3A::ZERO);
        search.grids.resize_with(self.members.len(), Grid::default);
        for (index, (member, grid)) in self.members.iter().zip(&mut search.grids).enumerate() {
            let points = &mut search.ahead[self.range(index)];
            points.iter_mut().enumerate().for_each(|(bead, point)| *point = ahead(index, bead));
            grid.build(points, self.starts[index], reach(member, member));
        }
        let may_meet = |a: usize, b: usize| {
            let boxes = search.grids[a].bounds.zip(search.grids[b].bounds);
            let (a, b) = (&self.members[a], &self.members[b]);
            a.origin == b.origin && boxes.is_some_and(|(first, second)| first.padded(reach(a, b)).overlaps(&second))
        };
        let all = 0..self.members.len();
        search.rivals = all.clone().map(|a| all.clone().filter(|&b| may_meet(a, b)).collect()).collect();

        let mut packs = std::mem::take(&mut search.spare);
        packs.resize_with(self.packs.len(), Pack::default);
        pace.pool.run((0..packs.len(), Shared::new(&mut packs)), |(index, pack)| {
            dispatch!(pace.level, simd => self.list_pack(simd, index, &search, &ignores, pack));
        });
        search.spare = std::mem::replace(&mut self.packs, packs);
        (self.search.0, self.age) = (search, Some((0.0, 0)));
    }

    #[inline(always)]
    fn list_pack<S: Simd>(
        &self,
        simd: S,
        index: usize,
        search: &Search,
        ignores: &impl Fn(u32, u32) -> bool,
        pack: &mut Pack,
    ) {
        let member = self.starts.partition_point(|&start| start <= index * PACK) - 1;
        let (end, mut found, mut sorted) = (self.range(member).end, [0; MAX_NEIGHBOURS], [0; MAX_NEIGHBOURS]);
        let has_smaller = |&rival: &usize| self.members[rival].radius < self.members[member].radius;
        let room = if search.rivals[member].iter().any(has_smaller) { MAX_NEIGHBOURS } else { MAX_EQUALS };
        pack.others.clear();
        pack.touching.clear();
        for bundle in 0..PACK / MAX_LANES {
            let (first, first_rank) = (index * PACK + bundle * MAX_LANES, pack.others.len());
            for bead in (first..end.min(first + MAX_LANES)).filter(|&bead| search.ahead[bead].is_finite()) {
                let mut count = 0;
                for &rival in &search.rivals[member] {
                    let reach = reach(&self.members[member], &self.members[rival]);
                    search.grids[rival].near(simd, search.ahead[bead], reach, &mut found[..room], &mut count);
                    if count + MAX_LANES > room {
                        break;
                    }
                }
                let [close, far] = self.sort(bead, &found[..count], ignores, &mut sorted);
                pack.grow(first_rank + close.len() + far.len(), first);
                let ranks = &mut pack.others[first_rank..];
                ranks.iter_mut().zip(close).for_each(|(others, &other)| others[bead - first] = other);
                ranks[close.len()..].iter_mut().zip(far).for_each(|(others, &other)| others[bead - first] = other);
                self.carry_grips(bead, close, pack, first_rank);
            }
            pack.ends[bundle] = pack.others.len() as u32;
        }
        pack.grips.truncate(pack.others.len());
    }

    /// The offset from `other` to `bead`, and the distance at which they touch.
    #[inline(always)]
    fn pair(&self, bead: usize, other: u32) -> (Vec3A, f32) {
        (
            Vec3A::from_vec4(self.beads.0[bead] - self.beads.0[other as usize]),
            self.traits[bead / PACK][0] + self.traits[other as usize / PACK][0],
        )
    }

    /// The close neighbours and the rest. They fill `sorted` from its two ends, with no branch to mispredict.
    #[inline(always)]
    fn sort<'a>(
        &self,
        bead: usize,
        found: &[u32],
        ignores: &impl Fn(u32, u32) -> bool,
        sorted: &'a mut [u32; MAX_NEIGHBOURS],
    ) -> [&'a [u32]; 2] {
        let (mut close, mut far) = (0, MAX_NEIGHBOURS);
        for &other in found {
            let ((offset, reach), is_wanted) =
                (self.pair(bead, other), (other != bead as u32) & !ignores(bead as u32, other));
            let is_close = offset.length_squared() < ((1.0 + CLOSE) * reach).powi(2);
            (sorted[close], sorted[far - 1]) = (other, other);
            close += usize::from(is_wanted & is_close);
            far -= usize::from(is_wanted & !is_close);
        }
        [&sorted[..close], &sorted[far..]]
    }

    /// A pair that was listed before keeps its grip. A new one starts with its overlap as a debt.
    #[inline(always)]
    fn carry_grips(&self, bead: usize, close: &[u32], pack: &mut Pack, first_rank: usize) {
        let lane = bead % MAX_LANES;
        let old = &self.packs[bead / PACK];
        let old_ranks = old.ranks_of(bead % PACK / MAX_LANES);
        for (rank, &other) in (first_rank..).zip(close) {
            let (stuck, debt) = match old.others[old_ranks.clone()].iter().position(|others| others[lane] == other) {
                Some(place) => {
                    let (grip, touching) = (&old.grips[old_ranks.start + place], old.touching[old_ranks.start + place]);
                    pack.touching[rank] |= touching & 1 << lane;
                    (grip.stuck.each_ref().map(|axis| axis.0[lane]), grip.debt.0[lane])
                }
                None => {
                    let (offset, reach) = self.pair(bead, other);
                    pack.touching[rank] |= 1 << lane;
                    (offset.to_array(), (reach - offset.length()).max(0.0))
                }
            };
            pack.grips[rank].debt.0[lane] = debt;
            (0..3).for_each(|axis| pack.grips[rank].stuck[axis].0[lane] = stuck[axis]);
        }
    }
}

fn reach(a: &Member, b: &Member) -> f32 {
    a.radius + b.radius + MARGIN * a.radius.min(b.radius)
}

impl Pack {
    /// Adds empty ranks for the sixteen beads from `first`, up to `ranks` in all.
    #[inline(always)]
    fn grow(&mut self, ranks: usize, first: usize) {
        if self.others.len() < ranks {
            self.others.resize(ranks, std::array::from_fn(|lane| (first + lane) as u32));
            self.touching.resize(ranks, 0);
            self.grips.resize(ranks.max(self.grips.len()), Grip::default());
        }
    }
}
