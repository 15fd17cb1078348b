//! Gears and pulleys. Each is one row on two coordinates, and so on up to four bodies.
//!
//! ```text
//! gear     C = q₂ − ratio q₁ = 0                 q   the coordinate of a hinge or a slider, since they meshed
//! pulley   C = length − L₁ − ratio L₂ ≥ 0        L   the distance from an anchor to the point that it hangs from
//! ```
//!
//! So `C = Σ weight q` over two *sides*, and `J = Σ weight Jq`. Each base takes its side's reaction.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::axis::{Axis, JointFrames};
use super::def::{JointDef, JointKind};
use super::kinds::JointLayout;
use super::rows::JointConstraint;
use super::state::Joint;
use crate::physics::body::Bodies;
use crate::physics::constraint::row::{Jacobian, jacobian};
use crate::physics::math::{DSpatial, Double, Spatial, precise_rotation_by};

/// One of the two coordinates.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// A joint that has only its frames.
    pub joint: Joint,
    pub layout: JointLayout,
    pub bodies: [u32; 2],
    pub weight: f32,
    /// `q` as the step began. An angle is within half a turn of zero.
    pub value: f64,
}

impl Side {
    pub fn axis(&self) -> Axis {
        self.layout.axes().free()[0]
    }

    /// `Jq`, once the bodies have made these moves.
    pub fn jacobian(&self, bodies: &Bodies, moves: [Spatial; 2]) -> Jacobian {
        let JointConstraint { frames, arms, .. } =
            JointConstraint::new(&self.joint, self.layout, self.bodies, bodies, moves);
        let [along, none] = [frames.evaluate(self.axis()).direction.into(), glam::Vec3A::ZERO];
        if self.axis().is_angle() { jacobian(arms, none, along) } else { jacobian(arms, along, none) }
    }

    /// A change of `q`. That of an angle gets the whole turns that bring it nearest to what is `expected`.
    pub fn unwrapped(&self, change: f64, expected: f64) -> f64 {
        if self.axis().is_angle() { change + TAU * ((expected - change) / TAU).round() } else { change }
    }

    /// The velocities that its bodies have as the step begins.
    pub fn velocities(&self, bodies: &Bodies) -> [Spatial; 2] {
        self.bodies.map(|body| bodies.states.get(body as usize).map_or(Spatial::ZERO, |body| body.velocity))
    }

    /// `q` after those moves. In single precision, a long rope's rounding would show in its force.
    pub fn measure(&self, bodies: &Bodies, moves: [Spatial; 2]) -> f64 {
        let [(from, base), (to, body)] = [0, 1].map(|end| {
            let own = self.joint.rotations[end].as_dquat().normalize();
            let Some(frame) = bodies.frames.get(self.bodies[end] as usize) else {
                return (self.joint.world_anchor, own);
            };
            let moved = DSpatial::from(moves[end]);
            let rotation = precise_rotation_by(moved.angular) * frame.rotation.as_dquat().normalize();
            (frame.center + moved.linear + rotation * self.joint.anchors[end].arm.as_dvec3(), rotation * own)
        });
        let rotations = [base.into(), body.into()];
        JointFrames::<Double> { offset: (to - from).into(), rotations, near_twist: Double(0.0) }
            .evaluate(self.axis())
            .value
            .0
    }
}

#[derive(Clone)]
pub(crate) struct Transmission {
    /// Its joint.
    pub id: u32,
    /// A gear has none while one of its joints is missing, and a rope that is tied to the world has one.
    pub sides: ArrayVec<Side, 2>,
    pub is_rope: bool,
    /// `C`, as the step begins.
    pub error: f64,
}

impl Transmission {
    pub(super) fn new(id: u32, def: &JointDef) -> Self {
        Self { id, sides: ArrayVec::new(), is_rope: def.kind == JointKind::Pulley, error: 0.0 }
    }

    /// Where that of a joint is, or would go, in a list that is in the order of their joints.
    pub fn place(all: &[Self], id: u32) -> usize {
        all.partition_point(|other| other.id < id)
    }

    /// Keeps the row's force `λ` in its joint, with what that puts on the joint's body.
    pub fn store(&self, joint: &mut Joint, [force, peak]: [f32; 2], bodies: &Bodies) {
        let Some(side) = self.sides.last() else { return };
        let [_, unit] = side.jacobian(bodies, [Spatial::ZERO; 2]);
        let [along, about] = if side.axis().is_angle() { [0.0, side.weight] } else { [side.weight, 0.0] };
        joint.drive_forces[0][0] = force;
        (joint.last.force, joint.torque) = ((unit.linear() * (along * force)).into(), unit.angular() * (about * force));
        joint.peaks = [along, about].map(|weight| (weight * peak).abs());
    }

    /// The `λ` that `store` kept.
    pub fn force(joint: &Joint) -> f32 {
        joint.drive_forces[0][0]
    }

    /// The force that it puts on a body, for each unit of its own.
    pub fn force_on(&self, body: u32, bodies: &Bodies) -> Vec3 {
        let ends = |side: &Side| {
            let weight = side.weight;
            side.bodies.into_iter().zip(side.jacobian(bodies, [Spatial::ZERO; 2]).map(|unit| unit.linear() * weight))
        };
        self.sides
            .iter()
            .flat_map(ends)
            .filter(|(end, _)| *end == body)
            .map(|(_, unit)| unit)
            .sum::<glam::Vec3A>()
            .into()
    }
}
