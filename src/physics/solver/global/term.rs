//! A constraint row as a term of the convex cost that the solver minimises.
//!
//! ```text
//! λ = clamp(λ₀ + k (b − J v))       λ₀   the multiplier      k   the stiffness      b   the bias
//! ```
//!
//! That is the slope of the term. Setting `λ₀ ← λ` and solving again closes what the stiffness let through.

use glam::Vec3A;

use super::cholesky::{Vector, dot};
use crate::physics::constraint::Row;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Bounds {
    #[default]
    Free,
    /// It can only push.
    Push,
    /// It stays within this much of zero.
    Within(f64),
    /// This term and the next, together, stay within a disc of this radius.
    Disc(f64),
    /// This is the second of such a pair.
    InDisc,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Term {
    pub jacobian: [Vector; 2],
    pub bounds: Bounds,
    pub bias: f64,
    /// What removing overlap or joint error adds to the bias.
    pub push: f64,
    pub multiplier: f64,
    pub stiffness: f64,
    /// The stiffness over the constraint's, or zero for a true spring, which keeps its stiffness and multiplier.
    pub scale: f64,
    /// `J v`, and its change along the search direction.
    pub rate: f64,
    pub slope: f64,
    pub impulse: f64,
    /// The share of the stiffness that the last Hessian used.
    pub hessian_weight: f64,
    /// From 0 to 1: how lately a full step would have taken it from one bound to the other.
    pub reversal_weight: f64,
}

pub(super) fn vector(linear: Vec3A, angular: Vec3A) -> Vector {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z].map(f64::from)
}

pub(super) fn halves(vector: &Vector) -> [Vec3A; 2] {
    [0, 3].map(|first| Vec3A::from([0, 1, 2].map(|axis| vector[first + axis] as f32)))
}

impl Term {
    #[inline]
    pub fn new(row: &Row, bounds: Bounds) -> Self {
        let impulse = row.accumulated_impulse.into();
        let jacobian = row.jacobian.map(|part| vector(part.linear(), part.angular()));
        Self { jacobian, bounds, multiplier: impulse, impulse, scale: 1.0, hessian_weight: f64::NAN, ..Self::default() }
    }

    pub fn jv(&self, motions: [&Vector; 2]) -> f64 {
        dot(&self.jacobian[0], motions[0]) + dot(&self.jacobian[1], motions[1])
    }

    /// The impulse after a step along the search direction, were there no bounds.
    #[inline]
    pub fn trial(&self, step: f64) -> f64 {
        self.multiplier + self.stiffness * (self.bias - self.rate - step * self.slope)
    }
}

/// Visits each term's index and its impulse after a step along the search direction.
#[inline]
pub(super) fn for_each_impulse(terms: &[Term], step: f64, mut visit: impl FnMut(usize, f64)) {
    for (index, term) in terms.iter().enumerate() {
        let trial = term.trial(step);
        match term.bounds {
            Bounds::Free => visit(index, trial),
            Bounds::Push => visit(index, trial.max(0.0)),
            Bounds::Within(limit) => visit(index, trial.min(limit).max(-limit)),
            Bounds::Disc(radius) => {
                let other = terms[index + 1].trial(step);
                let length = (trial * trial + other * other).sqrt();
                let share = if length > radius { radius / length } else { 1.0 };
                visit(index, trial * share);
                visit(index + 1, other * share);
            }
            Bounds::InDisc => {}
        }
    }
}
