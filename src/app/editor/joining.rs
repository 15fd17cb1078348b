//! Attaching things: a joint between bodies or to the world, and a pin in matter.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use super::{Effects, Plan, Planner, Things, meshing, round_digits, round_point};
use crate::physics::{BodyKind, JointKind, Pin, Pose, Spring};
use crate::scene::{Change, Item, SceneBody, SceneJoint, Tag};

/// The natural frequency of a new spring with its body, in Hz, and its damping ratio. It bounces visibly.
const SPRING_HERTZ: f32 = 1.5;
const SPRING_DAMPING_RATIO: f32 = 0.1;
/// A new pulley is this many of its bodies' radii above the higher end.
const PULLEY_HEIGHT: f32 = 3.0;
/// A new pin's box reaches this share of the way to the next point.
const PIN_REACH: f32 = 0.45;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JointPreset {
    #[default]
    Hinge,
    Ball,
    Slider,
    Weld,
    Rod,
    Rope,
    Spring,
    Gear,
    Pulley,
}

impl JointPreset {
    pub fn kind(self) -> JointKind {
        match self {
            Self::Hinge => JointKind::Hinge,
            Self::Ball => JointKind::Ball,
            Self::Slider => JointKind::Slider,
            Self::Weld => JointKind::Fixed,
            Self::Rod | Self::Rope | Self::Spring => JointKind::Distance,
            Self::Gear => JointKind::Gear,
            Self::Pulley => JointKind::Pulley,
        }
    }

    pub fn has_axis(self) -> bool {
        matches!(self, Self::Hinge | Self::Slider)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointEnd {
    pub body: Tag,
    pub point: Vec3,
    pub axis: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointRequest {
    pub preset: JointPreset,
    pub first: JointEnd,
    pub second: Option<JointEnd>,
    /// Where a rod, rope or spring with no second end is tied to the world.
    pub point: DVec3,
}

impl Planner<'_> {
    pub fn join(&self, JointRequest { preset, first, second, point }: JointRequest) -> Plan {
        let things = self.machines([first].iter().chain(&second).map(|end| end.body).collect());
        let side = |end: JointEnd| {
            let Item::Body(body) = things.get(&end.body)? else { return None };
            let pose = Pose { position: body.def.position, rotation: body.def.rotation.normalize() };
            let axis = (pose.rotation * end.axis * 1e4).round().normalize_or(Vec3::Y);
            Some(Side { tag: end.body, body: body.clone(), point: pose.to_world(end.point), axis })
        };
        let joint = match (preset, side(first), second.and_then(side)) {
            (JointPreset::Gear, Some(first), second) => {
                match second.and_then(|second| gear([first, second], &things)) {
                    None => {
                        return Plan::refused("A gear joins two parts that each have a hinge or a slider of their own");
                    }
                    joint => joint,
                }
            }
            (_, first, second) => first.and_then(|first| make(preset, first, second, point)),
        };
        let Some(joint) = joint else { return Plan::default() };
        let tag = self.design.next_tag();
        let mut changes = self.pose_updates(&things);
        changes.push(Change::put(tag, joint));
        Plan { label: "Add a joint", changes, effects: Effects { selection: Some(vec![tag]), ..Effects::default() } }
    }

    pub fn pin(&self, tag: Tag, point: u32) -> Plan {
        let rest = self.rest_points(tag);
        let (Some(Item::Matter(matter)), Some(&point)) = (self.design.get(tag), rest.get(point as usize)) else {
            return Plan::refused("Only cloth, soft bodies and balloons can be pinned");
        };
        let mut matter = matter.clone();
        let others = rest.iter().map(|other| other.distance(point));
        let reach = f64::from(PIN_REACH * others.filter(|distance| *distance > 0.0).fold(1.0, f32::min)) / 3f64.sqrt();
        let place = Pose { position: matter.def.position, rotation: matter.def.rotation.normalize() }.to_world(point);
        let pins = &mut matter.def.pins;
        let was_pinned = pins.extract_if(.., |pin| pin.holds(place)).count() > 0;
        let body = self.design.pin_holder(self.selection).map(Tag::number);
        if !was_pinned {
            pins.push(Pin { min: round_point(place - reach), max: round_point(place + reach), body });
        }
        Plan::new(if was_pinned { "Unpin" } else { "Pin" }, vec![Change::adjust(tag, Item::Matter(matter))])
    }
}

struct Side {
    tag: Tag,
    body: SceneBody,
    point: DVec3,
    axis: Vec3,
}

fn gear(sides: [Side; 2], things: &Things) -> Option<Item> {
    let axle = |side: &Side| {
        let joints = things.iter().filter_map(|(tag, item)| Some((tag, &item.joint()?.def)));
        let own = joints.filter(|(_, def)| def.kind.is_axle());
        own.filter(|(_, def)| def.body == side.tag.number()).min_by_key(|(tag, _)| **tag).map(|(_, def)| def)
    };
    let axles = [axle(&sides[0])?, axle(&sides[1])?];
    meshing::gear(axles, meshing::ratio([0, 1].map(|side| (&sides[side].body, axles[side]))))
}

fn make(preset: JointPreset, first: Side, second: Option<Side>, point: DVec3) -> Option<Item> {
    let kind = preset.kind();
    let anchor = first.point;
    let axis = if preset.has_axis() { first.axis } else { Vec3::Y };
    // The joint's own body is one that can move.
    let (body, base) = match second {
        Some(second) if first.body.def.kind != BodyKind::Dynamic => (second, Some(first)),
        second => (first, second),
    };
    let anchors = match kind {
        _ if kind.has_two_anchors() => [base.as_ref().map_or(point, |base| base.point), body.point],
        _ => [anchor; 2],
    };
    let anchors = anchors.map(|anchor| (anchor * 1e6).round() / 1e6);
    let mass = body.body.def.total_mass();
    let length = anchors[0].distance(anchors[1]) as f32;
    let (tags, bodies): (Vec<_>, Vec<_>) = [body].into_iter().chain(base).map(|side| (side.tag, side.body)).unzip();
    let mut joint = SceneJoint::new(kind, (bodies.len() > 1).then_some(1), 0).anchored(&bodies, anchors, axis);
    let def = &mut joint.def;
    let rate = TAU * SPRING_HERTZ;
    match preset {
        JointPreset::Rod => def.limits = Some([length; 2]),
        JointPreset::Rope => def.limits = Some([0.0, length]),
        JointPreset::Pulley => {
            let radius = bodies.iter().map(|body| body.def.shape.bounding_radius()).fold(0.0, f32::max);
            let height = anchors[0].y.max(anchors[1].y) + f64::from(PULLEY_HEIGHT * radius);
            def.over = anchors.map(|anchor| round_point(anchor.with_y(height)));
            def.limits = Some([0.0, def.rope_length(anchors) as f32]);
        }
        JointPreset::Spring => {
            let damping = 2.0 * SPRING_DAMPING_RATIO * mass * rate;
            def.spring = Some(Spring::new(length, round_digits(mass * rate * rate), round_digits(damping)));
        }
        _ => {}
    }
    // Bodies that are only tethered must still bump into each other.
    def.collide = kind.has_two_anchors() && def.base.is_some();
    Item::Joint(joint).rebound(|place| tags.get(place.number()).copied())
}
