//! The forces of a mechanism that is locked, or of a body that is crushed, grow with how hard it is solved.
//!
//! They are reported as they were found. But sweeps that started from them would fling the bodies apart, so they are
//! scaled down before the next step, and the island is refined no further than makes them.

use super::effort::doublings;
use super::{Effort, Swept};
use crate::physics::collision::Manifold;
use crate::physics::constraint::{Joint, Joints};
use crate::physics::island::Island;
use crate::physics::settings::EARTH_GRAVITY;

/// Sweeps may start from this many times the force that weights and accelerations explain. Levers make such forces.
const MAX_LEVERAGE: f32 = 30.0;

/// The joints and the manifolds whose forces are to be scaled down, each with its factor.
#[derive(Clone, Default)]
pub(crate) struct Overloads {
    joints: Vec<(u32, f32)>,
    manifolds: Vec<(u32, f32)>,
}

impl Overloads {
    /// Call it once the step's forces and velocities are known, for an island that was refined or solved whole.
    pub fn note(
        &mut self,
        island: &Island,
        swept: &Swept,
        joints: &Joints,
        manifolds: &[Manifold],
        effort: &mut Effort,
    ) {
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
                self.joints.extend(own.map(|&id| (id, factor)));
            }
            self.manifolds.extend(manifold_ids().map(|id| (id, factor)));
        }
        effort.limit_need(members, (f32::from(island.refinement) + doublings(factor)).floor().max(0.0));
    }

    /// Scales the forces that the last step left too large.
    pub fn relieve(&mut self, joints: &mut [Joint], manifolds: &mut [Manifold]) {
        self.joints.drain(..).for_each(|(id, factor)| joints[id as usize].scale_forces(factor));
        self.manifolds.drain(..).for_each(|(id, factor)| manifolds[id as usize].scale_forces(factor));
    }
}
