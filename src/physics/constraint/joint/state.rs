//! A joint as the solvers see it.

use glam::{DVec3, Quat, Vec3A};

use super::axis::{Axis, JointFrames, JointLayout, MAX_FREE};
use super::def::{JointDef, JointKind};
use super::drive::{Drive, LIMITS, MOTOR, SPRING};
use crate::physics::body::Bodies;
use crate::physics::collision::xyz;
use crate::physics::math::{Scalar, Spatial, rotation_by, unit};

/// A distance joint no longer than this, in metres, has no direction, and is a pin.
const SHORTEST_ROD: f32 = 1e-4;

/// Rows of four numbers transpose into SIMD lanes. A pin needs only the first cache line.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Joint {
    /// From each centre of mass to its anchor, in that body's axes. The fourth numbers are the *slack*:
    /// how much linear and then angular error is still allowed to a joint that began out of place.
    pub arms: [[f32; 4]; 2],
    /// On the body, in world axes. Then the angle that a hinge has wound up.
    pub force: [f32; 4],
    /// On the body, about its anchor, in world axes.
    pub torque: [f32; 4],
    /// Each joint frame in its body's axes.
    pub rotations: [Quat; 2],
    /// Stands in for the base's centre of mass when the base is the world.
    pub world_anchor: DVec3,
    /// The largest force and torque in the last step.
    pub peaks: [f32; 2],
    pub law_forces: [[f32; 4]; MAX_FREE],
    pub laws: [Drive<Scalar>; MAX_FREE],
}

impl JointLayout {
    pub fn of(def: &JointDef) -> Self {
        let plain = def.limits.is_none() && def.swing_limit.is_none() && def.motor.is_none() && def.spring.is_none();
        match def.kind {
            JointKind::Ball if plain => Self::Pin,
            JointKind::Ball => Self::Ball,
            JointKind::Hinge => Self::Hinge,
            JointKind::Slider => Self::Slider,
            JointKind::Fixed => Self::Fixed,
            JointKind::Distance if def.limits.is_some_and(|limits| limits[1] <= SHORTEST_ROD) => Self::Pin,
            JointKind::Distance => Self::Distance,
        }
    }
}

impl Joint {
    pub const EMPTY: Self = Self {
        arms: [[0.0; 4]; 2],
        force: [0.0; 4],
        torque: [0.0; 4],
        rotations: [Quat::IDENTITY; 2],
        world_anchor: DVec3::ZERO,
        peaks: [0.0; 2],
        law_forces: [[0.0; 4]; MAX_FREE],
        laws: [Drive::NONE; MAX_FREE],
    };

    pub fn new(def: &JointDef, pair: [u32; 2], bodies: &Bodies) -> Self {
        let frames = [def.base_frame, def.body_frame];
        let layout = JointLayout::of(def);
        let arm = |side: usize| match bodies.states.get(pair[side] as usize) {
            Some(body) => (frames[side].position.as_vec3a() - body.local_center).extend(0.0).to_array(),
            None => [0.0; 4],
        };
        let mut joint = Self {
            arms: [0, 1].map(arm),
            rotations: frames.map(|frame| unit(frame.rotation)),
            world_anchor: def.base_frame.position,
            laws: Drive::of(def, layout),
            ..Self::EMPTY
        };
        if layout == JointLayout::Hinge {
            joint.force[3] = joint.stance(pair, bodies, [Spatial::ZERO; 2]).0.read(Axis::Twist).value
                + def.turns as f32 * std::f32::consts::TAU;
        }
        joint
    }

    /// The bodies' rotations, and the way from the base's centre of mass to the body's.
    #[inline(always)]
    pub fn placement(&self, [base, body]: [u32; 2], bodies: &Bodies) -> ([Quat; 2], Vec3A) {
        let body = &bodies.frames[body as usize];
        match bodies.frames.get(base as usize) {
            Some(base) => ([base.rotation, body.rotation], base.offset_to(body)),
            None => ([Quat::IDENTITY, body.rotation], (body.center - self.world_anchor).as_vec3a()),
        }
    }

    /// How the frames lie once the bodies have made these moves, and the arms in world axes.
    pub fn stance(&self, pair: [u32; 2], bodies: &Bodies, moves: [Spatial; 2]) -> (JointFrames<Scalar>, [Vec3A; 2]) {
        let (rotations, offset) = self.placement(pair, bodies);
        let rotations = [0, 1].map(|side| rotation_by(moves[side].angular()) * rotations[side]);
        let arms = [0, 1].map(|side| rotations[side] * xyz(self.arms[side]));
        let gap = offset + arms[1] - arms[0] + (moves[1].linear() - moves[0].linear());
        let frames = [0, 1].map(|side| (rotations[side] * self.rotations[side]).into());
        (JointFrames { gap: gap.into(), frames, near_twist: self.force[3] }, arms)
    }

    /// The stance, with the arms at which rows act. A slider's rows act on its base where the body has slid to.
    pub fn stance_for_rows(
        &self,
        layout: JointLayout,
        pair: [u32; 2],
        bodies: &Bodies,
        moves: [Spatial; 2],
    ) -> (JointFrames<Scalar>, [Vec3A; 2]) {
        let (stance, mut arms) = self.stance(pair, bodies, moves);
        if layout == JointLayout::Slider {
            arms[0] += Vec3A::from(stance.gap);
        }
        (stance, arms)
    }

    /// The free gauge and the place of each force that acts.
    pub fn acting(&self, layout: JointLayout) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (gauges, locked) = layout.gauges();
        let acts = self.laws.each_ref().map(Drive::acts);
        let places = (0..gauges.len() - locked)
            .flat_map(|free| [SPRING, MOTOR, LIMITS[0].0, LIMITS[1].0].map(|place| (free, place)));
        places.filter(move |&(free, place)| acts[free][place])
    }

    pub fn slack(&self, gauge: Axis) -> f32 {
        self.arms[usize::from(gauge.is_angle())][3]
    }

    /// How far its locked gauges, and its free ones beyond the limits in `laws`, are out: in metres, and in radians.
    pub fn errors(layout: JointLayout, laws: &[Drive<Scalar>], stance: &JointFrames<Scalar>) -> [f32; 2] {
        let (gauges, locked) = layout.gauges();
        let mut squares = [0.0; 2];
        let limits = std::iter::repeat_n([0.0; 2], locked).chain(laws.iter().map(|law| law.limits));
        for (&gauge, [least, greatest]) in gauges.iter().zip(limits) {
            let value = stance.read(gauge).value;
            squares[usize::from(gauge.is_angle())] += (value - value.clamp(least, greatest)).powi(2);
        }
        squares.map(f32::sqrt)
    }

    /// Sets the slack, and widens the limits from those in `laws`, so that the joint feels no more
    /// error than `felt`: in metres, and in radians. Returns whether there is any slack.
    pub fn loosen(
        &mut self,
        layout: JointLayout,
        laws: &[Drive<Scalar>],
        stance: &JointFrames<Scalar>,
        felt: [f32; 2],
    ) -> bool {
        let (gauges, locked) = layout.gauges();
        let mut loose = false;
        for ((arm, error), felt) in self.arms.iter_mut().zip(Self::errors(layout, &[], stance)).zip(felt) {
            arm[3] = (error - felt).max(0.0);
            loose |= arm[3] > 0.0;
        }
        for ((&gauge, law), own) in gauges[locked..].iter().zip(laws).zip(&mut self.laws) {
            let value = stance.read(gauge).value;
            let felt = felt[usize::from(gauge.is_angle())];
            own.limits = [law.limits[0].min(value + felt), law.limits[1].max(value - felt)];
            loose |= own.limits != law.limits;
        }
        loose
    }
}
