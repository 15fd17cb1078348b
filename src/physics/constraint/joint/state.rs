//! A joint as it is kept between steps.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Quat, Vec3, Vec3A};

use super::axis::{Axis, JointFrames};
use super::def::JointDef;
use super::drive::Drive;
use super::kinds::{JointLayout, MAX_FREE_AXES};
use crate::physics::body::Bodies;
use crate::physics::math::{Portable, Scalar, Spatial, rotation_by, unit};

/// A joint that begins out of place closes at this many m/s, and rad/s. Faster would throw its bodies.
pub(crate) const CLOSING_SPEEDS: [f32; 2] = [2.0, 4.0];

/// Each of these two structs is four numbers, which a solver transposes into SIMD lanes together.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Anchor {
    /// The vector from the centre of mass to the anchor, in the body's axes.
    pub arm: Vec3,
    /// The error still allowed to a joint that began out of place. The base has the linear one, and the body the angular.
    pub slack: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WarmStart {
    /// The force on the body, in world axes.
    pub force: Vec3,
    /// The last value of an axis that counts whole turns, which tells which turn it is on.
    pub wound_angle: f32,
}

/// A pin needs only the first cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Joint {
    pub anchors: [Anchor; 2],
    pub last: WarmStart,
    /// The torque on the body, about its anchor and in world axes.
    pub torque: Vec3A,
    /// Each joint frame in its body's axes.
    pub rotations: [Quat; 2],
    /// This stands in for the base's centre of mass when the base is the world.
    pub world_anchor: DVec3,
    /// The `wound_angle` that the last solve began with.
    pub first_wound_angle: f32,
    /// The largest force and torque in the last step.
    pub peaks: [f32; 2],
    /// The force and torque at which it breaks.
    pub strengths: [f32; 2],
    /// The force of each [`DrivePart`] along each free axis.
    pub drive_forces: [[f32; 4]; MAX_FREE_AXES],
    pub drives: [Drive<Scalar>; MAX_FREE_AXES],
}

impl Joint {
    pub const EMPTY: Self = Self {
        anchors: [Anchor { arm: Vec3::ZERO, slack: 0.0 }; 2],
        last: WarmStart { force: Vec3::ZERO, wound_angle: 0.0 },
        torque: Vec3A::ZERO,
        rotations: [Quat::IDENTITY; 2],
        world_anchor: DVec3::ZERO,
        first_wound_angle: 0.0,
        peaks: [0.0; 2],
        strengths: [f32::INFINITY; 2],
        drive_forces: [[0.0; 4]; MAX_FREE_AXES],
        drives: [Drive::NONE; MAX_FREE_AXES],
    };

    pub fn new(def: &JointDef, pair: [u32; 2], bodies: &Bodies) -> Self {
        let frames = [def.base_frame, def.body_frame];
        let layout = JointLayout::of(def);
        let arm = |side: usize| match bodies.states.get(pair[side] as usize) {
            Some(body) => (frames[side].position.as_vec3a() - body.local_center).into(),
            None => Vec3::ZERO,
        };
        let mut joint = Self {
            anchors: [0, 1].map(|side| Anchor { arm: arm(side), slack: 0.0 }),
            rotations: frames.map(|frame| unit(frame.rotation)),
            world_anchor: def.base_frame.position,
            strengths: [def.break_force, def.break_torque].map(|limit| limit.unwrap_or(f32::INFINITY)),
            drives: Drive::of(def, layout),
            ..Self::EMPTY
        };
        if layout.axes().winding.is_some() {
            let angle = joint.frames(pair, bodies, [Spatial::ZERO; 2]).0.evaluate(Axis::Twist).value;
            joint.last.wound_angle = angle + def.turns as f32 * std::f32::consts::TAU;
            joint.first_wound_angle = joint.last.wound_angle;
        }
        joint
    }

    /// Goes back to the start of a step that has been swept. Its forces stay, as a guess.
    pub fn restart_step(&mut self) {
        self.last.wound_angle = self.first_wound_angle;
        if !(self.force() + self.torque).is_finite()
            || !self.drive_forces.as_flattened().iter().sum::<f32>().is_finite()
        {
            (self.last.force, self.drive_forces) = Default::default();
        }
    }

    pub fn scale_forces(&mut self, factor: f32) {
        self.last.force *= factor;
        self.torque *= factor;
        self.drive_forces.as_flattened_mut().iter_mut().for_each(|force| *force *= factor);
    }

    pub fn force(&self) -> Vec3A {
        self.last.force.into()
    }

    pub fn slack(&self, axis: Axis) -> f32 {
        self.anchors[usize::from(axis.is_angle())].slack
    }

    /// The bodies' rotations, and the vector from the base's centre of mass to the body's.
    #[inline(always)]
    pub fn placement(&self, [base, body]: [u32; 2], bodies: &Bodies) -> ([Quat; 2], Vec3A) {
        let body = &bodies.frames[body as usize];
        match bodies.frames.get(base as usize) {
            Some(base) => ([base.rotation, body.rotation], base.offset_to(body)),
            None => ([Quat::IDENTITY, body.rotation], (body.center - self.world_anchor).as_vec3a()),
        }
    }

    /// How the frames lie once the bodies have made these moves, and the arms in world axes.
    pub fn frames(&self, pair: [u32; 2], bodies: &Bodies, moves: [Spatial; 2]) -> (JointFrames<Scalar>, [Vec3A; 2]) {
        let (rotations, centers) = self.placement(pair, bodies);
        let rotations = [0, 1].map(|side| rotation_by(moves[side].angular()) * rotations[side]);
        let arms = [0, 1].map(|side| rotations[side] * self.anchors[side].arm.to_vec3a());
        let offset = centers + arms[1] - arms[0] + (moves[1].linear() - moves[0].linear());
        let rotations = [0, 1].map(|side| (rotations[side] * self.rotations[side]).into());
        (JointFrames { offset: offset.into(), rotations, near_twist: self.last.wound_angle }, arms)
    }

    /// How far its locked axes, and its free ones beyond the limits in `drives`, are out: in metres, and in radians.
    pub fn errors(layout: JointLayout, drives: &[Drive<Scalar>], frames: &JointFrames<Scalar>) -> [f32; 2] {
        let axes = layout.axes();
        let mut squares = [0.0; 2];
        let limits = std::iter::repeat_n([0.0; 2], axes.locked).chain(drives.iter().map(|drive| drive.limits));
        for (&axis, [least, greatest]) in axes.all.iter().zip(limits) {
            let value = frames.evaluate(axis).value;
            squares[usize::from(axis.is_angle())] += (value - value.clamp(least, greatest)).squared();
        }
        squares.map(f32::sqrt)
    }

    /// Sets the slack, and widens the limits from those of `def`, so that the joint feels no more error than `felt`:
    /// in metres, and in radians. Returns whether there is any slack.
    pub fn set_slack(&mut self, def: &JointDef, frames: &JointFrames<Scalar>, felt: [f32; 2]) -> bool {
        let layout = JointLayout::of(def);
        let mut has_slack = false;
        for ((anchor, error), felt) in self.anchors.iter_mut().zip(Self::errors(layout, &[], frames)).zip(felt) {
            anchor.slack = (error - felt).max(0.0);
            has_slack |= anchor.slack > 0.0;
        }
        for ((&axis, given), own) in layout.axes().free().iter().zip(Drive::of(def, layout)).zip(&mut self.drives) {
            let value = frames.evaluate(axis).value;
            let felt = felt[usize::from(axis.is_angle())];
            own.limits = [given.limits[0].min(value + felt), given.limits[1].max(value - felt)];
            has_slack |= own.limits != given.limits;
        }
        has_slack
    }
}
