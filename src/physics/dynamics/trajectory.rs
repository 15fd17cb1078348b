//! The way that a body takes through one step.

use glam::{Quat, Vec3A};

use super::free_rotation::rotate_freely;
use crate::physics::body::{Body, Frame};
use crate::physics::math::{Aabb, Spatial, rotation_by};
use crate::physics::shape::Shape;

/// A spin is along an axis if the sine of their angle is below this.
const ALONG_AXIS: f32 = 1e-3;

/// Below this turn in a step, in radians, gyroscopic effects are lost in rounding.
const LEAST_GYROSCOPIC_TURN: f32 = 1e-3;

pub(crate) struct Trajectory<'a> {
    pub index: u32,
    pub body: &'a Body,
    /// The frame in which the body starts.
    pub frame: &'a Frame,
    /// The velocity at the end of the step, as the solver left it.
    pub velocity: Spatial,
    pub displacement: Spatial,
    pub time_step: f32,
    /// Whether the solver has followed its gyroscopic motion, so that the velocity and the displacement are final.
    pub is_integrated: bool,
}

impl<'a> Trajectory<'a> {
    /// The path of a body that keeps its velocity.
    pub fn steady(index: u32, (body, frame): (&'a Body, &'a Frame), time_step: f32) -> Self {
        let (velocity, displacement) = (body.velocity, body.velocity * time_step);
        Self { index, body, frame, velocity, displacement, time_step, is_integrated: false }
    }

    /// The path of an obstacle's outline. A roller's spin about its own axis moves none of it, and is left out.
    pub fn of_outline(mut self) -> Self {
        if !self.frame.is_dynamic()
            && matches!(self.body.collider, Shape::Cylinder { .. } | Shape::Capsule { .. } | Shape::Sphere { .. })
        {
            let axis = self.frame.rotation * Vec3A::Y;
            let turn = self.displacement.angular();
            if turn.cross(axis).length() <= ALONG_AXIS * turn.length()
                || matches!(self.body.collider, Shape::Sphere { .. })
            {
                self.displacement = Spatial::new(self.displacement.linear(), Vec3A::ZERO);
            }
        }
        self
    }

    /// Whether it turns about a fixed axis, so that it has no gyroscopic motion.
    pub fn keeps_its_axis(&self) -> bool {
        self.is_integrated || self.body.is_isotropic() || self.body.guided || !self.frame.is_dynamic()
    }

    /// The orientation and angular velocity after a share of the step.
    #[inline]
    pub fn turn(&self, share: f32) -> (Quat, Vec3A) {
        let start = self.frame.rotation;
        let spin = self.velocity.angular();
        let time = share * self.time_step;
        let solved = self.displacement.angular() * share;
        if self.keeps_its_axis() {
            return ((rotation_by(solved) * start).normalize(), spin);
        }
        if spin.length_squared() * time * time < LEAST_GYROSCOPIC_TURN * LEAST_GYROSCOPIC_TURN {
            let turn = rotation_by(solved);
            return ((turn * start).normalize(), turn * spin);
        }
        // The solver took the inertia as fixed. Its steady turn gives way to the true free one, and
        // what the constraints added stays.
        let principal = start * self.body.axes;
        let (free, spin) =
            rotate_freely(self.body.moments.as_dvec3(), (principal.conjugate() * spin).as_dvec3(), time.into());
        let (free, spin) = (free.as_quat(), spin.as_vec3a());
        let principal = (rotation_by(solved - self.velocity.angular() * time) * principal * free).normalize();
        (principal * self.body.axes.conjugate(), principal * spin)
    }

    /// The most that the body turns, in radians.
    pub fn angle(&self) -> f32 {
        let solved = self.displacement.angular();
        let free = self.velocity.angular() * self.time_step;
        if self.keeps_its_axis() { solved.length() } else { (solved - free).length() + free.length() }
    }

    /// The distance from the centre of mass to the furthest point that a turn can bring into a collision.
    pub fn swing_radius(&self) -> f32 {
        self.body.swing_radius(self.frame)
    }

    /// The furthest that the surface moves, not counting a round one that turns in place.
    pub fn reach(&self) -> f32 {
        self.displacement.linear().length() + self.angle() * self.swing_radius()
    }

    /// A box around the whole path.
    pub fn bounds(&self) -> Aabb {
        let swing = self.angle().min(2.0) * self.swing_radius();
        self.body.bounds(self.frame).padded(swing).swept(self.displacement.linear())
    }

    /// The body's frame after a share of the step.
    pub fn frame_at(&self, share: f32) -> Frame {
        let center = self.frame.center + (self.displacement.linear() * share).as_dvec3();
        Frame { center, rotation: self.turn(share).0, ..*self.frame }
    }
}
