//! Loads a bundle from its manifolds at the start of a step, and stores its impulses at the end.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::ContactBundle;
use crate::physics::collision::{Manifold, UNUSED_SEPARATION};
use crate::physics::constraint::{Softness, surface_slip};
use crate::physics::math::{
    Extremes, MAX_LANES, Real, Rows, WideQuat, WideSymmetric, WideVec3, gather, inverse_or_zero, splat,
};
use crate::physics::solver::batch::Constraints;
use crate::physics::solver::wide::bodies::{BundleSlots, Corrections, WideBody, WideSpatial};
use crate::physics::solver::wide::context::Context;

/// A lean of up to this many radians is a stack's bending, and more is a fall.
const MAX_IGNORED_LEAN: f32 = 0.03;
/// A preload may exceed the force by this share, so that a tremor does not wear it away, and what has sunk rises gently.
const PRELOAD_MARGIN: f32 = 0.1;
/// In a refined structure it rises to this share of the slop, or a wall would stay short, and bent, at every course.
const RESTING_DEPTH: f32 = 0.1;
/// An overlap there closes by no more than this many slops in a step.
const PARTING_SLOPS: f32 = 4.0;

impl<S: Simd> ContactBundle<S> {
    /// Fills the bundle from up to one manifold for each lane.
    #[inline(always)]
    pub fn prepare(&mut self, simd: S, contacts: &Constraints<Manifold>, softness: Softness, context: &Context) {
        let entries = contacts.entries();
        let mut manifolds = [&Manifold::EMPTY; MAX_LANES];
        let mut rotations = [[[0.0; 4]; 2]; MAX_LANES];
        let mut offsets_and_slops = [[0.0; 4]; MAX_LANES];
        self.count = 1;
        self.softness = softness;
        self.slots = BundleSlots::new(entries);
        for (lane, entry) in entries.iter().enumerate() {
            let [reference, incident] = context.problem.frames(entry);
            manifolds[lane] = contacts.get(lane);
            rotations[lane] = [reference.rotation.to_array(), incident.rotation.to_array()];
            offsets_and_slops[lane] =
                reference.offset_to(incident).extend(reference.slop().min(incident.slop())).to_array();
            self.count = self.count.max(entry.points());
        }
        let (normal, radius) = gather!(simd, |lane| manifolds[lane].normal);
        self.normal = normal.rotated(WideQuat::from_row(gather!(simd, |lane| rotations[lane][0])));
        self.tangent = self.normal.perpendicular();
        let (offset, slop) = gather!(simd, |lane| offsets_and_slops[lane]);
        let rotation = WideQuat::from_row(gather!(simd, |lane| rotations[lane][1]));
        let center = self.place_points(&manifolds, rotation, offset);
        let arm = center.plus(self.normal, -radius);
        self.bodies = [
            WideBody::new(simd, &self.slots, 0, context.bodies, arm + offset),
            WideBody::new(simd, &self.slots, 1, context.bodies, arm),
        ];
        if !context.is_rattle {
            self.ignore_lean(simd, &manifolds);
        }
        self.displacement = WideVec3::zero(simd);
        self.find_masses();

        let (WideVec3 { x: friction, y: restitution, z: rolling_lever }, _) =
            gather!(simd, |lane| manifolds[lane].parameters);
        let mut carried = None;
        if !context.problem.bodies.surfaced.is_empty() {
            let mut slips = [[0.0; 4]; MAX_LANES];
            for (slip, entry) in slips.iter_mut().zip(entries) {
                *slip = surface_slip(context.problem.bodies, entry.bodies).extend(0.0).to_array();
            }
            carried = Some(gather!(simd, |lane| slips[lane]).0);
        }
        self.friction.prepare(friction, rolling_lever, carried);
        self.friction.weigh(&self.bodies, self.basis(), &self.points[..self.count], context.friction_gain());

        let scale = splat(simd, context.warm_time);
        let (WideVec3 { x, y, z }, w) = gather!(simd, |lane| manifolds[lane].normal_forces);
        for (point, force) in self.points[..self.count].iter_mut().zip([x, y, z, w]) {
            point.accumulated_impulse = force * scale;
        }
        self.corrections = Corrections::none(simd);
        if context.is_rattle {
            self.preload(simd, &manifolds, [x, y, z, w], slop, context);
        }
        let (force, _) = gather!(simd, |lane| manifolds[lane].friction_force);
        let (torque, _) = gather!(simd, |lane| manifolds[lane].friction_torque);
        let total = WideSpatial { linear: force * scale, angular: torque * scale };
        self.friction.set_total(simd, total, self.basis(), &self.points[..self.count]);
        self.bouncy = restitution.simd_gt(0.0).any_true();
        if self.bouncy {
            self.prepare_bounce(simd, restitution, x + y + z + w, context);
        }
    }

    /// Takes in the inertias of bodies that have turned.
    #[inline(always)]
    pub fn reweigh(&mut self, simd: S, context: &Context) {
        for side in 0..2 {
            self.bodies[side] = WideBody::new(simd, &self.slots, side, context.bodies, self.bodies[side].arm);
        }
        self.find_masses();
        self.friction.weigh(&self.bodies, self.basis(), &self.points[..self.count], context.friction_gain());
    }

    /// Finds the points' separations and levers. Returns their centre, from the incident centre of mass.
    #[inline(always)]
    fn place_points(&mut self, manifolds: &[&Manifold], rotation: WideQuat<S>, offset: WideVec3<S>) -> WideVec3<S> {
        let simd = offset.x.token();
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
            let weight = separation.simd_lt(0.5 * UNUSED_SEPARATION).select(splat(simd, 1.0), zero);
            moment = moment.plus(arms[index] - arms[0], weight);
            weights += weight;
            (self.points[index].separation, self.points[index].preload) = (separation, zero);
        }
        let center = arms[0].plus(moment, weights.recip());
        let [first, second] = self.tangents();
        for (point, arm) in self.points[..self.count].iter_mut().zip(&arms) {
            point.lever = [(*arm - center).dot(second), (center - *arm).dot(first)];
        }
        center
    }

    /// Shifts each point by what it would sag under its preload. A balanced point gets the preload with which it carries
    /// its force just where it is, if it only touches. Any other preload falls with the force, and never rises.
    #[inline(always)]
    fn preload(&mut self, simd: S, manifolds: &[&Manifold], forces: [Real<S>; 4], slop: Real<S>, context: &Context) {
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        let give = context.duration * impulse_scale / (mass_scale * bias_rate);
        let (WideVec3 { x, y, z }, w) = gather!(simd, |lane| manifolds[lane].solver_state);
        let is_balanced = x.abs().simd_eq(Manifold::BALANCED.x);
        // A point that a manifold lacks has no state, however many points the other lanes have.
        let (earlier, zero) = ([x, y, z, w], splat(simd, 0.0));
        self.state = [zero; 4];
        self.allowed_depth = slop + slop;
        let parting_share = PARTING_SLOPS * context.problem.settings.rate as f32 / bias_rate;
        let depth = if context.floor > 0 { slop * RESTING_DEPTH } else { slop };
        for (index, point) in self.points[..self.count].iter_mut().enumerate() {
            let compliance = inverse_or_zero::<S>(point.effective_mass) * give;
            let sag = forces[index] * compliance;
            let most_gap = sag.simd_gt(0.0).select(slop, zero);
            let held = point
                .separation
                .at_most(most_gap)
                .at_least(-depth)
                .at_most(point.separation + depth + sag * PRELOAD_MARGIN);
            let kept = (earlier[index] * compliance).at_most(most_gap + sag * (1.0 + PRELOAD_MARGIN)).at_least(-slop);
            let shift = is_balanced.select(sag + held, kept).at_least(-slop);
            let is_used = point.separation.simd_lt(0.5 * UNUSED_SEPARATION);
            self.state[index] = is_used.select(shift * point.effective_mass * give.recip(), zero);
            // A structure's contacts are so stiff that an overlap would throw it apart.
            let gentle = point.separation + slop * parting_share + sag * (1.0 + PRELOAD_MARGIN);
            let shift = if context.floor > 0 { shift.at_most(gentle) } else { shift };
            // However large the preload, it pushes across no gap wider than the slop.
            let reach = shift.at_most(slop);
            (point.separation, point.preload) = (point.separation - reach, shift - reach);
        }
    }

    /// The soft contacts of `soft-step` let a tall stack bend, and its weight would then buckle it where a rigid one stands.
    /// So while two dynamic bodies rest face to face, their lever arms do not follow a slight lean.
    #[inline(always)]
    fn ignore_lean(&mut self, simd: S, manifolds: &[&Manifold]) {
        let zero = splat(simd, 0.0);
        self.state = [self.normal.x, self.normal.y, self.normal.z, zero];
        if self.count < 3 {
            return;
        }
        let (settled, _) = gather!(simd, |lane| manifolds[lane].solver_state);
        let shift = settled - self.normal;
        let ignored = shift.dot(shift).simd_lt(MAX_IGNORED_LEAN * MAX_IGNORED_LEAN)
            & self.points[2].separation.simd_lt(0.5 * UNUSED_SEPARATION)
            & self.bodies[0].inverse_mass.at_most(self.bodies[1].inverse_mass).simd_gt(0.0);
        let settled = WideVec3::select(ignored, settled, self.normal);
        self.state = [settled.x, settled.y, settled.z, zero];
        let back = self.normal.cross(settled - self.normal);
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

    /// Keeps the impulses, as forces, for the next step.
    #[inline(always)]
    pub fn store(&self, simd: S, mut manifolds: Constraints<Manifold>, context: &Context) {
        let scale = splat(simd, context.duration.recip());
        let mut forces = [splat(simd, 0.0); 4];
        for (force, point) in forces.iter_mut().zip(&self.points[..self.count]) {
            *force = point.accumulated_impulse * scale;
        }
        let WideSpatial { linear, angular } = self.friction.kept_total(simd, self.basis(), &self.points[..self.count]);
        let forces = Rows::<S>::new(forces);
        let linear = (linear * scale).rows();
        let angular = (angular * scale).rows();
        let states = Rows::<S>::new(self.state);
        for lane in 0..manifolds.entries().len() {
            let manifold = manifolds.get_mut(lane);
            if self.bouncy && self.bounce.restitution[lane] > 0.0 {
                manifold.note_loaded();
            }
            manifold.normal_forces = forces.get(lane);
            manifold.friction_force = linear.get_as(lane);
            manifold.friction_torque = angular.get_as(lane);
            manifold.solver_state = states.get_as(lane);
        }
    }
}
