//! A chain of capsules on ball joints, numbered from the top.

use glam::Vec3;

use super::builder::Builder;
use crate::physics::JointKind;
use crate::scene::Color;

const STEEL: [Color; 2] = [Color([134, 144, 158]), Color([96, 106, 120])];

pub(super) fn build(builder: &mut Builder, length: f32, links: u32) {
    let pitch = length / links as f32;
    // Long thin links turn too easily for a heavy load to hang steadily from them.
    let radius = (0.25 * pitch).min(0.04 * length).max(1e-4);
    let mut above = None;
    for link in 0..links {
        let top = Vec3::Y * (length - pitch * link as f32);
        let ends = [top - Vec3::Y * (pitch - 0.4 * radius), top - Vec3::Y * 0.4 * radius];
        let lift = Vec3::Y * if link + 1 == links { 0.6 * radius } else { 0.0 };
        let body = builder.capsule("", [ends[0] + lift, ends[1]], radius, builder.color(link as usize, &STEEL));
        builder.join(JointKind::Ball, above, body, top, -Vec3::Y);
        above = Some(body);
    }
}
