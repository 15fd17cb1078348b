//! The description of cloth.

use crate::physics::error::{Error, check_range};

/// A rectangular sheet in its local XZ plane. Start from [`Cloth::default`].
///
/// Its stiffnesses belong to the material, so a finer sheet behaves like a coarser one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cloth {
    /// Along X and Z, in metres.
    pub size: [f32; 2],
    /// Points along X and Z. Point `i + nx * k` is the i-th along X and the k-th along Z.
    pub resolution: [u32; 2],
    /// The whole sheet's mass, in kg.
    pub mass: f32,
    /// The tension, in newtons for each metre of width, that would double its length.
    pub stretch: f32,
    /// The shear modulus, in N/m.
    pub shear: f32,
    /// The bending moment for each metre of width at unit curvature, in N·m.
    pub bend: f32,
    /// The tension at which it tears, in N/m, or `None` if it cannot.
    pub tear: Option<f32>,
    /// In metres. It keeps half of this from everything else.
    pub thickness: f32,
    /// Coulomb's coefficient. A pair uses the geometric mean.
    pub friction: f32,
    /// The rate at which all but its rigid motion decays, in 1/s.
    pub damping: f32,
    /// The drag coefficient, square to the air.
    pub drag: f32,
    /// The lift coefficient's slope at a shallow angle to the air, for each radian.
    pub lift: f32,
    /// Whether it collides with itself.
    pub self_collision: bool,
}

impl Default for Cloth {
    fn default() -> Self {
        Self {
            size: [2.0; 2],
            resolution: [32; 2],
            mass: 1.0,
            stretch: 20_000.0,
            shear: 10.0,
            bend: 1e-4,
            tear: None,
            thickness: 0.01,
            friction: 0.6,
            damping: 1.0,
            drag: 1.2,
            lift: 0.6,
            self_collision: true,
        }
    }
}

impl Cloth {
    /// The most points along either side.
    pub const MAX_RESOLUTION: u32 = 512;

    pub(crate) fn validate(&self) -> Result<(), Error> {
        self.size.into_iter().try_for_each(|side| check_range("size", side, 0.01..=1000.0))?;
        self.resolution.into_iter().try_for_each(|count| check_range("resolution", count, 2..=Self::MAX_RESOLUTION))?;
        check_range("mass", self.mass, 1e-5..=1e6)?;
        check_range("stretch", self.stretch, 0.01..=1e9)?;
        check_range("shear", self.shear, 0.0..=1e9)?;
        check_range("bend", self.bend, 0.0..=1e6)?;
        check_range("tear", self.tear.unwrap_or(1.0), 0.001..=1e9)?;
        check_range("thickness", self.thickness, 0.001..=1.0)?;
        check_range("friction", self.friction, 0.0..=1000.0)?;
        check_range("damping", self.damping, 0.0..=1000.0)?;
        check_range("drag", self.drag, 0.0..=100.0)?;
        check_range("lift", self.lift, 0.0..=100.0)
    }

    pub(crate) fn capacity(&self) -> usize {
        (self.resolution[0] * self.resolution[1]) as usize
    }
}
