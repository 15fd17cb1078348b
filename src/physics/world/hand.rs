//! The hand: a mouse joint that holds a point of a body and pulls it towards a target.

use glam::{DVec3, Vec3};

use super::World;
use crate::physics::body::BodyId;
use crate::physics::constraint::MouseJoint;
use crate::physics::error::{Error, MAX_SPEED, check_components, check_position};
use crate::physics::math::Spatial;

/// What the hand holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hand {
    /// The held body.
    pub body: BodyId,
    /// Where the held point is now.
    pub anchor: DVec3,
    /// Where the hand is pulling it.
    pub target: DVec3,
}

impl World {
    /// Takes hold of a dynamic body at a world point, letting go of any other.
    ///
    /// The hand is a damped spring with a force limit, and both scale with the body's mass.
    pub fn grab(&mut self, id: BodyId, point: DVec3) -> Result<(), Error> {
        let body = self.bodies.index(id)?;
        check_position("point", point)?;
        let frame = self.bodies.get(body).1;
        if !frame.is_dynamic() {
            return Err(Error::invalid("kind", "must be dynamic for the body to be grabbed"));
        }
        let arm = frame.rotation.conjugate() * (point - frame.center).as_vec3a().clamp_length_max(frame.radius);
        self.bodies.wake(body);
        self.matter.release(None);
        self.set_mouse_joint(Some(MouseJoint { body, arm, target: point }));
        Ok(())
    }

    /// Moves the hand's target. A target that is not a valid position is ignored.
    pub fn move_hand(&mut self, target: DVec3) {
        if let (Some(held), Ok(())) = (&mut self.mouse_joint, check_position("target", target)) {
            held.target = target;
        }
        if let (Some(hold), Ok(())) = (&mut self.matter.hold, check_position("target", target)) {
            hold.target = target;
        }
    }

    /// Lets go, and throws the body at `velocity` if that is given and valid.
    pub fn release(&mut self, velocity: Option<Vec3>) {
        let velocity = velocity.filter(|&velocity| check_components("velocity", velocity, MAX_SPEED).is_ok());
        if let (Some(held), Some(velocity)) = (self.mouse_joint, velocity) {
            let body = self.bodies.get_mut(held.body).0;
            body.velocity = Spatial::new(velocity.into(), body.velocity.angular());
            self.launch(held.body);
        }
        self.matter.release(velocity);
        self.set_mouse_joint(None);
    }

    /// What the hand holds, if anything.
    pub fn hand(&self) -> Option<Hand> {
        let MouseJoint { body, arm, target } = self.mouse_joint?;
        let frame = self.bodies.get(body).1;
        Some(Hand { body: self.bodies.id(body), anchor: frame.center + (frame.rotation * arm).as_dvec3(), target })
    }

    pub(super) fn set_mouse_joint(&mut self, held: Option<MouseJoint>) {
        if let Some(released) = std::mem::replace(&mut self.mouse_joint, held) {
            let (body, frame) = self.bodies.get_mut(released.body);
            body.sleep_timer.restart();
            frame.drowsy = false;
        }
        self.plan_is_stale = true;
    }
}
