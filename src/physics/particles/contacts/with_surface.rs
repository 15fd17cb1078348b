//! A point, or a spot on an edge, against the surface of another particle set or of its own.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::plane::ContactPlane;
use super::{NearbySurface, Scope};
use crate::physics::collision::nearest_in_triangle;
use crate::physics::math::Aabb;
use crate::physics::particles::footing::{Bearing, Load};
use crate::physics::particles::grip::{Grip, GripKey, SAME_SIDE};
use crate::physics::particles::{Motion, ParticleSet, blend, corners, face_normal};

/// A point is behind a triangle if the sine of its angle under the plane is above this.
const BEHIND: f32 = 0.1;
/// A sheet that is wrapped round a corner lies on about this many sides of it.
const MAX_SIDES: usize = 8;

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
    plane: ContactPlane,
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
        let mut found = ArrayVec::<(f32, Self), MAX_SIDES>::new();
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
            if distance > range || (is_closed && found.first().is_some_and(|kept| 0.99 * ranked > kept.0)) {
                return;
            }
            let normal = match (point - nearest).try_normalize().filter(|_| distance > 0.01 * thickness) {
                Some(normal) if !is_inside => normal,
                _ if is_closed => face,
                _ => face * outward.map_or(height, |outward| -outward.dot(face)).signum(),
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
            let entry = (rank, Self { spot, set: nearby.set as u32, triangle, weights, plane });
            let alike = found.iter().position(|(_, kept)| is_closed || kept.plane.normal.dot(normal) > SAME_SIDE);
            let furthest = || (0..found.len()).max_by(|&a, &b| found[a].0.total_cmp(&found[b].0));
            match alike.or_else(|| furthest().filter(|_| found.is_full())) {
                Some(place) if rank < found[place].0 => found[place] = entry,
                Some(_) => {}
                None => found.push(entry),
            }
        });
        found.into_iter().map(|(_, contact)| contact)
    }

    /// A set's slot is inverted, to tell it from a body's index.
    fn key(&self, sets: &[ParticleSet]) -> GripKey {
        let Spot([first, second], weight) = self.spot;
        [first, second, weight.to_bits(), !sets[self.set as usize].slot]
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
            self.plane.flip(set.radius + other.radius);
        }
        self.plane.resume(grips, key);
    }

    #[inline(always)]
    fn offset(&self, own: usize, sets: &[ParticleSet]) -> Vec3A {
        let theirs = blend(corners(self.triangle, &sets[self.set as usize].points), self.weights);
        self.spot.blend(|end| sets[own].points[end].position()) - theirs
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
            let footing = motions[set].footings.get(index as usize).filter(|it| it.bears(normal * weight.signum()));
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
        self.plane.end_substep(self.offset(own, sets), substep);
    }
}
