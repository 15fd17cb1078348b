//! Jointed things, ready made: a chain, a rope bridge, a ragdoll and a car.

mod bridge;
mod builder;
mod car;
mod chain;
mod ragdoll;

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};

use self::builder::Builder;
use super::{Color, Group, SceneBody};
use crate::physics::error::check_range;
use crate::physics::math::rotation_about;
use crate::physics::{BodyKind, Choice, Error, Mass, Pose, choice};

/// The range of an assembly's size, in metres.
const SIZES: RangeInclusive<f32> = 0.05..=200.0;

choice! {
    AssemblyKind {
        /// It hangs from the world by its top. `size` is its length and `count` its links.
        Chain = "chain",
        /// It runs along X, between two static piers. `size` is its span and `count` its planks.
        Bridge = "bridge",
        /// It stands, and faces +Z. `size` is its height and `count` how many stand side by side.
        Ragdoll = "ragdoll",
        /// It faces +X. `size` is its length and `count` how many stand side by side.
        Car = "car",
    }
}

impl AssemblyKind {
    pub(crate) fn counts(self) -> RangeInclusive<u32> {
        match self {
            Self::Chain => 1..=200,
            Self::Bridge => 3..=100,
            Self::Ragdoll => 1..=100,
            Self::Car => 1..=20,
        }
    }
}

/// An assembly and its place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Assembly {
    pub kind: AssemblyKind,
    /// The middle of its underside.
    pub base: DVec3,
    /// How far it is turned about Y, in degrees.
    pub heading: f32,
    /// The size, in metres, and the count are as [`AssemblyKind`] says.
    pub size: f32,
    pub count: u32,
}

impl Assembly {
    pub fn new(kind: AssemblyKind) -> Self {
        let (size, count) = match kind {
            AssemblyKind::Chain => (4.0, 12),
            AssemblyKind::Bridge => (10.0, 16),
            AssemblyKind::Ragdoll => (1.75, 1),
            AssemblyKind::Car => (3.6, 1),
        };
        Self { kind, base: DVec3::ZERO, heading: 0.0, size, count }
    }

    #[cfg(feature = "app")]
    pub fn build(&self, template: &SceneBody) -> Result<Group, Error> {
        self.build_rotated(template, Quat::IDENTITY, template.color.as_slice())
    }

    /// Its parts have the material and velocity of `template`, and names that start with its name. A total mass is that
    /// of one whole chain, bridge, ragdoll or car. `turn` applies before the heading. Colours cycle through `palette`.
    pub(super) fn build_rotated(&self, template: &SceneBody, turn: Quat, palette: &[Color]) -> Result<Group, Error> {
        check_range("size", self.size, SIZES)?;
        check_range("count", self.count, self.kind.counts())?;
        let build_one = |density: f32, copy: usize| {
            let mut builder = Builder { template, palette, density, group: Group::default() };
            match self.kind {
                AssemblyKind::Chain => chain::build(&mut builder, self.size, self.count),
                AssemblyKind::Bridge => bridge::build(&mut builder, self.size, self.count),
                AssemblyKind::Ragdoll => ragdoll::build(&mut builder, self.size, copy),
                AssemblyKind::Car => car::build(&mut builder, self.size, copy),
            }
            builder
        };
        let density = match template.def.mass {
            Mass::Density(density) => density,
            Mass::Total(mass) => mass / build_one(1.0, 0).moving_mass(),
        };
        let (copies, pitch) = match self.kind {
            AssemblyKind::Chain | AssemblyKind::Bridge => (1, Vec3::ZERO),
            AssemblyKind::Ragdoll => (self.count, Vec3::X * 0.6 * self.size),
            AssemblyKind::Car => (self.count, Vec3::Z * 0.9 * self.size),
        };
        let whole = Pose {
            position: self.base,
            rotation: rotation_about(DVec3::Y, f64::from(self.heading).to_radians()).as_quat() * turn,
        };
        let stem = if template.name.is_empty() { self.kind.name() } else { &template.name };
        let mut group = Group::default();
        for copy in 0..copies {
            let position = whole.to_world(pitch * (copy as f32 - 0.5 * (copies - 1) as f32));
            append(&mut group, build_one(density, copy as usize).group, Pose { position, ..whole }, stem);
        }
        group.validate()?;
        Ok(group)
    }
}

/// Adds `one`, which was built at the origin, to `group` at `pose`.
fn append(group: &mut Group, one: Group, pose: Pose, stem: &str) {
    let moved = |position: DVec3, rotation: Quat| (pose.to_world(position.as_vec3()), pose.rotation * rotation);
    let first = group.bodies.len();
    for mut body in one.bodies {
        (body.def.position, body.def.rotation) = moved(body.def.position, body.def.rotation);
        if body.def.kind == BodyKind::Static {
            body.def.velocity = Vec3::ZERO;
        }
        body.name = if body.name.is_empty() { stem.to_owned() } else { format!("{stem}-{}", body.name) };
        group.bodies.push(body);
    }
    for mut joint in one.joints {
        if joint.def.base.is_none() {
            let frame = &mut joint.def.base_frame;
            (frame.position, frame.rotation) = moved(frame.position, frame.rotation);
        }
        group.joints.extend(joint.reindexed(|index| Some(first + index)));
    }
}
