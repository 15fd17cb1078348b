//! Counts that add up over all of a world's steps.

use crate::physics::{LiquidDevice, World};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub lost_bodies: usize,
    pub lost_points: usize,
    pub broken_joints: usize,
    /// The liquid's mean compression in its worst step.
    pub compression: f32,
    /// The device that `auto` last chose, if there has been any liquid.
    pub chosen_device: Option<LiquidDevice>,
}

impl Totals {
    pub(super) fn add_step(&mut self, world: &World) {
        self.lost_bodies += world.lost_bodies().len();
        self.lost_points += world.lost_points();
        self.broken_joints += world.broken_joints().len();
        let liquid = world.liquid_stats();
        self.compression = self.compression.max(liquid.compression);
        if liquid.particles > 0 && world.settings().liquid_device == LiquidDevice::Auto {
            self.chosen_device = Some(if liquid.on_gpu { LiquidDevice::Gpu } else { LiquidDevice::Cpu });
        }
    }
}
