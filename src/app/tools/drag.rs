//! What the pointer does with the editing tools: its drags, and its clicks.

use egui::{Modifiers, Pos2, Rect};
use glam::DVec3;

use super::{GizmoMode, JointHandle, JointHandles, Tool, ToolAction, ToolContext};
use crate::app::editor::{EditAction, JointRequest, Motion, Selection, handles, things_in};
use crate::app::host::Snap;
use crate::app::playback::Player;
use crate::lab::Hit;
use crate::physics::{Blade, Pose};
use crate::render::Ray;
use crate::scene::Tag;

/// How near to a dot a click must be, in points.
const DOT_REACH: f32 = 9.0;
/// The knife reaches this many times as far as what the camera looks at.
const KNIFE_REACH: f32 = 10.0;

pub enum EditDrag {
    Handle,
    /// The selection itself, held by this point, which stays at its height.
    Slide(Pose, DVec3),
    /// A box from this corner to that, and whether it adds to the selection.
    Box([Pos2; 2], bool),
    /// The knife, from this place to that.
    Stroke([Pos2; 2]),
    /// A handle of a joint, as that was when the drag began.
    Joint(JointHandles, JointHandle),
}

impl EditDrag {
    /// Call at a press, which takes any handle that is there.
    pub fn on_handle(pane: usize, place: Pos2, cx: &mut ToolContext) -> Option<Self> {
        let joint = JointHandles::of_selection(cx, pane).filter(|_| cx.tools.tool.edits());
        if let Some((joint, handle)) = joint.and_then(|joint| Some((joint, joint.under(place, cx, pane)?))) {
            cx.edit(match handle {
                JointHandle::Axis => EditAction::PickUp(joint.frame()),
                JointHandle::Limit(_) => EditAction::Gesture(Some(egui::Id::unique("limit"))),
            });
            return Some(Self::Joint(joint, handle));
        }
        let frame = cx.tools.gizmo.press(place)?;
        cx.edit(EditAction::PickUp(frame));
        Some(Self::Handle)
    }

    /// Whether it has picked the selection up.
    pub fn carries(&self) -> bool {
        matches!(self, Self::Handle | Self::Slide(..) | Self::Joint(_, JointHandle::Axis))
    }

    /// Call when a press at `start` on `hit` has begun to move.
    pub fn begin(pane: usize, start: Pos2, hit: Option<Hit>, held: Modifiers, cx: &mut ToolContext) -> Option<Self> {
        let adds = held.shift || held.command;
        match (cx.tools.tool, cx.subject(hit)) {
            (Tool::Arrange, Some(hit)) if !adds && cx.tools.options.gizmo.mode == GizmoMode::Move => {
                let mut selection = cx.editor.selection.clone();
                if !selection.contains(hit.body) {
                    selection = Selection::from_iter(select_whole(pane, hit.body, cx));
                }
                let position = cx.editor.design.pivot(&selection, &cx.player.snapshot, 1.0)?.position;
                let frame = Pose { position, ..Pose::default() };
                cx.edit(EditAction::PickUp(frame));
                Some(Self::Slide(frame, hit.point))
            }
            (Tool::Knife, _) => Some(Self::Stroke([start; 2])),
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
            Self::Box([_, end], _) | Self::Stroke([_, end]) => return *end = place,
            Self::Joint(joint, handle) => {
                return joint.drag(*handle, cx.ray(pane, place)).into_iter().for_each(|edit| cx.edit(edit));
            }
        };
        motion.into_iter().for_each(|motion| cx.edit(EditAction::Carry(motion)));
    }

    pub fn finish(self, pane: usize, cx: &mut ToolContext) {
        let camera = cx.orbit.camera();
        let ([start, end], adds) = match self {
            Self::Box(corners, adds) => (corners, adds),
            Self::Stroke(ends) => {
                let ([from, to], far) = (ends.map(|end| cx.ray(pane, end)), KNIFE_REACH * camera.focus);
                let blade = Blade::new([from.origin, from.at(far), to.at(far), to.origin]);
                return blade.into_iter().for_each(|blade| cx.edit(EditAction::Slice(blade)));
            }
            Self::Joint(_, JointHandle::Limit(_)) => return cx.edit(EditAction::Gesture(None)),
            _ => {
                cx.tools.gizmo.release();
                return cx.edit(EditAction::PutDown);
            }
        };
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
        tool => match dot_at(pane, place, cx.editor.selection.lead(), cx)
            .filter(|_| tool == Tool::Arrange)
            .or(subject.map(|hit| hit.body))
        {
            Some(tag) if modifiers.shift || modifiers.command => cx.edit(EditAction::ToggleSelected(tag)),
            None if modifiers.shift || modifiers.command => {}
            // A second click narrows it to the part.
            Some(tag) if tool == Tool::Arrange && !cx.editor.selection.contains(tag) => _ = select_whole(pane, tag, cx),
            tag => cx.select(pane, tag),
        },
    }
}

/// What is under the pointer is selected first, unless it is in the selection.
pub fn click_for_menu(pane: usize, place: Pos2, hit: Option<Hit>, cx: &mut ToolContext) {
    let dot = cx.tools.tool.edits().then(|| dot_at(pane, place, None, cx)).flatten();
    let thing = dot.or(cx.subject(hit).map(|hit| hit.body));
    if thing.is_none_or(|thing| !cx.editor.selection.contains(thing)) {
        cx.select(pane, thing);
    }
    cx.actions.push(ToolAction::Menu(place));
}

fn select_whole(pane: usize, thing: Tag, cx: &mut ToolContext) -> Vec<Tag> {
    let whole = cx.editor.design.whole_of(thing);
    cx.select(pane, Some(thing));
    cx.edit(EditAction::ExtendSelection(whole.clone()));
    whole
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

/// The nearest handle. One can be left out, so that a second click reaches what lies under it.
fn dot_at(pane: usize, place: Pos2, skipped: Option<Tag>, cx: &ToolContext) -> Option<Tag> {
    let camera = cx.orbit.camera();
    let dots = handles(&cx.editor.design, cx.snapshot(pane), cx.player.progress);
    let near = dots.filter_map(|(tag, pose)| Some((cx.panes.place(camera, pane, pose.position)?.distance(place), tag)));
    near.filter(|(distance, tag)| *distance < DOT_REACH && skipped != Some(*tag))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, tag)| tag)
}
