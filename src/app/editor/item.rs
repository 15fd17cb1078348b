//! What the editor asks of any one thing, and the kinds of change that it makes to one.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{bounds_union, world_bounds};
use crate::physics::{Choice, Pose, Shape, Substance};
use crate::scene::{Change, Item, SceneBody, SceneField, SceneJoint, SceneMatter, Tag};

pub type Things = FxHashMap<Tag, Item>;

impl Item {
    pub fn name(&self) -> &str {
        match self {
            Self::Body(SceneBody { name, .. })
            | Self::Joint(SceneJoint { name, .. })
            | Self::Matter(SceneMatter { name, .. })
            | Self::Field(SceneField { name, .. }) => name,
        }
    }

    pub fn body(&self) -> Option<&SceneBody> {
        if let Self::Body(body) = self { Some(body) } else { None }
    }

    pub fn joint(&self) -> Option<&SceneJoint> {
        if let Self::Joint(joint) = self { Some(joint) } else { None }
    }

    /// A joint has none of its own.
    pub fn pose(&self) -> Option<Pose> {
        match self {
            Self::Body(SceneBody { def, .. }) => Some(Pose { position: def.position, rotation: def.rotation }),
            Self::Matter(SceneMatter { def, .. }) => Some(Pose { position: def.position, rotation: def.rotation }),
            Self::Field(SceneField { def, .. }) => Some(Pose { position: def.position, ..Pose::default() }),
            Self::Joint(_) => None,
        }
    }

    /// The linear and angular velocity.
    pub fn motion(&self) -> [Vec3; 2] {
        match self {
            Self::Body(body) => [body.def.velocity, body.def.angular_velocity],
            Self::Matter(matter) => [matter.def.velocity, Vec3::ZERO],
            Self::Joint(_) | Self::Field(_) => [Vec3::ZERO; 2],
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Body(body) => shape_name(&body.def.shape),
            Self::Joint(joint) => joint.def.kind.name(),
            Self::Matter(matter) => matter.kind(),
            Self::Field(field) => field.kind(),
        }
    }
}

impl Change {
    /// Puts a thing where it says, moving as it says.
    pub fn put(tag: Tag, item: Item) -> Self {
        Self { tag, item: Some(item), keeps_pose: false, keeps_motion: false }
    }

    /// Changes what a thing is, and lets it carry on.
    pub fn adjust(tag: Tag, item: Item) -> Self {
        Self { tag, item: Some(item), keeps_pose: true, keeps_motion: true }
    }

    pub fn remove(tag: Tag) -> Self {
        Self { tag, item: None, keeps_pose: false, keeps_motion: false }
    }

    /// The change from one design of a thing to another. It keeps the pose and the motion unless they differ.
    pub fn between(tag: Tag, old: Option<&Item>, new: Option<Item>) -> Self {
        let both = old.zip(new.as_ref());
        let placement = |item: &Item| (item.pose(), if let Item::Joint(joint) = item { joint.def.turns } else { 0 });
        let keeps_pose = both.is_some_and(|(old, new)| placement(old) == placement(new) && has_same_points(old, new));
        Self { tag, keeps_pose, keeps_motion: both.is_some_and(|(old, new)| old.motion() == new.motion()), item: new }
    }
}

/// Whether matter would start with its points in the same places of its own frame.
pub fn has_same_points(old: &Item, new: &Item) -> bool {
    use Substance::{Balloon, Cloth, Liquid, Particles, SoftBody};
    let (Item::Matter(old), Item::Matter(new)) = (old, new) else { return true };
    match (&old.def.substance, &new.def.substance) {
        (Cloth(old), Cloth(new)) => (old.size, old.resolution) == (new.size, new.resolution),
        (SoftBody(old), SoftBody(new)) => (old.spacing, &old.shape) == (new.spacing, &new.shape),
        (Balloon(old), Balloon(new)) => (old.radius, old.resolution) == (new.radius, new.resolution),
        (Particles(old), Particles(new)) => (old.size, old.radius) == (new.size, new.radius),
        (Liquid(old), Liquid(new)) => (old.size, old.spacing) == (new.size, new.spacing),
        _ => false,
    }
}

pub fn shape_name(shape: &Shape) -> &'static str {
    match shape {
        Shape::Box { .. } => "box",
        Shape::Sphere { .. } => "sphere",
        Shape::Capsule { .. } => "capsule",
        Shape::Cylinder { .. } => "cylinder",
        Shape::Hull(_) => "hull",
        Shape::Mesh(_) => "mesh",
        Shape::Compound(_) => "compound",
    }
}

/// The lowest and highest corners of matter as designed, in its own frame.
pub fn local_bounds(substance: &Substance) -> [Vec3; 2] {
    let size = match substance {
        Substance::SoftBody(body) => return body.shape.local_bounds(),
        Substance::Cloth(cloth) => Some(Vec3::new(cloth.size[0], cloth.thickness, cloth.size[1])),
        Substance::Balloon(balloon) => Some(Vec3::splat(2.0 * balloon.radius)),
        Substance::Particles(particles) => particles.size,
        Substance::Liquid(liquid) => liquid.size,
    };
    [-0.5, 0.5].map(|side| side * size.unwrap_or(Vec3::splat(0.2)))
}

/// The box round some things, unless all are joints.
pub fn bounds<'a>(items: impl IntoIterator<Item = &'a Item>) -> Option<[DVec3; 2]> {
    let bounds = |item: &Item| {
        let corners = match item {
            Item::Body(body) => body.def.shape.local_bounds(),
            Item::Matter(matter) => local_bounds(&matter.def.substance),
            Item::Field(field) => [-0.5, 0.5].map(|side| side * field.def.size.unwrap_or(Vec3::ONE)),
            Item::Joint(_) => return None,
        };
        item.pose().map(|pose| world_bounds(Pose { rotation: pose.rotation.normalize(), ..pose }, corners))
    };
    items.into_iter().filter_map(bounds).reduce(bounds_union)
}
