//! Particles that ignore each other. Each flies through a whole step by velocity Verlet, and bounces off what it meets.
//!
//! ```text
//! Δvₙ = (1 + e) u,   |Δvₜ| ≤ μ Δvₙ     u  the closing speed   e  the restitution   μ  the friction
//! ```

use glam::Vec3A;

use super::forces::{on_ball, sample};
use super::loose::LooseModel;
use crate::physics::collision::nearest_in_triangle;
use crate::physics::math::{Aabb, Portable};
use crate::physics::parallel::{Chunks, Shared};
use crate::physics::particles::contacts::{NearbyBody, NearbySurface, Neighbourhood};
use crate::physics::particles::{Collider, Coupling, Environment, Motion, POINTS_PER_TASK, ParticleSet, Point};
use crate::physics::particles::{blend, corners, face_normal, sweep, within_speed_limit};

/// After this many bounces in a step, a particle rides on what it last struck until the next.
const MAX_BOUNCES: usize = 4;
/// Slower impacts, in m/s, do not bounce, so that a particle comes to rest.
const MIN_BOUNCE_SPEED: f32 = 0.5;
/// A particle found inside something leaves at this speed, in m/s, and gains no velocity by it.
const PARTING_SPEED: f32 = 1.0;
/// A particle has hit a body once it is within this share of its radius.
const TOLERANCE: f32 = 0.02;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Body(u32),
    /// A set, one of its triangles, and the barycentric weights of the spot.
    Surface(usize, [u32; 3], Vec3A),
}

#[derive(Clone, Copy)]
struct Hit {
    target: Target,
    /// The share of the path that comes before it.
    share: f32,
    normal: Vec3A,
    /// How deep the particle already was: negative if it was clear.
    depth: f32,
}

/// An impulse that a particle gave to something that can move.
struct Impact {
    target: Target,
    position: Vec3A,
    impulse: Vec3A,
    /// The particle's velocity before, along the impulse.
    speed: f32,
}

struct Flight<'a> {
    loose: &'a LooseModel,
    time_step: f32,
    nearby: &'a Neighbourhood<'a>,
    /// Each nearby body at the end of the step.
    ends: Vec<Collider<'a>>,
    coupling: &'a Coupling,
    sets: &'a [ParticleSet],
    motions: &'a [Motion],
}

/// Takes the particles of the set `own` through the step. The coupling's pass has one substep.
pub(super) fn fly(
    (own, loose): (usize, &LooseModel),
    sets: &mut [ParticleSet],
    motions: &[Motion],
    nearby: &Neighbourhood,
    coupling: &mut Coupling,
    env: &Environment,
) {
    let mut points = std::mem::take(&mut sets[own].points);
    let mut velocities = std::mem::take(&mut sets[own].velocities);
    let gravity = Vec3A::from(env.settings.gravity);
    let time_step = env.settings.time_step();
    let end = |&NearbyBody { place, .. }: &NearbyBody| {
        coupling.bodies[place].collider(env.bodies, sets[own].origin, &coupling.predicted_move(place))
    };
    let ends = nearby.bodies.iter().map(end).collect();
    let flight = Flight { loose, time_step, nearby, ends, coupling, sets, motions };
    let mut impacts: Vec<Vec<Impact>> = (0..points.len().div_ceil(POINTS_PER_TASK)).map(|_| Vec::new()).collect();
    let runs = (Chunks::new(&mut points, POINTS_PER_TASK), Chunks::new(&mut velocities, POINTS_PER_TASK));
    env.pool.run((runs, Shared::new(&mut impacts)), |(((_, points), (_, velocities)), impacts)| {
        for (point, velocity) in points.iter_mut().zip(velocities) {
            let fields = sample(&sets[own], point.position(), *velocity, env);
            let half = on_ball(&loose.def, *velocity, &fields, gravity, time_step) * (0.5 * time_step);
            let (position, after) = flight.follow(point.position(), *velocity + half, half, impacts);
            *point = Point::new(position, point.inverse_mass());
            *velocity = within_speed_limit(after);
        }
    });
    (sets[own].points, sets[own].velocities) = (points, velocities);
    impacts.into_iter().flatten().for_each(|impact| impact.apply(nearby, sets, coupling));
}

impl Impact {
    /// Each was found as if it were alone. None may give its target more than an elastic bounce could.
    fn apply(self, nearby: &Neighbourhood, sets: &mut [ParticleSet], coupling: &mut Coupling) {
        let (direction, size) = self.impulse.normalize_and_length();
        let allowed = |velocity: Vec3A, inverse_mass: f32| {
            direction * size.min(2.0 * (self.speed - velocity.dot(direction)).max(0.0) / (inverse_mass + 1e-20))
        };
        match self.target {
            Target::Body(body) => {
                let NearbyBody { place, collider, .. } = nearby.bodies[body as usize];
                let arm = self.position - collider.center;
                let inverse_mass = coupling.bodies[place].inverse_mass_at(arm, direction);
                coupling.push(place, arm, allowed(coupling.velocity(place).at(arm), inverse_mass));
            }
            Target::Surface(set, triangle, weights) => {
                let ParticleSet { points, velocities, .. } = &mut sets[set];
                let velocity = blend(triangle.map(|corner| velocities[corner as usize]), weights);
                let impulse = allowed(velocity, inverse_mass_at(points, triangle, weights));
                for (corner, weight) in triangle.map(|corner| corner as usize).into_iter().zip(weights.to_array()) {
                    velocities[corner] += impulse * (weight * points[corner].inverse_mass());
                }
            }
        }
    }
}

fn inverse_mass_at(points: &[Point], triangle: [u32; 3], weights: Vec3A) -> f32 {
    Vec3A::from(triangle.map(|corner| points[corner as usize].inverse_mass())).dot(weights * weights)
}

impl Flight<'_> {
    /// Returns where the particle ends, and its velocity. It gains `late` at the end, or when it starts on a surface.
    fn follow(&self, mut at: Vec3A, mut velocity: Vec3A, mut late: Vec3A, out: &mut Vec<Impact>) -> (Vec3A, Vec3A) {
        let mut left = 1.0;
        let mut last = None;
        for _ in 0..MAX_BOUNCES {
            let path = velocity * (left * self.time_step);
            let Some(hit) = self.first_hit(at, path, left, last) else {
                return (at + path, velocity + late);
            };
            at += path * hit.share + hit.normal * hit.depth.clamp(0.0, PARTING_SPEED * self.time_step);
            left *= 1.0 - hit.share;
            // One that lies on a surface feels the whole step's pull, and so its whole friction.
            if hit.share == 0.0 {
                velocity += std::mem::take(&mut late);
            }
            velocity = self.bounce(at, velocity, &hit, out);
            last = Some(hit);
        }
        let carried = last.map_or(at, |hit| match hit.target {
            Target::Body(body) => self.ends[body as usize].placement.point(self.to_local(body, at, left)),
            Target::Surface(set, triangle, weights) => at + self.surface_travel(set, triangle, weights) * left,
        });
        (carried, velocity)
    }

    /// A position in a nearby body's frame, with the share `left` of the step to go.
    fn to_local(&self, body: u32, position: Vec3A, left: f32) -> Vec3A {
        let nearby = &self.nearby.bodies[body as usize];
        let at_end = self.ends[body as usize].to_local(position);
        if nearby.is_still { at_end } else { at_end.lerp(nearby.collider.to_local(position), left) }
    }

    fn surface_travel(&self, set: usize, triangle: [u32; 3], weights: Vec3A) -> Vec3A {
        let spot = |points| blend(corners(triangle, points), weights);
        spot(&self.sets[set].points) - spot(&self.motions[set].start)
    }

    fn bounce(&self, position: Vec3A, velocity: Vec3A, hit: &Hit, impacts: &mut Vec<Impact>) -> Vec3A {
        let LooseModel { ref def, mass, .. } = *self.loose;
        let (surface, inverse_mass, friction, restitution) = match hit.target {
            Target::Body(body) => {
                let NearbyBody { place, ref collider, is_dynamic, .. } = self.nearby.bodies[body as usize];
                let arm = position - collider.center;
                let inverse =
                    if is_dynamic { self.coupling.bodies[place].inverse_mass_at(arm, hit.normal) } else { 0.0 };
                (self.coupling.velocity(place).at(arm), inverse, collider.friction, collider.restitution)
            }
            Target::Surface(set, triangle, weights) => {
                let velocity = self.surface_travel(set, triangle, weights) / self.time_step;
                (velocity, inverse_mass_at(&self.sets[set].points, triangle, weights), self.sets[set].friction, 0.0)
            }
        };
        let closing = (surface - velocity).dot(hit.normal).max(0.0);
        let rebound = closing * if closing > MIN_BOUNCE_SPEED { 1.0 + restitution.max(def.restitution) } else { 1.0 };
        let slip = (velocity - surface).reject_from_normalized(hit.normal);
        let change = hit.normal * rebound - slip.clamp_length_max((friction * def.friction).sqrt() * rebound);
        let share = (1.0 + mass * inverse_mass).recip();
        if inverse_mass > 0.0 && rebound > 0.0 {
            let impulse = change * -(mass * share);
            let speed = velocity.dot(impulse.normalize_or_zero());
            impacts.push(Impact { target: hit.target, position, impulse, speed });
        }
        // It would go through a light surface that it did not bounce clear of.
        velocity + change * if matches!(hit.target, Target::Surface(..)) { 1.0 } else { share }
    }

    /// `left` is the share of the step that the path covers.
    #[inline]
    fn first_hit(&self, from: Vec3A, path: Vec3A, left: f32, last: Option<Hit>) -> Option<Hit> {
        let radius = self.loose.def.radius;
        let mut first = None::<Hit>;
        let mut offer = |hit: Hit| {
            first = first.filter(|first| (first.share, -first.depth) <= (hit.share, -hit.depth)).or(Some(hit))
        };
        let bounds = Aabb::around(from, Vec3A::splat(radius)).swept(path);
        self.nearby.bodies_in(&bounds, |body| {
            let end = &self.ends[body as usize];
            let last = last.filter(|last| last.target == Target::Body(body));
            // What it has just left is convex, and so cannot be hit again.
            if last.is_some() && end.shape.convex().is_some() {
                return;
            }
            let rotation = end.placement.rotation;
            let start = self.to_local(body, from, left);
            let path = end.to_local(from + path) - start;
            end.shape.pieces_in(&Aabb::around(start, Vec3A::splat(radius)).swept(path), |index| {
                let piece = end.shape.piece(index);
                // Nor can what lies behind that plane, though its edge might seem to be in the way.
                let is_behind = |normal: Vec3A| {
                    piece.extent(normal) < normal.dot(start) - 0.5 * radius && normal.dot(path) > -0.1 * radius
                };
                if !last.is_some_and(|last| is_behind(rotation.conjugate() * last.normal))
                    && let Some((share, near)) = sweep(&piece, start, path, radius, TOLERANCE * radius)
                {
                    offer(Hit {
                        target: Target::Body(body),
                        share,
                        normal: rotation * near.normal,
                        depth: -near.distance,
                    });
                }
            });
        });
        for surface in self.nearby.surfaces.iter().filter(|surface| surface.bounds.overlaps(&bounds)) {
            self.motions[surface.set].tree.bvh.query(&bounds.shifted(surface.offset), |triangle| {
                self.cross(surface, triangle, from + surface.offset, path, left).into_iter().for_each(&mut offer);
            });
        }
        first
    }

    /// Where the path meets a triangle whose corners go straight from where they began to where they ended.
    fn cross(&self, surface: &NearbySurface, triangle: u32, from: Vec3A, path: Vec3A, left: f32) -> Option<Hit> {
        let other = &self.sets[surface.set];
        let triangle = other.surface.triangles[triangle as usize];
        let reach = self.loose.def.radius + other.radius;
        let [began, ended] = [&self.motions[surface.set].start, &other.points].map(|points| corners(triangle, points));
        let at = |share: f32| [0, 1, 2].map(|corner| ended[corner].lerp(began[corner], left * (1.0 - share)));
        let now = at(0.0);
        let face = face_normal(ended).try_normalize()?;
        let height = face_normal(now).try_normalize()?.dot(from - now[0]);
        let side = if other.surface.is_closed { 1.0 } else { height.sign() };
        let (before, after) = (height * side, face.dot(from + path - ended[0]) * side);
        if after > 0.9 * reach || before < -reach {
            return None;
        }
        let share = if before > reach { (before - reach) / (before - after) } else { 0.0 };
        let position = from + path * share;
        let then = at(share);
        let weights = nearest_in_triangle(then, position);
        let aside = (position - blend(then, weights)).reject_from_normalized(face_normal(then).normalize_or(face));
        let target = Target::Surface(surface.set, triangle, weights);
        (aside.length() < 0.5 * reach).then_some(Hit { target, share, normal: face * side, depth: reach - before })
    }
}
