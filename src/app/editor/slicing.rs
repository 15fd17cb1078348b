//! The knife's stroke as an edit, so that it can be undone and its pieces are in the design.

use rustc_hash::FxHashMap;

use super::{Effects, Plan, Planner, Selection};
use crate::physics::{Blade, JointDef};
use crate::scene::{Change, Item, SceneBody, SceneJoint, Tag};

impl Planner<'_> {
    /// Cuts a copy of the stage, and plans whatever that changed.
    pub fn slice(&self, blade: &Blade) -> Plan {
        let mut after = self.stage.clone();
        let cut = after.cut(blade);
        let bodies: Vec<_> = cut.splits.iter().filter_map(|split| self.stage.tag(split.body)).collect();
        let ropes = cut.joints.iter().filter_map(|joint| self.stage.joint_tag(*joint));
        let gone: Selection = bodies.iter().copied().chain(ropes).collect();
        let things = self.machines(bodies);
        let mut changes = self.pose_updates(&things);
        changes.extend(self.removal(&gone));

        let mut pieces = FxHashMap::default();
        for (split, piece) in cut.splits.iter().flat_map(|split| split.pieces.iter().map(move |piece| (split, *piece)))
        {
            let whole = self.stage.tag(split.body).and_then(|tag| things.get(&tag)?.body());
            let Some((whole, own)) = whole.zip(after.tag(piece)) else { continue };
            let Some(Item::Body(SceneBody { def, .. })) = after.item(own) else { continue };
            let tag = Tag(self.design.next_tag().0 + pieces.len() as u64);
            pieces.insert(own, tag);
            changes.push(Change::put(tag, Item::Body(SceneBody { def, ..whole.clone() })));
        }
        let mut joints: Vec<_> =
            things.iter().filter(|(_, item)| item.bodies().iter().any(|body| gone.contains(*body))).collect();
        joints.sort_by_key(|(tag, _)| **tag);
        for (&tag, designed) in joints {
            let live = after.item(tag).and_then(|live| live.rebound(|body| pieces.get(&body).copied().or(Some(body))));
            if let (Some(designed), Some(Item::Joint(live))) = (designed.joint(), live) {
                // A trigger may have changed its motor for this run.
                let def = JointDef { motor: designed.def.motor, ..live.def };
                changes.push(Change::put(tag, Item::Joint(SceneJoint { def, ..designed.clone() })));
            }
        }
        for tag in cut.cloths.iter().filter_map(|cloth| self.stage.matter_tag(*cloth)) {
            if let (Some((_, Item::Matter(mut cloth))), Some(Item::Matter(live))) = (self.present(tag), after.item(tag))
            {
                cloth.def.state = live.def.state;
                changes.push(Change::put(tag, Item::Matter(cloth)));
            }
        }
        if changes.is_empty() {
            return Plan::refused("Nothing was cut. Draw right across a body that can move, a rope or cloth.");
        }
        let mut selection: Vec<_> = pieces.into_values().collect();
        selection.sort_unstable();
        Plan {
            label: "Cut with the knife",
            changes,
            effects: Effects { selection: Some(selection), ..Effects::default() },
        }
    }
}
