//! The gear that two parts would make if their rims met.

use glam::Vec3;

use super::{compose, round_digits};
use crate::physics::{JointDef, JointKind, Pose, Shape};
use crate::scene::{Item, SceneBody, SceneJoint};

/// Wheels whose axles are further apart than this many times their radii together have a belt.
pub const BELT_GAP: f32 = 1.1;

/// A part, and the hinge or the slider that it is the body of.
pub(super) type Mounted<'a> = (&'a SceneBody, &'a JointDef<usize>);

/// How far a wheel reaches from an axle, which is given in its own frame.
pub fn rim_radius(shape: &Shape, axle: Pose) -> f32 {
    let [low, high] = shape.local_bounds();
    0.5 * ((high - low) * (Vec3::ONE - (axle.rotation * Vec3::X).abs())).max_element()
}

/// `None` unless the two joints can be geared.
pub(super) fn gear(axles: [&JointDef<usize>; 2], ratio: f32) -> Option<Item> {
    let def = JointDef::meshing(axles, ratio).ok()?;
    Some(Item::Joint(SceneJoint { def, ..SceneJoint::new(JointKind::Gear, None, 0) }))
}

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
        axis.cross(toward).normalize_or(axis.any_orthonormal_vector()) * rim_radius(&body.def.shape, joint.body_frame)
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
