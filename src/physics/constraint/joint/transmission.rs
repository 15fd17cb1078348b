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
use glam::{DVec3, Vec3};

use super::axis::{Axis, JointFrames};
use super::def::{JointDef, JointKind};
use super::kinds::JointLayout;
use super::rows::JointConstraint;
use super::state::{Anchor, CLOSING_SPEEDS, Joint};
use super::store::{Joints, WORLD};
use crate::physics::body::{Bodies, BodyId};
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

    /// The two bodies that put a gear in the island of all four.
    pub(super) fn ends(def: &JointDef, bodies: &Bodies) -> [u32; 2] {
        let [first, second] = pairs(def)
            .map(|[base, body]| if bodies.is_dynamic(base) && !bodies.is_dynamic(body) { base } else { body });
        [if first == second { WORLD } else { first }, second]
    }

    /// Finds its sides and its error for a step.
    pub(super) fn refresh(&mut self, joints: &Joints, bodies: &Bodies, time_step: f32) {
        let def = &joints.defs[self.id as usize];
        let before = std::mem::take(&mut self.sides);
        if self.is_rope {
            let Some([_, length]) = def.limits else { return };
            let free = rope_sides(self.id, joints).filter(|side| side.bodies[1] != WORLD);
            self.sides.extend(free.map(|side| Side { value: side.measure(bodies, [Spatial::ZERO; 2]), ..side }));
            // One that is too short draws in gently, as any joint closes.
            self.error =
                (f64::from(length) - rope_length(self.id, joints, bodies)).max((-CLOSING_SPEEDS[0] * time_step).into());
            return;
        }
        let [Some(first), Some(second)] = pairs(def).map(|pair| joints.axle_of(pair)) else { return };
        for (id, weight) in [(first, -def.ratio), (second, 1.0)] {
            let (Joint { anchors, rotations, world_anchor, .. }, edge) =
                (joints.states[id as usize], joints.edges[id as usize]);
            let joint = Joint { anchors, rotations, world_anchor, ..Joint::EMPTY };
            let side = Side { joint, layout: edge.layout, bodies: edge.bodies, weight, value: 0.0 };
            self.sides.push(Side { value: side.measure(bodies, [Spatial::ZERO; 2]), ..side });
        }
        let change = |(side, old): (&Side, &Side)| {
            let ([base, body], [first, second]) = (side.jacobian(bodies, [Spatial::ZERO; 2]), side.velocities(bodies));
            let expected = (base.dot(&first) + body.dot(&second)) * time_step;
            f64::from(side.weight) * side.unwrapped(side.value - old.value, expected.into())
        };
        // Gears mesh wherever they are put.
        let is_put = [self.id, first, second].iter().any(|&id| joints.edges[id as usize].closing > 0);
        self.error = if is_put { 0.0 } else { self.error + self.sides.iter().zip(&before).map(change).sum::<f64>() };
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

    /// The force that it puts on a body, when its own is `force`.
    pub fn force_on(&self, body: u32, force: f32, bodies: &Bodies) -> Vec3 {
        let ends = |side: &Side| {
            let weight = side.weight;
            side.bodies.into_iter().zip(side.jacobian(bodies, [Spatial::ZERO; 2]).map(|unit| unit.linear() * weight))
        };
        (self.sides.iter().flat_map(ends).filter(|(end, _)| *end == body).map(|(_, unit)| unit).sum::<glam::Vec3A>()
            * force)
            .into()
    }
}

/// The base and the body of each of a gear's joints.
fn pairs(def: &JointDef) -> [[u32; 2]; 2] {
    let index = |body: Option<BodyId>| body.map_or(WORLD, |body| body.0.index);
    [[def.bases[0], def.base].map(index), [def.bases[1], Some(def.body)].map(index)]
}

fn rope_sides(id: u32, joints: &Joints) -> impl Iterator<Item = Side> {
    let (def, own, edge) = (&joints.defs[id as usize], &joints.states[id as usize], &joints.edges[id as usize]);
    (0..2).zip([-1.0, -def.ratio]).map(|(end, weight): (usize, f32)| {
        let anchors = [Anchor { arm: Vec3::ZERO, slack: 0.0 }, own.anchors[end]];
        let joint = Joint { anchors, world_anchor: def.over[end], ..Joint::EMPTY };
        Side { joint, layout: JointLayout::Distance, bodies: [WORLD, edge.bodies[end]], weight, value: 0.0 }
    })
}

/// `L₁ + ratio L₂`
pub(super) fn rope_length(id: u32, joints: &Joints, bodies: &Bodies) -> f64 {
    let tied: DVec3 = joints.states[id as usize].world_anchor;
    let length = |side: &Side| {
        if side.bodies[1] == WORLD {
            tied.distance(side.joint.world_anchor)
        } else {
            side.measure(bodies, [Spatial::ZERO; 2])
        }
    };
    rope_sides(id, joints).map(|side| -f64::from(side.weight) * length(&side)).sum()
}
