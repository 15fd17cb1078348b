//! Points that are pinned to the world or to a body.
//!
//! A pin on a dynamic body is a ball joint, `C = x_body + r − x`. Its positional impulse is `p = (w + K)⁻¹ C`, where
//! `w` is the point's inverse mass and `K` is the body's inverse effective mass matrix at the arm `r`.

use glam::{DVec3, Mat3A, Vec3A};

use super::set::{Attachment, ParticleSet};
use super::{Coupling, within_speed_limit};
use crate::physics::body::{Bodies, BodyId};
use crate::physics::error::{Error, check_position};

/// A point that its body has jumped away from follows at this speed, in m/s, beyond the body's own, and is not flung.
const CHASING_SPEED: f32 = 20.0;

/// Holds the points that lie in a box of the world when the matter is as designed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pin<B = BodyId> {
    /// The box's lowest corner.
    pub min: DVec3,
    /// Its highest corner.
    pub max: DVec3,
    /// What the points are tied to, or `None` for the world. Removing the body lets them go.
    pub body: Option<B>,
}

impl<B> Pin<B> {
    /// Ties the points in a box to the world.
    pub fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max, body: None }
    }

    pub(crate) fn holds(&self, point: DVec3) -> bool {
        // A point that is meant to lie on the box's face must not be lost to rounding.
        (point.cmpge(self.min - 1e-6) & point.cmple(self.max + 1e-6)).all()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_position("min", self.min)?;
        check_position("max", self.max)?;
        if self.min.cmpgt(self.max).any() {
            return Err(Error::invalid("pin", "must have a `min` that is no higher than its `max` on any axis"));
        }
        Ok(())
    }
}

/// The constraint between a pinned point and a body, for one step.
pub(super) struct PinJoint {
    pub point: usize,
    /// Its body's place in the coupling.
    body: usize,
    /// From the centre of mass, in the body's axes.
    arm: Vec3A,
}

impl ParticleSet {
    /// Attaches each point that a pin holds in the set's present shape. The first pin wins.
    pub fn pin(&mut self, pins: &[Pin], bodies: &Bodies) -> Result<(), Error> {
        pins.iter().filter_map(|pin| pin.body).try_for_each(|body| bodies.index(body).map(drop))?;
        let attachment = |point: usize| {
            let pin = pins.iter().find(|pin| pin.holds(self.position(point)))?;
            Some(Attachment { point, body: pin.body, local: Vec3A::ZERO })
        };
        self.attachments = (0..self.len()).filter_map(attachment).collect();
        Ok(())
    }

    /// Attaches every point to the world, in place of any other pins.
    pub fn freeze(&mut self) {
        self.is_frozen = true;
        self.attachments = (0..self.len()).map(|point| Attachment { point, body: None, local: Vec3A::ZERO }).collect();
    }

    /// Fixes each attached point where it is now.
    pub fn fix_attachments(&mut self, bodies: &Bodies) {
        for index in 0..self.attachments.len() {
            let Attachment { point, body, .. } = self.attachments[index];
            if let Some((body, frame)) = body.and_then(|body| bodies.index(body).ok()).map(|body| bodies.get(body)) {
                self.attachments[index].local = body.pose(frame).to_local(self.position(point)).into();
            } else {
                self.points[point].set_inverse_mass(0.0);
                self.velocities[point] = Vec3A::ZERO;
            }
        }
    }

    pub fn detach_removed_bodies(&mut self, bodies: &Bodies) {
        self.attachments.retain(|attachment| attachment.body.is_none_or(|body| bodies.index(body).is_ok()));
    }

    /// Lists the pins on bodies, and zeroes the inverse mass of each point that nothing but its pin can move.
    pub(super) fn pin_joints(&self, bodies: &Bodies, coupling: &Coupling, inverse_masses: &mut [f32]) -> Vec<PinJoint> {
        let joint = |&Attachment { point, body, local }: &Attachment| {
            let body = body.and_then(|body| coupling.place_of(body.0.index));
            if body.is_none_or(|body| !coupling.bodies[body].is_dynamic()) {
                inverse_masses[point] = 0.0;
            }
            let center = bodies.get(coupling.bodies[body?].index).0.local_center;
            Some(PinJoint { point, body: body?, arm: local - center })
        };
        self.attachments.iter().filter_map(joint).collect()
    }
}

impl PinJoint {
    /// The arm r at the end of this substep, and the error C.
    fn error(&self, set: &ParticleSet, coupling: &Coupling) -> (Vec3A, Vec3A) {
        let placement = coupling.bodies[self.body].placement(set.origin, &coupling.predicted_move(self.body));
        let arm = placement.rotation * self.arm;
        let most = (CHASING_SPEED + coupling.velocity(self.body).at(arm).length()) * coupling.substep;
        (arm, (placement.translation + arm - set.points[self.point].position()).clamp_length_max(most))
    }

    /// Before a substep, aims the point at its place on a body that cannot be pushed.
    pub fn lead(&self, set: &mut ParticleSet, coupling: &Coupling) {
        if !coupling.bodies[self.body].is_dynamic() {
            set.velocities[self.point] = within_speed_limit(self.error(set, coupling).1 / coupling.substep);
        }
    }

    /// Call once the step's substeps are over.
    pub fn note_push(&self, set: &mut ParticleSet, coupling: &Coupling) {
        let body = &coupling.bodies[self.body];
        set.keep_ahead(body.moved.at(body.start.1 * self.arm).length(), set.radius);
    }

    pub fn solve(&self, set: &mut ParticleSet, coupling: &mut Coupling) {
        let body = &coupling.bodies[self.body];
        if body.is_dynamic() {
            let (arm, error) = self.error(set, coupling);
            let inverse_mass = set.points[self.point].inverse_mass();
            // Scaled to one, or the determinant of a heavy pair would underflow.
            let scale = (inverse_mass + body.inverse_mass.linear.max_element()).recip();
            let matrix = (body.inverse_mass.at_point(arm) + Mat3A::IDENTITY * inverse_mass) * scale;
            let impulse = matrix.inverse() * error * scale;
            set.points[self.point].push(impulse);
            coupling.push(self.body, arm, -impulse / coupling.substep);
        }
    }
}
