//! The selected hinge or slider in the view: its axis, its direction and its limits, and the handles on those.

use std::f32::consts::{PI, TAU};

use egui::Pos2;
use glam::{DVec3, Quat, Vec3};

use super::ToolContext;
use crate::app::editor::{EditAction, Motion, compose, round_digits, round_rotation};
use crate::app::viewport::{CYAN, DebugDraw, ORANGE, WHITE};
use crate::physics::{JointKind, Pose};
use crate::render::Ray;
use crate::scene::Tag;

/// How far the handles are from the anchor, which is beyond the arms that move it, and how near a press must be. In points.
const RADIUS: f32 = 112.0;
const REACH: f32 = 11.0;
/// An axis that is dragged this near to one of the world's, in radians, falls on that.
const SNAP_ANGLE: f32 = 0.14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointHandle {
    Axis,
    Limit(usize),
}

#[derive(Clone, Copy)]
pub struct JointHandles {
    tag: Tag,
    is_hinge: bool,
    /// The base's frame, in the world.
    frame: Pose,
    /// Where the body points when the angle is 0, in that frame.
    spoke: Vec3,
    coordinate: f32,
    limits: Option<[f32; 2]>,
    /// Which way the motor goes, as 1 or -1.
    sense: Option<f32>,
    /// [`RADIUS`] in metres.
    radius: f32,
}

impl JointHandles {
    pub fn of_selection(cx: &ToolContext, pane: usize) -> Option<Self> {
        let (snapshot, progress) = (cx.snapshot(pane), cx.player.progress);
        let tag = cx.editor.selection.lead().filter(|_| cx.editor.selection.count() == 1)?;
        let def = &cx.editor.design.get(tag)?.joint()?.def;
        let live = snapshot.joints.iter().find(|joint| joint.tag == Some(tag))?;
        def.kind.is_axle().then_some(())?;
        let body = snapshot.body(live.bodies[1]?)?;
        let base = live.bodies[0].map_or(Some(Pose::default()), |id| Some(snapshot.body(id)?.pose(progress)))?;
        let (frame, own) = (compose(base, live.frames[0]), compose(body.pose(progress), live.frames[1]));
        let arm = own.to_local(body.middle(progress)).with_x(0.0);
        let turned = frame.rotation.conjugate() * own.rotation * Vec3::Y;
        let is_hinge = def.kind == JointKind::Hinge;
        let debug = DebugDraw::new(snapshot, progress, cx.panes.camera(cx.orbit.camera()), cx.panes.size());
        Some(Self {
            tag,
            is_hinge,
            frame,
            spoke: if arm.length() > 0.1 * body.reach() { arm.normalize() } else { Vec3::Y },
            coordinate: if is_hinge { turned.z.atan2(turned.y) } else { frame.to_local(own.position).x },
            limits: def.limits.filter(|[least, most]| (most - least).is_finite()),
            sense: def
                .motor
                .map(|motor| motor.position.unwrap_or(motor.speed))
                .filter(|it| *it != 0.0)
                .map(f32::signum),
            radius: debug.span(RADIUS, frame.position),
        })
    }

    pub fn frame(&self) -> Pose {
        self.frame
    }

    /// The place of a coordinate: on a hinge's circle, or on a line beside a slider.
    fn at(&self, coordinate: f32, share: f32) -> DVec3 {
        self.frame.to_world(match self.is_hinge {
            true => Quat::from_rotation_x(coordinate) * self.spoke * share * self.radius,
            false => Vec3::new(coordinate, 0.3 * share * self.radius, 0.0),
        })
    }

    fn places(&self) -> impl Iterator<Item = (JointHandle, DVec3)> {
        let limits = self.limits.into_iter().flatten().enumerate();
        let limits = limits.map(|(end, limit)| (JointHandle::Limit(end), self.at(limit, 1.0)));
        limits.chain([(JointHandle::Axis, self.frame.to_world(Vec3::X * self.radius))])
    }

    pub fn under(&self, place: Pos2, cx: &ToolContext, pane: usize) -> Option<JointHandle> {
        let distance =
            |position| cx.panes.place(cx.orbit.camera(), pane, position).map_or(f32::MAX, |it| it.distance(place));
        let near = self.places().map(|(handle, position)| (handle, distance(position)));
        near.filter(|(_, distance)| *distance < REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle)
    }

    /// What dragging a handle to `ray` does. A limit keeps track of its turns.
    pub fn drag(&mut self, handle: JointHandle, ray: Ray) -> Option<EditAction> {
        let (origin, direction) = (self.frame.to_local(ray.origin), self.frame.rotation.conjugate() * ray.direction);
        let JointHandle::Limit(end) = handle else {
            // On the near side of a ball round the anchor, or else at its edge.
            let nearest = origin.reject_from(direction);
            let depth = (self.radius * self.radius - nearest.length_squared()).max(0.0).sqrt();
            let aimed = self.frame.rotation * (nearest - direction * depth).try_normalize()?;
            let square = Vec3::AXES[aimed.abs().max_position()] * aimed.signum();
            let axis = if aimed.angle_between(square) < SNAP_ANGLE { square } else { aimed };
            let rotation =
                round_rotation(Quat::from_rotation_arc(self.frame.rotation * Vec3::X, axis) * self.frame.rotation);
            return Some(EditAction::Carry(Motion::between(self.frame, Pose { rotation, ..self.frame })));
        };
        let limit = &mut self.limits.as_mut()?[end];
        let value = if self.is_hinge {
            let point = origin - direction * origin.x / direction.x;
            let angle = self.spoke.cross(point).x.atan2(self.spoke.dot(point));
            (*limit + (angle - *limit + PI).rem_euclid(TAU) - PI).to_degrees().round().to_radians()
        } else {
            let (across, start) = (direction.with_x(0.0), origin - Vec3::Y * 0.3 * self.radius);
            round_digits(
                ((start.x - direction.x * start.dot(across) / across.length_squared()) * 100.0).round() / 100.0,
            )
        };
        (value.abs() < 1e6 && std::mem::replace(limit, value) != value)
            .then_some(EditAction::Limit(self.tag, end, value))
    }

    pub fn draw(&self, debug: &mut DebugDraw, has_handles: bool) {
        let arc = |debug: &mut DebugDraw, [from, to]: [f32; 2], share, color| {
            let at = |step: u8| self.at(from + (to - from) * f32::from(step) / 40.0, share);
            (0..40).for_each(|step| debug.line([at(step), at(step + 1)], 2.0, color, 0.9));
        };
        debug.line([-0.5, 1.0].map(|end| self.frame.to_world(Vec3::X * end * self.radius)), 2.0, ORANGE, 1.0);
        if let Some(limits) = self.limits {
            arc(debug, limits, 1.0, CYAN);
            for (coordinate, color) in [(limits[0], CYAN), (limits[1], CYAN), (self.coordinate, WHITE)] {
                debug.line([self.at(coordinate, 0.0), self.at(coordinate, 1.0)], 1.6, color, 0.9);
            }
        }
        if let Some(sense) = self.sense {
            let length = sense * if self.is_hinge { 1.4 } else { 0.6 * self.radius };
            let [start, neck, tip] = [0.0, 0.85, 1.0].map(|share| self.coordinate + share * length);
            arc(debug, [start, neck], 0.6, ORANGE);
            debug.arrow(self.at(neck, 0.6), (self.at(tip, 0.6) - self.at(neck, 0.6)).as_vec3(), ORANGE);
        }
        for (handle, place) in self.places().filter(|_| has_handles) {
            debug.dot(place, 13.0, if handle == JointHandle::Axis { ORANGE } else { CYAN });
        }
    }
}
