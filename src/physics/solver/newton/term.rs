//! A constraint row as a term of the convex cost that Newton's method minimises.
//!
//! ```text
//! y = λ₀ + k (b − J v)       λ₀   the multiplier      k   the stiffness      b   the bias
//! λ = the nearest impulse to y that is within the bounds
//! ```
//!
//! `λ` is the slope of the term. Setting `λ₀ ← λ` and solving again closes what the stiffness let through.

use arrayvec::ArrayVec;

use crate::physics::math::{DSpatial, Portable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Bounds {
    /// It takes no part in this solve.
    #[default]
    Off,
    Free,
    /// It is at least the term's `limit`.
    AtLeast,
    /// This many terms, from this one on, stay together within a ball whose radius is this term's `limit`.
    Ball(u8),
    /// It is one of the later terms of a ball.
    InBall,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Term {
    /// `J`, on the motion of the edge's second body relative to its first, at the second's centre of mass.
    pub wrench: DSpatial,
    /// The length that turns its rate into a speed: 1 for a linear row, and a reach for an angular one.
    pub lever: f64,
    pub bounds: Bounds,
    pub limit: f64,
    /// For friction: the term of its normal, and the factor by which that term's impulse gives the `limit`.
    pub pressed_by: Option<(usize, f64)>,
    pub bias: f64,
    pub multiplier: f64,
    pub stiffness: f64,
    /// Whether its multiplier is updated. A spring's or a motor's is not, and its stiffness is real.
    pub is_rigid: bool,
    /// `J v`
    pub rate: f64,
    /// `λ`
    pub impulse: f64,
    /// The change of `J v` along the Newton direction.
    pub slope: f64,
    /// In a ball: its part of `p`, the estimate of `λ / limit`.
    pub heading: f64,
}

impl Term {
    /// `y`, after a share of the Newton direction.
    #[inline]
    pub(super) fn trial(&self, share: f64) -> f64 {
        self.multiplier + self.stiffness * (self.bias - self.rate - share * self.slope)
    }

    /// How many terms share its bounds.
    #[inline]
    pub(super) fn span(&self) -> usize {
        if let Bounds::Ball(size) = self.bounds { size.into() } else { 1 }
    }
}

/// The terms that are on, in runs that share their bounds, each with the index of its first.
#[inline]
pub(super) fn blocks(terms: &[Term]) -> impl Iterator<Item = (usize, &[Term])> {
    let heads = terms.iter().enumerate().filter(|(_, term)| !matches!(term.bounds, Bounds::Off | Bounds::InBall));
    heads.map(|(index, term)| (index, &terms[index..index + term.span()]))
}

/// As [`blocks`], to change them.
#[inline]
pub(super) fn for_each_block(terms: &mut [Term], mut visit: impl FnMut(&mut [Term])) {
    let mut index = 0;
    while let Some(term) = terms.get(index) {
        let (span, is_on) = (term.span(), !matches!(term.bounds, Bounds::Off | Bounds::InBall));
        if is_on {
            visit(&mut terms[index..index + span]);
        }
        index += span;
    }
}

/// `|y|`
#[inline]
pub(super) fn trial_length(block: &[Term], share: f64) -> f64 {
    block.iter().map(|term| term.trial(share).squared()).sum::<f64>().sqrt()
}

/// `λ` for each term of a block, after a share of the Newton direction.
#[inline]
pub(super) fn impulses(block: &[Term], share: f64) -> [f64; 3] {
    let head = &block[0];
    match head.bounds {
        Bounds::AtLeast => [head.trial(share).max(head.limit), 0.0, 0.0],
        Bounds::Ball(_) => {
            let trials = [0, 1, 2].map(|index| block.get(index).map_or(0.0, |term| term.trial(share)));
            let square: f64 = trials.iter().map(|trial| trial * trial).sum();
            let scale = if square > head.limit * head.limit { head.limit / square.sqrt() } else { 1.0 };
            trials.map(|trial| trial * scale)
        }
        _ => [head.trial(share), 0.0, 0.0],
    }
}

/// The stiffness that a block has at its present impulse, and whether it is a ball that slips.
#[inline]
pub(super) fn present_stiffness(block: &[Term]) -> (f64, bool) {
    let head = &block[0];
    match head.bounds {
        Bounds::AtLeast if head.trial(0.0) < head.limit => (0.0, false),
        Bounds::Ball(_) if head.limit == 0.0 => (0.0, false),
        Bounds::Ball(_) => match trial_length(block, 0.0) {
            length if length > head.limit => (head.stiffness * head.limit / length, true),
            _ => (head.stiffness, false),
        },
        _ => (head.stiffness, false),
    }
}

/// The stiffness that a block keeps all along the Newton direction, unless it meets its bounds or slips.
#[inline]
pub(super) fn straight_stiffness(block: &[Term]) -> Option<f64> {
    let head = &block[0];
    let square = |share: f64| block.iter().map(|term| term.trial(share).squared()).sum::<f64>();
    match head.bounds {
        Bounds::AtLeast if head.trial(0.0).max(head.trial(1.0)) < head.limit => Some(0.0),
        Bounds::AtLeast if head.trial(0.0).min(head.trial(1.0)) < head.limit => None,
        Bounds::Ball(_) if head.limit == 0.0 => Some(0.0),
        Bounds::Ball(_) if square(0.0).max(square(1.0)) > head.limit * head.limit => None,
        _ => Some(head.stiffness),
    }
}

/// Adds a block's Hessian to its edge's. For a ball that slips it is `k limit / |y| · (1 − (p ŷᵀ + ŷ pᵀ) / 2)`.
///
/// The true Hessian has `ŷ` for `p`, and so no stiffness along the slip: a step would overshoot, and slip the other way.
/// Keeping `p` as an unknown of its own is the primal-dual method of Chan, Golub and Mulet.
pub(super) fn add_hessian(block: &[Term], hessian: &mut [[f64; 6]; 6]) {
    let mut add = |left: DSpatial, right: DSpatial| {
        let right = right.to_array();
        for (row, left) in hessian.iter_mut().zip(left.to_array()) {
            row.iter_mut().zip(right).for_each(|(entry, right)| *entry += left * right);
        }
    };
    let (stiffness, slips) = present_stiffness(block);
    if stiffness > 0.0 {
        block.iter().for_each(|term| add(term.wrench * stiffness, term.wrench));
    }
    if slips {
        let sum =
            |part: fn(&Term) -> f64| block.iter().fold(DSpatial::ZERO, |sum, term| sum + term.wrench * part(term));
        let slip = sum(|term| term.trial(0.0)) * (-0.5 * stiffness / trial_length(block, 0.0));
        let heading = sum(|term| term.heading);
        add(slip, heading);
        add(heading, slip);
    }
}

/// Newton's update of a ball's `p`, from `p |y| = y` where it slips.
pub(super) fn update_heading(block: &mut [Term]) {
    if block[0].limit == 0.0 {
        return;
    }
    let length = trial_length(block, 0.0);
    let slips = length > block[0].limit;
    let stretch = block.iter().map(|term| -term.trial(0.0) * term.stiffness * term.slope).sum::<f64>() / length;
    let heading = |term: &Term| term.trial(1.0) - if slips { term.heading * stretch } else { 0.0 };
    let headings: ArrayVec<f64, 3> = block.iter().map(heading).collect();
    let size = headings.iter().map(|part| part * part).sum::<f64>().sqrt();
    let scale = size.max(length).max(block[0].limit).max(f64::MIN_POSITIVE).recip();
    block.iter_mut().zip(headings).for_each(|(term, heading)| term.heading = heading * scale);
}
