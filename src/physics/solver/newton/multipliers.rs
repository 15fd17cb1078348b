//! The end of a round of the augmented Lagrangian method, which makes terms of finite stiffness rigid.
//!
//! ```text
//! λ₀ ← λ                 the error that the round left is |λ − λ₀| / k
//! limit ← μ λₙ           Coulomb's law, once the rounds agree
//! ```

use super::term::{Bounds, trial_length};
use super::{Inertia, Newton};
use crate::physics::math::DSpatial;

/// A row that can let go starts this many times as stiff as the mass that it carries. A round then removes all but
/// about that share of its error. Stiffer rows take more iterations to find which of them hold.
pub(crate) const FIRST_STIFFNESS: f64 = 100.0;
/// An edge whose error falls by less than this factor in a round is stiffened by it.
const STIFFENING: f64 = 16.0;
/// A joint at a singular pose cannot be made to hold, and forcing it would lock the mechanism. So an error of up to
/// this many tolerances is left to a joint, if a round does not cut it to `STALLED` of what it was.
const LENIENCE: f64 = 500.0;
const STALLED: f64 = 0.25;
/// Friction is right when it is within this share of its limit.
const FRICTION_ACCURACY: f64 = 1e-3;
/// Its limits follow the normal impulses for this many rounds. In a wedge they could go on growing for ever.
const FRICTION_ROUNDS: u32 = 4;

impl Newton {
    /// The work of the rigid terms, `½ Σ λ J v`, over the kinetic energy that the bodies have or would have without them.
    /// A row that moves at less than `least_speed` does none.
    pub fn share_of_work(&self, least_speed: f64) -> f64 {
        let moving = self.terms.iter().filter(|term| term.is_rigid && term.rate.abs() * term.lever > least_speed);
        let work: f64 = moving.map(|term| term.impulse * term.rate).sum();
        let bodies = self.inertias.iter().zip(&self.momenta).zip(&self.velocities);
        let energy = |((inertia, momentum), &velocity): ((&Inertia, &DSpatial), _)| {
            inertia.times(velocity).dot(&velocity).max(momentum.linear.length_squared() / inertia.mass)
        };
        work / bodies.map(energy).sum::<f64>().max(f64::MIN_POSITIVE)
    }

    /// Returns the largest error that the round left, in m/s. No row is stiffened for one below `tolerance`.
    pub fn end_round(&mut self, round: u32, tolerance: f64) -> f64 {
        let mut largest = 0.0_f64;
        for edge in &mut self.edges {
            let mut error = 0.0_f64;
            for index in edge.terms.clone() {
                let term = &self.terms[index];
                if let (Bounds::Ball(size), Some((normal, factor))) = (term.bounds, term.pressed_by)
                    && round < FRICTION_ROUNDS
                {
                    let limit = factor * self.terms[normal].impulse;
                    let wanted = trial_length(&self.terms[index..][..size.into()], 0.0);
                    let change = (wanted.min(limit) - wanted.min(term.limit)).abs();
                    largest = largest
                        .max((change - FRICTION_ACCURACY * limit) * FIRST_STIFFNESS * term.lever / term.stiffness);
                    self.terms[index].limit = limit;
                }
                let term = &mut self.terms[index];
                if term.is_rigid && term.bounds != Bounds::Off {
                    error = error.max((term.impulse - term.multiplier).abs() * term.lever / term.stiffness);
                    term.multiplier = term.impulse;
                }
            }
            let is_joint = self.terms[edge.terms.start].bounds == Bounds::Free;
            let lenience = if is_joint { LENIENCE } else { 1.0 };
            if error > (lenience * tolerance).max(edge.error / STIFFENING) {
                for term in self.terms[edge.terms.clone()].iter_mut().filter(|term| term.is_rigid) {
                    term.stiffness = (STIFFENING * term.stiffness).min(self.max_stiffness * term.lever * term.lever);
                }
            }
            largest = largest.max(if error > STALLED * edge.error { error / lenience } else { error });
            edge.error = error;
        }
        largest
    }
}
