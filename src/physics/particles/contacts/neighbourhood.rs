//! The broad phase: the bodies and surfaces around each particle set in a step.

use glam::{DVec3, Vec3A};

use crate::physics::body::Bodies;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Portable, Spatial};
use crate::physics::particles::{Collider, Coupling, Environment, Motion, ParticleSet};

/// A dynamic body's box reaches this much further, in metres, for where matter may push it.
const PUSH_MARGIN: f32 = 0.05;
/// Up to this many boxes are tested sooner one by one than through a tree.
const FEW_BOXES: usize = 8;
/// Among more surfaces than this, a point searches only so many, nearest first, and touches fewer still.
/// Otherwise `n` pieces in one place would have `n²` contacts.
const MAX_SEARCHED: usize = 32;
const MAX_TOUCHED: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct NearbyBody<'a> {
    /// Its place in the coupling.
    pub place: usize,
    /// As it stands at the start of the substep.
    pub collider: Collider<'a>,
    /// The furthest that its surface moves in the substep.
    pub travel: f32,
    pub is_dynamic: bool,
    pub is_still: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct NearbySurface {
    pub set: usize,
    /// What to add to a position in our set to measure it from that set's origin.
    pub offset: Vec3A,
    /// The box around wherever it may get to in the step, from our origin.
    pub bounds: Aabb,
}

/// A bound on how far things have moved since the step began, at the start and at the end of this substep.
#[derive(Clone, Copy, Default)]
pub(super) struct Odometer {
    pub start: f32,
    pub end: f32,
}

#[derive(Default)]
pub(crate) struct Neighbourhood<'a> {
    pub bodies: Vec<NearbyBody<'a>>,
    /// The box around each body's way through the step, and a tree of those if there are many.
    boxes: Vec<Aabb>,
    tree: Bvh,
    pub surfaces: Vec<NearbySurface>,
    /// The first counts only the motion that the boxes did not foresee, and the second all motion.
    pub(super) odometers: [Odometer; 2],
}

/// All that one set's search for contacts may read in a substep.
pub(crate) struct Scope<'a> {
    pub own: usize,
    pub sets: &'a [ParticleSet],
    pub motions: &'a [Motion],
    pub nearby: &'a Neighbourhood<'a>,
    pub coupling: &'a Coupling,
    pub is_first_substep: bool,
}

impl Scope<'_> {
    pub fn set(&self) -> &ParticleSet {
        &self.sets[self.own]
    }

    pub fn motion(&self) -> &Motion {
        &self.motions[self.own]
    }
}

impl<'a> Neighbourhood<'a> {
    /// One for each set, which is empty unless `is_wanted` picks the set. The coupling's pass must have begun.
    pub fn of_each(
        sets: &[ParticleSet],
        motions: &mut [Motion],
        env: &Environment<'a>,
        coupling: &Coupling,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<Self> {
        let mut all: Vec<_> = sets.iter().map(|_| Self::default()).collect();
        for own in (0..sets.len()).filter(|&own| is_wanted(own) && sets[own].len() > 0) {
            all[own].find_surfaces(own, sets, motions, env.settings.time_step());
            all[own].find_bodies(&sets[own], &motions[own].region, env, coupling);
        }
        motions.iter_mut().for_each(|motion| (motion.is_approached, motion.tree_margin) = (false, 0.0));
        all.iter().flat_map(|nearby| &nearby.surfaces).for_each(|surface| motions[surface.set].is_approached = true);
        all
    }

    fn find_surfaces(&mut self, own: usize, sets: &[ParticleSet], motions: &[Motion], time_step: f32) {
        let region = &motions[own].region;
        let ignores = |a: usize, b: usize| {
            sets[a].overlapped.contains(&sets[b].slot) || sets[a].layers.passes_through(&sets[b].layers)
        };
        let meets = |&set: &usize| match set == own {
            true => sets[own].surface.may_touch_itself(&sets[own].points, &sets[own].velocities, time_step),
            false => sets[set].has_triangles() && !ignores(own, set) && !ignores(set, own),
        };
        let others = (0..sets.len()).filter(meets).map(|set| {
            let offset = (sets[own].origin - sets[set].origin).as_vec3a();
            NearbySurface { set, offset, bounds: motions[set].region.shifted(-offset) }
        });
        self.surfaces.extend(others.filter(|surface| surface.bounds.overlaps(region)));
        if self.surfaces.len() > MAX_SEARCHED {
            let distance = |surface: &NearbySurface| surface.bounds.center().distance_squared(region.center());
            self.surfaces.sort_by(|a, b| distance(a).order(&distance(b)));
        }
    }

    fn find_bodies(&mut self, set: &ParticleSet, region: &Aabb, env: &Environment<'a>, coupling: &Coupling) {
        let time_step = env.settings.time_step();
        let mut furthest = 0.0_f32;
        let placed = coupling.bodies.iter().enumerate().skip(1);
        let placed =
            placed.filter(|(_, body)| env.bodies.get(body.index).0.touches(&set.layers)).map(|(place, body)| {
                let moved = (body.planned + body.acceleration * (0.5 * time_step)) * time_step;
                let collider = body.collider(env.bodies, set.origin, &Spatial::ZERO);
                let is_dynamic = body.is_dynamic();
                let padding =
                    moved.angular().length().min(2.0) * body.swing + if is_dynamic { PUSH_MARGIN } else { 0.0 };
                let bounds = collider.bounds().swept(moved.linear()).padded(padding);
                furthest = if bounds.overlaps(region) { furthest.max(body.travel(&moved)) } else { furthest };
                let is_still = !is_dynamic && moved == Spatial::ZERO && body.surface_velocity == Vec3A::ZERO;
                (NearbyBody { place, collider, travel: 0.0, is_dynamic, is_still }, bounds)
            });
        let placed: Vec<_> = placed.collect();
        // A body may carry points out of the region, to other bodies.
        let region = region.padded(furthest);
        (self.bodies, self.boxes) = placed.into_iter().filter(|(_, bounds)| bounds.overlaps(&region)).unzip();
        if self.boxes.len() > FEW_BOXES {
            self.tree = Bvh::of_boxes(&self.boxes);
        }
    }

    /// Whether a point that has searched and touched so many surfaces is to leave the rest.
    pub(super) fn is_enough(&self, searched: usize, touched: usize) -> bool {
        self.surfaces.len() > MAX_SEARCHED && (searched == MAX_SEARCHED || touched == MAX_TOUCHED)
    }

    /// Visits each body that may enter a box during the step.
    #[inline(always)]
    pub fn bodies_in(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        if self.boxes.len() > FEW_BOXES {
            return self.tree.query(bounds, visit);
        }
        (0..).zip(&self.boxes).filter(|(_, other)| other.overlaps(bounds)).for_each(|(body, _)| visit(body));
    }

    pub fn update(&mut self, origin: DVec3, bodies: &'a Bodies, coupling: &Coupling, motions: &[Motion]) {
        let mut unforeseen = 0.0_f32;
        let mut furthest = self.surfaces.iter().map(|surface| motions[surface.set].travel).fold(0.0, f32::max);
        for nearby in self.bodies.iter_mut().filter(|nearby| !nearby.is_still) {
            let body = &coupling.bodies[nearby.place];
            nearby.collider = body.collider(bodies, origin, &body.moved);
            nearby.travel = body.travel(&coupling.velocity(nearby.place)) * coupling.substep;
            unforeseen = unforeseen.max(body.travel(&coupling.added_velocities[nearby.place]) * coupling.substep);
            furthest = furthest.max(nearby.travel);
        }
        for (odometer, travel) in self.odometers.iter_mut().zip([unforeseen, furthest]) {
            *odometer = Odometer { start: odometer.end, end: odometer.end + travel };
        }
    }
}
