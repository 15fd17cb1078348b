//! Copying the selection: to the clipboard and back, beside itself, or to the other side of its machine.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashSet;

use super::{Effects, Mirror, Motion, Originals, Placement, Plan, Planner, Things, bounds, machine};
use crate::physics::JointKind;
use crate::scene::{Change, Group, Item, Scene, Tag};

const NO_BODIES: &str = "A joint is copied only with its bodies: select those";

impl Planner<'_> {
    pub fn copy(&self) -> Plan {
        if self.selection.lead().is_none() {
            return Plan::default();
        }
        let mut items = self.extract();
        // A shot may share a name with a designed body.
        let mut names = FxHashSet::default();
        for (tag, item) in items.iter_mut().filter(|(_, item)| !matches!(item, Item::Joint(_))) {
            if !names.insert((item.list(), item.name().to_owned())) {
                item.name_mut().push_str(&format!("-{}", tag.0));
            }
        }
        if bounds(items.iter().map(|(_, item)| item)).is_none() {
            return Plan::refused(NO_BODIES);
        }
        let provenance = self.design.blank.provenance.clone();
        let clipboard = Some(Scene { provenance, ..Group::from_items(items).0.into() }.to_toml());
        Plan { effects: Effects { clipboard, ..Effects::default() }, ..Plan::default() }
    }

    pub fn cut(&self) -> Plan {
        let copy = self.copy();
        if copy.effects.clipboard.is_some() { Plan { effects: copy.effects, ..self.delete() } } else { copy }
    }

    /// Adds the things of a scene's text on a `spot`. With none they stay where they are, or go beside their originals.
    pub fn paste(&self, text: &str, spot: Option<DVec3>, right: Vec3) -> Plan {
        let refused = |cause: &str| Plan::refused(format!("Nothing was pasted: {cause}"));
        let items: Vec<_> = match Scene::parse(text, "the clipboard") {
            Ok(scene) => Group::from(scene).into_items(Tag(0)).collect(),
            Err(error) => return refused(error.to_string().lines().next().unwrap_or_default()),
        };
        let Some([low, high]) = bounds(items.iter().map(|(_, item)| item)) else {
            return refused("the clipboard holds no bodies, matter or fields");
        };
        let shift = match spot {
            Some(spot) => ((spot - low.midpoint(high).with_y(low.y)) * 1e3).round() / 1e3,
            None if items.iter().any(|(_, item)| self.design.has_name_of(item)) => beside([low, high], right),
            None => DVec3::ZERO,
        };
        let originals = Originals { items: &items, others: &Things::default() };
        self.add_copies("Paste", &originals, Placement::Moved(Motion::shift(shift)))
    }

    pub fn duplicate(&self, right: Vec3) -> Plan {
        self.repeat("Duplicate", self.extract(), |around, _| Placement::Moved(Motion::shift(beside(around, right))))
    }

    /// Parts go to the other side of the machine that they are on, and anything else beside itself.
    pub fn mirror(&self, right: Vec3) -> Plan {
        let mut items = self.extract();
        items.retain(|(_, item)| matches!(item, Item::Body(_) | Item::Joint(_)));
        if items.is_empty() {
            return Plan::refused("Only bodies can be mirrored");
        }
        self.repeat("Mirror", items, |around @ [low, high], others| {
            let (middle, shift) = (low.midpoint(high), beside(around, right));
            let across = machine::frame(others).and_then(|frame| machine::mirror(frame, middle));
            Placement::Mirrored(
                across.unwrap_or(Mirror { point: middle + 0.5 * shift, normal: shift.normalize().as_vec3() }),
            )
        })
    }

    /// `placement` is given the box round the things, and the rest of the machines that they are parts of.
    fn repeat(
        &self,
        label: &'static str,
        items: Vec<(Tag, Item)>,
        placement: impl FnOnce([DVec3; 2], &Things) -> Placement,
    ) -> Plan {
        let Some(around) = bounds(items.iter().map(|(_, item)| item)) else {
            return if items.is_empty() { Plan::default() } else { Plan::refused(NO_BODIES) };
        };
        let joined = items.iter().filter(|(_, item)| item.joint().is_some()).flat_map(|(_, item)| item.bodies());
        let mut others = self.machines(joined.filter(|body| !self.selection.contains(*body)).collect());
        let updates = self.pose_updates(&others);
        others.retain(|tag, _| !self.selection.contains(*tag));
        let mut plan =
            self.add_copies(label, &Originals { items: &items, others: &others }, placement(around, &others));
        plan.changes.splice(..0, updates);
        plan
    }

    fn add_copies(&self, label: &'static str, originals: &Originals, placement: Placement) -> Plan {
        let host = |body| match placement {
            Placement::Mirrored(mirror) => machine::twin(originals.others, body, mirror),
            Placement::Moved(_) => body,
        };
        let mut copies = originals.copies(placement, self.design.next_tag(), host);
        // A part stays in the group of its machine.
        if originals.others.is_empty() {
            self.design.assign_unique_groups(&mut copies);
        }
        let selection = Some(
            copies
                .iter()
                .filter(|(_, item)| originals.others.is_empty() || item.joint().is_none())
                .map(|(tag, _)| *tag)
                .collect(),
        );
        let changes = copies.into_iter().map(|(tag, item)| Change::put(tag, item)).collect();
        Plan { label, changes, effects: Effects { selection, ..Effects::default() } }
    }

    /// The selection as it stands, with the joints that hold its bodies to each other or to what they are on.
    fn extract(&self) -> Vec<(Tag, Item)> {
        let has = |body: usize| self.selection.contains(Tag::numbered(body));
        let is_taken = |(tag, item): &(Tag, &Item)| match item.joint() {
            Some(joint) if joint.def.kind == JointKind::Gear => has(joint.def.body) && joint.def.base.is_some_and(has),
            Some(joint) => has(joint.def.body),
            None => self.selection.contains(*tag),
        };
        let undesigned = self.selection.sorted().into_iter().filter(|tag| self.design.get(*tag).is_none());
        let tags = self.design.iter().filter(is_taken).map(|(tag, _)| tag).chain(undesigned);
        let items: Vec<_> = tags.filter_map(|tag| self.present(tag)).collect();
        // Joints alone are kept, to be refused.
        if items.is_empty() { self.selection.iter().filter_map(|tag| self.present(tag)).collect() } else { items }
    }
}

/// The shift that puts a copy beside a box, along the level axis that is nearest to `right`.
fn beside([low, high]: [DVec3; 2], right: Vec3) -> DVec3 {
    let axis = if right.x.abs() >= right.z.abs() { Vec3::X * right.x.signum() } else { Vec3::Z * right.z.signum() };
    let axis = axis.as_dvec3();
    let width = (high - low).dot(axis.abs());
    axis * ((1.1 * width).max(width + 0.05 * (high - low).max_element()).max(0.01) * 100.0).ceil() / 100.0
}
