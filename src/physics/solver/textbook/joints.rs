//! Makes a joint's rows independent, so that one sweep solves the joint whole.
//!
//! ```text
//! J ← J − Σ (J M⁻¹ Jₖᵀ) / (Jₖ M⁻¹ Jₖᵀ) Jₖ        Jₖ   the joint's earlier locked rows
//! ```
//!
//! This is Gram-Schmidt in the metric of the masses. The constraint stays the same.

use crate::physics::constraint::{BodyPair, CLOSING_SPEEDS, Joint, JointConstraint, Role, Row, jacobian};
use crate::physics::math::Portable;
use crate::physics::solver::batch::Batch;

/// A row that has lost all but this share of its inverse effective mass only repeats the others.
const LEAST_INDEPENDENCE: f32 = 1e-9;
/// A joint that has not converged would build on its own overshoot, so each step keeps only this share of its force.
const WARM_SHARE: f32 = 0.85;

/// That share, for one substep.
pub(super) fn warm_share(batch: &Batch) -> f32 {
    WARM_SHARE.libm_pow(batch.substep() / batch.problem.settings.time_step())
}

/// `J M⁻¹ Jₖᵀ`
fn inner(row: &Row, other: &Row) -> f32 {
    row.jacobian[0].dot(&other.response[0]) + row.jacobian[1].dot(&other.response[1])
}

/// Takes out of a row its part along the locked rows. Returns how much of their errors goes with that.
fn project(row: &mut Row, locks: &[Row]) -> f32 {
    let mut error = 0.0;
    for lock in locks {
        let share = inner(row, lock) * lock.effective_mass();
        for side in 0..2 {
            row.jacobian[side] = row.jacobian[side] - lock.jacobian[side] * share;
            row.response[side] = row.response[side] - lock.response[side] * share;
        }
        error -= lock.error * share;
    }
    row.inverse_effective_mass = inner(row, row).max(LEAST_INDEPENDENCE * row.inverse_effective_mass);
    error
}

/// Appends a joint's rows, which start from its forces over `warm_time`. It may take `closing_time` more to close.
pub(super) fn add_joint_rows(
    batch: &Batch,
    (joint, constraint): (&Joint, &JointConstraint),
    pair: &BodyPair,
    [warm_time, closing_time]: [f32; 2],
    rows: &mut Vec<Row>,
) {
    let substep = batch.substep();
    let locks = rows.len()..rows.len() + constraint.layout.axes().locked;
    let last_load = pair.row(Role::Lock, jacobian(constraint.arms, joint.force(), joint.torque), 0.0, 0.0);
    let warm_share = warm_share(batch);
    for which in joint.rows(constraint.layout) {
        let mut row = constraint.row(joint, which, pair, substep, warm_time);
        let lock_error = project(&mut row, &rows[locks.start..locks.end.min(rows.len())]);
        let leeway = CLOSING_SPEEDS[usize::from(which.axis.is_angle())] * closing_time;
        match row.role {
            Role::Lock => {
                let slack = joint.slack(which.axis) + leeway;
                row.error = lock_error + row.error - row.error.min(slack).max(-slack);
                row.accumulated_impulse = inner(&row, &last_load) * row.effective_mass() * warm_time * warm_share;
            }
            Role::Limit => row.error = row.error + leeway + lock_error,
            _ => constraint.tune(joint, which, &mut row, substep),
        }
        rows.push(row);
    }
}
