//! Finding things by where they are on the screen.

use egui::{Pos2, Rect};
use glam::DVec3;

use super::{Design, Selection, bounds_union, compose};
use crate::lab::{BodyState, Snapshot};
use crate::physics::{BodyKind, Pose};
use crate::scene::{Item, Tag};

/// Scenery larger than its `distance` from the camera, such as the floor, counts as empty space.
pub fn is_backdrop(body: &BodyState, distance: f32) -> bool {
    body.kind == BodyKind::Static && body.reach() > distance
}

/// The things that have no surface to click, or may have none, each with the place of its dot.
///
/// They are the joints, the fields, and the places where matter starts.
pub fn handles<'a>(design: &'a Design, snapshot: &'a Snapshot, progress: f32) -> impl Iterator<Item = (Tag, Pose)> {
    let joints = snapshot.joints.iter().filter_map(move |joint| {
        let base = joint.bodies[0].map_or(Some(Pose::default()), |id| Some(snapshot.body(id)?.pose(progress)))?;
        Some((joint.tag?, compose(base, joint.frames[0])))
    });
    let others = design.order().iter().rev().map_while(|tag| match design.get(*tag)? {
        item @ (Item::Matter(_) | Item::Field(_)) => Some((*tag, item.pose()?)),
        _ => None,
    });
    joints.chain(others)
}

/// The things whose middles `place` puts inside `rect`, for a camera at `eye`.
pub fn things_in(
    rect: Rect,
    design: &Design,
    snapshot: &Snapshot,
    eye: DVec3,
    place: impl Fn(DVec3) -> Option<Pos2>,
) -> Vec<Tag> {
    let bodies = snapshot.bodies.iter().filter_map(|body| {
        let middle = body.middle(1.0);
        Some((body.tag.filter(|_| !is_backdrop(body, middle.distance(eye) as f32))?, middle))
    });
    let matter =
        snapshot.matter.iter().filter_map(|piece| Some((piece.tag?, piece.bounds[0].midpoint(piece.bounds[1]))));
    let all = bodies.chain(matter).chain(handles(design, snapshot, 1.0).map(|(tag, pose)| (tag, pose.position)));
    all.filter(|(_, middle)| place(*middle).is_some_and(|place| rect.contains(place))).map(|(tag, _)| tag).collect()
}

impl Design {
    /// The pose of the one thing that is selected, or else the middle of them all.
    pub fn pivot(&self, selection: &Selection, snapshot: &Snapshot, progress: f32) -> Option<Pose> {
        let lead = selection.lead()?;
        let bodies = snapshot.bodies.iter().filter(|body| body.tag.is_some_and(|tag| selection.contains(tag)));
        let handles = handles(self, snapshot, progress).filter(|(tag, _)| selection.contains(*tag));
        let mut poses = bodies.map(|body| body.pose(progress)).chain(handles.map(|(_, pose)| pose));
        let Some(first) = poses.next() else { return self.get(lead)?.pose() };
        let [low, high] = poses.map(|pose| [pose.position; 2]).fold([first.position; 2], bounds_union);
        Some(if selection.count() == 1 { first } else { Pose { position: low.midpoint(high), ..Pose::default() } })
    }
}
