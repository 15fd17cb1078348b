//! Where things are: in the world, and relative to each other.

use glam::{DVec3, Quat, Vec3};

/// A place and an orientation in the world.
///
/// Positions alone are `f64`. The engine subtracts them before it drops to `f32`, so a scene
/// behaves the same kilometres from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: DVec3,
    /// A unit quaternion.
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
