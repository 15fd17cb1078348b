//! Decides when a body has been still for long enough to sleep.

use glam::{DVec3, Quat, Vec3A};

use super::frame::Frame;
use crate::physics::math::{Spatial, turn_between};

/// An island sleeps when all its bodies have been still for this many seconds, which outlasts the top of a swing.
const TIME_TO_SLEEP: f32 = 0.5;
/// A still body stays within this many metres of where it stopped: more than a resting contact jitters.
const STILL_DISTANCE: f32 = 0.003;
/// A still body's velocity changes by less than this, in m/s. At a turning point the speed is low
/// but the velocity keeps changing.
pub(crate) const STILL_VELOCITY_CHANGE: f32 = 0.01;

/// The state that a body has stayed close to, and for how long.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SleepTimer {
    rotation: Quat,
    velocity: Vec3A,
    spin: Vec3A,
    center: DVec3,
    time: f32,
}

impl SleepTimer {
    pub fn restart(&mut self) {
        self.time = 0.0;
    }

    /// Returns whether the body has been still for long enough to sleep.
    pub fn observe(&mut self, frame: &Frame, velocity: &Spatial, time_step: f32) -> bool {
        let moved = (frame.center - self.center).as_vec3a().length()
            + frame.radius * turn_between(self.rotation, frame.rotation);
        let change = velocity.linear().distance(self.velocity) + frame.radius * velocity.angular().distance(self.spin);
        if moved < STILL_DISTANCE.min(0.1 * frame.radius) && change < STILL_VELOCITY_CHANGE {
            self.time += time_step;
        } else {
            let (rotation, center) = (frame.rotation, frame.center);
            *self = Self { rotation, velocity: velocity.linear(), spin: velocity.angular(), center, time: 0.0 };
        }
        self.time >= TIME_TO_SLEEP
    }
}
