//! Impacts, by Poisson's law of restitution. Joints, limits and friction take part in both halves.
//!
//! ```text
//! compression:  P ≥ 0    ⊥  J v ≥ 0       the impulses that just stop the points
//! rebound:      λ ≥ e P  ⊥  J v ≥ 0       e   the restitution; at 1 the energy is kept exactly
//! ```
//!
//! A point that can bounce takes part only if it is closing, or carries a load. So a blow travels along a row of balls
//! in waves, as in Smith and others' "Reflections on Simultaneous Impact".
//!
//! No speed is too low to bounce. A flight that is over within one substep is not seen, and so a ball comes to rest.

use super::phase::{IMPACT_TIME, Phase};
use super::point::Point;
use super::{Stop, Surroundings, Whole};
use crate::physics::solver::newton::{Bounds, Term};

/// An instant has at most this many waves for each point, and then time moves on.
const WAVES_PER_POINT: usize = 64;

impl Whole {
    /// Whether any touching point is closing.
    pub(super) fn is_striking(&self, bouncing_only: bool) -> bool {
        self.pairs.iter().any(|(pair, point)| {
            point.touches(pair.slop)
                && (point.parameters.restitution > 0.0 || !bouncing_only)
                && point.approach(self.nodes.pair(pair.nodes)) > self.least_speed()
        })
    }

    pub(super) fn resolve_impacts(&mut self, around: &Surroundings) -> Result<(), Stop> {
        for _ in 0..=WAVES_PER_POINT * self.pairs.points.len() {
            self.pose(Phase::Impact, around.settings.rate.recip(), around);
            let is_violated = |term: &Term| match term.bounds {
                Bounds::Free if term.is_rigid => term.rate.abs() * term.lever > self.least_speed(),
                Bounds::AtLeast => -term.rate * term.lever > self.least_speed(),
                _ => false,
            };
            if !self.newton.terms.iter().any(is_violated) {
                break;
            }
            self.solve_linear(self.tolerance, around)?;
            if self.break_a_joint(IMPACT_TIME) {
                continue;
            }
            if self.begin_rebound() {
                self.solve_linear(self.tolerance, around)?;
            }
            self.take_velocities();
            if !self.is_striking(true) {
                break;
            }
        }
        Ok(())
    }

    /// Turns the solved compression into the problem of the rebound. Returns whether anything rebounds.
    fn begin_rebound(&mut self) -> bool {
        let newton = &mut self.newton;
        let bounces = |&(_, point): &(_, &Point)| point.parameters.restitution > 0.0;
        let points = || self.pairs.iter().filter(|(pair, _)| pair.is_posed).filter(bounces).map(|(_, point)| point);
        if points().all(|point| newton.terms[point.term].impulse == 0.0) {
            return false;
        }
        for point in points() {
            let term = &mut newton.terms[point.term];
            term.limit = f64::from(point.parameters.restitution) * term.impulse;
        }
        for index in 0..newton.terms.len() {
            let Term { bounds, limit, pressed_by, .. } = newton.terms[index];
            newton.terms[index].multiplier = if bounds == Bounds::AtLeast { limit } else { 0.0 };
            newton.terms[index].limit =
                pressed_by.map_or(limit, |(normal, factor)| factor * newton.terms[normal].limit);
        }
        for ((momentum, inertia), &velocity) in newton.momenta.iter_mut().zip(&newton.inertias).zip(&newton.velocities)
        {
            *momentum = inertia.times(velocity);
        }
        true
    }
}
