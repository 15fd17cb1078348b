//! Position-based rigid bodies, after Müller and others' "Detailed Rigid Body Simulation with Extended
//! Position Based Dynamics".
//!
//! ```text
//! Δλ = −(C + α λ) / (J M⁻¹ Jᵀ + α)       Δx = M⁻¹ Jᵀ Δλ       v = (x − x_old) / h
//! ```
//!
//! [`Row`] has the key to the symbols, but here `λ` is an impulse times the substep `h`.
//!
//! Each substep moves the bodies freely, then moves them straight back to where the constraints allow.
//! As in Verlet's method, the velocity is then whatever took them from the old place to the new.
//! A last pass replaces the speed that this gave each contact with its bounce, and has friction answer that.
//!
//! Nothing is warm started, so a contact carries its load by a small error that each substep corrects anew, as a spring
//! does by its stretch. That error, in depth and in shear, must last from step to step: forgiving it is creep.

use super::system::System;
use crate::physics::constraint::{BAUMGARTE, MAX_PUSH_SPEED, Role, Row, Softness};
use crate::physics::dynamics::integrate_positions;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;
use crate::physics::parallel::Pool;
use crate::physics::solver::batch::{Batch, BatchSolver, Motions, make_room};

/// A contact's points are settled among themselves, or the first would take the whole load and tip the body.
const CONSTRAINT_SWEEPS: usize = 4;
/// The bounce and the friction of a manifold's points need as many sweeps to agree.
const VELOCITY_SWEEPS: u32 = 4;
/// A joint is pulled shut at no more than this, in m/s or rad/s. A longer move would outrun its Jacobian.
const MAX_JOINT_SPEED: f32 = 30.0;

#[derive(Default)]
pub(crate) struct Verlet {
    system: System,
    /// How far the constraints have moved each body in this substep.
    shifts: Vec<Spatial>,
    /// For each contact row, the overlap that the step began with and that no load accounts for. Undone at once, it
    /// would be an explosion.
    first_depths: Vec<f32>,
    /// For each friction row, how far its point is from where it stuck. Static friction pulls it back there.
    slips: Vec<f32>,
    /// How much of that was more than friction could undo in this substep.
    slides: Vec<f32>,
    /// `C`, after the free move.
    errors: Vec<f32>,
}

impl BatchSolver for Verlet {
    fn reserve(&mut self, batch: &BatchPlan) {
        let rows = self.system.reserve(batch);
        make_room(&mut self.first_depths, rows);
        make_room(&mut self.slips, rows);
        make_room(&mut self.slides, rows);
        make_room(&mut self.errors, rows);
        make_room(&mut self.shifts, batch.slot_bodies.len());
    }

    fn solve(&mut self, batch: &mut Batch, mut motions: Motions, _: &Pool) {
        let settings = batch.problem.settings;
        let substep = batch.substep();
        self.system.begin(batch, &mut motions, true);
        self.slips.clear();
        self.slips.resize(self.system.rows.len(), 0.0);
        self.slides.resize(self.system.rows.len(), 0.0);
        for (index, range) in self.system.constraints.iter().enumerate() {
            let contact = self.system.contact(batch, index);
            let shear = glam::Vec3A::from_vec4(contact.manifold.solver_state);
            contact.spread_shear(shear, &self.system.rows[range.clone()], &mut self.slips[range.clone()]);
        }
        self.note_first_depths(substep);
        for substeps_done in 1..=settings.effective_substeps() {
            for row in &mut self.system.rows {
                row.bias = row.bounce(motions.velocities, 0.0, 0.0).unwrap_or(0.0);
            }
            self.system.integrate_velocities(&mut motions);
            integrate_positions(motions.displacements, motions.velocities, substep);
            self.system.relinearise(batch, &motions, [false, true]);
            for (row, depth) in self.system.rows.iter_mut().zip(&self.first_depths) {
                let speed = (BAUMGARTE * depth / settings.time_step()).min(MAX_PUSH_SPEED);
                row.error += depth - speed * substep * substeps_done as f32;
            }
            self.solve_positions(batch, motions.velocities);
            for (slot, &shift) in self.shifts.iter().enumerate() {
                motions.displacements[slot] = motions.displacements[slot] + shift;
                motions.velocities[slot] = motions.velocities[slot] + shift * substep.recip();
            }
            self.note_slips(motions.velocities, substep);
            self.solve_velocities(motions.velocities);
            self.system.record(batch);
        }
        self.system.finish(batch);
        for (index, range) in self.system.constraints[..batch.plan().contacts.len()].iter().enumerate() {
            let contact = self.system.contact(batch, index);
            let shear = contact.fit_shear(&self.system.rows[range.clone()], &self.slips[range.clone()]);
            batch.contacts.get_mut(index).solver_state = shear.extend(0.0);
        }
    }
}

impl Verlet {
    /// The rows have the last step's impulses. A load `F` presses a point in by `F h² J M⁻¹ Jᵀ`. An overlap past the
    /// slop is all undone slowly, since in a wedge the load is only that of undoing it.
    fn note_first_depths(&mut self, substep: f32) {
        self.first_depths.clear();
        for rows in self.system.constraints.iter().map(|range| &self.system.rows[range.clone()]) {
            let points = rows.iter().filter(|row| matches!(row.role, Role::Contact { .. }));
            let load: f32 = points.map(|row| row.accumulated_impulse).sum();
            self.first_depths.extend(rows.iter().map(|row| {
                let is_resting = matches!(row.role, Role::Contact { slop, .. } if -row.error < slop);
                (-row.error - if is_resting { load * row.inverse_effective_mass * substep } else { 0.0 }).max(0.0)
            }));
        }
    }

    fn solve_positions(&mut self, batch: &Batch, velocities: &[Spatial]) {
        let substep = batch.substep();
        let rows = &mut self.system.rows[..];
        let slips = self.slips.iter().chain(std::iter::repeat(&0.0));
        self.errors.clear();
        self.errors.extend(rows.iter().zip(slips).map(|(row, slip)| free_error(row, velocities, substep) + slip));
        self.shifts.clear();
        self.shifts.resize(velocities.len(), Spatial::ZERO);
        let (shifts, errors, slides) = (&mut self.shifts[..], &self.errors[..], &mut self.slides[..]);
        for _ in 0..batch.problem.settings.effective_iterations() {
            for row in &mut self.system.transmissions.rows {
                let change = row.solve(-(row.error + row.change(|slot| shifts[slot])) / substep, Softness::RIGID);
                row.apply(change * substep, shifts);
            }
            for sweep in self.system.order.windows().flat_map(|window| [window; CONSTRAINT_SWEEPS]) {
                for &index in sweep {
                    let row = &rows[index];
                    let normal_impulse = |normal: usize| rows[normal].accumulated_impulse;
                    if row.is_idle(normal_impulse) {
                        continue;
                    }
                    let error = errors[index] + row.jv(shifts);
                    let wanted = row.accumulated_impulse + row.correction(-error * substep.recip());
                    let total = row.clamp(wanted, normal_impulse);
                    let change = (total - row.accumulated_impulse) * substep;
                    row.apply(change, shifts);
                    if let Some(slid) = slides.get_mut(index) {
                        *slid = error + change * row.inverse_effective_mass;
                    }
                    rows[index].accumulated_impulse = total;
                }
            }
        }
    }

    /// Where a point stuck moves by only as much as it slid. One that carries nothing has not stuck.
    fn note_slips(&mut self, velocities: &[Spatial], substep: f32) {
        let rows = &self.system.rows;
        for ((row, slip), slid) in rows.iter().zip(&mut self.slips).zip(&self.slides) {
            if row.is_idle(|normal| rows[normal].accumulated_impulse) {
                *slip = 0.0;
            } else if let Role::Friction { speed, .. } = row.role {
                *slip += (row.jv(velocities) - speed) * substep - slid;
            }
        }
    }

    fn solve_velocities(&mut self, velocities: &mut [Spatial]) {
        let rows = &mut self.system.rows[..];
        for sweep in 0..VELOCITY_SWEEPS {
            for &index in self.system.order.of_sweep(sweep) {
                let row = &rows[index];
                let normal_impulse = |normal: usize| rows[normal].accumulated_impulse;
                let goal = match row.role {
                    Role::Contact { .. } if row.accumulated_impulse > 0.0 || row.error < 0.0 => row.bias,
                    Role::Friction { speed, .. } if !row.is_idle(normal_impulse) => speed,
                    _ => continue,
                };
                let total =
                    row.clamp(row.accumulated_impulse + row.correction(goal - row.jv(velocities)), normal_impulse);
                row.apply(total - row.accumulated_impulse, velocities);
                rows[index].accumulated_impulse = total;
            }
        }
    }
}

/// How far from its goal the free move has left a row. For friction, that is the slip in this substep.
fn free_error(row: &Row, velocities: &[Spatial], substep: f32) -> f32 {
    match row.role {
        Role::Contact { .. } => row.error,
        Role::Limit if row.error > 0.0 => row.error,
        Role::Lock | Role::Limit => {
            let moved = row.jv(velocities) * substep;
            moved + (row.error - moved).clamp(-MAX_JOINT_SPEED * substep, MAX_JOINT_SPEED * substep)
        }
        _ => (row.jv(velocities) - row.goal_speed()) * substep,
    }
}
