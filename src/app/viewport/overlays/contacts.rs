//! The marks at contacts.

use glam::DVec3;

use super::{
    CATEGORIES, CYAN, DebugDraw, GREEN, ORANGE, Overlay, Overlays, PINK, RED, Rgb, VIOLET, WHITE, YELLOW, category,
};
use crate::physics::Contact;

/// The lengths of a normal and of the arrow of the largest impulse, in points.
const NORMAL_LENGTH: f32 = 18.0;
const IMPULSE_LENGTH: f32 = 64.0;

pub const LEGEND: &[(Overlay, &[Rgb], &str)] = &[
    (Overlay::Points, &[WHITE, VIOLET], "Point on each body"),
    (Overlay::Normals, &[CYAN], "Normal"),
    (Overlay::Depths, &[RED], "Overlap, widest at 5 cm"),
    (Overlay::WarmStarts, &[GREEN], "Warm-started"),
    (Overlay::WarmStarts, &[PINK], "New"),
    (Overlay::NormalImpulses, &[YELLOW], "Normal impulse"),
    (Overlay::Friction, &[ORANGE], "Friction impulse"),
    (Overlay::Colours, &CATEGORIES, "Graph colour"),
];

pub fn draw(debug: &mut DebugDraw, overlays: Overlays) {
    let debug_data = &debug.snapshot.debug_data;
    // One scale for the whole world, so that turning the camera changes no arrow.
    let points = debug_data.contacts.iter().flat_map(|contact| &contact.points);
    let largest = points.map(|point| point.normal_impulse).fold(f32::MIN_POSITIVE, f32::max);
    let contacts = debug_data.contacts.iter().filter(|contact| !contact.points.is_empty());
    let contacts = debug.visible(contacts, |contact| (contact.points[0].positions[0], 1.0));
    // In a crowd the marks shrink, or they would hide each other and the bodies.
    debug.scale = (100.0 / contacts.len().max(1) as f32).sqrt().clamp(0.4, 1.0);
    contacts.into_iter().for_each(|contact| draw_contact(debug, overlays, contact, largest));
    debug.scale = 1.0;
    if let Some(inspection) = &debug_data.inspection
        && let Some(trace) = &inspection.trace
    {
        let traced = inspection.pairs.iter().filter(|pair| pair.other == trace.bodies[1]);
        let points = traced.flat_map(|pair| &pair.points);
        points.for_each(|point| debug.dot(debug.carried(inspection.id, *point), 9.0, ORANGE));
    }
}

fn draw_contact(debug: &mut DebugDraw, overlays: Overlays, contact: &Contact, largest: f32) {
    // The square root keeps a light touch visible beside a heavy one.
    let length = |debug: &DebugDraw, impulse: f32, place| {
        debug.span(IMPULSE_LENGTH * (impulse / largest).max(0.0).sqrt(), place)
    };
    // Arrows point up, out of whatever is underneath, whichever body the engine lists first.
    let sign = if contact.normal.y < -0.1 { -1.0 } else { 1.0 };
    let normal = sign * contact.normal;
    let mut middle = DVec3::ZERO;
    for point in &contact.points {
        let ends = [0, 1].map(|side| debug.carried(contact.bodies[side], point.positions[side]));
        let place = ends[0].midpoint(ends[1]);
        middle += place / contact.points.len() as f64;
        if overlays.has(Overlay::Depths) && point.depth > 0.0 {
            debug.line(ends, debug.scale * (4.0 + 22.0 * (point.depth / 0.05).min(1.0).sqrt()), RED, 0.75);
        }
        if overlays.has(Overlay::NormalImpulses) {
            debug.arrow(place, normal * length(debug, point.normal_impulse, place), YELLOW);
        }
        if overlays.has(Overlay::Normals) {
            debug.arrow(place, normal * debug.span(NORMAL_LENGTH, place), CYAN);
        }
        if overlays.has(Overlay::WarmStarts) {
            let width = if overlays.has(Overlay::Points) { 11.0 } else { 7.0 };
            debug.dot(place, width, if point.warm_started { GREEN } else { PINK });
        }
        if overlays.has(Overlay::Points) {
            debug.dot(ends[0], 7.0, WHITE);
            debug.dot(ends[1], 4.0, VIOLET);
        }
    }
    if overlays.has(Overlay::Friction) {
        let (direction, impulse) = contact.friction_impulse.normalize_and_length();
        debug.arrow(middle, sign * direction * length(debug, impulse, middle), ORANGE);
    }
    if overlays.has(Overlay::Colours) {
        debug.dot(middle, 10.0, category(contact.colour.into()));
    }
}
