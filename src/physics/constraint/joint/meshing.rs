//! Finds each gear's and pulley's two sides among the joints, and its error.

use glam::{DVec3, Vec3};

use super::def::JointDef;
use super::kinds::JointLayout;
use super::state::{Anchor, CLOSING_SPEEDS, Joint};
use super::store::{Joints, WORLD};
use super::transmission::{Side, Transmission};
use crate::physics::body::{Bodies, BodyId};
use crate::physics::math::Spatial;

impl Transmission {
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
                (f64::from(length) - joints.rope_length(self.id, bodies)).max((-CLOSING_SPEEDS[0] * time_step).into());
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
}

impl Joints {
    /// `L₁ + ratio L₂`
    pub(super) fn rope_length(&self, id: u32, bodies: &Bodies) -> f64 {
        let tied: DVec3 = self.states[id as usize].world_anchor;
        let length = |side: &Side| {
            if side.bodies[1] == WORLD {
                tied.distance(side.joint.world_anchor)
            } else {
                side.measure(bodies, [Spatial::ZERO; 2])
            }
        };
        rope_sides(id, self).map(|side| -f64::from(side.weight) * length(&side)).sum()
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
