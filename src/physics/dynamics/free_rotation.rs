//! How a body turns with no torque on it: the gyroscopic part of rigid motion.
//!
//! ```text
//! E = |L|² / 2I₂ + (1/I₁ − 1/I₂) L₁² / 2 + (1/I₃ − 1/I₂) L₃² / 2       L   the angular momentum, in principal axes
//!                                                                      I   the principal moments, in rising order
//! ```
//!
//! Each term of the energy alone gives a steady rotation. Taking them in turn (Strang splitting) keeps the angular
//! momentum exactly, and the energy does not drift. For a body with two equal moments the result is exact.

use glam::{DQuat, DVec3};

use crate::physics::math::precise_rotation_by;

/// The split is accurate while a slice turns the body less than this, in radians.
const MAX_SLICE_ANGLE: f64 = 0.25;
/// This bounds the work for a body that makes several turns in a step.
const MAX_SLICES: f64 = 64.0;

/// Advances a free body. Returns its turn and its new angular velocity, both in its principal axes.
pub(crate) fn rotate_freely(moments: DVec3, angular_velocity: DVec3, time: f64) -> (DQuat, DVec3) {
    let (least, most) = (moments.min_position(), moments.max_position());
    if least == most {
        return (precise_rotation_by(angular_velocity * time), angular_velocity);
    }
    // Only ratios matter, and these keep the numbers near 1.
    let moments = moments / moments[3 - least - most];
    let excess = moments.recip() - 1.0;
    let mut momentum = moments * angular_velocity;
    let mut turn = precise_rotation_by(momentum * time);
    let mut turn_about = |axis: usize, time: f64| {
        if excess[axis] != 0.0 {
            let rotation = precise_rotation_by(DVec3::AXES[axis] * momentum * excess * time);
            turn *= rotation;
            momentum = rotation.conjugate() * momentum;
        }
    };
    if excess[least] == 0.0 || excess[most] == 0.0 {
        turn_about(least, time);
        turn_about(most, time);
    } else {
        let slices = (angular_velocity.length() * time / MAX_SLICE_ANGLE + 1.0).min(MAX_SLICES) as u32;
        let slice = time / slices as f64;
        for _ in 0..slices {
            turn_about(most, 0.5 * slice);
            turn_about(least, slice);
            turn_about(most, 0.5 * slice);
        }
    }
    (turn, momentum / moments)
}
