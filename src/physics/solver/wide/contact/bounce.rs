//! Restitution, as a last pass over the points that struck during the step.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::{Bounce, ContactBundle};
use crate::physics::collision::UNUSED_SEPARATION;
use crate::physics::constraint::parting_speed;
use crate::physics::math::{Extremes, Real, WideVec3, splat};
use crate::physics::solver::wide::bodies::WidePair;
use crate::physics::solver::wide::context::Context;

/// The points of a manifold are cheap to iterate, and a box that lands flat must bounce level.
const BOUNCE_SWEEPS: usize = 8;

/// The share of a kick by which the integrator's velocity lags its position.
fn lag(context: &Context) -> f32 {
    if context.is_rattle { 0.0 } else { 0.5 }
}

impl<S: Simd> ContactBundle<S> {
    #[inline(always)]
    pub(super) fn prepare_bounce(&mut self, simd: S, restitution: Real<S>, force: Real<S>, context: &Context) {
        let bodies = context.bodies;
        let unconstrained = self.normal_motion(&self.slots.gather(simd, |slot| &bodies[slot].unconstrained));
        let delta_v = self.normal_motion(&self.slots.gather(simd, |slot| &bodies[slot].forces.delta_v));
        let approach = unconstrained.plus(delta_v, splat(simd, lag(context) - 1.0));
        let pressing = (force * self.inverse_mass.xx).at_least(delta_v.x * -context.duration.recip());
        let least_speed = pressing * context.problem.settings.time_step();
        let zeros = [splat(simd, 0.0); 4];
        self.bounce = Bounce { restitution, approach, delta_v, least_speed, peaks: zeros, impulses: zeros };
    }

    #[inline(always)]
    pub(super) fn note_peaks(&mut self) {
        if self.bouncy {
            for (peak, point) in self.bounce.peaks.iter_mut().zip(&self.points[..self.count]) {
                *peak = peak.at_least(point.accumulated_impulse);
            }
        }
    }

    /// If any point struck in this step: the speed that each is to part at, and the lanes that struck.
    #[inline(always)]
    pub fn rebound_speeds(&self, simd: S, context: &Context) -> Option<([Real<S>; 4], S::mask32s)> {
        if !self.bouncy {
            return None;
        }
        let Bounce { restitution, approach, delta_v, least_speed, peaks, .. } = self.bounce;
        let zero = splat(simd, 0.0);
        let mut targets = [zero; 4];
        let mut any_struck = zero.simd_gt(0.0);
        // One height for all the points, or the least tilt would grow with every bounce.
        let [mut before, mut after] = [splat(simd, UNUSED_SEPARATION); 2];
        for point in &self.points[..self.count] {
            before = before.at_most(point.separation);
            after = after.at_most(point.separation + point.jv(self.displacement));
        }
        for (index, point) in self.points[..self.count].iter().enumerate() {
            let speed = -point.jv(approach);
            let delta_v = point.jv(delta_v);
            let separation = point.separation + point.jv(self.displacement);
            let pull = delta_v * (-2.0 / context.duration);
            let parting = parting_speed::<S>(restitution, speed, pull, [before, after]);
            let struck = speed.simd_gt(least_speed) & peaks[index].simd_gt(0.0) & restitution.simd_gt(0.0);
            targets[index] =
                struck.select(parting - delta_v * lag(context), -separation.at_least(0.0) * context.inverse_substep);
            any_struck |= struck;
        }
        any_struck.any_true().then_some((targets, any_struck))
    }

    /// The last pass: sends off the points that struck.
    #[inline(always)]
    pub fn bounce(&mut self, simd: S, targets: &[Real<S>; 4], any_struck: S::mask32s, velocities: &mut WidePair<S>) {
        let zero = splat(simd, 0.0);
        let mut velocity = self.normal_motion(velocities);
        let mut total = WideVec3::zero(simd);
        for _ in 0..BOUNCE_SWEEPS {
            for (index, point) in self.points[..self.count].iter().enumerate() {
                let mass = any_struck.select(point.effective_mass, zero);
                let before = self.bounce.impulses[index];
                let impulse = (before + mass * (targets[index] - point.jv(velocity))).at_least(0.0);
                velocity = velocity.plus(point.response(&self.inverse_mass), impulse - before);
                point.add_to(&mut total, impulse - before);
                self.bounce.impulses[index] = impulse;
            }
        }
        self.apply(velocities, total);
    }
}
