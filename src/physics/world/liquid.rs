//! Reading all of a world's liquid at once.

use super::World;
use crate::physics::LiquidStats;

impl World {
    /// Sums over every particle of liquid, as the last step left them.
    pub fn liquid_stats(&self) -> LiquidStats {
        self.matter.liquids.stats()
    }

    /// Why the liquid is on the CPU although there is a GPU, if the last step is the one in which that came about.
    pub fn liquid_notice(&self) -> Option<&str> {
        self.matter.liquids.notice.as_deref()
    }

    /// How far from the first liquid's position any liquid may go, along each axis, in metres.
    pub(crate) fn liquid_reach(&self) -> f32 {
        self.matter.liquids.reach()
    }

    /// The liquid as it is to be drawn, if the world has any.
    #[cfg(feature = "app")]
    pub(crate) fn droplets(&self) -> Option<crate::physics::fluid::droplets::Droplets> {
        self.matter.liquids.droplets(|slot| crate::physics::MatterId(self.matter.slots.handle(slot)))
    }
}
