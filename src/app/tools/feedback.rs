//! The lines that tools draw: the grab's spring, a throw's arc, a blast's reach, handles, pins and joints.

use glam::{DVec3, Vec3};

use super::{Hold, JointHandles, Pointer, Tool, ToolContext, Tools, Trajectory, landing_spot};
use crate::app::editor::{JointEnd, handles, local_bounds};
use crate::app::viewport::{CYAN, DebugDraw, ORANGE, PINK, Rgb, WHITE, ring};
use crate::lab::Geometry;
use crate::physics::{Figure, Form, JointKind, Pose};
use crate::render::{Camera, Line};
use crate::scene::{Item, SceneMatter, Tag};

/// Widths are in points.
pub fn hand_lines(pointer: &Pointer, cx: &ToolContext, pane: usize) -> Vec<Line> {
    let snapshot = cx.snapshot(pane);
    let camera = cx.orbit.camera();
    let blaster = cx.tools.options.blaster;
    let mut strokes = Vec::new();
    if let Some(grab) = pointer.grab() {
        let anchor = match grab.hold {
            Hold::Body(point) => snapshot.tagged(grab.body).map(|body| body.pose(cx.player.progress).to_world(point)),
            Hold::Point(_) => snapshot.pinch,
            Hold::Stirring(radius) => {
                strokes.extend(ring(grab.target, camera.forward(), radius).map(|ends| (ends, 2.0)));
                None
            }
        };
        if let Some(anchor) = anchor {
            strokes.extend([([anchor, grab.target], 2.0), ([anchor; 2], 8.0), ([grab.target; 2], 5.0)]);
        }
    }
    if let (Tool::Blast, Some((ray, hit))) = (cx.tools.tool, pointer.aim) {
        strokes.extend(ring(landing_spot(ray, hit, camera.focus).0, Vec3::Y, blaster.radius).map(|ends| (ends, 1.6)));
    }
    if let Some(ends) = pointer.stroke().filter(|_| pointer.free_place().0 == pane) {
        strokes.push((ends.map(|end| cx.ray(pane, end).at(0.1 * camera.focus)), 2.5));
    }
    let mut lines = Vec::from_iter(strokes.into_iter().map(|(ends, width)| Line { ends, width, color: [255; 4] }));
    let flash = cx.tools.last_blast.map(|blast| (blast.point, blast.spread(cx.time)));
    if let Some((centre, share)) = flash.filter(|(_, share)| *share < 1.0) {
        let color = [255, 176, 48, (255.0 * (1.0 - share)) as u8];
        let rings = [Vec3::Y, camera.forward()].map(|normal| ring(centre, normal, share.sqrt() * blaster.radius));
        lines.extend(rings.into_iter().flatten().map(|ends| Line { ends, width: 4.0, color }));
    }
    lines.extend(pointer.trajectory.iter().flat_map(|trajectory| flight(trajectory, &camera, cx.time)));
    lines
}

/// An arc with a ring at its end: solid for what letting go gives, and dashed for what a flick would.
fn flight(trajectory: &Trajectory, camera: &Camera, time: f64) -> Vec<Line> {
    /// The ring's radius, as a share of its distance.
    const RADIUS: f32 = 0.016;
    let Trajectory { arc, is_certain, .. } = trajectory;
    let (width, drawn_share) = if *is_certain { (3.0, 1.0) } else { (2.0, 0.5) };
    let end = arc[arc.len() - 1];
    let target = ring(end, camera.forward(), RADIUS * end.distance(camera.position) as f32);
    let path = arc.windows(2).map(|ends| [ends[0], ends[0].lerp(ends[1], drawn_share)]);
    let color = [255, 226, 60, (255.0 * trajectory.opacity(time)) as u8];
    path.chain(target).map(|ends| Line { ends, width, color }).collect()
}

/// More pins are not drawn, as each is tested against every point in every frame.
const MOST_PINS: usize = 256;

/// Widths are in points.
pub fn edit_lines(pointer: &Pointer, cx: &ToolContext, pane: usize) -> Vec<Line> {
    let ToolContext { editor, panes, .. } = cx;
    let snapshot = cx.snapshot(pane);
    let tool = cx.tools.tool;
    let progress = cx.player.progress;
    let is_pinning = tool == Tool::Pin;
    let shows_all = matches!(tool, Tool::Arrange | Tool::Joint);
    if !shows_all && !is_pinning && editor.selection.lead().is_none() {
        return Vec::new();
    }
    let mut debug = DebugDraw::new(snapshot, progress, panes.camera(cx.orbit.camera()), panes.size());
    let joint = JointHandles::of_selection(cx, pane);
    joint.inspect(|joint| joint.draw(&mut debug, tool.edits()));
    let has_pins = |tag| is_pinning && matches!(editor.design.get(tag), Some(Item::Matter(_)));
    let shown = handles(&editor.design, snapshot, progress)
        .filter(|(tag, _)| shows_all || editor.selection.contains(*tag) || has_pins(*tag));
    for (tag, mut pose) in debug.visible(shown, |(tag, pose)| (pose.position, if has_pins(*tag) { 1e4 } else { 0.0 })) {
        let is_selected = editor.selection.contains(tag);
        let mut item = editor.design.get(tag).cloned();
        if let Some(motion) = editor.carried().filter(|_| is_selected) {
            item = item.map(|item| motion.item(item, &[]));
            pose = item.as_ref().and_then(Item::pose).unwrap_or(pose);
        }
        if shows_all || is_selected {
            debug.dot(pose.position, if is_selected { 10.0 } else { 7.0 }, if is_selected { ORANGE } else { CYAN });
        }
        let has_axis = |kind| match kind {
            JointKind::Hinge | JointKind::Slider => joint.is_none(),
            kind => matches!(kind, JointKind::Ball | JointKind::Universal),
        };
        match item {
            Some(Item::Matter(matter)) if is_selected || is_pinning => outline(&mut debug, tag, &matter, is_selected),
            Some(Item::Joint(joint)) if is_selected && has_axis(joint.def.kind) => {
                axis(&mut debug, pose.position, pose.rotation * Vec3::X, ORANGE);
            }
            _ => {}
        }
    }
    if tool == Tool::Joint {
        joint_in_hand(&mut debug, pointer, cx.tools);
    }
    debug.finish()
}

/// Where matter starts, the boxes of its pins there, and a dot on each pinned point wherever that now is.
fn outline(debug: &mut DebugDraw, tag: Tag, SceneMatter { def, .. }: &SceneMatter, is_selected: bool) {
    let frame = Pose { position: def.position, rotation: def.rotation.normalize() };
    if is_selected {
        debug.wire_box(local_bounds(&def.substance), |corner| frame.to_world(corner), ORANGE, 0.7);
    }
    let pins = &def.pins[..def.pins.len().min(MOST_PINS)];
    for pin in pins {
        debug.wire_box([Vec3::ZERO, (pin.max - pin.min).as_vec3()], |corner| pin.min + corner.as_dvec3(), PINK, 0.9);
    }
    let geometry = debug.snapshot.matter.iter().find(|piece| piece.tag == Some(tag)).map(|piece| &piece.geometry);
    let Some(Geometry::Skin(Figure { origin, positions, form: Form::Surface { rest, .. }, .. }, _)) = geometry else {
        return;
    };
    let held = rest.iter().zip(positions).filter(|(rest, _)| pins.iter().any(|pin| pin.holds(frame.to_world(**rest))));
    for place in debug.visible(held.map(|(_, position)| *origin + position.as_dvec3()), |place| (*place, 0.0)) {
        debug.dot(place, 7.0, PINK);
    }
}

/// The end that has been chosen, and the one that a click would choose.
fn joint_in_hand(debug: &mut DebugDraw, pointer: &Pointer, tools: &Tools) {
    let DebugDraw { snapshot, progress, .. } = *debug;
    let options = tools.options.joint;
    let in_world = |end: JointEnd| {
        let pose = snapshot.tagged(end.body)?.pose(progress);
        Some((pose.to_world(end.point), pose.rotation * end.axis))
    };
    let hovered = pointer.subject.and_then(|hit| in_world(options.end(&hit, snapshot.tagged(hit.body)?, progress)));
    let first = tools.first_end.and_then(in_world);
    if let Some((point, direction)) = first.or(hovered) {
        debug.dot(point, 10.0, WHITE);
        if options.preset.has_axis() {
            axis(debug, point, direction, WHITE);
        }
    }
    if let Some(((start, _), (ray, _))) = first.zip(pointer.aim) {
        let end = hovered.map_or(ray.at(start.distance(ray.origin) as f32), |(point, _)| point);
        debug.line([start, end], 2.0, WHITE, 0.9);
        debug.dot(end, 7.0, WHITE);
    }
}

fn axis(debug: &mut DebugDraw, point: DVec3, direction: Vec3, color: Rgb) {
    let half = (direction * debug.span(60.0, point)).as_dvec3();
    debug.line([point - half, point + half], 2.0, color, 1.0);
}
