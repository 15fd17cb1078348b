//! The marks that overlays put on bodies, joints, contacts and the broad phase, and their legend.

use glam::{DVec3, Vec3};

use super::debug_draw::{AXES, BLUE, CATEGORIES, CYAN, GREEN, ORANGE, PINK, RED, VIOLET, WHITE, YELLOW};
use super::forces::draw_forces;
use super::heat::RAMP;
use super::{DebugDraw, Overlay, Overlays, Rgb, category};
use crate::app::viewport::links;
use crate::lab::{BodyDetail, BodyState};
use crate::physics::{BodyKind, Contact, Treatment, TreeBox};

/// A velocity's arrow reaches to where the body would be after this many seconds.
const LOOK_AHEAD: f32 = 0.25;
const TREE_LEVELS: [Rgb; 5] = [RED, ORANGE, YELLOW, GREEN, BLUE];
const SCENERY: Rgb = [120, 128, 144];
/// The lengths of a normal and of the arrow of the largest impulse, in points.
const NORMAL_LENGTH: f32 = 18.0;
const IMPULSE_LENGTH: f32 = 64.0;

const LEGEND: &[(Overlay, &[Rgb], &str)] = &[
    (Overlay::Points, &[WHITE, VIOLET], "Point on each body"),
    (Overlay::Normals, &[CYAN], "Normal"),
    (Overlay::Depths, &[RED], "Overlap, widest at 5 cm"),
    (Overlay::WarmStarts, &[GREEN], "Warm-started"),
    (Overlay::WarmStarts, &[PINK], "New"),
    (Overlay::NormalImpulses, &[YELLOW], "Normal impulse"),
    (Overlay::Friction, &[ORANGE], "Friction impulse"),
    (Overlay::Forces, &RAMP, "Contact force, from none to the largest"),
    (Overlay::Colours, &CATEGORIES, "Graph colour"),
    (Overlay::Boxes, &[PINK], "Bounding box"),
    (Overlay::Tree, &TREE_LEVELS, "Tree, from the root down"),
    (Overlay::Tree, &[SCENERY], "Tree of the scenery"),
    (Overlay::Sweeps, &[GREEN], "Clear sweep"),
    (Overlay::Sweeps, &[RED], "Stopped sweep"),
    (Overlay::Axes, &AXES, "Body's X, Y, Z"),
    (Overlay::Velocities, &[WHITE], "Velocity"),
    (Overlay::Velocities, &[VIOLET], "Spin"),
    (Overlay::Islands, &CATEGORIES, "Island; grey is asleep"),
    (Overlay::Treatments, &[treatment_color(Treatment::Plain)], "By sweeps"),
    (Overlay::Treatments, &[treatment_color(Treatment::Refined)], "With more substeps"),
    (Overlay::Treatments, &[treatment_color(Treatment::Global)], "Whole, by Newton's method"),
    (Overlay::JointFrames, &AXES, "Joint's X (its axis), Y, Z"),
];

pub const fn treatment_color(treatment: Treatment) -> Rgb {
    match treatment {
        Treatment::Plain => [150, 170, 200],
        Treatment::Refined => ORANGE,
        Treatment::Global => VIOLET,
    }
}

impl Overlays {
    pub fn legend(self) -> Vec<(&'static [Rgb], &'static str)> {
        LEGEND.iter().filter(|(overlay, ..)| self.has(*overlay)).map(|(_, colors, text)| (*colors, *text)).collect()
    }
}

/// The widths of the lines are in points.
pub fn draw_overlays(debug: &mut DebugDraw, overlays: Overlays) {
    let snapshot = debug.snapshot;
    tree(debug);
    trails(debug);
    sweeps(debug);
    if overlays.has_any(&[Overlay::Boxes, Overlay::Axes, Overlay::Velocities]) {
        let movers = snapshot.details().filter(|(body, _)| body.kind != BodyKind::Static);
        for (body, detail) in debug.visible(movers, |(body, _)| (body.pose(1.0).position, body.reach())) {
            draw_body(debug, overlays, body, detail);
        }
    }
    if overlays.has_any(&[Overlay::JointFrames, Overlay::Colours]) {
        let joints = links(snapshot, debug.progress).zip(&snapshot.joints);
        for (link, joint) in debug.visible(joints, |(link, _)| (link.frames[1].position, 1.0)) {
            let ends = link.frames.map(|frame| frame.position);
            if overlays.has(Overlay::JointFrames) {
                debug.line(ends, 1.5, YELLOW, 1.0);
                for (frame, length, width) in [(link.frames[0], 26.0, 1.2), (link.frames[1], 15.0, 3.0)] {
                    debug.axes(frame.position, frame.rotation, debug.span(length, frame.position), width);
                }
            }
            if overlays.has(Overlay::Colours) {
                debug.dot(ends[0].midpoint(ends[1]), 10.0, category(joint.colour.into()));
            }
        }
    }
    if overlays.has(Overlay::Forces) {
        draw_forces(debug);
    }
    contacts(debug, overlays);
}

fn draw_body(debug: &mut DebugDraw, overlays: Overlays, body: &BodyState, detail: &BodyDetail) {
    let pose = body.pose(debug.progress);
    let centre = pose.to_world(detail.centre);
    if overlays.has(Overlay::Boxes) {
        let lag = pose.position - body.pose(1.0).position;
        debug.wire_box(detail.bounds, |corner| corner.as_dvec3() + lag, PINK, 0.9);
    }
    if overlays.has(Overlay::Axes) {
        debug.axes(centre, pose.rotation, (0.6 * body.reach()).min(debug.span(40.0, centre)), 2.0);
        debug.dot(centre, 5.0, WHITE);
    }
    if overlays.has(Overlay::Velocities) {
        debug.arrow(centre, (0.2 * detail.spin).clamp_length_max(2.0) * body.reach(), VIOLET);
        debug.arrow(centre, LOOK_AHEAD * detail.velocity, WHITE);
    }
}

fn tree(debug: &mut DebugDraw) {
    let boxes = &debug.snapshot.debug_data.tree;
    let deepest = boxes.iter().filter(|node| node.dynamic).map(|node| node.depth as usize).max().unwrap_or(0);
    let sphere = |node: &&TreeBox| {
        let [low, high] = node.corners;
        (low.midpoint(high).as_dvec3(), 0.5 * low.distance(high))
    };
    for node in debug.visible(boxes.iter(), sphere) {
        let level = node.depth as usize * (TREE_LEVELS.len() - 1) / deepest.max(1);
        let color = if node.dynamic { TREE_LEVELS[level] } else { SCENERY };
        debug.wire_box(node.corners, Vec3::as_dvec3, color, 1.0 - 0.12 * level as f32);
    }
}

fn trails(debug: &mut DebugDraw) {
    for (body, trail) in &debug.snapshot.debug_data.trails {
        let Some(&head) = trail.back() else { continue };
        let mut from = debug.carried(*body, head);
        for (age, &place) in trail.iter().rev().enumerate().skip(1) {
            if place.distance(from) > debug.span(3.0, place).into() {
                let color = if body.index() % 2 == 0 { BLUE } else { CYAN };
                debug.line([from, place], 2.0, color, 0.9 - 0.8 * age as f32 / trail.len() as f32);
                from = place;
            }
        }
    }
}

fn sweeps(debug: &mut DebugDraw) {
    let snapshot = debug.snapshot;
    let reach = |from: DVec3, to: DVec3| (from.midpoint(to), 1.0 + from.distance(to) as f32);
    let sweeps = snapshot.debug_data.sweeps.iter();
    for sweep in debug.visible(sweeps, |sweep| reach(sweep.from.position, sweep.to.position)) {
        let color = if sweep.struck { RED } else { GREEN };
        debug.arrow(sweep.from.position, (sweep.to.position - sweep.from.position).as_vec3(), color);
        let Some(body) = snapshot.body(sweep.body) else { continue };
        for pose in [sweep.from, sweep.to] {
            debug.wire_box(body.shape.local_bounds(), |corner| pose.to_world(corner), color, 0.9);
        }
    }
}

fn contacts(debug: &mut DebugDraw, overlays: Overlays) {
    let debug_data = &debug.snapshot.debug_data;
    // One scale for the whole world, so that turning the camera changes no arrow.
    let points = debug_data.contacts.iter().flat_map(|contact| &contact.points);
    let largest = points.map(|point| point.normal_impulse).fold(f32::MIN_POSITIVE, f32::max);
    let contacts = debug_data.contacts.iter().filter(|contact| overlays.marks_contacts() && !contact.points.is_empty());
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
