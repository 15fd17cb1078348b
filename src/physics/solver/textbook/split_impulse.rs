//! A second solve, for the velocities that push bodies out of each other. Its impulses start from nothing and are
//! not kept (Bullet's split impulses).
//!
//! A push must stay out of the warm start. Say the sweeps of one step remove a share `α` of a stack's sway `x`. Kept
//! impulses `λ` then integrate what they are asked to cancel, and with Baumgarte's factor `β` that is `ẋ + βx`:
//!
//! ```text
//! λ' = −α (x' + βx),   x'' = λ + λ'   ⇒   x''' + αx'' + αx' + αβx = 0
//! ```
//!
//! This grows whenever `α < β`, as it is for a wall of a few courses. Without `βx` in `λ`, every sway dies away.

use super::system::{System, baumgarte_bias};
use crate::physics::constraint::{Role, Row};
use crate::physics::math::Spatial;
use crate::physics::solver::batch::make_room;

#[derive(Default)]
pub(super) struct SplitImpulses {
    /// Each row's bias and accumulated impulse.
    rows: Vec<[f32; 2]>,
    velocities: Vec<Spatial>,
}

impl SplitImpulses {
    pub fn reserve(&mut self, rows: usize, bodies: usize) {
        make_room(&mut self.rows, rows);
        make_room(&mut self.velocities, bodies);
    }

    /// Baumgarte's method: adds to the solved velocities what it takes for each overlap to part at its push speed.
    pub fn add_contact_bias(&mut self, system: &System, iterations: u32, substep: f32, velocities: &mut [Spatial]) {
        let bias = |row: &Row| {
            let closing = row.speculative_bias(substep);
            let rate = row.jv(velocities);
            match row.role {
                // One that bounces parts already.
                Role::Contact { .. } if row.bias <= 0.0 => baumgarte_bias(row, substep) + (closing - rate).min(0.0),
                Role::Limit => (closing - rate).min(0.0),
                _ => 0.0,
            }
        };
        self.solve(system, iterations, velocities.len(), bias);
        velocities.iter_mut().zip(&self.velocities).for_each(|(velocity, &push)| *velocity = *velocity + push);
    }

    /// Moves the bodies out of overlaps and joints back into place, and leaves them no speed.
    pub fn correct_positions(&mut self, system: &System, iterations: u32, substep: f32, displacements: &mut [Spatial]) {
        let bias = |row: &Row| baumgarte_bias(row, substep) + row.speculative_bias(substep);
        self.solve(system, iterations, displacements.len(), bias);
        displacements.iter_mut().zip(&self.velocities).for_each(|(moved, &push)| *moved = *moved + push * substep);
    }

    fn solve(&mut self, system: &System, iterations: u32, bodies: usize, bias: impl Fn(&Row) -> f32) {
        self.rows.clear();
        self.rows.extend(system.rows.iter().map(|row| [bias(row), 0.0]));
        self.velocities.clear();
        self.velocities.resize(bodies, Spatial::ZERO);
        if system.rows.iter().zip(&self.rows).all(|(row, &[bias, _])| row.clamp(bias, |_| 0.0) == 0.0) {
            return;
        }
        let (states, velocities) = (&mut self.rows[..], &mut self.velocities[..]);
        for iteration in 0..iterations {
            for &index in system.order.of_sweep(iteration) {
                let (row, [bias, impulse]) = (&system.rows[index], states[index]);
                if matches!(row.role, Role::Contact { .. } | Role::Lock | Role::Limit) {
                    let total = row.clamp(impulse + row.correction(bias - row.jv(velocities)), |_| 0.0);
                    row.apply(total - impulse, velocities);
                    states[index][1] = total;
                }
            }
        }
    }
}
