//! Bounces that pass through touching bodies, after Smith and others' "Reflections on Simultaneous Impact".
//!
//! A solver that takes all contacts at once sends a struck row of balls off together. Here only the points
//! that are closing bounce. That may set others closing, and they bounce in the next round.
//!
//! ```text
//! compression:  0 ≤ λ ⊥ J (v + M⁻¹ Jᵀ λ) ≥ 0        λ   the impulses that just stop this round's points
//! rebound:      v ← v + M⁻¹ Jᵀ (1 + e) λ            e   the restitution; at 1 the energy is kept exactly
//! ```

use glam::Vec3A;

use crate::physics::body::Bodies;
use crate::physics::collision::{ContactParameters, Contacts, WorldPoint};
use crate::physics::constraint::{BodyPair, LEAST_SLIP, MIN_BOUNCE_SPEED, Role, Row, jacobian};
use crate::physics::dynamics::InverseMass;
use crate::physics::island::{AT_REST, Plan};
use crate::physics::math::Spatial;
use crate::physics::settings::Settings;

/// Enough for a row of this many balls. Whatever is still closing is left to the solver.
const MAX_ROUNDS: usize = 64;
/// A round's impulses are found to this share of the fastest approach, which is rounding, or for this many sweeps.
const TOLERANCE: f32 = 1e-6;
const MAX_SWEEPS: usize = 100;
/// A contact backs a body against a blow if their normals' dot product is above this: within 73 degrees.
const BACKING: f32 = 0.3;
/// It must also carry this load, in m/s². Balls that hang side by side do not.
const BACKING_LOAD: f32 = 3.0;
/// Joints are ignored here, which is fair only if the masses are within this ratio.
const JOINTED_MASS_RATIO: f32 = 4.0;

/// A contact point that can bounce.
#[derive(Clone, Copy)]
struct Candidate {
    slots: [usize; 2],
    point: WorldPoint,
    parameters: ContactParameters,
    /// Gravity along the normal, against an obstacle.
    gravity: f32,
    least_speed: f32,
}

/// A point that bounces in this round, `time` seconds into the step.
struct Impact {
    candidate: Candidate,
    row: Row,
    time: f32,
}

#[derive(Default)]
pub(crate) struct Impacts {
    candidates: Vec<Candidate>,
    /// Each slot and direction in which a loaded contact pushes, sorted by slot.
    backings: Vec<(usize, Vec3A)>,
    impacts: Vec<Impact>,
    inverse_masses: Vec<InverseMass>,
    velocities: Vec<Spatial>,
    /// What to add to each slot's move, because it had its earlier velocities for part of the step.
    lags: Vec<Spatial>,
    /// The last round that changed each slot.
    rounds: Vec<usize>,
    any_bounced: bool,
}

impl Impacts {
    /// Gives the bodies their velocities after this step's bounces.
    pub fn resolve(&mut self, settings: &Settings, bodies: &mut Bodies, contacts: &Contacts, plan: &Plan) {
        self.any_bounced = false;
        if bodies.bouncy == 0 || !self.find_candidates(settings, bodies, contacts, plan) {
            return;
        }
        self.load_bodies(settings, bodies, plan);
        // The solver's velocities lag its positions by half a substep.
        let lead = 0.5 * settings.time_step() / settings.effective_substeps() as f32;
        for round in 0..MAX_ROUNDS {
            if !self.find_impacts(round, settings.time_step()) {
                break;
            }
            self.compress(lead);
            self.rebound(round + 1);
            self.any_bounced = true;
        }
        for (slot, &body) in plan.slot_bodies.iter().enumerate().filter(|&(slot, _)| self.rounds[slot] > 0) {
            bodies.states[body as usize].velocity = self.velocities[slot];
        }
    }

    /// Call with the solver's moves, by slot.
    pub fn correct(&self, displacements: &mut [Spatial]) {
        if self.any_bounced {
            displacements.iter_mut().zip(&self.lags).for_each(|(moved, &lag)| *moved = *moved + lag);
        }
    }

    /// Returns whether any of them is closing fast.
    fn find_candidates(&mut self, settings: &Settings, bodies: &Bodies, contacts: &Contacts, plan: &Plan) -> bool {
        self.candidates.clear();
        self.backings.clear();
        let mut closing = false;
        for (slots, entry) in plan.contacts() {
            let manifold = &contacts.manifolds[entry.id as usize];
            let [(a, frame_a), (b, frame_b)] = entry.bodies.map(|body| bodies.get(body));
            let parameters = manifold.parameters;
            let normal = manifold.world_normal(frame_a);
            let force: f32 = manifold.normal_forces.iter().sum();
            if force * frame_a.inverse_mass.max(frame_b.inverse_mass) > BACKING_LOAD {
                self.backings.extend([(slots[0], -normal), (slots[1], normal)]);
            }
            let sides = f32::from(frame_b.is_dynamic()) - f32::from(frame_a.is_dynamic());
            let unequal = sides == 0.0 && (a.mass / b.mass).max(b.mass / a.mass) > JOINTED_MASS_RATIO;
            if parameters.restitution == 0.0 || ((a.jointed || b.jointed) && (unequal || sides != 0.0)) {
                continue;
            }
            // Nothing presses two free bodies back together, so their slow bounces do no harm.
            let share = if sides == 0.0 { (1.0 - parameters.restitution.powi(2)).max(0.05) } else { 1.0 };
            let least_speed = MIN_BOUNCE_SPEED * share;
            let gravity = sides * normal.dot(settings.gravity.into());
            for point in manifold.world_points(frame_a, frame_b) {
                closing |= normal.dot(a.velocity.at(point.arms[0]) - b.velocity.at(point.arms[1])) > least_speed;
                self.candidates.push(Candidate { slots, point, parameters, gravity, least_speed });
            }
        }
        closing
    }

    fn load_bodies(&mut self, settings: &Settings, bodies: &Bodies, plan: &Plan) {
        let slots = || plan.slot_bodies.iter().map(|&body| (body != AT_REST).then(|| bodies.get(body)));
        self.inverse_masses.clear();
        self.inverse_masses
            .extend(slots().map(|body| body.map_or(InverseMass::ZERO, |body| InverseMass::of(body, settings, 0.0))));
        self.velocities.clear();
        self.velocities.extend(slots().map(|body| body.map_or(Spatial::ZERO, |(body, _)| body.velocity)));
        self.lags.clear();
        self.lags.resize(plan.slot_bodies.len(), Spatial::ZERO);
        self.rounds.clear();
        self.rounds.resize(plan.slot_bodies.len(), 0);
        // A body that is pressed against something is as heavy as that. Such blows are the solver's.
        self.backings.sort_unstable_by_key(|backing| backing.0);
        self.candidates.retain(|&Candidate { slots, point, .. }| {
            let is_backed = |slot: usize, blow: Vec3A| {
                let first = self.backings.partition_point(|backing| backing.0 < slot);
                let mut own = self.backings[first..].iter().take_while(|backing| backing.0 == slot);
                self.inverse_masses[slot].linear > 0.0 && own.any(|backing| backing.1.dot(blow) < -BACKING)
            };
            !is_backed(slots[0], -point.normal) && !is_backed(slots[1], point.normal)
        });
    }

    fn find_impacts(&mut self, round: usize, time_step: f32) -> bool {
        self.impacts.clear();
        for &candidate @ Candidate { slots, point, parameters, .. } in &self.candidates {
            if self.rounds[slots[0]].max(self.rounds[slots[1]]) == round {
                let row = BodyPair::new(slots, &self.inverse_masses).normal_row(&point, &parameters, 0.0, 0.0);
                let approach = -row.jv(&self.velocities);
                let separation = row.error + row.jv(&self.lags);
                if approach > candidate.least_speed && approach * time_step > separation {
                    self.impacts.push(Impact { candidate, row, time: (separation / approach).max(0.0) });
                }
            }
        }
        // The points of one pair land together, or the least tilt would grow with every bounce.
        for pair in self.impacts.chunk_by_mut(|a, b| a.row.slots == b.row.slots) {
            let first = pair.iter().map(|impact| impact.time).fold(f32::MAX, f32::min);
            pair.iter_mut().for_each(|impact| impact.time = first);
        }
        !self.impacts.is_empty()
    }

    /// Finds and applies the impulses that just stop the points, by projected Gauss-Seidel.
    fn compress(&mut self, lead: f32) {
        let mut fastest = 0.0_f32;
        for _ in 0..MAX_SWEEPS {
            let mut largest = 0.0_f32;
            for Impact { candidate, row, time } in &mut self.impacts {
                let rate = row.jv(&self.velocities) + candidate.gravity * (*time + lead);
                let delta = (-rate * row.effective_mass()).max(-row.accumulated_impulse);
                apply(row, delta, *time, [&mut self.velocities, &mut self.lags]);
                row.accumulated_impulse += delta;
                largest = largest.max(delta.abs() * row.inverse_effective_mass);
            }
            fastest = fastest.max(largest);
            if largest < TOLERANCE * fastest {
                break;
            }
        }
    }

    /// Applies the restitution, and then each pair's friction at its centre of pressure.
    fn rebound(&mut self, round: usize) {
        for Impact { candidate, row, time } in &self.impacts {
            let impulse = row.accumulated_impulse * candidate.parameters.restitution;
            apply(row, impulse, *time, [&mut self.velocities, &mut self.lags]);
            for slot in row.slots.into_iter().filter(|&slot| self.inverse_masses[slot].linear > 0.0) {
                self.rounds[slot] = round;
            }
        }
        for pair in self.impacts.chunk_by(|a, b| a.row.slots == b.row.slots) {
            let Candidate { slots, point, parameters, .. } = pair[0].candidate;
            let load: f32 = pair.iter().map(|impact| impact.row.accumulated_impulse).sum();
            let arm = |impact: &Impact, side: usize| {
                impact.candidate.point.arms[side] * (impact.row.accumulated_impulse / load)
            };
            let arms = [0, 1].map(|side| pair.iter().map(|impact| arm(impact, side)).sum());
            let [first, second] = [0, 1].map(|side| self.velocities[slots[side]].at(arms[side]));
            let slip = (second - first).reject_from_normalized(point.normal);
            if let Some(heading) = slip.try_normalize().filter(|_| slip.length() > LEAST_SLIP) {
                let factor = parameters.friction * (1.0 + parameters.restitution);
                let role = Role::Friction { first: 0, count: 1, factor };
                let bodies = BodyPair::new(slots, &self.inverse_masses);
                let row = bodies.row(role, jacobian(arms, heading, Vec3A::ZERO), 0.0, 0.0);
                let impulse = row.clamp(-slip.length() * row.effective_mass(), |_| load);
                apply(&row, impulse, pair[0].time, [&mut self.velocities, &mut self.lags]);
            }
        }
    }
}

/// Applies an impulse `time` seconds into the step.
fn apply(row: &Row, impulse: f32, time: f32, [velocities, lags]: [&mut [Spatial]; 2]) {
    row.apply(impulse, velocities);
    row.apply(-impulse * time, lags);
}
