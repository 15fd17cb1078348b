//! Whether more things fit in a stage, and would still fit in its file. They must have been validated.

use rustc_hash::FxHashSet;

use super::{Stage, Tag};
use crate::physics::{Error, Shape};
use crate::scene::limits::Usage;
use crate::scene::{Edit, Group, Item};

impl Stage {
    pub(super) fn check_capacity_for(&self, group: &Group) -> Result<(), Error> {
        let mut added = Usage::default();
        (added.bodies, added.joints) = (group.bodies.len(), group.joints.len());
        group.bodies.iter().for_each(|body| added.add_shape(&body.def.shape));
        group.matter.iter().for_each(|matter| added.add_matter(&matter.def.substance));
        self.check_capacity(added, &FxHashSet::default())
    }

    pub(super) fn check_capacity_after(&self, edit: &Edit) -> Result<(), Error> {
        let mut added = Usage::default();
        for item in edit.0.iter().filter_map(|change| change.item.as_ref()) {
            match item {
                Item::Body(body) => {
                    added.bodies += 1;
                    added.add_shape(&body.def.shape);
                }
                Item::Joint(_) => added.joints += 1,
                Item::Matter(matter) => added.add_matter(&matter.def.substance),
                Item::Field(_) => {}
            }
        }
        self.check_capacity(added, &edit.0.iter().map(|change| change.tag).collect())
    }

    /// `usage` counts what is being added. This adds all that is here and not `leaving`.
    fn check_capacity(&self, mut usage: Usage, leaving: &FxHashSet<Tag>) -> Result<(), Error> {
        let stats = self.world.stats();
        let stays = |tag: Option<Tag>| tag.is_none_or(|tag| !leaving.contains(&tag));
        usage.bodies += stats.bodies - leaving.iter().filter_map(|&tag| self.world.body(self.find(tag)?)).count();
        usage.joints += stats.joints - leaving.iter().filter_map(|&tag| self.find_joint(tag)).count();
        // Only a new mesh can exceed the limit on triangles, so the bodies are otherwise not searched.
        if usage.has_meshes() {
            let meshes = self.world.bodies().filter(|body| matches!(body.shape(), Shape::Mesh(_)));
            meshes.filter(|body| stays(self.tag(body.id()))).for_each(|body| usage.add_shape(body.shape()));
        }
        let matter = self.world.all_matter().filter(|matter| stays(self.matter_tag(matter.id())));
        matter.for_each(|matter| usage.add_matter(matter.substance()));
        let refusal = |(limit, what)| Error::invalid("scene", format!("would be past its limit of {limit} {what}"));
        usage.excess().map(refusal).map_or(Ok(()), Err)
    }
}
