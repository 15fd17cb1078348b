//! Predicted contacts: continuous collision between moving bodies, and for jointed ones.
//!
//! A fast pair is swept along its present velocities. If it strikes, it gets the manifold that it will have
//! then, and the solver lets the gap close and no more. Unlike a speculative contact, a near miss gets none.

use glam::Vec3A;

use super::{BodyAndFrame, PairTest, TestOutput, parameters};
use crate::physics::body::PREDICTION_SHARE;
use crate::physics::collision::contacts::AxisHint;
use crate::physics::collision::contacts::manifold::Manifold;
use crate::physics::collision::shapes::{SWEEP_DEPTH, Sweep};
use crate::physics::math::Transform;
use crate::physics::shape::Shape;

/// A predicted manifold is not needed if its normal's dot product with a present one's is above this: 0.8 degrees.
const SAME_NORMAL: f32 = 0.9999;
/// A body that flies this many of its radii in a step would be spun faster than a step can follow.
const BULLET_RADII: f32 = 4.0;

/// The second body's move in this step as the first sees it, if their impact is to be predicted.
/// A lone body and an obstacle are left to the sweep after the solve.
#[inline]
pub(super) fn relative_move((a, frame_a): BodyAndFrame, (b, frame_b): BodyAndFrame, time_step: f32) -> Option<Vec3A> {
    if !(frame_a.fast | frame_b.fast) || !(frame_a.is_dynamic() || b.jointed) {
        return None;
    }
    // A bounce from deep inside would be pushed out as well, and gain energy.
    let may_sink = frame_a.is_dynamic() && a.restitution.max(b.restitution) == 0.0;
    let least =
        if may_sink { PREDICTION_SHARE * frame_a.thickness.min(frame_b.thickness) } else { 0.5 * frame_b.margin() };
    let travel = (b.velocity.linear() - a.velocity.linear()) * time_step;
    (travel.length_squared() > least * least).then(|| frame_a.rotation.conjugate() * travel)
}

/// A pair whose impact is to be predicted, and what its test at the present pose found.
pub(super) struct Prediction<'a> {
    pub bodies: [BodyAndFrame<'a>; 2],
    pub view: &'a Transform,
    pub travel: Vec3A,
    pub separation: f32,
    /// Where its manifolds begin in the results.
    pub first_manifold: usize,
}

impl Prediction<'_> {
    fn view_at(&self, share: f32) -> Transform {
        Transform { translation: self.view.translation + self.travel * share, ..*self.view }
    }

    /// The placement of a shape that is at `offset` from the second body's origin.
    fn placement(&self, share: f32, offset: Vec3A) -> Transform {
        let placement = self.bodies[0].0.shape_view(self.bodies[1].0, &self.view_at(share));
        Transform { translation: placement.translation + offset, ..placement }
    }

    fn time_of_impact(&self, shape: &Shape, offset: Vec3A) -> Option<f32> {
        let sweep = Sweep::straight(SWEEP_DEPTH.min(0.1 * self.bodies[1].1.thickness), (-self.separation).max(0.0));
        sweep.time_of_impact(&self.bodies[0].0.collider, shape, &|share| self.placement(share, offset), 1.0)
    }
}

impl PairTest<'_> {
    pub(super) fn predict(&self, prediction: &Prediction, results: &mut TestOutput) {
        let [(a, _), (b, frame_b)] = prediction.bodies;
        let reach = prediction.travel.length();
        let single_piece = a.collider.convex().and(b.collider.convex()).is_some();
        if single_piece && prediction.separation > reach {
            return;
        }
        let touching = single_piece && results.manifolds.len() > prediction.first_manifold;
        let outer = if touching { Some(0.0) } else { prediction.time_of_impact(&b.collider, Vec3A::ZERO) };
        let Some(outer) = outer else { return };

        // A strike on a corner could spin the body right through, so the ball inside it is held too.
        let ball = Shape::Sphere { radius: 0.9 * frame_b.thickness };
        let center = prediction.view.rotation * b.collider_center;
        let is_bullet = reach > BULLET_RADII * frame_b.radius;
        let has_corners = (is_bullet || b.collider.convex().is_some()) && !matches!(b.collider, Shape::Sphere { .. });
        let inner =
            (has_corners && reach > frame_b.thickness).then(|| prediction.time_of_impact(&ball, center)).flatten();
        if let Some(inner) = inner.filter(|_| is_bullet) {
            results.manifolds.truncate(prediction.first_manifold);
            return self.add_impact(prediction, (&ball, center), [inner, outer], results);
        }
        if !touching {
            self.add_impact(prediction, (&b.collider, Vec3A::ZERO), [outer; 2], results);
        }
        if let Some(inner) = inner {
            self.add_impact(prediction, (&ball, center), [inner; 2], results);
        }
    }

    /// Adds the manifolds that a shape in the second body has after a share of the step, but set to touch at `stop`.
    fn add_impact(
        &self,
        prediction: &Prediction,
        (shape, offset): (&Shape, Vec3A),
        [share, stop]: [f32; 2],
        results: &mut TestOutput,
    ) {
        let [(a, _), second] = prediction.bodies;
        let TestOutput { manifolds, composite, .. } = results;
        let first = prediction.first_manifold;
        let existing = first..if *shape == second.0.collider { manifolds.len() } else { first };
        let placement = prediction.placement(share, offset);
        let margins = [second.1.margin(); 2];
        self.collide([&a.collider, shape], &placement, margins, &mut AxisHint::default(), composite, |local| {
            let differs = |old: &Manifold| old.pair_normal(prediction.view).dot(local.normal) < SAME_NORMAL;
            if manifolds[existing.clone()].iter().all(differs) {
                local.points_mut().iter_mut().for_each(|point| point.position += offset);
                let parameters = parameters(a, second, local, 0.0);
                manifolds.push(Manifold::new(local, second.0, &prediction.view_at(stop), parameters));
            }
        });
    }
}
