//! A joint as terms, by the SHAKE method, which keeps a pendulum's energy.
//!
//! The forces act along the Jacobians at the start of the step, and the axes must hold at its end, along the bodies'
//! true arcs. So each round corrects a term's bias by what the last left undone: `b ← J v − ΔC / h`.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::term::{Bounds, Term, halves};
use super::{PUSH_SHARE, SLOP_SHARE};
use crate::physics::body::CONTACT_MARGIN;
use crate::physics::constraint::{
    Axis, AxisValue, BodyPair, DrivePart, Joint, JointConstraint, JointRow, MAX_JOINT_ROWS, Role, jacobian,
};
use crate::physics::math::{Scalar, Spatial};
use crate::physics::solver::batch::Batch;

/// A lock's stiffness over a contact's. It has no bounds to hunt for, so it costs nothing to be stiff.
const LOCK_SCALE: f64 = 100.0;
/// The share of a lock's last impulse that it starts from. Rounding would wind up a redundant joint.
const LOCK_MEMORY: f32 = 0.99;
/// An error of this many metres or radians is left alone, as an overlap is.
const SLOP: f32 = SLOP_SHARE * CONTACT_MARGIN;

pub(super) struct JointTerms {
    /// Its place among the batch's joints.
    index: usize,
    pub start: JointConstraint,
    /// The least that a round has had to correct. If the next is much worse, the bodies turn too fast to follow.
    pub miss: f32,
    /// How far off the last round left it, in m/s or rad/s.
    pub last_miss: f32,
}

/// The part of an error, beyond the slack, that one step removes.
fn pushed(error: f32, slack: f32) -> f32 {
    match error.abs() - slack {
        _ if slack > 0.0 => error - error.min(slack).max(-slack),
        excess if excess > SLOP => PUSH_SHARE * error,
        _ => 0.0,
    }
}

impl JointTerms {
    /// Appends the terms of the batch's joint with this index. They start from its forces over `warm_time`.
    pub fn new(batch: &Batch, index: usize, pair: &BodyPair, warm_time: f32, terms: &mut Vec<Term>) -> Self {
        let joint = batch.joints.get(index);
        let step = batch.substep();
        let start = batch.joint(index, [Spatial::ZERO; 2]);
        let radius = |side: usize| batch.problem.bodies.get(batch.plan().joints[index].bodies[side]).1.radius;
        let dynamic = (0..2).filter(|&side| pair.inverse_masses[side].linear > 0.0);
        let reach = dynamic.map(|side| start.arms[side].length() + radius(side)).fold(0.0, f32::max);
        for which in joint.rows(start.layout) {
            let mut row = start.row(joint, which, pair, step, warm_time);
            let scale = f64::from(if which.axis.is_angle() { reach * reach } else { 1.0 });
            terms.push(match row.role {
                Role::Lock => {
                    row.accumulated_impulse *= LOCK_MEMORY;
                    let push = (-pushed(row.error, joint.slack(which.axis)) / step).into();
                    Term { push, scale: LOCK_SCALE * scale, ..Term::new(&row, Bounds::Free) }
                }
                Role::Motor { speed, max_impulse } => {
                    Term { bias: speed.into(), scale, ..Term::new(&row, Bounds::Within(max_impulse.into())) }
                }
                Role::Spring { impulse, damping } => {
                    let free = Term::new(&row, Bounds::Free);
                    Term { multiplier: impulse.into(), stiffness: damping.into(), scale: 0.0, ..free }
                }
                _ => {
                    let share = if batch.is_closing(index) { 1.0 / PUSH_SHARE } else { 1.0 };
                    let push = (-share * pushed(row.error.min(0.0), 0.0) / step).into();
                    Term { bias: row.speculative_bias(step).into(), push, scale, ..Term::new(&row, Bounds::Push) }
                }
            });
        }
        let this = Self { index, start, miss: f32::MAX, last_miss: 0.0 };
        if let Some(length) = this.length() {
            let (u, v) = Vec3A::from(length.direction).normalize_or(Vec3A::Y).any_orthonormal_pair();
            let row = |axis| pair.row(Role::Lock, jacobian(start.arms, axis, Vec3A::ZERO), 0.0, 0.0);
            terms.extend([u, v].map(|axis| Term { scale: 0.0, ..Term::new(&row(axis), Bounds::Free) }));
        }
        this
    }

    /// A joint that has a length ends with two more terms, for its geometric stiffness sideways under tension.
    pub fn length(&self) -> Option<AxisValue<Scalar>> {
        self.start.layout.axes().all.contains(&Axis::Length).then(|| self.start.frames.evaluate(Axis::Length))
    }

    /// The linear and angular impulse on the body, at its anchor.
    pub fn impulse(&self, terms: &[Term]) -> [Vec3A; 2] {
        let parts = terms.iter().map(|term| halves(&term.jacobian[1]).map(|half| half * term.impulse as f32));
        self.start.at_anchor(parts.fold(Spatial::ZERO, |sum, [linear, angular]| sum + Spatial::new(linear, angular)))
    }

    /// Corrects the biases by what the bodies' true `moves` leave undone. Returns the largest correction.
    pub fn correct(&mut self, batch: &Batch, moves: [Spatial; 2], pushing: bool, terms: &mut [Term]) -> f64 {
        let joint = batch.joints.get(self.index);
        let frames = [self.start.frames, batch.joint(self.index, moves).frames];
        let axes = self.start.layout.axes();
        // The locks' drifts are summed as vectors, because the base's axes turn.
        let mut drifts = [Vec3A::ZERO; 2];
        for &axis in &axes.all[..axes.locked] {
            let [before, after] = frames.map(|frames| frames.evaluate(axis));
            drifts[usize::from(axis.is_angle())] += Vec3A::from(after.direction) * (after.value - before.value);
        }
        let mut biases = ArrayVec::<(usize, f64), MAX_JOINT_ROWS>::new();
        for (index, JointRow { axis, drive }) in joint.rows(self.start.layout).enumerate() {
            let drift = match drive {
                None => drifts[usize::from(axis.is_angle())].dot(frames[0].evaluate(axis).direction.into()),
                Some((_, DrivePart::Motor | DrivePart::Spring)) => continue,
                Some((free, limit)) => {
                    let [before, after] =
                        frames.map(|frames| joint.drives[free].separation(limit, frames.evaluate(axis).value));
                    after - before.min(0.0)
                }
            };
            let push = if pushing { terms[index].push } else { 0.0 };
            biases.push((index, terms[index].rate - f64::from(drift / batch.substep()) + push));
        }
        let matters = |term: &Term, bias: f64| term.bounds == Bounds::Free || term.impulse > 0.0 || bias > term.rate;
        let changes = biases.iter().filter(|&&(index, bias)| matters(&terms[index], bias));
        let miss = changes.map(|&(index, bias)| (bias - terms[index].bias).abs()).fold(0.0, f64::max);
        self.last_miss = miss as f32;
        if miss as f32 > 2.0 * self.miss + 1.0 || !miss.is_finite() {
            return 0.0;
        }
        self.miss = self.miss.min(miss as f32);
        biases.into_iter().for_each(|(index, bias)| terms[index].bias = bias);
        miss
    }

    /// Keeps the impulses, as forces.
    pub fn store(&self, joint: &mut Joint, terms: &[Term], step: f32) {
        let load = self.impulse(terms).map(|impulse| impulse * step.recip());
        joint.store(&self.start, load, terms.iter().map(|term| term.impulse as f32 * step.recip()));
        joint.peaks = load.map(Vec3A::length);
    }
}
