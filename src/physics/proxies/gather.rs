//! Chooses the bodies that get a proxy.

use glam::{DVec3, Mat3A, Quat};

use super::{Proxies, Proxy, smooth_acceleration};
use crate::physics::body::Bodies;
use crate::physics::collision::{BroadPhase, Layer, Manifold};
use crate::physics::constraint::{BodyPair, Joints};
use crate::physics::dynamics::InverseMass;
use crate::physics::island::Plan;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::settings::Settings;
use crate::physics::solver::Solvers;

/// Bodies that matter cannot touch are included up to this many links from one that it can...
const SUPPORT_DEPTH: usize = 4;
/// ...and up to this many. The rest hear of a push from the rigid solver, a step later.
const MAX_SUPPORTERS: usize = 256;

/// The rigid world, once it has been solved.
pub(crate) struct Rigid<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub broad_phase: &'a BroadPhase,
    pub manifolds: &'a [Manifold],
    pub joints: &'a Joints,
    pub plan: &'a Plan,
    pub solvers: &'a Solvers,
}

impl Rigid<'_> {
    fn is_dynamic(&self, body: u32) -> bool {
        self.bodies.frames.get(body as usize).is_some_and(|frame| frame.is_dynamic())
    }
}

const IMMOVABLE: Proxy = Proxy {
    body: u32::MAX,
    inertia: InverseMass::ZERO,
    start: (DVec3::ZERO, Quat::IDENTITY),
    moved: Spatial::ZERO,
    planned: Spatial::ZERO,
    acceleration: Spatial::ZERO,
    swing: 0.0,
    felt: Spatial::ZERO,
    slot: None,
    velocities: [Spatial::ZERO; 2],
    displacement: Spatial::ZERO,
    is_moved: false,
};

impl Proxies {
    /// Makes a proxy for each collidable body that may enter a region of the world, and for each of `tied`.
    pub fn gather(&mut self, rigid: &Rigid, regions: &[Aabb], tied: impl Iterator<Item = u32>) {
        self.list.drain(..).skip(1).for_each(|proxy| self.places[proxy.body as usize] = 0);
        self.places.resize(rigid.bodies.frames.len(), 0);
        self.list.push(IMMOVABLE);
        (self.time_step, self.gravity) = (rigid.settings.time_step(), 1.01 * rigid.settings.gravity.length());
        tied.for_each(|body| self.add(rigid, body));
        self.add_within(rigid, regions, 0.0);
        // A fast body may carry matter out of its region, to other bodies.
        let furthest = self.list.iter().map(|proxy| proxy.travel(&proxy.displacement)).fold(0.0, f32::max);
        if furthest > 0.0 {
            self.add_within(rigid, regions, furthest.min(10.0));
        }

        let batch_of = |slot: u32| rigid.plan.batch_starts.partition_point(|&start| start <= slot) - 1;
        let mut batches: Vec<_> = self.list.iter().filter_map(|proxy| proxy.slot.map(batch_of)).collect();
        batches.sort_unstable();
        batches.dedup();
        self.add_supporters(rigid, &batches);
        self.supports.clear();
        for batch in batches {
            for entry in rigid.plan.batch(batch).constraints() {
                let place = |body: u32| if rigid.is_dynamic(body) { self.of_body(body) } else { Some(0) };
                if let [Some(a), Some(b)] = entry.bodies.map(place)
                    && a + b > 0
                {
                    let slots = entry.slots.map(|slot| (rigid.plan.batch_starts[batch] + slot) as usize);
                    let pair = BodyPair { slots: [a, b], inverse_masses: [a, b].map(|place| self.list[place].inertia) };
                    self.supports.add(rigid, entry, slots, pair);
                }
            }
        }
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
        let limit = self.list.len() + MAX_SUPPORTERS;
        for _ in 0..SUPPORT_DEPTH {
            let known = self.list.len();
            for entry in batches.iter().flat_map(|&batch| rigid.plan.batch(batch).constraints()) {
                let is_known =
                    |body: u32| self.of_body(body).is_some_and(|place| place < known && self.list[place].is_dynamic());
                if entry.bodies.into_iter().any(is_known) && self.list.len() < limit {
                    entry
                        .bodies
                        .into_iter()
                        .filter(|&body| rigid.is_dynamic(body))
                        .for_each(|body| self.add(rigid, body));
                }
            }
            if [known, limit].contains(&self.list.len()) {
                return;
            }
        }
    }

    fn add(&mut self, rigid: &Rigid, index: u32) {
        if self.of_body(index).is_some() {
            return;
        }
        let ((body, frame), time_step) = (rigid.bodies.get(index), self.time_step);
        let rank = rigid.bodies.awake.binary_search(&index).ok().filter(|_| frame.is_dynamic());
        let mut proxy = Proxy {
            body: index,
            inertia: InverseMass::of((body, frame), rigid.settings, 0.0),
            start: (frame.center, frame.rotation),
            swing: frame.radius - body.collider.convex_radius(),
            slot: rank.map(|rank| rigid.plan.slots[rank]),
            velocities: [body.velocity; 2],
            displacement: body.velocity * time_step,
            ..IMMOVABLE
        };
        if let Some(slot) = proxy.slot {
            (proxy.velocities[1], proxy.displacement) =
                (rigid.solvers.velocities[slot as usize], rigid.solvers.displacements[slot as usize]);
            // Each solver overshoots a falling body's path in its own way. Left in, that would
            // show as a steady velocity in a body that matter holds still.
            let excess = proxy.displacement - (proxy.velocities[0] + proxy.velocities[1]) * (0.5 * time_step);
            let most = smooth_acceleration(&proxy, time_step, self.gravity) * (0.5 * time_step * time_step);
            let linear = excess.linear().clamp_length_max(most.linear().length());
            proxy.displacement =
                proxy.displacement - Spatial::new(linear, excess.angular().clamp_length_max(most.angular().length()));
        }
        self.places[index as usize] = self.list.len() as u32;
        self.list.push(proxy);
    }
}
