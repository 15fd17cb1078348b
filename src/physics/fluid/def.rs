//! The description of a liquid.

use glam::Vec3;

use crate::physics::error::{Error, check_range};
use crate::physics::particles::{cells_along, check_block};

/// A block of liquid, a tap, or both. Start from [`Liquid::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Liquid {
    /// The box that it fills at the start, or `None` to start with none.
    pub size: Option<Vec3>,
    /// What adds more.
    pub tap: Option<Tap>,
    /// The distance between its particles, in metres.
    pub spacing: f32,
    /// In kg/m³.
    pub density: f32,
    /// In Pa·s: 0.001 for water, about 10 for honey.
    pub viscosity: f32,
    /// In N/m: 0.072 for water.
    pub surface_tension: f32,
}

/// A round opening that pours along its local -Y axis. Start from [`Tap::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tap {
    /// In metres.
    pub radius: f32,
    /// In m/s.
    pub speed: f32,
    /// It pauses while this many of its particles exist.
    pub limit: u32,
}

impl Default for Liquid {
    fn default() -> Self {
        Self { size: None, tap: None, spacing: 0.05, density: 1000.0, viscosity: 0.001, surface_tension: 0.072 }
    }
}

impl Default for Tap {
    fn default() -> Self {
        Self { radius: 0.1, speed: 2.0, limit: 10_000 }
    }
}

impl Liquid {
    /// The most particles in a block, and the highest limit of a tap.
    pub const MAX_COUNT: usize = 4_000_000;

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("spacing", self.spacing, 0.001..=10.0)?;
        self.size.map_or(Ok(()), |size| check_block("spacing", size, [self.spacing, 1.0], Self::MAX_COUNT))?;
        if let Some(tap) = self.tap {
            check_range("radius", tap.radius, 0.001..=100.0)?;
            check_range("speed", tap.speed, 0.0..=100.0)?;
            check_range("limit", tap.limit as usize, 1..=Self::MAX_COUNT)?;
        }
        check_range("density", self.density, 1.0..=1e5)?;
        check_range("viscosity", self.viscosity, 0.0..=1e4)?;
        check_range("surface_tension", self.surface_tension, 0.0..=100.0)
    }

    pub(crate) fn capacity(&self) -> usize {
        let block = self.size.map_or(0.0, |size| cells_along(size, self.spacing).element_product());
        (block as usize).max(self.tap.map_or(0, |tap| tap.limit as usize))
    }
}
