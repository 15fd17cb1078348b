//! Toothed wheels. All have teeth of one size, so any two mesh.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::round_digits;
use crate::physics::{Compound, Error, Part, Pose, Shape};

/// The pitch circle's diameter for each tooth, in metres.
const MODULE: f32 = 0.05;
const THICKNESS: f32 = 0.1;

/// A toothed wheel about its Y, with a tooth along its X.
#[derive(Clone, Copy)]
pub struct Cog {
    pub teeth: u16,
    pub pose: Pose,
}

impl Cog {
    pub fn shape(radius: f32) -> Result<Shape, Error> {
        let teeth = (2.0 * radius / MODULE).round().clamp(6.0, 100.0) as u16;
        let radius = 0.5 * MODULE * f32::from(teeth);
        let tooth = |tooth: u16| {
            let rotation = Quat::from_rotation_y(TAU * f32::from(tooth) / f32::from(teeth));
            let position = (rotation * Vec3::X * (radius - 0.25 * MODULE)).map(round_digits);
            Part { position, rotation, ..Part::new(Self::tooth()) }
        };
        let disc = Part::new(Shape::Cylinder { radius: round_digits(radius - 1.1 * MODULE), length: THICKNESS });
        Compound::new([disc].into_iter().chain((0..teeth).map(tooth)).collect()).map(Shape::Compound)
    }

    fn tooth() -> Shape {
        Shape::cuboid(0.11, 0.09, 0.06)
    }

    /// `None` for a shape that is not one.
    pub fn of(shape: &Shape, pose: Pose) -> Option<Self> {
        let Shape::Compound(compound) = shape else { return None };
        let [_, teeth @ ..] = compound.parts() else { return None };
        teeth.first().filter(|first| first.shape == Self::tooth()).map(|_| Self { teeth: teeth.len() as u16, pose })
    }

    fn radius(&self) -> f32 {
        0.5 * MODULE * f32::from(self.teeth)
    }

    /// How far apart their pitch circles are, as a share of its radius, if they lie in one plane.
    pub fn gap(&self, other: &Self) -> Option<f32> {
        let (axis, apart) = (self.pose.rotation * Vec3::Y, (other.pose.position - self.pose.position).as_vec3());
        let is_level = axis.dot(other.pose.rotation * Vec3::Y).abs() > 0.99 && axis.dot(apart).abs() < THICKNESS;
        is_level.then(|| (apart.reject_from(axis).length() - other.radius()) / self.radius() - 1.0)
    }

    /// The nearest pose at which its gaps take the teeth of `other`.
    pub fn meshed_with(&self, other: &Self) -> Pose {
        let axis = self.pose.rotation * Vec3::Y;
        let apart = (self.pose.position - other.pose.position).as_vec3().reject_from(axis);
        let out = apart.normalize_or(self.pose.rotation * Vec3::X);
        // How many teeth on from its first a wheel is met.
        let phase = |cog: &Self, toward: Vec3| {
            let first = cog.pose.rotation * Vec3::X;
            first.cross(toward).dot(axis).atan2(first.dot(toward)) * f32::from(cog.teeth) / TAU
        };
        let turn = (phase(self, -out) + phase(other, out) + 0.5).rem_euclid(1.0) * TAU / f32::from(self.teeth);
        let position = self.pose.position + (out * (self.radius() + other.radius()) - apart).as_dvec3();
        Pose { position, rotation: Quat::from_axis_angle(axis, turn) * self.pose.rotation }
    }
}
