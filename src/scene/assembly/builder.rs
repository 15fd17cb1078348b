//! Collects the parts and joints of one assembly, at the origin.

use glam::{Quat, Vec3};

use crate::physics::{BodyDef, BodyKind, JointKind, Mass, Shape};
use crate::scene::{Color, Group, Material, SceneBody, SceneJoint};

/// The gravity that springs, motors and friction are sized for, in m/s².
pub(super) const GRAVITY: f32 = 9.81;

pub(super) struct Builder<'a> {
    pub template: &'a SceneBody,
    pub palette: &'a [Color],
    pub density: f32,
    pub group: Group,
}

pub(super) type LocalPose = (Vec3, Quat);

/// The pose of a shape whose Y runs from `from` to `to`.
pub(super) fn between(from: Vec3, to: Vec3) -> LocalPose {
    (from.midpoint(to), Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()))
}

/// An angle as a scene file would give it, so that a saved one shows the round number.
pub(super) fn degrees(angle: f64) -> f32 {
    angle.to_radians() as f32
}

impl Builder<'_> {
    /// Cycles through the palette that was asked for. With none it is the material's colour, or else one of `default`.
    pub fn color(&self, index: usize, default: &[Color]) -> Color {
        let colors = if self.palette.is_empty() { default } else { self.palette };
        let own = self.template.material.and_then(Material::color).filter(|_| self.palette.is_empty());
        own.unwrap_or(colors[index % colors.len()])
    }

    pub fn add(&mut self, name: &str, shape: Shape, (position, rotation): LocalPose, color: Color) -> usize {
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
        let body = SceneBody { name: name.to_owned(), color: Some(color), def, ..self.template.clone() };
        self.group.bodies.push(body);
        self.group.bodies.len() - 1
    }

    /// Adds a capsule whose straight part runs between two points.
    pub fn capsule(&mut self, name: &str, [from, to]: [Vec3; 2], radius: f32, color: Color) -> usize {
        self.add(name, Shape::Capsule { radius, length: from.distance(to) }, between(from, to), color)
    }

    /// Gives a part a look of its own, if the whole has a material. Its physics stays.
    pub fn dress(&mut self, part: usize, material: Material) {
        self.group.bodies[part].material = self.template.material.and(Some(material));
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
