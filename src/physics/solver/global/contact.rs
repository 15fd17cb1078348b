//! A manifold as terms: one for each point, a disc for sliding, one for twisting and a disc for rolling.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::row::{Bounds, Term, halves};
use super::{PUSH_SHARE, SLOP_SHARE};
use crate::physics::collision::xyz;
use crate::physics::constraint::{FRICTION_REACH, MAX_PUSH_SPEED, MIN_BOUNCE_SPEED};
use crate::physics::island::ConstraintRef;
use crate::physics::math::Spatial;
use crate::physics::solver::Batch;

pub(super) struct Contact {
    pub entry: ConstraintRef,
    friction: f64,
    roll_lever: f64,
    /// Each point's distance from where friction acts.
    levers: [f32; 4],
}

impl Contact {
    /// Appends its terms, which start from the manifold's forces over `warm_time`.
    pub fn new(
        batch: &Batch,
        entry: &ConstraintRef,
        velocities: &[Spatial],
        warm_time: f32,
        terms: &mut Vec<Term>,
    ) -> Self {
        let manifold = batch.manifolds.get(entry);
        let [a, b] = entry.bodies.map(|body| batch.problem.bodies.get(body).1);
        let points: ArrayVec<_, 4> = manifold.placed(a, b).collect();
        let [friction, restitution, roll_lever, _] = manifold.material;
        let normal = points[0].normal;
        let step = batch.substep();
        let slop = SLOP_SHARE * a.margin().min(b.margin());
        let [first, second] = entry.slots.map(|slot| velocities[slot as usize]);
        let mut center = Vec3A::ZERO;
        let mut weights = 0.0;
        for (point, force) in points.iter().zip(manifold.normal_forces) {
            let approach = normal.dot(first.at(point.arms[0]) - second.at(point.arms[1]));
            // A point this near counts as touching, so that rounding cannot rock a body between its corners.
            let closing = if point.gap > 0.1 * slop { point.gap / step } else { 0.0 };
            let bounces = restitution > 0.0 && approach > MIN_BOUNCE_SPEED.max(closing);
            let depth = if point.gap < -slop { -point.gap - 0.5 * slop } else { 0.0 };
            terms.push(Term {
                target: if bounces { restitution * approach } else { -closing }.into(),
                push: if bounces { 0.0 } else { (PUSH_SHARE * depth / step).min(MAX_PUSH_SPEED) }.into(),
                ..Term::new(point.arms, normal, Vec3A::ZERO, Bounds::Push, force * warm_time)
            });
            let weight = (1.0 - point.gap / FRICTION_REACH).clamp(0.001, 1.0);
            (center, weights) = (center + (point.arms[1] - points[0].arms[1]) * weight, weights + weight);
        }

        let arms = points[0].arms.map(|arm| arm + center / weights);
        let mut levers = [0.0; 4];
        levers
            .iter_mut()
            .zip(&points)
            .for_each(|(lever, point)| *lever = normal.cross(point.arms[1] - arms[1]).length());
        let (force, torque) = (xyz(manifold.friction_force) * warm_time, xyz(manifold.friction_torque) * warm_time);
        let (u, v) = normal.any_orthonormal_pair();
        let scale = f64::from(a.radius.min(b.radius).powi(2));
        let slide = |axis: Vec3A, bounds| Term::new(arms, axis, Vec3A::ZERO, bounds, force.dot(axis));
        let turn = |axis: Vec3A, bounds| Term { scale, ..Term::new(arms, Vec3A::ZERO, axis, bounds, torque.dot(axis)) };
        terms.extend([slide(u, Bounds::Disc(0.0)), slide(v, Bounds::InDisc), turn(normal, Bounds::Within(0.0))]);
        if roll_lever > 0.0 {
            terms.extend([turn(u, Bounds::Disc(0.0)), turn(v, Bounds::InDisc)]);
        }
        Self { entry: *entry, friction: friction.into(), roll_lever: roll_lever.into(), levers }
    }

    /// Bounds friction by the points' present impulses. Returns their sum, and how much sliding friction that changes.
    pub fn bound_friction(&self, terms: &mut [Term]) -> (f64, f64) {
        let (points, friction) = terms.split_at_mut(self.entry.points());
        let load: f64 = points.iter().map(|point| point.impulse).sum();
        let twist: f64 = points.iter().zip(self.levers).map(|(point, lever)| point.impulse * f64::from(lever)).sum();
        let used = friction[0].impulse.hypot(friction[1].impulse);
        let radius = self.friction * load;
        let wanted =
            if friction[0].firmness < 1.0 { friction[0].trial(0.0).hypot(friction[1].trial(0.0)) } else { used };
        friction[0].bounds = Bounds::Disc(radius);
        friction[2].bounds = Bounds::Within(self.friction * twist + self.roll_lever * load);
        if let Some(roll) = friction.get_mut(3) {
            roll.bounds = Bounds::Disc(self.roll_lever * load);
        }
        (load, (wanted.min(radius) - used).abs())
    }

    /// Keeps the impulses, as forces.
    pub fn store(&self, batch: &Batch, terms: &[Term]) {
        let (points, friction) = terms.split_at(self.entry.points());
        let rate = batch.substep().recip();
        let sum = |terms: &[Term], half: usize| -> Vec3A {
            terms.iter().map(|term| halves(&term.jacobian[1])[half] * (term.impulse as f32 * rate)).sum()
        };
        batch.manifolds.update(&self.entry, |manifold| {
            manifold
                .normal_forces
                .iter_mut()
                .zip(points)
                .for_each(|(force, point)| *force = point.impulse as f32 * rate);
            [manifold.friction_force, manifold.friction_torque] =
                Spatial::new(sum(&friction[..2], 0), sum(&friction[2..], 1)).0;
            manifold.settled_normal = [0.0; 4];
        });
    }
}
