//! The term of each part of a joint: a lock, a limit, a motor and a spring.
//!
//! ```text
//! spring   λ = −d (k (C − rest) + c Ċ + θ h k Ċ)       d   half a substep      k, c   its stiffness and damping
//! motor    λ = K (speed − Ċ),  |λ| ≤ d max_force       θ   its share that is too stiff for a substep to follow
//! ```

use glam::DVec3;

use super::{Link, SLOP_SHARE};
use crate::physics::constraint::{Drive, DrivePart};
use crate::physics::math::{DSpatial, Scalar};
use crate::physics::solver::newton::{Bounds, Inertia, Newton, Term};
use crate::physics::solver::rattle::whole::nodes::{Node, Nodes};
use crate::physics::solver::rattle::whole::phase::{IMPACT_TIME, Phase, Solve};
use crate::physics::solver::rattle::whole::substeps::unresolved_share;

/// A motor's `K` over the most that any row is stiffened to. So whatever is rigid beats a motor, however strong.
const MOTOR_SHARE: f64 = 0.01;
/// The same for a lock's first stiffness: a hundred times the island's mass. A stiffer one would feel the rounding of
/// its bodies' places as it passes a singular pose, and brake there.
pub(super) const LOCK_SHARE: f64 = 1e-4;

/// Appends an edge to the ground for each member that has locked axes.
pub(in super::super) fn add_locks(solve: &Solve, nodes: &Nodes, newton: &mut Newton) {
    let Some(ground) = nodes.ground else { return };
    for (index, node) in nodes.members().iter().enumerate() {
        newton.terms.extend(node.locks.axes().map(|axis| {
            let wrench = DSpatial::from_array(std::array::from_fn(|other| f64::from(other == axis)));
            let lever = if axis < 3 { 1.0 } else { node.radius() };
            let stiffness = LOCK_SHARE * solve.max_stiffness * lever * lever;
            Term { wrench, lever, bounds: Bounds::Free, stiffness, is_rigid: true, ..Term::default() }
        }));
        newton.close_edge([ground, index], DVec3::ZERO);
    }
}

impl Link {
    /// A lock is warm started only within a step, so that no stress can wind up in a redundant joint.
    pub(super) fn lock(&self, index: usize, goal: f64, solve: &Solve) -> Term {
        let (wrench, lever) = self.wrench(index);
        let mut bias = 0.0;
        if solve.phase == Phase::Projection {
            let error = self.start.axes[index].0 - goal;
            let slack = f64::from(self.joint.slack(self.axes.all[index]));
            let felt = error - error.clamp(-slack, slack);
            bias = if felt.abs() * lever > SLOP_SHARE * self.slop { -felt } else { 0.0 };
        }
        let stiffness = LOCK_SHARE * solve.max_stiffness * lever * lever;
        let load = if self.axes.all[index].is_angle() { self.joint.torque } else { self.joint.force() };
        let multiplier =
            if self.is_warm { load.as_dvec3().dot(self.start.axes[index].1) * solve.duration } else { 0.0 };
        Term { wrench, lever, bounds: Bounds::Free, bias, multiplier, stiffness, is_rigid: true, ..Term::default() }
    }

    pub(super) fn limit(&self, index: usize, part: DrivePart, solve: &Solve, ends: [&Node; 2]) -> Term {
        let (wrench, lever) = self.wrench(index);
        let free = index - self.axes.locked;
        let sign = f64::from(part.sign());
        let limit = self.joint.drives[free].limits[usize::from(part == DrivePart::UpperLimit)];
        let force = (f64::from(self.joint.drive_forces[free][part as usize]) * sign).max(0.0);
        let (bounds, bias) =
            solve.one_sided((self.start.axes[index].0 - f64::from(limit)) * sign, self.slop / lever, f64::MAX);
        Term {
            bounds,
            bias,
            multiplier: force * solve.duration,
            ..solve.term(wrench * sign, lever, ends, force / lever)
        }
    }

    pub(super) fn motor(&self, index: usize, drive: &Drive<Scalar>, solve: &Solve, ends: [&Node; 2]) -> Term {
        let (wrench, lever) = self.wrench(index);
        let (bounds, bias, time) = match solve.phase {
            Phase::Projection => (Bounds::Off, 0.0, 0.0),
            // It only resists a blow, and so adds no energy to one.
            Phase::Impact => (Bounds::Ball(1), self.rate(wrench, ends), IMPACT_TIME),
            _ => {
                let inverse_mass = self.driven_inverse_mass(index, ends) as f32;
                let speed = drive.motor_speed(self.start.axes[index].0 as f32, inverse_mass, solve.substep as f32);
                (Bounds::Ball(1), speed.into(), solve.duration)
            }
        };
        let stiffness = MOTOR_SHARE * solve.max_stiffness * lever * lever;
        Term { wrench, lever, bounds, limit: f64::from(drive.max_force) * time, bias, stiffness, ..Term::default() }
    }

    /// Also returns `θ`. The first kick takes the damping at its end, and the second at its start: both at mid-substep.
    pub(super) fn spring(&self, index: usize, drive: &Drive<Scalar>, solve: &Solve, ends: [&Node; 2]) -> (Term, f64) {
        let (wrench, lever) = self.wrench(index);
        let [rest, stiffness, damping] = [drive.rest, drive.stiffness, drive.damping].map(f64::from);
        let implicit = unresolved_share(ends[0].spring_rate + ends[1].spring_rate, solve.substep);
        let explicit_damping = if solve.phase == Phase::Velocity { damping * (1.0 - implicit) } else { 0.0 };
        let force = stiffness * (rest - self.start.axes[index].0) - explicit_damping * self.rate(wrench, ends);
        let resistance = damping - explicit_damping + implicit * solve.substep * stiffness;
        let (multiplier, stiffness) = (force * solve.duration, resistance * solve.duration);
        (Term { wrench, lever, bounds: Bounds::Free, multiplier, stiffness, ..Term::default() }, implicit)
    }

    /// `J v`, before the solve.
    fn rate(&self, wrench: DSpatial, [first, second]: [&Node; 2]) -> f64 {
        let offset = second.places[0].center - first.places[0].center;
        wrench.dot(&second.velocity) - wrench.carried(offset).dot(&first.velocity)
    }

    /// How an axis answers a motor while the anchors stay together.
    fn driven_inverse_mass(&self, index: usize, ends: [&Node; 2]) -> f64 {
        let direction = self.start.axes[index].1;
        let about_anchor = |(node, arm): (&Node, DVec3)| {
            let Inertia { mass, tensor, .. } = node.inertia();
            let moment = direction.dot(tensor * direction) + mass * arm.cross(direction).length_squared();
            if self.axes.all[index].is_angle() { moment.recip() } else { node.inverse_mass }
        };
        ends.into_iter().zip(self.start.arms).filter(|(node, _)| node.inverse_mass > 0.0).map(about_anchor).sum()
    }
}
