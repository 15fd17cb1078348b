//! Freezing. A frozen body is static. Frozen matter has a first pin that ties all of it to the world.

use glam::DVec3;

use super::{Design, Plan, Planner, Selection, local_bounds, round_point, world_bounds};
use crate::physics::{BodyKind, MatterDef, Pin, Pose};
use crate::scene::{Item, Tag};

/// The box around matter as it is designed, which is where pins take hold.
fn bounds(def: &MatterDef<usize>) -> [DVec3; 2] {
    world_bounds(Pose { position: def.position, rotation: def.rotation.normalize() }, local_bounds(&def.substance))
}

pub fn is_frozen(def: &MatterDef<usize>) -> bool {
    def.pins.first().is_some_and(|pin| pin.body.is_none() && bounds(def).into_iter().all(|corner| pin.holds(corner)))
}

pub fn pin_around(def: &MatterDef<usize>) -> Pin<usize> {
    let [low, high] = bounds(def);
    let margin = 0.05 * (high - low).max_element();
    Pin::new(round_point(low - margin), round_point(high + margin))
}

impl Design {
    /// Whether all that is selected and can be frozen is, if there is any such thing.
    pub fn is_frozen(&self, selection: &Selection) -> Option<bool> {
        let each = selection.iter().filter_map(|tag| match self.get(tag) {
            Some(Item::Body(body)) => Some(body.def.kind == BodyKind::Static),
            Some(Item::Matter(matter)) if !matter.def.substance.is_loose() => Some(is_frozen(&matter.def)),
            Some(_) => None,
            None => Some(false),
        });
        each.reduce(|all, one| all && one)
    }
}

impl Planner<'_> {
    /// Holds the selection where it stands or, if it all is held, lets it go.
    pub fn freeze(&self) -> Plan {
        let Some(thaws) = self.design.is_frozen(self.selection) else { return Plan::default() };
        let mut things = self.machines(self.selection.sorted());
        for (&tag, item) in things.iter_mut().filter(|(tag, _)| self.selection.contains(**tag)) {
            match item {
                Item::Body(body) => body.def.kind = if thaws { BodyKind::Dynamic } else { BodyKind::Static },
                Item::Matter(matter) if matter.def.substance.is_loose() => {}
                Item::Matter(matter) if thaws => _ = matter.def.pins.remove(0),
                Item::Matter(matter) if !is_frozen(&matter.def) => self.freeze_matter(tag, &mut matter.def),
                _ => {}
            }
        }
        Plan::new(if thaws { "Unfreeze" } else { "Freeze" }, self.pose_updates(&things))
    }

    fn freeze_matter(&self, tag: Tag, def: &mut MatterDef<usize>) {
        def.pins.insert(0, pin_around(def));
        if let Some(Item::Matter(live)) = self.stage.item(tag) {
            def.state = live.def.state;
        }
    }
}
