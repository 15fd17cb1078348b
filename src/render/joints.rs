//! The hardware that stands for a joint: pins, balls, rods, ropes and springs.

use glam::{DVec3, Quat, Vec3};

use super::Camera;
use super::batches::Batches;
use super::picture::{Link, LinkKind};
use crate::physics::Pose;

const STEEL: [u8; 3] = [84, 92, 108];
const BRASS: [u8; 3] = [214, 170, 84];
const HEMP: [u8; 3] = [150, 116, 78];
const ROPE_SEGMENTS: u8 = 12;

pub(super) fn push(batches: &mut Batches, camera: &Camera, link: &Link) {
    let ends @ [start, end] = link.frames.map(|frame| frame.position);
    // A line much thinner than a pixel would flicker.
    let wire = link.wire_radius.max(0.0008 * camera.position.distance(end) as f32);
    let mut fittings = Fittings { batches, camera };
    for (root, tip) in link.roots.into_iter().zip(ends) {
        root.into_iter().for_each(|root| fittings.rod([root, tip], wire, STEEL));
    }
    if link.is_tied_to_world && !matches!(link.kind, LinkKind::Hinge { .. } | LinkKind::Slider { .. }) {
        // Large enough to see, or a chain would hang from nothing.
        fittings.rod([start; 2], (12.0 * link.wire_radius).min(0.12), BRASS);
    }
    let axis = |length: f32| (link.frames[0].rotation * Vec3::X * length).as_dvec3();
    match link.kind {
        LinkKind::Ball => fittings.rod([end; 2], 3.0 * link.wire_radius, BRASS),
        LinkKind::Weld => fittings.rod([end; 2], 2.0 * link.wire_radius, STEEL),
        LinkKind::Hinge { length } => {
            let (pose, half) = between([end - axis(0.5 * length), end + axis(0.5 * length)]);
            fittings.batches.push_pin(camera, pose, 2.8 * link.wire_radius, half, BRASS);
        }
        LinkKind::Slider { travel } => {
            fittings.rod(travel.map(|distance| start + axis(distance)), wire, STEEL);
            fittings.rod([end - axis(link.wire_radius), end + axis(link.wire_radius)], 2.0 * link.wire_radius, BRASS);
        }
        LinkKind::Rod => fittings.rod(ends, wire, STEEL),
        LinkKind::Rope { length } => fittings.rope(ends, length, wire),
        LinkKind::Spring => {
            let (pose, half) = between(ends);
            fittings.batches.push_coil(camera, pose, 4.0 * link.wire_radius, half, 0.7 * wire, STEEL);
        }
    }
    if matches!(link.kind, LinkKind::Rod | LinkKind::Rope { .. } | LinkKind::Spring) {
        ends.into_iter().for_each(|end| fittings.rod([end; 2], 1.8 * link.wire_radius, BRASS));
    }
}

struct Fittings<'a> {
    batches: &'a mut Batches,
    camera: &'a Camera,
}

impl Fittings<'_> {
    /// With both ends at one place it is a ball.
    fn rod(&mut self, ends: [DVec3; 2], radius: f32, color: [u8; 3]) {
        let (pose, half) = between(ends);
        self.batches.push_rod(self.camera, pose, radius, half, color);
    }

    fn rope(&mut self, ends: [DVec3; 2], length: f32, radius: f32) {
        let depth = sag(ends[0].distance(ends[1]) as f32, length);
        let segments = if depth > radius { ROPE_SEGMENTS } else { 1 };
        let point = |index: u8| {
            let along = f64::from(index) / f64::from(segments);
            ends[0].lerp(ends[1], along) - DVec3::Y * (4.0 * along * (1.0 - along) * f64::from(depth))
        };
        (0..segments).for_each(|index| self.rod([point(index), point(index + 1)], radius, HEMP));
    }
}

/// The depth of a parabola of this length: exact as it comes taut, and when it hangs double.
fn sag(span: f32, length: f32) -> f32 {
    let slack = (length - span).max(0.0);
    (slack * (0.375 * span + 0.25 * slack)).sqrt()
}

/// The pose whose Y axis runs from one end to the other, and half the distance between them.
fn between([start, end]: [DVec3; 2]) -> (Pose, f32) {
    let span = (end - start).as_vec3();
    let rotation = Quat::from_rotation_arc(Vec3::Y, span.normalize_or(Vec3::Y));
    (Pose { position: start.midpoint(end), rotation }, 0.5 * span.length())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slack_rope_is_drawn_at_about_its_length() {
        for span in [0.0, 1.0, 2.0, 3.9, 4.0] {
            let point = |along: f32| glam::Vec2::new(span * along, 4.0 * along * (1.0 - along) * sag(span, 4.0));
            let drawn: f32 =
                (0..100).map(|step| point(step as f32 / 100.0).distance(point((step + 1) as f32 / 100.0))).sum();
            assert!((drawn / 4.0 - 1.0).abs() < 0.1, "{span}: {drawn}");
        }
    }
}
