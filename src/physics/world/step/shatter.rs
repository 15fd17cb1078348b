//! The stage that shatters what is struck too hard. The step is then solved again, so a ball goes on through a window.
//!
//! The energy of a blow is that of the changes of velocity that end it, by Carnot's theorem. The solver has just found
//! how the two bodies share those, so a glass that an anvil pins to the floor takes all of the anvil's energy.
//!
//! ```text
//! E = ½ u² Σ sᵢ² / wᵢ                   u   the speed of approach      sᵢ   each body's share of the change
//! P = μ u (1 − √(1 − 2 W / (μ u²)))     wᵢ  its inverse mass there     μ = 1 / Σ w
//! ```
//!
//! A body bears the impulse `P` as a whole before it gives way, which takes its breaking energy `W` from the pair.

use glam::{DVec3, Vec3A};

use crate::physics::collision::{Manifold, WorldPoint};
use crate::physics::dynamics::InverseMass;
use crate::physics::fracture::shard_count;
use crate::physics::math::{Portable, Spatial};
use crate::physics::world::World;

/// A pair that lost less than this share of its approach only grazed, or will meet in the next step. A solver
/// may stop one that would fall short by a little, so the same share of its gap is allowed.
const LEAST_CHANGE: f32 = 0.1;

#[derive(Clone, Copy)]
struct Blow {
    bodies: [u32; 2],
    /// Where it falls. The normal is from the first body to the second.
    normal: Vec3A,
    arms: [Vec3A; 2],
    approach: f32,
    energy: f32,
}

impl World {
    /// Call once the step has been solved. Returns whether anything was changed.
    pub(super) fn shatter_struck_bodies(&mut self) -> bool {
        if self.bodies.brittle.is_empty() || self.is_full_of_pieces() {
            return false;
        }
        let mut struck = Vec::new();
        self.contacts.for_each_awake(0, 1, |index, edge| {
            let limits =
                edge.bodies.map(|body| self.bodies.get(body).0.traits().breaking_energy.unwrap_or(f32::INFINITY));
            let least = limits[0].min(limits[1]);
            if least.is_finite()
                && let Some(blow) = self.blow(&self.contacts.manifolds[index as usize], edge.bodies, least)
            {
                struck.extend((0..2).filter(|&side| blow.energy > limits[side]).map(|side| (side, blow, limits[side])));
            }
        });
        if struck.is_empty() {
            return false;
        }
        struck.sort_by(|(a, one, _), (b, other, _)| {
            one.bodies[*a].cmp(&other.bodies[*b]).then(other.energy.order(&one.energy))
        });
        struck.dedup_by_key(|(side, blow, _)| blow.bodies[*side]);
        self.overloads.relieve(&mut self.joints.states, &mut self.contacts.manifolds);
        // One body may strike several, and has less for each after the first.
        let bear = |(side, blow, limit): (usize, Blow, f32)| {
            let energy = blow.energy * (self.approach(&blow) / blow.approach).min(1.0).squared();
            (energy > limit).then(|| (side, Blow { energy, ..blow }, limit, self.bear(&blow, limit)))
        };
        for (side, blow, limit, energy) in Vec::from_iter(struck.into_iter().filter_map(bear)) {
            let (body, frame) = self.bodies.get(blow.bodies[side]);
            let point: DVec3 = frame.center + blow.arms[side].as_dvec3();
            self.break_up(blow.bodies[side], point, shard_count(body.traits().fracture, blow.energy / limit), energy);
        }
        true
    }

    /// The blow of a contact in this step, if it could have more energy than `least`.
    fn blow(&self, manifold: &Manifold, bodies: [u32; 2], least: f32) -> Option<Blow> {
        let [(a, frame_a), (b, frame_b)] = bodies.map(|body| self.bodies.get(body));
        let ends = [(a, frame_a), (b, frame_b)];
        let time_step = self.settings.time_step();
        let [fall_a, fall_b] =
            ends.map(|(body, frame)| if frame.is_dynamic() { body.gravity(&self.settings) } else { Vec3A::ZERO });
        let heaviest =
            ends.iter().filter(|(_, frame)| frame.is_dynamic()).map(|(body, _)| body.mass).fold(0.0, f32::max);
        let turning: f32 = ends.iter().map(|(body, frame)| body.velocity.angular().length() * frame.radius).sum();
        let fastest = a.velocity.linear().distance(b.velocity.linear()) + turning + fall_a.distance(fall_b) * time_step;
        if 0.5 * heaviest * fastest * fastest <= least {
            return None;
        }

        let normal = manifold.world_normal(frame_a);
        let closing = |arms: [Vec3A; 2]| normal.dot(a.velocity.at(arms[0]) - b.velocity.at(arms[1]));
        let pull = normal.dot(fall_a - fall_b);
        let arrives = |point: &WorldPoint| {
            let travel = (closing(point.arms) + 0.5 * pull * time_step) * time_step;
            (1.0 - LEAST_CHANGE) * point.separation < travel && closing(point.arms) > 0.0
        };
        let points: Vec<_> = manifold.world_points(frame_a, frame_b).filter(arrives).collect();
        let separation = points.iter().map(|point| point.separation.max(0.0)).reduce(f32::min)?;
        let arms = [0, 1].map(|side| {
            let back = |point: &WorldPoint| if side == 0 { normal * point.separation } else { Vec3A::ZERO };
            points.iter().map(|point| point.arms[side] - back(point)).sum::<Vec3A>() / points.len() as f32
        });
        let approach = closing(arms);

        let changes = [0, 1].map(|side| {
            let slot = self.plan.slot_of(bodies[side], &self.bodies).filter(|_| ends[side].1.is_dynamic());
            let change = slot.map_or(Spatial::ZERO, |slot| self.solvers.0.velocities[slot] - ends[side].0.velocity);
            (change.at(arms[side]).dot(normal) * [-1.0, 1.0][side]).max(0.0)
        });
        let total = changes[0] + changes[1];
        let inverse_masses = self.inverse_masses_at(bodies, arms, normal);
        let mass = |side: usize| {
            if changes[side] > 0.0 { (changes[side] / total).squared() / inverse_masses[side] } else { 0.0 }
        };
        let energy = 0.5 * (mass(0) + mass(1)) * (approach * approach + 2.0 * pull * separation);
        (total > LEAST_CHANGE * approach && energy.is_finite()).then_some(Blow {
            bodies,
            normal,
            arms,
            approach,
            energy,
        })
    }

    fn inverse_masses_at(&self, bodies: [u32; 2], arms: [Vec3A; 2], normal: Vec3A) -> [f32; 2] {
        let of = |side: usize| InverseMass::of(self.bodies.get(bodies[side]), &self.settings, 0.0);
        [0, 1].map(|side| of(side).response(arms[side], normal).at(arms[side]).dot(normal))
    }

    fn approach(&self, &Blow { bodies, normal, arms, .. }: &Blow) -> f32 {
        let [a, b] = [0, 1].map(|side| self.bodies.get(bodies[side]).0.velocity.at(arms[side]));
        normal.dot(a - b).max(0.0)
    }

    /// Gives a pair the impulse that takes up to `energy` from it. Returns what that took.
    fn bear(&mut self, blow @ &Blow { bodies, normal, arms, .. }: &Blow, energy: f32) -> f32 {
        let (approach, mass) =
            (self.approach(blow), self.inverse_masses_at(bodies, arms, normal).iter().sum::<f32>().recip());
        let taken = energy.min(0.5 * mass * approach * approach);
        let impulse = mass * (approach - (approach * approach - 2.0 * taken / mass).max(0.0).sqrt());
        for ((index, arm), sign) in bodies.into_iter().zip(arms).zip([-1.0, 1.0]) {
            let point = self.bodies.get(index).1.center + arm.as_dvec3();
            if self.bodies.is_dynamic(index) {
                _ = self.apply_impulse(self.bodies.id(index), (normal * (sign * impulse)).into(), point);
            }
        }
        taken
    }
}
