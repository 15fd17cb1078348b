//! The joint tool: a click on one body, and then on another or on nothing.

use glam::Vec3;

use crate::app::editor::{JointEnd, JointPreset};
use crate::lab::{BodyState, Hit};

/// A click this near the line through a body's middle, as a share of the body's reach, is taken to be on it.
const SNAP_SHARE: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JointAxis {
    /// Square to the face that was clicked first.
    #[default]
    Face,
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointOptions {
    pub preset: JointPreset,
    pub axis: JointAxis,
    pub is_centred: bool,
}

impl JointOptions {
    pub fn end(&self, hit: &Hit, body: &BodyState, progress: f32) -> JointEnd {
        let to_local = body.pose(progress).rotation.conjugate();
        let normal = (to_local * hit.normal * 1e3).round().normalize_or(Vec3::Y);
        let [low, high] = body.shape.local_bounds();
        let axis = match self.axis {
            JointAxis::Face => normal,
            JointAxis::X => to_local * Vec3::X,
            JointAxis::Y => to_local * Vec3::Y,
            JointAxis::Z => to_local * Vec3::Z,
        };
        let middle = low.midpoint(high);
        let offset = hit.local_point - middle;
        let outward = offset.project_onto_normalized(normal);
        let offset = if offset.distance(outward) < SNAP_SHARE * body.reach() { outward } else { offset };
        let offset = match self.preset.has_axis() {
            _ if self.is_centred => Vec3::ZERO,
            // An axle runs through the middle of what it carries.
            true => offset.reject_from_normalized(axis),
            false => offset,
        };
        JointEnd { body: hit.body, point: middle + offset, axis }
    }
}
