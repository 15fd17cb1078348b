//! The four problems that are solved over the same rows, and the stiffness that each row starts with.

use super::nodes::Node;
use crate::physics::math::DSpatial;
use crate::physics::solver::newton::{Bounds, FIRST_STIFFNESS, Term};

/// A blow is taken to last this many seconds, when it is weighed against a breaking load or a motor's strength.
pub(super) const IMPACT_TIME: f64 = 1.0 / 240.0;
/// A gap of up to this share of the slop counts as none, so that rounding cannot rock a body between its corners.
pub(super) const ROUNDING_SHARE: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// The first kick of a substep: every row must hold after the drift.
    Position,
    /// The second kick: the rows that are closed must not be closing further.
    Velocity,
    /// An instant in which no finite force acts.
    Impact,
    /// Moves in place of velocities, which remove errors and leave no speed.
    Projection,
}

/// What the rows of one solve need to know.
#[derive(Clone, Copy)]
pub(super) struct Solve {
    pub phase: Phase,
    /// `h`
    pub substep: f64,
    /// The time for which forces act: half a substep, or none.
    pub duration: f64,
    /// The most that a linear row is stiffened to, in kg.
    pub max_stiffness: f64,
    /// The acceleration by which a force counts as a carried mass, in m/s².
    pub gravity: f64,
    /// A speed below this, in m/s, is lost in the solver's tolerance.
    pub least_speed: f64,
    /// Whether work is short, so that gaps close within a substep where they would have ended it.
    pub is_thrifty: bool,
}

impl Solve {
    /// A rigid term, that starts as stiff as suits a pair of bodies with this force between them.
    pub fn term(&self, wrench: DSpatial, lever: f64, [first, second]: [&Node; 2], force: f64) -> Term {
        let carried = (force / self.gravity).max((first.inverse_mass + second.inverse_mass).recip());
        // Whole powers of two seldom change, so that one factorisation serves two solves.
        let stiffness = f64::from_bits((2.0 * FIRST_STIFFNESS * carried).to_bits() & f64::INFINITY.to_bits());
        Term {
            wrench,
            lever,
            stiffness: stiffness.min(self.max_stiffness) * lever * lever,
            is_rigid: true,
            ..Term::default()
        }
    }

    /// The bounds and bias of a contact or a limit with this gap. Projection closes at most `max_push` of an overlap.
    pub fn one_sided(&self, gap: f64, slop: f64, max_push: f64) -> (Bounds, f64) {
        let open = if gap > ROUNDING_SHARE * slop { gap } else { 0.0 };
        match self.phase {
            Phase::Position => (Bounds::AtLeast, -open / self.substep),
            Phase::Projection if gap < -slop => (Bounds::AtLeast, (-gap - 0.5 * slop).min(max_push)),
            Phase::Projection => (Bounds::AtLeast, -open),
            _ if gap > slop => (Bounds::Off, 0.0),
            _ => (Bounds::AtLeast, 0.0),
        }
    }
}

/// Aims a term along the bodies' true arcs: `b = J v + wanted − found`, where those two are rates of `C` over the
/// drift. Returns how far that moved the bias, in m/s, if it matters to the term.
pub(super) fn aim(term: &mut Term, wanted: f64, found: f64) -> f64 {
    let before = std::mem::replace(&mut term.bias, term.rate + wanted - found);
    let is_slack = term.bounds == Bounds::AtLeast && term.impulse == 0.0 && found >= wanted;
    if is_slack { 0.0 } else { (term.bias - before).abs() * term.lever }
}
