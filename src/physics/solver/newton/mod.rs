//! Solves all the rows of an island together, by Newton's method and a sparse factorisation.
//!
//! ```text
//! M v = p + Jᵀ λ(v)       p   the momenta with no constraints      λ   the impulses of the [`Term`]s
//! ```
//!
//! That is the minimum of a convex cost, as in Castro, Permenter and Han's SAP. Its Hessian is `M + Jᵀ K J`, which stays
//! positive however redundant the rows are. Between one minimum and the next, `multipliers` makes the rows rigid.

mod multipliers;
mod spread;
mod term;

use std::ops::Range;

use glam::{DMat3, DVec3};

pub(super) use self::multipliers::FIRST_STIFFNESS;
use self::spread::Spread;
pub(super) use self::term::{Bounds, Term};
use self::term::{
    add_hessian, blocks, for_each_block, impulses, present_stiffness, straight_stiffness, update_heading,
};
use crate::physics::math::DSpatial;
use crate::physics::math::cholesky::{self, Block, Cholesky, Lane};

/// Half of these steps are bisections, which narrows a line search to 10⁻⁶.
const MAX_SEARCH_STEPS: usize = 40;
/// A factorisation serves while the stiffness of each slipping ball is within this share of what it was.
const SAME_STIFFNESS: f64 = 0.25;
/// And while each inertia is within this share.
const SAME_INERTIA: f64 = 1e-4;
/// The multipliers are about to change, so a minimum is near enough once a step is this share of the largest.
const INEXACTNESS: f64 = 0.01;

/// A solve has used all the work that it was allowed.
pub(super) struct OutOfWork;

/// Counts work in *ticks*: about what one row costs in one pass. Counts, unlike clocks, are the same on every run.
#[derive(Clone, Copy, Default)]
pub(super) struct Meter {
    pub spent: u64,
    pub allowed: u64,
}

impl Meter {
    pub fn charge(&mut self, ticks: usize) -> Result<(), OutOfWork> {
        self.spent += ticks as u64;
        if self.spent > self.allowed { Err(OutOfWork) } else { Ok(()) }
    }
}

/// A dynamic body's part of `M`, and the radius that turns its spin into a speed.
#[derive(Clone, Copy)]
pub(super) struct Inertia {
    pub mass: f64,
    pub tensor: DMat3,
    pub radius: f64,
}

impl Inertia {
    pub fn times(&self, velocity: DSpatial) -> DSpatial {
        DSpatial { linear: self.mass * velocity.linear, angular: self.tensor * velocity.angular }
    }
}

/// The terms of one joint, or of one pair of bodies that touch.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    /// Its bodies' places in `Newton::velocities`.
    pub nodes: [usize; 2],
    /// The vector from the first centre of mass to the second.
    pub offset: DVec3,
    pub terms: Range<usize>,
    /// The error that the last round left, in m/s.
    error: f64,
}

impl Edge {
    /// The second body's motion less the first's, at the second's centre of mass.
    fn relative(&self, motions: &[DSpatial]) -> DSpatial {
        let [first, second] = self.nodes.map(|node| motions[node]);
        second - DSpatial { linear: first.at(self.offset), angular: first.angular }
    }
}

/// Dynamic bodies come first, one for each of `inertias`. The velocities after theirs are fixed.
#[derive(Default)]
pub(super) struct Newton {
    pub inertias: Vec<Inertia>,
    pub momenta: Vec<DSpatial>,
    pub velocities: Vec<DSpatial>,
    pub terms: Vec<Term>,
    pub edges: Vec<Edge>,
    spreads: Vec<Spread>,
    pub meter: Meter,
    /// The most that a linear row is stiffened to, in kg.
    pub max_stiffness: f64,
    matrix: Cholesky,
    /// The pairs of dynamic bodies that the matrix has blocks for, and the block products that a factorisation takes.
    links: Vec<[u32; 2]>,
    products: usize,
    /// Whether the present bodies have been charged for that analysis, which may be left from others.
    is_analysed: bool,
    /// Each term's stiffness in the factorisation. It is empty if there is none.
    factorised: Vec<f64>,
    direction: Vec<DSpatial>,
    by_rank: Vec<Lane>,
    bent: Vec<Range<usize>>,
}

impl Newton {
    /// Call when a mass or a Jacobian has changed.
    pub fn invalidate(&mut self) {
        self.factorised.clear();
    }

    /// Call when the bodies are different ones.
    pub fn reset(&mut self) {
        self.invalidate();
        self.is_analysed = false;
        self.inertias.clear();
        self.clear_terms();
    }

    pub fn clear_terms(&mut self) {
        self.terms.clear();
        self.edges.clear();
        self.spreads.clear();
    }

    /// Sets the inertia of a body, which is at most the next after those that have one.
    pub fn set_inertia(&mut self, node: usize, inertia: Inertia) {
        self.inertias.resize(self.inertias.len().max(node + 1), inertia);
        let before = std::mem::replace(&mut self.inertias[node], inertia).tensor;
        if !before.abs_diff_eq(inertia.tensor, SAME_INERTIA * before.diagonal().min_element()) {
            self.invalidate();
        }
    }

    /// Makes an edge of the terms that have been added since the last. Their bodies' motion is added to their rates.
    pub fn close_edge(&mut self, nodes: [usize; 2], offset: DVec3) {
        let terms = self.edges.last().map_or(0, |edge| edge.terms.end)..self.terms.len();
        let edge = Edge { nodes, offset, terms, error: f64::MAX };
        let motion = edge.relative(&self.velocities);
        self.terms[edge.terms.clone()].iter_mut().for_each(|term| term.rate += term.wrench.dot(&motion));
        self.edges.extend((!edge.terms.is_empty()).then_some(edge));
    }

    /// About the ticks that one iteration takes, with its factorisation.
    pub fn iteration_work(&self) -> usize {
        self.step_work() + self.factorisation_work()
    }

    fn step_work(&self) -> usize {
        8 + self.terms.len() + 2 * self.edges.len() + if self.is_analysed { self.matrix.block_count() } else { 0 }
    }

    fn factorisation_work(&self) -> usize {
        self.terms.len()
            + 6 * (self.edges.len() + self.inertias.len())
            + if self.is_analysed { self.products / 2 } else { 0 }
    }

    /// Finds the minimum for the present multipliers, to `tolerance` m/s, in at most `iterations` steps.
    pub fn minimise(&mut self, tolerance: f64, iterations: u32) -> Result<(), OutOfWork> {
        let [mut largest, mut before] = [0.0, f64::MAX];
        let mut is_current = self.is_current().0;
        for _ in 0..iterations {
            if !is_current {
                self.factorise()?;
            }
            self.meter.charge(self.step_work())?;
            let (share, size) = self.step();
            let (holds, slips) = self.is_current();
            largest = (share * size).max(largest);
            let enough = tolerance + INEXACTNESS * largest;
            // A row that has only just let go may be about to move far.
            if (holds && !slips && share == 1.0) || if holds { size < enough } else { size.max(before) < tolerance } {
                break;
            }
            is_current = holds && size < 0.25 * before;
            before = size;
        }
        self.update_impulses();
        Ok(())
    }

    /// Whether the factorisation still describes the terms, and whether any ball slips.
    fn is_current(&self) -> (bool, bool) {
        let mut any_slips = false;
        let mut stiff_blocks = 0;
        let holds = self.factorised.len() == self.terms.len() + 1
            && blocks(&self.terms).all(|(index, block)| {
                let (now, slips) = present_stiffness(block);
                any_slips |= slips;
                stiff_blocks += usize::from(now > 0.0);
                (now - self.factorised[index]).abs() <= if slips { SAME_STIFFNESS * now } else { 0.0 }
            });
        (holds && stiff_blocks == self.factorised.iter().filter(|&&stiffness| stiffness > 0.0).count(), any_slips)
    }

    fn analyse(&mut self) -> Result<(), OutOfWork> {
        let unknowns = self.inertias.len();
        let pairs = self.edges.iter().map(|edge| edge.nodes).chain(self.spreads.iter().flat_map(Spread::links));
        let links = pairs.filter(|nodes| nodes[0].max(nodes[1]) < unknowns).map(|nodes| nodes.map(|node| node as u32));
        let affordable = usize::try_from(self.meter.allowed.saturating_sub(self.meter.spent)).unwrap_or(usize::MAX);
        if self.products == 0 || unknowns != self.matrix.ranks.len() || !links.clone().eq(self.links.iter().copied()) {
            self.links.clear();
            self.links.extend(links);
            self.products = self.matrix.analyse(unknowns, self.links.iter().copied(), affordable).unwrap_or(0);
            self.is_analysed = false;
        }
        if !std::mem::replace(&mut self.is_analysed, true) {
            if !(1..=affordable).contains(&self.products) {
                return Err(OutOfWork);
            }
            self.meter.charge(8 * unknowns + self.products / 4)?;
        }
        Ok(())
    }

    fn factorise(&mut self) -> Result<(), OutOfWork> {
        self.analyse()?;
        self.meter.charge(self.factorisation_work())?;
        let matrix = &mut self.matrix;
        matrix.clear();
        for (node, inertia) in self.inertias.iter().enumerate() {
            let unit = |axis: usize| DSpatial::from_array(std::array::from_fn(|index| f64::from(index == axis)));
            matrix.add(node, node, &std::array::from_fn(|axis| inertia.times(unit(axis)).to_array()), 1.0);
        }
        self.factorised.clear();
        self.factorised.resize(self.terms.len() + 1, 0.0);
        for Edge { nodes: [first, second], offset, terms, .. } in self.edges.iter().cloned() {
            let mut own = Block::default();
            for (index, block) in blocks(&self.terms[terms.clone()]) {
                self.factorised[terms.start + index] = present_stiffness(block).0;
                add_hessian(block, &mut own);
            }
            let carry = |block: &Block| block.map(|row| DSpatial::from_array(row).carried(offset).to_array());
            matrix.add(second, second, &own, 1.0);
            if first < self.inertias.len() {
                let across = carry(&own);
                matrix.add(second, first, &across, -1.0);
                matrix.add(first, first, &carry(&cholesky::transposed(&across)), 1.0);
            }
        }
        self.spreads.iter().for_each(|spread| spread.add_hessian(&self.terms, matrix));
        matrix.factorise();
        Ok(())
    }

    fn update_impulses(&mut self) {
        for_each_block(&mut self.terms, |block| {
            let found = impulses(block, 0.0);
            block.iter_mut().zip(found).for_each(|(term, impulse)| term.impulse = impulse);
        });
    }

    /// Goes downhill along the Newton direction. Returns the share of it taken, and its size in m/s.
    fn step(&mut self) -> (f64, f64) {
        self.update_impulses();
        let Self { inertias, momenta, velocities, terms, edges, spreads, matrix, direction, by_rank, bent, .. } = self;
        let shortfall = |node: usize| momenta[node] - inertias[node].times(velocities[node]);
        direction.clear();
        direction.extend((0..inertias.len()).map(shortfall));
        direction.resize(velocities.len(), DSpatial::ZERO);
        for edge in &*edges {
            let impulse = total_impulse(&terms[edge.terms.clone()]);
            direction[edge.nodes[1]] += impulse;
            direction[edge.nodes[0]] += impulse.carried(edge.offset) * -1.0;
        }
        for spread in &*spreads {
            spread.ends.iter().for_each(|&(node, wrench)| direction[node] += wrench * terms[spread.term].impulse);
        }
        by_rank.resize(inertias.len(), Lane::default());
        matrix
            .ranks
            .iter()
            .zip(&*direction)
            .for_each(|(&rank, imbalance)| by_rank[rank as usize] = imbalance.to_array().into());
        matrix.solve(by_rank);
        direction.fill(DSpatial::ZERO);
        let [mut pull, mut curvature, mut size] = [0.0_f64; 3];
        for (node, &rank) in matrix.ranks.iter().enumerate() {
            let change = DSpatial::from_array(by_rank[rank as usize].into());
            direction[node] = change;
            pull += change.dot(&shortfall(node));
            curvature += change.dot(&inertias[node].times(change));
            size = size.max(change.reach(inertias[node].radius));
        }
        for edge in &*edges {
            let change = edge.relative(direction);
            terms[edge.terms.clone()].iter_mut().for_each(|term| term.slope = term.wrench.dot(&change));
        }
        spreads.iter().for_each(|spread| terms[spread.term].slope = spread.times(direction));
        // Along the direction, the cost's slope is a straight line but for the blocks that meet their bounds.
        bent.clear();
        for (index, block) in blocks(terms) {
            match straight_stiffness(block) {
                Some(stiffness) => block.iter().for_each(|term| {
                    pull += term.impulse * term.slope;
                    curvature += stiffness * term.slope * term.slope;
                }),
                None => bent.push(index..index + block.len()),
            }
        }
        let share = line_search(|share| {
            let power = |block: &[Term]| -> f64 {
                block.iter().zip(impulses(block, share)).map(|(term, impulse)| impulse * term.slope).sum()
            };
            curvature * share - pull - bent.iter().map(|block| power(&terms[block.clone()])).sum::<f64>()
        });
        for_each_block(terms, |block| {
            if matches!(block[0].bounds, Bounds::Ball(_)) {
                update_heading(block);
            }
        });
        velocities.iter_mut().zip(&*direction).for_each(|(velocity, &change)| *velocity += change * share);
        terms.iter_mut().for_each(|term| term.rate += share * term.slope);
        (share, size)
    }
}

/// `Jᵀ λ` on the second body of some terms of one edge.
pub(super) fn total_impulse(terms: &[Term]) -> DSpatial {
    terms.iter().filter(|term| term.impulse != 0.0).fold(DSpatial::ZERO, |sum, term| sum + term.wrench * term.impulse)
}

/// Where a convex function with this slope is lowest between 0 and 1, roughly.
fn line_search(slope: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = ((0.0, slope(0.0)), (1.0, slope(1.0)));
    let flat = -0.05 * low.1;
    if flat <= 0.0 || high.1 <= flat {
        return 1.0;
    }
    for attempt in 0..MAX_SEARCH_STEPS {
        // The slope is piecewise straight, with sharp bends that stall the secant alone.
        let share = if attempt % 2 == 0 { low.1 / (low.1 - high.1) } else { 0.5 };
        let step = low.0 + share * (high.0 - low.0);
        let sample = (step, slope(step));
        if sample.1.abs() <= flat {
            return step;
        }
        *(if sample.1 < 0.0 { &mut low } else { &mut high }) = sample;
    }
    high.0
}
