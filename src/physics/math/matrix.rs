//! Matrices made from vectors.

use glam::{DMat3, DVec3, Mat3A, Vec3A};

/// `left rightᵀ`
#[inline]
pub(crate) fn outer(left: Vec3A, right: Vec3A) -> Mat3A {
    Mat3A::from_cols(left * right.x, left * right.y, left * right.z)
}

#[inline]
pub(crate) fn precise_outer(left: DVec3, right: DVec3) -> DMat3 {
    DMat3::from_cols(left * right.x, left * right.y, left * right.z)
}
