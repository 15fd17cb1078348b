//! Chooses the bodies that are coupled to matter in a step.

use glam::{DVec3, Mat3A, Quat, Vec3, Vec3A};

use super::Rigid;
use super::coupling::{CoupledBody, Coupling};
use super::linkages::{End, Law, Linkage};
use crate::physics::collision::Layer;
use crate::physics::constraint::{BodyPair, JointLayout};
use crate::physics::dynamics::InverseMass;
use crate::physics::math::{Aabb, Spatial};

/// Bodies that matter cannot touch are included up to this many links from one that it can...
const SUPPORT_DEPTH: usize = 4;
/// ...and up to this many. The rest hear of a push from the rigid solver, a step later.
const MAX_SUPPORTERS: usize = 256;
/// A fast body may carry matter out of its region to other bodies, which are looked for up to this many metres off.
const MAX_CARRY: f32 = 10.0;

const IMMOVABLE: CoupledBody = CoupledBody {
    index: u32::MAX,
    inverse_mass: InverseMass::ZERO,
    start: (DVec3::ZERO, Quat::IDENTITY),
    bounds: Aabb::EMPTY,
    moved: Spatial::ZERO,
    planned: Spatial::ZERO,
    acceleration: Spatial::ZERO,
    radius: 0.0,
    swing: 0.0,
    pushed: Spatial::ZERO,
    slot: None,
    velocities: [Spatial::ZERO; 2],
    displacement: Spatial::ZERO,
    is_moved: false,
    is_sprung: false,
    is_leant_on: false,
    surface_velocity: Vec3A::ZERO,
};

impl Coupling {
    /// Couples no body.
    pub fn release(&mut self) {
        self.bodies.drain(..).skip(1).for_each(|coupled| self.places[coupled.index as usize] = 0);
    }

    /// Couples each collidable body that may enter a region of the world, and each of `attached`.
    pub fn gather(&mut self, rigid: &Rigid, regions: &[Aabb], attached: impl Iterator<Item = u32>) {
        self.release();
        self.places.resize(rigid.bodies.frames.len(), 0);
        self.bodies.push(IMMOVABLE);
        self.time_step = rigid.settings.time_step();
        self.gravity = 1.01 * rigid.settings.gravity.length();
        attached.for_each(|body| self.add(rigid, body));
        self.add_within(rigid, regions, 0.0);
        let furthest = self.bodies.iter().map(|coupled| coupled.travel(&coupled.displacement)).fold(0.0, f32::max);
        if furthest > 0.0 {
            self.add_within(rigid, regions, furthest.min(MAX_CARRY));
        }

        let batch_of = |slot: u32| rigid.plan.batch_starts.partition_point(|&start| start <= slot) - 1;
        let mut batches: Vec<_> = self.bodies.iter().filter_map(|coupled| coupled.slot.map(batch_of)).collect();
        batches.sort_unstable();
        batches.dedup();
        self.add_supporters(rigid, &batches);
        self.supports.clear();
        for batch in batches {
            for entry in rigid.plan.batch(batch).constraints() {
                let place = |body: u32| if rigid.bodies.is_dynamic(body) { self.place_of(body) } else { Some(0) };
                if entry.layout() == Some(JointLayout::Transmission) {
                    self.add_transmission(rigid, entry.id);
                } else if let [Some(a), Some(b)] = entry.bodies.map(place)
                    && a + b > 0
                {
                    let slots = entry.slots.map(|slot| (rigid.plan.batch_starts[batch] + slot) as usize);
                    let pair =
                        BodyPair { slots: [a, b], inverse_masses: [a, b].map(|place| self.bodies[place].inverse_mass) };
                    self.supports.add(rigid, entry, slots, pair);
                }
            }
        }
        self.supports.find_sprung(self.bodies.len()).for_each(|place| self.bodies[place].is_sprung = true);
    }

    /// It is left to the rigid solver unless all of its dynamic bodies are coupled.
    fn add_transmission(&mut self, rigid: &Rigid, id: u32) {
        let Some(transmission) = rigid.joints.transmission(id) else { return };
        let (mut ends, mut opening) = (Vec::new(), 0.0);
        for side in &transmission.sides {
            for (body, unit) in side.bodies.into_iter().zip(side.jacobian(rigid.bodies, [Spatial::ZERO; 2])) {
                let place = if rigid.bodies.is_dynamic(body) { self.place_of(body) } else { Some(0) };
                let Some(place) = place else { return };
                let (coupled, jacobian) = (&self.bodies[place], unit * side.weight);
                opening += jacobian.dot(&coupled.displacement);
                ends.push(End { place, jacobian, response: coupled.inverse_mass.times(jacobian) });
            }
        }
        self.supports.add_transmission(rigid, transmission, ends, opening);
    }

    /// Adds a body that has no shape and cannot turn, after all the others. Returns its place.
    /// Its set is seen at its mean velocity, so it has what gravity adds about that: `fall` over the step.
    pub fn add_carrier(&mut self, mass: f32, fall: Vec3A) -> u32 {
        self.bodies.push(CoupledBody {
            inverse_mass: InverseMass { linear: Vec3A::splat(mass.recip()), ..InverseMass::ZERO },
            velocities: [-0.5, 0.5].map(|share| Spatial::new(fall * share, Vec3A::ZERO)),
            ..IMMOVABLE
        });
        self.bodies.len() as u32 - 1
    }

    /// Adds a body that has no shape and can only turn about x, at a rate from `least_pace − 1` to 0. Returns its place.
    pub fn add_brake(&mut self, inertia: f32, radius: f32, least_pace: f32) -> u32 {
        let inverse_mass = InverseMass { angular: Mat3A::from_diagonal(Vec3::X / inertia), ..InverseMass::ZERO };
        let place = self.bodies.len();
        self.bodies.push(CoupledBody { inverse_mass, radius, ..IMMOVABLE });
        for (sign, rate) in [(1.0, 1.0 - least_pace), (-1.0, 0.0)] {
            let jacobian = Spatial::new(Vec3A::ZERO, Vec3A::X * sign);
            let end = End { place, jacobian, response: inverse_mass.times(jacobian) };
            self.supports.linkages.push(Linkage::new(Law::Ratchet { rate }, [end]));
        }
        place as u32
    }

    /// The place of the first carrier or brake.
    pub fn shaped_count(&self) -> usize {
        1 + self.bodies[1..].partition_point(|body| body.index != IMMOVABLE.index)
    }

    pub fn remove_carriers(&mut self) {
        self.bodies.truncate(self.shaped_count());
        self.supports.linkages.retain(|linkage| !matches!(linkage.law, Law::Ratchet { .. }));
    }

    fn add_within(&mut self, rigid: &Rigid, regions: &[Aabb], padding: f32) {
        for (region, layer) in regions.iter().flat_map(|region| Layer::BOTH.map(|layer| (region, layer))) {
            rigid.broad_phase.query(layer, &region.padded(padding), |body| {
                if rigid.bodies.get(body).0.collidable {
                    self.add(rigid, body);
                }
            });
        }
    }

    fn add_supporters(&mut self, rigid: &Rigid, batches: &[usize]) {
        let limit = self.bodies.len() + MAX_SUPPORTERS;
        for _ in 0..SUPPORT_DEPTH {
            let known = self.bodies.len();
            for entry in batches.iter().flat_map(|&batch| rigid.plan.batch(batch).constraints()) {
                let is_known = |body: u32| {
                    self.place_of(body).is_some_and(|place| place < known && self.bodies[place].is_dynamic())
                };
                if entry.bodies.into_iter().any(is_known) && self.bodies.len() < limit {
                    let dynamic = entry.bodies.into_iter().filter(|&body| rigid.bodies.is_dynamic(body));
                    dynamic.for_each(|body| self.add(rigid, body));
                }
            }
            if [known, limit].contains(&self.bodies.len()) {
                return;
            }
        }
    }

    fn add(&mut self, rigid: &Rigid, index: u32) {
        if self.place_of(index).is_some() {
            return;
        }
        let (body, frame) = rigid.bodies.get(index);
        let time_step = self.time_step;
        let rank = rigid.bodies.awake.binary_search(&index).ok().filter(|_| frame.is_dynamic());
        let mut coupled = CoupledBody {
            index,
            inverse_mass: InverseMass::of((body, frame), rigid.settings, 0.0),
            start: (frame.center, frame.rotation),
            surface_velocity: body.surface_velocity(frame),
            bounds: Aabb::around(Vec3A::ZERO, Vec3A::splat(frame.radius)).placed_at(frame.center),
            radius: frame.radius,
            swing: frame.radius - body.collider.convex_radius(),
            slot: rank.map(|rank| rigid.plan.slots[rank]),
            velocities: [body.velocity; 2],
            displacement: body.velocity * time_step,
            ..IMMOVABLE
        };
        if let Some(slot) = coupled.slot {
            coupled.velocities[1] = rigid.solvers.velocities[slot as usize];
            coupled.displacement = rigid.solvers.displacements[slot as usize];
        }
        if coupled.slot.is_some() && !rigid.settings.is_second_order() {
            // A first-order solver overshoots a falling body's path. Left in, that would
            // show as a steady velocity in a body that matter holds still.
            let excess = coupled.displacement - (coupled.velocities[0] + coupled.velocities[1]) * (0.5 * time_step);
            let most = coupled.smooth_acceleration(time_step, self.gravity) * (0.5 * time_step * time_step);
            let linear = excess.linear().clamp_length_max(most.linear().length());
            let angular = excess.angular().clamp_length_max(most.angular().length());
            coupled.displacement = coupled.displacement - Spatial::new(linear, angular);
        }
        self.places[index as usize] = self.bodies.len() as u32;
        self.bodies.push(coupled);
    }
}
