//! A manifold as terms: one for each point, a disc for sliding, one for twisting and a disc for rolling.

use super::term::{Bounds, Term, halves};
use super::{PUSH_SHARE, SLOP_SHARE};
use crate::physics::collision::{ContactParameters, Manifold, WorldPoint};
use crate::physics::constraint::{ContactConstraint, MAX_PUSH_SPEED};
use crate::physics::math::Spatial;

pub(super) struct ContactTerms {
    points: usize,
    friction: f64,
    rolling_lever: f64,
    /// Each point's distance from where friction acts.
    levers: [f32; 4],
}

impl ContactTerms {
    /// Appends the terms of a contact.
    pub fn new(contact: &ContactConstraint, velocities: &[Spatial], step: f32, terms: &mut Vec<Term>) -> Self {
        let ContactConstraint { manifold, frames: [a, b], normal, .. } = *contact;
        let slop = SLOP_SHARE * a.margin().min(b.margin());
        for row in contact.normal_rows(slop) {
            // A point this near counts as touching, so that rounding cannot rock a body between its corners.
            let closing = if row.error > 0.1 * slop { row.error / step } else { 0.0 };
            let depth = if row.error < -slop { -row.error - 0.5 * slop } else { 0.0 };
            let (bias, push) = match row.bounce(velocities, closing, 0.0) {
                Some(speed) => (speed, 0.0),
                None => (-closing, (PUSH_SHARE * depth / step).min(MAX_PUSH_SPEED)),
            };
            terms.push(Term { bias: bias.into(), push: push.into(), ..Term::new(&row, Bounds::Push) });
        }

        let arms = contact.friction_arms();
        let lever = |point: &WorldPoint| normal.cross(point.arms[1] - arms[1]).length();
        let levers = std::array::from_fn(|index| contact.points.get(index).map_or(0.0, lever));
        let (u, v) = normal.any_orthonormal_pair();
        let scale = f64::from(a.radius.min(b.radius).powi(2));
        let slide =
            |axis, bounds| Term::new(&contact.sliding_row(arms, axis, manifold.friction_force.dot(axis), 0..0), bounds);
        let turn = |axis, bounds| Term {
            scale,
            ..Term::new(&contact.turning_row(axis, manifold.friction_torque.dot(axis), 0..0), bounds)
        };
        terms.extend([slide(u, Bounds::Disc(0.0)), slide(v, Bounds::InDisc), turn(normal, Bounds::Within(0.0))]);
        let ContactParameters { friction, rolling_lever, .. } = manifold.parameters;
        if rolling_lever > 0.0 {
            terms.extend([turn(u, Bounds::Disc(0.0)), turn(v, Bounds::InDisc)]);
        }
        Self { points: contact.points.len(), friction: friction.into(), rolling_lever: rolling_lever.into(), levers }
    }

    /// Bounds friction by the points' present impulses. Returns their sum, and how much sliding friction that changes.
    pub fn bound_friction(&self, terms: &mut [Term]) -> (f64, f64) {
        let (points, friction) = terms.split_at_mut(self.points);
        let load: f64 = points.iter().map(|point| point.impulse).sum();
        let twist: f64 = points.iter().zip(self.levers).map(|(point, lever)| point.impulse * f64::from(lever)).sum();
        let used = friction[0].impulse.hypot(friction[1].impulse);
        let radius = self.friction * load;
        let wanted =
            if friction[0].hessian_weight < 1.0 { friction[0].trial(0.0).hypot(friction[1].trial(0.0)) } else { used };
        friction[0].bounds = Bounds::Disc(radius);
        friction[2].bounds = Bounds::Within(self.friction * twist + self.rolling_lever * load);
        if let Some(roll) = friction.get_mut(3) {
            roll.bounds = Bounds::Disc(self.rolling_lever * load);
        }
        (load, (wanted.min(radius) - used).abs())
    }

    /// Keeps the impulses, as forces.
    pub fn store(&self, manifold: &mut Manifold, terms: &[Term], step: f32) {
        let (points, friction) = terms.split_at(self.points);
        let force = |term: &Term| term.impulse as f32 * step.recip();
        let sum =
            |terms: &[Term], half: usize| terms.iter().map(|term| halves(&term.jacobian[1])[half] * force(term)).sum();
        manifold.normal_forces.iter_mut().zip(points).for_each(|(stored, point)| *stored = force(point));
        manifold.friction_force = sum(&friction[..2], 0);
        manifold.friction_torque = sum(&friction[2..], 1);
        manifold.solver_state = glam::Vec3A::ZERO;
    }
}
