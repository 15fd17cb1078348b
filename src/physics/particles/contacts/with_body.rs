//! A point, or a spot on a triangle, against a rigid body.

use glam::Vec3A;

use super::plane::ContactPlane;
use super::{NearbyBody, Scope};
use crate::physics::collision::Nearest;
use crate::physics::particles::footing::{Bearing, Footing, Load};
use crate::physics::particles::grip::{Grip, GripKey};
use crate::physics::particles::{Coupling, ParticleSet, Point};

/// A body passes a push on to the ground if the cosine between the push and its support normal is above this.
const BRACED: f32 = 0.3;
/// A footing gives way this many times as far as the body on it. Were it rigid, the first contact would take the whole
/// load, and the rest would have no friction.
const FOOTING_SOFTNESS: f32 = 12.0;

/// The spot is `Σ bᵢ xᵢ` over `N` points with the weights `bᵢ`, so its inverse mass is `Σ bᵢ² wᵢ`.
///
/// A method that takes `start` is given the set's points from that one on.
#[derive(Clone, Copy)]
pub(super) struct BodyContact<const N: usize> {
    pub points: [u32; N],
    weights: [f32; N],
    /// Its place in the coupling, or 0 if it does not move.
    body: u32,
    /// From the body's centre of mass.
    arm: Vec3A,
    pub plane: ContactPlane,
}

impl<const N: usize> BodyContact<N> {
    pub fn new(points: [u32; N], weights: [f32; N], near: Nearest, to: &NearbyBody, scope: &Scope) -> Self {
        let set = scope.set();
        let term = |k: usize| scope.motion().previous[points[k] as usize].position() * weights[k];
        let position: Vec3A = (0..N).map(term).sum();
        let arm = position - to.collider.center;
        let body = if to.is_still { 0 } else { to.place };
        let offset = if to.is_still { position } else { position - scope.coupling.bodies[body].moved.at(arm) };
        let sag = if set.surface.is_closed { 0.1 * set.spacing } else { 0.2 * set.radius };
        let sag = if to.is_dynamic { sag } else { 0.0 };
        let frictions = [set.friction, to.collider.friction];
        let plane = ContactPlane::new(offset, near.normal, near.distance - set.radius, sag, frictions);
        Self { points, weights, body: body as u32, arm, plane }
    }

    pub fn is_with_dynamic(&self, coupling: &Coupling) -> bool {
        coupling.bodies[self.body as usize].is_dynamic()
    }

    fn key(&self, coupling: &Coupling) -> GripKey {
        [self.points[0], self.points[N / 2], self.points[N - 1], coupling.bodies[self.body as usize].index]
    }

    pub fn grip(&self, coupling: &Coupling) -> Option<Grip> {
        self.plane.grip(|| self.key(coupling))
    }

    pub fn resume(&mut self, grips: &[Grip], coupling: &Coupling) {
        self.plane.resume(grips, self.key(coupling));
    }

    /// Call once the step's substeps are over.
    pub fn note_push(&self, set: &mut ParticleSet, coupling: &Coupling) {
        if self.body > 0 {
            let moved = coupling.bodies[self.body as usize].moved.at(self.arm);
            let spot: Vec3A = (0..N).map(|k| set.points[self.points[k] as usize].position() * self.weights[k]).sum();
            set.keep_ahead(moved.dot(self.plane.normal), self.plane.separation(spot - moved) + set.radius);
        }
    }

    /// The spot's offset and its inverse mass.
    #[inline(always)]
    pub fn measure(&self, points: &[Point], start: usize, coupling: &Coupling) -> (Vec3A, f32) {
        let mut spot = Vec3A::ZERO;
        let mut inverse_mass = 0.0;
        for (&index, &weight) in self.points.iter().zip(&self.weights) {
            let point = points[index as usize - start];
            spot += point.position() * weight;
            inverse_mass += point.inverse_mass() * weight * weight;
        }
        let body = self.body as usize;
        (if body == 0 { spot } else { spot - coupling.predicted_move(body).at(self.arm) }, inverse_mass)
    }

    /// Moves the points the whole way, and not the body.
    #[inline(always)]
    pub fn project(&self, points: &mut [Point], start: usize, coupling: &Coupling, load: Load) {
        let (offset, ours) = self.measure(points, start, coupling);
        if let Some(impulse) = self.plane.impulse(offset, load, |_| ours) {
            for (&index, &weight) in self.points.iter().zip(&self.weights) {
                points[index as usize - start].push(impulse * weight);
            }
        }
    }

    /// Moves the body too. Returns the size of the positional impulse.
    #[inline]
    pub fn solve_two_way(&mut self, points: &mut [Point], footings: &mut [Footing], coupling: &mut Coupling) -> f32 {
        let (offset, ours) = self.measure(points, 0, coupling);
        if self.plane.penetration(offset) <= 0.0 {
            return 0.0;
        }
        let normal = self.plane.normal;
        let body = &coupling.bodies[self.body as usize];
        let theirs = |along| body.inverse_mass_at(self.arm, along);
        let is_borne = |point: u32| footings.get(point as usize).is_some_and(|footing| footing.bears(normal));
        let borne = self.points.map(|point| body.is_dynamic() && is_borne(point));
        let terms = || (0..N).map(|k| (self.points[k] as usize, self.weights[k], borne[k]));
        let answer = if borne.contains(&true) {
            let mut bearing = Bearing::NONE;
            terms().filter(|term| term.2).for_each(|(at, weight, _)| bearing.add(&footings[at], points[at], weight));
            // At a corner, a body's inverse mass is about four times its own.
            self.plane.harden(4.0 * FOOTING_SOFTNESS * coupling.gravity * coupling.substep * coupling.substep);
            let softness = bearing.inverse_mass.min(FOOTING_SOFTNESS * theirs(normal));
            self.plane.bear(offset, bearing, softness, |along| (ours - bearing.inverse_mass).max(0.0) + theirs(along))
        } else {
            self.plane.press(offset);
            let impulse = self.plane.impulse(offset, Load::default(), |along| ours + theirs(along));
            impulse.map(|impulse| (Load::default(), impulse))
        };
        let Some((load, moving)) = answer else { return 0.0 };
        let impulse = normal * load.pressing + load.shear + moving;
        for (index, weight, is_borne) in terms() {
            points[index].push(if is_borne { moving } else { impulse } * weight);
            if is_borne {
                footings[index].take(load, weight);
            }
        }
        if self.body == 0 {
            return 0.0;
        }
        coupling.push(self.body as usize, self.arm, impulse * -coupling.substep.recip());
        impulse.length()
    }

    /// A body that is pressed against the ground does not yield, however light it is.
    #[inline(always)]
    pub fn brace(&self, points: &mut [Point], start: usize, coupling: &Coupling) {
        if self.plane.normal.dot(coupling.support_normals[self.body as usize]) > BRACED {
            self.project(points, start, coupling, Load::default());
        }
    }

    #[inline(always)]
    pub fn end_substep(&mut self, points: &[Point], start: usize, coupling: &Coupling) {
        self.plane.end_substep(self.measure(points, start, coupling).0, coupling.substep);
        self.follow_belt(coupling);
    }

    /// Moves the points the whole way, and ends the substep.
    #[inline(always)]
    pub fn end_by_projecting(&mut self, points: &mut [Point], start: usize, coupling: &Coupling, load: Load) {
        self.project(points, start, coupling, load);
        self.plane.end_projected(self.measure(points, start, coupling).0, coupling.substep);
        self.follow_belt(coupling);
    }

    #[inline(always)]
    fn follow_belt(&mut self, coupling: &Coupling) {
        if self.body != 0 {
            self.plane.carry(coupling.bodies[self.body as usize].surface_velocity * coupling.substep);
        }
    }
}
