//! Loads a bundle from its manifolds at the start of a step, and stores its impulses at the end.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::ContactBundle;
use crate::physics::collision::{Manifold, UNUSED_SEPARATION};
use crate::physics::constraint::{Softness, friction_weight};
use crate::physics::math::{MAX_LANES, Rows, WideQuat, WideSymmetric, WideVec3, gather, inverse_or_zero, splat};
use crate::physics::solver::batch::Constraints;
use crate::physics::solver::soft_step::bodies::{BundleSlots, WideBody, WideSpatial};
use crate::physics::solver::soft_step::context::Context;

/// A lean of up to this many radians is a stack's bending, and more is a fall.
const MAX_IGNORED_LEAN: f32 = 0.03;

impl<S: Simd> ContactBundle<S> {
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
        let rotation = WideQuat::from_row(gather!(simd, |lane| rotations[lane][1]));
        let center = self.place_points(&manifolds, rotation, offset);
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
        let (WideVec3 { x, y, z }, w) = gather!(simd, |lane| manifolds[lane].normal_forces);
        for (point, force) in self.points[..self.count].iter_mut().zip([x, y, z, w]) {
            point.accumulated_impulse = force * scale;
        }
        let (force, _) = gather!(simd, |lane| manifolds[lane].friction_force);
        let (torque, _) = gather!(simd, |lane| manifolds[lane].friction_torque);
        self.friction.set_impulses(
            WideSpatial { linear: force * scale, angular: torque * scale },
            self.normal,
            tangents,
        );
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
            let weight = separation.simd_lt(0.5 * UNUSED_SEPARATION).select(friction_weight::<S>(separation), zero);
            moment = moment.plus(arms[index] - arms[0], weight);
            weights += weight;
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

    /// Keeps the impulses, as forces, for the next step.
    #[inline(always)]
    pub fn store(&self, simd: S, mut manifolds: Constraints<Manifold>, context: &Context) {
        let scale = splat(simd, context.inverse_substep);
        let mut forces = [splat(simd, 0.0); 4];
        for (force, point) in forces.iter_mut().zip(&self.points[..self.count]) {
            *force = point.accumulated_impulse * scale;
        }
        let WideSpatial { linear, angular } = self.friction.impulses(self.normal, self.tangents());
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
