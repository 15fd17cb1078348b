//! Adding and deleting things.

use super::{Plan, Planner, Selection, round_point};
use crate::physics::JointKind;
use crate::scene::{Change, Group};

impl Planner<'_> {
    pub fn add(&self, label: &'static str, mut group: Group) -> Plan {
        let bodies = group.bodies.iter_mut().map(|body| &mut body.def.position);
        let matter = group.matter.iter_mut().map(|matter| &mut matter.def.position);
        let fields = group.fields.iter_mut().map(|field| &mut field.def.position);
        bodies.chain(matter).chain(fields).for_each(|position| *position = round_point(*position));
        Plan::new(label, group.into_items(self.design.next_tag()).map(|(tag, item)| Change::put(tag, item)).collect())
    }

    pub fn delete(&self) -> Plan {
        Plan::new("Delete", self.removal(self.selection))
    }

    /// Removes some things, the joints and pins of their bodies, and the gears of their joints.
    pub fn removal(&self, gone: &Selection) -> Vec<Change> {
        let mut changes: Vec<_> = gone.sorted().into_iter().map(Change::remove).collect();
        let joints: Vec<_> = gone.iter().filter_map(|tag| self.design.get(tag)?.joint()).collect();
        for (tag, item) in self.design.all_but_bodies().filter(|(tag, _)| !gone.contains(*tag)) {
            let gear = item.joint().filter(|joint| joint.def.kind == JointKind::Gear);
            if item.bodies().into_iter().any(|body| gone.contains(body)) {
                let loosened = item.clone().rebound(|body| Some(body).filter(|body| !gone.contains(*body)));
                changes.push(loosened.map_or(Change::remove(tag), |item| Change::adjust(tag, item)));
            } else if gear
                .is_some_and(|gear| joints.iter().any(|it| (0..2).any(|side| gear.def.meshes_with(side, &it.def))))
            {
                changes.push(Change::remove(tag));
            }
        }
        changes
    }

    /// Makes every body's design the place where it stands.
    pub fn adopt_poses(&self) -> Plan {
        let things = self.design.order().iter().filter_map(|tag| self.present(*tag)).collect();
        Plan::new("Start from here", self.pose_updates(&things))
    }
}
