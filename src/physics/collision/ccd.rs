//! Continuous collision: the moment at which two bodies first touch along their paths, turns included.

use glam::Vec3A;

use super::shapes::Sweep;
use crate::physics::dynamics::Trajectory;
use crate::physics::math::{Aabb, Portable};

/// A sweep lets a body sink this far, in metres, so that sliding along a surface is not an impact.
const DEPTH: f32 = 0.005;
/// A thin body may sink at most this share of its thickness.
const DEPTH_SHARE: f32 = 0.1;

/// Whether `b` could touch `a`. Most bodies in the box of a mesh or a compound are near none of
/// its pieces, and this tells so much sooner than a sweep.
pub(crate) fn may_reach(a: &Trajectory, b: &Trajectory) -> bool {
    a.body.collider.convex().is_some() || {
        let travel = (b.displacement.linear() - a.displacement.linear()).length() + a.angle() * a.swing_radius();
        let center = a.frame.rotation.conjugate() * a.frame.offset_to(b.frame) + a.body.collider_center;
        a.body.collider.has_piece_in(&Aabb::around(center, Vec3A::splat(b.frame.radius + travel)))
    }
}

/// The share of their paths after which `b` strikes `a`, if that is before `limit`. They start `sunk` metres deep.
pub(crate) fn time_of_impact(a: &Trajectory, b: &Trajectory, sunk: f32, limit: f32) -> Option<f32> {
    let placement = |share: f32| {
        let from = if a.frame.is_dynamic() || a.frame.awake { a.frame_at(share) } else { *a.frame };
        a.body.shape_view(b.body, &from.view_of(&b.frame_at(share)))
    };
    let depth = DEPTH.min(DEPTH_SHARE * b.frame.thickness);
    let passing = (b.displacement.linear() - a.displacement.linear()).length() + b.angle() * b.swing_radius();
    if passing + a.angle() * a.swing_radius() < depth {
        return None;
    }
    // Seen from a turning body, a point also has centripetal and Coriolis acceleration.
    let own_bend = b.angle().squared() * b.swing_radius();
    let their_bend = a.angle() * (a.angle() * (a.frame.radius + passing) + 2.0 * passing);
    let deviation = (own_bend / 8.0).min(2.0 * b.swing_radius()) + their_bend / 8.0;
    let sweep = Sweep { acceleration: own_bend + their_bend, deviation, depth, initial_depth: sunk };
    sweep.time_of_impact(&a.body.collider, &b.body.collider, &placement, limit)
}
