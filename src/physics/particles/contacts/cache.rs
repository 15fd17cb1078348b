//! The narrow phase for points: finds the contact planes around each, and keeps them until they are out of date.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::Scope;
use super::plane::ContactPlane;
use super::with_body::BodyContact;
use super::with_surface::{Spot, SurfaceContact};
use crate::physics::collision::Nearest;
use crate::physics::math::{Aabb, Transform};
use crate::physics::particles::ParticleSet;
use crate::physics::particles::grip::Grip;

/// The points in one cache, which is one task for a thread.
pub(super) const POINTS_PER_CACHE: usize = 256;
/// A point keeps the nearest so many pieces, which covers the triangles round a vertex of a mesh.
const MAX_PIECES: usize = 12;
/// A ridge is cut into at most this many parts, to be tested between them.
const MAX_RIDGE_SPOTS: f32 = 8.0;

/// A sheet lies between a point and something else if the cosine between their normals is above this.
const IN_LINE: f32 = 0.9;
/// The share of a sheet's thickness that no load can squeeze. The rest lets both sides grip it.
const CORE: f32 = 0.65;

/// What a point's last search found.
#[derive(Clone, Copy, Default)]
pub(super) struct Search {
    from: Vec3A,
    /// The nearest body, the direction away from it, and the separation from it.
    pub body: u32,
    pub normal: Vec3A,
    separation: f32,
    /// The point searches again when its own travel and its odometer add up to this.
    expiry: f32,
    /// How many bodies were within reach of its triangles.
    pub bodies_in_reach: u8,
    /// Whether anything that moves was near, which picks its odometer.
    is_near_motion: bool,
    pub is_fresh: bool,
}

/// The contacts of a run of points.
#[derive(Default)]
pub(super) struct ContactCache {
    pub searches: Vec<Search>,
    pub any_fresh: bool,
    /// With bodies that cannot be pushed, with those that can, and with other sets.
    pub fixed: Vec<BodyContact<1>>,
    pub dynamic: Vec<BodyContact<1>>,
    pub surfaces: Vec<SurfaceContact>,
}

#[derive(Clone, Copy)]
struct Candidate {
    body: u32,
    piece: u32,
    near: Nearest,
}

impl ContactCache {
    /// Brings the planes of the points from `start` up to date.
    pub fn update(&mut self, start: usize, scope: &Scope) {
        let points = &scope.set().points[start..];
        self.searches.resize(points.len().min(POINTS_PER_CACHE), Search::default());
        self.any_fresh = false;
        for (search, point) in self.searches.iter_mut().zip(points) {
            let room = search.expiry - scope.nearby.odometers[usize::from(search.is_near_motion)].end;
            let is_fresh =
                scope.is_first_substep | (point.position().distance_squared(search.from) > room * room.abs());
            // Most stay as they are, and need not be written back to memory.
            if is_fresh | search.is_fresh {
                search.is_fresh = is_fresh;
                self.any_fresh |= is_fresh;
            }
        }
        if !self.any_fresh {
            return;
        }
        let is_stale = |point: u32| self.searches[point as usize - start].is_fresh;
        self.fixed.retain(|contact| !scope.is_first_substep && !is_stale(contact.points[0]));
        let with_bodies = self.dynamic.extract_if(.., |contact| is_stale(contact.points[0]));
        let with_surfaces = self.surfaces.extract_if(.., |contact| is_stale(contact.spot.0[0]));
        let mut left: Vec<_> = with_bodies.filter_map(|contact| contact.grip(scope.coupling)).collect();
        left.extend(with_surfaces.filter_map(|contact| contact.grip(scope.sets)));
        Grip::sort(&mut left);
        let grips = if scope.is_first_substep { &scope.set().grips } else { &left };
        let kept = [self.dynamic.len(), self.surfaces.len()];
        for place in 0..self.searches.len() {
            if self.searches[place].is_fresh {
                self.searches[place] = self.search(start + place, scope);
            }
        }
        self.dynamic[kept[0]..].iter_mut().for_each(|contact| contact.resume(grips, scope.coupling));
        self.surfaces[kept[1]..].iter_mut().for_each(|contact| contact.resume(grips, scope));
    }

    fn search(&mut self, index: usize, scope: &Scope) -> Search {
        let set = scope.set();
        let from = scope.motion().previous[index].position();
        let travel = from.distance(set.points[index].position());
        // Planes are kept within `reach`. The search goes further, for the triangles and to put off the next search.
        let reach = travel + set.slack();
        let range = reach + set.surface.longest_edge + (20.0 * travel).min(3.0 * set.slack());
        let mut search = Search { from, separation: range, is_fresh: true, ..Search::default() };
        let mut candidates = ArrayVec::<Candidate, MAX_PIECES>::new();
        scope.nearby.bodies_in(&Aabb::around(from, Vec3A::splat(range + set.radius)), |body| {
            let nearby = &scope.nearby.bodies[body as usize];
            let margin = set.radius + nearby.travel;
            let mut is_in_reach = false;
            search.is_near_motion |= !nearby.is_still;
            nearby.collider.pieces_near(from, range + margin, |piece, near| {
                let separation = near.distance - margin;
                is_in_reach |= separation < reach + set.surface.longest_edge;
                if separation < search.separation {
                    search = Search { body, normal: near.normal, separation, ..search };
                }
                let rank = candidates.partition_point(|other| other.near.distance <= near.distance);
                if separation < reach && rank < MAX_PIECES {
                    candidates.truncate(MAX_PIECES - 1);
                    candidates.insert(rank, Candidate { body, piece, near });
                }
            });
            search.bodies_in_reach = search.bodies_in_reach.saturating_add(is_in_reach.into());
        });
        let kept = [self.dynamic.len(), self.surfaces.len()];
        let is_free = set.points[index].inverse_mass() > 0.0 && !scope.motion().is_pinned_to_body(index);
        if is_free || set.is_frozen {
            self.add_unhidden(index as u32, from, &mut candidates, scope);
        }
        let clearance = self.add_surfaces(index as u32, from, [reach, range], scope);
        if self.surfaces.len() > kept[1] {
            self.leave_room_for_sheets(kept, scope);
        }
        search.is_near_motion |= clearance.is_some();
        let room = (search.separation - set.surface.longest_edge).min(clearance.unwrap_or(f32::MAX)).max(reach);
        Search { expiry: room + scope.nearby.odometers[usize::from(search.is_near_motion)].start, ..search }
    }

    /// A sheet is too light to hold two heavy things apart. But if each keeps its distance from the sheet, they keep the
    /// sum from each other, so their own contact can carry the load. `first` are where one point's contacts begin.
    fn leave_room_for_sheets(&mut self, first: [usize; 2], scope: &Scope) {
        let mut sheets = ArrayVec::<(u32, ContactPlane), MAX_PIECES>::new();
        let with_sheets = self.surfaces[first[1]..].iter().filter(|it| !scope.sets[it.set as usize].surface.is_closed);
        sheets.extend(with_sheets.filter(|it| it.spot.1 == 0.0).map(|it| (it.set, it.plane)).take(MAX_PIECES));
        let room = |set: u32, plane: &ContactPlane| {
            let is_between = |(sheet, near): &(u32, ContactPlane)| {
                *sheet != set
                    && near.normal.dot(plane.normal) > IN_LINE
                    && near.first_separation() < plane.first_separation()
            };
            let between = sheets.chunk_by(|a, b| a.0 == b.0).filter(|planes| planes.iter().any(is_between));
            CORE * between.map(|planes| 2.0 * scope.sets[planes[0].0 as usize].radius).sum::<f32>()
        };
        for contact in &mut self.dynamic[first[0]..] {
            contact.plane.widen(room(u32::MAX, &contact.plane));
        }
        for contact in self.surfaces[first[1]..].iter_mut().filter(|contact| contact.spot.1 == 0.0) {
            let more = room(contact.set, &contact.plane);
            contact.thickness += more;
            contact.plane.widen(more);
        }
    }

    /// A piece that lies behind a nearer one's plane cannot be reached, and its edge would trip the point.
    fn add_unhidden(&mut self, point: u32, from: Vec3A, candidates: &mut [Candidate], scope: &Scope) {
        let mut kept = 0;
        for rank in 0..candidates.len() {
            let Candidate { body, piece, near } = candidates[rank];
            let nearby = &scope.nearby.bodies[body as usize];
            let hides = |nearer: &Candidate| {
                let Transform { rotation, translation } = nearby.collider.placement;
                let from_point = Transform { rotation, translation: translation - from };
                let extent = || nearby.collider.shape.piece(piece).placed(&from_point).extent(nearer.near.normal);
                let is_fixed_to_it =
                    nearer.body == body || (nearby.is_still && scope.nearby.bodies[nearer.body as usize].is_still);
                is_fixed_to_it && extent() + nearer.near.distance < 0.1 * scope.set().radius
            };
            if !candidates[..kept].iter().any(hides) {
                candidates[kept] = candidates[rank];
                kept += 1;
                let list = if nearby.is_dynamic { &mut self.dynamic } else { &mut self.fixed };
                list.push(BodyContact::new([point], [1.0], near, nearby, scope));
            }
        }
    }

    /// Adds the contacts of a point and its ridges. Returns their least distance from the surfaces in range.
    fn add_surfaces(&mut self, point: u32, from: Vec3A, [reach, range]: [f32; 2], scope: &Scope) -> Option<f32> {
        let ParticleSet { surface, radius, spacing, .. } = scope.set();
        let mut clearance = None::<f32>;
        let (mut searched, mut touched) = (0, 0);
        let all = scope.nearby.surfaces.iter();
        for nearby in all.filter(|nearby| nearby.bounds.padded(range).overlaps(&Aabb::of([from]))) {
            let (other, motion) = (&scope.sets[nearby.set], &scope.motions[nearby.set]);
            let position = from + nearby.offset;
            let to_box = position.clamp(motion.tree.bounds.min, motion.tree.bounds.max).distance(position);
            let outside = to_box - radius - surface.longest_edge - other.radius;
            clearance = Some(clearance.map_or(outside, |least| least.min(outside)));
            if outside > reach + motion.travel {
                continue;
            }
            let parts = (3.0 * spacing / other.spacing).clamp(2.0, MAX_RIDGE_SPOTS).round();
            let ridges = &surface.ridges[surface.ridges.partition_point(|ridge| ridge[0] < point)..];
            let on_ridge = |&ridge: &[u32; 2]| (1..parts as u32).map(move |part| Spot(ridge, part as f32 / parts));
            let on_ridges = ridges.iter().take_while(|ridge| ridge[0] == point).flat_map(on_ridge);
            let before = self.surfaces.len();
            for spot in std::iter::once(Spot([point; 2], 0.0)).chain(on_ridges) {
                self.surfaces.extend(SurfaceContact::find(spot, reach, nearby, scope));
            }
            searched += 1;
            touched += usize::from(self.surfaces.len() > before);
            if scope.nearby.is_enough(searched, touched) {
                break;
            }
        }
        clearance
    }
}
