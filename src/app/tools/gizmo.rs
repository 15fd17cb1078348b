//! The handles that move, rotate and scale the selection.

use egui::{Mesh, Pos2, Rect, Rgba};
use glam::{DVec3, Quat, Vec3};
use transform_gizmo::math::{self, Transform};
use transform_gizmo::{Color32, GizmoConfig, GizmoInteraction, GizmoMode as Handle, GizmoOrientation, GizmoVisuals};

use crate::app::editor::{Motion, round_digits, round_point, round_rotation};
use crate::app::host::Snap;
use crate::physics::Pose;
use crate::render::Camera;

/// The length of an arm, in points.
const SIZE: f32 = 84.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GizmoMode {
    #[default]
    Move,
    Rotate,
    Scale,
}

impl Snap {
    /// Where `from` goes when it is shifted: onto the grid of its own axes, along those on which it moves.
    pub fn shifted(&self, from: Pose, shift: DVec3) -> Pose {
        let axes = from.rotation.as_dquat().normalize();
        let step = (f64::from(self.distance) * 1e6).round() / 1e6;
        let [start, shift] = [from.position, shift].map(|vector| axes.conjugate() * vector);
        let end = if self.is_on { ((start + shift) / step).round() * step } else { start + shift };
        let moves = shift.abs().cmpgt(DVec3::splat(1e-5 * shift.length() + 1e-9));
        let position = if moves.any() { round_point(axes * DVec3::select(moves, end, start)) } else { from.position };
        Pose { position, ..from }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GizmoOptions {
    pub mode: GizmoMode,
    /// Whether it moves and rotates along a thing's own axes. It always scales along them.
    pub is_local: bool,
    pub snap: Snap,
}

#[derive(Default)]
pub struct Gizmo {
    mode: GizmoMode,
    handles: transform_gizmo::Gizmo,
    /// The frame that it is shown on, and the pane that it is in.
    placement: Option<(Pose, Rect)>,
    /// Where a drag has taken it, from `placement`.
    dragged: Option<Transform>,
}

impl Gizmo {
    /// Puts it on the selection's `pivot`, unless it is being dragged. `scale` is the pixels in a point.
    pub fn place(&mut self, options: GizmoOptions, pivot: Option<Pose>, camera: Camera, view: Rect, scale: f32) {
        if self.dragged.is_some() {
            return;
        }
        self.mode = options.mode;
        let is_local = options.is_local || self.mode == GizmoMode::Scale;
        let is_ahead =
            |pivot: &Pose| (pivot.position - camera.position).as_vec3().dot(camera.forward()) > 0.01 * camera.focus;
        let oriented = |pivot: Pose| if is_local { pivot } else { Pose { rotation: Quat::IDENTITY, ..pivot } };
        let frame = pivot.filter(is_ahead).map(oriented);
        self.placement = frame.map(|frame| (frame, view)).filter(|_| view.size().min_elem() > SIZE);
        let Some((frame, _)) = self.placement else { return };
        // It works about its own origin, and so is as exact far from the world's.
        let turn = math::DQuat::from_array(camera.rotation.as_dquat().to_array());
        let eye = math::DMat4::from_rotation_translation(turn, (camera.position - frame.position).to_array().into());
        let focus = f64::from(camera.focus);
        let aspect = f64::from(view.aspect_ratio());
        let ([near, far], top) = ([0.005 * focus, 1000.0 * focus], focus * f64::from(0.5 * camera.fov).tan());
        let projection = match camera.is_flat {
            true => math::DMat4::orthographic_rh_gl(-top * aspect, top * aspect, -top, top, near, far),
            false => math::DMat4::perspective_rh_gl(camera.fov.into(), aspect, near, far),
        };
        self.handles.update_config(GizmoConfig {
            view_matrix: eye.inverse().into(),
            projection_matrix: projection.into(),
            viewport: math::Rect { min: (view.min.x, view.min.y).into(), max: (view.max.x, view.max.y).into() },
            modes: match self.mode {
                GizmoMode::Move => Handle::all_translate() - Handle::TranslateView,
                GizmoMode::Rotate => Handle::all_rotate(),
                GizmoMode::Scale => Handle::ScaleX | Handle::ScaleY | Handle::ScaleZ | Handle::ScaleUniform,
            },
            orientation: GizmoOrientation::Local,
            visuals: GizmoVisuals {
                x_color: Color32::from_rgb(236, 56, 52),
                y_color: Color32::from_rgb(36, 178, 72),
                z_color: Color32::from_rgb(48, 104, 250),
                s_color: Color32::WHITE,
                inactive_alpha: 0.92,
                highlight_color: Some(Color32::from_rgb(255, 206, 40)),
                gizmo_size: SIZE,
                ..GizmoVisuals::default()
            },
            pixels_per_point: scale,
            ..GizmoConfig::default()
        });
    }

    pub fn hover(&mut self, cursor: Option<Pos2>) {
        if self.dragged.is_none() {
            self.update(cursor, false);
        }
    }

    fn update(&mut self, cursor: Option<Pos2>, drag_started: bool) -> Option<Transform> {
        let rotation = math::DQuat::from_array(self.placement?.0.rotation.as_dquat().normalize().to_array()).into();
        let target = self.dragged.unwrap_or(Transform { rotation, ..Transform::default() });
        let dragging = drag_started || self.dragged.is_some();
        let cursor_pos = cursor.unwrap_or_default().into();
        let interaction = GizmoInteraction { cursor_pos, hovered: cursor.is_some(), drag_started, dragging };
        self.handles.update(interaction, &[target])?.1.pop()
    }

    pub fn is_hovered(&self) -> bool {
        self.placement.is_some() && self.handles.is_focused()
    }

    /// Starts a drag if a handle is at `place`, and returns the frame that it stands on.
    pub fn press(&mut self, place: Pos2) -> Option<Pose> {
        self.dragged = self.update(Some(place), true);
        self.dragged.and(self.placement).map(|(frame, _)| frame)
    }

    pub fn drag(&mut self, place: Pos2, snap: Snap) -> Option<Motion> {
        let snapping = snap.is_on && self.mode != GizmoMode::Move;
        let snap_angle = snap.angle.to_radians();
        let snap_scale = snap.percent / 100.0;
        self.handles.update_config(GizmoConfig { snapping, snap_angle, snap_scale, ..*self.handles.config() });
        let (from, _) = self.dragged.and(self.placement)?;
        let dragged @ Transform { scale, rotation, translation } = self.update(Some(place), false)?;
        self.dragged = Some(dragged);
        let rotation = glam::DQuat::from_array(rotation.into()).as_quat();
        let still = Motion::between(from, from);
        let scale = Vec3::from_array(<[f64; 3]>::from(scale).map(|factor| round_digits(factor.max(0.02) as f32)));
        let motion = match self.mode {
            GizmoMode::Move => Motion::between(from, snap.shifted(from, <[f64; 3]>::from(translation).into())),
            GizmoMode::Rotate if rotation.dot(from.rotation.normalize()).abs() > 1.0 - 1e-7 => still,
            GizmoMode::Rotate => Motion::between(from, Pose { rotation: round_rotation(rotation), ..from }),
            GizmoMode::Scale => Motion { scale, ..still },
        };
        (motion.to.position.is_finite() && motion.to.rotation.is_finite() && motion.scale.is_finite()).then_some(motion)
    }

    pub fn release(&mut self) {
        self.dragged = None;
    }

    pub fn mesh(&self) -> Option<(Mesh, Rect)> {
        let (_, view) = self.placement?;
        let drawn = self.handles.draw();
        let mut mesh = Mesh { indices: drawn.indices, ..Mesh::default() };
        for (place, [red, green, blue, alpha]) in drawn.vertices.into_iter().zip(drawn.colors) {
            mesh.colored_vertex(place.into(), Rgba::from_rgba_premultiplied(red, green, blue, alpha).into());
        }
        Some((mesh, view))
    }
}
