//! What the pointer does with the editing tools: its drags, and its clicks.

use egui::{Modifiers, Pos2, Rect};
use glam::DVec3;

use super::{GizmoMode, Tool, ToolContext};
use crate::app::editor::{EditAction, JointRequest, Motion, Selection, handles, things_in};
use crate::app::platform::Snap;
use crate::app::playback::Player;
use crate::lab::Hit;
use crate::physics::Pose;
use crate::render::Ray;
use crate::scene::Tag;

/// How near to a dot a click must be, in points.
const DOT_REACH: f32 = 9.0;

pub enum EditDrag {
    Handle,
    /// The selection itself, held by this point, which stays at its height.
    Slide(Pose, DVec3),
    /// A box from this corner to that, and whether it adds to the selection.
    Box([Pos2; 2], bool),
}

impl EditDrag {
    /// Call when a press at `start` on `hit` has begun to move.
    pub fn begin(pane: usize, start: Pos2, hit: Option<Hit>, held: Modifiers, cx: &mut ToolContext) -> Option<Self> {
        let adds = held.shift || held.command;
        match (cx.tools.tool, cx.subject(hit)) {
            (Tool::Arrange, Some(hit)) if !adds && cx.tools.options.gizmo.mode == GizmoMode::Move => {
                let mut selection = cx.editor.selection.clone();
                if !selection.contains(hit.body) {
                    selection = Selection::from_iter([hit.body]);
                    cx.select(pane, Some(hit.body));
                }
                let position = cx.editor.design.pivot(&selection, &cx.player.snapshot, 1.0)?.position;
                let frame = Pose { position, ..Pose::default() };
                cx.edit(EditAction::PickUp(frame));
                Some(Self::Slide(frame, hit.point))
            }
            (Tool::Arrange, _) => Some(Self::Box([start; 2], adds)),
            _ => held.shift.then_some(Self::Box([start; 2], true)),
        }
    }

    pub fn move_to(&mut self, pane: usize, place: Pos2, cx: &mut ToolContext) {
        let own = cx.tools.options.gizmo.snap;
        let snap = Snap { is_on: own.is_on != cx.modifiers.command, ..own };
        let motion = match self {
            Self::Handle => cx.tools.gizmo.drag(place, snap),
            Self::Slide(frame, held) => {
                let ray = cx.ray(pane, place);
                let distance = (held.y - ray.origin.y) as f32 / ray.direction.y;
                // A point near the horizon would fling it away.
                let is_near = (0.0..10.0 * held.distance(ray.origin) as f32).contains(&distance);
                is_near.then(|| Motion::between(*frame, snap.shifted(*frame, (ray.at(distance) - *held).with_y(0.0))))
            }
            Self::Box([_, corner], _) => return *corner = place,
        };
        motion.into_iter().for_each(|motion| cx.edit(EditAction::Carry(motion)));
    }

    pub fn finish(self, pane: usize, cx: &mut ToolContext) {
        let Self::Box([start, end], adds) = self else {
            cx.tools.gizmo.release();
            return cx.edit(EditAction::PutDown);
        };
        let camera = cx.orbit.camera();
        if !adds {
            cx.select(pane, None);
        }
        let place = |position| cx.panes.place(camera, pane, position);
        let rect = Rect::from_two_pos(start, end);
        let inside = things_in(rect, &cx.editor.design, cx.snapshot(pane), camera.position, place);
        cx.edit(EditAction::ExtendSelection(inside));
    }
}

pub fn click_to_edit(pane: usize, place: Pos2, hit: Option<Hit>, modifiers: Modifiers, cx: &mut ToolContext) {
    let subject = cx.subject(hit);
    match cx.tools.tool {
        Tool::Joint => click_to_join(cx.ray(pane, place), pane, hit, cx),
        Tool::Pin => match subject.and_then(|hit| Some((hit.body, hit.particle?))) {
            Some((matter, point)) => cx.edit(EditAction::Pin(matter, point)),
            None => cx.edit(EditAction::Select(subject.iter().map(|hit| hit.body).collect())),
        },
        tool => match dot_at(pane, place, cx).filter(|_| tool == Tool::Arrange).or(subject.map(|hit| hit.body)) {
            Some(tag) if modifiers.shift || modifiers.command => cx.edit(EditAction::ToggleSelected(tag)),
            None if modifiers.shift || modifiers.command => {}
            tag => cx.select(pane, tag),
        },
    }
}

fn click_to_join(ray: Ray, pane: usize, hit: Option<Hit>, cx: &mut ToolContext) {
    let Player { snapshot, progress, .. } = cx.player;
    let options = cx.tools.options.joint;
    let end = cx.subject(hit).and_then(|hit| Some(options.end(&hit, snapshot.tagged(hit.body)?, *progress)));
    let Some(first) = cx.tools.first_end.take().filter(|first| end.is_none_or(|end| end.body != first.body)) else {
        cx.tools.first_end = end;
        return cx.edit(EditAction::Select(end.iter().map(|end| end.body).collect()));
    };
    // In the air, a tether ends as far away as it began.
    let start = cx.snapshot(pane).tagged(first.body).map(|body| body.pose(1.0).to_world(first.point));
    let depth = start.map_or(cx.orbit.camera().focus, |start| start.distance(ray.origin) as f32);
    let point = ray.at(hit.map_or(depth, |hit| hit.distance.min(depth)));
    cx.edit(EditAction::Join(JointRequest { preset: options.preset, first, second: end, point }));
}

/// The nearest handle. The selected one is left out, so that a second click reaches what lies under it.
fn dot_at(pane: usize, place: Pos2, cx: &ToolContext) -> Option<Tag> {
    let camera = cx.orbit.camera();
    let dots = handles(&cx.editor.design, cx.snapshot(pane), cx.player.progress);
    let near = dots.filter_map(|(tag, pose)| Some((cx.panes.place(camera, pane, pose.position)?.distance(place), tag)));
    near.filter(|(distance, tag)| *distance < DOT_REACH && cx.editor.selection.lead() != Some(*tag))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, tag)| tag)
}
