//! A joint as rows: one for each locked gauge, then one for each motor, spring and limit.
//!
//! Each row has the locked rows before it projected out (Gram-Schmidt, in the metric of the masses).
//! The constraint is the same, but a joint's rows no longer undo each other's work.

use glam::Vec3A;

use crate::physics::collision::xyz;
use crate::physics::constraint::{
    Axis, AxisValue, CLOSING_SPEEDS, JointLayout, MOTOR, Role, Row, SPRING, Site, sign_of,
};
use crate::physics::dynamics::InverseMass;
use crate::physics::island::ConstraintRef;
use crate::physics::math::Spatial;
use crate::physics::solver::Batch;

pub(super) const MAX_JOINT_ROWS: usize = 12;

/// A row that has lost all but this share of its mobility only repeats the others.
const LEAST_MOBILITY: f32 = 1e-9;

/// A joint that has not converged would build on its own overshoot, so each step forgets a little.
const WARM_SHARE: f32 = 0.85;

fn inner(row: &Row, other: &Row) -> f32 {
    row.jacobian[0].dot(&other.response[0]) + row.jacobian[1].dot(&other.response[1])
}

/// Returns the row less its part along the locked rows, and how much of their errors goes with that.
fn project(mut row: Row, locks: &[Row]) -> (Row, f32) {
    let mut error = 0.0;
    for lock in locks {
        let share = inner(&row, lock) * lock.mass();
        for side in 0..2 {
            row.jacobian[side] = row.jacobian[side] - lock.jacobian[side] * share;
            row.response[side] = row.response[side] - lock.response[side] * share;
        }
        error -= lock.error * share;
    }
    row.mobility = inner(&row, &row).max(LEAST_MOBILITY * row.mobility);
    (row, error)
}

/// The rows start from the joint's forces over `warm_time`. Returns the body's arm.
pub(super) fn add(
    batch: &Batch,
    (entry, layout): (&ConstraintRef, JointLayout),
    inertias: &[InverseMass],
    displacements: &[Spatial],
    [warm_time, time_left]: [f32; 2],
    rows: &mut Vec<Row>,
) -> Vec3A {
    let joint = *batch.joints.get(entry);
    let slots = entry.slots.map(|slot| slot as usize);
    let substep = batch.substep();
    let (stance, arms) =
        joint.stance_for_rows(layout, entry.bodies, batch.problem.bodies, slots.map(|slot| displacements[slot]));

    if layout == JointLayout::Hinge {
        batch.joints.update(entry, |joint| joint.force[3] = stance.read(Axis::Twist).value);
    }
    // A joint that is out of place closes a little in each substep, not all in the first.
    let closing = batch.problem.ties[entry.id as usize].loose > 0;
    let leeway = |gauge: Axis| if closing { CLOSING_SPEEDS[usize::from(gauge.is_angle())] * time_left } else { 0.0 };
    let site = Site { slots, inertias: slots.map(|slot| inertias[slot]), arms };
    let read = |gauge: Axis, sign: f32| {
        let AxisValue { value, direction } = stance.read(gauge);
        let [linear, angular] = gauge.split(Vec3A::from(direction) * sign);
        (value, site.row(Role::Lock, linear, angular))
    };

    let (gauges, locked) = layout.gauges();
    let first = rows.len();
    let last_forces = site.row(Role::Lock, xyz(joint.force), xyz(joint.torque));
    for &gauge in &gauges[..locked] {
        let (value, row) = read(gauge, 1.0);
        let slack = joint.slack(gauge) + leeway(gauge);
        let (row, error) = project(row, &rows[first..]);
        let impulse = inner(&row, &last_forces)
            * row.mass()
            * warm_time
            * WARM_SHARE.powf(substep / batch.problem.settings.time_step());
        rows.push(Row { error: error + value - value.min(slack).max(-slack), impulse, ..row });
    }
    for (free, place) in joint.acting(layout) {
        let gauge = gauges[locked + free];
        let law = &joint.laws[free];
        let sign = sign_of(place);
        let (value, row) = read(gauge, sign);
        let (mut row, lock_error) = project(row, &rows[first..first + locked]);
        row.impulse = joint.law_forces[free][place] * sign * warm_time;
        row.role = match place {
            MOTOR => Role::Motor {
                speed: law.motor_speed(value, row.mobility, substep),
                max_impulse: law.max_force * substep,
            },
            SPRING => {
                let (pull, drag) = law.spring_impulse(value, row.mobility, substep);
                Role::Spring { pull, drag: drag.max(1e-15) }
            }
            _ => {
                row.error = (value - law.limits[usize::from(sign < 0.0)]) * sign + leeway(gauge) + lock_error;
                Role::Limit
            }
        };
        rows.push(row);
    }
    arms[1]
}

/// Keeps the impulses of the joint's rows, as forces. `arm` is the one that `add` gave.
pub(super) fn store(
    batch: &Batch,
    (entry, layout): (&ConstraintRef, JointLayout),
    arm: Vec3A,
    rows: &[Row],
    first_substep: bool,
) {
    let rate = batch.substep().recip();
    let total = rows.iter().fold(Spatial::ZERO, |total, row| total + row.jacobian[1] * (row.impulse * rate));
    let force = total.linear();
    let torque = total.angular() - arm.cross(total.linear());
    batch.joints.update(entry, |joint| {
        for ((free, place), row) in { *joint }.acting(layout).zip(&rows[layout.gauges().1..]) {
            joint.law_forces[free][place] = row.impulse * sign_of(place) * rate;
        }
        (joint.force, joint.torque) = (force.extend(joint.force[3]).to_array(), torque.extend(0.0).to_array());
        let peaks = if first_substep { [0.0; 2] } else { joint.peaks };
        joint.peaks = [peaks[0].max(force.length()), peaks[1].max(torque.length())];
    });
}
