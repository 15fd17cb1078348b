//! A point, or a spot on a triangle, against a rigid body.

use glam::Vec3A;

use super::plane::ContactPlane;
use super::{NearbyBody, Scope};
use crate::physics::collision::Nearest;
use crate::physics::particles::{Coupling, Point};

/// A body passes a push on to the ground if the cosine between the push and its support normal is above this.
const BRACED: f32 = 0.3;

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

    /// Moves the points, and returns the positional impulse. Unless the body `yields`, they go the whole way.
    #[inline(always)]
    pub fn project(&self, points: &mut [Point], start: usize, coupling: &Coupling, yields: bool) -> Option<Vec3A> {
        let (offset, ours) = self.measure(points, start, coupling);
        let body = || &coupling.bodies[self.body as usize];
        let theirs = |along| if yields { body().inverse_mass_at(self.arm, along) } else { 0.0 };
        let impulse = self.plane.impulse(offset, |along| ours + theirs(along))?;
        for (&index, &weight) in self.points.iter().zip(&self.weights) {
            points[index as usize - start].push(impulse * weight);
        }
        Some(impulse)
    }

    /// Moves the body too. Returns the size of the positional impulse.
    #[inline]
    pub fn solve_two_way(&self, points: &mut [Point], coupling: &mut Coupling) -> f32 {
        let yields = self.body != 0;
        let Some(impulse) = self.project(points, 0, coupling, yields).filter(|_| yields) else { return 0.0 };
        coupling.push(self.body as usize, self.arm, impulse * -coupling.substep.recip());
        impulse.length()
    }

    /// A body that is pressed against the ground does not yield, however light it is.
    #[inline(always)]
    pub fn brace(&self, points: &mut [Point], start: usize, coupling: &Coupling) {
        if self.plane.normal.dot(coupling.support_normals[self.body as usize]) > BRACED {
            self.project(points, start, coupling, false);
        }
    }

    #[inline(always)]
    pub fn end_substep(&mut self, points: &[Point], start: usize, coupling: &Coupling) {
        self.plane.end_substep(self.measure(points, start, coupling).0, coupling.substep);
    }
}
