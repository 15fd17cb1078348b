//! The gear that two parts would make if their rims met.

use glam::Vec3;

use super::{compose, round_digits};
use crate::physics::{JointDef, JointKind, Pose};
use crate::scene::SceneBody;

/// Wheels whose axles are further apart than this many times their radii together have a belt.
pub const BELT_GAP: f32 = 1.1;

/// A part, and the hinge or the slider that it is the body of.
pub(super) type Mounted<'a> = (&'a SceneBody, &'a JointDef<usize>);

/// The ratio at which their rims have the same velocity, where they meet or along an open belt.
pub(super) fn ratio(parts: [Mounted; 2]) -> f32 {
    let frames = parts.map(|(body, joint)| {
        compose(Pose { position: body.def.position, rotation: body.def.rotation.normalize() }, joint.body_frame)
    });
    let [first, second] = [0, 1].map(|side| {
        let ((body, joint), axis) = (parts[side], frames[side].rotation * Vec3::X);
        if joint.kind == JointKind::Slider {
            return axis;
        }
        let toward = (frames[1 - side].position - frames[side].position).as_vec3();
        // A rack is met square to its travel, wherever along it its middle is.
        let travel = frames[1 - side].rotation * Vec3::X;
        let toward = if parts[1 - side].1.kind == JointKind::Slider { toward.reject_from(travel) } else { toward };
        let [low, high] = body.def.shape.local_bounds();
        let across = Vec3::ONE - (joint.body_frame.rotation * Vec3::X).abs();
        axis.cross(toward).normalize_or(axis.any_orthonormal_vector()) * (0.5 * ((high - low) * across).max_element())
    });
    let axes = frames.map(|frame| frame.rotation * Vec3::X);
    let apart = (frames[1].position - frames[0].position).as_vec3().reject_from(axes[0]).length();
    let is_belt = parts.iter().all(|(_, joint)| joint.kind == JointKind::Hinge)
        && axes[0].dot(axes[1]).abs() > 0.99
        && apart > BELT_GAP * (first.length() + second.length());
    round_digits((first.length() / second.length()).copysign(if is_belt {
        -first.dot(second)
    } else {
        first.dot(second)
    }))
}
