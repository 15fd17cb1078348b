//! What every assembly is put together with, at the origin.

use glam::{Quat, Vec3};

use crate::physics::{BodyDef, BodyKind, JointKind, Mass, Shape};
use crate::scene::{Color, Group, SceneBody, SceneJoint};

/// The gravity that springs, motors and friction are sized for, in m/s².
pub(super) const GRAVITY: f32 = 9.81;

pub(super) struct Kit<'a> {
    template: &'a SceneBody,
    palette: &'a [Color],
    pub density: f32,
    pub group: Group,
}

/// Where a part goes, in metres.
pub(super) type Place = (Vec3, Quat);

/// The place of a shape whose Y runs from `from` to `to`.
pub(super) fn between(from: Vec3, to: Vec3) -> Place {
    (from.midpoint(to), Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()))
}

/// An angle as a scene file would give it, so that a saved one shows the round number.
pub(super) fn degrees(angle: f64) -> f32 {
    angle.to_radians() as f32
}

impl<'a> Kit<'a> {
    pub fn new(template: &'a SceneBody, density: f32, palette: &'a [Color]) -> Self {
        Self { template, palette, density, group: Group::default() }
    }

    /// The colour whose turn it is: of those that were asked for, or else of `usual`.
    pub fn color(&self, turn: usize, usual: &[Color]) -> Color {
        let colors = if self.palette.is_empty() { usual } else { self.palette };
        colors[turn % colors.len()]
    }

    /// Adds a part, and returns its place in the list.
    pub fn add(&mut self, name: &str, shape: Shape, (position, rotation): Place, color: Color) -> usize {
        let def = BodyDef {
            kind: BodyKind::Dynamic,
            shape,
            position: position.as_dvec3(),
            rotation,
            angular_velocity: Vec3::ZERO,
            mass: Mass::Density(self.density),
            collidable: true,
            ..self.template.def.clone()
        };
        self.group.bodies.push(SceneBody {
            color: Some(color),
            glass: self.template.glass,
            ..SceneBody::new(name, def)
        });
        self.group.bodies.len() - 1
    }

    /// Adds a capsule whose straight part runs between two points.
    pub fn capsule(&mut self, name: &str, [from, to]: [Vec3; 2], radius: f32, color: Color) -> usize {
        self.add(name, Shape::Capsule { radius, length: from.distance(to) }, between(from, to), color)
    }

    pub fn part(&mut self, part: usize) -> &mut BodyDef {
        &mut self.group.bodies[part].def
    }

    pub fn mass(&self, part: usize) -> f32 {
        let def = &self.group.bodies[part].def;
        match def.mass {
            Mass::Density(density) => density * def.shape.mass_properties().volume,
            Mass::Total(mass) => mass,
        }
    }

    pub fn moving_mass(&self) -> f32 {
        let parts = self.group.bodies.iter().enumerate().filter(|(_, body)| body.def.kind == BodyKind::Dynamic);
        parts.map(|(part, _)| self.mass(part)).sum()
    }

    /// Joins `body` to `base`, or to the world.
    pub fn join(&mut self, kind: JointKind, base: Option<usize>, body: usize, at: Vec3, axis: Vec3) -> &mut SceneJoint {
        self.push(SceneJoint::new(kind, base, body), [at; 2], axis.normalize())
    }

    /// Ties two parts with a rope that is just taut.
    pub fn tie(&mut self, [base, body]: [usize; 2], ends: [Vec3; 2]) {
        let joint = self.push(SceneJoint::new(JointKind::Distance, Some(base), body), ends, Vec3::X);
        joint.def.limits = Some([0.0, ends[0].distance(ends[1])]);
    }

    fn push(&mut self, joint: SceneJoint, anchors: [Vec3; 2], axis: Vec3) -> &mut SceneJoint {
        let joint = joint.anchored(&self.group.bodies, anchors.map(Vec3::as_dvec3), axis);
        self.group.joints.push_mut(joint)
    }
}
