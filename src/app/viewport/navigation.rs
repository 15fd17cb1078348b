//! Where the user is looking from, and how the scene is shown.

use glam::{DVec3, Vec2, Vec3};

use super::{Aids, Composition, Layout, Orbit, Overlays, ViewState, rect_of_size};
use crate::app::editor::Editor;
use crate::app::playback::Player;
use crate::lab::{BodyState, Run, Snapshot};
use crate::physics::{BodyId, BodyKind};
use crate::render::Quality;
use crate::scene::{Tag, View};

/// In seconds: the flight of a first frame, which may follow a long idle, and the most for any, which may follow a stall.
const FIRST_FLIGHT_FRAME: f64 = 1.0 / 60.0;
const LONGEST_FLIGHT_FRAME: f64 = 0.2;
/// How many times faster the camera flies with Shift.
const BOOST: f32 = 3.0;
/// As shares of the camera's distance to its target: how far it stays above the floor, which is four times its near
/// plane, and the least reach of a floor.
const CLEARANCE: f32 = 0.02;
const SMALLEST_FLOOR: f32 = 0.3;

pub struct Viewport {
    pub orbit: Orbit,
    pub layout: Layout,
    pub overlays: Overlays,
    pub aids: Aids,
    pub quality: Quality,
    /// The window's size, in points.
    pub size: Vec2,
    pub composition: Composition,
    /// The vehicle that the camera follows, and where it was in the last frame.
    followed: Option<(BodyId, DVec3)>,
    /// The time of the last frame, if the camera was flying in it.
    flew_at: Option<f64>,
}

impl Viewport {
    pub fn new(run: &Run, view: Option<View>, size: Vec2, quality: Quality) -> Self {
        let state = ViewState::of(run, size.x / size.y, false);
        Self {
            orbit: Orbit::opening(view, &state.overview.lanes[0], size.x / size.y),
            layout: state.layout,
            overlays: Overlays::default(),
            aids: Aids::of(&run.scene().instruments.show),
            quality,
            size,
            composition: state.compose(rect_of_size(size)),
            followed: None,
            flew_at: None,
        }
    }

    /// Starts from a scene's own view or, with none, frames it.
    pub fn show_scene(&mut self, view: Option<View>, snapshot: &Snapshot) {
        self.orbit = Orbit::opening(view, snapshot, self.size.x / self.size.y);
        self.layout = Layout::fitting(&self.orbit.camera(), &snapshot.bodies, false);
        self.followed = None;
    }

    pub fn fit_layout(&mut self, snapshot: &Snapshot) {
        self.layout = Layout::fitting(&self.orbit.camera(), &snapshot.bodies, self.layout.is_overlaid);
    }

    /// Frames the selection or, with none, everything.
    pub fn frame(&mut self, Editor { design, selection, .. }: &Editor, snapshot: &Snapshot) {
        let pivot = design.pivot(selection, snapshot, 1.0);
        let is_wanted = |tag: Option<Tag>| pivot.is_none() || tag.is_some_and(|tag| selection.contains(tag));
        if !self.orbit.frame(snapshot, is_wanted, self.size.x / self.size.y) {
            self.orbit.target = pivot.map_or(self.orbit.target, |pivot| pivot.position);
        }
        self.fit_layout(snapshot);
    }

    pub fn fly(&mut self, direction: Vec3, is_boosted: bool, time: f64) {
        let seconds = self.flew_at.map_or(FIRST_FLIGHT_FRAME, |then| (time - then).min(LONGEST_FLIGHT_FRAME));
        self.orbit.fly(direction * if is_boosted { BOOST } else { 1.0 }, seconds as f32);
        self.flew_at = (direction != Vec3::ZERO).then_some(time);
    }

    pub fn is_flying(&self) -> bool {
        self.flew_at.is_some()
    }

    /// Carries the camera along with a vehicle, from the first press of one of its keys.
    pub fn follow_vehicle(&mut self, player: &Player, is_dragging: bool) {
        let snapshot = &player.snapshot;
        // A camera that moved during a drag would move what is dragged, and so chase it for ever.
        let before = self.followed.take().filter(|_| !is_dragging);
        let body = snapshot.driven.filter(|body| player.is_driving() || before.is_some_and(|(old, _)| old == *body));
        self.followed = body.and_then(|id| Some((id, snapshot.body(id)?.pose(player.progress).position)));
        if let (Some((old, from)), Some((new, to))) = (before, self.followed)
            && old == new
        {
            self.orbit.follow(from, to);
        }
    }
}

/// Call when the camera has moved from `before`. A camera that a scene has put under a floor is left there.
pub fn keep_above_floor(orbit: &mut Orbit, before: &Orbit, snapshot: &Snapshot) {
    let camera = orbit.camera();
    if camera.is_flat {
        return;
    }
    let earlier = before.camera().position;
    // The ground may have risen under it, as steeply as a hill.
    let top = earlier.y + (camera.position - earlier).with_y(0.0).length();
    let is_floor = |body: &&BodyState| body.kind == BodyKind::Static && body.reach() > SMALLEST_FLOOR * camera.focus;
    let ground_under = |place: DVec3| {
        let heights = snapshot.bodies.iter().filter(is_floor).filter_map(|body| {
            let pose = body.pose(1.0);
            let down = pose.rotation.conjugate() * Vec3::NEG_Y;
            let (distance, _) = body.shape.cast_ray(pose.to_local(place.with_y(top)), down, f32::MAX)?;
            Some(top - f64::from(distance))
        });
        // Whatever is higher is a roof or a shelf.
        heights.reduce(f64::min).filter(|height| !is_over_everything(*height, snapshot))
    };
    // Beyond the floor's edge, it stays above the floor that it looks at.
    if let Some(ground) = ground_under(camera.position).or_else(|| ground_under(orbit.target)) {
        orbit.raise_to(ground + f64::from(CLEARANCE * camera.focus), before);
    }
}

/// Such a surface is no floor, but something like the beam that pendulums hang from.
fn is_over_everything(height: f64, snapshot: &Snapshot) -> bool {
    let bodies =
        snapshot.bodies.iter().filter(|body| body.kind != BodyKind::Static).map(|body| body.pose(1.0).position.y);
    let mut heights = bodies.chain(snapshot.matter.iter().map(|piece| piece.bounds[1].y)).peekable();
    heights.peek().is_some() && heights.all(|own| own < height)
}
