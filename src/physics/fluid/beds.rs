//! The grains near the liquid, as it sees them: each set is a *bed*, spread over the nodes of a grid of its own.
//!
//! ```text
//! φₙ = Σ N(x − xₙ) V / Δ³      φ  the solid fraction     N  the trilinear weight     V  a grain's volume     Δ  the cell
//! ```
//!
//! The grains have taken their step, and the nodes follow it. What the liquid gives a node changes its velocity at once,
//! and its grains' as the step ends. So momentum is kept, and light grains are no wall.
//!
//! Such kicks would shake a heap loose. So the grains' next step *expects* a force like those of the last few, which
//! their contacts can bear, and they are kicked only by the difference. `cpu/pores.rs` has the forces.

use std::f32::consts::PI;

use glam::{BVec3, DVec3, IVec3, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::plan::Plan;
use crate::physics::math::{Aabb, Portable};
use crate::physics::particles::{FluidLoad, ParticleSet};

/// A cell is this many spacings or diameters, whichever is larger, so that it holds several of each. With fewer, the
/// fraction ripples as grains move, and keeps the liquid astir.
const CELL: f32 = 2.0;
/// The expected force moves this share of the way to each step's.
const LEARNING: f32 = 0.25;

/// All but the fractions are means over its grains.
#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    /// The solid fraction as the step begins, and as it ends.
    pub fractions: [f32; 2],
    pub centroid: Vec3A,
    /// As the step begins.
    pub velocity: Vec3A,
    /// The acceleration in the grains' own step, and the part of it that was expected of the liquid.
    pub acceleration: Vec3A,
    pub expected: Vec3A,
    /// One over its mass, and the impulse that the liquid has given it, each for a solid fraction of 1.
    pub inverse_mass: f32,
    pub impulse: Vec3A,
    /// Its set's slot, and its place on the grid.
    key: (u32, IVec3),
    /// What it expects beyond the mean of its grains. That mean is smoother than the force, so without this the nodes of a
    /// still raft would stray in every step.
    detail: Vec3A,
}

/// Each node's `detail`, for the next step.
pub(super) type Details = FxHashMap<(u32, IVec3), Vec3A>;

pub(crate) struct Bed {
    slot: u32,
    pub inverse_cell: f32,
    pub diameter: f32,
    /// The solid fraction of a cell with one grain.
    grain_fraction: f32,
    /// It is zero if the grains are frozen.
    pub inverse_density: f32,
    /// The bits of the liquids that pass through it.
    pub passing: u32,
    /// The nodes at the corners of each cell that has any. Node 0 stands for none.
    pub cells: FxHashMap<IVec3, [u32; 8]>,
}

/// A grain as its step began.
#[derive(Clone, Copy)]
struct Start {
    position: Vec3A,
    velocity: Vec3A,
    /// The change of velocity that is expected of the liquid.
    expected: Vec3A,
}

#[derive(Default)]
pub(crate) struct Beds {
    pub beds: Vec<Bed>,
    pub nodes: Vec<Node>,
    /// Each set of grains, and its first place in `starts`.
    members: Vec<[usize; 2]>,
    starts: Vec<Start>,
    region: Aabb,
}

/// Which way a cell's corner lies from its lowest.
pub(super) fn corner(index: usize) -> BVec3 {
    BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0)
}

/// The three factors of `N`, for a corner of the cell that holds `place`.
pub(super) fn factors(place: Vec3A, index: usize) -> Vec3 {
    let within = Vec3::from(place - place.floor());
    Vec3::select(corner(index), within, 1.0 - within)
}

impl Node {
    pub fn mean_fraction(&self) -> f32 {
        0.5 * (self.fractions[0] + self.fractions[1])
    }

    /// The velocity that the liquid has given it.
    pub fn gain(&self) -> Vec3A {
        self.impulse * self.inverse_mass
    }
}

impl Bed {
    fn new(set: &ParticleSet, spacing: f32) -> Self {
        let (diameter, volume) = (2.0 * set.radius, 4.0 / 3.0 * PI * set.radius.cubed());
        let inverse_cell = (CELL * diameter.max(spacing)).recip();
        Self {
            slot: set.slot,
            inverse_cell,
            diameter,
            grain_fraction: volume * inverse_cell.cubed(),
            inverse_density: if set.is_frozen { 0.0 } else { volume / set.masses[0] },
            passing: 0,
            cells: FxHashMap::default(),
        }
    }

    /// `place` is in cells.
    pub(super) fn corners(&self, place: Vec3A) -> Option<&[u32; 8]> {
        self.cells.get(&place.floor().as_ivec3())
    }

    /// Hands `add` each node round a grain, with its share of the grain's solid fraction.
    fn spread(&mut self, place: Vec3A, nodes: &mut Vec<Node>, add: impl Fn(&mut Node, f32)) {
        let mut corners = self.corners(place).copied().unwrap_or_default();
        for (own, node) in corners.iter_mut().enumerate().filter(|(_, node)| **node == 0) {
            *node = nodes.len() as u32;
            let key = (self.slot, place.floor().as_ivec3() + IVec3::from(corner(own)));
            nodes.push(Node { key, inverse_mass: self.inverse_density * self.inverse_cell.cubed(), ..Node::default() });
            for index in 0..8 {
                self.cells.entry(key.1 - IVec3::from(corner(index))).or_default()[index] = *node;
            }
        }
        for (index, node) in corners.into_iter().enumerate() {
            add(&mut nodes[node as usize], self.grain_fraction * factors(place, index).element_product());
        }
    }

    /// The nodes round a place, with their weights.
    fn around<'a>(&self, place: Vec3A, nodes: &'a [Node]) -> impl Iterator<Item = (&'a Node, f32)> {
        let corners = self.corners(place).into_iter().flatten().enumerate();
        corners.map(move |(index, &node)| (&nodes[node as usize], factors(place, index).element_product()))
    }

    /// The ends of a grain's path, if the liquid may feel it.
    fn path(&self, start: Vec3A, end: DVec3, region: &Aabb) -> Option<[Vec3A; 2]> {
        let ends = [start, end.as_vec3a()];
        Aabb::of(ends).padded(2.0 / self.inverse_cell).overlaps(region).then_some(ends)
    }

    /// Where the liquid sees a grain, in cells.
    ///
    /// A kick comes as the step ends, and so loses the grain `½ Δv dt` of travel. That lag would keep it bobbing. The kicks
    /// add up to what it expects over `LEARNING`, which gives the travel back.
    fn place(&self, position: Vec3A, expected: Vec3A, step: f32) -> Vec3A {
        position * self.inverse_cell + (expected * (0.5 * step * self.inverse_cell / LEARNING)).clamp_length_max(0.5)
    }
}

/// The solid fraction of a set of grains, at any position in `region`.
pub(super) fn solid_fraction(set: &ParticleSet, origin: DVec3, spacing: f32, region: &Aabb) -> impl Fn(Vec3A) -> f32 {
    let (mut bed, mut nodes) = (Bed::new(set, spacing), vec![Node::default()]);
    for position in (0..set.len()).map(|grain| set.position(grain) - origin) {
        if let Some([position, _]) = bed.path(position.as_vec3a(), position, region) {
            bed.spread(position * bed.inverse_cell, &mut nodes, |node, share| node.fractions[0] += share);
        }
    }
    move |position| {
        bed.around(position * bed.inverse_cell, &nodes).map(|(node, weight)| node.fractions[0] * weight).sum()
    }
}

impl Beds {
    /// Call before the sets take their step.
    pub(super) fn note_starts(&mut self, sets: &[ParticleSet], origin: DVec3) {
        self.members.clear();
        self.starts.clear();
        for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.is_granular && set.len() > 0) {
            self.members.push([index, self.starts.len()]);
            let load = |grain: usize| set.fluid_loads.get(grain).map_or(Vec3::ZERO, |load| load.impulse);
            self.starts.extend((0..set.len()).map(|grain| Start {
                position: (set.position(grain) - origin).as_vec3a(),
                velocity: set.velocities[grain],
                expected: (load(grain) / set.masses[grain]).into(),
            }));
        }
    }

    /// Call after it. Spreads the grains that pass near `region`, half where they began and half where they ended.
    pub(super) fn note_ends(
        &mut self,
        sets: &[ParticleSet],
        origin: DVec3,
        region: &Aabb,
        plan: &Plan,
        details: &Details,
    ) {
        self.region = *region;
        self.beds.clear();
        self.nodes.clear();
        self.nodes.push(Node::default());
        let rate = plan.duration().recip();
        for &[set, first] in &self.members {
            let set = &sets[set];
            let mut bed = Bed { passing: plan.sieve.passing(&set.layers), ..Bed::new(set, plan.coarsest_spacing()) };
            for (grain, start) in self.starts[first..][..set.len()].iter().enumerate() {
                let path = bed.path(start.position, set.position(grain) - origin, region);
                for (end, position) in path.into_iter().flatten().enumerate() {
                    let place = bed.place(position, start.expected, plan.duration());
                    bed.spread(place, &mut self.nodes, |node, share| {
                        node.fractions[end] += share;
                        node.centroid += position * share;
                        node.velocity += start.velocity * share;
                        node.acceleration += (set.velocities[grain] - start.velocity) * (share * rate);
                        node.expected += start.expected * (share * rate);
                    });
                }
            }
            self.beds.push(bed);
        }
        for node in &mut self.nodes {
            let scale = (2.0 * node.mean_fraction()).max(f32::MIN_POSITIVE).recip();
            for sum in [&mut node.centroid, &mut node.velocity, &mut node.acceleration, &mut node.expected] {
                *sum *= scale;
            }
            node.detail = details.get(&node.key).copied().unwrap_or_default();
            node.expected += node.detail;
        }
    }

    /// How far off a wall may be, and yet stand between a place and the grains that it feels.
    #[inline]
    pub(super) fn depth_at(&self, position: Vec3A) -> f32 {
        let felt = self.beds.iter().filter(|bed| bed.corners(position * bed.inverse_cell).is_some());
        felt.map(|bed| 2.0 / bed.inverse_cell - 0.5 * bed.diameter).fold(0.0, f32::max)
    }

    /// Whether any grain is near the liquid.
    pub fn are_near(&self) -> bool {
        self.nodes.len() > 1
    }

    /// Gives the grains what their nodes have gained, and takes back what they had expected.
    pub(super) fn deliver(&self, sets: &mut [ParticleSet], origin: DVec3, plan: &Plan, details: &mut Details) {
        details.clear();
        let learnt = |node: &Node| (node.key, node.detail + (node.gain() / plan.duration() - node.expected) * LEARNING);
        details.extend(self.nodes[1..].iter().map(learnt));
        for (bed, &[set, first]) in self.beds.iter().zip(&self.members).filter(|(bed, _)| bed.inverse_density > 0.0) {
            let set = &mut sets[set];
            let gain_at =
                |place| bed.around(place, &self.nodes).map(|(node, weight)| node.gain() * weight).sum::<Vec3A>();
            for (grain, start) in self.starts[first..][..set.len()].iter().enumerate() {
                let path = bed.path(start.position, set.position(grain) - origin, &self.region);
                let places = path.into_iter().flatten().map(|end| bed.place(end, start.expected, plan.duration()));
                let gain = 0.5 * places.map(gain_at).sum::<Vec3A>();
                set.velocities[grain] += gain - start.expected;
                let impulse = (start.expected.lerp(gain, LEARNING) * set.masses[grain]).into();
                set.fluid_loads.push(FluidLoad { impulse, ..FluidLoad::default() });
            }
        }
    }
}
