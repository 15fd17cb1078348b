//! The global solver: takes an island whole, and solves its contacts, friction and joints together.
//!
//! The new velocities minimise a convex cost, as in Castro, Permenter and Han's SAP, with friction bounded
//! by the normal impulses of the round before. Newton's method finds them, and a sparse factorisation
//! carries a load through any number of bodies at once. An augmented Lagrangian makes the result rigid.
//!
//! Overlap and joint error are removed by a second solve, which moves the bodies but leaves no speed.

mod cholesky;
mod contact;
mod island;
mod joint;
mod newton;
mod term;

use self::island::IslandSystem;
use super::batch::{Batch, Motions};
use super::selection::{LEAST_ITERATIONS, PRODUCTS_PER_UNIT};
use crate::physics::dynamics::InverseMass;
use crate::physics::math::Spatial;

/// A round may leave an error of this many m/s, plus this share of the island's speed. Neither shows in a step.
const TOLERANCE: f64 = 1e-4;
const RELATIVE_TOLERANCE: f64 = 2e-3;
/// A passive island may gain this factor of kinetic energy in a solve, which allows for that error.
const MAX_ENERGY_GAIN: f64 = 1.02;
/// The most updates of the multipliers in a step. What is left over carries on in the next.
const MAX_ROUNDS: u32 = 6;
/// The share of an overlap or a joint's error that one step removes.
const PUSH_SHARE: f32 = 0.3;
/// Overlap of this share of the contact margin is left alone: 0.1 mm.
const SLOP_SHARE: f32 = 0.005;
/// However the pushes add up along an island, they move no body faster than this, in m/s.
const MAX_TOTAL_PUSH: f32 = 3.0;

#[derive(Default)]
pub(super) struct Global {
    island: IslandSystem,
    inverse_masses: Vec<InverseMass>,
}

impl Global {
    /// Spends at most `work`, and returns how much. If that is not enough, it changes no constraint.
    pub fn solve(&mut self, batch: &mut Batch, motions: &mut Motions, work: u32) -> Option<u32> {
        let step = batch.substep();
        let (velocities, initial) = (&mut *motions.velocities, &mut *motions.displacements);
        self.inverse_masses.clear();
        for slot in 0..velocities.len() {
            let body = batch.body(slot);
            initial[slot] = body.velocity;
            velocities[slot] = body.forces.integrate(body.velocity);
            self.inverse_masses.push(body.inverse_mass);
        }
        if let Some(mut mouse) = batch.mouse_spring() {
            mouse.pull(&mut velocities[mouse.slot], &Spatial::ZERO);
        }
        let max_products = work as usize * PRODUCTS_PER_UNIT / LEAST_ITERATIONS as usize;
        let products = self.island.load(batch, &self.inverse_masses, [initial, velocities], max_products)?;
        let iteration_work = (self.island.newton.edges.len() + products / PRODUCTS_PER_UNIT + 1) as u32;
        let allowed = (work / iteration_work).max(LEAST_ITERATIONS).min(batch.problem.settings.global_iterations());
        let mut iterations = allowed;

        self.island.record(batch);
        if !self.converge(batch, false, &mut iterations, velocities) || self.island.needs_substeps(batch) {
            return None;
        }
        self.island.store(batch);
        let excess = self.excess_energy(batch);
        let moves = &mut *motions.displacements;
        moves.copy_from_slice(velocities);
        if self.island.begin_pushing() {
            self.converge(batch, true, &mut iterations, moves);
        }
        let mut fastest = 0.0_f32;
        for ((&pushed, &velocity), &body) in moves.iter().zip(&*velocities).zip(batch.plan().slot_bodies) {
            let radius = batch.problem.bodies.frames.get(body as usize).map_or(0.0, |frame| frame.radius);
            let push = pushed - velocity;
            fastest = fastest.max(push.linear().length() + push.angular().length() * radius);
        }
        let share = (MAX_TOTAL_PUSH / fastest).min(1.0);
        for (pushed, &velocity) in moves.iter_mut().zip(&*velocities) {
            *pushed = (velocity + (*pushed - velocity) * share) * step;
        }
        // Arcs too tight for the step can only be followed with energy that the island does not have.
        if excess > 1.0 {
            velocities.iter_mut().for_each(|velocity| *velocity = *velocity * excess.sqrt().recip() as f32);
        }
        Some((allowed - iterations) * iteration_work)
    }

    /// The island's kinetic energy over the most that it can have.
    fn excess_energy(&self, batch: &Batch) -> f64 {
        let newton = &self.island.newton;
        let most = MAX_ENERGY_GAIN * newton.energy(&newton.free);
        if most > 0.0 && self.island.is_passive(batch) { newton.energy(&newton.velocities) / most } else { 0.0 }
    }

    /// Writes the velocities of each round that it finishes. Returns whether it finished any.
    fn converge(&mut self, batch: &Batch, pushing: bool, iterations: &mut u32, velocities: &mut [Spatial]) -> bool {
        let tolerance = TOLERANCE * if pushing { 20.0 } else { 1.0 } + RELATIVE_TOLERANCE * self.island.speed;
        for round in 0..MAX_ROUNDS {
            if !self.minimise(iterations, tolerance) {
                self.island.newton.terms.iter_mut().for_each(|term| term.impulse = term.multiplier);
                return round > 0;
            }
            velocities.iter_mut().enumerate().for_each(|(slot, velocity)| *velocity = self.island.velocity(slot));
            let mut error = self.island.end_round(batch, pushing);
            if !pushing {
                self.island.record(batch);
                // A light body between two bouncy contacts can ask a heavy one for any speed at all.
                if self.excess_energy(batch) > 1.0 && self.island.cancel_bounces() {
                    error = f64::MAX;
                }
            }
            if error < tolerance {
                break;
            }
        }
        true
    }

    fn minimise(&mut self, iterations: &mut u32, tolerance: f64) -> bool {
        let newton = &mut self.island.newton;
        let mut largest = 0.0_f64;
        let mut reuses = 0;
        let mut current = newton.is_current();
        loop {
            if !current || reuses > 2 {
                let Some(left) = iterations.checked_sub(1) else { return false };
                (*iterations, reuses) = (left, 0);
                newton.factorise();
            }
            let (share, size) = newton.step();
            (current, reuses, largest) = (newton.is_current(), reuses + 1, largest.max(share * size));
            if !size.is_finite() {
                return false;
            }
            if (share == 1.0 && current) || size < tolerance + 0.03 * largest {
                return true;
            }
        }
    }
}
