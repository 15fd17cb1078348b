//! Removes overlap and joint error by moving the bodies, which gives them no speed.
//!
//! ```text
//! the least Δxᵀ M Δx for which J Δx = −C
//! ```
//!
//! The rows are straight lines, and a turn of `θ` at an arm `r` strays from its line by `r θ² / 2`. Where that would
//! undo the gain, turning is made dearer and the solve repeated, as in Levenberg's method.

use super::phase::Phase;
use super::{Stop, Surroundings, Whole};
use crate::physics::math::DSpatial;
use crate::physics::solver::newton::{Bounds, Term};

/// However the pushes add up along an island, no body is moved faster than this, in m/s.
const MAX_TOTAL_PUSH: f64 = 3.0;
/// Nor is one turned further than this in a step, in radians.
const MAX_PUSH_TURN: f64 = 0.1;
/// Turning is made this many times as dear, at most this many times.
const DEARER: f64 = 16.0;
const MAX_REPEATS: usize = 4;

impl Whole {
    pub(super) fn project(&mut self, around: &Surroundings) -> Result<(), Stop> {
        let step = around.settings.rate.recip();
        if self.links.is_empty() && self.pairs.iter().all(|(pair, point)| point.start.gap >= -pair.slop) {
            return Ok(());
        }
        self.pose(Phase::Projection, step, around);
        let push = |term: &Term| if term.bounds == Bounds::Free { term.bias.abs() } else { term.bias } * term.lever;
        let largest = self.newton.terms.iter().map(push).fold(0.0, f64::max);
        if largest == 0.0 {
            return Ok(());
        }
        self.solve_linear(0.01 * largest, around)?;
        for _ in 0..if self.links.is_empty() { 0 } else { MAX_REPEATS } {
            let mut moves = self.nodes.members().iter().zip(&self.newton.velocities);
            if moves.all(|(node, moved)| moved.angular.length_squared() * node.radius() < 0.25 * largest) {
                break;
            }
            self.newton.inertias.iter_mut().for_each(|inertia| inertia.tensor *= DEARER);
            self.newton.invalidate();
            self.solve_linear(0.01 * largest, around)?;
        }
        let excess = |moved: &DSpatial| {
            (moved.linear.length() / (MAX_TOTAL_PUSH * step)).max(moved.angular.length() / MAX_PUSH_TURN)
        };
        let share = self.newton.velocities.iter().map(excess).fold(1.0, f64::max).recip();
        for (node, &moved) in self.nodes.all.iter_mut().zip(&self.newton.velocities) {
            node.drift(moved, share);
            node.drifted = DSpatial { angular: node.turn() * node.velocity.angular, ..node.velocity };
        }
        self.pairs.test(&self.nodes, around, &mut self.newton.meter)?;
        self.advance(0.0, around)
    }
}
