//! Whether more things fit in a stage, and would still fit in its file.

use rustc_hash::FxHashSet;

use super::{Stage, Tag};
use crate::physics::{Error, Shape};
use crate::scene::limits::Census;
use crate::scene::{Edit, Group, Item};

impl Stage {
    /// `group` must be valid.
    pub(super) fn check_room_for(&self, group: &Group) -> Result<(), Error> {
        let mut newcomers = Census::default();
        (newcomers.bodies, newcomers.joints) = (group.bodies.len(), group.joints.len());
        group.bodies.iter().for_each(|body| newcomers.add_shape(&body.def.shape));
        group.matter.iter().for_each(|matter| newcomers.add_matter(&matter.def.substance));
        self.check_room(newcomers, &FxHashSet::default())
    }

    /// The things in `edit` must be valid.
    pub(super) fn check_room_after(&self, edit: &Edit) -> Result<(), Error> {
        let mut newcomers = Census::default();
        for item in edit.0.iter().filter_map(|change| change.item.as_ref()) {
            match item {
                Item::Body(body) => {
                    newcomers.bodies += 1;
                    newcomers.add_shape(&body.def.shape);
                }
                Item::Joint(_) => newcomers.joints += 1,
                Item::Matter(matter) => newcomers.add_matter(&matter.def.substance),
                Item::Field(_) => {}
            }
        }
        self.check_room(newcomers, &edit.0.iter().map(|change| change.tag).collect())
    }

    /// Adds to a `census` of newcomers all that is here and not `leaving`.
    fn check_room(&self, mut census: Census, leaving: &FxHashSet<Tag>) -> Result<(), Error> {
        let (stats, stays) = (self.world.stats(), |tag: Option<Tag>| tag.is_none_or(|tag| !leaving.contains(&tag)));
        census.bodies += stats.bodies - leaving.iter().filter_map(|&tag| self.world.body(self.find(tag)?)).count();
        census.joints += stats.joints - leaving.iter().filter_map(|&tag| self.find_joint(tag)).count();
        // Only a new mesh is worth a look at every body.
        if census.has_meshes() {
            let meshes = self.world.bodies().filter(|body| matches!(body.shape(), Shape::Mesh(_)));
            meshes.filter(|body| stays(self.tag(body.id()))).for_each(|body| census.add_shape(body.shape()));
        }
        let matter = self.world.all_matter().filter(|matter| stays(self.matter_tag(matter.id())));
        matter.for_each(|matter| census.add_matter(matter.substance()));
        let refusal = |(limit, what)| Error::invalid("scene", format!("would be past its limit of {limit} {what}"));
        census.excess().map(refusal).map_or(Ok(()), Err)
    }
}
