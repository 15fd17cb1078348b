//! Particles that ignore each other. Each flies through a whole step at once, and bounces off what it meets.

use glam::{Vec3A, Vec4};

use super::forces::on_particle;
use super::motion::Motion;
use super::parcel::{Parcel, place, within_speed_limit};
use super::skin::{blend, corners, facing};
use super::touch::{Neighbour, Prop, Scenery};
use super::{Particles, Surroundings};
use crate::physics::collision::nearest_in_triangle;
use crate::physics::math::Aabb;
use crate::physics::parallel::{Chunks, Shared};
use crate::physics::proxies::{Proxies, Solid};
use crate::physics::shape::Piece;

const PARTICLES_PER_TASK: usize = 2048;
/// After this many bounces in a step, a particle rides on what it last struck until the next.
const MAX_BOUNCES: usize = 4;
const MAX_ADVANCES: usize = 8;
/// Slower impacts, in m/s, do not bounce.
const SETTLING_SPEED: f32 = 0.5;
/// A particle found inside something leaves at this speed, in m/s.
const PARTING_SPEED: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Target {
    /// A prop, and one of its pieces.
    Prop(u32, u32),
    /// A neighbour, a triangle, and its corners' shares.
    Skin(usize, [u32; 3], Vec3A),
}

#[derive(Clone, Copy)]
struct Hit {
    target: Target,
    /// Of the path that was tried.
    share: f32,
    normal: Vec3A,
    /// How deep the particle already was: negative if it was clear.
    depth: f32,
}

/// An impulse that a particle gave to something that can move.
pub(super) struct Blow {
    target: Target,
    position: Vec3A,
    impulse: Vec3A,
    /// The particle's velocity before, along the impulse.
    speed: f32,
}

struct Flight<'a> {
    def: Particles,
    mass: f32,
    time_step: f32,
    scenery: &'a Scenery<'a>,
    /// Each prop at the end of the step.
    ends: Vec<Solid<'a>>,
    proxies: &'a Proxies,
    parcels: &'a [Parcel],
    motions: &'a [Motion],
}

/// Takes the particles of one parcel through the step. The proxies' pass has one substep.
pub(super) fn fly(
    own: usize,
    parcels: &mut [Parcel],
    motions: &[Motion],
    scenery: &Scenery,
    proxies: &mut Proxies,
    around: &Surroundings,
) {
    let Some((def, mass)) = parcels[own].loose().map(|loose| (loose.def, loose.mass)) else { return };
    let (mut points, mut velocities) =
        (std::mem::take(&mut parcels[own].points), std::mem::take(&mut parcels[own].velocities));
    let (parcel, gravity, time_step) =
        (&parcels[own], Vec3A::from(around.settings.gravity), around.settings.time_step());
    let end = |prop: &Prop| {
        let proxy = &proxies.list[prop.proxy];
        Solid::new(around.bodies.get(proxy.body).0, proxy.placement(parcel.origin, &proxies.reach(prop.proxy)))
    };
    let flight = Flight {
        def,
        mass,
        time_step,
        scenery,
        ends: scenery.props.iter().map(end).collect(),
        proxies,
        parcels,
        motions,
    };
    let mut blows: Vec<Vec<Blow>> = (0..points.len().div_ceil(PARTICLES_PER_TASK)).map(|_| Vec::new()).collect();
    let runs = (Chunks::new(&mut points, PARTICLES_PER_TASK), Chunks::new(&mut velocities, PARTICLES_PER_TASK));
    around.pool.run((runs, Shared::new(&mut blows)), |(((_, points), (_, velocities)), blows)| {
        for (point, velocity) in points.iter_mut().zip(velocities) {
            // Velocity Verlet: half the change comes before the move, and half after.
            let half =
                on_particle(&def, *velocity, &parcel.sample(*point, *velocity, def.radius, around), gravity, time_step)
                    * (0.5 * time_step);
            let (position, after) = flight.follow(place(*point), *velocity + half, half, blows);
            (*point, *velocity) = (Vec4::from((position, point.w)), within_speed_limit(after));
        }
    });
    (parcels[own].points, parcels[own].velocities) = (points, velocities);
    blows.into_iter().flatten().for_each(|blow| blow.land(scenery, parcels, proxies));
}

impl Blow {
    /// Each blow was struck as if alone. None may give its target more than an elastic bounce could.
    fn land(self, scenery: &Scenery, parcels: &mut [Parcel], proxies: &mut Proxies) {
        let (direction, size) = self.impulse.normalize_and_length();
        let allowed = |velocity: Vec3A, mobility: f32| {
            direction * size.min(2.0 * (self.speed - velocity.dot(direction)).max(0.0) / (mobility + 1e-20))
        };
        match self.target {
            Target::Prop(prop, _) => {
                let Prop { proxy, solid, .. } = scenery.props[prop as usize];
                let arm = self.position - solid.center;
                let impulse = allowed(proxies.velocity(proxy).at(arm), proxies.list[proxy].mobility(arm, direction));
                proxies.push(proxy, arm, impulse);
            }
            Target::Skin(parcel, triangle, weights) => {
                let (velocity, mobility) = spot_motion(&parcels[parcel], triangle, weights);
                let (impulse, Parcel { points, velocities, .. }) = (allowed(velocity, mobility), &mut parcels[parcel]);
                for (corner, weight) in triangle.map(|corner| corner as usize).into_iter().zip(weights.to_array()) {
                    velocities[corner] += impulse * (weight * points[corner].w);
                }
            }
        }
    }
}

/// The velocity and the inverse mass of a spot on a triangle.
fn spot_motion(parcel: &Parcel, triangle: [u32; 3], weights: Vec3A) -> (Vec3A, f32) {
    let lightness = Vec3A::from(triangle.map(|corner| parcel.points[corner as usize].w));
    (blend(triangle.map(|corner| parcel.velocities[corner as usize]), weights), lightness.dot(weights * weights))
}

impl Flight<'_> {
    /// Returns where the particle ends, and its velocity. It gains `late` at the end, or when it first strikes.
    fn follow(
        &self,
        mut position: Vec3A,
        mut velocity: Vec3A,
        mut late: Vec3A,
        blows: &mut Vec<Blow>,
    ) -> (Vec3A, Vec3A) {
        let (mut left, mut last) = (1.0, None);
        for _ in 0..MAX_BOUNCES {
            let path = velocity * (left * self.time_step);
            let Some(hit) = self.first_hit(position, path, left, last) else {
                return (position + path, velocity + late);
            };
            position += path * hit.share + hit.normal * hit.depth.clamp(0.0, PARTING_SPEED * self.time_step);
            left *= 1.0 - hit.share;
            // One that lies on a surface feels the whole step's pull, and so its whole friction.
            if hit.share == 0.0 {
                velocity += std::mem::take(&mut late);
            }
            velocity = self.bounce(position, velocity, &hit, blows);
            last = Some(hit);
        }
        let carried = match last.map(|hit| hit.target) {
            Some(Target::Prop(prop, _)) => {
                self.ends[prop as usize].placement.point(self.seen_from(prop, position, left))
            }
            Some(Target::Skin(parcel, triangle, weights)) => {
                position + self.skin_travel(parcel, triangle, weights) * left
            }
            None => position,
        };
        (carried, velocity)
    }

    /// A position in a prop's frame, with the share `left` of the step to go.
    fn seen_from(&self, number: u32, position: Vec3A, left: f32) -> Vec3A {
        let (prop, at_end) = (&self.scenery.props[number as usize], self.ends[number as usize].to_local(position));
        if prop.is_still { at_end } else { at_end.lerp(prop.solid.to_local(position), left) }
    }

    /// How far a spot on a skin moves in the step.
    fn skin_travel(&self, parcel: usize, triangle: [u32; 3], weights: Vec3A) -> Vec3A {
        blend(corners(triangle, &self.parcels[parcel].points), weights)
            - blend(corners(triangle, &self.motions[parcel].start), weights)
    }

    fn bounce(&self, position: Vec3A, velocity: Vec3A, hit: &Hit, blows: &mut Vec<Blow>) -> Vec3A {
        let (surface, mobility, friction, restitution) = match hit.target {
            Target::Prop(prop, _) => {
                let Prop { proxy, ref solid, is_dynamic, .. } = self.scenery.props[prop as usize];
                let arm = position - solid.center;
                let mobility = if is_dynamic { self.proxies.list[proxy].mobility(arm, hit.normal) } else { 0.0 };
                (self.proxies.velocity(proxy).at(arm), mobility, solid.friction, solid.restitution)
            }
            Target::Skin(parcel, triangle, weights) => {
                let mobility = spot_motion(&self.parcels[parcel], triangle, weights).1;
                (
                    self.skin_travel(parcel, triangle, weights) / self.time_step,
                    mobility,
                    self.parcels[parcel].friction,
                    0.0,
                )
            }
        };
        let closing = (surface - velocity).dot(hit.normal).max(0.0);
        let rebound =
            closing * if closing > SETTLING_SPEED { 1.0 + restitution.max(self.def.restitution) } else { 1.0 };
        let slip = (velocity - surface).reject_from_normalized(hit.normal);
        let change = hit.normal * rebound - slip.clamp_length_max((friction * self.def.friction).sqrt() * rebound);
        // It would go through a light skin that it did not bounce clear of.
        let share = (1.0 + self.mass * mobility).recip();
        if mobility > 0.0 && rebound > 0.0 {
            let impulse = change * -(self.mass * share);
            blows.push(Blow {
                target: hit.target,
                position,
                impulse,
                speed: velocity.dot(impulse.normalize_or_zero()),
            });
        }
        velocity + change * if matches!(hit.target, Target::Skin(..)) { 1.0 } else { share }
    }

    /// `left` is the share of the step that the path covers.
    #[inline]
    fn first_hit(&self, from: Vec3A, path: Vec3A, left: f32, last: Option<Hit>) -> Option<Hit> {
        let (radius, mut first) = (self.def.radius, None::<Hit>);
        let mut offer = |hit: Hit| {
            first = first.filter(|first| (first.share, -first.depth) <= (hit.share, -hit.depth)).or(Some(hit))
        };
        let bounds = Aabb::around(from, Vec3A::splat(radius)).swept(path);
        self.scenery.props_in(&bounds, |number| {
            let (end, start) = (&self.ends[number as usize], self.seen_from(number, from, left));
            let (path, rotation) = (end.to_local(from + path) - start, end.placement.rotation);
            let last = last.filter(|last| matches!(last.target, Target::Prop(prop, _) if prop == number));
            // What it has just left is convex, and so cannot be hit again.
            if last.is_some() && end.shape.convex().is_some() {
                return;
            }
            end.shape.pieces_in(&Aabb::around(start, Vec3A::splat(radius)).swept(path), |index| {
                let piece = end.shape.piece(index);
                // Nor can what lies behind that plane, though its edge might seem to be in the way.
                let is_behind = |normal: Vec3A| {
                    piece.extent(normal) < normal.dot(start) - 0.5 * radius && normal.dot(path) > -0.1 * radius
                };
                if !last.is_some_and(|last| is_behind(rotation.conjugate() * last.normal))
                    && let Some((share, normal, depth)) = advance(&piece, start, path, radius)
                {
                    offer(Hit { target: Target::Prop(number, index), share, normal: rotation * normal, depth });
                }
            });
        });
        for neighbour in self.scenery.neighbours.iter().filter(|neighbour| neighbour.bounds.overlaps(&bounds)) {
            self.motions[neighbour.parcel].tree.bvh.query(&bounds.shifted(neighbour.offset), |triangle| {
                self.cross(neighbour, triangle, from, path, left).into_iter().for_each(&mut offer);
            });
        }
        first
    }

    /// Where the path meets a triangle of a skin, whose corners go straight from where they began to where they ended.
    fn cross(&self, neighbour: &Neighbour, triangle: u32, from: Vec3A, path: Vec3A, left: f32) -> Option<Hit> {
        let other = &self.parcels[neighbour.parcel];
        let (triangle, from, reach) =
            (other.skin.triangles[triangle as usize], from + neighbour.offset, self.def.radius + other.radius);
        let (began, ended) =
            (corners(triangle, &self.motions[neighbour.parcel].start), corners(triangle, &other.points));
        let at = |share: f32| [0, 1, 2].map(|corner| ended[corner].lerp(began[corner], left * (1.0 - share)));
        let (now, face) = (at(0.0), facing(ended).try_normalize()?);
        let height = facing(now).try_normalize()?.dot(from - now[0]);
        let side = if other.skin.is_closed { 1.0 } else { height.signum() };
        let (normal, before, after) = (face * side, height * side, face.dot(from + path - ended[0]) * side);
        if after > 0.9 * reach || before < -reach {
            return None;
        }
        let share = if before > reach { (before - reach) / (before - after) } else { 0.0 };
        let (position, then) = (from + path * share, at(share));
        let weights = nearest_in_triangle(then, position);
        let aside = (position - blend(then, weights)).reject_from_normalized(facing(then).normalize_or(face));
        let target = Target::Skin(neighbour.parcel, triangle, weights);
        (aside.length() < 0.5 * reach).then_some(Hit { target, share, normal, depth: reach - before })
    }
}

/// Conservative advancement: a convex piece lies behind the plane at its nearest point, so a ball can go that far.
/// Returns the share of the path, the normal, and how deep the ball began.
#[inline]
fn advance(piece: &Piece, start: Vec3A, path: Vec3A, radius: f32) -> Option<(f32, Vec3A, f32)> {
    let (mut share, tolerance) = (0.0, 0.02 * radius);
    for step in 1..=MAX_ADVANCES {
        let near = piece.nearest(start + path * share);
        let (gap, closing) = (near.distance - radius, -near.normal.dot(path));
        if gap < -tolerance || (closing > 0.0 && (gap < tolerance || step == MAX_ADVANCES)) {
            return Some((share, near.normal, -gap));
        }
        if closing * (1.0 - share) <= gap.max(0.0) {
            break;
        }
        share += gap / closing;
    }
    None
}
