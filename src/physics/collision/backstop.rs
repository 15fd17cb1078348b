//! The backstop of continuous collision, for a body that its solver sent off the path that was predicted for it.
//!
//! Its new path is swept against obstacles. If it strikes one, it stops there, keeps its velocity and loses the rest of
//! the step. An island that is solved whole sweeps each substep as it goes, and never needs this.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3A};

use super::broad_phase::{BroadPhase, Layer};
use super::ccd::{may_reach, time_of_impact};
use super::filter::Filter;
use super::shapes::deepest_manifold;
use crate::physics::body::{Bodies, FAST_SHARE, Frame};
use crate::physics::dynamics::Trajectory;
use crate::physics::math::{Aabb, Spatial};

/// Where a body ends the step instead of at the end of its path.
pub(crate) struct ImpactPose {
    pub body: u32,
    pub center: DVec3,
    pub rotation: Quat,
    pub velocity: Spatial,
}

pub(crate) struct Backstop<'a> {
    pub bodies: &'a Bodies,
    pub broad_phase: &'a BroadPhase,
    pub filter: &'a Filter,
    /// The furthest that any kinematic body's surface moves in this step.
    pub kinematic_reach: f32,
}

impl Backstop<'_> {
    /// Whether a body with this solved motion could meet an obstacle. It reads only the frame, and rules most bodies out.
    #[inline]
    pub fn is_near(&self, frame: &Frame, [velocity, displacement]: [Spatial; 2], time_step: f32) -> bool {
        let most_angle = displacement.angular().length() + 2.0 * time_step * velocity.angular().length();
        let reach = displacement.linear().length() + most_angle * frame.radius;
        reach + self.kinematic_reach > 2.0 * FAST_SHARE * frame.margin() && {
            let ball = Aabb::around(Vec3A::ZERO, Vec3A::splat(frame.radius)).placed_at(frame.center);
            !self.broad_phase.query_while(Layer::Obstacle, &ball.swept(displacement.linear()), |_| false)
        }
    }

    /// Whatever a slow body can reach is already in its manifolds.
    pub fn is_fast(&self, path: &Trajectory) -> bool {
        let reach = path.reach();
        let sure_reach = 2.0 * FAST_SHARE * path.frame.margin();
        reach + self.kinematic_reach > sure_reach && reach.is_finite() && path.body.collidable
    }

    /// `unconstrained` says that only forces acted on the body, so that its velocity changed steadily.
    pub fn sweep(&self, path: &Trajectory, unconstrained: bool) -> Option<ImpactPose> {
        if !self.is_fast(path) {
            return None;
        }
        // Following many turns in a step would take too long. Near an obstacle, a body makes only one.
        let turns = (path.angle() / TAU).max(1.0);
        let slow = |twist: Spatial| Spatial::new(twist.linear(), twist.angular() / turns);
        let path = &Trajectory { velocity: slow(path.velocity), displacement: slow(path.displacement), ..*path };
        // The spin must follow the body. In world axes, a stick's roll would become a tumble of far more energy.
        let spin_at = |share: f32| path.turn(share).1 * turns;
        let impact = self.first_impact(path, 0.0);
        if impact.is_none() && turns > 1.0 && path.swing_radius() > 0.0 {
            let mut near = false;
            self.for_each_obstacle(path, |_| near = true);
            let Frame { center, rotation, .. } = path.frame_at(1.0);
            let velocity = Spatial::new(path.velocity.linear(), spin_at(1.0));
            return near.then_some(ImpactPose { body: path.index, center, rotation, velocity });
        }
        let (mut share, mut obstacle) = impact?;
        // A body that is pressed into one tile or triangle must not strike the next.
        let sunk = self.depth_in_obstacles(path).min(0.25 * path.frame.thickness);
        if sunk > 0.0 {
            (share, obstacle) = self.first_impact(path, sunk)?;
        }
        let at_impact = path.frame_at(share);
        let mut spin = spin_at(share);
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
                visit(Trajectory::steady(index, self.bodies.get(index), path.time_step).of_outline());
            }
        });
    }

    fn first_impact(&self, path: &Trajectory, sunk: f32) -> Option<(f32, Trajectory<'_>)> {
        let needed_reach = 2.0 * FAST_SHARE * path.frame.margin() - path.reach();
        // Stopping one body would tear its joints open, so it is stopped only on its way right through.
        let allowed = if path.body.jointed { 0.5 * path.frame.thickness } else { 0.0 };
        let mut first: Option<(f32, Trajectory)> = None;
        self.for_each_obstacle(path, |obstacle| {
            let limit = first.as_ref().map_or(1.0, |(share, _)| *share);
            if obstacle.reach() > needed_reach
                && limit > 0.0
                && may_reach(&obstacle, path)
                && let Some(share) = time_of_impact(&obstacle, path, sunk + allowed, limit)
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
