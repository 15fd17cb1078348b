//! A bundle of joints of one layout, one in each SIMD lane, and the passes over it.
//!
//! A joint's locked gauges are solved as one block. Each impulse on a free gauge comes with the locked
//! impulses that it calls for, so a motor feels a door's inertia about its hinge, not about its centre.

use std::mem::offset_of;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::Context;
use super::block::{Block, Column};
use super::bodies::{End, Lanes, Motion, push_apart, relative};
use super::drive::FreeGauge;
use crate::physics::constraint::{Joint, JointFrames, JointLayout, MAX_FREE, MAX_GAUGES, Softness};
use crate::physics::island::ConstraintRef;
use crate::physics::math::{MAX_LANES, Real, Rows, WideQuat, WideSymmetric, WideVec3, Width, gather, splat};
use crate::physics::memory::prefetch_bytes;
use crate::physics::solver::batch::Twists;

/// However far a joint is torn open, it pulls no faster than this, in m/s or rad/s.
const MAX_PULL_SPEED: f32 = 100.0;

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Joints<S: Simd> {
    lanes: Lanes,
    breakable: bool,
    ends: [End<S>; 2],
    /// What the warm start lacks because the joint has turned: a moment on each body, and a force.
    lag: [WideVec3<S>; 3],
    slack: [Real<S>; 2],
    /// What each gauge has applied.
    impulses: Column<S>,
    block: Block<S>,
    /// At the start of the step: the arms, and the way from the base's anchor to the body's.
    first_arms: [WideVec3<S>; 2],
    first_gap: WideVec3<S>,
    first_frames: [WideQuat<S>; 2],
    twist: Real<S>,
    /// The largest squared linear and angular impulse.
    peaks: [Real<S>; 2],
    free: [FreeGauge<S>; MAX_FREE],
}

impl<S: Simd> Joints<S> {
    pub fn empty(simd: S) -> Self {
        let (zero, none) = (splat(simd, 0.0), WideVec3::zero(simd));
        Self {
            lanes: Lanes::default(),
            breakable: false,
            ends: [End { arm: none, inverse_mass: zero, inverse_inertia: WideSymmetric::new(none, none) }; 2],
            first_arms: [none; 2],
            first_gap: none,
            lag: [none; 3],
            slack: [zero; 2],
            impulses: [zero; MAX_GAUGES],
            block: Block::empty(simd),
            first_frames: [WideQuat { axis: none, w: zero }; 2],
            twist: zero,
            peaks: [zero; 2],
            free: [FreeGauge::empty(simd); MAX_FREE],
        }
    }

    /// Fills the bundle from up to one entry for each lane, and applies the last step's impulses.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        simd: S,
        layout: JointLayout,
        entries: &[ConstraintRef],
        context: &Context,
        velocities: &Twists,
    ) {
        let mut joints = [&Joint::EMPTY; MAX_LANES];
        let mut rotations = [[[0.0, 0.0, 0.0, 1.0]; 2]; MAX_LANES];
        let mut offsets = [[0.0; 4]; MAX_LANES];
        (self.lanes, self.breakable) = (Lanes::new(entries), false);
        for (lane, entry) in entries.iter().enumerate() {
            joints[lane] = context.batch.joints.get(entry);
            let ([base, body], offset) = joints[lane].placement(entry.bodies, context.batch.problem.bodies);
            (rotations[lane], offsets[lane]) = ([base.to_array(), body.to_array()], offset.extend(0.0).to_array());
            self.breakable |= entry.is_breakable();
        }
        for side in 0..2 {
            let rotation = WideQuat::from_row(gather!(simd, |lane| rotations[lane][side]));
            let arm;
            (arm, self.slack[side]) = gather!(simd, |lane| joints[lane].arms[side]);
            self.first_arms[side] = arm.rotated(rotation);
            self.ends[side] = End::new(simd, &self.lanes, side, context.slots, self.first_arms[side]);
            if layout.reads_angles() {
                let frame = WideQuat::from_row(gather!(simd, |lane| *joints[lane].rotations[side].as_ref()));
                self.first_frames[side] = rotation.after(frame);
            }
        }
        self.first_gap = gather!(simd, |lane| offsets[lane]).0 + self.first_arms[1] - self.first_arms[0];
        let (linear, twist) = gather!(simd, |lane| joints[lane].force);
        self.aim(layout, &JointFrames { gap: self.first_gap, frames: self.first_frames, near_twist: twist });

        let scale = splat(simd, context.warm_start_time);
        let (gauges, locked) = layout.gauges();
        let wrench = Motion { linear, angular: gather!(simd, |lane| joints[lane].torque).0 };
        for index in 0..locked {
            self.impulses[index] = self.block.measure(layout, index, &wrench) * scale;
        }
        for free in 0..gauges.len() - locked {
            self.impulses[locked + free] = self.free[free].prepare(simd, &joints, free, scale);
        }
        let total = self.block.combine(layout, &self.impulses);
        let mut motions = self.lanes.read(simd, velocities);
        push_apart(&self.ends, &mut motions, total.linear, total.angular);
        self.lanes.write(&motions, velocities);
        self.lag = [WideVec3::zero(simd); 3];
        if self.breakable {
            self.peaks = [splat(simd, 0.0); 2];
        }
    }

    #[inline(always)]
    fn aim(&mut self, layout: JointLayout, stance: &JointFrames<S>) {
        if layout == JointLayout::Slider {
            self.ends[0].arm = self.ends[0].arm + stance.gap;
        }
        self.block.aim(layout, stance, &self.ends);
        if layout == JointLayout::Hinge {
            self.twist = self.block.values[layout.gauges().1];
        }
    }

    /// The moment of the impulses so far on each body, and their force.
    #[inline(always)]
    fn applied(&self, layout: JointLayout) -> [WideVec3<S>; 3] {
        let Motion { linear, angular } = self.block.combine(layout, &self.impulses);
        [angular.plus_cross(self.ends[0].arm, linear), angular.plus_cross(self.ends[1].arm, linear), linear]
    }

    /// Fetches what every layout needs of the bundle that lies after this one.
    #[inline(always)]
    pub fn prefetch_next(&self, to_follow: bool) {
        let next = std::ptr::from_ref(self).wrapping_add(1);
        prefetch_bytes(next, 0..offset_of!(Self, impulses) + 3 * size_of::<Real<S>>());
        prefetch_bytes(next, offset_of!(Self, block)..offset_of!(Self, block) + Block::<S>::PIN_BYTES);
        if to_follow {
            prefetch_bytes(next, offset_of!(Self, first_arms)..offset_of!(Self, first_frames));
        }
    }

    /// Reads the gauges again after the bodies have moved.
    #[inline(always)]
    pub fn follow(&mut self, simd: S, layout: JointLayout, displacements: &Twists) {
        let moves = self.lanes.gather(
            simd,
            #[inline(always)]
            |slot| displacements.get(slot),
        );
        let before = self.applied(layout);
        let near_twist = if layout == JointLayout::Hinge { self.twist } else { splat(simd, 0.0) };
        let mut frames = self.first_frames;
        let mut shifts = [moves[0].linear, moves[1].linear];
        for side in 0..2 {
            let turn = WideQuat::by(moves[side].angular);
            self.ends[side].arm = self.first_arms[side].rotated(turn);
            shifts[side] = shifts[side] + (self.ends[side].arm - self.first_arms[side]);
            frames[side] = turn.after(frames[side]);
        }
        self.aim(layout, &JointFrames { gap: self.first_gap + (shifts[1] - shifts[0]), frames, near_twist });
        let after = self.applied(layout);
        self.lag = [after[0] - before[0], after[1] - before[1], after[2] - before[2]];
    }

    /// With a softness this is the biased pass, and without one the relax pass.
    #[inline(always)]
    pub fn solve(
        &mut self,
        simd: S,
        layout: JointLayout,
        (softness, catch_up): (Option<Softness>, bool),
        context: &Context,
        velocities: &Twists,
    ) {
        let mut motions = self.lanes.read(simd, velocities);
        let (gauges, locked) = layout.gauges();
        if catch_up {
            self.ends[0].push_center(&mut motions[0], -self.lag[2], -self.lag[0]);
            self.ends[1].push_center(&mut motions[1], self.lag[2], self.lag[1]);
        }
        let mut changes = [splat(simd, 0.0); MAX_GAUGES];
        let motion = relative(&self.ends, &motions);
        for index in 0..locked {
            changes[index] = -self.block.measure(layout, index, &motion);
            if let Some(softness) = softness {
                let value = self.block.values[index];
                let error = value - S::within(value, self.slack[usize::from(gauges[index].is_angle())]);
                changes[index] -= S::within(error * softness.bias_rate, splat(simd, MAX_PULL_SPEED));
            }
        }
        self.block.solve_locked(layout, &mut changes);
        if let Some(Softness { mass_scale, impulse_scale, .. }) = softness {
            for (change, impulse) in changes[..locked].iter_mut().zip(&self.impulses) {
                *change = *change * mass_scale - *impulse * impulse_scale;
            }
        }
        self.apply(layout, &changes, &mut motions);
        if self.free[..gauges.len() - locked].iter().any(FreeGauge::acts) {
            self.solve_free(simd, layout, softness, context.substep, &mut motions);
        }
        self.lanes.write(&motions, velocities);
        if self.breakable && softness.is_none() {
            let Motion { linear, angular } = self.block.combine(layout, &self.impulses);
            self.peaks = [self.peaks[0].max(linear.dot(linear)), self.peaks[1].max(angular.dot(angular))];
        }
    }

    #[inline(always)]
    fn solve_free(
        &mut self,
        simd: S,
        layout: JointLayout,
        softness: Option<Softness>,
        substep: f32,
        motions: &mut [Motion<S>; 2],
    ) {
        let (gauges, locked) = layout.gauges();
        let motion = relative(&self.ends, motions);
        let mut changes = [splat(simd, 0.0); MAX_GAUGES];
        for index in locked..gauges.len() {
            let free = &mut self.free[index - locked];
            if free.acts() {
                let mut rate = self.block.measure(layout, index, &motion);
                for (earlier, change) in changes.iter().enumerate().take(index).skip(locked) {
                    rate = self.block.mobility(index, earlier).mul_add(*change, rate);
                }

                let value = self.block.values[index];
                let mobility = self.block.mobility(index, index);
                changes[index] = free.solve([value, rate, mobility], softness, substep);
            }
        }
        self.block.add_reactions(layout, &mut changes);
        self.apply(layout, &changes, motions);
    }

    #[inline(always)]
    fn apply(&mut self, layout: JointLayout, changes: &Column<S>, motions: &mut [Motion<S>; 2]) {
        for (impulse, change) in self.impulses[..layout.gauges().0.len()].iter_mut().zip(changes) {
            *impulse += *change;
        }
        let Motion { linear, angular } = self.block.combine(layout, changes);
        push_apart(&self.ends, motions, linear, angular);
    }

    /// Keeps the impulses, as forces, for the next step.
    #[inline(always)]
    pub fn store(&self, simd: S, layout: JointLayout, entries: &[ConstraintRef], context: &Context) {
        let scale = splat(simd, context.inverse_substep);
        let (gauges, locked) = layout.gauges();
        let Motion { linear, angular } = self.block.combine(layout, &self.impulses);
        let WideVec3 { x, y, z } = linear.times(scale);
        let torques = angular.times(scale).rows();
        let forces =
            Rows::<S>::new([x, y, z, if layout == JointLayout::Hinge { self.twist } else { splat(simd, 0.0) }]);
        for (lane, entry) in entries.iter().enumerate() {
            context.batch.joints.update(
                entry,
                #[inline(always)]
                |joint| {
                    (joint.force, joint.torque) = (forces.get(lane), torques.get(lane));
                    if self.breakable {
                        joint.peaks = self.peaks.map(|peak| peak[lane].sqrt() * context.inverse_substep);
                    }
                    for (forces, free) in joint.law_forces.iter_mut().zip(&self.free[..gauges.len() - locked]) {
                        *forces = free.impulses.map(|impulse| impulse[lane] * context.inverse_substep);
                    }
                },
            );
        }
    }
}
