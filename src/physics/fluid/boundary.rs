//! What liquid flows against: the coupled rigid bodies, and the surfaces of particle sets.

use glam::{DVec3, Vec3A};

use crate::physics::body::Bodies;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::particles::{Collider, Coupling, FluidLoad, ParticleSet};

/// A body is known by its place in the coupling.
pub(crate) struct Boundary<'a> {
    pub origin: DVec3,
    pub bodies: &'a Bodies,
    pub coupling: &'a mut Coupling,
    pub surfaces: &'a mut MovingSurfaces,
}

impl Boundary<'_> {
    /// A body's collider at the start of this substep.
    pub fn collider(&self, body: usize) -> Collider<'_> {
        let body = &self.coupling.bodies[body];
        body.collider(self.bodies, self.origin, &body.moved)
    }

    /// A body's velocity in the last substep.
    pub fn velocity(&self, body: usize) -> Spatial {
        self.coupling.velocity(body) - self.coupling.bodies[body].acceleration * self.coupling.substep
    }

    /// Some bodies are coupled only to hold others up.
    pub fn collides(&self, body: usize) -> bool {
        body > 0 && self.bodies.get(self.coupling.bodies[body].index).0.collidable
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub friction: f32,
}

/// The surfaces near the liquid. They have taken their step, and the liquid sees them cross it at a constant velocity.
///
/// They answer its impulses a step late. That is stable because they also take on its added mass. The momentum which that
/// mass gains is the liquid's, and is handed to it as a *wake*.
#[derive(Default)]
pub(crate) struct MovingSurfaces {
    /// The points of every set that has triangles, end to end, at the start of the step.
    pub starts: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
    pub loads: Vec<FluidLoad>,
    pub triangles: Vec<Triangle>,
    /// The box around each triangle's way through the step, and the box around them all.
    pub boxes: Vec<Aabb>,
    pub bounds: Aabb,
    pub tree: Bvh,
    /// Each of those sets' index, and its first point here.
    members: Vec<(usize, usize)>,
    /// Each point that has added mass in this step, by its set: its index, that mass, and its first velocity.
    laden: Vec<Vec<(usize, f32, Vec3A)>>,
}

fn positions(set: &ParticleSet, origin: DVec3) -> impl Iterator<Item = Vec3A> {
    (0..set.len()).map(move |point| (set.position(point) - origin).as_vec3a())
}

impl MovingSurfaces {
    /// Call before the sets take their step.
    pub(super) fn note_starts(&mut self, sets: &[ParticleSet], origin: DVec3) {
        self.starts.clear();
        self.members.clear();
        self.laden.clear();
        for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.has_triangles()) {
            self.members.push((index, self.starts.len()));
            self.starts.extend(positions(set, origin));
            let loads = set.fluid_loads.iter().enumerate().filter(|(_, load)| load.added_mass > 0.0);
            self.laden.push(loads.map(|(point, load)| (point, load.added_mass, set.velocities[point])).collect());
        }
    }

    /// Call after it. For each wet set: the box around its wet points, and the momentum that their added mass gained.
    pub(super) fn wakes(&self, sets: &[ParticleSet], origin: DVec3) -> impl Iterator<Item = (Aabb, Vec3A)> {
        self.members.iter().zip(&self.laden).filter(|(_, laden)| !laden.is_empty()).map(move |(&(set, _), laden)| {
            let set = &sets[set];
            let bounds = Aabb::of(laden.iter().map(|&(point, ..)| (set.position(point) - origin).as_vec3a()));
            (bounds, laden.iter().map(|&(point, mass, before)| (set.velocities[point] - before) * mass).sum())
        })
    }

    /// Call after it. Keeps the triangles that pass through `region`.
    pub(super) fn note_ends(&mut self, sets: &[ParticleSet], origin: DVec3, region: &Aabb, step: f32) {
        let ends = self.members.iter().flat_map(|&(set, _)| positions(&sets[set], origin));
        self.velocities.clear();
        self.velocities.extend(ends.zip(&self.starts).map(|(end, start)| (end - start) / step));
        self.triangles.clear();
        self.boxes.clear();
        for &(set, first) in &self.members {
            for corners in sets[set].surface.triangles.iter() {
                let corners = corners.map(|corner| corner + first as u32);
                let triangle = Triangle { corners, friction: sets[set].friction };
                let bounds = Aabb::of(self.corners(&triangle, 0.0).into_iter().chain(self.corners(&triangle, step)));
                if bounds.overlaps(region) {
                    self.triangles.push(triangle);
                    self.boxes.push(bounds);
                }
            }
        }
        self.loads.clear();
        self.loads.resize(if self.triangles.is_empty() { 0 } else { self.starts.len() }, FluidLoad::default());
        self.bounds = self.boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds));
    }

    pub(super) fn build_tree(&mut self) {
        self.tree = Bvh::of_boxes(&self.boxes);
    }

    pub(super) fn corners(&self, triangle: &Triangle, time: f32) -> [Vec3A; 3] {
        triangle.corners.map(|corner| self.starts[corner as usize] + self.velocities[corner as usize] * time)
    }

    /// Shares a load among a triangle's corners by barycentric weights.
    pub(super) fn push(&mut self, triangle: usize, weights: Vec3A, load: FluidLoad) {
        for (corner, weight) in self.triangles[triangle].corners.into_iter().zip(weights.to_array()) {
            self.loads[corner as usize].impulse += load.impulse * weight;
            self.loads[corner as usize].added_mass += load.added_mass * weight;
        }
    }

    /// Hands each set the loads that the liquid put on it.
    pub(super) fn deliver(&self, sets: &mut [ParticleSet]) {
        for &(set, first) in &self.members {
            let loads = self.loads.get(first..first + sets[set].len()).unwrap_or_default();
            if loads.iter().any(|&load| load != FluidLoad::default()) {
                sets[set].fluid_loads = loads.to_vec();
            }
        }
    }
}
