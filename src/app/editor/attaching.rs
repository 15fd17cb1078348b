//! Putting a part on a body: with its mount, its mirror image, and the gears that it meets.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{
    Cog, Fitting, Motion, Mount, Originals, Placement, Plan, Planner, Things, bounds, compose, machine, meshing,
    round_point, round_rotation,
};
use crate::physics::{BodyKind, JointKind, Pose};
use crate::scene::{Change, Group, Item, Tag};

/// Cogs mesh if their pitch circles are within this share of a radius.
const MESHING_GAP: f32 = 0.05;

/// Some things that are put on a surface as one. The first body is the one that is held.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint {
    pub group: Group,
    /// The middle of its underside, and the box round it.
    pub foot: DVec3,
    pub size: Vec3,
}

impl Blueprint {
    /// `None` if it has no body.
    pub fn new(group: Group) -> Option<Self> {
        let bodies: Vec<_> = group.bodies.iter().cloned().map(Item::Body).collect();
        let [low, high] = bounds(&bodies)?;
        Some(Self { group, foot: low.midpoint(high).with_y(low.y), size: (high - low).as_vec3() })
    }

    /// Where its own origin goes, on a site.
    pub fn pose(&self, site: Pose, mount: Mount) -> Pose {
        compose(site, Pose { position: mount.offset(self.size).as_dvec3() - self.foot, ..Pose::default() })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub part: Arc<Blueprint>,
    pub mount: Mount,
    /// With none, it is held to the world.
    pub host: Option<Tag>,
    /// A point of the host's surface, in the host's frame. Its Y is the normal.
    pub site: Pose,
    pub is_mirrored: bool,
}

impl Planner<'_> {
    pub fn attach(&self, Attachment { part, mount, host, site, is_mirrored }: &Attachment) -> Plan {
        let things = self.machines(Vec::from_iter(*host));
        let owner = host.and_then(|tag| Some((tag, things.get(&tag)?.body()?)));
        let host = owner.and_then(|(tag, _)| Some((tag, things[&tag].pose()?)));
        let site = compose(host.map(|(_, pose)| pose).unwrap_or_default(), *site);
        let site = Pose { position: round_point(site.position), rotation: round_rotation(site.rotation) };
        let is_carried = owner.is_some_and(|(_, body)| body.def.kind == BodyKind::Dynamic);
        let frame = if is_carried { machine::frame(&things) } else { owner.map(|(_, body)| body) };

        let first = self.design.next_tag();
        let items: Vec<_> = part.group.clone().into_items(Tag(0)).collect();
        let placement = Placement::Moved(Motion::between(Pose::default(), part.pose(site, *mount)));
        let mut new = Originals { items: &items, others: &Things::default() }.copies(placement, first, |body| body);
        self.design.assign_unique_groups(&mut new);
        let part_mass = moving_mass(new.iter().map(|(_, item)| item));
        let fitting = Fitting {
            site,
            size: part.size,
            host,
            part: (first, new[0].1.pose().unwrap_or_default()),
            part_mass,
            frame: frame
                .map_or(site, |body| Pose { position: body.def.position, rotation: body.def.rotation.normalize() }),
            mass: part_mass + if is_carried { moving_mass(things.values()) } else { 0.0 },
        };
        if let Item::Body(body) = &mut new[0].1 {
            mount.equip(body, fitting.mass);
        }
        let next = |new: &[(Tag, Item)]| Tag(new.last().map_or(first.0, |(tag, _)| tag.0 + 1));
        new.extend((next(&new).0..).map(Tag).zip(mount.items(&fitting, next(&new))));
        if let Some(mirror) = frame.filter(|_| *is_mirrored).and_then(|frame| machine::mirror(frame, site.position)) {
            let twin = |body| machine::twin(&things, body, mirror);
            new.extend(Originals { items: &new, others: &things }.copies(
                Placement::Mirrored(mirror),
                next(&new),
                twin,
            ));
        }
        new.extend((next(&new).0..).map(Tag).zip(meshes(&things, &new)));
        if let Some((_, host)) = owner.filter(|(_, host)| !host.group.is_empty()) {
            for (_, item) in &mut new {
                if let Item::Body(body) = item {
                    body.group.clone_from(&host.group);
                }
            }
        }

        let mut changes = self.pose_updates(&things);
        let lift =
            Motion::shift(DVec3::Y * if is_carried && *mount != Mount::Loose { lift(&things, &new) } else { 0.0 });
        if lift.to.position.y > 0.0 {
            let mut bodies: Vec<_> = things.iter().filter(|(_, item)| item.body().is_some()).collect();
            bodies.sort_by_key(|(tag, _)| **tag);
            let raise = |(tag, item): (&Tag, &Item)| Change {
                keeps_motion: true,
                ..Change::put(*tag, lift.item(item.clone(), &[]))
            };
            changes.extend(bodies.into_iter().map(raise));
        }
        changes.extend(new.into_iter().map(|(tag, item)| Change::put(tag, lift.item(item, &[]))));
        Plan::new("Add a part", changes)
    }
}

fn moving_mass<'a>(items: impl Iterator<Item = &'a Item>) -> f32 {
    let bodies = items.filter_map(Item::body).filter(|body| body.def.kind == BodyKind::Dynamic);
    bodies.map(|body| f64::from(body.def.total_mass())).sum::<f64>().max(1e-5) as f32
}

/// How far a free machine must rise for its new parts to be no lower than it was: so wheels lift a cart off the floor.
fn lift(things: &Things, new: &[(Tag, Item)]) -> f64 {
    let is_free = |item: &Item| match item {
        Item::Body(body) => body.def.kind == BodyKind::Dynamic,
        Item::Joint(joint) => joint.def.base.is_some() && joint.def.kind != JointKind::Pulley,
        _ => true,
    };
    let lowest = |item: &Item| {
        let def = &item.body()?.def;
        Some(def.position.y + f64::from(def.shape.bounds(def.rotation.normalize()).min.y))
    };
    let old = things.values().filter_map(lowest).fold(f64::MAX, f64::min);
    let new = new.iter().filter_map(|(_, item)| lowest(item)).fold(f64::MAX, f64::min);
    if things.values().all(is_free) { ((old - new).max(0.0) * 1e4).round() / 1e4 } else { 0.0 }
}

/// The gear joints between new cogs on axles and the old ones that they touch.
fn meshes(things: &Things, new: &[(Tag, Item)]) -> Vec<Item> {
    let axles = |things: &Things| {
        let axle = |(tag, item): (&Tag, &Item)| {
            let def = item.joint().map(|joint| &joint.def).filter(|def| def.kind == JointKind::Hinge)?;
            let wheel = things.get(&Tag::numbered(def.body))?;
            let cog = Cog::of(&wheel.body()?.def.shape, wheel.pose()?)?;
            Some((*tag, def.clone(), cog, compose(cog.pose, def.body_frame).rotation * Vec3::X))
        };
        let mut axles: Vec<_> = things.iter().filter_map(axle).collect();
        axles.sort_by_key(|(tag, ..)| *tag);
        axles
    };
    let (old, mut gears) = (axles(things), Vec::new());
    for (_, own, cog, axis) in axles(&new.iter().cloned().collect()) {
        for (_, other, mate, its_axis) in
            old.iter().filter(|it| cog.gap(&it.2).is_some_and(|gap| gap.abs() < MESHING_GAP))
        {
            let ratio = -(f32::from(mate.teeth) / f32::from(cog.teeth)).copysign(axis.dot(*its_axis));
            gears.extend(meshing::gear([other, &own], ratio));
        }
    }
    gears
}
