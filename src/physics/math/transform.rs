//! Rigid transforms between nearby frames, in single precision.

use glam::{Quat, Vec3A};

/// The placement of one nearby frame in another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub rotation: Quat,
    pub translation: Vec3A,
}

impl Transform {
    pub const IDENTITY: Self = Self { rotation: Quat::IDENTITY, translation: Vec3A::ZERO };

    pub fn point(&self, point: Vec3A) -> Vec3A {
        self.rotation * point + self.translation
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
