//! The editing tools' marks: dots on what has no surface, pins, and the joint that is being made.

use glam::{DVec3, Vec3};

use super::pen::{CYAN, Ink, ORANGE, PINK, Pen, WHITE};
use crate::app::editor::{End, handles, local_bounds};
use crate::app::layout::Panes;
use crate::app::sandbox::Sandbox;
use crate::app::tools::Tool;
use crate::lab::{Look, Snapshot};
use crate::physics::{Figure, Form, JointKind, Pose};
use crate::render::Line;
use crate::scene::{Item, SceneMatter, Tag};

/// Each is tested against every point in every frame.
const MOST_PINS: usize = 256;

/// In the view of one variant, with widths in points.
pub(in crate::app) fn lines(sandbox: &Sandbox, snapshot: &Snapshot, panes: &Panes) -> Vec<Line> {
    let (editor, tool, progress) = (&sandbox.editor, sandbox.tools.tool, sandbox.player.progress);
    let shows_all = matches!(tool, Tool::Arrange | Tool::Joint);
    if !shows_all && tool != Tool::Pin && editor.selection.lead().is_none() {
        return Vec::new();
    }
    let mut pen = Pen::new(snapshot, progress, panes.camera(sandbox.orbit.camera()), panes.size());
    let has_pins = |tag| tool == Tool::Pin && matches!(editor.design.get(tag), Some(Item::Matter(_)));
    let shown = handles(&editor.design, snapshot, progress)
        .filter(|(tag, _)| shows_all || editor.selection.contains(*tag) || has_pins(*tag));
    for (tag, mut pose) in pen.visible(shown, |(tag, pose)| (pose.position, if has_pins(*tag) { 1e4 } else { 0.0 })) {
        let (is_selected, mut item) = (editor.selection.contains(tag), editor.design.get(tag).cloned());
        if let Some(motion) = editor.carried().filter(|_| is_selected) {
            item = item.map(|item| motion.item(item, &[]));
            pose = item.as_ref().and_then(Item::pose).unwrap_or(pose);
        }
        if shows_all || is_selected {
            pen.dot(pose.position, if is_selected { 10.0 } else { 7.0 }, if is_selected { ORANGE } else { CYAN });
        }
        match item {
            Some(Item::Matter(matter)) if is_selected || tool == Tool::Pin => {
                outline(&mut pen, tag, &matter, is_selected)
            }
            Some(Item::Joint(joint))
                if is_selected && !matches!(joint.def.kind, JointKind::Fixed | JointKind::Distance) =>
            {
                axis(&mut pen, pose.position, pose.rotation * Vec3::X, ORANGE);
            }
            _ => {}
        }
    }
    if tool == Tool::Joint {
        joint_in_hand(&mut pen, sandbox);
    }
    pen.finish().lines
}

/// Where matter starts, the boxes of its pins there, and a dot on each pinned point wherever that now is.
fn outline(pen: &mut Pen, tag: Tag, SceneMatter { def, .. }: &SceneMatter, is_selected: bool) {
    let frame = Pose { position: def.position, rotation: def.rotation.normalize() };
    if is_selected {
        pen.cage(local_bounds(&def.substance), |corner| frame.to_world(corner), ORANGE, 0.7);
    }
    let pins = &def.pins[..def.pins.len().min(MOST_PINS)];
    for pin in pins {
        pen.cage([Vec3::ZERO, (pin.max - pin.min).as_vec3()], |corner| pin.min + corner.as_dvec3(), PINK, 0.9);
    }
    let look = pen.snapshot.matter.iter().find(|piece| piece.tag == Some(tag)).map(|piece| &piece.look);
    let Some(Look::Skin(Figure { origin, positions, form: Form::Surface { rest, .. }, .. }, _)) = look else { return };
    let held = rest.iter().zip(positions).filter(|(rest, _)| pins.iter().any(|pin| pin.holds(frame.to_world(**rest))));
    for place in pen.visible(held.map(|(_, position)| *origin + position.as_dvec3()), |place| (*place, 0.0)) {
        pen.dot(place, 7.0, PINK);
    }
}

/// The end that has been chosen, and the one that a click would choose.
fn joint_in_hand(pen: &mut Pen, sandbox: &Sandbox) {
    let (joiner, snapshot, progress) = (&sandbox.editor.joiner, pen.snapshot, pen.progress);
    let in_world = |end: End| {
        snapshot
            .tagged(end.body)
            .map(|body| body.pose(progress))
            .map(|pose| (pose.to_world(end.point), pose.rotation * end.axis))
    };
    let hovered =
        sandbox.pointer.subject.and_then(|hit| in_world(joiner.end(&hit, snapshot.tagged(hit.body)?, progress)));
    let first = joiner.first.and_then(in_world);
    if let Some((point, direction)) = first.or(hovered) {
        pen.dot(point, 10.0, WHITE);
        if joiner.fastener.has_axis() {
            axis(pen, point, direction, WHITE);
        }
    }
    if let Some(((start, _), (ray, _))) = first.zip(sandbox.pointer.aim) {
        let end = hovered.map_or(ray.at(start.distance(ray.origin) as f32), |(point, _)| point);
        pen.line([start, end], 2.0, WHITE, 0.9);
        pen.dot(end, 7.0, WHITE);
    }
}

fn axis(pen: &mut Pen, point: DVec3, direction: Vec3, ink: Ink) {
    let half = (direction * pen.span(60.0, point)).as_dvec3();
    pen.line([point - half, point + half], 2.0, ink, 1.0);
}
