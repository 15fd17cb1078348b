//! Rotations as unit quaternions.

use glam::{DQuat, DVec3, Quat, Vec3A};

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

/// [`rotation_by`], in double precision.
pub(crate) fn precise_rotation_by(vector: DVec3) -> DQuat {
    let square = vector.length_squared();
    if square > 0.25 {
        return DQuat::from_scaled_axis(vector);
    }
    let series =
        |divisors: [f64; 4]| divisors.iter().rev().fold(1.0, |sum, divisor| 1.0 - sum * square * divisor.recip());
    let (scale, cosine) = (0.5 * series([24.0, 80.0, 168.0, 288.0]), series([8.0, 48.0, 120.0, 224.0]));
    DQuat::from_vec4((vector * scale).extend(cosine))
}

/// The inverse of the exponential map, for turns of up to half a circle.
pub(crate) fn rotation_vector(rotation: DQuat) -> DVec3 {
    let tangent = rotation.xyz() / rotation.w;
    match tangent.length_squared() {
        square @ ..0.01 => tangent * (2.0 - square * (2.0 / 3.0 - square * (2.0 / 5.0 - square * (2.0 / 7.0)))),
        square => rotation.xyz().normalize() * (2.0 * square.sqrt().atan()).copysign(rotation.w),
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
