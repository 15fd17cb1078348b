//! Chains of distance constraints, each solved whole.
//!
//! ```text
//! Cᵢ = |xᵢ − xᵢ₋₁| − lᵢ          lᵢ  the rest length of link i
//! (J W Jᵀ + α / h²) λ = C       J   the Jacobian, whose rows are the links' directions
//! Δx = −W Jᵀ λ                  λ   each link's tension times h²
//! ```
//!
//! The matrix is tridiagonal, so the Thomas algorithm solves it in two sweeps. That carries a load along the whole
//! chain in one substep, so its stiffness does not depend on its number of links.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use glam::Vec3;

use super::bundle::{Indices, Lanes, Substep, each_lane};
use super::colouring::{BundlePoints, Coloured, Task, WidePoint};
use crate::physics::math::{Extremes, MAX_LANES, Real, WideVec3, splat};
use crate::physics::particles::{ParticleSet, edge};

/// A link may move a point by this share of its length in a substep. Beyond a third, a taut chain would zigzag.
const MAX_PULL: f32 = 0.25;
/// In compression the share is less, so that a chain buckles and does not push hard.
const MAX_PUSH: f32 = 0.1;
/// In a pinned set, a point gains inertia until its links need no more than this share...
const EASY_PULL: f32 = 0.15;
/// ...by no more than this factor in a substep, so that one jerk does not make it heavy.
const MAX_GAIN: f32 = 1.25;
/// Fewer points than this are solved sooner than they could be sent to another core.
const POINTS_PER_TASK: usize = 1024;

pub(crate) struct Chain {
    pub points: Vec<u32>,
    /// Each link's stiffness, in N/m.
    pub stiffness: f32,
    /// The stiffness against a point leaving the middle of its neighbours, in N/m.
    pub bend: f32,
    /// A link breaks at this tension, in newtons, or at this many times its rest length. One that never does has
    /// infinity: a share of any huge finite number would be subnormal, and slow.
    pub max_tension: f32,
    pub max_stretch: f32,
}

#[derive(Clone, Default)]
struct Bundle {
    /// For each node, the rest length of the link from the node before. It is zero where there is no link.
    rest: Vec<Lanes>,
    compliance: Lanes,
    bend: Lanes,
    max_tension: Lanes,
    max_stretch: Lanes,
    /// The links that broke since they were last collected.
    broken: Vec<[u32; 2]>,
}

#[derive(Clone)]
pub(crate) struct Chains {
    bundles: Coloured<Bundle>,
    /// Every link that has broken, as a sorted list of edges.
    pub torn: Vec<[u32; 2]>,
}

/// A point of each lane's chain and the link from the point before, between the two sweeps.
#[derive(Clone, Copy)]
struct Node<S: Simd> {
    position: WideVec3<S>,
    inverse_mass: Real<S>,
    direction: WideVec3<S>,
    length: Real<S>,
    /// Its link's multiplier is `free` plus `carried` times the next link's.
    free: Real<S>,
    carried: Real<S>,
}

#[derive(Clone, Copy)]
struct Pass {
    square_substep: f32,
    is_pinned: bool,
}

impl Chains {
    pub fn new(chains: Vec<Chain>, rest: &[Vec3]) -> Self {
        let bundles = Coloured::new(chains, rest.len(), |chain| &chain.points, |chains| Bundle::new(chains, rest));
        Self { bundles, torn: Vec::new() }
    }

    /// In a pinned set, points under more tension than they can carry gain inertia.
    pub fn solve(&mut self, set: &mut ParticleSet, substep: Substep) {
        let pass = Pass { square_substep: substep.duration * substep.duration, is_pinned: set.is_pinned() };
        self.bundles.solve(&mut set.points, substep.pool, POINTS_PER_TASK, |task| {
            dispatch!(substep.level, simd => solve_task(simd, task, pass));
        });
    }

    /// Adds the links that have broken to `torn`. Returns whether there were any.
    pub fn collect_broken(&mut self) -> bool {
        let before = self.torn.len();
        self.torn.extend(self.bundles.bundles_mut().flat_map(|(bundle, _)| bundle.broken.drain(..)));
        self.torn.sort();
        self.torn.len() > before
    }

    pub fn cut(&mut self, is_cut: impl Fn([u32; 2]) -> bool) {
        for (bundle, rows) in self.bundles.bundles_mut() {
            for (node, lane) in (1..rows.len()).flat_map(|node| (0..MAX_LANES).map(move |lane| (node, lane))) {
                if bundle.rest[node].0[lane] > 0.0 && is_cut(link(rows, node, lane)) {
                    bundle.snap(rows, node, lane);
                }
            }
        }
        self.collect_broken();
    }

    pub fn bytes(&self) -> usize {
        self.bundles.bytes(size_of::<Lanes>())
    }
}

fn link(rows: &[Indices], node: usize, lane: usize) -> [u32; 2] {
    edge([rows[node - 1][lane], rows[node][lane]])
}

impl Bundle {
    /// The first chain is the longest.
    fn new(chains: &[Chain], rest: &[Vec3]) -> Self {
        let lanes = |value: fn(&Chain) -> f32| Lanes(each_lane(chains).map(value));
        let mut lengths = vec![Lanes::default(); chains[0].points.len()];
        for (lane, chain) in chains.iter().enumerate() {
            for (lengths, ends) in lengths[1..].iter_mut().zip(chain.points.windows(2)) {
                lengths.0[lane] = rest[ends[1] as usize].distance(rest[ends[0] as usize]);
            }
        }
        Self {
            rest: lengths,
            compliance: lanes(|chain| chain.stiffness.max(1e-12).recip()),
            bend: lanes(|chain| chain.bend),
            max_tension: lanes(|chain| chain.max_tension),
            max_stretch: lanes(|chain| chain.max_stretch),
            broken: Vec::new(),
        }
    }

    fn snap(&mut self, rows: &[Indices], node: usize, lane: usize) {
        self.rest[node].0[lane] = 0.0;
        self.broken.push(link(rows, node, lane));
    }

    /// The bending constraint `C = x₀ − 2x₁ + x₂`, on each three points in turn.
    #[inline(always)]
    fn straighten<S: Simd>(&self, simd: S, first: usize, nodes: &mut [Node<S>], pass: Pass) {
        let zero = splat(simd, 0.0);
        let stiffness = self.bend.get(simd, first) * pass.square_substep;
        if stiffness.simd_eq(zero).all_true() {
            return;
        }
        for node in 2..nodes.len() {
            let is_linked = (self.rest[node - 1].get(simd, first) * self.rest[node].get(simd, first)).simd_gt(zero);
            let (a, b, c) = (&nodes[node - 2], &nodes[node - 1], &nodes[node]);
            let inverse_mass = b.inverse_mass * 4.0 + a.inverse_mass + c.inverse_mass;
            let effective_mass = is_linked.select(stiffness / (stiffness * inverse_mass + 1.0), zero);
            let error = (a.position - b.position) + (c.position - b.position);
            let responses = [-a.inverse_mass, b.inverse_mass * 2.0, -c.inverse_mass];
            for place in 0..3 {
                let position = &mut nodes[node - 2 + place].position;
                *position = position.plus(error, effective_mass * responses[place]);
            }
        }
    }

    /// The forward sweep.
    #[inline(always)]
    fn eliminate<S: Simd>(&self, simd: S, first: usize, nodes: &mut [Node<S>], pass: Pass) {
        let zero = splat(simd, 0.0);
        let compliance = self.compliance.get(simd, first) * pass.square_substep.recip();
        let mut inverse_pivot = zero;
        for node in 1..nodes.len() {
            let before = nodes[node - 1];
            let rest = self.rest[node].get(simd, first);
            let span = nodes[node].position - before.position;
            let length = (span.dot(span) + 1e-20).sqrt();
            let direction = span * length.recip();
            let coupling = before.inverse_mass * direction.dot(before.direction);
            let carried = coupling * inverse_pivot;
            // A straight chain between two pins has no unique tensions unless it gives a little.
            let pivot = (before.inverse_mass + nodes[node].inverse_mass) * 1.0002 + compliance - coupling * carried;
            inverse_pivot = rest.simd_gt(zero).select(pivot.recip(), zero);
            nodes[node - 1].carried = carried;
            let free = (length - rest + coupling * before.free) * inverse_pivot;
            nodes[node] = Node { direction, length, free, carried: zero, ..nodes[node] };
        }
    }

    /// The backward sweep, which moves the points. Going last to first, it overwrites a repeated point rightly.
    #[inline(always)]
    fn substitute<S: Simd>(&mut self, first: usize, nodes: &[Node<S>], points: &mut BundlePoints, pass: Pass) {
        let simd = nodes[0].length.token();
        let zero = splat(simd, 0.0);
        let max_lambda = self.max_tension.get(simd, first) * pass.square_substep;
        let max_stretch = self.max_stretch.get(simd, first);
        let (mut lambda, mut next_pull, mut next_need) = (zero, WideVec3::zero(simd), zero);
        let (mut worst_strain, mut worst_node) = (splat(simd, 1.0), zero);
        for node in (0..nodes.len()).rev() {
            let Node { position, mut inverse_mass, direction, length, free, carried } = nodes[node];
            let rest = self.rest[node].get(simd, first);
            lambda = free + carried * lambda;
            let scale =
                length.at_least(rest) / (inverse_mass.at_least(nodes[node.saturating_sub(1)].inverse_mass) + 1e-20);
            let applied = lambda.at_most(scale * MAX_PULL).at_least(scale * -MAX_PUSH);
            let pull = direction * applied;
            let position = position.plus(next_pull - pull, inverse_mass);
            let need = lambda / (length.at_least(rest) + 1e-20);
            if pass.is_pinned {
                let easy = splat(simd, EASY_PULL) / need.at_least(next_need).at_least(splat(simd, 1e-30));
                inverse_mass = inverse_mass.at_most(easy).at_least(inverse_mass * MAX_GAIN.recip());
            }
            points.set::<S>(node, first, WidePoint { position, inverse_mass });
            (next_pull, next_need) = (pull, need);

            let strain =
                rest.simd_gt(zero).select((applied / max_lambda).at_least(length / (rest * max_stretch)), zero);
            worst_node = strain.simd_gt(worst_strain).select(splat(simd, node as f32), worst_node);
            worst_strain = worst_strain.at_least(strain);
        }
        // The tension is nearly the same all along a chain, and one break relieves the rest.
        if worst_node.simd_gt(zero).any_true() {
            for (lane, &node) in worst_node.as_slice().iter().enumerate().filter(|(_, node)| **node > 0.0) {
                self.snap(points.rows(), node as usize, first + lane);
            }
        }
    }
}

#[inline(always)]
fn solve_task<S: Simd>(simd: S, task: Task<Bundle>, pass: Pass) {
    let (zero, nil) = (splat(simd, 0.0), WideVec3::zero(simd));
    let blank = Node { position: nil, inverse_mass: zero, direction: nil, length: zero, free: zero, carried: zero };
    let mut nodes = Vec::new();
    for (bundle, mut points) in task {
        nodes.resize(bundle.rest.len(), blank);
        for part in 0..MAX_LANES / Real::<S>::LEN {
            let first = part * Real::<S>::LEN;
            for node in 0..nodes.len() {
                let WidePoint { position, inverse_mass } = points.get(simd, node, first);
                (nodes[node].position, nodes[node].inverse_mass) = (position, inverse_mass);
            }
            bundle.straighten(simd, first, &mut nodes, pass);
            bundle.eliminate(simd, first, &mut nodes, pass);
            bundle.substitute(first, &nodes, &mut points, pass);
        }
    }
}
