//! The knife's stroke as an edit, so that it can be undone and its pieces are in the design.

use rustc_hash::FxHashMap;

use super::{Effects, Items, Plan, Planner, Selection};
use crate::physics::Blade;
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
        // What the design is to have, where that is not what the world gets. Shots and shards stay out of it.
        let mut designed = Items::new();
        let mut changes = self.pose_updates(&things);
        changes.extend(self.removal(&gone));

        let mut pieces = FxHashMap::default();
        for (split, piece) in cut.splits.iter().flat_map(|split| split.pieces.iter().map(move |piece| (split, *piece)))
        {
            let whole = self.stage.tag(split.body).and_then(|tag| things.get(&tag)?.body());
            let is_designed = self.stage.tag(split.body).is_some_and(|tag| self.design.get(tag).is_some());
            let Some((whole, own)) = whole.zip(after.tag(piece)) else { continue };
            let Some(Item::Body(SceneBody { def, color, pattern, .. })) = after.item(own) else { continue };
            let tag = Tag(self.design.next_tag().0 + pieces.len() as u64);
            pieces.insert(own, tag);
            designed.extend((!is_designed).then_some((tag, None)));
            changes.push(Change::put(tag, Item::Body(SceneBody { def, color, pattern, ..whole.clone() })));
        }
        let joints = self.stage.world.joints().filter_map(|joint| self.stage.joint_tag(joint.id()));
        for (tag, live) in joints.filter_map(|tag| Some((tag, after.item(tag)?))) {
            let is_handed_on = live.bodies().iter().any(|body| pieces.contains_key(body));
            let live = live.rebound(|body| pieces.get(&body).copied().or(Some(body)));
            if let Some(Item::Joint(live)) = live.filter(|_| is_handed_on) {
                let own = things.get(&tag).or(self.design.get(tag)).and_then(Item::joint);
                designed.push((tag, own.map(|own| Item::Joint(handed_on(own.clone(), &live, &gone)))));
                changes.push(Change::put(tag, Item::Joint(live)));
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
            return Plan::refused("Nothing was cut. Drag all the way across a body that can move, a rope or cloth.");
        }
        let mut selection: Vec<_> = pieces.into_values().collect();
        selection.sort_unstable();
        Plan {
            label: "Cut with the knife",
            changes,
            effects: Effects { selection: Some(selection), designed, ..Effects::default() },
        }
    }
}

/// A designed joint with each end that was on a body that has `gone` where the `live` one has it.
fn handed_on(mut joint: SceneJoint, SceneJoint { def: live, .. }: &SceneJoint, gone: &Selection) -> SceneJoint {
    let (def, is_gone) =
        (&mut joint.def, |body: Option<usize>| body.is_some_and(|body| gone.contains(Tag::numbered(body))));
    if is_gone(def.base) {
        (def.base, def.base_frame) = (live.base, live.base_frame);
    }
    if is_gone(Some(def.body)) {
        (def.body, def.body_frame) = (live.body, live.body_frame);
    }
    def.bases = [0, 1].map(|side| if is_gone(def.bases[side]) { live.bases[side] } else { def.bases[side] });
    joint
}
