//! The lines and the legend of a set of overlays.

use glam::Vec2;

use super::{DebugDraw, Drawing, Overlays, Rgb, bodies, contacts};
use crate::lab::Snapshot;
use crate::render::Camera;

impl Overlays {
    /// `size` is the view's, in points, and so are the lines' widths.
    pub fn draw(self, snapshot: &Snapshot, progress: f32, camera: Camera, size: Vec2) -> Drawing {
        let mut debug = DebugDraw::new(snapshot, progress, camera, size);
        bodies::draw(&mut debug, self);
        contacts::draw(&mut debug, self);
        debug.finish()
    }

    pub fn legend(self) -> Vec<(&'static [Rgb], &'static str)> {
        let keys = contacts::LEGEND.iter().chain(bodies::LEGEND);
        keys.filter(|(overlay, ..)| self.has(*overlay)).map(|(_, colors, meaning)| (*colors, *meaning)).collect()
    }
}
