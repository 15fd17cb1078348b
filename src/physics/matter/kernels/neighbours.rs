//! Makes the beads' lists of neighbours, and decides when they are too old.

use fearless_simd::{Simd, dispatch};
use glam::Vec3A;

use super::beads::{Beads, Member, PACK, Pack, Rank};
use super::grid::Grid;
use super::{Lanes, Pace};
use crate::physics::parallel::Shared;
use crate::physics::wide::MAX_LANES;

/// Beads are listed while their gap is under this share of the smaller one's radius.
const MARGIN: f32 = 0.6;
/// Past about this many neighbours, the rest are ignored.
const MAX_NEIGHBOURS: usize = 112;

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
            grid.build(points, self.starts[index], member.radius * (2.0 + MARGIN));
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
        let (old, end, mut found) = (&self.packs[index], self.range(member).end, [0; MAX_NEIGHBOURS]);
        pack.ranks.clear();
        for bundle in 0..PACK / MAX_LANES {
            let (first, first_rank, old) =
                (index * PACK + bundle * MAX_LANES, pack.ranks.len(), &old.ranks[old.ranks_of(bundle)]);
            for bead in first..end.min(first + MAX_LANES) {
                let (mut near, mut count) = (0, 0);
                for &rival in &search.rivals[member] {
                    if search.ahead[bead].is_finite() {
                        let reach = reach(&self.members[member], &self.members[rival]);
                        search.grids[rival].near(simd, search.ahead[bead], reach, &mut found, &mut near);
                    }
                }
                for place in 0..near {
                    let other = found[place];
                    found[count] = other;
                    count += usize::from((other != bead as u32) & !ignores(bead as u32, other));
                }
                if pack.ranks.len() < first_rank + count {
                    let others = std::array::from_fn(|lane| (first + lane) as u32);
                    pack.ranks.resize(
                        first_rank + count,
                        Rank { others, stuck: [Lanes::default(); 3], debt: Lanes::default() },
                    );
                }
                for (place, (rank, &other)) in pack.ranks[first_rank..].iter_mut().zip(&found[..count]).enumerate() {
                    let pair = || {
                        (
                            Vec3A::from_vec4(self.beads.0[bead] - self.beads.0[other as usize]),
                            self.traits[index][0] + self.traits[other as usize / PACK][0],
                        )
                    };
                    rank.enter(bead - first, other, old, place, pair);
                }
            }
            pack.ends[bundle] = pack.ranks.len() as u32;
        }
    }
}

fn reach(a: &Member, b: &Member) -> f32 {
    a.radius + b.radius + MARGIN * a.radius.min(b.radius)
}

impl Rank {
    /// A pair that was listed before keeps its history, and is likely to have had the same `place`.
    /// `pair` gives its offset, and the distance at which it touches.
    #[inline(always)]
    fn enter(&mut self, lane: usize, other: u32, old: &[Self], place: usize, pair: impl Fn() -> (Vec3A, f32)) {
        let (lane, (before, after)) = (lane % MAX_LANES, old.split_at(place.saturating_sub(1).min(old.len())));
        let is_same = |rank: &&Self| rank.others[lane] == other;
        let (stuck, debt) = match after.iter().find(is_same).or_else(|| before.iter().find(is_same)) {
            Some(rank) => (rank.stuck.each_ref().map(|axis| axis.0[lane]), rank.debt.0[lane]),
            None => {
                let (offset, reach) = pair();
                (offset.to_array(), (reach - offset.length()).max(0.0))
            }
        };
        (self.others[lane], self.debt.0[lane]) = (other, debt);
        (0..3).for_each(|axis| self.stuck[axis].0[lane] = stuck[axis]);
    }
}
