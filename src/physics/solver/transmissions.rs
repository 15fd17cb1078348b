//! The rows of a batch's gears and pulleys. They have up to four bodies, so they are solved one at a time, beside the
//! rows or the bundles of whichever solver it is.
//!
//! ```text
//! Δλ = cₘ (b − J v) / (J M⁻¹ Jᵀ) − cᵢ λ       cₘ, cᵢ   the [`Softness`]; the other symbols are those of any row
//! ```

use arrayvec::ArrayVec;

use super::batch::{Batch, Motions, Residual, make_room};
use crate::physics::constraint::{Axis, JointLayout, Softness, Transmission};
use crate::physics::dynamics::InverseMass;
use crate::physics::island::BatchPlan;
use crate::physics::math::Spatial;

/// One dynamic body's part of a row.
#[derive(Clone, Copy)]
pub(super) struct End {
    pub slot: usize,
    pub jacobian: Spatial,
    /// `M⁻¹ Jᵀ`
    pub response: Spatial,
    /// What the last linearisation changed of `M⁻¹ Jᵀ λ`.
    lag: Spatial,
}

#[derive(Default)]
pub(super) struct TransmissionRow {
    /// Its places among the batch's joints and among the world's transmissions.
    place: usize,
    index: usize,
    /// For each side: its bodies' slots, which are 0 unless they are dynamic, and its last `q`.
    slots: [[usize; 2]; 2],
    values: [Option<f64>; 2],
    pub ends: ArrayVec<End, 4>,
    /// The part of `Ċ` that kinematic bodies give.
    given_rate: f32,
    /// The part of `C̈` that a rope's swing gives.
    pub curving: f32,
    pub is_rope: bool,
    pub error: f32,
    pub impulse: f32,
    /// The largest `|λ|` of a rigid solve, and the largest `|Δλ|` of any.
    peak: f32,
    correction: f32,
}

impl TransmissionRow {
    /// `J v`
    pub fn rate(&self, velocity: impl Fn(usize) -> Spatial) -> f32 {
        self.given_rate + self.change(velocity)
    }

    /// `J Δx`, over its dynamic bodies.
    pub fn change(&self, motion: impl Fn(usize) -> Spatial) -> f32 {
        self.ends.iter().map(|end| end.jacobian.dot(&motion(end.slot))).sum()
    }

    pub fn apply(&self, impulse: f32, velocities: &mut [Spatial]) {
        self.ends.iter().for_each(|end| velocities[end.slot] = velocities[end.slot] + end.response * impulse);
    }

    /// Sets `λ`, within its bounds. Returns the change.
    pub fn set_impulse(&mut self, impulse: f32) -> f32 {
        let impulse = if self.is_rope { impulse.max(0.0) } else { impulse };
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        self.correction = self.correction.max(change.abs());
        change
    }

    /// Returns the `Δλ` that makes up a `shortfall` of `Ċ`.
    pub fn solve(&mut self, shortfall: f32, softness: Softness) -> f32 {
        let inverse_mass: f32 = self.ends.iter().map(|end| end.jacobian.dot(&end.response)).sum();
        let wanted = if inverse_mass > 0.0 { shortfall / inverse_mass } else { 0.0 };
        self.set_impulse(self.impulse * (1.0 - softness.impulse_scale) + wanted * softness.mass_scale)
    }

    /// The rate that lets a slack rope come taut in a substep, or else removes the error at `bias_rate`.
    pub fn bias(&self, bias_rate: f32, substep: f32) -> f32 {
        -self.error * if self.is_slack() { substep.recip() } else { bias_rate }
    }

    pub fn is_slack(&self) -> bool {
        self.is_rope && self.error > 0.0
    }

    pub fn note_peak(&mut self) {
        self.peak = self.peak.max(self.impulse.abs());
    }

    /// For a warm start that has repeated the impulse as it was before the last linearisation.
    pub fn finish_warm_start(&mut self, velocities: &mut [Spatial]) {
        for end in &mut self.ends {
            velocities[end.slot] = velocities[end.slot] + std::mem::replace(&mut end.lag, Spatial::ZERO);
        }
    }
}

#[derive(Default)]
pub(super) struct Transmissions {
    pub rows: Vec<TransmissionRow>,
    /// How far into the step the bodies were at the last linearisation, in seconds.
    pub elapsed: f32,
}

impl Transmissions {
    pub fn reserve(&mut self, batch: &BatchPlan) {
        let groups = batch.groups.iter().filter(|group| group.layout == Some(JointLayout::Transmission));
        make_room(&mut self.rows, groups.map(|group| group.range.len()).sum());
    }

    /// The rows start from the last step's forces over `warm_time`.
    pub fn load(&mut self, batch: &Batch, warm_time: f32) {
        let (problem, plan) = (batch.problem, batch.plan());
        self.rows.clear();
        self.elapsed = 0.0;
        let groups = plan.groups.iter().filter(|group| group.layout == Some(JointLayout::Transmission));
        for place in groups.flat_map(|group| group.range.clone()) {
            let entry = &plan.joints[place];
            let index = Transmission::place(problem.transmissions, entry.id);
            let Transmission { ref sides, is_rope, error, .. } = problem.transmissions[index];
            let slot_of = |body: u32| problem.plan.slot_of(body, problem.bodies);
            let start = (0..2).find_map(|end| Some(slot_of(entry.bodies[end])? - entry.slots[end] as usize));
            let mut slots = [[0; 2]; 2];
            for (slots, side) in slots.iter_mut().zip(sides) {
                *slots = side.bodies.map(|body| slot_of(body).zip(start).map_or(0, |(slot, start)| slot - start));
            }
            let impulse = if sides.is_empty() { 0.0 } else { Transmission::force(batch.joints.get(place)) * warm_time };
            self.rows.push(TransmissionRow {
                place,
                index,
                slots,
                is_rope,
                error: error as f32,
                impulse,
                ..Default::default()
            });
        }
    }

    /// Linearises the rows where the bodies are, `elapsed` seconds into the step.
    pub fn follow(
        &mut self,
        batch: &Batch,
        motions: &Motions,
        elapsed: f32,
        inverse_mass: impl Fn(usize) -> InverseMass,
    ) {
        let bodies = batch.problem.bodies;
        let time = elapsed - std::mem::replace(&mut self.elapsed, elapsed);
        for row in &mut self.rows {
            let before = std::mem::take(&mut row.ends);
            (row.given_rate, row.curving) = (0.0, 0.0);
            for ((side, slots), last) in
                batch.problem.transmissions[row.index].sides.iter().zip(row.slots).zip(&mut row.values)
            {
                let given = side.velocities(bodies);
                let pick = |list: &[Spatial], scale: f32| {
                    [0, 1].map(|end| if slots[end] == 0 { given[end] * scale } else { list[slots[end]] })
                };
                let velocities = pick(motions.velocities, 1.0);
                let moves = pick(motions.displacements, elapsed);
                let (value, jacobian) = (side.measure(bodies, moves), side.jacobian(bodies, moves));
                let expected = (jacobian[0].dot(&velocities[0]) + jacobian[1].dot(&velocities[1])) * time;
                row.error += side.weight * side.unwrapped(value - last.unwrap_or(side.value), expected.into()) as f32;
                *last = Some(value);
                if side.axis() == Axis::Length {
                    let across = velocities[1].linear().cross(jacobian[1].linear());
                    row.curving +=
                        side.weight * across.length_squared() / (value as f32).max(across.length() * batch.substep());
                }
                for (end, slot) in slots.into_iter().enumerate() {
                    let jacobian = jacobian[end] * side.weight;
                    match row.ends.iter_mut().find(|known| known.slot == slot) {
                        _ if slot == 0 => row.given_rate += jacobian.dot(&given[end]),
                        Some(known) => known.jacobian = known.jacobian + jacobian,
                        None => row.ends.push(End { slot, jacobian, response: Spatial::ZERO, lag: Spatial::ZERO }),
                    }
                }
            }
            row.ends.iter_mut().for_each(|end| end.response = inverse_mass(end.slot).times(end.jacobian));
            for (end, old) in row.ends.iter_mut().zip(before) {
                end.lag = inverse_mass(end.slot).times((end.jacobian - old.jacobian) * row.impulse);
            }
        }
    }

    /// Keeps the impulses, which took `duration`, as forces for the next step.
    pub fn store(&self, batch: &mut Batch, duration: f32) {
        let problem = batch.problem;
        for row in &self.rows {
            let forces = [row.impulse, row.peak.max(row.impulse.abs())].map(|impulse| impulse / duration);
            problem.transmissions[row.index].store(batch.joints.get_mut(row.place), forces, problem.bodies);
        }
    }

    pub fn add_residuals(&self, residuals: &mut [Residual]) {
        for row in &self.rows {
            for End { slot, response, .. } in &row.ends {
                let sum = &mut residuals[*slot];
                sum.linear += response.linear().length() * row.correction;
                sum.angular += response.angular().length() * row.correction;
                sum.error += if row.is_slack() { 0.0 } else { (row.error.abs() - Residual::SLOP).max(0.0) };
            }
        }
    }
}
