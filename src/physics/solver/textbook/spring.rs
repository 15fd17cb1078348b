//! Penalty forces: nothing is solved. Every row is a stiff, damped spring, and each substep adds up
//! their forces and integrates them like gravity.
//!
//! ```text
//! F = −m (k C + 2 ζ √k Ċ)       m   the mass that the row moves      k, ζ   the settings `stiffness` and `damping`
//! ```
//!
//! So one `k` suits any body. The substep must be short against `1 / √k`, or the springs feed on their overshoot.

use super::system::System;
use crate::physics::constraint::{MAX_PUSH_SPEED, Role, Row};
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::parallel::Pool;
use crate::physics::solver::batch::{Batch, BatchSolver, Motions, make_room};

/// A step's collision test can find an overlap that no spring felt building up, and that would be free
/// energy. In each step a spring feels only this many metres more, and this share of the rest.
const NEW_DEPTH: f32 = 1e-4;
const NEW_DEPTH_SHARE: f32 = 0.01;
/// Contacts that part faster than this, in m/s, push only as hard as their restitution allows. Slower ones are at rest.
const PARTING_SPEED: f32 = 0.3;

#[derive(Default)]
pub(crate) struct Springs {
    system: System,
    /// How many constraints each body has. They share its mass, or their stiffness would add up.
    counts: Vec<f32>,
    /// `m` and the unfelt depth, for each row of a contact. A joint's rows change in every substep.
    contact_rows: Vec<[f32; 2]>,
    impulses: Vec<f32>,
}

/// A spring and damper for each kilogram, as impulses over one substep.
struct Penalty {
    per_metre: f32,
    per_speed: f32,
    substep: f32,
}

impl BatchSolver for Springs {
    fn reserve(&mut self, batch: &BatchPlan) {
        let rows = self.system.reserve(batch);
        make_room(&mut self.counts, batch.slot_bodies.len());
        make_room(&mut self.contact_rows, rows);
        make_room(&mut self.impulses, rows);
    }

    fn solve(&mut self, batch: &mut Batch, mut motions: Motions, _: &Pool) {
        let settings = batch.problem.settings;
        let substep = batch.substep();
        let frequency = settings.stiffness.sqrt();
        let per_speed = 2.0 * settings.damping * frequency * substep;
        let penalty = Penalty { per_metre: settings.stiffness * substep, per_speed, substep };
        self.system.begin(batch, &mut motions, true);
        self.counts.clear();
        self.counts.resize(batch.plan().slot_bodies.len(), 0.0);
        for entry in batch.plan().constraints() {
            entry.slots.into_iter().filter(|&slot| slot != 0).for_each(|slot| self.counts[slot as usize] += 1.0);
        }
        self.contact_rows.clear();
        self.contact_rows.extend(self.system.rows.iter().map(|row| {
            let mass = shared_mass(row, &self.counts);
            let felt = row.accumulated_impulse.max(0.0) / (penalty.per_metre * mass).max(f32::MIN_POSITIVE);
            let unfelt = (-row.error - felt).max(0.0);
            [mass, (unfelt - (NEW_DEPTH + NEW_DEPTH_SHARE * unfelt).min(MAX_PUSH_SPEED / frequency)).max(0.0)]
        }));

        for _ in 0..settings.effective_substeps() {
            self.system.relinearise(batch, &motions, [true, false]);
            self.impulses.resize(self.system.rows.len(), 0.0);
            let (rows, impulses) = (&mut self.system.rows[..], &mut self.impulses[..]);
            for &index in self.system.order.of_sweep(0) {
                let row = &mut rows[index];
                let known = self.contact_rows.get(index).copied();
                let [mass, unfelt] = known.unwrap_or_else(|| [shared_mass(row, &self.counts), 0.0]);
                row.error += unfelt;
                let is_idle = row.is_idle(|normal| impulses[normal]);
                impulses[index] =
                    if is_idle { 0.0 } else { penalty.impulse(row, mass, row.jv(motions.velocities), impulses) };
            }
            for row in &mut self.system.transmissions.rows {
                let inverse_mass: f32 =
                    row.ends.iter().map(|end| self.counts[end.slot] * end.jacobian.dot(&end.response)).sum();
                let pull =
                    penalty.per_metre * row.error + penalty.per_speed * row.rate(|slot| motions.velocities[slot]);
                row.set_impulse(if row.is_slack() || inverse_mass == 0.0 { 0.0 } else { -pull / inverse_mass });
            }
            self.system.integrate_velocities(&mut motions);
            self.system.transmissions.rows.iter().for_each(|row| row.apply(row.impulse, motions.velocities));
            for &index in self.system.order.of_sweep(0) {
                self.system.rows[index].apply(self.impulses[index], motions.velocities);
            }
            integrate_positions(motions.displacements, motions.velocities, substep);
            self.system.record(batch);
        }
        self.system.finish(batch);
    }
}

fn shared_mass(row: &Row, counts: &[f32]) -> f32 {
    let inverse_mass: f32 =
        (0..2).map(|side| counts[row.slots[side]] * row.jacobian[side].dot(&row.response[side])).sum();
    if inverse_mass > 0.0 { inverse_mass.recip() } else { 0.0 }
}

impl Penalty {
    /// The row's impulse in this substep. `earlier` has those of the rows before it.
    fn impulse(&self, row: &mut Row, mass: f32, rate: f32, earlier: &[f32]) -> f32 {
        let spring = -mass * self.per_metre * row.error;
        let damper = -mass * self.per_speed * rate;
        row.accumulated_impulse = match row.role {
            Role::Contact { .. } | Role::Limit if row.error >= 0.0 => 0.0,
            Role::Contact { restitution, .. } => {
                // Unloading along a softer line returns a set share of the energy (Walton and Braun).
                let returned = if rate < 0.0 { spring } else { restitution * restitution * spring };
                let easing = (spring - returned).min(mass * (PARTING_SPEED - rate).max(0.0));
                let bouncing = restitution > 0.0 && rate.abs() > PARTING_SPEED;
                (returned + easing + if bouncing { 0.0 } else { damper }).max(0.0)
            }
            Role::Limit => (spring + damper).max(0.0),
            Role::Lock => spring + damper,
            // The joint's own spring, softened if it is too stiff for the substep.
            Role::Spring { impulse, damping } => (impulse - damping * rate) * (mass / damping).min(1.0),
            // A spring that slip winds up, and whose far end slides at the bound (Cundall and Strack).
            Role::Friction { .. } | Role::Motor { .. } => {
                let slip = rate - row.goal_speed();
                let wound = row.accumulated_impulse - mass * self.per_metre * slip * self.substep;
                row.accumulated_impulse = row.clamp(wound, |normal| earlier[normal]);
                return row.clamp(row.accumulated_impulse - mass * self.per_speed * slip, |normal| earlier[normal]);
            }
        };
        row.accumulated_impulse
    }
}
