//! Continuous collision: stops a fast body where its path first meets an obstacle (a time of impact).
//!
//! The body keeps its velocity and loses the rest of the step. The next step finds the contact and
//! solves the impact like any other.

use std::f32::consts::TAU;

use glam::{DVec3, Quat};

use super::broad_phase::{BroadPhase, Layer};
use super::contacts::SURE_MARGIN_SHARE;
use super::filter::Filter;
use super::shapes::{SWEEP_DEPTH, Sweep, deepest_manifold};
use crate::physics::body::{Bodies, Frame};
use crate::physics::dynamics::Trajectory;
use crate::physics::math::Spatial;

/// Where a body ends the step instead of at the end of its path.
pub(crate) struct ImpactPose {
    pub body: u32,
    pub center: DVec3,
    pub rotation: Quat,
    pub velocity: Spatial,
}

pub(crate) struct Sweeper<'a> {
    pub bodies: &'a Bodies,
    pub broad_phase: &'a BroadPhase,
    pub filter: &'a Filter,
    /// The furthest that any kinematic body's surface moves in this step.
    pub kinematic_reach: f32,
}

impl Sweeper<'_> {
    /// Whatever a slow body can reach is already in its manifolds.
    pub fn is_fast(&self, path: &Trajectory) -> bool {
        let reach = path.reach();
        let sure_reach = SURE_MARGIN_SHARE * path.frame.margin();
        reach + self.kinematic_reach > sure_reach && reach.is_finite() && path.body.collidable
    }

    /// `unconstrained` says that only forces acted on the body, so that its velocity changed steadily.
    pub fn sweep(&self, path: &Trajectory, unconstrained: bool) -> Option<ImpactPose> {
        if !self.is_fast(path) {
            return None;
        }
        // Following many turns in a step would take too long. Near an obstacle, a body makes only one.
        let solved_spin = path.velocity.angular();
        let slow = |twist: Spatial| Spatial::new(twist.linear(), twist.angular() * (TAU / path.angle()));
        let slowed = || Trajectory { velocity: slow(path.velocity), displacement: slow(path.displacement), ..*path };
        let slowed = (path.angle() > TAU).then(slowed);
        let path = slowed.as_ref().unwrap_or(path);
        let impact = self.first_impact(path, 0.0);
        if impact.is_none() && slowed.is_some() && path.swing_radius() > 0.0 {
            let mut near = false;
            self.for_each_obstacle(path, |_| near = true);
            let Frame { center, rotation, .. } = path.frame_at(1.0);
            let velocity = Spatial::new(path.velocity.linear(), solved_spin);
            return near.then_some(ImpactPose { body: path.index, center, rotation, velocity });
        }
        let (mut share, mut obstacle) = impact?;
        // A body that is pressed into one tile or triangle must not strike the next.
        let sunk = self.depth_in_obstacles(path).min(0.25 * path.frame.thickness);
        if sunk > 0.0 {
            (share, obstacle) = self.first_impact(path, sunk)?;
        }
        let at_impact = path.frame_at(share);
        let mut spin = if slowed.is_some() { solved_spin } else { path.turn(share).1 };
        let (mut center, mut rotation) = (at_impact.center, at_impact.rotation);
        if obstacle.frame.awake {
            // The obstacle goes on to the end of the step, and carries the body with it.
            let from = obstacle.frame_at(share);
            let to = obstacle.frame_at(1.0);
            let turn = to.rotation * from.rotation.conjugate();
            center = to.center + (turn * from.offset_to(&at_impact)).as_dvec3();
            (rotation, spin) = ((turn * rotation).normalize(), turn * spin);
        }
        // Keeping the speed gained in the lost part of a fall would add energy to every bounce.
        let linear = path.body.velocity.linear().lerp(path.velocity.linear(), if unconstrained { share } else { 1.0 });
        Some(ImpactPose { body: path.index, center, rotation, velocity: Spatial::new(linear, spin) })
    }

    fn for_each_obstacle<'a>(&'a self, path: &Trajectory, mut visit: impl FnMut(Trajectory<'a>)) {
        self.broad_phase.query(Layer::Obstacle, &path.bounds(), |index| {
            if self.filter.allows(self.bodies, path.index, index) {
                visit(Trajectory::steady(index, self.bodies.get(index), path.time_step));
            }
        });
    }

    fn first_impact(&self, path: &Trajectory, sunk: f32) -> Option<(f32, Trajectory<'_>)> {
        let needed_reach = SURE_MARGIN_SHARE * path.frame.margin() - path.reach();
        let mut first: Option<(f32, Trajectory)> = None;
        self.for_each_obstacle(path, |obstacle| {
            let limit = first.as_ref().map_or(1.0, |(share, _)| *share);
            if obstacle.reach() > needed_reach
                && limit > 0.0
                && let Some(share) = impact(&obstacle, path, sunk, limit)
            {
                first = Some((share, obstacle));
            }
        });
        first
    }

    fn depth_in_obstacles(&self, path: &Trajectory) -> f32 {
        let mut depth = 0.0_f32;
        self.for_each_obstacle(path, |obstacle| {
            let view = obstacle.body.shape_view(path.body, &obstacle.frame.view_of(path.frame));
            let deepest = deepest_manifold(&obstacle.body.collider, &path.body.collider, &view, 0.0);
            depth = depth.max(deepest.map_or(0.0, |manifold| -manifold.separation));
        });
        depth
    }
}

/// The share of the step after which `moving` strikes `obstacle`, if that is before `limit`.
fn impact(obstacle: &Trajectory, moving: &Trajectory, sunk: f32, limit: f32) -> Option<f32> {
    let placement = |share: f32| {
        let from = if obstacle.frame.awake { obstacle.frame_at(share) } else { *obstacle.frame };
        obstacle.body.shape_view(moving.body, &from.view_of(&moving.frame_at(share)))
    };
    // Seen from a turning obstacle, a point also has centripetal and Coriolis acceleration.
    let (own, theirs) = (moving.angle(), obstacle.angle());
    let passing = moving.reach() + obstacle.displacement.linear().length();
    let own_bend = own * own * moving.swing_radius();
    let their_bend = theirs * (theirs * (obstacle.frame.radius + passing) + 2.0 * passing);
    let bend = own_bend + their_bend;
    let stray = (own_bend / 8.0).min(2.0 * moving.swing_radius()) + their_bend / 8.0;
    // Stopping one body would tear its joints open. It has predicted contacts, and this is only a backstop.
    let depth =
        if moving.body.jointed { 0.5 * moving.frame.thickness } else { SWEEP_DEPTH.min(0.25 * moving.frame.thickness) };
    if moving.reach() + obstacle.reach() < depth {
        return None;
    }
    let sweep = Sweep { acceleration: bend, deviation: stray, depth, initial_depth: sunk };
    sweep.time_of_impact(&obstacle.body.collider, &moving.body.collider, &placement, limit)
}
