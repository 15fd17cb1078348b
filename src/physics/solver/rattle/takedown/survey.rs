//! Finds the bodies that take part, what is out of balance on each, and the contacts that it stands on.

use glam::Vec3A;

use super::bearing::Bearing;
use super::{CONTACTS_PER_TASK, Member, Takedown};
use crate::physics::body::Locks;
use crate::physics::constraint::{JointLayout, surface_slip};
use crate::physics::math::{Portable, Spatial};
use crate::physics::parallel::{Chunks, Pool};
use crate::physics::solver::batch::{Batch, TakedownRole};

/// A body is *calm* if no point of it has this share of the speed that gravity, or its load, gives it in a step.
const CALM_SHARE: f32 = 0.25;
/// A point that touches is weighed as carrying at least this share of the upper body.
const LEAST_SHARE: f32 = 0.1;
/// A contact with no force is left out unless its normal points upwards by this much.
const LEAST_SLOPE: f32 = 0.02;

impl Takedown {
    /// A body takes part if it is calm. Gears, locks, moving surfaces and the hand are left to the sweeps.
    pub(super) fn find_members(&mut self, batch: &Batch, roles: &[TakedownRole]) {
        let problem = batch.problem;
        let gravity = Vec3A::from(problem.settings.gravity);
        let (down, strength) = gravity.normalize_and_length();
        let mut origin = None;
        self.members.clear();
        self.members.resize(roles.len(), Member::default());
        let mut has_loads = false;
        for (slot, &index) in
            (0..).zip(batch.plan().slot_bodies).filter(|&(slot, _)| roles[slot as usize] != TakedownRole::Out)
        {
            let (body, frame) = problem.bodies.get(index);
            let needed = body.velocity.reach(frame.radius) / (CALM_SHARE * problem.settings.time_step());
            if needed >= strength && !std::mem::replace(&mut has_loads, true) {
                self.find_loads(batch);
            }
            if (needed < strength || needed * body.mass < self.members[slot as usize].load)
                && body.traits().locks == Locks::NONE
                && problem.mouse_joint.is_none_or(|joint| joint.body != index)
            {
                let found = body.load + Spatial::new(body.gravity(problem.settings) * body.mass, Vec3A::ZERO);
                let height = -down.dot((frame.center - *origin.get_or_insert(frame.center)).as_vec3a());
                self.members[slot as usize] =
                    Member { found, height, share: 1.0, role: roles[slot as usize], ..Member::default() };
                self.order.push((height, slot));
            }
        }
        self.add_joint_loads(batch);
        if !problem.bodies.surfaced.is_empty() {
            let carried =
                batch.plan().contacts.iter().filter(|it| surface_slip(problem.bodies, it.bodies) != Vec3A::ZERO);
            carried.flat_map(|entry| entry.slots).for_each(|slot| self.members[slot as usize] = Member::default());
        }
        self.order.retain(|&(_, slot)| self.members[slot as usize].share > 0.0);
        self.order.sort_unstable_by(|a, b| a.0.order(&b.0).then(a.1.cmp(&b.1)));
    }

    /// A joint's last force counts as an outer one. The takedown hands nothing on through it.
    fn add_joint_loads(&mut self, batch: &Batch) {
        for (index, entry) in batch.plan().joints.iter().enumerate() {
            let [base, body] = entry.slot_indices();
            if entry.layout() == Some(JointLayout::Transmission) {
                [base, body].into_iter().for_each(|slot| self.members[slot] = Member::default());
            } else if self.members[base].share + self.members[body].share > 0.0 {
                let joint = batch.joints.get(index);
                let ([_, rotation], offset) = joint.placement(entry.bodies, batch.problem.bodies);
                let (force, arm) = (joint.force(), rotation * joint.anchors[1].arm.to_vec3a());
                let wrench = |arm: Vec3A| Spatial::new(force, arm.cross(force) + joint.torque);
                self.members[body].found = self.members[body].found + wrench(arm);
                self.members[base].found = self.members[base].found - wrench(arm + offset);
            }
        }
    }

    fn find_loads(&mut self, batch: &Batch) {
        for (index, entry) in batch.plan().contacts.iter().enumerate() {
            let load = 0.5 * batch.contacts.get(index).normal_forces.iter().sum::<f32>();
            entry.slots.iter().for_each(|&slot| self.members[slot as usize].load += load);
        }
    }

    pub(super) fn find_bearings(&mut self, batch: &Batch, pool: &Pool) {
        let Self { members, supports, .. } = self;
        let entries = batch.plan().contacts;
        self.bearings.resize(self.bearings.len().max(entries.len()), Bearing::default());
        let bearings = &mut self.bearings[..entries.len()];
        let gravity = Vec3A::from(batch.problem.settings.gravity);
        let up = -gravity.normalize();
        pool.run(Chunks::new(bearings, CONTACTS_PER_TASK), |(start, bearings)| {
            for (index, bearing) in (start..).zip(bearings) {
                let entry = &entries[index];
                let ranks = entry.slots.map(|slot| (members[slot as usize].share, members[slot as usize].height, slot));
                let upper = usize::from(ranks[1] > ranks[0]);
                let (manifold, frames) = (batch.contacts.get(index), batch.problem.frames(entry));
                let slope = || manifold.world_normal(frames[0]).dot(if upper == 1 { up } else { -up });
                if ranks[upper].0 > 0.0 && (manifold.normal_forces != [0.0; 4] || slope() > LEAST_SLOPE) {
                    let least_weight = gravity * (-LEAST_SHARE / frames[upper].inverse_mass);
                    *bearing = Bearing::new(manifold, frames, entry.slots, upper, least_weight);
                    // From the sweeps' forces, whatever is at rest would pass a probe.
                    if members[entry.slots[upper] as usize].role == TakedownRole::Probed {
                        bearing.unload();
                    }
                } else {
                    bearing.slots = [0; 2];
                }
            }
        });
        for bearing in bearings.iter_mut().filter(|bearing| bearing.slots[1] != 0) {
            let [lower, upper] = bearing.slots.map(|slot| slot as usize);
            members[lower].found = members[lower].found + bearing.reaction(bearing.found.wrench);
            members[upper].found = members[upper].found + bearing.found.wrench;
            if (lower == 0 || members[lower].share > 0.0) && bearing.can_carry() {
                members[upper].supports[1] += 1;
            } else {
                bearing.slots = [0; 2];
            }
        }

        // A counting sort of the bearings by their upper bodies.
        let mut total = 0;
        for member in members.iter_mut() {
            total += std::mem::replace(&mut member.supports, [total; 2])[1];
        }
        supports.resize(total as usize, 0);
        for (index, bearing) in (0..).zip(bearings).filter(|(_, bearing)| bearing.slots[1] != 0) {
            let end = &mut members[bearing.slots[1] as usize].supports[1];
            supports[*end as usize] = index;
            *end += 1;
        }
    }
}
