//! What liquid flows against: the coupled rigid bodies, the surfaces of particle sets, and grains.

use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, Vec3A, Vec3Swizzles};

use super::beds::Beds;
use super::plan::Plan;
use super::surfaces::MovingSurfaces;
use super::wetting::Wetting;
use crate::physics::body::Bodies;
use crate::physics::math::Spatial;
use crate::physics::particles::{Collider, Coupling};

/// A body is known by its place in the coupling.
pub(crate) struct Boundary<'a> {
    pub origin: DVec3,
    pub bodies: &'a Bodies,
    pub coupling: &'a mut Coupling,
    pub surfaces: &'a mut MovingSurfaces,
    pub beds: &'a mut Beds,
    /// The force and the torque of the films on each body, throughout the step.
    pub thrusts: Vec<Spatial>,
    pub wetting: Wetting,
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

    /// The bits of the liquids that pass through a body.
    pub fn passing(&self, body: usize, plan: &Plan) -> u32 {
        plan.sieve.passing(&self.bodies.get(self.coupling.bodies[body].index).0.traits().layers)
    }

    /// The mean curvature of a convex body that liquid can move, or 0. It is that of the box with the same moments, whose
    /// edges have it all: `π (a + b + c)` over the area. For a ball that is 1.4% more than one over the radius.
    pub fn curvature(&self, body: usize) -> f32 {
        let body = &self.coupling.bodies[body];
        let shape = &self.bodies.get(body.index).0.collider;
        if !body.is_dynamic() || shape.convex().is_none() {
            return 0.0;
        }
        let sides = shape.mass_properties().extents();
        FRAC_PI_2 * sides.element_sum() / sides.dot(sides.yzx())
    }

    /// From a body's centre of mass to the centroid of its shape.
    pub fn centroid(&self, body: usize) -> Vec3A {
        let collider = self.collider(body);
        collider.placement.point(collider.shape.mass_properties().center) - collider.center
    }

    /// Some bodies are coupled only to hold others up.
    pub fn collides(&self, body: usize) -> bool {
        body > 0 && self.bodies.get(self.coupling.bodies[body].index).0.collidable
    }
}
