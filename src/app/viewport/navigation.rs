//! Where the user is looking from, and how the scene is shown.

use glam::{DVec3, Vec2, Vec3};

use super::{Composition, Layout, Orbit, Overlays, ViewState, rect_of_size};
use crate::app::editor::Editor;
use crate::app::playback::Player;
use crate::lab::{Run, Snapshot};
use crate::physics::BodyId;
use crate::render::Quality;
use crate::scene::{Tag, View};

/// In seconds: the flight of a first frame, which may follow a long idle, and the most for any, which may follow a stall.
const FIRST_FLIGHT_FRAME: f64 = 1.0 / 60.0;
const LONGEST_FLIGHT_FRAME: f64 = 0.2;
/// How many times faster the camera flies with Shift.
const BOOST: f32 = 3.0;

pub struct Viewport {
    pub orbit: Orbit,
    pub layout: Layout,
    pub overlays: Overlays,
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
            pivot.into_iter().for_each(|pivot| self.orbit.look_at(pivot.position));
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
