//! The shoot and blast tools: a projectile from the camera to the point clicked, or an explosion there.

use glam::{DVec3, Quat, Vec3};

use super::{BodyTemplate, Primitive};
use crate::app::editor::MaterialPreset;
use crate::app::playback::launch_velocity;
use crate::lab::Command;
use crate::physics::BodyDef;
use crate::render::Ray;
use crate::scene::SceneBody;

/// How long a blast's flash is shown, in seconds.
const FLASH: f64 = 0.35;
/// A blast goes off this share of its reach under the surface, so that what stands there is lifted as well as pushed.
const BURIAL: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shooter {
    pub primitive: Primitive,
    pub template: BodyTemplate,
    /// In m/s.
    pub speed: f32,
}

impl Default for Shooter {
    fn default() -> Self {
        let template = BodyTemplate { size: 0.4, material: MaterialPreset::STEEL };
        Self { primitive: Primitive::Sphere, template, speed: 30.0 }
    }
}

impl Shooter {
    pub(super) fn projectile(&self, ray: Ray, target: Option<DVec3>, gravity: Vec3, serial: usize) -> SceneBody {
        // Far enough ahead not to fill the view, but never beyond the target.
        let room = target.map_or(f32::MAX, |target| 0.5 * target.distance(ray.origin) as f32);
        let position = ray.at((5.0 * self.template.size).min(room));
        let aimed = target.and_then(|target| launch_velocity((target - position).as_vec3(), self.speed, gravity));
        let velocity = aimed.unwrap_or(ray.direction * self.speed);
        let rotation = Quat::from_rotation_arc(Vec3::Y, ray.direction);
        let def = BodyDef { position, rotation, velocity, ..self.template.def(self.primitive, serial) };
        self.template.body(self.primitive, def, serial, 0.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blaster {
    /// How far it reaches, in metres.
    pub radius: f32,
    /// What things at its centre gain, in m/s.
    pub speed: f32,
}

/// The place of an explosion, and its time by the window's clock, in seconds.
#[derive(Clone, Copy)]
pub struct Blast {
    pub point: DVec3,
    pub time: f64,
}

impl Default for Blaster {
    fn default() -> Self {
        Self { radius: 4.0, speed: 12.0 }
    }
}

impl Blaster {
    /// Only scenery, grains and liquid are dug into.
    pub fn fire(&self, (point, normal): (DVec3, Vec3), digs: bool) -> Command {
        let depth = if digs { BURIAL * self.radius } else { 0.0 };
        Command::Explode { center: point - (normal * depth).as_dvec3(), radius: self.radius, speed: self.speed }
    }
}

impl Blast {
    /// How far its flash has spread. At 1 it has gone.
    pub fn spread(self, time: f64) -> f32 {
        ((time - self.time) / FLASH) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_out_of_range_is_shot_straight_at() {
        let ray = Ray { origin: DVec3::ZERO, direction: Vec3::X };
        let shot = Shooter::default().projectile(ray, Some(DVec3::X * 500.0), Vec3::new(0.0, -9.81, 0.0), 0);
        assert_eq!(shot.def.velocity, Vec3::X * 30.0);
    }
}
