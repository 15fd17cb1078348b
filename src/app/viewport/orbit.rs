//! The camera as a user steers it: round a point, always upright.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, EulerRot, Quat, Vec2, Vec3};

use crate::app::editor::{bounds_union, world_bounds};
use crate::lab::Snapshot;
use crate::physics::BodyKind;
use crate::render::Camera;
use crate::scene::{Tag, View};

/// In radians. It stops short of straight up or down, where a saved view would lose its heading.
const MAX_PITCH: f32 = 1.565;
/// The pitch on going back to perspective, at which a floor shows.
const EASY_PITCH: f32 = 0.3;
const MIN_DISTANCE: f32 = 0.005;
const MAX_DISTANCE: f32 = 200_000.0;
/// Radians for each point that the pointer moves.
const TURN_RATE: f32 = 0.006;
/// Distances to the target per second.
const FLIGHT_SPEED: f32 = 0.8;
/// Scenery up to this many times the size of the matter is framed with it.
const HOLDER_SIZE: f64 = 4.0;

/// Drags and sizes are in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraMove {
    Turn(Vec2),
    Pan {
        drag: Vec2,
        view_size: Vec2,
    },
    Zoom {
        factor: f32,
        point: DVec3,
    },
    /// Looks square on with no perspective or, with `None`, goes back to perspective.
    Face(Option<Side>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Front,
    Right,
    Top,
}

impl Side {
    /// The heading and the pitch.
    fn angles(self) -> [f32; 2] {
        match self {
            Self::Front => [0.0, 0.0],
            Self::Right => [FRAC_PI_2, 0.0],
            Self::Top => [0.0, FRAC_PI_2],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub(super) target: DVec3,
    /// The turn about Y, in radians, that makes a row along X lie across the view.
    pub heading: f32,
    /// Positive when the camera is above the target.
    pitch: f32,
    distance: f32,
    /// In degrees.
    fov: f32,
    is_flat: bool,
}

impl Orbit {
    /// A scene's own view, or one that frames its bodies.
    pub fn opening(view: Option<View>, snapshot: &Snapshot, aspect: f32) -> Self {
        let View { position, target, fov, orthographic } = view.unwrap_or_default();
        let back = (position - target).as_vec3();
        let steepest = if orthographic { FRAC_PI_2 } else { MAX_PITCH };
        let mut orbit = Self {
            target,
            // From straight above, what is left of `back` is rounding.
            heading: if orthographic && back.x.hypot(back.z) < 1e-4 * back.length() {
                0.0
            } else {
                back.x.atan2(back.z)
            },
            pitch: back.y.atan2(back.x.hypot(back.z)).clamp(-steepest, steepest),
            distance: back.length().clamp(MIN_DISTANCE, MAX_DISTANCE),
            fov,
            is_flat: orthographic,
        };
        if view.is_none() {
            orbit.frame(snapshot, |_| true, aspect);
        }
        orbit
    }

    pub fn camera(&self) -> Camera {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.heading, -self.pitch, 0.0);
        let position = self.target + (rotation * Vec3::Z * self.distance).as_dvec3();
        Camera { position, rotation, fov: self.fov.to_radians(), focus: self.distance, is_flat: self.is_flat }
    }

    pub fn view(&self) -> View {
        View { position: self.camera().position, target: self.target, fov: self.fov, orthographic: self.is_flat }
    }

    /// The side that it looks from, if it is square on and has no perspective.
    pub fn side(&self) -> Option<Side> {
        let is_own = |side: &Side| Vec2::from(side.angles()).distance(Vec2::new(self.heading, self.pitch)) < 1e-3;
        [Side::Front, Side::Right, Side::Top].into_iter().find(is_own).filter(|_| self.is_flat)
    }

    pub fn apply(&mut self, movement: CameraMove) {
        match movement {
            CameraMove::Face(Some(side)) => ([self.heading, self.pitch], self.is_flat) = (side.angles(), true),
            CameraMove::Face(None) => (self.pitch, self.is_flat) = (EASY_PITCH, false),
            CameraMove::Turn(drag) => {
                self.is_flat &= drag == Vec2::ZERO;
                self.heading = (self.heading - TURN_RATE * drag.x) % std::f32::consts::TAU;
                self.pitch = (self.pitch + TURN_RATE * drag.y).clamp(-MAX_PITCH, MAX_PITCH);
            }
            // Whatever is as far away as the target follows the pointer.
            CameraMove::Pan { drag, view_size } => {
                let camera = self.camera();
                let shift = 2.0 * drag / view_size * camera.half_extent(view_size) * self.distance;
                self.target += (camera.rotation * Vec3::new(-shift.x, shift.y, 0.0)).as_dvec3();
            }
            // The distance to `point` is scaled, and it keeps its place on the screen.
            CameraMove::Zoom { factor, point } => {
                let distance = (self.distance * factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
                // Without perspective, only its place in the picture counts.
                let forward = self.camera().forward().as_dvec3() * f64::from(self.is_flat);
                let point = point - forward * forward.dot(point - self.target);
                self.target = point + (self.target - point) * f64::from(distance / self.distance);
                self.distance = distance;
            }
        }
    }

    /// Moves with a subject and, the further it goes, brings it to the middle of the view.
    pub fn follow(&mut self, from: DVec3, to: DVec3) {
        self.target = to + (self.target - from) * (-2.0 * from.distance(to) / f64::from(self.distance)).exp();
    }

    /// `direction` is right, up and back; forward is level, so that flying does not end in the floor.
    pub fn fly(&mut self, direction: Vec3, seconds: f32) {
        self.target +=
            (Quat::from_rotation_y(self.heading) * direction * FLIGHT_SPEED * self.distance * seconds).as_dvec3();
    }

    /// Puts the camera no lower than `height`: by taking back its turn downwards since `before`, and then by lifting it.
    pub fn raise_to(&mut self, height: f64, before: &Self) {
        let least_pitch = (((height - self.target.y) as f32) / self.distance).clamp(-1.0, 1.0).asin();
        self.pitch = self.pitch.max(least_pitch.min(before.pitch));
        self.target.y += (height - self.camera().position.y).max(0.0);
    }

    /// Fits the `wanted` things in the view, from the same direction, and returns whether there were any.
    ///
    /// Scenery counts if there is nothing else, or if it is of a size to hold the matter.
    pub fn frame(&mut self, snapshot: &Snapshot, wanted: impl Fn(Option<Tag>) -> bool, aspect: f32) -> bool {
        let bodies = |is_scenery: bool| {
            let bodies = snapshot.bodies.iter().filter(|body| wanted(body.tag));
            let bodies = bodies.filter(move |body| (body.kind == BodyKind::Static) == is_scenery);
            bodies.map(|body| world_bounds(body.pose(1.0), body.shape.local_bounds()))
        };
        let matter =
            snapshot.matter.iter().filter(|piece| wanted(piece.tag)).map(|piece| piece.bounds).reduce(bounds_union);
        let holders = bodies(true)
            .filter(|[low, high]| matter.is_some_and(|[a, b]| low.distance(*high) < HOLDER_SIZE * a.distance(b)));
        let subject = bodies(false).chain(matter).chain(holders).reduce(bounds_union);
        let Some([low, high]) = subject.or_else(|| bodies(true).reduce(bounds_union)) else { return false };
        let half_angle = ((0.5 * self.fov.to_radians()).tan() * aspect.min(1.0)).atan();
        self.target = low.midpoint(high);
        self.distance = (0.55 * low.distance(high) as f32 / half_angle.sin()).clamp(MIN_DISTANCE, MAX_DISTANCE);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Overview, Run};
    use crate::scene::Scene;

    const SIZE: Vec2 = Vec2::new(1280.0, 720.0);

    fn orbit() -> Orbit {
        Orbit::opening(Some(View::default()), &Overview::still(&Run::new(&Scene::default(), 1).unwrap()).lanes[0], 1.0)
    }

    #[test]
    fn a_scene_opens_on_its_own_view() {
        assert!(orbit().view().position.distance(View::default().position) < 1e-4);
        assert!(orbit().camera().project(View::default().target, SIZE).distance(0.5 * SIZE) < 0.01);
    }

    #[test]
    fn zooming_keeps_the_point_under_the_cursor() {
        let (mut orbit, cursor) = (orbit(), Vec2::new(200.0, 600.0));
        let point = orbit.camera().ray(cursor, SIZE).at(9.0);
        orbit.apply(CameraMove::Zoom { factor: 0.5, point });
        assert!(orbit.camera().project(point, SIZE).distance(cursor) < 0.05);
        assert!((orbit.camera().position.distance(point) - 4.5).abs() < 1e-3);
    }

    #[test]
    fn panning_carries_the_target_with_the_pointer() {
        let (mut orbit, drag) = (orbit(), Vec2::new(150.0, -40.0));
        orbit.apply(CameraMove::Pan { drag, view_size: SIZE });
        assert!(orbit.camera().project(View::default().target, SIZE).distance(0.5 * SIZE + drag) < 0.05);
    }

    #[test]
    fn no_drag_or_zoom_turns_the_camera_over_or_loses_it() {
        let mut orbit = orbit();
        for (drag, factor) in [(1e6, 0.0), (-1e6, f32::INFINITY)] {
            orbit.apply(CameraMove::Turn(Vec2::splat(drag)));
            orbit.apply(CameraMove::Zoom { factor, point: DVec3::ONE });
            assert!(orbit.camera().position.is_finite() && (orbit.camera().rotation * Vec3::Y).y > 0.0);
        }
    }

    #[test]
    fn a_scene_with_no_camera_is_framed_without_its_floor_in_any_window() {
        let text = r#"
            body = [{ kind = "static", shape = { type = "box", size = [9000, 2, 9000] } }]
            wall = [{ columns = 9, rows = 4, shape = { type = "box", size = [1, 1, 1] }, position = [3000, 1, 0] }]
        "#;
        let run = Run::new(&Scene::parse(text, "far").unwrap(), 1).unwrap();
        let snapshot = &Overview::still(&run).lanes[0];
        for size in [SIZE, Vec2::new(300.0, 900.0)] {
            let camera = Orbit::opening(None, snapshot, size.x / size.y).camera();
            let places = snapshot.bodies[1..].iter().map(|body| camera.project(body.pose(1.0).position, size) / size);
            let furthest = places.map(|place| (place - 0.5).abs().max_element()).fold(0.0, f32::max);
            assert!((0.15..0.5).contains(&furthest), "{furthest}");
        }
    }
}
