//! A joint as terms: one for each locked gauge, then one for each motor, spring and limit.
//!
//! The forces act along the directions at the start of the step, and the gauges must hold at its end,
//! along the bodies' true arcs. That is the SHAKE method, and it keeps a pendulum's energy.

use glam::Vec3A;

use super::row::{Bounds, Term, halves};
use super::{PUSH_SHARE, SLOP_SHARE};
use crate::physics::body::CONTACT_MARGIN;
use crate::physics::collision::xyz;
use crate::physics::constraint::{Axis, AxisValue, JointFrames, JointLayout, MOTOR, SPRING, sign_of};
use crate::physics::dynamics::InverseMass;
use crate::physics::island::ConstraintRef;
use crate::physics::math::{Scalar, Spatial};
use crate::physics::solver::Batch;

/// A lock's stiffness over a contact's. It has no bounds to hunt for, so it costs nothing to be stiff.
const LOCK_SCALE: f64 = 100.0;
/// The share of a lock's last impulse that it starts from. Rounding would wind up a redundant joint.
const LOCK_MEMORY: f32 = 0.99;
/// In metres or radians.
const SLOP: f32 = SLOP_SHARE * CONTACT_MARGIN;

pub(super) struct Joint {
    pub entry: ConstraintRef,
    layout: JointLayout,
    pub arms: [Vec3A; 2],
    start: JointFrames<Scalar>,
    /// The nearest that an aim has come to its goal. If the next is much worse, the bodies turn too fast to follow.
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

impl Joint {
    /// Appends its terms, which start from the joint's forces over `warm_time`.
    pub fn new(
        batch: &Batch,
        (entry, layout): (&ConstraintRef, JointLayout),
        inertias: [InverseMass; 2],
        warm_time: f32,
        terms: &mut Vec<Term>,
    ) -> Self {
        let joint = batch.joints.get(entry);
        let step = batch.substep();
        let (start, arms) = joint.stance_for_rows(layout, entry.bodies, batch.problem.bodies, [Spatial::ZERO; 2]);

        let dynamic = (0..2).filter(|&side| inertias[side].inverse_mass > 0.0);
        let reach = dynamic
            .map(|side| arms[side].length() + batch.problem.bodies.get(entry.bodies[side]).1.radius)
            .fold(0.0, f32::max);
        let term = |gauge: Axis, sign: f32, bounds| {
            let AxisValue { value, direction } = start.read(gauge);
            let [linear, angular] = gauge.split(Vec3A::from(direction) * sign);
            let scale = if gauge.is_angle() { reach * reach } else { 1.0 }.into();
            let response = |side: usize| inertias[side].response(arms[side], linear, angular);
            let mobility: f32 = (0..2)
                .map(|side| response(side).at(arms[side]).dot(linear) + response(side).angular().dot(angular))
                .sum();
            (value, mobility, Term { scale, ..Term::new(arms, linear, angular, bounds, 0.0) })
        };
        let started = |term: Term, impulse: f32| Term { anchor: impulse.into(), impulse: impulse.into(), ..term };

        let (gauges, locked) = layout.gauges();
        for &gauge in &gauges[..locked] {
            let (value, _, term) = term(gauge, 1.0, Bounds::Free);
            let force =
                xyz(if gauge.is_angle() { joint.torque } else { joint.force }).dot(start.read(gauge).direction.into());
            let push = (-pushed(value, joint.slack(gauge)) / step).into();
            terms.push(started(Term { push, scale: LOCK_SCALE * term.scale, ..term }, force * warm_time * LOCK_MEMORY));
        }
        for (free, place) in joint.acting(layout) {
            let law = &joint.laws[free];
            let sign = sign_of(place);
            let (value, mobility, term) = term(gauges[locked + free], sign, Bounds::Push);
            let term = started(term, joint.law_forces[free][place] * sign * warm_time);
            terms.push(match place {
                MOTOR => Term {
                    bounds: Bounds::Within((law.max_force * step).into()),
                    target: law.motor_speed(value, mobility, step).into(),
                    ..term
                },
                SPRING => {
                    let (pull, drag) = law.spring_impulse(value, mobility, step);
                    Term { bounds: Bounds::Free, anchor: pull.into(), stiffness: drag.into(), scale: 0.0, ..term }
                }
                _ => {
                    let gap = (value - law.limits[usize::from(sign < 0.0)]) * sign;
                    let share = if batch.problem.ties[entry.id as usize].loose > 0 { 1.0 / PUSH_SHARE } else { 1.0 };
                    Term {
                        target: (-gap.max(0.0) / step).into(),
                        push: (-share * pushed(gap.min(0.0), 0.0) / step).into(),
                        ..term
                    }
                }
            });
        }
        if layout == JointLayout::Distance {
            let (u, v) = Vec3A::from(start.read(Axis::Length).direction).normalize_or(Vec3A::Y).any_orthonormal_pair();
            terms.extend(
                [u, v].map(|axis| Term { scale: 0.0, ..Term::new(arms, axis, Vec3A::ZERO, Bounds::Free, 0.0) }),
            );
        }
        Self { entry: *entry, layout, arms, start, miss: f32::MAX, last_miss: 0.0 }
    }

    /// A distance joint's length, and its last two terms, which steady it sideways under tension.
    pub fn sideways<'a>(&self, terms: &'a mut [Term]) -> Option<(f32, &'a mut [Term; 2])> {
        let length = self.start.read(Axis::Length).value;
        terms.last_chunk_mut().filter(|_| self.layout == JointLayout::Distance).map(|terms| (length, terms))
    }

    /// The linear and angular impulse on the body, at its anchor.
    pub fn impulse(&self, terms: &[Term]) -> [Vec3A; 2] {
        let parts = terms.iter().map(|term| halves(&term.jacobian[1]).map(|half| half * term.impulse as f32));
        let [linear, moment] = parts.fold([Vec3A::ZERO; 2], |sum, part| [sum[0] + part[0], sum[1] + part[1]]);
        [linear, moment - self.arms[1].cross(linear)]
    }

    /// Corrects the targets by what the bodies' true `moves` leave undone. Returns the largest correction.
    pub fn aim(&mut self, batch: &Batch, moves: [Spatial; 2], pushing: bool, terms: &mut [Term]) -> f64 {
        let joint = batch.joints.get(&self.entry);
        let step = batch.substep();
        let (gauges, locked) = self.layout.gauges();
        let end = joint.stance(self.entry.bodies, batch.problem.bodies, moves).0;
        // As vectors, because the base's axes turn.
        let mut drifts = [Vec3A::ZERO; 2];
        for &gauge in &gauges[..locked] {
            let [before, after] = [self.start, end].map(|stance| stance.read(gauge));
            drifts[usize::from(gauge.is_angle())] += Vec3A::from(after.direction) * (after.value - before.value);
        }
        let mut targets = arrayvec::ArrayVec::<(usize, f64), 12>::new();
        for (index, &gauge) in gauges[..locked].iter().enumerate() {
            let drift = drifts[usize::from(gauge.is_angle())].dot(self.start.read(gauge).direction.into());
            targets.push((index, terms[index].rate - f64::from(drift / step)));
        }
        for (index, (free, place)) in
            (locked..).zip(joint.acting(self.layout)).filter(|(_, (_, place))| ![MOTOR, SPRING].contains(place))
        {
            let sign = sign_of(place);
            let limits = joint.laws[free].limits;
            let [before, after] = [self.start, end]
                .map(|stance| (stance.read(gauges[locked + free]).value - limits[usize::from(sign < 0.0)]) * sign);
            targets.push((index, terms[index].rate - f64::from((after - before.min(0.0)) / step)));
        }
        targets.iter_mut().filter(|_| pushing).for_each(|(index, target)| *target += terms[*index].push);
        let matters =
            |term: &Term, target: f64| term.bounds == Bounds::Free || term.impulse > 0.0 || target > term.rate;
        let changes = targets.iter().filter(|&&(index, target)| matters(&terms[index], target));
        let miss = changes.map(|&(index, target)| (target - terms[index].target).abs()).fold(0.0, f64::max);
        self.last_miss = miss as f32;
        if miss as f32 > 2.0 * self.miss + 1.0 || !miss.is_finite() {
            return 0.0;
        }
        self.miss = self.miss.min(miss as f32);
        targets.into_iter().for_each(|(index, target)| terms[index].target = target);
        miss
    }

    /// Keeps the impulses, as forces.
    pub fn store(&self, batch: &Batch, terms: &[Term]) {
        let rate = batch.substep().recip();
        let [force, torque] = self.impulse(terms).map(|impulse| impulse * rate);
        batch.joints.update(&self.entry, |joint| {
            for ((free, place), term) in { *joint }.acting(self.layout).zip(&terms[self.layout.gauges().1..]) {
                joint.law_forces[free][place] = term.impulse as f32 * sign_of(place) * rate;
            }
            let twist = if self.layout == JointLayout::Hinge { self.start.read(Axis::Twist).value } else { 0.0 };
            (joint.force, joint.torque) = (force.extend(twist).to_array(), torque.extend(0.0).to_array());
            joint.peaks = [force.length(), torque.length()];
        });
    }
}
