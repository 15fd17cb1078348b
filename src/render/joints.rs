//! The hardware that stands for a joint: pins, balls, rods, ropes and springs.

use glam::{DVec3, Vec3};

use super::batches::Batches;
use super::{Camera, Link, LinkKind};

const STEEL: [u8; 3] = [84, 92, 108];
const BRASS: [u8; 3] = [214, 170, 84];
const HEMP: [u8; 3] = [150, 116, 78];
const FLAME: [[u8; 3]; 4] = [[255, 244, 170], [255, 208, 70], [255, 150, 30], [244, 96, 30]];
const ROPE_SEGMENTS: u8 = 12;

pub(super) fn push(batches: &mut Batches, camera: &Camera, link: &Link) {
    let ends @ [start, end] = link.frames.map(|frame| frame.position);
    // A line much thinner than a pixel would flicker.
    let wire = link.wire_radius.max(0.0008 * camera.position.distance(end) as f32);
    for (root, tip) in link.roots.into_iter().zip(ends) {
        root.into_iter().for_each(|root| batches.push_rod(camera, [root, tip], wire, STEEL));
    }
    if link.is_tied_to_world && !matches!(link.kind, LinkKind::Hinge { .. } | LinkKind::Slider { .. }) {
        // Large enough to see, or a chain would hang from nothing.
        batches.push_rod(camera, [start; 2], (12.0 * link.wire_radius).min(0.12), BRASS);
    }
    let axis = |length: f32| (link.frames[0].rotation * Vec3::X * length).as_dvec3();
    let about_end = |half_length: f32| [end - axis(half_length), end + axis(half_length)];
    match link.kind {
        LinkKind::Flame => {
            for (index, color) in (0..).zip(FLAME) {
                let [from, to] = [index, index + 1].map(|end| f64::from(end) / FLAME.len() as f64);
                batches.push_rod(
                    camera,
                    [start.lerp(end, from), start.lerp(end, to)],
                    (1.0 - from as f32) * link.wire_radius,
                    color,
                );
            }
        }
        LinkKind::Ball => batches.push_rod(camera, [end; 2], 3.0 * link.wire_radius, BRASS),
        LinkKind::Weld => batches.push_rod(camera, [end; 2], 2.0 * link.wire_radius, STEEL),
        LinkKind::Hinge { length } => batches.push_pin(camera, about_end(0.5 * length), 2.8 * link.wire_radius, BRASS),
        LinkKind::Slider { travel } => {
            batches.push_rod(camera, travel.map(|distance| start + axis(distance)), wire, STEEL);
            batches.push_rod(camera, about_end(link.wire_radius), 2.0 * link.wire_radius, BRASS);
        }
        LinkKind::Rod => batches.push_rod(camera, ends, wire, STEEL),
        LinkKind::Rope { length } => push_rope(batches, camera, ends, length, wire),
        LinkKind::Spring => batches.push_coil(camera, ends, 4.0 * link.wire_radius, 0.7 * wire, STEEL),
    }
    if matches!(link.kind, LinkKind::Rod | LinkKind::Rope { .. } | LinkKind::Spring) {
        ends.into_iter().for_each(|end| batches.push_rod(camera, [end; 2], 1.8 * link.wire_radius, BRASS));
    }
}

fn push_rope(batches: &mut Batches, camera: &Camera, ends: [DVec3; 2], length: f32, radius: f32) {
    let depth = sag(ends[0].distance(ends[1]) as f32, length);
    let segments = if depth > radius { ROPE_SEGMENTS } else { 1 };
    let point = |index: u8| {
        let along = f64::from(index) / f64::from(segments);
        ends[0].lerp(ends[1], along) - DVec3::Y * (4.0 * along * (1.0 - along) * f64::from(depth))
    };
    (0..segments).for_each(|index| batches.push_rod(camera, [point(index), point(index + 1)], radius, HEMP));
}

/// The depth of a parabola of this length: exact as it comes taut, and when it hangs double.
fn sag(span: f32, length: f32) -> f32 {
    let slack = (length - span).max(0.0);
    (slack * (0.375 * span + 0.25 * slack)).sqrt()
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
