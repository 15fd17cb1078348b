//! A bundle of contact manifolds, one in each SIMD lane, and the passes over it.
//!
//! All the points of a manifold share a normal, so only three numbers about the bodies' relative
//! motion matter to them: the *opening*, which is the speed along the normal and the rates of tilt
//! about the two tangents. The points are solved against those three, and the bodies get one impulse.

use std::mem::offset_of;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{End, Lanes, Motion, push_apart, relative};
use super::friction::Friction;
use super::{Context, Slot};
use crate::physics::collision::{Manifold, UNUSED_GAP};
use crate::physics::constraint::{FRICTION_REACH, MAX_PUSH_SPEED, MIN_BOUNCE_SPEED, Softness};
use crate::physics::island::ConstraintRef;
use crate::physics::math::{
    MAX_LANES, Real, Rows, WideQuat, WideSymmetric, WideVec3, columns, gather, inverse_or_zero, splat,
};
use crate::physics::memory::prefetch_bytes;
use crate::physics::solver::batch::Twists;

/// In radians.
const MAX_IGNORED_LEAN: f32 = 0.03;
/// The points of a manifold are cheap to iterate, and a box that lands flat must bounce level.
const BOUNCE_SWEEPS: usize = 8;

#[derive(Clone, Copy)]
struct Point<S: Simd> {
    /// The point's Jacobian against the opening is `(1, lever[0], lever[1])`.
    lever: [Real<S>; 2],
    mass: Real<S>,
    /// At the start of the step.
    gap: Real<S>,
    impulse: Real<S>,
}

impl<S: Simd> Point<S> {
    #[inline(always)]
    fn measure(&self, opening: WideVec3<S>) -> Real<S> {
        opening.z.mul_add(self.lever[1], opening.y.mul_add(self.lever[0], opening.x))
    }

    /// The change of the opening for a unit impulse here.
    #[inline(always)]
    fn response(&self, mobility: &WideSymmetric<S>) -> WideVec3<S> {
        let [x, y, z] = mobility.columns();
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
pub(super) struct Contact<S: Simd> {
    count: usize,
    bouncy: bool,
    softness: Softness,
    lanes: Lanes,
    normal: WideVec3<S>,
    tangent: WideVec3<S>,
    ends: [End<S>; 2],
    /// How far the contact has opened since the start of the step.
    opened: WideVec3<S>,
    /// Turns an impulse and two moments into a change of the opening.
    mobility: WideSymmetric<S>,
    points: [Point<S>; 4],
    friction: Friction<S>,
    settled_normal: WideVec3<S>,
    bounce: Bounce<S>,
}

#[derive(Clone, Copy)]
struct Bounce<S: Simd> {
    restitution: Real<S>,
    /// The opening's true rate at the start of the step.
    approach: WideVec3<S>,
    /// What gravity and loads add to it in a substep.
    kick: WideVec3<S>,
    /// Each point's largest impulse in the step.
    peaks: [Real<S>; 4],
    /// The impulses of the bounce itself, which the next step must not start from.
    impulses: [Real<S>; 4],
}

impl<S: Simd> Contact<S> {
    pub fn empty(simd: S) -> Self {
        let (zero, none) = (splat(simd, 0.0), WideVec3::zero(simd));
        let matrix = WideSymmetric::new(none, none);
        Self {
            count: 0,
            bouncy: false,
            softness: Softness::default(),
            lanes: Lanes::default(),
            normal: none,
            tangent: none,
            ends: [End { arm: none, inverse_mass: zero, inverse_inertia: matrix }; 2],
            opened: none,
            mobility: matrix,
            points: [Point { lever: [zero; 2], mass: zero, gap: zero, impulse: zero }; 4],
            friction: Friction::empty(simd),
            settled_normal: none,
            bounce: Bounce { restitution: zero, approach: none, kick: none, peaks: [zero; 4], impulses: [zero; 4] },
        }
    }

    pub fn normal_impulse(&self, lane: usize) -> f32 {
        self.points[..self.count].iter().map(|point| point.impulse[lane]).sum()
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
    fn prefetch_next_points(&self) {
        self.prefetch_next(offset_of!(Self, opened), offset_of!(Self, points) + self.count * size_of::<Point<S>>());
    }

    #[inline(always)]
    fn tangents(&self) -> [WideVec3<S>; 2] {
        [self.tangent, self.normal.cross(self.tangent)]
    }

    #[inline(always)]
    fn opening(&self, motions: &[Motion<S>; 2]) -> WideVec3<S> {
        let motion = relative(&self.ends, motions);
        let [first, second] = self.tangents();
        WideVec3 { x: motion.linear.dot(self.normal), y: motion.angular.dot(first), z: motion.angular.dot(second) }
    }

    #[inline(always)]
    fn push(&self, motions: &mut [Motion<S>; 2], total: WideVec3<S>) {
        let [first, second] = self.tangents();
        push_apart(&self.ends, motions, self.normal * total.x, (first * total.y).plus(second, total.z));
    }

    /// Fills the bundle from up to one entry for each lane, and applies the last step's impulses.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        simd: S,
        entries: &[ConstraintRef],
        softness: Softness,
        context: &Context,
        velocities: &Twists,
    ) {
        let mut manifolds = [&Manifold::EMPTY; MAX_LANES];
        let mut rotations = [[[0.0; 4]; 2]; MAX_LANES];
        let mut offsets = [[0.0; 4]; MAX_LANES];
        (self.count, self.softness, self.lanes) = (1, softness, Lanes::new(entries));
        let frames = &context.batch.problem.bodies.frames;
        for (lane, entry) in entries.iter().enumerate() {
            let (reference, incident) = (&frames[entry.bodies[0] as usize], &frames[entry.bodies[1] as usize]);
            manifolds[lane] = context.batch.manifolds.get(entry);
            rotations[lane] = [reference.rotation.to_array(), incident.rotation.to_array()];
            offsets[lane] = reference.offset_to(incident).extend(0.0).to_array();
            self.count = self.count.max(entry.points());
        }
        let (normal, rounding) = gather!(simd, |lane| manifolds[lane].normal);
        self.normal = normal.rotated(WideQuat::from_row(gather!(simd, |lane| rotations[lane][0])));
        self.tangent = self.normal.perpendicular();
        let (offset, _) = gather!(simd, |lane| offsets[lane]);
        let center =
            self.place_points(simd, &manifolds, WideQuat::from_row(gather!(simd, |lane| rotations[lane][1])), offset);
        let arm = center.plus(self.normal, -rounding);
        self.ends = [
            End::new(simd, &self.lanes, 0, context.slots, arm + offset),
            End::new(simd, &self.lanes, 1, context.slots, arm),
        ];
        self.ignore_lean(simd, &manifolds);
        self.opened = WideVec3::zero(simd);
        self.find_masses();

        let (material, _) = gather!(simd, |lane| manifolds[lane].material);
        let tangents = self.tangents();
        self.friction.prepare(&self.ends, self.normal, tangents, &self.mobility, material.x, material.z);
        self.bouncy = material.y.simd_gt(0.0).any_true();
        if self.bouncy {
            self.prepare_bounce(simd, material.y, context.slots);
        }

        let scale = splat(simd, context.warm_start_time);
        let forces = columns(
            simd,
            #[inline(always)]
            |lane| &manifolds[lane].normal_forces,
        );
        let mut total = WideVec3::zero(simd);
        for (point, force) in self.points[..self.count].iter_mut().zip(forces) {
            point.impulse = force * scale;
            point.add_to(&mut total, point.impulse);
        }
        let (force, _) = gather!(simd, |lane| manifolds[lane].friction_force);
        let (torque, _) = gather!(simd, |lane| manifolds[lane].friction_torque);
        self.friction.set_impulses(force * scale, torque * scale, self.normal, tangents);
        let (linear, angular) = self.friction.impulses(self.normal, tangents);
        let angular = angular.plus(tangents[0], total.y).plus(tangents[1], total.z);
        let mut motions = self.lanes.read(simd, velocities);
        push_apart(&self.ends, &mut motions, linear.plus(self.normal, total.x), angular);
        self.lanes.write(&motions, velocities);
    }

    /// Finds the points' gaps and levers. Returns their centre, from the incident centre of mass.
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
            let gap = height - touching_height + arms[index].dot(self.normal);
            let nearness = gap.mul_add(-1.0 / FRICTION_REACH, 1.0).min(1.0).max(0.001);
            let weight = gap.simd_lt(0.5 * UNUSED_GAP).select(nearness, zero);
            (moment, weights) = (moment.plus(arms[index] - arms[0], weight), weights + weight);
            self.points[index].gap = gap;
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
        let (settled, _) = gather!(simd, |lane| manifolds[lane].settled_normal);
        let shift = settled - self.normal;
        let ignored = shift.dot(shift).simd_lt(MAX_IGNORED_LEAN * MAX_IGNORED_LEAN)
            & self.points[2].gap.simd_lt(0.5 * UNUSED_GAP)
            & self.ends[0].inverse_mass.min(self.ends[1].inverse_mass).simd_gt(0.0);
        self.settled_normal = WideVec3::select(ignored, settled, self.normal);
        let back = self.normal.cross(self.settled_normal - self.normal);
        for end in &mut self.ends {
            end.arm = end.arm.plus_cross(back, end.arm);
        }
    }

    #[inline(always)]
    fn find_masses(&mut self) {
        let [a, b] = &self.ends;
        let [first, second] = self.tangents();
        let (lever_a, lever_b) = (a.arm.cross(self.normal), b.arm.cross(self.normal));
        let (spin_a, spin_b) = (a.inverse_inertia.times(lever_a), b.inverse_inertia.times(lever_b));
        let both = a.inverse_inertia.plus(&b.inverse_inertia);
        let about_first = both.times(first);
        self.mobility = WideSymmetric {
            xx: a.inverse_mass + b.inverse_mass + lever_a.dot(spin_a) + lever_b.dot(spin_b),
            xy: first.dot(spin_a + spin_b),
            xz: second.dot(spin_a + spin_b),
            yy: first.dot(about_first),
            yz: second.dot(about_first),
            zz: second.dot(both.times(second)),
        };
        for point in &mut self.points[..self.count] {
            point.mass = inverse_or_zero::<S>(point.measure(point.response(&self.mobility)));
        }
    }

    /// The biased pass: overlaps push apart like stiff, heavily damped springs.
    #[inline(always)]
    pub fn solve(&mut self, simd: S, context: &Context, velocities: &Twists) {
        self.prefetch_next(0, offset_of!(Self, opened));
        let mut motions = self.lanes.read(simd, velocities);
        let mut opening = self.opening(&motions);
        let mut total = WideVec3::zero(simd);
        self.prefetch_next_points();
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        for point in &mut self.points[..self.count] {
            let gap = point.gap + point.measure(self.opened);
            // A point that is still apart is rigid, and may close its gap but no more.
            let apart = gap.simd_gt(0.0);
            let bias = apart.select(gap * context.inverse_substep, (gap * bias_rate).max(-MAX_PUSH_SPEED));
            let mass = apart.select(point.mass, point.mass * mass_scale);
            let kept = apart.select(point.impulse, point.impulse * (1.0 - impulse_scale));
            let impulse = (-mass).mul_add(point.measure(opening) + bias, kept).max(0.0);
            let change = impulse - std::mem::replace(&mut point.impulse, impulse);
            opening = opening.plus(point.response(&self.mobility), change);
            point.add_to(&mut total, change);
        }
        self.push(&mut motions, total);
        self.lanes.write(&motions, velocities);
        self.note_peaks();
    }

    /// The pass after the move: takes back the speed that pushing apart added, then applies friction.
    #[inline(always)]
    pub fn relax(&mut self, simd: S, context: &Context, velocities: &Twists, displacements: &Twists) {
        self.prefetch_next(0, offset_of!(Self, opened));
        self.opened = self.opening(&self.lanes.gather(
            simd,
            #[inline(always)]
            |slot| displacements.get(slot),
        ));
        let mut motions = self.lanes.read(simd, velocities);
        let mut opening = self.opening(&motions);
        let mut total = WideVec3::zero(simd);
        self.prefetch_next_points();
        let (mut load, mut twist_load) = (splat(simd, 0.0), splat(simd, 0.0));
        for point in &mut self.points[..self.count] {
            let bias = (point.gap + point.measure(self.opened)).max(0.0) * context.inverse_substep;
            let impulse = (-point.mass).mul_add(point.measure(opening) + bias, point.impulse).max(0.0);
            let change = impulse - std::mem::replace(&mut point.impulse, impulse);
            opening = opening.plus(point.response(&self.mobility), change);
            point.add_to(&mut total, change);
            let [u, v] = point.lever;
            (load, twist_load) = (load + impulse, u.mul_add(u, v * v).sqrt().mul_add(impulse, twist_load));
        }
        self.push(&mut motions, total);
        self.prefetch_next(offset_of!(Self, friction), offset_of!(Self, friction) + Friction::<S>::SLIDING_BYTES);
        // Friction waits for this pass: reacting to push-out velocity topples tall stacks.
        let tangents = self.tangents();
        if let Some(angular) = self.friction.solve_roll(motions[1].angular - motions[0].angular, tangents, load) {
            push_apart(&self.ends, &mut motions, WideVec3::zero(simd), angular);
        }
        let (linear, angular) =
            self.friction.solve(relative(&self.ends, &motions), self.normal, tangents, load, twist_load);
        push_apart(&self.ends, &mut motions, linear, angular);
        self.lanes.write(&motions, velocities);
        self.note_peaks();
    }

    #[inline(always)]
    fn note_peaks(&mut self) {
        if self.bouncy {
            for (peak, point) in self.bounce.peaks.iter_mut().zip(&self.points[..self.count]) {
                *peak = peak.max(point.impulse);
            }
        }
    }

    #[inline(always)]
    fn prepare_bounce(&mut self, simd: S, restitution: Real<S>, slots: &[Slot]) {
        let kicked = self.opening(&self.lanes.gather(simd, |slot| &slots[slot as usize].unconstrained));
        let kick = self.opening(&self.lanes.gather(simd, |slot| &slots[slot as usize].drive.kick));
        // The integrator's velocity lags its position by half a substep.
        let approach = kicked.plus(kick, splat(simd, -0.5));
        self.bounce =
            Bounce { restitution, approach, kick, peaks: [splat(simd, 0.0); 4], impulses: [splat(simd, 0.0); 4] };
    }

    /// The last pass: sends off the points that struck in this step.
    ///
    /// Their speed comes from the energy that they arrived with, allowing for the height at which the
    /// step began and ended. So a bounce is the same wherever in the step the impact falls.
    #[inline(always)]
    pub fn bounce(&mut self, simd: S, context: &Context, velocities: &Twists) {
        let Bounce { restitution, approach, kick, peaks, .. } = self.bounce;
        let zero = splat(simd, 0.0);
        let mut targets = [zero; 4];
        let mut any_struck = zero.simd_gt(0.0);
        // One height for all the points, or the least tilt would grow with every bounce.
        let (mut first_gap, mut last_gap) = (splat(simd, UNUSED_GAP), splat(simd, UNUSED_GAP));
        for point in &self.points[..self.count] {
            (first_gap, last_gap) = (first_gap.min(point.gap), last_gap.min(point.gap + point.measure(self.opened)));
        }
        for (index, point) in self.points[..self.count].iter().enumerate() {
            let (speed, kick) = (-point.measure(approach), point.measure(kick));
            let gap = point.gap + point.measure(self.opened);
            let pull = kick * (-2.0 * context.inverse_substep);
            let energy = restitution * restitution * speed.mul_add(speed, pull * first_gap) - pull * last_gap;
            let struck = speed.simd_gt(MIN_BOUNCE_SPEED) & peaks[index].simd_gt(0.0) & restitution.simd_gt(0.0);
            targets[index] =
                struck.select(kick.mul_add(-0.5, energy.max(0.0).sqrt()), -gap.max(0.0) * context.inverse_substep);
            any_struck |= struck;
        }
        if !any_struck.any_true() {
            return;
        }
        let mut motions = self.lanes.read(simd, velocities);
        let mut opening = self.opening(&motions);
        let mut total = WideVec3::zero(simd);
        for _ in 0..BOUNCE_SWEEPS {
            for (index, point) in self.points[..self.count].iter().enumerate() {
                let mass = any_struck.select(point.mass, zero);
                let before = self.bounce.impulses[index];
                let impulse = mass.mul_add(targets[index] - point.measure(opening), before).max(0.0);
                opening = opening.plus(point.response(&self.mobility), impulse - before);
                point.add_to(&mut total, impulse - before);
                self.bounce.impulses[index] = impulse;
            }
        }
        self.push(&mut motions, total);
        self.lanes.write(&motions, velocities);
    }

    /// Keeps the impulses, as forces, for the next step.
    #[inline(always)]
    pub fn store(&self, simd: S, entries: &[ConstraintRef], context: &Context) {
        let scale = splat(simd, context.inverse_substep);
        let mut forces = [splat(simd, 0.0); 4];
        for (force, point) in forces.iter_mut().zip(&self.points[..self.count]) {
            *force = point.impulse * scale;
        }
        let (linear, angular) = self.friction.impulses(self.normal, self.tangents());
        let forces = Rows::<S>::new(forces);
        let linear = (linear * scale).rows();
        let angular = (angular * scale).rows();
        let settled_normals = self.settled_normal.rows();
        for (lane, entry) in entries.iter().enumerate() {
            context.batch.manifolds.update(
                entry,
                #[inline(always)]
                |manifold| {
                    (manifold.normal_forces, manifold.settled_normal) = (forces.get(lane), settled_normals.get(lane));
                    (manifold.friction_force, manifold.friction_torque) = (linear.get(lane), angular.get(lane));
                },
            );
        }
    }
}
