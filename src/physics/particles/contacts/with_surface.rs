//! A point, or a spot on an edge, against the surface of another particle set or of its own.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::plane::ContactPlane;
use super::{NearbySurface, Scope};
use crate::physics::collision::nearest_in_triangle;
use crate::physics::math::{Aabb, Portable, bits_of};
use crate::physics::particles::footing::{Bearing, Load};
use crate::physics::particles::grip::{Grip, GripKey, SAME_SIDE};
use crate::physics::particles::{Motion, ParticleSet, Resting, blend, corners, face_normal};

/// A point is behind a triangle if the sine of its angle under the plane is above this.
const BEHIND: f32 = 0.1;
/// A sheet that is wrapped round a corner or a grain touches it in about this many places.
const MAX_SIDES: usize = 12;
/// Within this many times the distance at which they touch, each wall of a hollow has a contact of its own...
const CLOSE: f32 = 1.2;
/// ...if it rises over the plane of a nearer one by this share of the distance, as it does at 4°.
const RISE: f32 = 0.002;

/// The two ends of an edge, and the weight of the second. For a point, both ends are the same.
#[derive(Clone, Copy)]
pub(super) struct Spot(pub [u32; 2], pub f32);

impl Spot {
    #[inline(always)]
    fn blend(self, value: impl Fn(usize) -> Vec3A) -> Vec3A {
        let Self([a, b], weight) = self;
        value(a as usize) + (value(b as usize) - value(a as usize)) * weight
    }
}

#[derive(Clone, Copy)]
pub(super) struct SurfaceContact {
    pub spot: Spot,
    /// The other set, one of its triangles, and the barycentric weights of the spot on that.
    pub set: u32,
    pub triangle: [u32; 3],
    weights: Vec3A,
    /// The distance at which they touch.
    pub thickness: f32,
    pub plane: ContactPlane,
}

/// A triangle's contact with a spot, while others may yet take its place.
struct Candidate {
    /// The distance, with what settles a tie.
    rank: f32,
    is_inside: bool,
    distance: f32,
    contact: SurfaceContact,
}

impl Candidate {
    /// Whether its plane will do for one that is further off. In a hollow it will not: the spot would rock between them.
    fn stands_for(&self, further: &Self, is_closed: bool, close: f32) -> bool {
        let cosine = self.contact.plane.normal.dot(further.contact.plane.normal);
        let rises = further.distance * cosine < (1.0 - RISE) * self.distance;
        let is_another_wall = rises && further.distance < close && !self.is_inside && !further.is_inside;
        (is_closed || cosine > SAME_SIDE) && !is_another_wall
    }

    /// Whether two layers of a skin have passed through each other. Seen from close by they would look like a fold, but
    /// the winding number between them is neither 0 nor 1. Holding them apart would tangle it for good.
    fn is_crossed(&self, point: Vec3A, skin: &ParticleSet, motion: &Motion) -> bool {
        let between = point - self.contact.plane.normal * (0.5 * self.distance);
        !(0..=1).contains(&skin.surface.winding_number(&motion.previous, &motion.tree, between))
    }
}

/// Whether a spot could come to touch a triangle of its own surface. As designed it must not be next to it, nor, in a
/// solid, behind it: what lies between them keeps those apart.
fn can_meet(set: &ParticleSet, spot: Spot, triangle: [u32; 3]) -> bool {
    let rest = |point: usize| Vec3A::from(set.surface.rest[point]);
    let corners = triangle.map(|corner| rest(corner as usize));
    let offset = spot.blend(rest) - corners.iter().sum::<Vec3A>() / 3.0;
    offset.length() > set.surface.longest_edge
        && (set.is_hollow || offset.normalize().dot(face_normal(corners).normalize_or_zero()) > -BEHIND)
}

/// Whether a set meets a surface from either side. A skin has two for itself, and for grains, which would otherwise draw a
/// layer that is pressed flat under them up through the heap.
fn is_two_sided(surface: &ParticleSet, set: &ParticleSet) -> bool {
    !surface.surface.is_closed || (surface.is_hollow && (surface.slot == set.slot || set.is_loose()))
}

impl SurfaceContact {
    /// The nearest plane of a closed surface, or the nearest on each side of a sheet.
    pub fn find(spot: Spot, reach: f32, nearby: &NearbySurface, scope: &Scope) -> impl Iterator<Item = Self> + use<> {
        let (set, own) = (scope.set(), scope.motion());
        let (other, motion) = (&scope.sets[nearby.set], &scope.motions[nearby.set]);
        let is_own = nearby.set == scope.own;
        let is_closed = !is_two_sided(other, set);
        // It is zero inside a solid. Particles and cloth face every way.
        let outward = (set.surface.is_closed && !(is_own && set.is_hollow))
            .then(|| spot.blend(|end| own.normals[end]).normalize_or_zero());
        // A solid's point can only be pressed from outside.
        let faces_away = |normal: Vec3A| outward.is_some_and(|outward| outward.dot(normal) > 0.3);
        let from = spot.blend(|end| own.previous[end].position());
        let point = from + nearby.offset;
        let thickness = set.radius + other.radius;
        let range = (thickness + reach + motion.travel).max(if is_closed { 0.6 * other.spacing } else { 0.0 });
        let bounds = if outward == Some(Vec3A::ZERO) { Aabb::EMPTY } else { Aabb::around(point, Vec3A::splat(range)) };
        let mut found = ArrayVec::<Candidate, MAX_SIDES>::new();
        let close = CLOSE * thickness;
        motion.tree.bvh.query(&bounds, |triangle| {
            let triangle = other.surface.triangles[triangle as usize];
            if is_own && !can_meet(set, spot, triangle) {
                return;
            }
            let corners = corners(triangle, &motion.previous);
            let face = face_normal(corners).normalize_or_zero();
            let height = face.dot(point - corners[0]);
            if height.abs() > range || face == Vec3A::ZERO || (is_closed && faces_away(face)) {
                return;
            }
            let weights = nearest_in_triangle(corners, point);
            let nearest = blend(corners, weights);
            let distance = point.distance(nearest);
            let is_inside = is_closed && height < 0.0;
            // Where two sides are pressed together, the point is on the outside of one, and not inside the other.
            let ranked = distance + if is_inside && other.is_hollow { thickness } else { 0.0 };
            if distance > range || (is_closed && distance > close && found.iter().any(|kept| 0.99 * ranked > kept.rank))
            {
                return;
            }
            let normal = match (point - nearest).try_normalize().filter(|_| distance > 0.01 * thickness) {
                Some(normal) if !is_inside => normal,
                _ if is_closed => face,
                _ => face * outward.map_or(height, |outward| -outward.dot(face)).sign(),
            };
            if !is_closed && faces_away(normal) {
                return;
            }
            // At an edge, the triangle that the point is squarest to tells inside from outside.
            let rank = ranked - 0.01 * height.abs();
            let is_beside = is_inside && -height < 0.5 * distance;
            let separation = if is_beside { f32::MAX } else { normal.dot(point - nearest) - thickness };
            // There is no sag: resisting it at once would kick a light surface away from a heavy point.
            let plane = ContactPlane::new(from - nearest, normal, separation, 0.0, [set.friction, other.friction]);
            let contact = Self { spot, set: nearby.set as u32, triangle, weights, thickness, plane };
            let new = Candidate { rank, is_inside, distance, contact };
            let place = found.partition_point(|kept| kept.rank <= rank);
            if place < MAX_SIDES && !found[..place].iter().any(|kept| kept.stands_for(&new, is_closed, close)) {
                found.retain(|kept| kept.rank <= rank || !new.stands_for(kept, is_closed, close));
                found.truncate(MAX_SIDES - 1);
                found.insert(place, new);
            }
        });
        if is_own && set.is_hollow {
            found.retain(|candidate| !candidate.is_crossed(point, set, motion));
        }
        found.into_iter().map(|candidate| candidate.contact)
    }

    /// A set's slot is inverted, to tell it from a body's index.
    fn key(&self, sets: &[ParticleSet]) -> GripKey {
        let Spot([first, second], weight) = self.spot;
        [first, second, bits_of(weight), !sets[self.set as usize].slot]
    }

    pub fn grip(&self, sets: &[ParticleSet]) -> Option<Grip> {
        self.plane.grip(|| self.key(sets))
    }

    /// A load can press a point right into a sheet. It keeps to the side that it came from.
    pub fn resume(&mut self, grips: &[Grip], scope: &Scope) {
        let (set, other) = (scope.set(), &scope.sets[self.set as usize]);
        let key = self.key(scope.sets);
        let came_from = |side: f32| Grip::find(grips, key, self.plane.normal * side).is_some();
        if is_two_sided(other, set) && self.plane.first_separation() < 0.0 && came_from(-1.0) && !came_from(1.0) {
            self.plane.flip(self.thickness);
        }
        self.plane.resume(grips, key);
    }

    #[inline(always)]
    fn offset(&self, own: usize, sets: &[ParticleSet]) -> Vec3A {
        let theirs = blend(corners(self.triangle, &sets[self.set as usize].points), self.weights);
        self.spot.blend(|end| sets[own].points[end].position()) - theirs
    }

    /// If it is a point's, and that lies on the triangle.
    pub fn resting(&self, own: usize, sets: &[ParticleSet]) -> Option<Resting> {
        let Self { spot: Spot([point, end], _), set, triangle, weights, plane, thickness } = *self;
        let is_direct = thickness == sets[own].radius + sets[set as usize].radius;
        let touches = point == end && is_direct && plane.penetration(self.offset(own, sets)) > -0.5 * sets[own].radius;
        let (normal, friction) = (plane.normal, plane.friction);
        touches.then_some(Resting { sets: [own as u32, set], point, triangle, weights, normal, friction })
    }

    /// For a grain's, once the step's substeps are over.
    pub fn note_push(&self, own: usize, sets: &mut [ParticleSet], time_step: f32) {
        let push = -time_step * self.plane.normal.dot(sets[own].velocities[self.spot.0[0] as usize]);
        let room = self.plane.separation(self.offset(own, sets)) + self.thickness;
        sets[self.set as usize].keep_ahead(push, room);
    }

    /// Moves both sets' points.
    pub fn solve(&mut self, own: usize, sets: &mut [ParticleSet], motions: &mut [Motion]) {
        let offset = self.offset(own, sets);
        if self.plane.penetration(offset) <= 0.0 {
            return;
        }
        let normal = self.plane.normal;
        let Spot([first, second], weight) = self.spot;
        let theirs = |corner: usize| (self.set as usize, self.triangle[corner], -self.weights[corner]);
        let terms = [(own, first, 1.0 - weight), (own, second, weight), theirs(0), theirs(1), theirs(2)];
        let (mut free, mut bearing) = (0.0, Bearing::NONE);
        let borne = terms.map(|(set, index, weight)| {
            let point = sets[set].points[index as usize];
            let footing = motions[set].footings.get(index as usize).filter(|it| it.bears(normal * weight.sign()));
            match footing {
                Some(footing) => bearing.add(footing, point, weight),
                None => free += point.inverse_mass() * weight * weight,
            }
            footing.is_some()
        });
        let answer = if borne.contains(&true) {
            self.plane.harden(0.0);
            self.plane.bear(offset, bearing, 0.0, |_| free)
        } else {
            // A balloon wraps itself round a heavy load, and would never get free of one that it gripped.
            if !sets[self.set as usize].is_hollow {
                self.plane.press(offset);
            }
            self.plane.impulse(offset, Load::default(), |_| free).map(|impulse| (Load::default(), impulse))
        };
        let Some((load, moving)) = answer else { return };
        for ((set, point, weight), is_borne) in terms.into_iter().zip(borne) {
            let impulse = if is_borne { moving } else { normal * load.pressing + load.shear + moving };
            sets[set].points[point as usize].push(impulse * weight);
            if is_borne {
                motions[set].footings[point as usize].take(load, weight);
            }
        }
    }

    pub fn end_substep(&mut self, own: usize, sets: &[ParticleSet], substep: f32) {
        let offset = self.offset(own, sets);
        self.plane.end_substep(offset, substep);
        if self.plane.penetration(offset) > (1.0 - CLOSE) * self.thickness {
            self.follow(&sets[own], &sets[self.set as usize]);
        }
    }

    /// Keeps the plane on its triangle. A light triangle would otherwise tip about the old
    /// spot for a whole step, be thrown back in the next, and so flutter for ever.
    #[inline]
    fn follow(&mut self, set: &ParticleSet, other: &ParticleSet) {
        let corners = corners(self.triangle, &other.points);
        let from = self.spot.blend(|end| set.points[end].position());
        let point = from + (set.origin - other.origin).as_vec3a();
        let weights = nearest_in_triangle(corners, point);
        let (old, [a, b, c]) = (self.plane.normal, corners);
        // Round an edge it does not turn, since the triangle beyond may have no contact.
        let normal = match weights.cmpgt(Vec3A::ZERO).bitmask() {
            0b111 => old.project_onto(face_normal(corners)),
            0b011 => old.reject_from(b - a),
            0b110 => old.reject_from(c - b),
            0b101 => old.reject_from(a - c),
            _ => old,
        };
        if normal.length_squared() > SAME_SIDE * SAME_SIDE {
            let (normal, nearest) = (normal.normalize(), blend(corners, weights));
            self.weights = weights;
            self.plane.turn(from - nearest, normal, normal.dot(point - nearest) - self.thickness);
        }
    }
}
