//! The blast tool: an explosion at the point clicked.

use glam::{DVec3, Vec3};

use crate::lab::Command;

/// How long the flash is shown, in seconds.
const FLASH: f64 = 0.35;
/// It goes off this share of its reach under the surface, so that what stands there is lifted as well as pushed.
const BURIAL: f32 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blaster {
    /// How far it reaches, in metres.
    pub radius: f32,
    /// What things at its centre gain, in m/s.
    pub speed: f32,
}

/// The place of an explosion, and its time by the window's clock, in seconds.
#[derive(Clone, Copy)]
pub struct Blast {
    pub point: DVec3,
    pub time: f64,
}

impl Default for Blaster {
    fn default() -> Self {
        Self { radius: 4.0, speed: 12.0 }
    }
}

impl Blaster {
    /// Only scenery, grains and liquid are dug into.
    pub fn fire(&self, (point, normal): (DVec3, Vec3), digs: bool) -> Command {
        let depth = if digs { BURIAL * self.radius } else { 0.0 };
        Command::Explode { center: point - (normal * depth).as_dvec3(), radius: self.radius, speed: self.speed }
    }
}

impl Blast {
    /// How far its flash has spread. At 1 it has gone.
    pub fn spread(self, time: f64) -> f32 {
        ((time - self.time) / FLASH) as f32
    }
}
