//! The contact solve, for a bundle of manifolds with one in each SIMD lane. For each point in turn:
//!
//! ```text
//! s = s₀ + J Δx                                               s, s₀   its separation now, and as the step began
//! λ ← max(0, λ − m (J v + s / h))                    s > 0    λ       its accumulated impulse;  h   the substep
//! λ ← max(0, (1 − cᵢ) λ − cₘ m (J v + β (s − p)))    s ≤ 0    m       its effective mass, 1 / (J M⁻¹ Jᵀ)
//! ```
//!
//! `β`, `cₘ` and `cᵢ` are the [`Softness`], and `p` is the depth that stands for a preload, which `soft-step` lacks.
//! The relax pass uses the first line for all points, with `s` at least 0.
//!
//! All the points share a normal, so only three numbers about the bodies' relative motion matter to them: the
//! *normal motion*, which is the speed along the normal and the rates of tilt about the two tangents. The points are
//! solved against those three, and the bodies get one impulse for all of them.

mod bounce;
mod prepare;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{BundleSlots, Corrections, WideBody, WidePair, WideSpatial, apply_impulse, relative};
use super::contact_point::{ContactPoint, order};
use super::context::Context;
use super::friction::{Basis, Friction};
use crate::physics::constraint::{MAX_PUSH_SPEED, Softness};
use crate::physics::math::{Extremes, Real, WideSymmetric, WideVec3, splat};

/// Fields are in the order that the passes need them, so that lines which a bundle does not use stay unread.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct ContactBundle<S: Simd> {
    count: usize,
    pub bouncy: bool,
    softness: Softness,
    pub slots: BundleSlots,
    normal: WideVec3<S>,
    tangent: WideVec3<S>,
    pub bodies: [WideBody<S>; 2],
    pub corrections: Corrections<S>,
    /// `Δx`: the normal motion added up since the start of the step.
    displacement: WideVec3<S>,
    /// This turns an impulse and two moments into a change of the normal motion.
    inverse_mass: WideSymmetric<S>,
    points: [ContactPoint<S>; 4],
    friction: Friction<S>,
    /// The manifolds' `solver_state`.
    state: [Real<S>; 4],
    /// How deep a point may be and count as having no error.
    allowed_depth: Real<S>,
    bounce: Bounce<S>,
}

#[derive(Clone, Copy)]
struct Bounce<S: Simd> {
    restitution: Real<S>,
    /// The true normal motion at the start of the step.
    approach: WideVec3<S>,
    /// What gravity and loads add to it in a substep.
    delta_v: WideVec3<S>,
    /// The speed that the load which it began with would take from it in a step.
    least_speed: Real<S>,
    /// Each point's largest impulse in the step.
    peaks: [Real<S>; 4],
    /// The impulses of the bounce itself, which the next step must not start from.
    impulses: [Real<S>; 4],
}

impl<S: Simd> ContactBundle<S> {
    /// The biased pass: overlaps push apart like stiff, heavily damped springs.
    #[inline(always)]
    pub fn solve(&mut self, simd: S, context: &Context, backwards: bool, velocities: &mut WidePair<S>) {
        let mut velocity = self.normal_motion(velocities);
        let mut total = WideVec3::zero(simd);
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        for index in order(self.count, backwards) {
            let point = &mut self.points[index];
            let separation = point.separation + point.jv(self.displacement);
            // A point that is still apart is rigid, and may close the gap but no more.
            let apart = separation.simd_gt(0.0);
            let bias = apart.select(
                separation * context.inverse_substep,
                (separation * bias_rate).at_least(-MAX_PUSH_SPEED) - point.preload * bias_rate,
            );
            let mass = apart.select(point.effective_mass, point.effective_mass * mass_scale);
            let kept = apart.select(point.accumulated_impulse, point.accumulated_impulse * (1.0 - impulse_scale));
            let impulse = (kept - mass * (point.jv(velocity) + bias)).at_least(0.0);
            let delta = impulse - std::mem::replace(&mut point.accumulated_impulse, impulse);
            velocity = velocity.plus(point.response(&self.inverse_mass), delta);
            point.add_to(&mut total, delta);
        }
        self.apply(velocities, total);
        // In `soft-step` friction waits for the other pass: reacting to push-out velocity topples its stacks.
        if context.is_rattle {
            self.solve_friction(simd, backwards, velocities);
        }
        self.note_peaks();
    }

    /// Takes in how far the bodies have moved since the start of the step.
    #[inline(always)]
    pub fn follow(&mut self, displacements: &WidePair<S>) {
        self.displacement = self.normal_motion(displacements);
    }

    /// The rigid pass, with friction. It takes back the speed that pushing apart added.
    #[inline(always)]
    pub fn relax(&mut self, simd: S, context: &Context, backwards: bool, velocities: &mut WidePair<S>) {
        let before = *velocities;
        let mut velocity = self.normal_motion(velocities);
        let mut total = WideVec3::zero(simd);
        for index in order(self.count, backwards) {
            let point = &mut self.points[index];
            let bias = (point.separation + point.jv(self.displacement)).at_least(0.0) * context.inverse_substep;
            let warm = point.accumulated_impulse;
            point.accumulated_impulse = (warm - point.effective_mass * (point.jv(velocity) + bias)).at_least(0.0);
            let delta = point.accumulated_impulse - warm;
            velocity = velocity.plus(point.response(&self.inverse_mass), delta);
            point.add_to(&mut total, delta);
        }
        self.apply(velocities, total);
        self.solve_friction(simd, backwards && context.is_rattle, velocities);
        self.corrections.note(&before, velocities);
        self.note_peaks();
    }

    #[inline(always)]
    fn solve_friction(&mut self, simd: S, backwards: bool, velocities: &mut WidePair<S>) {
        let (basis, points) = (self.basis(), &self.points[..self.count]);
        if let Some(angular) = self.friction.solve_roll(velocities[1].angular - velocities[0].angular, points) {
            apply_impulse(&self.bodies, velocities, WideSpatial { linear: WideVec3::zero(simd), angular });
        }
        let impulse = self.friction.solve(relative(&self.bodies, velocities), basis, points, backwards);
        apply_impulse(&self.bodies, velocities, impulse);
    }

    /// How far each manifold is overlapping, in metres, and its normal force.
    #[inline(always)]
    pub fn error_and_force(&self, context: &Context) -> [Real<S>; 2] {
        let [mut least, mut impulse] = [splat(self.normal.x.token(), 0.0); 2];
        for point in &self.points[..self.count] {
            least = least.at_most(point.separation + point.jv(self.displacement) + self.allowed_depth);
            impulse += point.accumulated_impulse;
        }
        [-least, impulse * context.duration.recip()]
    }

    /// Applies the last step's impulses.
    #[inline(always)]
    pub fn warm_start(&self, simd: S, velocities: &mut WidePair<S>) {
        let mut total = WideVec3::zero(simd);
        for point in &self.points[..self.count] {
            point.add_to(&mut total, point.accumulated_impulse);
        }
        let tangents = self.tangents();
        let WideSpatial { linear, angular } =
            self.friction.total(simd, self.basis(), &self.points[..self.count], [splat(simd, 0.0); 2]);
        let angular = angular.plus(tangents[0], total.y).plus(tangents[1], total.z);
        apply_impulse(&self.bodies, velocities, WideSpatial { linear: linear.plus(self.normal, total.x), angular });
    }

    pub fn normal_impulse(&self, lane: usize) -> f32 {
        self.points[..self.count].iter().map(|point| point.accumulated_impulse[lane]).sum()
    }

    #[inline(always)]
    fn tangents(&self) -> [WideVec3<S>; 2] {
        [self.tangent, self.normal.cross(self.tangent)]
    }

    #[inline(always)]
    fn basis(&self) -> Basis<S> {
        [self.tangent, self.normal.cross(self.tangent), self.normal]
    }

    #[inline(always)]
    fn normal_motion(&self, velocities: &WidePair<S>) -> WideVec3<S> {
        let motion = relative(&self.bodies, velocities);
        let [first, second] = self.tangents();
        WideVec3 { x: motion.linear.dot(self.normal), y: motion.angular.dot(first), z: motion.angular.dot(second) }
    }

    #[inline(always)]
    fn apply(&self, velocities: &mut WidePair<S>, total: WideVec3<S>) {
        let [first, second] = self.tangents();
        let angular = (first * total.y).plus(second, total.z);
        apply_impulse(&self.bodies, velocities, WideSpatial { linear: self.normal * total.x, angular });
    }
}
