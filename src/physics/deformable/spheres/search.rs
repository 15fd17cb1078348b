//! Makes the spheres' neighbour lists.

use fearless_simd::{Simd, dispatch};
use glam::Vec3A;

use super::grid::Grid;
use super::set::{BLOCK, Block, Group, Spheres};
use crate::physics::deformable::bundle::Substep;
use crate::physics::math::{MAX_LANES, Portable};
use crate::physics::parallel::{Scratch, Shared};

/// Spheres are listed while their gap is under this share of the smaller one's radius, so that the lists last.
const MARGIN: f32 = 0.6;
/// Those whose gap is under this share of the distance at which they touch are listed first.
const CLOSE: f32 = 0.04;
/// Past this many neighbours, the rest are ignored.
const MAX_NEIGHBOURS: usize = 112;
/// The same, for a sphere among none smaller. Only spheres that lie inside each other come near it.
const MAX_EQUALS: usize = 56;

fn search_radius(a: &Group, b: &Group) -> f32 {
    a.radius + b.radius + MARGIN * a.radius.min(b.radius)
}

impl Spheres {
    /// Counts a substep in which no sphere moved further than `travel` relative to the rest. Returns
    /// whether the lists should be made again, which is never sooner than after `least_life` substeps.
    pub fn age_lists(&mut self, travel: f32, least_life: u32) -> bool {
        let smallest = self.groups.iter().map(|group| group.radius).fold(f32::MAX, f32::min);
        self.age = self.age.map(|(closed, substeps)| (closed + travel, substeps.saturating_add(1)));
        self.age.is_none_or(|(closed, substeps)| closed > 0.75 * MARGIN * smallest && substeps >= least_life)
    }

    /// `ahead` takes a group and one of its spheres, and gives where that will be halfway through the lists' life.
    pub fn make_lists(&mut self, substep: Substep, ahead: impl Fn(usize, usize) -> Vec3A) {
        self.ahead.0.resize(self.positions.0.len(), Vec3A::ZERO);
        self.grids.0.resize_with(self.groups.len(), Grid::default);
        for (index, group) in self.groups.iter().enumerate() {
            let points = &mut self.ahead.0[self.starts[index]..][..group.count];
            points.iter_mut().enumerate().for_each(|(sphere, point)| *point = ahead(index, sphere));
            self.grids.0[index].build(points, self.starts[index], search_radius(group, group));
        }
        let mut blocks = std::mem::take(&mut self.spare.0);
        blocks.resize_with(self.blocks.len(), Block::default);
        substep.pool.run((0..blocks.len(), Shared::new(&mut blocks)), |(index, block)| {
            dispatch!(substep.level, simd => self.list_block(simd, index, block));
        });
        self.spare.0 = std::mem::replace(&mut self.blocks, blocks);
        self.age = Some((0.0, 0));
    }

    #[inline(always)]
    fn list_block<S: Simd>(&self, simd: S, index: usize, block: &mut Block) {
        let Self { groups, ahead: Scratch(ahead), grids: Scratch(grids), .. } = self;
        let own = self.starts.partition_point(|&start| start <= index * BLOCK) - 1;
        let end = self.range(own).end;
        let may_meet = |&other: &usize| {
            let reached = grids[own].bounds.padded(search_radius(&groups[own], &groups[other]));
            let is_ignored = own != other && groups[own].layers.passes_through(&groups[other].layers);
            groups[own].origin == groups[other].origin && !is_ignored && reached.overlaps(&grids[other].bounds)
        };
        let meets: Vec<_> = (0..groups.len()).filter(may_meet).collect();
        let has_smaller = meets.iter().any(|&other| groups[other].radius < groups[own].radius);
        let room = if has_smaller { MAX_NEIGHBOURS } else { MAX_EQUALS };
        let (mut found, mut sorted) = ([0; MAX_NEIGHBOURS + MAX_LANES], [0; MAX_NEIGHBOURS]);
        block.others.clear();
        block.touching.clear();
        for bundle in 0..BLOCK / MAX_LANES {
            let first = index * BLOCK + bundle * MAX_LANES;
            let first_rank = block.others.len();
            for sphere in (first..end.min(first + MAX_LANES)).filter(|&sphere| ahead[sphere].is_finite()) {
                let mut count = 0;
                for &other in &meets {
                    let radius = search_radius(&groups[own], &groups[other]);
                    grids[other].near(simd, ahead[sphere], radius, &mut found[..room + MAX_LANES], &mut count);
                    if count == room {
                        break;
                    }
                }
                // The close neighbours and the rest fill `sorted` from its two ends, with no branch to mispredict.
                let (mut close, mut far) = (0, MAX_NEIGHBOURS);
                for &other in &found[..count] {
                    let (offset, diameter) = self.pair(sphere, other);
                    let is_wanted = other != sphere as u32;
                    let is_close = offset.length_squared() < ((1.0 + CLOSE) * diameter).squared();
                    (sorted[close], sorted[far - 1]) = (other, other);
                    close += usize::from(is_wanted & is_close);
                    far -= usize::from(is_wanted & !is_close);
                }
                let (close, far) = (&sorted[..close], &sorted[far..]);
                block.grow(first_rank + close.len() + far.len(), first);
                let ranks = &mut block.others[first_rank..];
                ranks.iter_mut().zip(close).for_each(|(others, &other)| others[sphere - first] = other);
                ranks[close.len()..].iter_mut().zip(far).for_each(|(others, &other)| others[sphere - first] = other);
                self.carry_histories(sphere, close, block, first_rank);
            }
            block.ends[bundle] = block.others.len() as u32;
        }
        block.histories.truncate(block.others.len());
    }

    /// The offset from `other` to `sphere`, and the distance at which they touch.
    #[inline(always)]
    fn pair(&self, sphere: usize, other: u32) -> (Vec3A, f32) {
        let offset = self.positions.0[sphere].vector() - self.positions.0[other as usize].vector();
        (offset, self.materials[sphere / BLOCK].radius + self.materials[other as usize / BLOCK].radius)
    }

    /// A pair that was listed before keeps its history. A new one is allowed the overlap that it has.
    #[inline(always)]
    fn carry_histories(&self, sphere: usize, close: &[u32], block: &mut Block, first_rank: usize) {
        let lane = sphere % MAX_LANES;
        let old = &self.blocks[sphere / BLOCK];
        let old_ranks = old.ranks_of(sphere % BLOCK / MAX_LANES);
        for (rank, &other) in (first_rank..).zip(close) {
            let (anchor, allowed) = match old.others[old_ranks.clone()].iter().position(|others| others[lane] == other)
            {
                Some(place) => {
                    let history = &old.histories[old_ranks.start + place];
                    block.touching[rank] |= old.touching[old_ranks.start + place] & 1 << lane;
                    (history.anchor.0.each_ref().map(|axis| axis.0[lane]), history.allowed_penetration.0[lane])
                }
                None => {
                    let (offset, diameter) = self.pair(sphere, other);
                    block.touching[rank] |= 1 << lane;
                    (offset.to_array(), (diameter - offset.length()).max(0.0))
                }
            };
            block.histories[rank].allowed_penetration.0[lane] = allowed;
            (0..3).for_each(|axis| block.histories[rank].anchor.0[axis].0[lane] = anchor[axis]);
        }
    }
}
