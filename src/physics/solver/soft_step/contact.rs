//! The contact solve, for a bundle of manifolds with one in each SIMD lane. For each point in turn:
//!
//! ```text
//! s = s₀ + J Δx                                         s, s₀   its separation now, and at the start of the step
//! λ ← max(0, λ − m (J v + s / h))              s > 0    λ       its accumulated impulse;  h   the substep
//! λ ← max(0, (1 − cᵢ) λ − cₘ m (J v + β s))    s ≤ 0    m       its effective mass, 1 / (J M⁻¹ Jᵀ)
//! ```
//!
//! `β`, `cₘ` and `cᵢ` are the [`Softness`]. The relax pass uses the first line for all points, with `s` at least 0.
//!
//! All the points share a normal, so only three numbers about the bodies' relative motion matter to them: the
//! *normal motion*, which is the speed along the normal and the rates of tilt about the two tangents. The points are
//! solved against those three, and the bodies get one impulse for all of them.

use std::mem::offset_of;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{BodyData, BundleSlots, WideBody, WideSpatial, apply_impulse, relative};
use super::context::Context;
use super::friction::Friction;
use crate::physics::collision::{Manifold, UNUSED_SEPARATION};
use crate::physics::constraint::{MAX_PUSH_SPEED, MIN_BOUNCE_SPEED, Softness, friction_weight, parting_speed};
use crate::physics::math::{
    MAX_LANES, Real, Rows, WideQuat, WideSymmetric, WideVec3, columns, gather, inverse_or_zero, splat,
};
use crate::physics::memory::prefetch_bytes;
use crate::physics::solver::batch::Constraints;

/// A lean of up to this many radians is a stack's bending, and more is a fall.
const MAX_IGNORED_LEAN: f32 = 0.03;
/// The points of a manifold are cheap to iterate, and a box that lands flat must bounce level.
const BOUNCE_SWEEPS: usize = 8;

#[derive(Clone, Copy)]
struct ContactPoint<S: Simd> {
    /// The point's Jacobian against the normal motion is `(1, lever[0], lever[1])`.
    lever: [Real<S>; 2],
    effective_mass: Real<S>,
    /// `s₀`
    separation: Real<S>,
    accumulated_impulse: Real<S>,
}

impl<S: Simd> ContactPoint<S> {
    #[inline(always)]
    fn jv(&self, velocity: WideVec3<S>) -> Real<S> {
        velocity.z.mul_add(self.lever[1], velocity.y.mul_add(self.lever[0], velocity.x))
    }

    /// The change of the normal motion for a unit impulse here.
    #[inline(always)]
    fn response(&self, inverse_mass: &WideSymmetric<S>) -> WideVec3<S> {
        let [x, y, z] = inverse_mass.columns();
        x.plus(y, self.lever[0]).plus(z, self.lever[1])
    }

    /// Adds an impulse here to a manifold's total impulse and moments.
    #[inline(always)]
    fn add_to(&self, total: &mut WideVec3<S>, impulse: Real<S>) {
        let (y, z) = (self.lever[0].mul_add(impulse, total.y), self.lever[1].mul_add(impulse, total.z));
        *total = WideVec3 { x: total.x + impulse, y, z };
    }
}

/// Fields are in the order that the passes need them, so that lines which a bundle does not use stay unread.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct ContactBundle<S: Simd> {
    count: usize,
    bouncy: bool,
    softness: Softness,
    pub slots: BundleSlots,
    normal: WideVec3<S>,
    tangent: WideVec3<S>,
    bodies: [WideBody<S>; 2],
    /// `Δx`: the normal motion added up since the start of the step.
    displacement: WideVec3<S>,
    /// This turns an impulse and two moments into a change of the normal motion.
    inverse_mass: WideSymmetric<S>,
    points: [ContactPoint<S>; 4],
    friction: Friction<S>,
    settled_normal: WideVec3<S>,
    bounce: Bounce<S>,
}

#[derive(Clone, Copy)]
struct Bounce<S: Simd> {
    restitution: Real<S>,
    /// The true normal motion at the start of the step.
    approach: WideVec3<S>,
    /// What gravity and loads add to it in a substep.
    delta_v: WideVec3<S>,
    /// Each point's largest impulse in the step.
    peaks: [Real<S>; 4],
    /// The impulses of the bounce itself, which the next step must not start from.
    impulses: [Real<S>; 4],
}

impl<S: Simd> ContactBundle<S> {
    pub fn empty(simd: S) -> Self {
        let zero = splat(simd, 0.0);
        let none = WideVec3::zero(simd);
        let matrix = WideSymmetric::new(none, none);
        Self {
            count: 0,
            bouncy: false,
            softness: Softness::default(),
            slots: BundleSlots::default(),
            normal: none,
            tangent: none,
            bodies: [WideBody { arm: none, inverse_mass: zero, inverse_inertia: matrix }; 2],
            displacement: none,
            inverse_mass: matrix,
            points: [ContactPoint {
                lever: [zero; 2],
                effective_mass: zero,
                separation: zero,
                accumulated_impulse: zero,
            }; 4],
            friction: Friction::empty(simd),
            settled_normal: none,
            bounce: Bounce { restitution: zero, approach: none, delta_v: none, peaks: [zero; 4], impulses: [zero; 4] },
        }
    }

    pub fn normal_impulse(&self, lane: usize) -> f32 {
        self.points[..self.count].iter().map(|point| point.accumulated_impulse[lane]).sum()
    }

    pub fn is_bouncy(&self) -> bool {
        self.bouncy
    }

    /// Bundles lie end to end, and the next most likely has as many points.
    #[inline(always)]
    fn prefetch_next(&self, from: usize, to: usize) {
        prefetch_bytes(std::ptr::from_ref(self).wrapping_add(1), from..to);
    }

    #[inline(always)]
    pub fn prefetch_next_header(&self) {
        self.prefetch_next(0, offset_of!(Self, displacement));
    }

    #[inline(always)]
    fn prefetch_next_points(&self) {
        self.prefetch_next(
            offset_of!(Self, displacement),
            offset_of!(Self, points) + self.count * size_of::<ContactPoint<S>>(),
        );
    }

    #[inline(always)]
    fn tangents(&self) -> [WideVec3<S>; 2] {
        [self.tangent, self.normal.cross(self.tangent)]
    }

    #[inline(always)]
    fn normal_motion(&self, velocities: &[WideSpatial<S>; 2]) -> WideVec3<S> {
        let motion = relative(&self.bodies, velocities);
        let [first, second] = self.tangents();
        WideVec3 { x: motion.linear.dot(self.normal), y: motion.angular.dot(first), z: motion.angular.dot(second) }
    }

    #[inline(always)]
    fn apply(&self, velocities: &mut [WideSpatial<S>; 2], total: WideVec3<S>) {
        let [first, second] = self.tangents();
        apply_impulse(&self.bodies, velocities, self.normal * total.x, (first * total.y).plus(second, total.z));
    }

    /// Fills the bundle from up to one manifold for each lane.
    #[inline(always)]
    pub fn prepare(&mut self, simd: S, contacts: &Constraints<Manifold>, softness: Softness, context: &Context) {
        let entries = contacts.entries();
        let mut manifolds = [&Manifold::EMPTY; MAX_LANES];
        let mut rotations = [[[0.0; 4]; 2]; MAX_LANES];
        let mut offsets = [[0.0; 4]; MAX_LANES];
        self.count = 1;
        self.softness = softness;
        self.slots = BundleSlots::new(entries);
        for (lane, entry) in entries.iter().enumerate() {
            let [reference, incident] = context.problem.frames(entry);
            manifolds[lane] = contacts.get(lane);
            rotations[lane] = [reference.rotation.to_array(), incident.rotation.to_array()];
            offsets[lane] = reference.offset_to(incident).extend(0.0).to_array();
            self.count = self.count.max(entry.points());
        }
        let (normal, radius) = gather!(simd, |lane| manifolds[lane].normal);
        self.normal = normal.rotated(WideQuat::from_row(gather!(simd, |lane| rotations[lane][0])));
        self.tangent = self.normal.perpendicular();
        let (offset, _) = gather!(simd, |lane| offsets[lane]);
        let center =
            self.place_points(simd, &manifolds, WideQuat::from_row(gather!(simd, |lane| rotations[lane][1])), offset);
        let arm = center.plus(self.normal, -radius);
        self.bodies = [
            WideBody::new(simd, &self.slots, 0, context.bodies, arm + offset),
            WideBody::new(simd, &self.slots, 1, context.bodies, arm),
        ];
        self.ignore_lean(simd, &manifolds);
        self.displacement = WideVec3::zero(simd);
        self.find_masses();

        let (WideVec3 { x: friction, y: restitution, z: rolling_lever }, _) =
            gather!(simd, |lane| manifolds[lane].parameters);
        let tangents = self.tangents();
        self.friction.prepare(&self.bodies, self.normal, tangents, &self.inverse_mass, friction, rolling_lever);
        self.bouncy = restitution.simd_gt(0.0).any_true();
        if self.bouncy {
            self.prepare_bounce(simd, restitution, context.bodies);
        }

        let scale = splat(simd, context.warm_time);
        let forces = columns(
            simd,
            #[inline(always)]
            |lane| &manifolds[lane].normal_forces,
        );
        for (point, force) in self.points[..self.count].iter_mut().zip(forces) {
            point.accumulated_impulse = force * scale;
        }
        let (force, _) = gather!(simd, |lane| manifolds[lane].friction_force);
        let (torque, _) = gather!(simd, |lane| manifolds[lane].friction_torque);
        self.friction.set_impulses(force * scale, torque * scale, self.normal, tangents);
    }

    /// Applies the last step's impulses.
    #[inline(always)]
    pub fn warm_start(&self, simd: S, velocities: &mut [WideSpatial<S>; 2]) {
        let mut total = WideVec3::zero(simd);
        for point in &self.points[..self.count] {
            point.add_to(&mut total, point.accumulated_impulse);
        }
        let tangents = self.tangents();
        let (linear, angular) = self.friction.impulses(self.normal, tangents);
        let angular = angular.plus(tangents[0], total.y).plus(tangents[1], total.z);
        apply_impulse(&self.bodies, velocities, linear.plus(self.normal, total.x), angular);
    }

    /// Finds the points' separations and levers. Returns their centre, from the incident centre of mass.
    #[inline(always)]
    fn place_points(
        &mut self,
        simd: S,
        manifolds: &[&Manifold],
        rotation: WideQuat<S>,
        offset: WideVec3<S>,
    ) -> WideVec3<S> {
        let zero = splat(simd, 0.0);
        let height = offset.dot(self.normal);
        let mut arms = [WideVec3::zero(simd); 4];
        // Summed from the first point, so that a lone point is exactly the centre.
        let mut moment = WideVec3::zero(simd);
        let mut weights = splat(simd, f32::MIN_POSITIVE);
        for index in 0..self.count {
            let (local, touching_height) = gather!(simd, |lane| manifolds[lane].points[index]);
            arms[index] = local.rotated(rotation);
            let separation = height - touching_height + arms[index].dot(self.normal);
            let weight = separation.simd_lt(0.5 * UNUSED_SEPARATION).select(friction_weight::<S>(separation), zero);
            (moment, weights) = (moment.plus(arms[index] - arms[0], weight), weights + weight);
            self.points[index].separation = separation;
        }
        let center = arms[0].plus(moment, weights.recip());
        let [first, second] = self.tangents();
        for (point, arm) in self.points[..self.count].iter_mut().zip(&arms) {
            point.lever = [(*arm - center).dot(second), (center - *arm).dot(first)];
        }
        center
    }

    /// Soft contacts let a tall stack bend, and its weight would then buckle it where a rigid one stands.
    /// So while two dynamic bodies rest face to face, their lever arms do not follow a slight lean.
    #[inline(always)]
    fn ignore_lean(&mut self, simd: S, manifolds: &[&Manifold]) {
        self.settled_normal = self.normal;
        if self.count < 3 {
            return;
        }
        let (settled, _) = gather!(simd, |lane| manifolds[lane].solver_state);
        let shift = settled - self.normal;
        let ignored = shift.dot(shift).simd_lt(MAX_IGNORED_LEAN * MAX_IGNORED_LEAN)
            & self.points[2].separation.simd_lt(0.5 * UNUSED_SEPARATION)
            & self.bodies[0].inverse_mass.min(self.bodies[1].inverse_mass).simd_gt(0.0);
        self.settled_normal = WideVec3::select(ignored, settled, self.normal);
        let back = self.normal.cross(self.settled_normal - self.normal);
        for body in &mut self.bodies {
            body.arm = body.arm.plus_cross(back, body.arm);
        }
    }

    #[inline(always)]
    fn find_masses(&mut self) {
        let [a, b] = &self.bodies;
        let [first, second] = self.tangents();
        let (lever_a, lever_b) = (a.arm.cross(self.normal), b.arm.cross(self.normal));
        let (spin_a, spin_b) = (a.inverse_inertia.times(lever_a), b.inverse_inertia.times(lever_b));
        let both = a.inverse_inertia.plus(&b.inverse_inertia);
        let about_first = both.times(first);
        self.inverse_mass = WideSymmetric {
            xx: a.inverse_mass + b.inverse_mass + lever_a.dot(spin_a) + lever_b.dot(spin_b),
            xy: first.dot(spin_a + spin_b),
            xz: second.dot(spin_a + spin_b),
            yy: first.dot(about_first),
            yz: second.dot(about_first),
            zz: second.dot(both.times(second)),
        };
        for point in &mut self.points[..self.count] {
            point.effective_mass = inverse_or_zero::<S>(point.jv(point.response(&self.inverse_mass)));
        }
    }

    /// The biased pass: overlaps push apart like stiff, heavily damped springs.
    #[inline(always)]
    pub fn solve(&mut self, simd: S, context: &Context, velocities: &mut [WideSpatial<S>; 2]) {
        let mut velocity = self.normal_motion(velocities);
        let mut total = WideVec3::zero(simd);
        self.prefetch_next_points();
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        for point in &mut self.points[..self.count] {
            let separation = point.separation + point.jv(self.displacement);
            // A point that is still apart is rigid, and may close its separation but no more.
            let apart = separation.simd_gt(0.0);
            let bias =
                apart.select(separation * context.inverse_substep, (separation * bias_rate).max(-MAX_PUSH_SPEED));
            let mass = apart.select(point.effective_mass, point.effective_mass * mass_scale);
            let kept = apart.select(point.accumulated_impulse, point.accumulated_impulse * (1.0 - impulse_scale));
            let impulse = (-mass).mul_add(point.jv(velocity) + bias, kept).max(0.0);
            let delta = impulse - std::mem::replace(&mut point.accumulated_impulse, impulse);
            velocity = velocity.plus(point.response(&self.inverse_mass), delta);
            point.add_to(&mut total, delta);
        }
        self.apply(velocities, total);
        self.note_peaks();
    }

    /// Takes in how far the bodies have moved since the start of the step.
    #[inline(always)]
    pub fn follow(&mut self, displacements: &[WideSpatial<S>; 2]) {
        self.displacement = self.normal_motion(displacements);
    }

    /// The pass after the move: takes back the speed that pushing apart added, then applies friction.
    #[inline(always)]
    pub fn relax(&mut self, simd: S, context: &Context, velocities: &mut [WideSpatial<S>; 2]) {
        let mut velocity = self.normal_motion(velocities);
        let mut total = WideVec3::zero(simd);
        self.prefetch_next_points();
        let (mut load, mut twist_load) = (splat(simd, 0.0), splat(simd, 0.0));
        for point in &mut self.points[..self.count] {
            let bias = (point.separation + point.jv(self.displacement)).max(0.0) * context.inverse_substep;
            let impulse =
                (-point.effective_mass).mul_add(point.jv(velocity) + bias, point.accumulated_impulse).max(0.0);
            let delta = impulse - std::mem::replace(&mut point.accumulated_impulse, impulse);
            velocity = velocity.plus(point.response(&self.inverse_mass), delta);
            point.add_to(&mut total, delta);
            let [u, v] = point.lever;
            (load, twist_load) = (load + impulse, u.mul_add(u, v * v).sqrt().mul_add(impulse, twist_load));
        }
        self.apply(velocities, total);
        self.prefetch_next(offset_of!(Self, friction), offset_of!(Self, friction) + Friction::<S>::SLIDING_BYTES);
        // Friction waits for this pass: reacting to push-out velocity topples tall stacks.
        let tangents = self.tangents();
        if let Some(angular) = self.friction.solve_roll(velocities[1].angular - velocities[0].angular, tangents, load) {
            apply_impulse(&self.bodies, velocities, WideVec3::zero(simd), angular);
        }
        let (linear, angular) =
            self.friction.solve(relative(&self.bodies, velocities), self.normal, tangents, load, twist_load);
        apply_impulse(&self.bodies, velocities, linear, angular);
        self.note_peaks();
    }

    #[inline(always)]
    fn note_peaks(&mut self) {
        if self.bouncy {
            for (peak, point) in self.bounce.peaks.iter_mut().zip(&self.points[..self.count]) {
                *peak = peak.max(point.accumulated_impulse);
            }
        }
    }

    #[inline(always)]
    fn prepare_bounce(&mut self, simd: S, restitution: Real<S>, bodies: &[BodyData]) {
        let unconstrained = self.normal_motion(&self.slots.gather(simd, |slot| &bodies[slot].unconstrained));
        let delta_v = self.normal_motion(&self.slots.gather(simd, |slot| &bodies[slot].forces.delta_v));
        // The integrator's velocity lags its position by half a substep.
        let approach = unconstrained.plus(delta_v, splat(simd, -0.5));
        self.bounce =
            Bounce { restitution, approach, delta_v, peaks: [splat(simd, 0.0); 4], impulses: [splat(simd, 0.0); 4] };
    }

    /// If any point struck in this step: the speed that each is to part at, and the lanes that struck.
    #[inline(always)]
    pub fn rebound_speeds(&self, simd: S, context: &Context) -> Option<([Real<S>; 4], S::mask32s)> {
        if !self.bouncy {
            return None;
        }
        let Bounce { restitution, approach, delta_v, peaks, .. } = self.bounce;
        let zero = splat(simd, 0.0);
        let mut targets = [zero; 4];
        let mut any_struck = zero.simd_gt(0.0);
        // One height for all the points, or the least tilt would grow with every bounce.
        let (mut first_separation, mut last_separation) =
            (splat(simd, UNUSED_SEPARATION), splat(simd, UNUSED_SEPARATION));
        for point in &self.points[..self.count] {
            (first_separation, last_separation) = (
                first_separation.min(point.separation),
                last_separation.min(point.separation + point.jv(self.displacement)),
            );
        }
        for (index, point) in self.points[..self.count].iter().enumerate() {
            let (speed, delta_v) = (-point.jv(approach), point.jv(delta_v));
            let separation = point.separation + point.jv(self.displacement);
            let pull = delta_v * (-2.0 * context.inverse_substep);
            let parting = parting_speed::<S>(restitution, speed, pull, [first_separation, last_separation]);
            let struck = speed.simd_gt(MIN_BOUNCE_SPEED) & peaks[index].simd_gt(0.0) & restitution.simd_gt(0.0);
            targets[index] =
                struck.select(delta_v.mul_add(-0.5, parting), -separation.max(0.0) * context.inverse_substep);
            any_struck |= struck;
        }
        any_struck.any_true().then_some((targets, any_struck))
    }

    /// The last pass: sends off the points that struck.
    #[inline(always)]
    pub fn bounce(
        &mut self,
        simd: S,
        (targets, any_struck): &([Real<S>; 4], S::mask32s),
        velocities: &mut [WideSpatial<S>; 2],
    ) {
        let zero = splat(simd, 0.0);
        let mut velocity = self.normal_motion(velocities);
        let mut total = WideVec3::zero(simd);
        for _ in 0..BOUNCE_SWEEPS {
            for (index, point) in self.points[..self.count].iter().enumerate() {
                let mass = any_struck.select(point.effective_mass, zero);
                let before = self.bounce.impulses[index];
                let impulse = mass.mul_add(targets[index] - point.jv(velocity), before).max(0.0);
                velocity = velocity.plus(point.response(&self.inverse_mass), impulse - before);
                point.add_to(&mut total, impulse - before);
                self.bounce.impulses[index] = impulse;
            }
        }
        self.apply(velocities, total);
    }

    /// Keeps the impulses, as forces, for the next step.
    #[inline(always)]
    pub fn store(&self, simd: S, mut manifolds: Constraints<Manifold>, context: &Context) {
        let scale = splat(simd, context.inverse_substep);
        let mut forces = [splat(simd, 0.0); 4];
        for (force, point) in forces.iter_mut().zip(&self.points[..self.count]) {
            *force = point.accumulated_impulse * scale;
        }
        let (linear, angular) = self.friction.impulses(self.normal, self.tangents());
        let forces = Rows::<S>::new(forces);
        let linear = (linear * scale).rows();
        let angular = (angular * scale).rows();
        let settled_normals = self.settled_normal.rows();
        for lane in 0..manifolds.entries().len() {
            let manifold = manifolds.get_mut(lane);
            manifold.normal_forces = forces.get(lane);
            manifold.friction_force = linear.get_as(lane);
            manifold.friction_torque = angular.get_as(lane);
            manifold.solver_state = settled_normals.get_as(lane);
        }
    }
}
