//! Positions and orientations in the world.

use glam::{DVec3, Quat, Vec3};

/// A position and an orientation in the world.
///
/// Positions alone are `f64`. The engine subtracts them before it drops to `f32`, so a scene
/// behaves the same kilometres from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// The position, in metres.
    pub position: DVec3,
    /// The orientation, as a unit quaternion.
    pub rotation: Quat,
}

impl Pose {
    /// The world position of a point given in this frame.
    pub fn to_world(&self, local: Vec3) -> DVec3 {
        self.position + (self.rotation * local).as_dvec3()
    }

    /// A world position, as this frame sees it.
    pub fn to_local(&self, world: DVec3) -> Vec3 {
        self.rotation.conjugate() * (world - self.position).as_vec3()
    }
}
