//! The handles that move, rotate and scale the selection.

use std::ops::RangeInclusive;

use egui::{Mesh, Pos2, Rect, Rgba};
use glam::{DVec3, Quat, Vec3};
use transform_gizmo::math::{self as foreign, Transform};
use transform_gizmo::{Color32, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals};

use super::motion::{Motion, tidy, tidy_point, tidy_rotation};
use crate::physics::Pose;
use crate::render::Camera;

/// The length of an arm, in points.
const SIZE: f32 = 84.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::app) enum Mode {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::app) struct Snap {
    pub is_on: bool,
    /// In metres, degrees, and hundredths of the size before the drag.
    pub distance: f32,
    pub angle: f32,
    pub percent: f32,
}

impl Default for Snap {
    fn default() -> Self {
        Self { is_on: true, distance: 0.05, angle: 15.0, percent: 10.0 }
    }
}

impl Snap {
    pub const DISTANCES: RangeInclusive<f32> = 0.001..=10.0;
    pub const ANGLES: RangeInclusive<f32> = 1.0..=90.0;
    pub const PERCENTS: RangeInclusive<f32> = 1.0..=50.0;

    /// Where `from` goes when it is shifted: onto the grid of its own axes, along those on which it moves.
    pub fn shifted(&self, from: Pose, shift: DVec3) -> Pose {
        let (axes, step) = (from.rotation.as_dquat().normalize(), (f64::from(self.distance) * 1e6).round() / 1e6);
        let [start, shift] = [from.position, shift].map(|vector| axes.conjugate() * vector);
        let end = if self.is_on { ((start + shift) / step).round() * step } else { start + shift };
        let moves = shift.abs().cmpgt(DVec3::splat(1e-5 * shift.length() + 1e-9));
        Pose {
            position: if moves.any() { tidy_point(axes * DVec3::select(moves, end, start)) } else { from.position },
            ..from
        }
    }
}

#[derive(Default)]
pub(in crate::app) struct Gizmo {
    pub mode: Mode,
    /// Whether it moves and rotates along a thing's own axes. It always scales along them.
    pub is_local: bool,
    pub snap: Snap,
    handles: transform_gizmo::Gizmo,
    /// While it is shown: the frame that it stands on, and its view.
    stand: Option<(Pose, Rect)>,
    /// Where a drag has taken it, from `stand`.
    dragged: Option<Transform>,
}

impl Gizmo {
    /// Puts it on the selection's `pivot`, unless it is being dragged. `scale` is the pixels in a point.
    pub fn stand(&mut self, pivot: Option<Pose>, camera: Camera, view: Rect, cursor: Option<Pos2>, scale: f32) {
        if self.dragged.is_some() {
            return;
        }
        let is_local = self.is_local || self.mode == Mode::Scale;
        let is_ahead =
            |pivot: &Pose| (pivot.position - camera.position).as_vec3().dot(camera.forward()) > 0.01 * camera.focus;
        let frame = pivot
            .filter(is_ahead)
            .map(|pivot| if is_local { pivot } else { Pose { rotation: Quat::IDENTITY, ..pivot } });
        self.stand = frame.map(|frame| (frame, view)).filter(|_| view.size().min_elem() > SIZE);
        let Some((frame, _)) = self.stand else { return };
        // It works about its own origin, and so is as exact far from the world's.
        let eye = foreign::DMat4::from_rotation_translation(
            foreign::DQuat::from_array(camera.rotation.as_dquat().to_array()),
            (camera.position - frame.position).to_array().into(),
        );
        let (focus, aspect) = (f64::from(camera.focus), view.aspect_ratio().into());
        let color = |[red, green, blue]: [u8; 3]| Color32::from_rgb(red, green, blue);
        self.handles.update_config(GizmoConfig {
            view_matrix: eye.inverse().into(),
            projection_matrix: foreign::DMat4::perspective_rh_gl(
                camera.fov.into(),
                aspect,
                0.005 * focus,
                1000.0 * focus,
            )
            .into(),
            viewport: foreign::Rect { min: (view.min.x, view.min.y).into(), max: (view.max.x, view.max.y).into() },
            modes: match self.mode {
                Mode::Move => GizmoMode::all_translate() - GizmoMode::TranslateView,
                Mode::Rotate => GizmoMode::all_rotate(),
                Mode::Scale => GizmoMode::ScaleX | GizmoMode::ScaleY | GizmoMode::ScaleZ | GizmoMode::ScaleUniform,
            },
            orientation: GizmoOrientation::Local,
            visuals: GizmoVisuals {
                x_color: color([236, 56, 52]),
                y_color: color([36, 178, 72]),
                z_color: color([48, 104, 250]),
                s_color: color([255; 3]),
                inactive_alpha: 0.92,
                highlight_color: Some(color([255, 206, 40])),
                gizmo_size: SIZE,
                ..GizmoVisuals::default()
            },
            pixels_per_point: scale,
            ..GizmoConfig::default()
        });
        self.update(cursor, false);
    }

    fn update(&mut self, cursor: Option<Pos2>, drag_started: bool) -> Option<Transform> {
        let rotation = foreign::DQuat::from_array(self.stand?.0.rotation.as_dquat().normalize().to_array()).into();
        let target = self.dragged.unwrap_or(Transform { rotation, ..Transform::default() });
        let (dragging, cursor_pos) = (drag_started || self.dragged.is_some(), cursor.unwrap_or_default().into());
        let interaction = GizmoInteraction { cursor_pos, hovered: cursor.is_some(), drag_started, dragging };
        self.handles.update(interaction, &[target])?.1.pop()
    }

    pub fn is_hovered(&self) -> bool {
        self.stand.is_some() && self.handles.is_focused()
    }

    /// Starts a drag if a handle is at `place`, and returns the frame that it stands on.
    pub fn press(&mut self, place: Pos2) -> Option<Pose> {
        self.dragged = self.update(Some(place), true);
        self.dragged.and(self.stand).map(|(frame, _)| frame)
    }

    /// The motion since the press.
    pub fn drag(&mut self, place: Pos2, snap: Snap) -> Option<Motion> {
        let (snapping, snap_angle, snap_scale) =
            (snap.is_on && self.mode != Mode::Move, snap.angle.to_radians(), snap.percent / 100.0);
        self.handles.update_config(GizmoConfig { snapping, snap_angle, snap_scale, ..*self.handles.config() });
        let (from, _) = self.dragged.and(self.stand)?;
        let dragged @ Transform { scale, rotation, translation } = self.update(Some(place), false)?;
        self.dragged = Some(dragged);
        let rotation = glam::DQuat::from_array(rotation.into()).as_quat();
        let motion = match self.mode {
            Mode::Move => Motion::between(from, snap.shifted(from, <[f64; 3]>::from(translation).into())),
            Mode::Rotate if rotation.dot(from.rotation.normalize()).abs() > 1.0 - 1e-7 => Motion::between(from, from),
            Mode::Rotate => Motion::between(from, Pose { rotation: tidy_rotation(rotation), ..from }),
            Mode::Scale => Motion {
                scale: Vec3::from_array(<[f64; 3]>::from(scale).map(|factor| tidy(factor.max(0.02) as f32))),
                ..Motion::between(from, from)
            },
        };
        Some(motion).filter(|motion| {
            motion.to.position.is_finite() && motion.to.rotation.is_finite() && motion.scale.is_finite()
        })
    }

    pub fn release(&mut self) {
        self.dragged = None;
    }

    /// Its triangles, and the view that clips them.
    pub fn mesh(&self) -> Option<(Mesh, Rect)> {
        let ((_, view), drawn) = (self.stand?, self.handles.draw());
        let mut mesh = Mesh { indices: drawn.indices, ..Mesh::default() };
        for (place, [red, green, blue, alpha]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(place.into(), Rgba::from_rgba_premultiplied(red, green, blue, alpha).into());
        }
        Some((mesh, view))
    }
}
