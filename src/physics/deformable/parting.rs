//! Closed surfaces that are made inside each other. Their contacts would lock them together, so they ignore each other
//! and are pushed apart along the line between their centres.

use std::f32::consts::TAU;

use glam::Vec3A;

use crate::physics::math::{Aabb, Portable};
use crate::physics::particles::{ParticleSet, corners, face_normal};

/// They part at this speed, in m/s.
const SPEED: f32 = 0.5;
/// Contacts can undo an overlap of this share of a spacing.
const SHALLOW: f32 = 0.25;
/// About this many spots of each are looked for in the other.
const SAMPLES: usize = 64;
/// A new set parts from no more than this many. The test is too slow for a thousand in one place.
const MAX_PARTNERS: usize = 8;

fn bounds(set: &ParticleSet) -> Aabb {
    set.bounds(0.0).placed_at(set.origin)
}

/// The solid angles of the triangles, by Van Oosterom and Strackee's formula, add up to 4π inside and to none outside.
fn encloses(set: &ParticleSet, point: Vec3A) -> bool {
    let half_angle = |&triangle: &[u32; 3]| {
        let [a, b, c] = corners(triangle, &set.points).map(|corner| (corner - point).normalize_or_zero());
        a.cross(b).dot(c).libm_atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    set.surface.triangles.iter().map(half_angle).sum::<f32>() > 0.5 * TAU
}

/// Whether some spot a little under the surface of one is inside the other.
fn overlap(first: &ParticleSet, second: &ParticleSet) -> bool {
    let reaches = |set: &ParticleSet, other: &ParticleSet| {
        let offset = (set.origin - other.origin).as_vec3a();
        let within = other.bounds(0.0);
        let under = |&triangle: &[u32; 3]| {
            let corners = corners(triangle, &set.points);
            corners.iter().sum::<Vec3A>() / 3.0 - face_normal(corners).normalize_or_zero() * SHALLOW * set.spacing
                + offset
        };
        let spots: Vec<_> =
            set.surface.triangles.iter().map(under).filter(|&it| within.overlaps(&Aabb::of([it]))).collect();
        spots.iter().step_by(spots.len() / SAMPLES + 1).any(|&spot| encloses(other, spot))
    };
    reaches(first, second) || reaches(second, first)
}

/// The slots of those of `others` that a new set is inside.
pub(super) fn overlapped(set: &ParticleSet, others: &[ParticleSet]) -> Vec<u32> {
    let own = bounds(set);
    let near =
        others.iter().filter(|other| set.surface.is_closed && other.surface.is_closed && bounds(other).overlaps(&own));
    near.filter(|other| !set.layers.passes_through(&other.layers) && overlap(set, other))
        .map(|other| other.slot)
        .take(MAX_PARTNERS)
        .collect()
}

/// Call once a step. `sets` are in the order of their slots.
pub(super) fn push_apart(sets: &mut [ParticleSet]) {
    for own in 0..sets.len() {
        for slot in std::mem::take(&mut sets[own].overlapped) {
            let place = sets.binary_search_by_key(&slot, |set| set.slot).ok();
            let pair = place.and_then(|other| sets.get_disjoint_mut([own, other]).ok());
            let Some([set, other]) = pair.filter(|[set, other]| overlap(set, other)) else { continue };
            set.overlapped.push(slot);
            let center = |set: &ParticleSet| {
                set.origin + set.mean(|at| set.masses[at], |at| set.points[at].position()).as_dvec3()
            };
            let gap = (center(set) - center(other)).as_vec3a();
            let direction = if gap.length() > SHALLOW * set.spacing { gap.normalize() } else { Vec3A::X };
            let lack = (SPEED - direction.dot(set.mean_velocity() - other.mean_velocity())).clamp(0.0, SPEED);
            let [mass, other_mass] = [&set, &other].map(|set| set.mass());
            set.accelerate(|_, _| direction * (lack * other_mass / (mass + other_mass)));
            other.accelerate(|_, _| direction * (-lack * mass / (mass + other_mass)));
        }
    }
}
