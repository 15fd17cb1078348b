//! The spheres and their neighbour lists. A substep is `place`, `make_lists` if `age_lists` says so, and `solve`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3A, Vec4};

use super::grid::Grid;
use crate::physics::body::Layers;
use crate::physics::deformable::bundle::{Indices, Lanes, Substep, VectorLanes};
use crate::physics::math::MAX_LANES;
use crate::physics::parallel::{Chunks, Scratch};

/// The spheres in a block, which is one task for a thread. They are all of one group.
pub(super) const BLOCK: usize = 16 * MAX_LANES;

/// A set of like spheres.
#[derive(Clone, PartialEq)]
pub(crate) struct Group {
    pub count: usize,
    pub radius: f32,
    pub friction: f32,
    pub mass: f32,
    /// Only groups with one origin meet.
    pub origin: DVec3,
    pub layers: Layers,
}

/// What the spheres of a block have in common, as a row to gather.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Material {
    pub radius: f32,
    pub root_friction: f32,
    pub mass: f32,
    pub padding: f32,
}

/// A sphere's position or its correction, with its number of contacts in the last solve.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Counted(Vec4);

impl Counted {
    #[inline(always)]
    pub fn vector(self) -> Vec3A {
        Vec3A::from_vec4(self.0)
    }

    #[inline(always)]
    pub fn with_vector(self, vector: Vec3A) -> Self {
        Self(vector.extend(self.0.w))
    }
}

/// What a rank's touching pairs remember. The other lanes hold nothing of use.
#[derive(Clone, Copy, Default)]
pub(super) struct History {
    /// The offset from the neighbour to the sphere at which friction holds.
    pub anchor: VectorLanes,
    pub allowed_penetration: Lanes,
}

/// The neighbours of a block's spheres, in ranks. A rank is one neighbour of each sphere of a bundle.
///
/// The nearest come first, so most later ranks touch nothing, and their histories are never read.
#[derive(Clone, Default)]
pub(super) struct Block {
    /// A sphere with no more neighbours is its own.
    pub others: Vec<Indices>,
    /// A bit for each pair that touched in the last substep.
    pub touching: Vec<u16>,
    pub histories: Vec<History>,
    /// Where the ranks of each bundle end.
    pub ends: [u32; BLOCK / MAX_LANES],
}

impl Block {
    pub fn ranks_of(&self, bundle: usize) -> Range<usize> {
        bundle.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[bundle] as usize
    }

    /// Adds empty ranks for the bundle whose first sphere is `first`, up to `ranks` in all.
    #[inline(always)]
    pub fn grow(&mut self, ranks: usize, first: usize) {
        if self.others.len() < ranks {
            self.others.resize(ranks, std::array::from_fn(|lane| (first + lane) as u32));
            self.touching.resize(ranks, 0);
            self.histories.resize(ranks.max(self.histories.len()), History::default());
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Spheres {
    pub(super) groups: Vec<Group>,
    /// Where each group begins, and the end. There is room to grow, so that lists outlive an emitter's additions.
    pub(super) starts: Vec<usize>,
    /// Every index in these is below `BLOCK` times their number.
    pub(super) blocks: Vec<Block>,
    pub(super) materials: Vec<Material>,
    pub(super) corrections: Vec<Counted>,
    /// How far spheres may have closed since the lists were made, and in how many substeps. `None` if they are void.
    pub(super) age: Option<(f32, u32)>,
    pub(super) positions: Scratch<Vec<Counted>>,
    /// Where each sphere is looked for, and each group's grid of those places.
    pub(super) ahead: Scratch<Vec<Vec3A>>,
    pub(super) grids: Scratch<Vec<Grid>>,
    /// The lists before these, kept for their memory.
    pub(super) spare: Scratch<Vec<Block>>,
}

impl Spheres {
    /// Call at the start of each step.
    pub fn set_groups(&mut self, groups: Vec<Group>) {
        if groups != self.groups {
            self.void_lists();
        }
        let fits = |(group, room): (&Group, &[usize])| group.count <= room[1] - room[0];
        if groups.len() != self.groups.len() || !groups.iter().zip(self.starts.windows(2)).all(fits) {
            self.starts = vec![0];
            for group in &groups {
                let growth = if self.groups.is_empty() { 0 } else { group.count / 2 };
                self.starts.push(self.starts[self.starts.len() - 1] + (group.count + growth).next_multiple_of(BLOCK));
            }
            self.corrections = vec![Counted::default(); self.starts[groups.len()]];
            self.blocks = vec![Block::default(); self.corrections.len() / BLOCK];
        }
        self.positions.0.resize(self.corrections.len(), Counted::default());
        let materials = |(&Group { radius, friction, mass, .. }, room): (&Group, &[usize])| {
            let material = Material { radius, root_friction: friction.sqrt(), mass, padding: 0.0 };
            std::iter::repeat_n(material, (room[1] - room[0]) / BLOCK)
        };
        self.materials = groups.iter().zip(self.starts.windows(2)).flat_map(materials).collect();
        self.groups = groups;
    }

    pub fn void_lists(&mut self) {
        self.age = None;
    }

    pub(super) fn range(&self, group: usize) -> Range<usize> {
        self.starts[group]..self.starts[group] + self.groups[group].count
    }

    pub fn place(&mut self, group: usize, substep: Substep, position: impl Fn(usize) -> Vec3A + Sync) {
        let range = self.range(group);
        let corrections = &self.corrections[range.clone()];
        substep.pool.run(Chunks::new(&mut self.positions.0[range], 8 * BLOCK), |(start, spheres)| {
            for ((index, sphere), correction) in (start..).zip(spheres).zip(&corrections[start..]) {
                *sphere = correction.with_vector(position(index));
            }
        });
    }

    /// How far the last solve moved each of a group's spheres, from its sphere `start`.
    pub fn corrections(&self, group: usize, start: usize) -> impl Iterator<Item = Vec3A> {
        self.corrections[self.range(group)][start..].iter().map(|correction| correction.vector())
    }

    pub fn bytes(&self) -> usize {
        let ranks: usize = self.blocks.iter().map(|block| block.others.len()).sum();
        size_of_val(&self.corrections[..]) + ranks * (size_of::<Indices>() + size_of::<u16>() + size_of::<History>())
    }
}
