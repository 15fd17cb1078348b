//! How short the substeps must be.
//!
//! For accuracy, nothing may turn or swing by more than a small angle in one. For stability, a substep must also follow
//! the *geometric stiffness* of Andrews, Teichmann and Kry: a force `F` at an arm `r` turns a body back like a spring.
//!
//! ```text
//! K = |F| |r| (1 − r̂ r̂ᵀ)       ω² = trace(I⁻¹ K)       h ≤ 1 / ω
//! ```
//!
//! Where there is no work left for that, the share of `K` that is too fast becomes a damper of `h K`.

use glam::{DMat3, DVec3};

use super::nodes::Node;
use super::{Surroundings, Whole};
use crate::physics::math::{Portable, precise_outer};
use crate::physics::solver::newton::Meter;

/// The most that a body turns in a substep, in radians. The error of energy is about an eighth of its square.
const MAX_TURN: f64 = 0.125;
/// A ball that nothing holds off its centre may turn this far: no contact of it moves.
const MAX_ROLL: f64 = 1.0;
/// The most radians of a spring's oscillation in a substep. Its frequency is then right to 0.3%.
const MAX_SPRING_PHASE: f64 = 0.25;
/// The whip of a linkage is followed as closely as a spring, if that takes no more than this share of the work.
const SPARE_SHARE: f64 = 0.1;
const MAX_SUBSTEPS: f64 = 1024.0;
/// A substep takes about this many iterations.
const ITERATIONS_PER_SUBSTEP: f64 = 8.0;
/// Until a solve has been posed, an iteration is taken to need this many ticks for each point or joint.
const CONSTRAINT_WORK: usize = 12;

/// The share of a stiffness that a substep cannot follow, from the square of its frequency.
pub(super) fn unresolved_share(rate: f64, substep: f64) -> f64 {
    (1.0 - (rate * substep * substep).recip()).max(0.0)
}

impl Node {
    /// `ω²`
    pub(super) fn geometric_rate(&self) -> f64 {
        let product = self.inverse_inertia() * self.geometric_stiffness;
        product.x_axis.x + product.y_axis.y + product.z_axis.z
    }

    fn add_force(&mut self, force: f64, arm: DVec3) {
        let length = arm.length();
        if length > 0.0 && force > 0.0 && self.inverse_mass > 0.0 {
            let along = precise_outer(arm, arm) / length;
            self.geometric_stiffness += (DMat3::IDENTITY * length - along) * force;
        }
    }
}

impl Whole {
    /// Finds the stiffness on each member from the present forces. Returns the highest `ω`.
    pub(super) fn measure_stiffness(&mut self) -> f64 {
        for node in &mut self.nodes.all {
            (node.geometric_stiffness, node.sideways_rate, node.spring_rate) = (DMat3::ZERO, 0.0, 0.0);
        }
        for link in self.links.iter().filter(|link| !link.is_broken) {
            let force = f64::from(link.joint.force().length());
            let tension = link.length().map_or(0.0, |(length, _)| force / length);
            for ((node, arm), spring_rate) in
                link.nodes.into_iter().zip(link.arms()).zip(link.spring_rates(&self.nodes))
            {
                let node = &mut self.nodes.all[node];
                node.add_force(force, arm);
                node.sideways_rate += tension * node.inverse_mass;
                node.spring_rate += spring_rate;
            }
        }
        for (pair, point) in self.pairs.iter() {
            for (side, node) in pair.nodes.into_iter().enumerate() {
                let node = &mut self.nodes.all[node];
                node.add_force(point.normal_force, point.pivot_arm(side, node));
            }
        }
        let rates = self.nodes.members().iter().map(|node| node.geometric_rate().max(2.0 * node.sideways_rate));
        rates.fold(0.0, f64::max).sqrt()
    }

    /// The longest substep that suits the present motion, if the highest `ω` is `frequency`.
    pub(super) fn plan_substep(&self, frequency: f64, around: &Surroundings) -> f64 {
        let step = around.settings.rate.recip();
        let mut per_second = 0.0_f64;
        let spare = if self.links.len() > 1 { SPARE_SHARE / self.shortest_substep(around) } else { 0.0 };
        let frequency = frequency.max((frequency / MAX_SPRING_PHASE).min(spare));
        for (index, node) in self.nodes.all.iter().enumerate() {
            let motion = (node.velocity + node.acceleration * step) * step;
            let is_member = index < self.nodes.members;
            if motion.reach(node.radius()) > node.frame.slop().into() && (is_member || !node.frame.is_dynamic()) {
                let rolls = node.is_round && !around.bodies.get(node.body).0.jointed;
                let swinging = if is_member { (self.gravity / node.radius()).sqrt() / MAX_TURN } else { 0.0 };
                per_second = per_second
                    .max(f64::from(around.settings.effective_substeps()) / step)
                    .max(node.velocity.angular.length() / if rolls { MAX_ROLL } else { MAX_TURN })
                    .max(swinging);
            }
            // What a strong motor has stalled bears a huge force, but has no swing to follow.
            if is_member && (node.velocity * step).reach(node.radius()) > node.frame.slop().into() {
                per_second = per_second.max(frequency);
            }
            per_second = per_second.max(node.spring_rate.sqrt() / MAX_SPRING_PHASE);
        }
        for link in &self.links {
            let [first, second] = self.nodes.pair(link.nodes).map(|node| node.velocity.linear);
            let swing = link.length().map_or(0.0, |(length, along)| (second - first).cross(along).length() / length);
            per_second = per_second.max(swing / MAX_TURN);
        }
        // The count keeps to powers of two times the set one, since every change of it shifts the energy a little.
        let set = f64::from(around.settings.effective_substeps());
        let count = set * (per_second * step * (1.0 - 1e-9) / set).libm_log2().ceil().libm_exp2();
        (step / count.max(1.0).ceil()).max(self.shortest_substep(around))
    }

    /// The shortest substep that there is work for.
    pub(super) fn shortest_substep(&self, around: &Surroundings) -> f64 {
        let Meter { spent, allowed } = self.newton.meter;
        let unposed = CONSTRAINT_WORK * (self.pairs.points.len() + self.links.len());
        let iteration = if self.newton.edges.is_empty() { unposed } else { 0 } + self.newton.iteration_work();
        let guess = ITERATIONS_PER_SUBSTEP * iteration as f64;
        let each = if self.substeps > 0 { guess.max(spent as f64 / f64::from(self.substeps)) } else { guess };
        // A step that has been dear so far must still have work left to finish with.
        let left = (1.0 - self.time * around.settings.rate).max(f64::EPSILON);
        let affordable = (self.pace as f64 / guess).min(0.25 * allowed.saturating_sub(spent) as f64 / (each * left));
        (around.settings.rate * affordable.clamp(1.0, MAX_SUBSTEPS).floor()).recip()
    }
}
