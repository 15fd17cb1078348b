//! Rotations as unit quaternions.

use glam::{DMat3, DQuat, DVec3, Quat, Vec3A};

use super::portable::Portable;

/// The exponential map: the rotation about `vector` by its length θ in radians, `(sin(θ/2) vector / θ, cos(θ/2))`.
pub(crate) fn rotation_by(vector: Vec3A) -> Quat {
    let square = vector.length_squared();
    // Below half a radian the Taylor series is exact in f32, and much faster than the sine.
    let (scale, cosine) = if square < 0.25 {
        let scale = 0.5 - square * (1.0 / 48.0 - square * (1.0 / 3840.0));
        (scale, 1.0 - square * (1.0 / 8.0 - square * (1.0 / 384.0 - square * (1.0 / 46080.0))))
    } else {
        let angle = square.sqrt();
        let (sine, cosine) = (0.5 * angle).libm_sin_cos();
        (sine / angle, cosine)
    };
    Quat::from_vec4((vector * scale).extend(cosine))
}

/// [`rotation_by`], in double precision.
pub(crate) fn precise_rotation_by(vector: DVec3) -> DQuat {
    let square = vector.length_squared();
    if square > 0.25 {
        return rotation_about(vector / square.sqrt(), square.sqrt());
    }
    let series =
        |divisors: [f64; 4]| divisors.iter().rev().fold(1.0, |sum, divisor| 1.0 - sum * square * divisor.recip());
    let (scale, cosine) = (0.5 * series([24.0, 80.0, 168.0, 288.0]), series([8.0, 48.0, 120.0, 224.0]));
    DQuat::from_vec4((vector * scale).extend(cosine))
}

/// The rotation about a unit vector by an angle in radians.
pub(crate) fn rotation_about(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = (0.5 * angle).libm_sin_cos();
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// Radians about the world's X, then Y, then Z. Where the first and the last are the same turn, the first is 0.
pub(crate) fn euler_angles(rotation: Quat) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(rotation.as_dquat().normalize());
    let level = x_axis.truncate().length();
    let y = (-x_axis.z).libm_atan2(level);
    if level > 16.0 * f64::EPSILON {
        DVec3::new(y_axis.z.libm_atan2(z_axis.z), y, x_axis.y.libm_atan2(x_axis.x))
    } else {
        DVec3::new(0.0, y, (-y_axis.x).libm_atan2(y_axis.y))
    }
}

/// The inverse of the exponential map, for turns of up to half a circle.
pub(crate) fn rotation_vector(rotation: DQuat) -> DVec3 {
    let tangent = rotation.xyz() / rotation.w;
    match tangent.length_squared() {
        square @ ..0.01 => tangent * (2.0 - square * (2.0 / 3.0 - square * (2.0 / 5.0 - square * (2.0 / 7.0)))),
        square => rotation.xyz().normalize() * (2.0 * square.sqrt().libm_atan()).with_sign_of(rotation.w),
    }
}

/// Twice the sine of half the angle between two orientations: the angle itself, when it is small.
pub(crate) fn turn_between(a: Quat, b: Quat) -> f32 {
    2.0 * (a.conjugate() * b).xyz().length()
}

/// Normalises a rotation. One that is unit to rounding keeps its bits, so that a saved state loads exactly.
pub(crate) fn unit(rotation: Quat) -> Quat {
    if (rotation.length_squared() - 1.0).abs() < 1e-6 { rotation } else { rotation.normalize() }
}
