//! Adding, changing and removing a stage's things by their tags, within the limits of a scene file.

use rustc_hash::FxHashSet;

use super::registry::Label;
use super::{Stage, Tag};
use crate::physics::{Error, JointDef, MatterDef, Shape};
use crate::scene::limits::Usage;
use crate::scene::names::DEFAULT_STEM;
use crate::scene::{Change, Edit, Group, Item, SceneBody, SceneJoint, SceneMatter};

impl Stage {
    /// Makes all the changes or, if one is refused, none. A joint or a pin whose body is not here is left out.
    pub(crate) fn edit(&mut self, edit: &Edit) -> Result<(), Error> {
        let items = || edit.0.iter().filter_map(|change| change.item.as_ref());
        items().try_for_each(Item::validate)?;
        self.check_capacity_after(edit)?;
        self.forget_forces();
        let mut changes: Vec<_> = edit.0.iter().collect();
        // Removals free their names, and bodies come before what refers to them.
        changes.sort_by_key(|change| change.item.as_ref().map(Item::list));
        let has_matter = items().any(|item| matches!(item, Item::Matter(_) | Item::Field(_)));
        self.atomically(has_matter, |stage| changes.into_iter().try_for_each(|change| stage.change(change)))
    }

    fn change(&mut self, change: &Change) -> Result<(), Error> {
        let tag = change.tag;
        let keeps_all = change.keeps_pose && change.keeps_motion;
        let is_shattered = |body: &Tag| self.shattered.contains(body);
        match &change.item {
            Some(Item::Body(_)) if is_shattered(&tag) => return Ok(()),
            Some(item @ Item::Joint(joint)) if item.bodies().iter().any(is_shattered) => {
                return self.change_inherited(tag, joint);
            }
            _ => {}
        }
        let item = change.item.clone().and_then(|item| item.rebound(|body| self.find(body).map(|_| body)));
        match item {
            Some(Item::Body(body)) => self.change_body(change, body),
            Some(Item::Joint(joint)) => self.change_joint(tag, joint, keeps_all),
            Some(Item::Matter(matter)) => self.change_matter(tag, matter, keeps_all),
            Some(Item::Field(field)) => {
                self.clear(tag);
                self.put_field(tag, field)
            }
            None => {
                self.clear(tag);
                Ok(())
            }
        }
    }

    /// Removes whatever has the tag. It may have gone already.
    fn clear(&mut self, tag: Tag) {
        if !self.remove_joint(tag) {
            _ = self.remove_tagged(tag);
        }
    }

    fn change_body(&mut self, change: &Change, body: SceneBody) -> Result<(), Error> {
        let Some(old) = self.find(change.tag).and_then(|id| self.world.body(id)) else {
            self.clear(change.tag);
            return self.put_body(change.tag, body).map(drop);
        };
        let id = old.id();
        let now = old.to_def();
        let label = Label::of_body(change.tag, &body);
        let SceneBody { name, thrust_key, mut def, .. } = body;
        if change.keeps_pose {
            (def.position, def.rotation) = (now.position, now.rotation);
        }
        if change.keeps_motion {
            (def.velocity, def.angular_velocity) = (now.velocity, now.angular_velocity);
        }
        // A new name or colour must not wake it.
        if def != now {
            self.world.update_body(id, def)?;
        }
        self.bind_thrust(id, thrust_key);
        self.bodies.register(id, label, &name, DEFAULT_STEM);
        Ok(())
    }

    fn change_joint(&mut self, tag: Tag, joint: SceneJoint, keeps_turns: bool) -> Result<(), Error> {
        let mut def = joint.def.rebound(|body| self.find(Tag::numbered(body))).ok_or(Error::NoSuchBody)?;
        let old = self.find_joint(tag).map(|old| old.to_def()).filter(|old| keeps_turns && old.kind == def.kind);
        def.turns = old.map_or(def.turns, |old| old.turns);
        self.clear(tag);
        self.put_joint(tag, &joint, def)
    }

    /// A joint that has gone to a piece of its body stays on that.
    fn change_inherited(&mut self, tag: Tag, joint: &SceneJoint) -> Result<(), Error> {
        let Some(JointDef { base, body, base_frame, body_frame, bases, turns, .. }) =
            self.find_joint(tag).map(|live| live.to_def())
        else {
            return Ok(());
        };
        let def = joint.def.rebound(|_| Some(body)).ok_or(Error::NoSuchBody)?;
        self.clear(tag);
        self.put_joint(tag, joint, JointDef { base, body, base_frame, body_frame, bases, turns, ..def })
    }

    fn change_matter(&mut self, tag: Tag, matter: SceneMatter, keeps_state: bool) -> Result<(), Error> {
        let def = matter.def.rebound(|body| self.find(Tag::numbered(body)));
        let old = self.find_matter(tag).and_then(|id| self.world.matter(id)).filter(|_| keeps_state);
        let resumed = old.map(|old| MatterDef { state: old.to_def().state, ..def.clone() });
        self.clear(tag);
        let label = Label::new(tag, matter.color);
        // The old state may not fit the new design.
        let has_resumed = resumed.is_some_and(|def| self.put_matter(label.clone(), &matter.name, def).is_ok());
        if has_resumed { Ok(()) } else { self.put_matter(label, &matter.name, def) }
    }

    /// Whether a valid group fits in the stage, and would still fit in its file.
    pub(super) fn check_capacity_for(&self, group: &Group) -> Result<(), Error> {
        let mut added = Usage::default();
        (added.bodies, added.joints) = (group.bodies.len(), group.joints.len());
        group.bodies.iter().for_each(|body| added.add_shape(&body.def.shape));
        group.matter.iter().for_each(|matter| added.add_matter(&matter.def.substance));
        self.check_capacity(added, &FxHashSet::default())
    }

    fn check_capacity_after(&self, edit: &Edit) -> Result<(), Error> {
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
    #[allow(clippy::disallowed_methods, reason = "a count does not depend on the order")]
    fn check_capacity(&self, mut usage: Usage, leaving: &FxHashSet<Tag>) -> Result<(), Error> {
        let stats = self.world.stats();
        let stays = |tag: Option<Tag>| tag.is_none_or(|tag| !leaving.contains(&tag));
        usage.bodies += stats.bodies - leaving.iter().filter_map(|&tag| self.world.body(self.find(tag)?)).count();
        usage.joints += stats.joints - leaving.iter().filter_map(|&tag| self.find_joint(tag)).count();
        // Only a new mesh can exceed the limit on triangles, so the bodies are otherwise not searched.
        if !usage.meshes.is_empty() {
            let meshes = self.world.bodies().filter(|body| matches!(body.shape(), Shape::Mesh(_)));
            meshes.filter(|body| stays(self.tag(body.id()))).for_each(|body| usage.add_shape(body.shape()));
        }
        let matter = self.world.all_matter().filter(|matter| stays(self.matter_tag(matter.id())));
        matter.for_each(|matter| usage.add_matter(matter.substance()));
        let refusal = |(limit, what)| Error::invalid("scene", format!("would be past its limit of {limit} {what}"));
        usage.excess().map(refusal).map_or(Ok(()), Err)
    }
}

#[cfg(feature = "app")]
impl Stage {
    /// Whatever has the tag, as it is now.
    pub(crate) fn item(&self, tag: Tag) -> Option<Item> {
        let number = |body| self.tag(body).map(Tag::number);
        if let Some(body) = self.find(tag).and_then(|id| self.world.body(id)) {
            let mut body = self.describe_body(body, self.name(body.id())?.to_owned());
            if self.is_offspring(tag) {
                body.def.shape = as_read(&body.def.shape).unwrap_or(body.def.shape);
            }
            Some(Item::Body(body))
        } else if let Some(joint) = self.find_joint(tag) {
            self.describe_joint(joint, number).map(Item::Joint)
        } else if let Some(matter) = self.find_matter(tag).and_then(|id| self.world.matter(id)) {
            let name = self.matter_name(matter.id())?.to_owned();
            let color = self.matter_color(matter.id());
            Some(Item::Matter(SceneMatter { name, color, def: matter.to_def().rebound(number) }))
        } else {
            let id = self.find_field(tag)?;
            let (_, def) = self.world.fields().find(|(other, _)| *other == id)?;
            let name = self.field_name(id)?.to_owned();
            Some(Item::Field(crate::scene::SceneField { name, color: self.field_color(id), def: *def }))
        }
    }

    /// The edit that would undo `edit`, if that were made now.
    pub(crate) fn opposite(&self, edit: &Edit) -> Edit {
        let opposite = |change: &Change| {
            let mut item = self.item(change.tag);
            // The points that it keeps need no copy.
            if let (Some(Item::Matter(matter)), true) = (&mut item, change.keeps_pose && change.keeps_motion) {
                matter.def.state = None;
            }
            Change { item, ..*change }
        };
        Edit(edit.0.iter().map(opposite).collect())
    }
}

/// A piece's hull was made from its faces, and a replay makes it from its vertices. An edit must have what that will.
#[cfg(feature = "app")]
fn as_read(shape: &Shape) -> Option<Shape> {
    use crate::physics::{Compound, Hull, Part};
    match shape {
        Shape::Hull(hull) => Hull::new(hull.vertices()).ok().map(Shape::Hull),
        Shape::Compound(whole) => {
            let parts = whole.parts().iter().map(|part| Some(Part { shape: as_read(&part.shape)?, ..part.clone() }));
            Compound::new(parts.collect::<Option<_>>()?).ok().map(Shape::Compound)
        }
        other => Some(other.clone()),
    }
}
