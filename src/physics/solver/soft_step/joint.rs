//! A bundle of joints of one layout, one in each SIMD lane, and the passes over it.
//!
//! ```text
//! Δλ = −cₘ K⁻¹ (J v + β C) − cᵢ λ       K = J M⁻¹ Jᵀ over the locked axes;  β, cₘ and cᵢ are the softness
//! ```
//!
//! So a joint's locked axes are solved as one block, and the relax pass has `β = cᵢ = 0` and `cₘ = 1`.
//! Each impulse on a free axis comes with the locked impulses that it calls for, so a motor feels a door's inertia
//! about its hinge, not about its centre.

use std::mem::offset_of;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{BundleSlots, WideBody, WidePair, WideSpatial, apply_impulse, relative};
use super::context::Context;
use super::drive::DriveBundle;
use super::joint_matrix::{Column, JointMatrix};
use crate::physics::constraint::{Axes, Joint, JointFrames, MAX_AXES, MAX_FREE_AXES, Softness};
use crate::physics::math::{MAX_LANES, Real, Rows, WideQuat, WideVec3, Width, gather, splat};
use crate::physics::memory::prefetch_bytes;
use crate::physics::solver::batch::Constraints;

/// However far a joint is torn open, it pulls no faster than this, in m/s or rad/s.
const MAX_PULL_SPEED: f32 = 100.0;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct JointBundle<S: Simd> {
    pub slots: BundleSlots,
    breakable: bool,
    bodies: [WideBody<S>; 2],
    /// What the warm start lacks because the joint has turned: a moment on each body, and a force.
    lag: [WideVec3<S>; 3],
    slack: [Real<S>; 2],
    /// The accumulated impulse of each axis.
    impulses: Column<S>,
    matrix: JointMatrix<S>,
    /// The arms, the offset between the anchors and the joint frames, as at the start of the step.
    first_arms: [WideVec3<S>; 2],
    first_offset: WideVec3<S>,
    first_frames: [WideQuat<S>; 2],
    twist: Real<S>,
    /// The largest squared linear and angular impulse.
    peaks: [Real<S>; 2],
    free: [DriveBundle<S>; MAX_FREE_AXES],
}

impl<S: Simd> JointBundle<S> {
    /// Fills the bundle from up to one joint for each lane.
    #[inline(always)]
    pub fn prepare(&mut self, simd: S, axes: Axes, stored: &Constraints<Joint>, context: &Context) {
        let entries = stored.entries();
        let mut joints = [&Joint::EMPTY; MAX_LANES];
        let mut rotations = [[[0.0, 0.0, 0.0, 1.0]; 2]; MAX_LANES];
        let mut offsets = [[0.0; 4]; MAX_LANES];
        (self.slots, self.breakable) = (BundleSlots::new(entries), false);
        for (lane, entry) in entries.iter().enumerate() {
            joints[lane] = stored.get(lane);
            let ([base, body], offset) = joints[lane].placement(entry.bodies, context.problem.bodies);
            (rotations[lane], offsets[lane]) = ([base.to_array(), body.to_array()], offset.extend(0.0).to_array());
            self.breakable |= entry.is_breakable();
        }
        for side in 0..2 {
            let rotation = WideQuat::from_row(gather!(simd, |lane| rotations[lane][side]));
            let arm;
            (arm, self.slack[side]) = gather!(simd, |lane| joints[lane].anchors[side]);
            self.first_arms[side] = arm.rotated(rotation);
            self.bodies[side] = WideBody::new(simd, &self.slots, side, context.bodies, self.first_arms[side]);
            if axes.has_angles {
                let frame = WideQuat::from_row(gather!(simd, |lane| *joints[lane].rotations[side].as_ref()));
                self.first_frames[side] = rotation.after(frame);
            }
        }
        self.first_offset = gather!(simd, |lane| offsets[lane]).0 + self.first_arms[1] - self.first_arms[0];
        let (linear, twist) = gather!(simd, |lane| joints[lane].last);
        let frames = JointFrames { offset: self.first_offset, rotations: self.first_frames, near_twist: twist };
        self.linearise(axes, &frames);

        let scale = splat(simd, context.warm_time);
        let wrench = WideSpatial { linear, angular: gather!(simd, |lane| joints[lane].torque).0 };
        for index in 0..axes.locked {
            self.impulses[index] = self.matrix.project(axes, index, &wrench) * scale;
        }
        for free in 0..axes.free().len() {
            self.impulses[axes.locked + free] = self.free[free].prepare(simd, &joints, free, scale);
        }
        self.lag = [WideVec3::zero(simd); 3];
        if self.breakable {
            self.peaks = [splat(simd, 0.0); 2];
        }
    }

    /// Applies the last step's impulses.
    #[inline(always)]
    pub fn warm_start(&self, axes: Axes, velocities: &mut WidePair<S>) {
        apply_impulse(&self.bodies, velocities, self.matrix.combine(axes, &self.impulses));
    }

    /// A later substep's warm start repeats what the joint did in the last. This adds what its turning has changed.
    #[inline(always)]
    pub fn finish_warm_start(&self, velocities: &mut WidePair<S>) {
        self.bodies[0].apply_at_center(&mut velocities[0], -self.lag[2], -self.lag[0]);
        self.bodies[1].apply_at_center(&mut velocities[1], self.lag[2], self.lag[1]);
    }

    #[inline(always)]
    fn linearise(&mut self, axes: Axes, frames: &JointFrames<S>) {
        if axes.slides {
            self.bodies[0].arm = self.bodies[0].arm + frames.offset;
        }
        self.matrix.linearise(axes, frames, &self.bodies);
        if let Some(index) = axes.winding {
            self.twist = self.matrix.values[index];
        }
    }

    /// The moment of the impulses so far on each body, and their force.
    #[inline(always)]
    fn applied(&self, axes: Axes) -> [WideVec3<S>; 3] {
        let WideSpatial { linear, angular } = self.matrix.combine(axes, &self.impulses);
        [angular.plus_cross(self.bodies[0].arm, linear), angular.plus_cross(self.bodies[1].arm, linear), linear]
    }

    /// Fetches what every layout needs of the bundle that lies after this one.
    #[inline(always)]
    pub fn prefetch_next(&self, to_follow: bool) {
        let next = std::ptr::from_ref(self).wrapping_add(1);
        prefetch_bytes(next, 0..offset_of!(Self, impulses) + 3 * size_of::<Real<S>>());
        prefetch_bytes(next, offset_of!(Self, matrix)..offset_of!(Self, matrix) + JointMatrix::<S>::PIN_BYTES);
        if to_follow {
            prefetch_bytes(next, offset_of!(Self, first_arms)..offset_of!(Self, first_frames));
        }
    }

    /// Linearises the joint again after the bodies have moved.
    #[inline(always)]
    pub fn follow(&mut self, simd: S, axes: Axes, moves: &WidePair<S>) {
        let before = self.applied(axes);
        let near_twist = if axes.winding.is_some() { self.twist } else { splat(simd, 0.0) };
        let mut frames = self.first_frames;
        let mut shifts = [moves[0].linear, moves[1].linear];
        for side in 0..2 {
            let turn = WideQuat::from_rotation_vector(moves[side].angular);
            self.bodies[side].arm = self.first_arms[side].rotated(turn);
            shifts[side] = shifts[side] + (self.bodies[side].arm - self.first_arms[side]);
            frames[side] = turn.after(frames[side]);
        }
        let offset = self.first_offset + (shifts[1] - shifts[0]);
        self.linearise(axes, &JointFrames { offset, rotations: frames, near_twist });
        let after = self.applied(axes);
        self.lag = [after[0] - before[0], after[1] - before[1], after[2] - before[2]];
    }

    /// With a softness this is the biased pass, and without one the relax pass.
    #[inline(always)]
    pub fn solve(&mut self, axes: Axes, softness: Option<Softness>, substep: f32, velocities: &mut WidePair<S>) {
        let simd = self.twist.token();
        let mut deltas = [splat(simd, 0.0); MAX_AXES];
        let motion = relative(&self.bodies, velocities);
        for index in 0..axes.locked {
            deltas[index] = -self.matrix.project(axes, index, &motion);
            if let Some(softness) = softness {
                let value = self.matrix.values[index];
                let error = value - S::clamp_abs(value, self.slack[usize::from(axes.all[index].is_angle())]);
                deltas[index] -= S::clamp_abs(error * softness.bias_rate, splat(simd, MAX_PULL_SPEED));
            }
        }
        self.matrix.solve_locked(axes, &mut deltas);
        if let Some(Softness { mass_scale, impulse_scale, .. }) = softness {
            for (delta, impulse) in deltas[..axes.locked].iter_mut().zip(&self.impulses) {
                *delta = *delta * mass_scale - *impulse * impulse_scale;
            }
        }
        self.apply(axes, &deltas, velocities);
        if self.free[..axes.free().len()].iter().any(DriveBundle::is_active) {
            self.solve_free(axes, softness, substep, velocities);
        }
        if self.breakable && softness.is_none() {
            let WideSpatial { linear, angular } = self.matrix.combine(axes, &self.impulses);
            self.peaks = [self.peaks[0].max(linear.dot(linear)), self.peaks[1].max(angular.dot(angular))];
        }
    }

    #[inline(always)]
    fn solve_free(&mut self, axes: Axes, softness: Option<Softness>, substep: f32, velocities: &mut WidePair<S>) {
        let motion = relative(&self.bodies, velocities);
        let mut deltas = [splat(self.twist.token(), 0.0); MAX_AXES];
        for index in axes.locked..axes.all.len() {
            let free = &mut self.free[index - axes.locked];
            if free.is_active() {
                let mut rate = self.matrix.project(axes, index, &motion);
                for (earlier, delta) in deltas.iter().enumerate().take(index).skip(axes.locked) {
                    rate = self.matrix.inverse_mass(index, earlier).mul_add(*delta, rate);
                }

                let value = self.matrix.values[index];
                let inverse_mass = self.matrix.inverse_mass(index, index);
                deltas[index] = free.solve([value, rate, inverse_mass], softness, substep);
            }
        }
        self.matrix.add_reactions(axes, &mut deltas);
        self.apply(axes, &deltas, velocities);
    }

    #[inline(always)]
    fn apply(&mut self, axes: Axes, deltas: &Column<S>, velocities: &mut WidePair<S>) {
        for (impulse, delta) in self.impulses[..axes.all.len()].iter_mut().zip(deltas) {
            *impulse += *delta;
        }
        apply_impulse(&self.bodies, velocities, self.matrix.combine(axes, deltas));
    }

    /// Keeps the impulses, as forces, for the next step.
    #[inline(always)]
    pub fn store(&self, simd: S, axes: Axes, mut joints: Constraints<Joint>, context: &Context) {
        let scale = splat(simd, context.inverse_substep);
        let WideSpatial { linear, angular } = self.matrix.combine(axes, &self.impulses);
        let WideVec3 { x, y, z } = linear.times(scale);
        let torques = angular.times(scale).rows();
        let forces = Rows::<S>::new([x, y, z, if axes.winding.is_some() { self.twist } else { splat(simd, 0.0) }]);
        for lane in 0..joints.entries().len() {
            let joint = joints.get_mut(lane);
            joint.last = forces.get_as(lane);
            joint.torque = torques.get_as(lane);
            if self.breakable {
                joint.peaks = self.peaks.map(|peak| peak[lane].sqrt() * context.inverse_substep);
            }
            for (forces, free) in joint.drive_forces.iter_mut().zip(&self.free[..axes.free().len()]) {
                *forces = free.impulses.map(|impulse| impulse[lane] * context.inverse_substep);
            }
        }
    }
}
