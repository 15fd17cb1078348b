//! Rotations as unit quaternions.

use glam::{Quat, Vec3A};

/// The exponential map: the rotation about `vector` by its length θ in radians, `(sin(θ/2) vector / θ, cos(θ/2))`.
pub(crate) fn rotation_by(vector: Vec3A) -> Quat {
    let square = vector.length_squared();
    // Below half a radian the Taylor series is exact in f32, and much faster than the sine.
    let (scale, cosine) = if square < 0.25 {
        let scale = 0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0));
        (scale, 1.0 - square * (1.0 / 8.0 - square * (1.0 / 384.0 - square * (1.0 / 46080.0))))
    } else {
        let angle = square.sqrt();
        let (sine, cosine) = (0.5 * angle).sin_cos();
        (sine / angle, cosine)
    };
    Quat::from_vec4((vector * scale).extend(cosine))
}

/// Twice the sine of half the angle between two orientations: the angle itself, when it is small.
pub(crate) fn turn_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a.conjugate() * b).xyz().length()
}

/// Normalises a rotation. One that is unit to rounding keeps its bits, so that a saved state loads exactly.
pub(crate) fn unit(rotation: Quat) -> Quat {
    if (rotation.length_squared() - 1.0).abs() < 1e-6 { rotation } else { rotation.normalize() }
}
