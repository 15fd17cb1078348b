//! Positions and orientations: in the world, and in single precision between nearby frames.

use glam::{DVec3, Quat, Vec3, Vec3A};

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

/// The placement of one nearby frame in another.
#[derive(Clone, Copy, Debug, PartialEq, Default)]
pub(crate) struct Transform {
    pub rotation: Quat,
    pub translation: Vec3A,
}

impl Transform {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3A::ZERO };

    pub fn point(&self, point: Vec3A) -> Vec3A {
        self.rotation * point + self.translation
    }

    /// The most that a point within `radius` of the origin moves between this placement and another.
    pub fn distance(&self, other: &Self, radius: f32) -> f32 {
        self.translation.distance(other.translation)
            + radius * super::rotation::turn_between(self.rotation, other.rotation)
    }

    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self { rotation, translation: -(rotation * self.translation) }
    }

    /// Returns `self⁻¹ other`. A mesh's triangles are never rotated, which saves most of the work.
    #[inline]
    pub fn view_of(&self, other: &Self) -> Self {
        if self.rotation == Quat::IDENTITY {
            Self { translation: other.translation - self.translation, ..*other }
        } else {
            self.inverse() * *other
        }
    }
}

impl std::ops::Mul for Transform {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self { rotation: self.rotation * inner.rotation, translation: self.point(inner.translation) }
    }
}
