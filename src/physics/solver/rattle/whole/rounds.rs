//! Poses each problem to Newton's method, and runs its rounds.

use glam::DMat3;

use super::links::{Link, add_locks};
use super::phase::{Phase, Solve};
use super::substeps::unresolved_share;
use super::{Stop, Surroundings, Whole};
use crate::physics::math::{DSpatial, Portable};

/// A solve may leave an error of this share of the island's speed, plus that of what gravity adds in a step.
const TOLERANCE: f64 = 2e-6;
/// Once a step has spent this share of its pace, the tolerance eases with the square of the work, up to this factor.
const EXACT_SHARE: f64 = 0.1;
const MAX_LOOSENESS: f64 = 250.0;
/// Arcs have not been followed if the last round is still off by this share of the island's speed.
const MAX_MISS: f64 = 2e-3;
/// Nor if bending the paths takes this share of the kinetic energy. The second kick would not give it all back.
const MAX_WORK: f64 = 0.05;
/// With nothing moving and no gravity, it may leave this many m/s.
const LEAST_TOLERANCE: f64 = 1e-10;
/// Rows that cannot all hold, as in a locked mechanism, are left strained after this many rounds.
const MAX_ROUNDS: u32 = 20;
/// A row can be this many times as stiff as the island is heavy.
const MAX_STIFFNESS: f64 = 1e6;
/// But no more than this many times its least inertia, which double precision must still tell from nothing.
const MAX_CONDITION: f64 = 1e13;
/// There is no use in solving to less than this share of what the aims are about to change by.
const ROUGH_SHARE: f64 = 0.1;
/// Rounds go on while each cuts the miss of the arcs to this share of the last.
const PROGRESS: f64 = 0.7;

impl Whole {
    pub(super) fn max_stiffness(&self) -> f64 {
        let members = self.nodes.members().iter();
        let total: f64 = members.clone().map(|node| node.inverse_mass.recip()).sum();
        let least = members.map(|node| node.moments.min_element() / node.radius().squared()).fold(f64::MAX, f64::min);
        (MAX_STIFFNESS * total).min(MAX_CONDITION * least).max(total)
    }

    /// A speed below this, in m/s, is lost in the tolerance.
    pub(super) fn least_speed(&self) -> f64 {
        10.0 * self.tolerance
    }

    /// Sets up the masses, the momenta and the terms of a solve at the start of the substep.
    pub(super) fn pose(&mut self, phase: Phase, substep: f64, around: &Surroundings) {
        let Self { nodes, newton, .. } = self;
        let speed = nodes.members().iter().map(|node| node.velocity.reach(node.radius())).fold(0.0, f64::max);
        let looseness =
            (newton.meter.spent as f64 / (EXACT_SHARE * self.pace as f64)).squared().clamp(1.0, MAX_LOOSENESS);
        self.tolerance = LEAST_TOLERANCE + TOLERANCE * (speed * looseness + self.gravity / around.settings.rate);
        self.max_miss = LEAST_TOLERANCE + MAX_MISS * (speed + self.gravity / around.settings.rate);
        let duration = if matches!(phase, Phase::Position | Phase::Velocity) { 0.5 * substep } else { 0.0 };

        newton.velocities.clear();
        newton.velocities.extend(nodes.all.iter().map(|node| match phase {
            Phase::Projection => DSpatial::ZERO,
            _ => node.velocity + node.acceleration * duration,
        }));
        newton.momenta.clear();
        newton.inertias.truncate(nodes.members);
        for (index, node) in nodes.members().iter().enumerate() {
            let mut inertia = node.inertia();
            newton.momenta.push(match phase {
                Phase::Projection => DSpatial::ZERO,
                Phase::Impact => inertia.times(node.velocity),
                _ => nodes.kicked(node, &inertia, duration, around),
            });
            if node.geometric_stiffness != DMat3::ZERO {
                let damper = substep * unresolved_share(node.geometric_rate(), substep);
                inertia.tensor += node.geometric_stiffness * (duration * damper);
            }
            newton.set_inertia(index, inertia);
        }

        let max_stiffness = newton.max_stiffness;
        let least_speed = self.least_speed();
        let solve = Solve {
            phase,
            substep,
            duration,
            max_stiffness,
            gravity: self.gravity.max(1.0),
            least_speed,
            is_thrifty: self.is_thrifty(),
        };
        let Self { nodes, newton, links, gearings, pairs, .. } = self;
        newton.clear_terms();
        add_locks(&solve, nodes, newton);
        gearings.iter_mut().for_each(|gearing| gearing.add_term(&solve, links, nodes, newton));
        links.iter_mut().filter(|link| !link.is_broken).for_each(|link| link.add_terms(&solve, nodes, newton));
        // Every touch is an impact of its own while work is ample, and whenever a joint must be weighed against one.
        let all_strike = looseness == 1.0 || links.iter().any(|link| link.can_break() && !link.is_broken);
        pairs.review_surfaces(nodes, around);
        pairs.add_terms(&solve, all_strike, nodes, newton);
        newton.meter.spent += (2 * newton.terms.len() + 8 * nodes.members) as u64;
    }

    /// Solves the rows as they stand.
    pub(super) fn solve_linear(&mut self, tolerance: f64, around: &Surroundings) -> Result<(), Stop> {
        for round in 0..MAX_ROUNDS {
            self.newton.minimise(tolerance, around.settings.newton_iterations())?;
            if self.newton.end_round(round, tolerance) <= tolerance {
                break;
            }
        }
        self.check_finite()
    }

    /// Solves the rows so that they hold after the drift, and leaves the nodes drifted. Returns false if the aims
    /// do not settle. Without `follows_arcs`, the rows are straight lines.
    pub(super) fn solve_along_arcs(
        &mut self,
        substep: f64,
        follows_arcs: bool,
        around: &Surroundings,
    ) -> Result<bool, Stop> {
        if !follows_arcs {
            self.solve_linear(self.tolerance, around)?;
            self.drift(substep, around)?;
            return Ok(true);
        }
        self.drift_nodes(substep);
        self.pairs.all.iter_mut().for_each(|pair| pair.finish = None);
        let mut expected = self.aim(substep, around);
        let mut misses = [f64::INFINITY; 2];
        for round in 0..MAX_ROUNDS {
            let enough = self.tolerance.max(ROUGH_SHARE * expected);
            self.newton.minimise(enough, around.settings.newton_iterations())?;
            let error = self.newton.end_round(round, enough);
            let holds = error <= self.tolerance;
            self.check_finite()?;
            self.drift(substep, around)?;
            misses = [misses[1], self.aim(substep, around)];
            expected = if misses[1].is_finite() { misses[1] } else { expected };
            let is_stalled = misses[1] > PROGRESS * misses[0] && misses[1].is_finite();
            // The aims must move while the rows are still giving way, as they do to a strong motor.
            let is_lost = misses[1] > misses[0].max(self.max_miss).max(error) && misses[1].is_finite();
            if is_lost || (holds && (misses[1] <= self.tolerance || is_stalled)) {
                break;
            }
        }
        Ok(misses[1] <= self.max_miss && self.newton.share_of_work(self.least_speed()) < MAX_WORK)
    }

    fn check_finite(&self) -> Result<(), Stop> {
        let sum: f64 = self.newton.velocities.iter().map(|velocity| velocity.dot(velocity)).sum();
        if sum.is_finite() { Ok(()) } else { Err(Stop::OutOfWork) }
    }

    fn drift_nodes(&mut self, substep: f64) {
        self.nodes
            .all
            .iter_mut()
            .zip(&self.newton.velocities)
            .for_each(|(node, &velocity)| node.drift(velocity, substep));
        self.links.iter_mut().for_each(Link::forget_finish);
        self.newton.meter.spent +=
            (6 * self.nodes.all.len() + 8 * self.links.len() + 4 * self.pairs.points.len()) as u64;
    }

    /// Drifts the nodes at the solved velocities, and finds what touches at the finish.
    fn drift(&mut self, substep: f64, around: &Surroundings) -> Result<(), Stop> {
        self.drift_nodes(substep);
        self.find_pairs(substep, around)?;
        Ok(self.pairs.test(&self.nodes, around, &mut self.newton.meter)?)
    }

    fn aim(&mut self, substep: f64, around: &Surroundings) -> f64 {
        let least_speed = self.least_speed();
        self.links.iter_mut().for_each(|link| link.read_finish(&self.nodes));
        let terms = &mut self.newton.terms;
        let links = self.links.iter().filter(|link| !link.is_broken);
        let miss = links.map(|link| link.aim(substep, least_speed, terms)).fold(0.0, f64::max);
        let gearings =
            self.gearings.iter().map(|it| it.aim([substep, least_speed], (&self.links, &self.nodes), around, terms));
        gearings.fold(miss, f64::max).max(self.pairs.aim(substep, &self.nodes, terms))
    }

    /// Breaks the joint that the solved impulses overload most, if they took `time`. The solve must then be done again,
    /// so that the joint passes on nothing of that load.
    pub(super) fn break_a_joint(&mut self, time: f64) -> bool {
        let whole = self.links.iter_mut().filter(|link| link.can_break() && !link.is_broken);
        let strains = whole.map(|link| (link.strain(&self.newton.terms, time), link));
        let Some((_, link)) = strains.filter(|(strain, _)| *strain > 1.0).max_by(|a, b| a.0.order(&b.0)) else {
            return false;
        };
        link.is_broken = true;
        self.newton.invalidate();
        true
    }

    /// Keeps the impulses of a kick as forces. What is handed back to the world is smoothed over one kick of the sweeps,
    /// or they would repeat a blow that came in a short substep for the whole of a long one.
    pub(super) fn keep_forces(&mut self, duration: f64, around: &Surroundings) {
        let weight = (2.0 * duration * around.settings.rate * f64::from(around.settings.effective_substeps())).min(1.0);
        let links = self.links.iter_mut().filter(|link| !link.is_broken);
        links.for_each(|link| link.keep_forces(&self.newton.terms, duration, weight as f32));
        self.gearings.iter_mut().for_each(|it| it.keep_force(&self.newton.terms, duration, weight, &mut self.links));
        self.pairs.keep_forces(&self.newton.terms, duration, weight);
    }

    /// Near a singular pose the rounds cannot take back a wrong warm start, which would then do work.
    pub(super) fn forget_forces(&mut self) {
        self.links.iter_mut().for_each(|link| link.joint.scale_forces(0.0));
        self.gearings.iter_mut().for_each(|gearing| gearing.force = 0.0);
        self.pairs.points.iter_mut().for_each(|point| (point.normal_force, point.friction) = Default::default());
    }

    pub(super) fn take_velocities(&mut self) {
        self.nodes.all.iter_mut().zip(&self.newton.velocities).for_each(|(node, &velocity)| node.velocity = velocity);
    }
}
