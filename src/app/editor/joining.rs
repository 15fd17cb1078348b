//! The joint tool: a click on one body, and then on another or on nothing.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};

use super::motion::tidy;
use super::{Editor, mass_of};
use crate::app::player::Player;
use crate::lab::{BodyState, Hit};
use crate::physics::{BodyKind, JointKind, Pose, Spring};
use crate::scene::{Change, Item, SceneBody, SceneJoint, Tag};

/// A click this near the line through a body's middle, as a share of the body's reach, is taken to be on it.
const SNAP_SHARE: f32 = 0.12;
/// A new spring bounces its body this many times a second, with this share of critical damping.
const SPRING: [f32; 2] = [1.5, 0.1];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::app) enum Fastener {
    #[default]
    Hinge,
    Ball,
    Slider,
    Weld,
    Rod,
    Rope,
    Spring,
}

impl Fastener {
    pub fn kind(self) -> JointKind {
        match self {
            Self::Hinge => JointKind::Hinge,
            Self::Ball => JointKind::Ball,
            Self::Slider => JointKind::Slider,
            Self::Weld => JointKind::Fixed,
            Self::Rod | Self::Rope | Self::Spring => JointKind::Distance,
        }
    }

    pub fn has_axis(self) -> bool {
        matches!(self, Self::Hinge | Self::Slider)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::app) enum Axis {
    /// Square to the face that was clicked first.
    #[default]
    Face,
    X,
    Y,
    Z,
}

#[derive(Default)]
pub(in crate::app) struct Joiner {
    pub fastener: Fastener,
    pub axis: Axis,
    pub is_centred: bool,
    /// Set between the two clicks.
    pub first: Option<End>,
}

/// Where a joint meets a body, in the body's frame.
#[derive(Clone, Copy, Debug)]
pub(in crate::app) struct End {
    pub body: Tag,
    pub point: Vec3,
    pub axis: Vec3,
}

impl Joiner {
    /// What a click on `body` would give.
    pub fn end(&self, hit: &Hit, body: &BodyState, progress: f32) -> End {
        let to_local = body.pose(progress).rotation.conjugate();
        let (normal, [low, high]) =
            ((to_local * hit.normal * 1e3).round().normalize_or(Vec3::Y), body.shape.local_bounds());
        let axis = match self.axis {
            Axis::Face => normal,
            Axis::X => to_local * Vec3::X,
            Axis::Y => to_local * Vec3::Y,
            Axis::Z => to_local * Vec3::Z,
        };
        let (middle, offset) = (low.midpoint(high), hit.local_point - low.midpoint(high));
        let outward = offset.project_onto_normalized(normal);
        let offset = if offset.distance(outward) < SNAP_SHARE * body.reach() { outward } else { offset };
        let offset = match self.fastener.has_axis() {
            _ if self.is_centred => Vec3::ZERO,
            // An axle runs through the middle of what it carries.
            true => offset.reject_from_normalized(axis),
            false => offset,
        };
        End { body: hit.body, point: middle + offset, axis }
    }
}

impl Editor {
    /// A click of the joint tool, on a body or else at `point` of the world.
    pub fn join(&mut self, hit: Option<Hit>, point: DVec3, player: &mut Player) {
        let end = hit.and_then(|hit| Some(self.joiner.end(&hit, player.snapshot.tagged(hit.body)?, player.progress)));
        let Some(first) = self.joiner.first.filter(|first| end.is_none_or(|end| end.body != first.body)) else {
            self.joiner.first = end;
            self.selection = end.iter().map(|end| end.body).collect();
            return;
        };
        self.joiner.first = None;
        let things = self.machines([first].iter().chain(&end).map(|end| end.body).collect(), player);
        let side = |end: End| match things.get(&end.body)? {
            Item::Body(body) => Some(Side::new(end, body)),
            _ => None,
        };
        let Some(first) = side(first) else { return };
        let Some(joint) = make(self.joiner.fastener, first, end.and_then(side), point) else { return };
        let (tag, mut changes) = (self.design.next_tag(), self.adoptions(&things));
        changes.push(Change::put(tag, joint));
        if self.commit("Add a joint", changes, player) {
            self.selection = [tag].into_iter().collect();
        }
    }
}

/// An [`End`] in the world.
struct Side {
    tag: Tag,
    body: SceneBody,
    point: DVec3,
    axis: Vec3,
}

impl Side {
    fn new(end: End, body: &SceneBody) -> Self {
        let pose = Pose { position: body.def.position, rotation: body.def.rotation.normalize() };
        let axis = (pose.rotation * end.axis * 1e4).round().normalize_or(Vec3::Y);
        Self { tag: end.body, body: body.clone(), point: pose.to_world(end.point), axis }
    }
}

/// With no second side, a rod, rope or spring goes to `point`.
fn make(fastener: Fastener, first: Side, second: Option<Side>, point: DVec3) -> Option<Item> {
    let (kind, anchor) = (fastener.kind(), first.point);
    let axis = if fastener.has_axis() { first.axis } else { Vec3::Y };
    // The joint's own body is one that can move.
    let (body, base) = match second {
        Some(second) if first.body.def.kind != BodyKind::Dynamic => (second, Some(first)),
        second => (first, second),
    };
    let anchors = match kind {
        JointKind::Distance => [base.as_ref().map_or(point, |base| base.point), body.point],
        _ => [anchor; 2],
    };
    let anchors = anchors.map(|anchor| (anchor * 1e6).round() / 1e6);
    let (mass, length) = (mass_of(&body.body.def), anchors[0].distance(anchors[1]) as f32);
    let (tags, bodies): (Vec<_>, Vec<_>) = [body].into_iter().chain(base).map(|side| (side.tag, side.body)).unzip();
    let mut joint = SceneJoint::new(kind, (bodies.len() > 1).then_some(1), 0).anchored(&bodies, anchors, axis);
    let (def, rate) = (&mut joint.def, TAU * SPRING[0]);
    match fastener {
        Fastener::Rod => def.limits = Some([length; 2]),
        Fastener::Rope => def.limits = Some([0.0, length]),
        Fastener::Spring => {
            def.spring = Some(Spring::new(length, tidy(mass * rate * rate), tidy(2.0 * SPRING[1] * mass * rate)))
        }
        _ => {}
    }
    // Bodies that are only tethered must still bump into each other.
    def.collide = kind == JointKind::Distance && def.base.is_some();
    Item::Joint(joint).rebound(|place| tags.get(place.number()).copied())
}
