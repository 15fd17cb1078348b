//! The surfaces near the liquid. They have taken their step, and the liquid sees them cross it at a constant velocity.
//!
//! Their shapes answer its impulses a step late. That is stable because their points also take on its added mass.
//!
//! Until then the liquid would take the lightest surface for a wall. So a surface that nothing else holds has a
//! *carrier*: a coupled body with its mass, which cannot turn. The liquid pushes that in each substep, and the set goes
//! with it. Its points then get only the part of their loads that deforms it.
//!
//! A sheet that lies on the liquid is held by it, and has none. A carrier would lift all of it for each point that
//! dips, and so keep it rattling. Nor has a surface that touches a solid, which a carrier would push into that.
//! Each of those has a [brake](super::brakes) instead.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3A};

use super::brakes::{Brakes, Path};
use super::plan::Plan;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Spatial};
use crate::physics::particles::{Coupling, FluidLoad, ParticleSet};

/// A set's lift moves this share of the way to each step's, so that one knock is not taken for floating.
const LIFT_SMOOTHING: f32 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Triangle {
    pub corners: [u32; 3],
    pub friction: f32,
    /// The bits of the liquids that pass through it.
    pub passing: u32,
}

#[derive(Clone, Copy)]
struct Member {
    set: usize,
    /// Its first point among those of all members.
    first: usize,
    /// The momentum of its added mass as the step began.
    added_momentum: Vec3A,
}

#[derive(Default)]
pub(crate) struct MovingSurfaces {
    /// The points of every set that has triangles, end to end, at the start of the step.
    pub starts: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
    /// For each point, the place in the coupling of its carrier or its brake, or 0.
    pub carriers: Vec<u32>,
    pub loads: Vec<FluidLoad>,
    pub triangles: Vec<Triangle>,
    /// The box around each triangle's way through the step, and the box around them all.
    pub boxes: Vec<Aabb>,
    pub bounds: Aabb,
    pub tree: Bvh,
    members: Vec<Member>,
    pub(super) brakes: Brakes,
    /// For each point, the load that it has in this step.
    applied: Vec<FluidLoad>,
}

fn positions(set: &ParticleSet, origin: DVec3) -> impl Iterator<Item = Vec3A> {
    (0..set.len()).map(move |point| (set.position(point) - origin).as_vec3a())
}

fn is_free(set: &ParticleSet) -> bool {
    !set.is_afloat && !set.touched.contains(&true)
}

impl Member {
    fn points(&self, sets: &[ParticleSet]) -> Range<usize> {
        self.first..self.first + sets[self.set].len()
    }
}

impl MovingSurfaces {
    /// Call before the sets take their step.
    pub(super) fn note_starts(&mut self, sets: &[ParticleSet], origin: DVec3) {
        self.starts.clear();
        self.applied.clear();
        self.members.clear();
        for (index, set) in sets.iter().enumerate().filter(|(_, set)| set.has_triangles()) {
            let first = self.starts.len();
            self.starts.extend(positions(set, origin));
            self.applied.extend(&set.fluid_loads);
            self.applied.resize(self.starts.len(), FluidLoad::default());
            self.members.push(Member { set: index, first, added_momentum: self.added_momentum(set, first) });
        }
    }

    fn added_momentum(&self, set: &ParticleSet, first: usize) -> Vec3A {
        set.velocities.iter().zip(&self.applied[first..]).map(|(&velocity, load)| velocity * load.added_mass).sum()
    }

    fn path(&self, points: Range<usize>, duration: f32) -> Path<'_> {
        Path { velocities: &self.velocities[points.clone()], loads: &self.applied[points], duration }
    }

    /// Call after it. Keeps the triangles that pass through `region`, and adds the carriers and the brakes.
    pub(super) fn note_ends(
        &mut self,
        sets: &[ParticleSet],
        origin: DVec3,
        region: &Aabb,
        plan: &Plan,
        coupling: &mut Coupling,
    ) {
        let step = plan.duration();
        let fall = Vec3A::from(plan.params.gravity) * step;
        let ends = self.members.iter().flat_map(|member| positions(&sets[member.set], origin));
        self.velocities.clear();
        self.velocities.extend(ends.zip(&self.starts).map(|(end, start)| (end - start) / step));
        self.triangles.clear();
        self.boxes.clear();
        let mut brakes = std::mem::take(&mut self.brakes);
        brakes.find_islands(sets);
        for member in self.members.iter().filter(|member| !is_free(&sets[member.set])) {
            brakes.add(member.set, &sets[member.set], self.path(member.points(sets), step));
        }
        for &Member { set: own, first, .. } in &self.members {
            let (set, kept) = (&sets[own], self.triangles.len());
            let passing = plan.sieve.passing(&set.layers);
            for corners in set.surface.triangles.iter() {
                let triangle =
                    Triangle { corners: corners.map(|corner| corner + first as u32), friction: set.friction, passing };
                let bounds = Aabb::of(self.corners(&triangle, 0.0).into_iter().chain(self.corners(&triangle, step)));
                let bounds = bounds.padded(if is_free(set) { plan.carry } else { 0.0 });
                if bounds.overlaps(region) {
                    self.triangles.push(triangle);
                    self.boxes.push(bounds);
                }
            }
            if self.triangles.len() > kept {
                brakes.fit(own, coupling);
            }
        }
        self.carriers.clear();
        for &Member { set: own, first, .. } in &self.members {
            let set = &sets[own];
            let carrier = if is_free(set) { coupling.add_carrier(set.mass(), fall) } else { brakes.of(own) };
            self.carriers.resize(first + set.len(), carrier);
        }
        self.brakes = brakes;
        self.loads.clear();
        self.loads.resize(if self.triangles.is_empty() { 0 } else { self.starts.len() }, FluidLoad::default());
        self.bounds = self.boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds));
    }

    /// Call once the coupling's pass has begun. `fall` is what gravity adds in a step.
    ///
    /// Added mass slows a carried set's change of shape, but may keep none of the momentum.
    pub(super) fn return_momentum(&self, sets: &[ParticleSet], coupling: &mut Coupling, fall: Vec3A) {
        for member in self.members.iter().filter(|member| sets[member.set].is_carried) {
            let added_mass: f32 = self.applied[member.points(sets)].iter().map(|load| load.added_mass).sum();
            let gained =
                self.added_momentum(&sets[member.set], member.first) - member.added_momentum - fall * added_mass;
            coupling.push(self.carriers[member.first] as usize, Vec3A::ZERO, gained);
        }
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
            self.loads[corner as usize].flux += load.flux * weight;
        }
    }

    /// Mass that a point gains arrives at the velocity of the liquid that it stands for: the carrier's, or with none,
    /// no more than the liquid's speed. Otherwise a flap of cloth would throw more water than it has energy for.
    fn take_on_mass(&self, member: &Member, set: &mut ParticleSet) {
        let drift = set.is_carried.then(|| set.mean_velocity());
        let masses = set.masses.iter().zip(self.applied[member.first..].iter().map(|load| load.added_mass));
        for ((velocity, load), (mass, added)) in set.velocities.iter_mut().zip(&set.fluid_loads).zip(masses) {
            if load.added_mass > added {
                let arriving = drift.unwrap_or(velocity.clamp_length_max(load.flux.max(0.0) / load.added_mass));
                *velocity = velocity.lerp(arriving, (load.added_mass - added) / (mass + load.added_mass));
            }
        }
        // Only the carrier changes a carried set's momentum.
        if let Some(lost) = drift.map(|drift| drift - set.mean_velocity()) {
            set.accelerate(|_, _| lost);
        }
    }

    /// Moves each set as its carrier or its brake has, and hands it the rest of its loads.
    pub(super) fn deliver(&self, sets: &mut [ParticleSet], coupling: &Coupling, fall: Vec3A, step: f32) {
        for member in &self.members {
            let loads = self.loads.get(member.points(sets)).unwrap_or_default();
            let path = self.path(member.points(sets), step);
            let carrier = self.carriers[member.first] as usize;
            let set = &mut sets[member.set];
            set.is_carried = coupling.bodies[carrier].is_dynamic();
            let has_moved = coupling.added_moves[carrier] != Spatial::ZERO;
            if loads.iter().any(|&load| load != FluidLoad::default()) {
                set.fluid_loads = loads.to_vec();
            }
            if has_moved && !set.is_carried {
                path.hold_back(set, carrier, coupling);
            }
            self.take_on_mass(member, set);
            let mean = loads.iter().map(|load| load.impulse).sum::<Vec3>() / set.mass();
            set.lift = set.lift.lerp(mean.into(), LIFT_SMOOTHING);
            // A hard blow takes the lift through that of floating, but its own is far beyond it.
            let is_borne = [set.lift, mean.into()].iter().all(|&lift| (lift + fall).length() < 0.5 * fall.length());
            set.is_afloat = !set.surface.is_closed && !set.fluid_loads.is_empty() && (set.is_afloat || is_borne);
            if has_moved && set.is_carried {
                set.points.iter_mut().for_each(|point| point.shift(coupling.bodies[carrier].moved.linear()));
                set.accelerate(|_, _| coupling.added_velocities[carrier].linear());
                // The added mass must fall with the rest, or it would hold that out of shape.
                for (load, mass) in set.fluid_loads.iter_mut().zip(&set.masses) {
                    load.impulse += Vec3::from(fall) * load.added_mass - mean * *mass;
                }
            }
        }
    }
}
