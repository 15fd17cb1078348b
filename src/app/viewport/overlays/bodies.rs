//! The marks on bodies, joints and the broad phase.

use glam::{DVec3, Vec3};

use super::{
    AXES, BLUE, CATEGORIES, CYAN, DebugDraw, GREEN, ORANGE, Overlay, Overlays, PINK, RED, Rgb, VIOLET, WHITE, YELLOW,
    category,
};
use crate::app::viewport::links;
use crate::lab::{BodyDetail, BodyState};
use crate::physics::{BodyKind, Treatment, TreeBox};

/// A velocity's arrow reaches to where the body would be after this many seconds.
const LOOK_AHEAD: f32 = 0.25;
const TREE_LEVELS: [Rgb; 5] = [RED, ORANGE, YELLOW, GREEN, BLUE];
const SCENERY: Rgb = [120, 128, 144];

pub const LEGEND: &[(Overlay, &[Rgb], &str)] = &[
    (Overlay::Boxes, &[PINK], "Bounding box"),
    (Overlay::Tree, &TREE_LEVELS, "Tree, from the root down"),
    (Overlay::Tree, &[SCENERY], "Tree of the scenery"),
    (Overlay::Sweeps, &[GREEN], "Clear sweep"),
    (Overlay::Sweeps, &[RED], "Stopped sweep"),
    (Overlay::Axes, &AXES, "Body's X, Y, Z"),
    (Overlay::Velocities, &[WHITE], "Velocity"),
    (Overlay::Velocities, &[VIOLET], "Spin"),
    (Overlay::Islands, &CATEGORIES, "Island; grey is asleep"),
    (Overlay::Treatments, &[treatment_color(Treatment::Plain)], "Solved plainly"),
    (Overlay::Treatments, &[treatment_color(Treatment::Refined)], "With more substeps"),
    (Overlay::Treatments, &[treatment_color(Treatment::Global)], "Whole, by global"),
    (Overlay::JointFrames, &AXES, "Joint's X (its axis), Y, Z"),
];

pub const fn treatment_color(treatment: Treatment) -> Rgb {
    match treatment {
        Treatment::Plain => [150, 170, 200],
        Treatment::Refined => ORANGE,
        Treatment::Global => VIOLET,
    }
}

pub fn draw(debug: &mut DebugDraw, overlays: Overlays) {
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
    for sweep in debug.visible(snapshot.debug_data.sweeps.iter(), |sweep| reach(sweep.from.position, sweep.to.position))
    {
        let color = if sweep.struck { RED } else { GREEN };
        debug.arrow(sweep.from.position, (sweep.to.position - sweep.from.position).as_vec3(), color);
        let Some(body) = snapshot.body(sweep.body) else { continue };
        for pose in [sweep.from, sweep.to] {
            debug.wire_box(body.shape.local_bounds(), |corner| pose.to_world(corner), color, 0.9);
        }
    }
}
