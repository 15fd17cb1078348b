//! Adding, deleting and copying things.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::{Effects, Motion, Plan, Planner, bounds_union, local_bounds, round_point, world_bounds};
use crate::physics::{JointKind, Pose};
use crate::scene::{Change, Group, Item, Scene, Tag};

impl Planner<'_> {
    pub fn add(&self, label: &'static str, mut group: Group) -> Plan {
        let bodies = group.bodies.iter_mut().map(|body| &mut body.def.position);
        let matter = group.matter.iter_mut().map(|matter| &mut matter.def.position);
        let fields = group.fields.iter_mut().map(|field| &mut field.def.position);
        bodies.chain(matter).chain(fields).for_each(|position| *position = round_point(*position));
        Plan::new(label, group.into_items(self.design.next_tag()).map(|(tag, item)| Change::put(tag, item)).collect())
    }

    fn add_and_select(&self, label: &'static str, group: Group) -> Plan {
        let mut plan = self.add(label, group);
        plan.effects.selection = Some(plan.changes.iter().map(|change| change.tag).collect());
        plan
    }

    /// Removes the selection, the joints and pins of its bodies, and the gears of its joints.
    pub fn delete(&self) -> Plan {
        let mut changes: Vec<_> = self.selection.sorted().into_iter().map(Change::remove).collect();
        let is_tied = |(tag, item): &(Tag, &Item)| {
            !self.selection.contains(*tag) && item.bodies().into_iter().any(|body| self.selection.contains(body))
        };
        changes.extend(self.design.all_but_bodies().filter(is_tied).map(|(tag, item)| {
            let loosened = item.clone().rebound(|body| Some(body).filter(|body| !self.selection.contains(*body)));
            loosened.map_or(Change::remove(tag), |item| Change::adjust(tag, item))
        }));
        let def = |item: &'_ Item| if let Item::Joint(joint) = item { Some(joint.def.clone()) } else { None };
        let gone: Vec<_> = self.selection.sorted().into_iter().filter_map(|tag| def(self.design.get(tag)?)).collect();
        let is_unmeshed = |entry: &(Tag, &Item)| {
            let Item::Joint(gear) = entry.1 else { return false };
            let meshes = |joint| gear.def.meshes_with(0, joint) || gear.def.meshes_with(1, joint);
            gear.def.kind == JointKind::Gear
                && !self.selection.contains(entry.0)
                && !is_tied(entry)
                && gone.iter().any(meshes)
        };
        changes.extend(self.design.all_but_bodies().filter(is_unmeshed).map(|(tag, _)| Change::remove(tag)));
        Plan::new("Delete", changes)
    }

    /// Makes every body's design the place where it stands.
    pub fn adopt_poses(&self) -> Plan {
        let things = self.design.order().iter().filter_map(|tag| self.present(*tag)).collect();
        Plan::new("Start from here", self.pose_updates(&things))
    }

    pub fn copy(&self) -> Plan {
        self.with_extract(|group, _| {
            let provenance = self.design.blank.provenance.clone();
            let clipboard = Some(Scene { provenance, ..group.into() }.to_toml());
            Plan { effects: Effects { clipboard, ..Effects::default() }, ..Plan::default() }
        })
    }

    pub fn cut(&self) -> Plan {
        let copy = self.copy();
        if copy.effects.clipboard.is_some() { Plan { effects: copy.effects, ..self.delete() } } else { copy }
    }

    /// Adds the things of a scene's text on a `spot`. With none they stay where they are, or go beside their originals.
    pub fn paste(&self, text: &str, spot: Option<DVec3>, right: Vec3) -> Plan {
        let refused = |cause: &str| Plan::refused(format!("Nothing was pasted: {cause}"));
        let group = match Scene::parse(text, "the clipboard") {
            Ok(scene) => Group::from(scene),
            Err(error) => return refused(error.to_string().lines().next().unwrap_or_default()),
        };
        let Some([low, high]) = bounds(&group) else {
            return refused("the clipboard holds no bodies, matter or fields");
        };
        let has_original = group.clone().into_items(Tag(0)).any(|(_, item)| self.design.has_name_of(&item));
        let shift = match spot {
            Some(spot) => ((spot - low.midpoint(high).with_y(low.y)) * 1e3).round() / 1e3,
            None if has_original => beside([low, high], right),
            None => DVec3::ZERO,
        };
        self.add_and_select("Paste", shifted(group, shift))
    }

    pub fn duplicate(&self, right: Vec3) -> Plan {
        self.with_extract(|group, bounds| self.add_and_select("Duplicate", shifted(group, beside(bounds, right))))
    }

    /// Gives `plan` the selection as it stands, with the joints that have no other bodies, and the box around it.
    fn with_extract(&self, plan: impl FnOnce(Group, [DVec3; 2]) -> Plan) -> Plan {
        if self.selection.lead().is_none() {
            return Plan::default();
        }
        let is_inner = |item: &Item| {
            matches!(item, Item::Joint(_)) && item.bodies().into_iter().all(|body| self.selection.contains(body))
        };
        let known = self.design.iter().filter(|(tag, item)| self.selection.contains(*tag) || is_inner(item));
        let undesigned = self.selection.sorted().into_iter().filter(|tag| self.design.get(*tag).is_none());
        let mut items: Vec<_> =
            known.map(|(tag, _)| tag).chain(undesigned).filter_map(|tag| self.present(tag)).collect();
        // A shot may share a name with a designed body.
        let mut names = FxHashSet::default();
        for (tag, item) in items.iter_mut().filter(|(_, item)| !matches!(item, Item::Joint(_))) {
            if !names.insert((item.list(), item.name().to_owned())) {
                item.name_mut().push_str(&format!("-{}", tag.0));
            }
        }
        let (group, _) = Group::from_items(items);
        match bounds(&group) {
            Some(around) => plan(group, around),
            None => Plan::refused("A joint is copied only with its bodies: select those"),
        }
    }
}

fn shifted(group: Group, by: DVec3) -> Group {
    let moved = group.into_items(Tag(0)).map(|(tag, mut item)| {
        if let Item::Joint(joint) = &mut item
            && joint.def.base.is_none()
        {
            joint.def.base_frame.position = round_point(joint.def.base_frame.position + by);
        }
        if let Item::Joint(joint) = &mut item
            && joint.def.kind == JointKind::Pulley
        {
            joint.def.over = joint.def.over.map(|point| round_point(point + by));
        }
        (tag, Motion::shift(by).item(item, &[]))
    });
    Group::from_items(moved).0
}

/// The shift that puts a copy beside a box, along the level axis that is nearest to `right`.
fn beside([low, high]: [DVec3; 2], right: Vec3) -> DVec3 {
    let axis = if right.x.abs() >= right.z.abs() { Vec3::X * right.x.signum() } else { Vec3::Z * right.z.signum() };
    let axis = axis.as_dvec3();
    let width = (high - low).dot(axis.abs());
    axis * ((1.1 * width).max(width + 0.05 * (high - low).max_element()).max(0.01) * 100.0).ceil() / 100.0
}

fn bounds(group: &Group) -> Option<[DVec3; 2]> {
    let bounds = |(_, item): (_, Item)| {
        let corners = match &item {
            Item::Body(body) => body.def.shape.local_bounds(),
            Item::Matter(matter) => local_bounds(&matter.def.substance),
            Item::Field(field) => [-0.5, 0.5].map(|side| side * field.def.size.unwrap_or(Vec3::ONE)),
            Item::Joint(_) => return None,
        };
        item.pose().map(|pose| world_bounds(Pose { rotation: pose.rotation.normalize(), ..pose }, corners))
    };
    group.clone().into_items(Tag(0)).filter_map(bounds).reduce(bounds_union)
}
