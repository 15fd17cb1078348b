//! Bounces that pass through touching bodies, after Smith and others' "Reflections on Simultaneous Impact".
//!
//! A solver that takes all contacts at once sends a struck row of balls off together. Here only the points
//! that are closing bounce. That may set others closing, and they bounce in the next round. Each round
//! finds the impulses that would just stop its points and applies `1 + restitution` times them, which
//! keeps the energy exactly when the restitution is 1.

use glam::{Mat3A, Vec3A};

use crate::physics::body::Bodies;
use crate::physics::collision::{Contacts, PlacedPoint};
use crate::physics::constraint::MIN_BOUNCE_SPEED;
use crate::physics::dynamics::InverseMass;
use crate::physics::island::{AT_REST, Plan};
use crate::physics::math::Spatial;
use crate::physics::settings::Settings;

/// Enough for a row of this many balls. Whatever is still closing is left to the solver.
const MAX_ROUNDS: usize = 64;
const MAX_SWEEPS: usize = 100;
/// A round's impulses are found to this share of the fastest approach.
const TOLERANCE: f32 = 1e-6;
/// A contact backs a body against a blow if their normals' dot product is above this.
const BACKING: f32 = 0.3;
/// It must also carry this load, in m/s². Balls that hang side by side do not.
const BACKING_LOAD: f32 = 3.0;
/// Joints are ignored here, which is fair only if the masses are within this ratio.
const JOINTED_MASS_RATIO: f32 = 4.0;

#[derive(Clone, Copy)]
struct Mover {
    inertia: InverseMass,
    velocity: Spatial,
    /// What to add to its move, because it had its earlier velocities for part of the step.
    lag: Spatial,
    /// The last round that changed it.
    round: usize,
}

#[derive(Clone, Copy)]
struct Point {
    slots: [usize; 2],
    place: PlacedPoint,
    friction: f32,
    restitution: f32,
    /// Gravity along the normal, against an obstacle.
    pull: f32,
    least_speed: f32,
}

/// A point that bounces in this round.
struct Strike {
    point: Point,
    time: f32,
    mass: f32,
    impulse: f32,
}

#[derive(Default)]
pub(crate) struct Impacts {
    /// By slot.
    movers: Vec<Mover>,
    points: Vec<Point>,
    /// A slot, and the direction in which a loaded contact pushes it; sorted.
    backings: Vec<(usize, Vec3A)>,
    strikes: Vec<Strike>,
    struck: bool,
}

impl Impacts {
    /// Gives the bodies their velocities after this step's bounces.
    pub fn resolve(&mut self, settings: &Settings, bodies: &mut Bodies, contacts: &Contacts, plan: &Plan) {
        // The solver's velocities lag its positions by half a substep.
        let lead = 0.5 * settings.time_step() / settings.effective_substeps() as f32;
        self.struck = false;
        if bodies.bouncy == 0 || !self.collect(settings, bodies, contacts, plan) {
            return;
        }
        for round in 0..MAX_ROUNDS {
            if !self.find_strikes(round, settings.time_step()) {
                break;
            }
            self.compress(lead);
            self.rebound(round + 1);
            self.struck = true;
        }
        for (mover, &body) in self.movers.iter().zip(&plan.slot_bodies).filter(|(mover, _)| mover.round > 0) {
            bodies.states[body as usize].velocity = mover.velocity;
        }
    }

    /// Call with the solver's moves, by slot.
    pub fn correct(&self, displacements: &mut [Spatial]) {
        if self.struck {
            displacements.iter_mut().zip(&self.movers).for_each(|(moved, mover)| *moved = *moved + mover.lag);
        }
    }

    /// Returns whether any bouncy point is closing fast.
    fn collect(&mut self, settings: &Settings, bodies: &Bodies, contacts: &Contacts, plan: &Plan) -> bool {
        self.points.clear();
        self.backings.clear();
        let mut closing = false;
        for (slots, entry) in plan.contacts() {
            let manifold = &contacts.manifolds[entry.id as usize];
            let [(a, frame_a), (b, frame_b)] = entry.bodies.map(|body| bodies.get(body));
            let [friction, restitution, ..] = manifold.material;
            let sides = f32::from(frame_b.is_dynamic()) - f32::from(frame_a.is_dynamic());
            let mut places = manifold.placed(frame_a, frame_b).peekable();
            if let Some(place) = places.peek().filter(|_| {
                manifold.normal_forces.iter().sum::<f32>() * frame_a.inverse_mass.max(frame_b.inverse_mass)
                    > BACKING_LOAD
            }) {
                self.backings.extend([(slots[0], -place.normal), (slots[1], place.normal)]);
            }
            let unequal = sides == 0.0 && (a.mass / b.mass).max(b.mass / a.mass) > JOINTED_MASS_RATIO;
            if restitution == 0.0 || ((a.jointed || b.jointed) && (unequal || sides != 0.0)) {
                continue;
            }
            // Nothing presses two free bodies back together, so their slow bounces do no harm.
            let least_speed =
                MIN_BOUNCE_SPEED * if sides == 0.0 { (1.0 - restitution * restitution).max(0.05) } else { 1.0 };
            for place in places {
                closing |= place.normal.dot(a.velocity.at(place.arms[0]) - b.velocity.at(place.arms[1])) > least_speed;
                let pull = sides * place.normal.dot(settings.gravity.into());
                self.points.push(Point { slots, place, friction, restitution, pull, least_speed });
            }
        }
        if closing {
            self.load_movers(settings, bodies, plan);
        }
        closing
    }

    fn load_movers(&mut self, settings: &Settings, bodies: &Bodies, plan: &Plan) {
        self.movers.clear();
        self.movers.extend(plan.slot_bodies.iter().map(|&body| {
            let still =
                Mover { inertia: InverseMass::IMMOVABLE, velocity: Spatial::ZERO, lag: Spatial::ZERO, round: 0 };
            let Some((body, frame)) = (body != AT_REST).then(|| bodies.get(body)) else { return still };
            let inverse_tensor = if settings.rotation { body.inverse_inertia(frame, 0.0) } else { Mat3A::ZERO };
            Mover {
                inertia: InverseMass { inverse_mass: frame.inverse_mass, inverse_tensor },
                velocity: body.velocity,
                ..still
            }
        }));
        // A body that is pressed against something is as heavy as that. Such blows are the solver's.
        self.backings.sort_unstable_by_key(|backing| backing.0);
        self.points.retain(|point| {
            let is_backed = |slot: usize, blow: Vec3A| {
                let own = self.backings[self.backings.partition_point(|backing| backing.0 < slot)..]
                    .iter()
                    .take_while(|backing| backing.0 == slot);
                self.movers[slot].inertia.inverse_mass > 0.0 && { own }.any(|backing| backing.1.dot(blow) < -BACKING)
            };
            !is_backed(point.slots[0], -point.place.normal) && !is_backed(point.slots[1], point.place.normal)
        });
    }

    fn find_strikes(&mut self, round: usize, time_step: f32) -> bool {
        self.strikes.clear();
        for point in &self.points {
            let [a, b] = point.slots.map(|slot| &self.movers[slot]);
            let PlacedPoint { normal, arms, gap } = point.place;
            if a.round.max(b.round) != round {
                continue;
            }
            let approach = -normal.dot(relative(&self.movers, point));
            let gap = gap + normal.dot(b.lag.at(arms[1]) - a.lag.at(arms[0]));
            if approach > point.least_speed && approach * time_step > gap {
                let time = (gap / approach).max(0.0);
                self.strikes.push(Strike {
                    point: *point,
                    time,
                    mass: mass_along(&self.movers, point, normal),
                    impulse: 0.0,
                });
            }
        }
        // The points of one pair land together, or the least tilt would grow with every bounce.
        for pair in self.strikes.chunk_by_mut(|a, b| a.point.slots == b.point.slots) {
            let first = pair.iter().map(|strike| strike.time).fold(f32::MAX, f32::min);
            pair.iter_mut().for_each(|strike| strike.time = first);
        }
        !self.strikes.is_empty()
    }

    /// Finds and applies the impulses that just stop the strikes.
    fn compress(&mut self, lead: f32) {
        let mut fastest = 0.0_f32;
        for _ in 0..MAX_SWEEPS {
            let mut largest = 0.0_f32;
            for Strike { point, time, mass, impulse } in &mut self.strikes {
                let opening = point.place.normal.dot(relative(&self.movers, point)) + point.pull * (*time + lead);
                let change = (-opening * *mass).max(-*impulse);
                apply(&mut self.movers, point, point.place.normal * change, *time);
                (*impulse, largest) = (*impulse + change, largest.max(change.abs() / *mass));
            }
            fastest = fastest.max(largest);
            if largest < TOLERANCE * fastest {
                break;
            }
        }
    }

    /// Applies friction while the points are pressed, and then the restitution.
    fn rebound(&mut self, round: usize) {
        for Strike { point, time, impulse, .. } in &self.strikes {
            apply(&mut self.movers, point, point.place.normal * (impulse * point.restitution), *time);
            for slot in point.slots {
                let mover = &mut self.movers[slot];
                mover.round = if mover.inertia.inverse_mass > 0.0 { round } else { 0 };
            }
        }
        for pair in self.strikes.chunk_by(|a, b| a.point.slots == b.point.slots) {
            let mut point = pair[0].point;
            let load = pair.iter().map(|strike| strike.impulse).sum::<f32>();
            point.place.arms = [0, 1]
                .map(|side| pair.iter().map(|strike| strike.point.place.arms[side] * (strike.impulse / load)).sum());
            let slip = relative(&self.movers, &point).reject_from_normalized(point.place.normal);
            if let Some(heading) = slip.try_normalize().filter(|_| slip.length() > 1e-3) {
                let stop = slip.length() * mass_along(&self.movers, &point, heading);
                apply(
                    &mut self.movers,
                    &point,
                    -heading * stop.min(point.friction * (1.0 + point.restitution) * load),
                    pair[0].time,
                );
            }
        }
    }
}

fn relative(movers: &[Mover], Point { slots, place, .. }: &Point) -> Vec3A {
    movers[slots[1]].velocity.at(place.arms[1]) - movers[slots[0]].velocity.at(place.arms[0])
}

fn mass_along(movers: &[Mover], Point { slots, place, .. }: &Point, direction: Vec3A) -> f32 {
    let mobility = |side: usize| {
        movers[slots[side]]
            .inertia
            .response(place.arms[side], direction, Vec3A::ZERO)
            .at(place.arms[side])
            .dot(direction)
    };
    (mobility(0) + mobility(1)).recip()
}

/// An impulse on the second body, `time` seconds into the step.
fn apply(movers: &mut [Mover], Point { slots, place, .. }: &Point, impulse: Vec3A, time: f32) {
    for (side, impulse) in [-impulse, impulse].into_iter().enumerate() {
        let mover = &mut movers[slots[side]];
        let change = mover.inertia.response(place.arms[side], impulse, Vec3A::ZERO);
        (mover.velocity, mover.lag) = (mover.velocity + change, mover.lag - change * time);
    }
}
