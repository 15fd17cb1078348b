//! Machines, which are bodies that hang together by joints, and groups, which are bodies that share a name.

use glam::{DVec3, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Design, Mirror, Plan, Planner, Things, unused};
use crate::physics::{BodyKind, Pose};
use crate::scene::{Item, SceneBody, Tag};

/// Two places are one if they are within this share of a body's radius.
const SAME_PLACE: f32 = 0.03;

impl Design {
    /// Some things, and all the bodies and `is_sound` joints that hang together with them.
    pub fn connected(&self, mut unvisited: Vec<Tag>, is_sound: impl Fn(Tag) -> bool) -> FxHashSet<Tag> {
        let mut joints_of = FxHashMap::<Tag, Vec<Tag>>::default();
        for (tag, joint) in self.all_but_bodies().filter(|(tag, item)| item.joint().is_some() && is_sound(*tag)) {
            joint.bodies().into_iter().for_each(|body| joints_of.entry(body).or_default().push(tag));
        }
        let mut found: FxHashSet<_> = unvisited.iter().copied().collect();
        let seeds = found.clone();
        while let Some(tag) = unvisited.pop() {
            let next = match self.get(tag) {
                // What never moves passes nothing on.
                Some(Item::Body(body)) if body.def.kind == BodyKind::Static && !seeds.contains(&tag) => continue,
                Some(joint @ Item::Joint(_)) => joint.bodies(),
                _ => joints_of.remove(&tag).unwrap_or_default(),
            };
            unvisited.extend(next.into_iter().filter(|tag| found.insert(*tag)));
        }
        found
    }

    /// A thing, and after it the rest of its group and the moving bodies that are joined to those.
    pub fn whole_of(&self, tag: Tag) -> Vec<Tag> {
        let body = |tag| self.get(tag).and_then(Item::body);
        let Some(own) = body(tag) else { return vec![tag] };
        let is_member = |other: &SceneBody| !own.group.is_empty() && other.group == own.group;
        let members = self.iter().filter(|(_, item)| item.body().is_some_and(is_member)).map(|(tag, _)| tag);
        let mut rest = Vec::from_iter(self.connected(members.chain([tag]).collect(), |_| true));
        rest.retain(|&other| {
            other != tag && body(other).is_some_and(|it| it.def.kind != BodyKind::Static || is_member(it))
        });
        rest.sort_unstable();
        [vec![tag], rest].concat()
    }

    fn groups(&self) -> FxHashSet<&str> {
        self.iter().filter_map(|(_, item)| Some(&*item.body()?.group)).collect()
    }

    /// Numbers each group of some new things whose name is in use.
    pub fn assign_unique_groups(&self, items: &mut [(Tag, Item)]) {
        let taken = self.groups();
        for (_, item) in items {
            if let Item::Body(SceneBody { group, .. }) = item
                && !group.is_empty()
                && taken.contains(&**group)
            {
                *group = unused(group, |name| taken.contains(name));
            }
        }
    }
}

impl Planner<'_> {
    /// Makes the selected bodies a new group, or takes them out of any.
    pub fn group(&self, is_wanted: bool) -> Plan {
        let taken = self.design.groups();
        let name = if is_wanted { unused("group", |name| taken.contains(name)) } else { String::new() };
        let regroup = |item: &mut Item| {
            if let Item::Body(body) = item {
                body.group.clone_from(&name);
            }
        };
        Plan {
            label: if is_wanted { "Group" } else { "Ungroup" },
            ..self.alter(self.selection.sorted(), false, regroup)
        }
    }
}

/// The heaviest of a machine's moving bodies, or else of all. The machine's forward is its X, and its side its Z.
pub fn frame(things: &Things) -> Option<&SceneBody> {
    let bodies = things.iter().filter_map(|(tag, item)| Some((tag, item.body()?)));
    let rank = |(tag, body): &(&Tag, &SceneBody)| {
        (body.def.kind == BodyKind::Dynamic, body.def.total_mass().to_bits(), std::cmp::Reverse(**tag))
    };
    bodies.max_by_key(rank).map(|(_, body)| body)
}

/// The plane through a frame's middle that parts its sides or, for a place on that, its ends.
pub fn mirror(SceneBody { def, .. }: &SceneBody, place: DVec3) -> Option<Mirror> {
    let [low, high] = def.shape.local_bounds();
    let pose = Pose { position: def.position, rotation: def.rotation.normalize() };
    let point = pose.to_world(low.midpoint(high));
    let is_clear =
        |normal: &Vec3| (place - point).as_vec3().dot(*normal).abs() > SAME_PLACE * def.shape.bounding_radius();
    [Vec3::Z, Vec3::X]
        .map(|axis| pose.rotation * axis)
        .into_iter()
        .find(is_clear)
        .map(|normal| Mirror { point, normal })
}

/// The body that is where a body's image would be, or else that body.
pub fn twin(things: &Things, body: Tag, mirror: Mirror) -> Tag {
    let Some(SceneBody { def, .. }) = things.get(&body).and_then(Item::body) else { return body };
    let (image, reach) = (mirror.point(def.position), SAME_PLACE * def.shape.bounding_radius());
    let is_like = |other: &SceneBody| {
        (other.def.position.distance(image) as f32) < reach
            && (other.def.shape.bounding_radius() - def.shape.bounding_radius()).abs() < reach
    };
    things.iter().filter(|(_, item)| item.body().is_some_and(is_like)).map(|(tag, _)| *tag).min().unwrap_or(body)
}
