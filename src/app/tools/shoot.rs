//! The shoot tool: a projectile from the camera to the point clicked.

use glam::{DVec3, Quat, Vec3};

use super::{BodyTemplate, Primitive};
use crate::app::editor::Material;
use crate::app::playback::launch_velocity;
use crate::physics::BodyDef;
use crate::render::Ray;
use crate::scene::SceneBody;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shooter {
    pub primitive: Primitive,
    pub template: BodyTemplate,
    /// In m/s.
    pub speed: f32,
}

impl Default for Shooter {
    fn default() -> Self {
        Self {
            primitive: Primitive::Sphere,
            template: BodyTemplate { size: 0.4, material: Material::STEEL },
            speed: 30.0,
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

    #[test]
    fn a_target_out_of_range_is_shot_straight_at() {
        let ray = Ray { origin: DVec3::ZERO, direction: Vec3::X };
        let shot = Shooter::default().projectile(ray, Some(DVec3::X * 500.0), GRAVITY, 0);
        assert_eq!(shot.def.velocity, Vec3::X * 30.0);
    }
}
