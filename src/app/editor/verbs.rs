//! Adding, deleting, copying, freezing and changing things.

use glam::{DVec3, Mat3, Vec3};
use rustc_hash::FxHashSet;

use super::Editor;
use super::item::has_same_points;
use super::motion::{Motion, tidy_point};
use crate::app::player::Player;
use crate::physics::{BodyKind, Substance};
use crate::scene::{Change, Group, Item, Scene, SceneBody, SceneMatter, Tag};

impl Editor {
    /// Returns the tags of what was added.
    pub fn add(&mut self, label: &str, mut group: Group, player: &mut Player) -> Vec<Tag> {
        let bodies = group.bodies.iter_mut().map(|body| &mut body.def.position);
        let matter = group.matter.iter_mut().map(|matter| &mut matter.def.position);
        let fields = group.fields.iter_mut().map(|field| &mut field.def.position);
        bodies.chain(matter).chain(fields).for_each(|position| *position = tidy_point(*position));
        let changes: Vec<_> =
            group.into_items(self.design.next_tag()).map(|(tag, item)| Change::put(tag, item)).collect();
        let tags = changes.iter().map(|change| change.tag).collect();
        if self.commit(label, changes, player) { tags } else { Vec::new() }
    }

    /// Removes the selection, and the joints and pins of its bodies.
    pub fn delete(&mut self, player: &mut Player) {
        let mut changes: Vec<_> = self.selected().into_iter().map(Change::remove).collect();
        let is_tied = |(tag, item): &(Tag, &Item)| {
            !self.selection.contains(*tag) && item.bodies().into_iter().any(|body| self.selection.contains(body))
        };
        changes.extend(self.design.all_but_bodies().filter(is_tied).map(|(tag, item)| {
            let loosened = item.clone().rebound(|body| Some(body).filter(|body| !self.selection.contains(*body)));
            loosened.map_or(Change::remove(tag), |item| Change::adjust(tag, item))
        }));
        self.commit("Delete", changes, player);
    }

    /// Makes the selected bodies static where they stand or, if they all are, dynamic.
    pub fn freeze(&mut self, player: &mut Player) {
        let Some(is_frozen) = self.is_frozen() else { return };
        let mut things = self.machines(self.selected(), player);
        let (kind, label) = if is_frozen { (BodyKind::Dynamic, "Unfreeze") } else { (BodyKind::Static, "Freeze") };
        for (_, item) in things.iter_mut().filter(|(tag, _)| self.selection.contains(**tag)) {
            if let Item::Body(body) = item {
                body.def.kind = kind;
            }
        }
        self.commit(label, self.adoptions(&things), player);
    }

    /// Whether the selected bodies are all static, if there are any.
    pub fn is_frozen(&self) -> Option<bool> {
        let kinds = || {
            self.selection.iter().filter_map(|tag| match self.design.get(tag) {
                Some(Item::Body(body)) => Some(body.def.kind),
                Some(_) => None,
                None => Some(BodyKind::Dynamic),
            })
        };
        kinds().next().map(|_| kinds().all(|kind| kind == BodyKind::Static))
    }

    /// Makes every body's design the place where it stands.
    pub fn adopt_poses(&mut self, player: &mut Player) {
        let things = self.present(self.design.order().to_vec(), player).into_iter().collect();
        self.commit("Start from here", self.adoptions(&things), player);
    }

    /// The selection as the text of a scene.
    pub fn copy(&mut self, player: &mut Player) -> Option<String> {
        let provenance = self.design.blank.provenance.clone();
        self.extract(player).map(|(group, _)| Scene { provenance, ..group.into() }.to_toml())
    }

    /// Adds the things of a scene's text on a `spot`. With none they stay where they are, or go beside their originals.
    pub fn paste(&mut self, text: &str, spot: Option<DVec3>, right: Vec3, player: &mut Player) {
        let group = match Scene::parse(text, "the clipboard") {
            Ok(scene) => Group::from(scene),
            Err(error) => {
                return self.news =
                    Some(format!("Nothing was pasted: {}", error.to_string().lines().next().unwrap_or_default()));
            }
        };
        let Some([low, high]) = bounds(&group) else {
            return self.news = Some("Nothing was pasted: the clipboard holds no bodies, matter or fields".to_owned());
        };
        let is_twin = group.clone().into_items(Tag(0)).any(|(_, item)| self.design.has_name_of(&item));
        let shift = match spot {
            Some(spot) => ((spot - low.midpoint(high).with_y(low.y)) * 1e3).round() / 1e3,
            None if is_twin => beside([low, high], right),
            None => DVec3::ZERO,
        };
        self.selection = self.add("Paste", shifted(group, shift), player).into_iter().collect();
    }

    /// Adds a copy of the selection on its `right`, and selects that.
    pub fn duplicate(&mut self, right: Vec3, player: &mut Player) {
        if let Some((group, bounds)) = self.extract(player) {
            self.selection = self.add("Duplicate", shifted(group, beside(bounds, right)), player).into_iter().collect();
        }
    }

    /// Has `alter` change each of some things as designed. They carry on from where they have got to, if they can.
    ///
    /// With `launches`, they take on their designed velocities too.
    pub fn revise(&mut self, tags: Vec<Tag>, launches: bool, alter: impl Fn(&mut Item), player: &mut Player) {
        let strangers =
            self.present(tags.iter().copied().filter(|tag| self.design.get(*tag).is_none()).collect(), player);
        let known = tags.iter().filter_map(|tag| Some((*tag, self.design.get(*tag)?)));
        let change = |(tag, old): (Tag, &Item)| {
            let mut new = old.clone();
            alter(&mut new);
            let is_remade = !has_same_points(old, &new);
            if let (Item::Matter(old), Item::Matter(new), true) = (old, &mut new, is_remade) {
                remake(old, new);
            }
            let change = Change::between(tag, Some(old), Some(new));
            (launches || change.item.as_ref() != Some(old)).then_some(Change { keeps_motion: !launches, ..change })
        };
        let changes = known.chain(strangers.iter().map(|(tag, item)| (*tag, item))).filter_map(change).collect();
        self.commit("Change properties", changes, player);
    }

    /// Shows `visit` each selected body: as designed or, if it is not in the design, as it is in the world.
    pub fn visit_selected_bodies(&self, player: &mut Player, visit: impl FnMut(&SceneBody)) {
        let strangers: Vec<_> = self.selection.iter().filter(|tag| self.design.get(*tag).is_none()).collect();
        let strangers = if strangers.is_empty() { Vec::new() } else { self.present(strangers, player) };
        let items =
            self.selection.iter().filter_map(|tag| self.design.get(tag)).chain(strangers.iter().map(|(_, item)| item));
        items.filter_map(|item| if let Item::Body(body) = item { Some(body) } else { None }).for_each(visit);
    }

    /// In the order of their tags.
    pub fn selected(&self) -> Vec<Tag> {
        let mut tags: Vec<_> = self.selection.iter().collect();
        tags.sort_unstable();
        tags
    }

    /// The selection as it stands, with the joints that have no other bodies, and the box around it.
    fn extract(&mut self, player: &mut Player) -> Option<(Group, [DVec3; 2])> {
        self.selection.lead()?;
        let is_inner = |item: &Item| {
            matches!(item, Item::Joint(_)) && item.bodies().into_iter().all(|body| self.selection.contains(body))
        };
        let known = self.design.iter().filter(|(tag, item)| self.selection.contains(*tag) || is_inner(item));
        let strangers = self.selected().into_iter().filter(|tag| self.design.get(*tag).is_none());
        let mut items = self.present(known.map(|(tag, _)| tag).chain(strangers).collect(), player);
        // A shot may share a name with a designed body.
        let mut names = FxHashSet::default();
        for (tag, item) in items.iter_mut().filter(|(_, item)| !matches!(item, Item::Joint(_))) {
            if !names.insert((item.list(), item.name().to_owned())) {
                item.name_mut().push_str(&format!("-{}", tag.0));
            }
        }
        let (group, _) = Group::from_items(items);
        let around = bounds(&group);
        self.news = around.is_none().then(|| "A joint is copied only with its bodies: select those".to_owned());
        Some((group, around?))
    }
}

/// For matter whose points have changed: a saved state is of the old ones, and cloth takes its pins along.
fn remake(old: &SceneMatter, new: &mut SceneMatter) {
    new.def.state = None;
    if let (Substance::Cloth(before), Substance::Cloth(after)) = (&old.def.substance, &new.def.substance) {
        let frame = crate::physics::Pose { position: old.def.position, rotation: old.def.rotation };
        let scale = Vec3::new(after.size[0] / before.size[0], 1.0, after.size[1] / before.size[1]);
        if scale != Vec3::ONE {
            new.def.pins = Motion { scale, ..Motion::between(frame, frame) }.pins(&new.def, &[]);
        }
    }
}

fn shifted(group: Group, by: DVec3) -> Group {
    let moved = group.into_items(Tag(0)).map(|(tag, mut item)| {
        if let Item::Joint(joint) = &mut item
            && joint.def.base.is_none()
        {
            joint.def.base_frame.position = tidy_point(joint.def.base_frame.position + by);
        }
        (tag, Motion::shift(by).item(item, &[]))
    });
    Group::from_items(moved).0
}

/// Along whichever level axis is nearest to `right`, and by a little more than the box's width there.
fn beside([low, high]: [DVec3; 2], right: Vec3) -> DVec3 {
    let axis = if right.x.abs() >= right.z.abs() {
        DVec3::X * f64::from(right.x.signum())
    } else {
        DVec3::Z * f64::from(right.z.signum())
    };
    let width = (high - low).dot(axis.abs());
    axis * ((1.1 * width).max(width + 0.05 * (high - low).max_element()).max(0.01) * 100.0).ceil() / 100.0
}

fn bounds(group: &Group) -> Option<[DVec3; 2]> {
    let body = |SceneBody { def, .. }: &SceneBody| (def.position, def.rotation, def.shape.local_bounds());
    let matter =
        |SceneMatter { def, .. }: &SceneMatter| (def.position, def.rotation, super::item::local_bounds(&def.substance));
    let fields = group.fields.iter().map(|field| {
        (field.def.position, glam::Quat::IDENTITY, [-0.5, 0.5].map(|side| side * field.def.size.unwrap_or(Vec3::ONE)))
    });
    let boxes = group.bodies.iter().map(body).chain(group.matter.iter().map(matter)).chain(fields);
    let upright = boxes.map(|(position, rotation, [low, high])| {
        let turn = Mat3::from_quat(rotation.normalize());
        let (centre, half) =
            (position + (turn * low.midpoint(high)).as_dvec3(), (turn.abs() * (high - low) * 0.5).as_dvec3());
        [centre - half, centre + half]
    });
    upright.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
