//! All of a set's contacts, in the order in which a substep solves them.
//!
//! Contacts that move both sides go first, one at a time. Those with bodies that cannot be pushed go last, in
//! parallel, so that nothing ends a substep in the ground.

use glam::Vec3A;

use super::Scope;
use super::cache::{ContactCache, POINTS_PER_CACHE};
use super::triangles::{TRIANGLES_PER_TASK, TriangleContacts};
use super::with_body::BodyContact;
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::particles::{Coupling, Motion, ParticleSet, Point};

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

    fn find_support_normals(&self, set: &ParticleSet, motion: &mut Motion, coupling: &Coupling) {
        motion.support_normals.clear();
        if motion.is_approached {
            motion.support_normals.resize(set.len(), Vec3A::ZERO);
            for contact in self.caches.iter().flat_map(|cache| &cache.fixed) {
                if contact.plane.penetration(contact.measure(&set.points, 0, coupling).0) > -0.5 * set.radius {
                    motion.support_normals[contact.points[0] as usize] = contact.plane.normal;
                }
            }
        }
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
                contact.project(points, start, coupling, false);
                contact.end_substep(points, start, coupling);
            }
            cache.dynamic.iter_mut().for_each(|contact| contact.end_substep(points, start, coupling));
            motion.update_velocities(start, points, velocities, coupling.substep);
        });
    }
}

/// Returns the sum of the impulses' sizes.
fn iterate<const N: usize>(contacts: &[BodyContact<N>], points: &mut [Point], coupling: &mut Coupling) -> f32 {
    contacts.iter().map(|contact| contact.solve_two_way(points, coupling)).sum()
}

/// Solves the contacts and pins that move both sides, for the sets whose indices are in `active`.
pub(crate) fn solve_two_way(
    active: &[usize],
    sets: &mut [ParticleSet],
    contacts: &mut [Contacts],
    motions: &mut [Motion],
    coupling: &mut Coupling,
) {
    active.iter().for_each(|&own| contacts[own].find_support_normals(&sets[own], &mut motions[own], coupling));
    for &own in active {
        let with_surfaces = contacts[own].caches.iter_mut().flat_map(|cache| &mut cache.surfaces);
        with_surfaces.for_each(|contact| contact.solve(own, sets, motions, coupling.substep));
    }
    let count: usize = active.iter().flat_map(|&own| &contacts[own].caches).map(|cache| cache.dynamic.len()).sum();
    let mut total = 0.0;
    for iteration in 0..(CONTACT_BUDGET / (count + coupling.supports.rows.len() + 1)).clamp(1, MAX_ITERATIONS) {
        let mut added = 0.0;
        for &own in active {
            let points = &mut sets[own].points;
            added += contacts[own].caches.iter().map(|cache| iterate(&cache.dynamic, points, coupling)).sum::<f32>();
            added += contacts[own].triangles.iter().map(|run| iterate(&run.0, points, coupling)).sum::<f32>();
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
    coupling.find_support_normals();
}
