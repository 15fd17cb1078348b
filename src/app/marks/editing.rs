//! The editing tools' marks: dots on what has no surface, pins, and the joint that is being made.

use glam::{DVec3, Quat, Vec3};

use super::pen::{CYAN, Ink, ORANGE, PINK, Pen, WHITE};
use crate::app::editor::{End, handles, local_bounds};
use crate::app::sandbox::Sandbox;
use crate::app::tools::Tool;
use crate::lab::Snapshot;
use crate::physics::{JointKind, Pose};
use crate::render::Line;
use crate::scene::{Item, SceneMatter};

/// In the view of one variant, with widths in points.
pub(in crate::app) fn lines(sandbox: &Sandbox, snapshot: &Snapshot, panes: &crate::app::layout::Panes) -> Vec<Line> {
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
                outline(&mut pen, &matter, pose, is_selected)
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

/// Where matter starts, and the boxes of its pins.
fn outline(pen: &mut Pen, matter: &SceneMatter, pose: Pose, is_selected: bool) {
    let frame = Pose { rotation: Quat::normalize(pose.rotation), ..pose };
    if is_selected {
        pen.cage(local_bounds(&matter.def.substance), |corner| frame.to_world(corner), ORANGE, 0.7);
    }
    for pin in pen.visible(matter.def.pins.iter(), |pin| (pin.min.midpoint(pin.max), pin.min.distance(pin.max) as f32))
    {
        pen.cage([Vec3::ZERO, (pin.max - pin.min).as_vec3()], |corner| pin.min + corner.as_dvec3(), PINK, 0.9);
        pen.dot(pin.min.midpoint(pin.max), 8.0, PINK);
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
