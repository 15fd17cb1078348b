//! Newton's method on the velocities of a whole island.
//!
//! The cost is `½ |v − v*|²` in the metric of the masses, plus each [`Term`]'s. Its gradient is
//! `M (v − v*) − Jᵀ γ`, and its Hessian `M + Jᵀ K J` over the terms that are inside their bounds.

use std::ops::Range;

use super::cholesky::{Block, Cholesky, Vector, add_scaled, dot};
use super::term::{Bounds, Term, for_each_impulse};

/// Half of these steps are bisections, which narrows a line search to 10⁻⁶.
const MAX_SEARCH_STEPS: usize = 40;

/// The terms of one contact or joint.
#[derive(Clone, Debug)]
pub(super) struct Edge {
    /// Its bodies' places in `Newton::velocities`.
    pub nodes: [usize; 2],
    pub terms: Range<usize>,
}

/// Dynamic bodies come first, by rank. The velocities after theirs are fixed.
#[derive(Default)]
pub(super) struct Newton {
    pub matrix: Cholesky,
    pub masses: Vec<Block>,
    /// `v*`, the velocities with no constraints.
    pub free: Vec<Vector>,
    pub velocities: Vec<Vector>,
    pub terms: Vec<Term>,
    pub edges: Vec<Edge>,
    /// Whether a mass or a stiffness has changed since the last factorisation.
    pub stale: bool,
    direction: Vec<Vector>,
    impulses: Vec<f64>,
}

fn times(block: &Block, vector: &Vector) -> Vector {
    block.each_ref().map(|row| dot(row, vector))
}

fn add_outer(block: &mut Block, left: &Vector, right: &Vector, weight: f64) {
    block.iter_mut().zip(left).for_each(|(row, entry)| add_scaled(row, right, entry * weight));
}

/// The share of a term's stiffness that it has at its present impulse. A sliding pair has some sideways.
fn hessian_weight(terms: &[Term], index: usize) -> f64 {
    let trial = terms[index].trial(0.0);
    match terms[index].bounds {
        Bounds::Free => 1.0,
        Bounds::Push => f64::from(trial >= 0.0),
        Bounds::Within(limit) => f64::from(trial.abs() < limit),
        Bounds::Disc(radius) => {
            let other = terms[index + 1].trial(0.0);
            let length = (trial * trial + other * other).sqrt();
            if length < radius { 1.0 } else { radius / length.max(f64::MIN_POSITIVE) * (1.0 - f64::EPSILON) }
        }
        Bounds::InDisc => 0.0,
    }
}

impl Newton {
    /// Twice the kinetic energy.
    pub fn energy(&self, velocities: &[Vector]) -> f64 {
        self.masses.iter().zip(velocities).map(|(mass, velocity)| dot(&times(mass, velocity), velocity)).sum()
    }

    pub fn update_rates(&mut self) {
        for Edge { nodes, terms } in &self.edges {
            let velocities = nodes.map(|node| &self.velocities[node]);
            self.terms[terms.clone()].iter_mut().for_each(|term| term.rate = term.jv(velocities));
        }
    }

    pub fn update_impulses(&mut self) {
        self.impulses.resize(self.terms.len(), 0.0);
        for_each_impulse(&self.terms, 0.0, |index, impulse| self.impulses[index] = impulse);
        self.terms.iter_mut().zip(&self.impulses).for_each(|(term, &impulse)| term.impulse = impulse);
    }

    /// Whether the last factorisation still describes the terms.
    pub fn is_current(&self) -> bool {
        let holds = |(index, term): (usize, &Term)| {
            let now = hessian_weight(&self.terms, index);
            let then = term.hessian_weight;
            now == then || (now.max(then) < 1.0 && (now - then).abs() < 0.05 * now)
        };
        !self.stale && self.terms.iter().enumerate().all(holds)
    }

    pub fn factorise(&mut self) {
        let matrix = &mut self.matrix;
        let unknowns = self.masses.len();
        matrix.blocks.fill(Block::default());
        for (rank, mass) in (0..).zip(&self.masses) {
            let place = matrix.place(rank, rank);
            matrix.blocks[place] = *mass;
        }
        for Edge { nodes, terms } in &self.edges {
            let low = usize::from(nodes[1] < nodes[0]);
            let pairs = [(low, low), (low, 1 - low), (1 - low, 1 - low)];
            let place = |(row, column): (usize, usize)| matrix.place(nodes[row] as u32, nodes[column] as u32);
            let places = pairs.map(|pair| (nodes[pair.1] < unknowns).then(|| place(pair)));
            let mut add = |jacobian: &[Vector; 2], weight: f64| {
                for ((row, column), place) in pairs.into_iter().zip(places) {
                    if let Some(place) = place {
                        add_outer(&mut matrix.blocks[place], &jacobian[row], &jacobian[column], weight);
                    }
                }
            };
            for index in terms.clone() {
                self.terms[index].hessian_weight = hessian_weight(&self.terms, index);
                let term = &self.terms[index];
                let weight = term.hessian_weight * term.stiffness;
                match term.bounds {
                    Bounds::Within(limit) if weight == 0.0 && term.reversal_weight > 0.0 && limit > 0.0 => {
                        add(&term.jacobian, term.reversal_weight * term.stiffness * limit / term.trial(0.0).abs())
                    }
                    _ if weight == 0.0 => {}
                    Bounds::Disc(_) if term.hessian_weight == 1.0 => {
                        [term, &self.terms[index + 1]].into_iter().for_each(|term| add(&term.jacobian, weight));
                    }
                    Bounds::Disc(_) => {
                        let other = &self.terms[index + 1];
                        let (u, v) = (term.trial(0.0), other.trial(0.0));
                        let mut sideways = term.jacobian.map(|part| part.map(|entry| entry * v));
                        sideways.iter_mut().zip(&other.jacobian).for_each(|(sum, part)| add_scaled(sum, part, -u));
                        add(&sideways, weight / (u * u + v * v) * (1.0 - term.reversal_weight));
                        if term.reversal_weight > 0.0 {
                            add(&term.jacobian, weight * term.reversal_weight);
                            add(&other.jacobian, weight * term.reversal_weight);
                        }
                    }
                    _ => add(&term.jacobian, weight),
                }
            }
        }
        matrix.factorise();
        self.stale = false;
    }

    /// Sliding friction has no stiffness along the slip, so a step can overshoot to sliding the other way.
    /// Such a term is given the stiffness that would stop it instead.
    fn note_reversals(&mut self) {
        for index in 0..self.terms.len() {
            let reversal = |term: &Term| term.trial(0.0) * term.trial(1.0);
            let reverses = match self.terms[index].bounds {
                Bounds::Within(_) => reversal(&self.terms[index]) < 0.0,
                Bounds::Disc(_) => reversal(&self.terms[index]) + reversal(&self.terms[index + 1]) < 0.0,
                _ => false,
            };
            let reversal_weight = &mut self.terms[index].reversal_weight;
            *reversal_weight = if reverses { 1.0 } else { *reversal_weight * 0.5 };
        }
    }

    /// Goes downhill along the Newton direction. Returns the share of it taken, and its largest component.
    pub fn step(&mut self) -> (f64, f64) {
        let unknowns = self.masses.len();
        self.update_impulses();
        self.direction.clear();
        self.direction.resize(self.velocities.len(), Vector::default());
        let lag = |this: &Self, node: usize| -> Vector {
            std::array::from_fn(|axis| this.free[node][axis] - this.velocities[node][axis])
        };
        for node in 0..unknowns {
            self.direction[node] = times(&self.masses[node], &lag(self, node));
        }
        for Edge { nodes, terms } in &self.edges {
            for term in self.terms[terms.clone()].iter().filter(|term| term.impulse != 0.0) {
                (0..2)
                    .for_each(|side| add_scaled(&mut self.direction[nodes[side]], &term.jacobian[side], term.impulse));
            }
        }
        self.direction[unknowns..].fill(Vector::default());
        self.matrix.solve(&mut self.direction);

        let (mut pull, mut curvature) = (0.0, 0.0);
        for node in 0..unknowns {
            let momentum = times(&self.masses[node], &self.direction[node]);
            pull += dot(&momentum, &lag(self, node));
            curvature += dot(&momentum, &self.direction[node]);
        }
        for Edge { nodes, terms } in &self.edges {
            let directions = nodes.map(|node| &self.direction[node]);
            self.terms[terms.clone()].iter_mut().for_each(|term| term.slope = term.jv(directions));
        }
        let share = line_search(|step| {
            let mut slope = curvature * step - pull;
            for_each_impulse(&self.terms, step, |index, impulse| slope -= impulse * self.terms[index].slope);
            slope
        });
        self.note_reversals();
        for (velocity, change) in self.velocities.iter_mut().zip(&self.direction) {
            add_scaled(velocity, change, share);
        }
        self.terms.iter_mut().for_each(|term| term.rate += share * term.slope);
        (share, self.direction.as_flattened().iter().fold(0.0, |most, change| change.abs().max(most)))
    }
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
