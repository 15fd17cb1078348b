//! The forces of a mechanism that is locked, or of a body that is crushed, grow with how hard it is solved.
//!
//! They are reported as they were found. But sweeps that started from them would fling the bodies apart, so they are
//! scaled down before the next step, and the island is refined no further than makes them.

use super::{Effort, Swept};
use crate::physics::collision::Manifold;
use crate::physics::constraint::{Joint, Joints};
use crate::physics::island::Island;
use crate::physics::settings::EARTH_GRAVITY;

/// Sweeps may start from this many times the force that weights and accelerations explain. Levers make such forces.
const MAX_LEVERAGE: f32 = 30.0;

impl Effort {
    /// Call it once the step's forces and velocities are known, for an island that was refined or solved whole.
    pub fn note_overload(&mut self, island: &Island, swept: &Swept, joints: &Joints, manifolds: &[Manifold]) {
        let Swept { settings, bodies, plan, velocities, .. } = *swept;
        let members = plan.members(island);
        let gravity = settings.gravity.length().max(EARTH_GRAVITY);
        let natural = members.iter().zip(&velocities[island.slot_range()]).map(|(&body, &velocity)| {
            let (body, frame) = bodies.get(body);
            body.mass * (gravity + (velocity - body.velocity).reach(frame.radius) * settings.rate as f32)
        });
        let joint_ids = || members.iter().flat_map(|&body| joints.of_body(body));
        let manifold_ids = || plan.contacts_of(island).map(|entry| entry.id);
        let pulls = joint_ids().map(|&id| &joints.states[id as usize]);
        let pulls = pulls.map(|joint| joint.force().length().max(joint.torque.length()));
        let largest =
            pulls.chain(manifold_ids().flat_map(|id| manifolds[id as usize].normal_forces)).fold(0.0, f32::max);
        let factor = MAX_LEVERAGE * natural.sum::<f32>() / largest;
        if factor < 1.0 {
            let is_first_end = |body: u32, id: u32| {
                joints.edges[id as usize].bodies.into_iter().find(|&end| bodies.is_dynamic(end)) == Some(body)
            };
            for &body in members {
                let own = joints.of_body(body).iter().filter(|&&id| is_first_end(body, id));
                self.overloaded_joints.extend(own.map(|&id| (id, factor)));
            }
            self.overloaded_manifolds.extend(manifold_ids().map(|id| (id, factor)));
        }
        let ceiling = (f32::from(island.refinement) + 0.5 * factor.log2()).floor().max(0.0);
        members
            .iter()
            .for_each(|&body| self.records[body as usize].need = self.records[body as usize].need.min(ceiling));
    }

    /// Scales the forces that the last step left too large.
    pub fn relieve(&mut self, joints: &mut [Joint], manifolds: &mut [Manifold]) {
        self.overloaded_joints.drain(..).for_each(|(id, factor)| joints[id as usize].scale_forces(factor));
        self.overloaded_manifolds.drain(..).for_each(|(id, factor)| manifolds[id as usize].scale_forces(factor));
    }
}
