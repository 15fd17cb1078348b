//! All of a set's contacts, in the order in which a substep solves them.
//!
//! Contacts that move both sides go first, one at a time. Those with bodies that cannot be pushed go last, in
//! parallel, so that nothing ends a substep in the ground.

use super::Scope;
use super::cache::{ContactCache, POINTS_PER_CACHE};
use super::triangles::{TRIANGLES_PER_TASK, TriangleContacts};
use super::with_body::BodyContact;
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::particles::footing::{Footing, Load};
use crate::physics::particles::grip::Grip;
use crate::physics::particles::{Coupling, Motion, ParticleSet, Point, Resting, stacking};

/// A light body between matter and its own supports gives way to each in turn. They iterate until an iteration adds
/// less than this share to the impulses so far...
const TOLERANCE: f32 = 0.1;
/// ...or until this many contacts have been solved, or after this many iterations.
const CONTACT_BUDGET: usize = 2000;
const MAX_ITERATIONS: usize = 16;

#[derive(Default)]
pub(crate) struct Contacts {
    caches: Vec<ContactCache>,
    triangles: Vec<TriangleContacts>,
}

impl Contacts {
    pub fn update(&mut self, scope: &Scope, pool: &Pool) {
        let triangles = &scope.set().surface.triangles;
        self.caches.resize_with(scope.set().len().div_ceil(POINTS_PER_CACHE), ContactCache::default);
        self.triangles.resize_with(triangles.len().div_ceil(TRIANGLES_PER_TASK), TriangleContacts::default);
        if !scope.is_first_substep && scope.nearby.bodies.is_empty() && scope.nearby.surfaces.is_empty() {
            return;
        }
        pool.run((0..self.caches.len(), Shared::new(&mut self.caches)), |(run, cache)| {
            cache.update(run * POINTS_PER_CACHE, scope)
        });
        pool.run((0..self.triangles.len(), Shared::new(&mut self.triangles)), |(run, contacts)| {
            let triangles = &triangles[run * TRIANGLES_PER_TASK..];
            contacts.update(&triangles[..triangles.len().min(TRIANGLES_PER_TASK)], &self.caches, scope);
        });
    }

    fn find_footings(&self, set: &ParticleSet, motion: &mut Motion, coupling: &Coupling) {
        motion.footings.clear();
        let is_touched = |cache: &ContactCache| !cache.dynamic.is_empty() || !cache.surfaces.is_empty();
        let is_pressed = motion.is_approached
            || self.caches.iter().any(is_touched)
            || self.triangles.iter().flat_map(|run| &run.0).any(|contact| contact.is_with_dynamic(coupling));
        if is_pressed && set.has_triangles() {
            motion.footings.resize(set.len(), Footing::default());
            for contact @ BodyContact { points: [point], plane, .. } in self.caches.iter().flat_map(|it| &it.fixed) {
                if plane.penetration(contact.measure(&set.points, 0, coupling).0) > -0.5 * set.radius {
                    let unsettled = motion.forced_move(set, *point as usize, coupling.substep);
                    motion.footings[*point as usize] = Footing::new(plane.normal, plane.friction, unsettled);
                }
            }
        }
    }

    /// Marks each point of a surface that one of these contacts may push.
    pub fn mark_touches(&self, own: usize, sets: &mut [ParticleSet]) {
        let has_surface = sets[own].has_triangles();
        let mut mark = |set: usize, point: u32| sets[set].touched.get_mut(point as usize).map(|flag| *flag = true);
        for cache in &self.caches {
            for contact in cache.fixed.iter().chain(&cache.dynamic).filter(|_| has_surface) {
                mark(own, contact.points[0]);
            }
            for contact in &cache.surfaces {
                contact.spot.0.into_iter().for_each(|point| _ = mark(own, point));
                contact.triangle.into_iter().for_each(|point| _ = mark(contact.set as usize, point));
            }
        }
        self.triangles.iter().flat_map(|run| &run.0).flat_map(|it| it.points).for_each(|point| _ = mark(own, point));
    }

    /// Notes what liquid must allow for if it holds a surface back: the surfaces beside it, and what pushes it.
    pub fn note_neighbours(&self, own: usize, sets: &mut [ParticleSet], motion: &Motion, coupling: &Coupling) {
        let with_surfaces = self.caches.iter().flat_map(|cache| &cache.surfaces);
        if !sets[own].has_triangles() {
            return with_surfaces.for_each(|contact| contact.note_push(own, sets, coupling.time_step));
        }
        let set = &mut sets[own];
        for contact in with_surfaces {
            if !set.neighbours.contains(&contact.set) {
                set.neighbours.push(contact.set);
            }
        }
        let with_bodies = self.caches.iter().flat_map(|cache| cache.fixed.iter().chain(&cache.dynamic));
        with_bodies.for_each(|contact| contact.note_push(set, coupling));
        self.triangles.iter().flat_map(|run| &run.0).for_each(|contact| contact.note_push(set, coupling));
        motion.pins.iter().for_each(|pin| pin.note_push(set, coupling));
    }

    /// Keeps the points out of what cannot be pushed.
    pub fn project_fixed(&self, points: &mut [Point], coupling: &Coupling) {
        self.caches
            .iter()
            .flat_map(|cache| &cache.fixed)
            .for_each(|contact| contact.project(points, 0, coupling, Load::default()));
    }

    /// Call once every set has finished the substep.
    pub fn settle_surfaces(&mut self, own: usize, sets: &[ParticleSet], substep: f32) {
        let contacts = self.caches.iter_mut().flat_map(|cache| &mut cache.surfaces);
        contacts.for_each(|contact| contact.end_substep(own, sets, substep));
    }

    /// Ends the step, and leaves the set its grips.
    pub fn release(&mut self, own: usize, sets: &mut [ParticleSet], coupling: &Coupling) {
        let mut grips = std::mem::take(&mut sets[own].grips);
        grips.clear();
        for cache in &mut self.caches {
            grips.extend(cache.dynamic.drain(..).filter_map(|contact| contact.grip(coupling)));
            grips.extend(cache.surfaces.drain(..).filter_map(|contact| contact.grip(sets)));
        }
        grips.extend(self.triangles.iter_mut().flat_map(|run| run.0.drain(..)).filter_map(|it| it.grip(coupling)));
        Grip::sort(&mut grips);
        sets[own].grips = grips;
    }

    /// Keeps the points out of what cannot be pushed, and ends the substep.
    pub fn finish(&mut self, set: &mut ParticleSet, motion: &Motion, coupling: &Coupling, pool: &Pool) {
        for TriangleContacts(contacts) in &mut self.triangles {
            contacts.iter().for_each(|contact| contact.brace(&mut set.points, 0, coupling));
            contacts.iter_mut().for_each(|contact| contact.end_substep(&set.points, 0, coupling));
        }
        let states =
            (Chunks::new(&mut set.points, POINTS_PER_CACHE), Chunks::new(&mut set.velocities, POINTS_PER_CACHE));
        pool.run((states, Shared::new(&mut self.caches)), |(((start, points), (_, velocities)), cache)| {
            cache.dynamic.iter().for_each(|contact| contact.brace(points, start, coupling));
            for contact in &mut cache.fixed {
                let load = motion
                    .footings
                    .get(contact.points[0] as usize)
                    .map_or(Load::default(), |footing| footing.load_on(contact.plane.normal));
                contact.end_by_projecting(points, start, coupling, load);
            }
            cache.dynamic.iter_mut().for_each(|contact| contact.end_substep(points, start, coupling));
            motion.update_velocities(start, points, velocities, coupling.substep);
        });
    }
}

/// Solves the contacts and pins that move both sides, for the sets whose indices are in `active`.
pub(crate) fn solve_two_way(
    active: &[usize],
    sets: &mut [ParticleSet],
    contacts: &mut [Contacts],
    motions: &mut [Motion],
    coupling: &mut Coupling,
) {
    active.iter().for_each(|&own| contacts[own].find_footings(&sets[own], &mut motions[own], coupling));
    let mut restings = Vec::new();
    for &own in active.iter().filter(|&&own| motions[own].is_pressed() && sets[own].is_thin()) {
        let with_surfaces = contacts[own].caches.iter().flat_map(|cache| &cache.surfaces);
        restings.extend(with_surfaces.filter_map(|contact| contact.resting(own, sets)));
        restings.extend(motions[own].folds.iter().map(|&fold| Resting { sets: [own as u32; 2], ..fold }));
    }
    stacking::stack(&mut restings, sets, motions, coupling.substep);
    for &own in active {
        let with_surfaces = contacts[own].caches.iter_mut().flat_map(|cache| &mut cache.surfaces);
        with_surfaces.for_each(|contact| contact.solve(own, sets, motions));
    }
    let count: usize = active.iter().flat_map(|&own| &contacts[own].caches).map(|cache| cache.dynamic.len()).sum();
    let mut total = 0.0;
    for iteration in 0..(CONTACT_BUDGET / (count + coupling.supports.rows.len() + 1)).clamp(1, MAX_ITERATIONS) {
        let mut added = 0.0;
        for &own in active {
            let (points, footings) = (&mut sets[own].points, &mut motions[own].footings);
            for contact in contacts[own].caches.iter_mut().flat_map(|cache| &mut cache.dynamic) {
                added += contact.solve_two_way(points, footings, coupling);
            }
            for contact in contacts[own].triangles.iter_mut().flat_map(|run| &mut run.0) {
                added += contact.solve_two_way(points, footings, coupling);
            }
            motions[own].pins.iter().for_each(|pin| pin.solve(&mut sets[own], coupling));
        }
        if iteration == 0 {
            coupling.react()
        } else {
            coupling.react_again()
        }
        total += added;
        if added <= TOLERANCE * total {
            break;
        }
    }
    stacking::hand_down(&restings, sets, motions);
    coupling.find_support_normals();
}
