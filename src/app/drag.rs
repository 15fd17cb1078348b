//! What the pointer does with the editing tools: its drags, and its clicks.

use egui::{Modifiers, Pos2, Rect};
use glam::DVec3;

use super::editor::{Mode, Motion, Snap, handles, things_in};
use super::pointer::Reach;
use super::tools::Tool;
use crate::lab::Hit;
use crate::physics::Pose;
use crate::scene::Tag;

/// How near to a dot a click must be, in points.
const DOT_REACH: f32 = 9.0;

pub(super) enum EditDrag {
    /// A handle of the gizmo.
    Handle,
    /// The selection itself, held by this point, which stays at its height.
    Slide(Pose, DVec3),
    /// A box from this corner to that, and whether it adds to the selection.
    Box([Pos2; 2], bool),
}

impl EditDrag {
    pub fn at_handle(place: Pos2, reach: &mut Reach) -> Option<Self> {
        let frame = reach.editor.gizmo.press(place)?;
        reach.editor.pick_up(frame, reach.player);
        Some(Self::Handle)
    }

    /// For a press at `start` on `hit` that has begun to move.
    pub fn begin(pane: usize, start: Pos2, hit: Option<Hit>, modifiers: Modifiers, reach: &mut Reach) -> Option<Self> {
        let adds = modifiers.shift || modifiers.command;
        match (reach.tools.tool, reach.subject(hit)) {
            (Tool::Arrange, Some(hit)) if !adds && reach.editor.gizmo.mode == Mode::Move => {
                if !reach.editor.selection.contains(hit.body) {
                    reach.select(pane, Some(hit.body));
                }
                let position = reach.editor.pivot(&reach.player.snapshot, 1.0)?.position;
                let frame = Pose { position, ..Pose::default() };
                reach.editor.pick_up(frame, reach.player);
                Some(Self::Slide(frame, hit.point))
            }
            (Tool::Arrange, _) => Some(Self::Box([start; 2], adds)),
            _ => modifiers.shift.then_some(Self::Box([start; 2], true)),
        }
    }

    pub fn move_to(&mut self, pane: usize, place: Pos2, reach: &mut Reach) {
        let own = reach.editor.gizmo.snap;
        let snap = Snap { is_on: own.is_on != reach.modifiers.command, ..own };
        let motion = match self {
            Self::Handle => reach.editor.gizmo.drag(place, snap),
            Self::Slide(frame, held) => {
                let ray = reach.ray(pane, place);
                let distance = (held.y - ray.origin.y) as f32 / ray.direction.y;
                // A point near the horizon would fling it away.
                let is_near = (0.0..10.0 * held.distance(ray.origin) as f32).contains(&distance);
                is_near.then(|| Motion::between(*frame, snap.shifted(*frame, (ray.at(distance) - *held).with_y(0.0))))
            }
            Self::Box([_, corner], _) => return *corner = place,
        };
        motion.into_iter().for_each(|motion| reach.editor.carry(motion));
    }

    pub fn finish(self, pane: usize, reach: &mut Reach) {
        let Self::Box([start, end], adds) = self else { return reach.editor.put_down(true, reach.player) };
        let camera = reach.orbit.camera();
        if !adds {
            reach.select(pane, None);
        }
        let place = |position| reach.panes.place(camera, pane, position);
        let inside = things_in(
            Rect::from_two_pos(start, end),
            &reach.editor.design,
            reach.snapshot(pane),
            camera.position,
            place,
        );
        reach.editor.selection.extend(inside);
    }
}

/// A click of a tool that selects, joins or pins.
pub(super) fn click(pane: usize, place: Pos2, hit: Option<Hit>, modifiers: Modifiers, reach: &mut Reach) {
    let subject = reach.subject(hit);
    match reach.tools.tool {
        Tool::Joint => {
            // In the air, a tether ends as far away as it began.
            let (ray, first) = (reach.ray(pane, place), reach.editor.joiner.first);
            let start =
                first.and_then(|first| Some(reach.snapshot(pane).tagged(first.body)?.pose(1.0).to_world(first.point)));
            let depth = start.map_or(reach.orbit.camera().focus, |start| start.distance(ray.origin) as f32);
            let point = ray.at(hit.map_or(depth, |hit| hit.distance.min(depth)));
            reach.editor.join(subject, point, reach.player);
        }
        Tool::Pin => reach.editor.pin(subject, reach.player),
        tool => match dot_at(pane, place, reach).filter(|_| tool == Tool::Arrange).or(subject.map(|hit| hit.body)) {
            Some(tag) if modifiers.shift || modifiers.command => reach.editor.selection.toggle(tag),
            None if modifiers.shift || modifiers.command => {}
            tag => reach.select(pane, tag),
        },
    }
}

/// Not the selected one, so that a second click reaches what lies under it.
fn dot_at(pane: usize, place: Pos2, reach: &Reach) -> Option<Tag> {
    let (camera, dots) =
        (reach.orbit.camera(), handles(&reach.editor.design, reach.snapshot(pane), reach.player.progress));
    let near =
        dots.filter_map(|(tag, pose)| Some((reach.panes.place(camera, pane, pose.position)?.distance(place), tag)));
    near.filter(|(distance, tag)| *distance < DOT_REACH && reach.editor.selection.lead() != Some(*tag))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, tag)| tag)
}
