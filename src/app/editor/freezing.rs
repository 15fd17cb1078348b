//! Freezing. A frozen body is static. Frozen matter is `frozen`, in the state that it had got to.

use super::{Design, Plan, Planner, Selection};
use crate::physics::{BodyKind, MatterDef};
use crate::scene::{Item, Tag};

impl Design {
    /// Whether all that is selected and can be frozen is, if there is any such thing.
    pub fn is_frozen(&self, selection: &Selection) -> Option<bool> {
        let each = selection.iter().filter_map(|tag| match self.get(tag) {
            Some(Item::Body(body)) => Some(body.def.kind == BodyKind::Static),
            Some(Item::Matter(matter)) => Some(matter.def.frozen),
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
                Item::Matter(matter) if thaws => matter.def.frozen = false,
                Item::Matter(matter) if !matter.def.frozen => self.freeze_matter(tag, &mut matter.def),
                _ => {}
            }
        }
        Plan::new(if thaws { "Unfreeze" } else { "Freeze" }, self.pose_updates(&things))
    }

    fn freeze_matter(&self, tag: Tag, def: &mut MatterDef<usize>) {
        def.frozen = true;
        if let Some(Item::Matter(live)) = self.stage.item(tag) {
            def.state = live.def.state;
        }
    }
}
