//! The measure tool: clicks place the ends of a ruler or a protractor, and snap to what is near.

use egui::Pos2;
use glam::{DVec3, Vec3};

use crate::app::viewport::{Gauge, Mark, Panes};
use crate::lab::{BodyState, Hit, Snapshot};
use crate::physics::{BodyId, Shape};
use crate::render::{Camera, corner_sides};

/// How far a click reaches for a point to snap to, in points.
const REACH: f32 = 12.0;
/// A new one displaces the oldest of this many.
const MOST_GAUGES: usize = 6;

/// A view, as a click in it sees the world.
pub struct Sighting<'a> {
    pub snapshot: &'a Snapshot,
    pub progress: f32,
    pub camera: Camera,
    pub panes: &'a Panes,
    pub pane: usize,
}

impl Sighting<'_> {
    /// The nearest centre, corner, anchor or strobe flash, or else the surface that is `hit`, or else a point in the air.
    pub fn mark(&self, place: Pos2, hit: Option<Hit>) -> Mark {
        let Self { snapshot, progress, camera, panes, pane } = *self;
        let of_bodies =
            snapshot.bodies.iter().flat_map(|body| landmarks(body).map(move |point| (Some(body), point.into())));
        let held = |id: Option<BodyId>| id.and_then(|id| snapshot.body(id));
        let anchors =
            snapshot.joints.iter().flat_map(|it| [0, 1].map(|end| (held(it.bodies[end]), it.frames[end].position)));
        let flashes = snapshot.debug_data.strobes.iter().flat_map(|strobe| &strobe.flashes).map(|flash| (None, *flash));
        let distance = |&(body, point): &(Option<&BodyState>, DVec3)| {
            let position = body.map_or(point, |body| body.pose(progress).to_world(point.as_vec3()));
            panes.place(camera, pane, position).map_or(f32::MAX, |drawn| drawn.distance(place))
        };
        let near = of_bodies.chain(anchors).chain(flashes).filter(|each| distance(each) < REACH);
        let on_surface = hit.and_then(|hit| Some((Some(snapshot.tagged(hit.body)?), hit.local_point.into())));
        let ray = panes.ray(camera, pane, place);
        let in_the_air = (None, ray.at(camera.focus / ray.direction.dot(camera.forward())));
        let (body, point) =
            near.min_by(|a, b| distance(a).total_cmp(&distance(b))).or(on_surface).unwrap_or(in_the_air);
        match body.and_then(|body| snapshot.directory.name(body.tag?)) {
            Some(name) => Mark::On(name.into(), point.as_vec3()),
            None => Mark::Fixed(point),
        }
    }
}

/// The middle of a body and, of a box, its corners, in its own frame.
fn landmarks(body: &BodyState) -> impl Iterator<Item = Vec3> {
    let [low, high] = body.shape.local_bounds();
    let corners = if matches!(body.shape, Shape::Box { .. }) { 8 } else { 0 };
    (0..corners).map(move |corner| Vec3::select(corner_sides(corner), high, low)).chain([low.midpoint(high)])
}

/// Adds a mark to the gauge that is being placed, or starts another with it.
pub fn add_mark(gauges: &mut Vec<Gauge>, mark: Mark, is_protractor: bool) {
    let unfinished = gauges.pop_if(|gauge| !gauge.is_whole()).filter(|gauge| gauge.is_protractor == is_protractor);
    let mut gauge = unfinished.unwrap_or(Gauge { marks: Vec::new(), is_protractor });
    gauge.marks.push(mark);
    gauges.push(gauge);
    gauges.drain(..gauges.len().saturating_sub(MOST_GAUGES));
}
