//! The blast tool: an explosion at the point clicked.

use glam::{DVec3, Vec3};

use crate::lab::Command;

/// In seconds: how long its flash is shown.
const FLASH: f64 = 0.35;
/// It goes off this share of its reach under the surface, so that what stands there is lifted as well as pushed.
const BURIAL: f32 = 0.1;

pub(crate) struct Blaster {
    /// In metres.
    pub radius: f32,
    /// What things at its centre gain, in m/s.
    pub speed: f32,
    /// The place and time of the last one.
    last: Option<(DVec3, f64)>,
}

impl Default for Blaster {
    fn default() -> Self {
        Self { radius: 4.0, speed: 12.0, last: None }
    }
}

impl Blaster {
    /// `time` is the window's, in seconds. Only scenery, grains and liquid are dug into.
    pub fn fire(&mut self, (point, normal): (DVec3, Vec3), digs: bool, time: f64) -> Command {
        self.last = Some((point, time));
        let depth = if digs { BURIAL * self.radius } else { 0.0 };
        Command::Explode { center: point - (normal * depth).as_dvec3(), radius: self.radius, speed: self.speed }
    }

    /// While the last one shows: its place, and how far it has spread, from 0 to 1.
    pub fn flash(&self, time: f64) -> Option<(DVec3, f32)> {
        self.last.map(|(point, then)| (point, ((time - then) / FLASH) as f32)).filter(|(_, share)| *share < 1.0)
    }
}
