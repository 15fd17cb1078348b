//! Predicted contacts: a fast pair is swept along its free paths, and if it strikes, it gets the manifold that it will
//! have then. The solver lets that gap close and no more. Unlike a speculative contact, a near miss gets none.

use glam::Vec3A;

use super::{BodyAndFrame, PairTest, TestOutput};
use crate::physics::collision::ccd::{may_reach, time_of_impact};
use crate::physics::collision::contacts::AxisHint;
use crate::physics::collision::contacts::manifold::Manifold;
use crate::physics::dynamics::Trajectory;
use crate::physics::math::Spatial;

/// A predicted manifold is not needed if its normal's dot product with a present one's is above this: 0.8 degrees.
const SAME_NORMAL: f32 = 0.9999;
/// Paths are followed for this many steps, since a sweep sees an impact only once it has sunk in a little.
const HORIZON: f32 = 1.25;
/// A body that turns more radians than this before it strikes is held at its centre, as a bullet is.
const MAX_STRAIGHT_TURN: f32 = 1.0;
/// A *bullet* closes this many of its radii in that time, or one if it also whirls.
const BULLET_RADII: f32 = 5.0;

impl PairTest<'_> {
    /// Whether the bodies could close more of a gap in this step than their margin covers.
    #[inline]
    pub(super) fn is_fast(&self, (a, frame_a): BodyAndFrame, (b, frame_b): BodyAndFrame) -> bool {
        // A first-order solver would bounce a body off an obstacle from across the gap, so it has the backstop instead.
        let is_predicted = || frame_a.is_dynamic() || b.jointed || self.settings.is_second_order();
        (frame_a.fast | frame_b.fast) && is_predicted() && {
            let time_step = self.settings.time_step();
            let [reach_a, swing_a] = a.reach_and_swing(frame_a, self.settings, self.bodies.activity);
            let [reach_b, swing_b] = b.reach_and_swing(frame_b, self.settings, self.bodies.activity);
            let fall = if frame_a.is_dynamic() { 0.0 } else { 0.5 * b.gravity(self.settings).length() * time_step };
            let travel = (a.velocity.linear().distance(b.velocity.linear()) + fall) * time_step + swing_a + swing_b;
            travel > if frame_a.is_dynamic() { reach_a.min(reach_b) } else { reach_b }
        }
    }

    /// The pair is at least `separation` apart, along `axis` if it has one. Its present manifolds begin at `first`.
    pub(super) fn predict(
        &self,
        pair: [u32; 2],
        separation: f32,
        axis: Option<Vec3A>,
        first: usize,
        results: &mut TestOutput,
    ) {
        // Bodies that are deep in each other are on their way out, and one more contact would only wedge them.
        if separation < -2.0 * self.bodies.get(pair[1]).1.margin() {
            return;
        }
        let time = HORIZON * self.settings.time_step();
        let mut paths = pair.map(|body| Trajectory {
            is_integrated: true,
            ..Trajectory::steady(body, self.bodies.get(body), time).of_outline()
        });
        let present = first..results.manifolds.len();
        if present.is_empty() && !paths[0].frame.is_dynamic() {
            let fall = Spatial::new(paths[1].body.gravity(self.settings) * (0.5 * time * time), Vec3A::ZERO);
            paths[1].displacement = paths[1].displacement + fall;
        }
        let [a, b] = &paths;
        for manifold in results.manifolds[present.clone()].iter_mut().filter(|manifold| is_bullet(manifold, a, b)) {
            manifold.gather_at_center([a.frame, b.frame]);
        }
        if a.body.collider.convex().and(b.body.collider.convex()).is_some() {
            let travel = a.displacement.linear() - b.displacement.linear();
            let closing =
                axis.map_or(travel.length(), |axis| (a.frame.rotation * axis.normalize_or(Vec3A::Y)).dot(travel));
            // Two convex shapes touch in one place at most.
            if !present.is_empty() || closing + a.angle() * a.swing_radius() + b.angle() * b.swing_radius() < separation
            {
                return;
            }
        } else if present.is_empty() && !may_reach(a, b) {
            return;
        }
        let Some(share) = time_of_impact(a, b, (-separation).max(0.0), 1.0) else { return };

        let later = paths.each_ref().map(|path| path.frame_at(share));
        let caches = results.caches.len();
        self.at(pair, (later.each_ref(), &later[0].view_of(&later[1])), &mut AxisHint::default(), results);
        results.caches.truncate(caches);
        let view = a.frame.view_of(b.frame);
        for index in (present.end..results.manifolds.len()).rev() {
            let turns = paths.each_ref().map(|path| path.displacement.angular() * share);
            let manifold = &mut results.manifolds[index];
            let touches = manifold.least_separation(later.each_ref()) < 0.0;
            let whirls = manifold.is_flat && !manifold.reversed && turns[1].length() > MAX_STRAIGHT_TURN;
            if whirls || is_bullet(manifold, a, b) {
                manifold.gather_at_center(later.each_ref());
            }
            manifold.backdate([a.frame, b.frame], later.each_ref(), turns);
            // A plane that the body is not in front of now is one that it will have passed, not struck.
            let strikes =
                touches && manifold.least_separation([a.frame, b.frame]) > separation.min(0.0) - b.frame.slop();
            let normal = manifold.pair_normal(&view);
            let is_known = |old: &Manifold| old.pair_normal(&view).dot(normal) > SAME_NORMAL;
            if !strikes || results.manifolds[present.clone()].iter().any(is_known) {
                results.manifolds.remove(index);
            }
        }
    }
}

/// Whether `b` strikes a face so fast that the spin from a blow on its corner would take it right through, since a
/// solver takes a turn as straight. Such a body is stopped at its centre. A whole solve finds the true contact.
fn is_bullet(manifold: &Manifold, a: &Trajectory, b: &Trajectory) -> bool {
    let closing = || manifold.world_normal(a.frame).dot(a.displacement.linear() - b.displacement.linear());
    let radii = if b.angle() > MAX_STRAIGHT_TURN { 1.0 } else { BULLET_RADII };
    manifold.is_flat && !manifold.reversed && b.swing_radius() > 0.0 && closing() > radii * b.frame.radius
}
