//! A bundle of joints of one layout, one in each SIMD lane, and the passes over it.
//!
//! ```text
//! Δλ = −cₘ K⁻¹ (J v + β C) − cᵢ λ       K = J M⁻¹ Jᵀ over the locked axes;  β, cₘ and cᵢ are the softness
//! ```
//!
//! So a joint's locked axes are solved as one block, and the relax pass has `β = cᵢ = 0` and `cₘ = 1`.
//! Each impulse on a free axis comes with the locked impulses that it calls for, so a motor feels a door's inertia
//! about its hinge, not about its centre.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{BundleSlots, Corrections, WideBody, WidePair, WideSpatial, apply_impulse, relative};
use super::context::Context;
use super::drive::DriveBundle;
use super::joint_matrix::{Column, JointMatrix};
use crate::physics::constraint::{Axes, Axis, Joint, JointFrames, MAX_AXES, MAX_FREE_AXES, Softness};
use crate::physics::math::{Extremes, MAX_LANES, Portable, Real, Rows, WideQuat, WideVec3, Width, gather, splat};
use crate::physics::solver::batch::Constraints;
use crate::physics::solver::batch::Residual;

/// However far a joint is torn open, it pulls no faster than this, in m/s or rad/s.
const MAX_PULL_SPEED: f32 = 100.0;

/// What the warm start lacks because the joint has turned: a moment on each body, and a force.
pub(super) type Lag<S> = [WideVec3<S>; 3];

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct JointBundle<S: Simd> {
    pub slots: BundleSlots,
    breakable: bool,
    pub bodies: [WideBody<S>; 2],
    pub corrections: Corrections<S>,
    slack: [Real<S>; 2],
    /// The accumulated impulse of each axis.
    impulses: Column<S>,
    matrix: JointMatrix<S>,
    /// The arms, the offset between the anchors and the joint frames, as at the start of the step.
    first_arms: [WideVec3<S>; 2],
    first_offset: WideVec3<S>,
    first_frames: [WideQuat<S>; 2],
    twist: Real<S>,
    /// The largest squared force and torque, and the squares of those at which it breaks.
    peaks: [Real<S>; 2],
    strengths: [Real<S>; 2],
    free: [DriveBundle<S>; MAX_FREE_AXES],
    /// `soft-step` starts warm a pass after it has followed the joint, and keeps this meanwhile.
    pub lag: Lag<S>,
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
        if !context.is_rattle {
            self.lag = [WideVec3::zero(simd); 3];
        }
        self.corrections = Corrections::none(simd);
        if self.breakable {
            self.peaks = [splat(simd, 0.0); 2];
            for (kind, squares) in self.strengths.iter_mut().enumerate() {
                *squares =
                    Real::<S>::from_fn(simd, |lane| joints[lane].strengths[kind].squared().max(f32::MIN_POSITIVE));
            }
        }
    }

    /// Applies the last step's impulses.
    #[inline(always)]
    pub fn warm_start(&self, axes: Axes, velocities: &mut WidePair<S>) {
        apply_impulse(&self.bodies, velocities, self.matrix.combine(axes, &self.impulses));
    }

    /// A later substep's warm start repeats what the joint did in the last. This adds what its turning has changed.
    #[inline(always)]
    pub fn finish_warm_start(&self, lag: &Lag<S>, velocities: &mut WidePair<S>) {
        self.bodies[0].apply_at_center(&mut velocities[0], -lag[2], -lag[0]);
        self.bodies[1].apply_at_center(&mut velocities[1], lag[2], lag[1]);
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

    /// Linearises the joint again after the bodies have moved.
    #[inline(always)]
    pub fn follow(&mut self, simd: S, axes: Axes, context: &Context, moves: &WidePair<S>) -> Lag<S> {
        let before = self.applied(axes);
        let near_twist = if axes.winding.is_some() { self.twist } else { splat(simd, 0.0) };
        let mut frames = self.first_frames;
        let mut shifts = [moves[0].linear, moves[1].linear];
        for side in 0..2 {
            let turn = WideQuat::from_rotation_vector(moves[side].angular);
            self.bodies[side].arm = self.first_arms[side].rotated(turn);
            if context.has_tops {
                self.bodies[side] = WideBody::new(simd, &self.slots, side, context.bodies, self.bodies[side].arm);
            }
            shifts[side] = shifts[side] + (self.bodies[side].arm - self.first_arms[side]);
            frames[side] = turn.after(frames[side]);
        }
        let offset = self.first_offset + (shifts[1] - shifts[0]);
        self.linearise(axes, &JointFrames { offset, rotations: frames, near_twist });
        let after = self.applied(axes);
        [after[0] - before[0], after[1] - before[1], after[2] - before[2]]
    }

    /// The relative motion. Before a drift of RATTLE it is the mean over the bodies' arcs, `Ċ + h C̈ / 2`.
    #[inline(always)]
    fn motion(&self, axes: Axes, precedes_drift: bool, context: &Context, velocities: &WidePair<S>) -> WideSpatial<S> {
        let WideSpatial { mut linear, mut angular } = relative(&self.bodies, velocities);
        if precedes_drift && context.is_rattle {
            let half = 0.5 * context.substep;
            let along_tangents = linear;
            let mut leads = [angular; 2];
            for side in 0..2 {
                // The divisor keeps the chord within the circle, however fast the spin.
                let spin = velocities[side].angular;
                leads[side] = spin * ((spin.dot(spin) * (half * half) + 1.0).recip() * half);
                let inward = leads[side].cross(spin.cross(self.bodies[side].arm));
                linear = if side == 0 { linear - inward } else { linear + inward };
            }
            if axes.slides {
                linear = linear.plus_cross(along_tangents, leads[0] + leads[0]);
            } else if axes.all[0] == Axis::Length {
                let (length, direction) = (self.matrix.values[0], self.matrix.directions[0]);
                let across = along_tangents.cross(direction);
                let square = across.dot(across);
                linear = linear.plus(direction, square * half / (length + square.sqrt() * half));
            }
            angular = angular.plus_cross(velocities[1].angular, leads[0]);
        }
        WideSpatial { linear, angular }
    }

    /// How far each joint is out of place or beyond its limits, in metres or radians.
    #[inline(always)]
    pub fn error(&self, axes: Axes) -> Real<S> {
        let mut largest = splat(self.twist.token(), Residual::SLOP);
        for index in 0..axes.all.len() {
            let value = self.matrix.values[index];
            largest = largest.at_least(if index < axes.locked {
                value.abs()
            } else {
                self.free[index - axes.locked].excess(value)
            });
        }
        largest - Residual::SLOP
    }

    /// With a softness this is the biased pass, and without one the rigid pass.
    #[inline(always)]
    pub fn solve(&mut self, axes: Axes, softness: Option<Softness>, context: &Context, velocities: &mut WidePair<S>) {
        let simd = self.twist.token();
        let mut deltas = [splat(simd, 0.0); MAX_AXES];
        let motion = self.motion(axes, softness.is_some(), context, velocities);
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
            self.solve_free(axes, softness, context, velocities);
        }
        if self.breakable {
            self.weigh_load(axes, softness.is_none(), context, velocities);
        }
    }

    /// Notes the peaks of a rigid pass. Under RATTLE, a joint passes on no more than its strength, and nothing once broken.
    #[inline(always)]
    fn weigh_load(&mut self, axes: Axes, is_rigid: bool, context: &Context, velocities: &mut WidePair<S>) {
        let WideSpatial { linear, angular } = self.matrix.combine(axes, &self.impulses);
        let scale = context.duration.squared().recip();
        let loads = [linear.dot(linear) * scale, angular.dot(angular) * scale];
        if is_rigid {
            self.peaks = [self.peaks[0].at_least(loads[0]), self.peaks[1].at_least(loads[1])];
        }
        if context.is_rattle {
            let is_broken = self.peaks[0].simd_gt(self.strengths[0]) | self.peaks[1].simd_gt(self.strengths[1]);
            let strain = (loads[0] / self.strengths[0]).at_least(loads[1] / self.strengths[1]).at_least(1.0).sqrt();
            let kept = is_broken.select(splat(strain.token(), 0.0), strain.recip());
            let mut deltas = self.impulses;
            for delta in &mut deltas[..axes.all.len()] {
                *delta *= kept - 1.0;
            }
            for free in &mut self.free[..axes.free().len()] {
                for impulse in &mut free.impulses {
                    *impulse *= kept;
                }
            }
            self.apply(axes, &deltas, velocities);
        }
    }

    #[inline(always)]
    fn solve_free(&mut self, axes: Axes, softness: Option<Softness>, context: &Context, velocities: &mut WidePair<S>) {
        let motion = self.motion(axes, softness.is_some(), context, velocities);
        let mut deltas = [splat(self.twist.token(), 0.0); MAX_AXES];
        for index in axes.locked..axes.all.len() {
            let free = &mut self.free[index - axes.locked];
            if free.is_active() {
                let mut rate = self.matrix.project(axes, index, &motion);
                for (earlier, delta) in deltas.iter().enumerate().take(index).skip(axes.locked) {
                    rate += self.matrix.inverse_mass(index, earlier) * *delta;
                }

                let value = self.matrix.values[index];
                let inverse_mass = self.matrix.inverse_mass(index, index);
                deltas[index] = free.solve([value, rate, inverse_mass], softness, context);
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
        let scale = splat(simd, context.duration.recip());
        let WideSpatial { linear, angular } = self.matrix.combine(axes, &self.impulses);
        let WideVec3 { x, y, z } = linear.times(scale);
        let torques = angular.times(scale).rows();
        let forces = Rows::<S>::new([x, y, z, if axes.winding.is_some() { self.twist } else { splat(simd, 0.0) }]);
        for lane in 0..joints.entries().len() {
            let is_breakable = joints.entries()[lane].is_breakable();
            let joint = joints.get_mut(lane);
            if axes.winding.is_some() {
                joint.first_wound_angle = joint.last.wound_angle;
            }
            joint.last = forces.get_as(lane);
            joint.torque = torques.get_as(lane);
            if is_breakable {
                joint.peaks = self.peaks.map(|peak| peak[lane].sqrt());
            }
            for (forces, free) in joint.drive_forces.iter_mut().zip(&self.free[..axes.free().len()]) {
                *forces = free.impulses.map(|impulse| impulse[lane] * scale[0]);
            }
        }
    }
}
