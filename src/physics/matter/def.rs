//! The description of matter: what goes into a world, and what comes back out.

use glam::{DVec3, Quat, Vec3};

use super::{Balloon, Cloth, Particles, SoftBody};
use crate::physics::Liquid;
use crate::physics::body::BodyId;
use crate::physics::error::{Error, check_components, check_position, check_range, check_rotation};

/// The fastest that a point of matter moves along any axis, in m/s.
pub(crate) const MAX_POINT_SPEED: f32 = 1000.0;
const MAX_PINS: usize = 10_000;

/// Everything that defines a piece of matter: anything that is made of points. Start from [`MatterDef::new`].
///
/// `B` is how its pins name bodies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatterDef<B = BodyId> {
    /// What it is.
    pub substance: Substance,
    /// Of its centre as designed, in metres. For a soft body, of its shape's own origin.
    pub position: DVec3,
    /// Any quaternion but zero.
    pub rotation: Quat,
    /// Of all its points at the start, in m/s.
    pub velocity: Vec3,
    /// What holds it. Only cloth, soft bodies and balloons can be pinned.
    pub pins: Vec<Pin<B>>,
    /// Where it has got to, or `None` to start as designed.
    pub state: Option<MatterState>,
}

/// The kinds of matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Substance {
    /// A woven sheet.
    Cloth(Cloth),
    /// An elastic solid.
    SoftBody(SoftBody),
    /// A skin with gas inside.
    Balloon(Balloon),
    /// Sparks, drops or grains.
    Particles(Particles),
    /// A block of liquid, or a tap.
    Liquid(Liquid),
}

/// Holds the points that lie in a box of the world when the matter is as designed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pin<B = BodyId> {
    /// The box's lowest corner.
    pub min: DVec3,
    /// Its highest corner.
    pub max: DVec3,
    /// What the points are tied to, or `None` for the world. Removing the body lets them go.
    pub body: Option<B>,
}

/// One point of matter, in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MatterPoint {
    /// In metres.
    pub position: DVec3,
    /// In m/s.
    pub velocity: Vec3,
}

/// Matter in mid-motion.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MatterState {
    /// Every point. Cloth, soft bodies and balloons need as many as they were made with.
    pub points: Vec<MatterPoint>,
    /// The age of each particle in seconds, or none if they live for ever.
    pub ages: Vec<f32>,
    /// The two points of each thread that has torn.
    pub torn: Vec<[u32; 2]>,
    /// Of each point of pinned cloth or a pinned balloon, in 1/kg, or none. A point gains inertia while it is under
    /// more tension than it could carry.
    pub inverse_masses: Vec<f32>,
    /// How long an emitter or a tap has run, in seconds.
    pub elapsed: f64,
}

impl<B> Pin<B> {
    /// Ties the points in a box to the world.
    pub fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max, body: None }
    }

    pub(crate) fn holds(&self, point: DVec3) -> bool {
        // A point that is meant to lie on the box's face must not be lost to rounding.
        (point.cmpge(self.min - 1e-6) & point.cmple(self.max + 1e-6)).all()
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_position("min", self.min)?;
        check_position("max", self.max)?;
        if self.min.cmpgt(self.max).any() {
            return Err(Error::invalid("pin", "must have a `min` that is no higher than its `max` on any axis"));
        }
        Ok(())
    }
}

impl Substance {
    fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Cloth(cloth) => cloth.validate(),
            Self::SoftBody(body) => body.validate(),
            Self::Balloon(balloon) => balloon.validate(),
            Self::Particles(particles) => particles.validate(),
            Self::Liquid(liquid) => liquid.validate(),
        }
    }

    /// The most points that it can come to have. It must be valid.
    pub(crate) fn capacity(&self) -> usize {
        match self {
            Self::Cloth(cloth) => cloth.capacity(),
            Self::SoftBody(body) => body.capacity(),
            Self::Balloon(balloon) => balloon.capacity(),
            Self::Particles(particles) => particles.capacity(),
            Self::Liquid(liquid) => liquid.capacity(),
        }
    }

    /// Whether its points are not tied to each other.
    pub(crate) fn is_loose(&self) -> bool {
        matches!(self, Self::Particles(_) | Self::Liquid(_))
    }
}

impl<B> MatterDef<B> {
    /// At rest at the origin, with no pins.
    pub fn new(substance: Substance) -> Self {
        let (position, rotation, velocity) = (DVec3::ZERO, Quat::IDENTITY, Vec3::ZERO);
        Self { substance, position, rotation, velocity, pins: Vec::new(), state: None }
    }

    /// The same matter at another position.
    #[must_use]
    pub fn at(self, x: f64, y: f64, z: f64) -> Self {
        Self { position: DVec3::new(x, y, z), ..self }
    }

    /// The same matter with its pins' bodies named another way. A pin whose body has no such name is left out.
    pub(crate) fn rebound<C>(self, mut rename: impl FnMut(B) -> Option<C>) -> MatterDef<C> {
        let Self { substance, position, rotation, velocity, pins, state } = self;
        let pin = |Pin { min, max, body }: Pin<B>| {
            Some(Pin {
                min,
                max,
                body: match body {
                    Some(body) => Some(rename(body)?),
                    None => None,
                },
            })
        };
        MatterDef { substance, position, rotation, velocity, pins: pins.into_iter().filter_map(pin).collect(), state }
    }

    /// Checks every value's range and every limit on size. It allocates nothing.
    pub fn validate(&self) -> Result<(), Error> {
        self.substance.validate()?;
        check_position("position", self.position)?;
        check_rotation(self.rotation)?;
        check_components("velocity", self.velocity, MAX_POINT_SPEED)?;
        if self.substance.is_loose() && !self.pins.is_empty() {
            return Err(Error::invalid("pin", "can hold only cloth, a soft body or a balloon"));
        }
        if self.pins.len() > MAX_PINS {
            return Err(Error::invalid("pin", format!("may hold {MAX_PINS} boxes, but holds {}", self.pins.len())));
        }
        self.pins.iter().try_for_each(Pin::validate)?;
        self.state.as_ref().map_or(Ok(()), |state| state.validate(self.substance.capacity()))
    }
}

impl MatterState {
    fn validate(&self, capacity: usize) -> Result<(), Error> {
        let count = self.points.len();
        if count > capacity {
            return Err(Error::invalid("points", format!("holds {count}, but there is room for only {capacity}")));
        }
        for point in &self.points {
            // A point may have passed the furthest `bound`, and not yet have been taken out.
            check_components("points", point.position.as_vec3(), 1e9)?;
            check_components("points", point.velocity, MAX_POINT_SPEED)?;
        }
        for (key, values, most) in [("ages", &self.ages, 1e9), ("inverse_masses", &self.inverse_masses, 1e20)] {
            if ![0, count].contains(&values.len()) {
                return Err(Error::invalid(key, format!("must hold one for each of the {count} points")));
            }
            values.iter().try_for_each(|&value| check_range(key, value, 0.0..=most))?;
        }
        check_range("elapsed", self.elapsed, 0.0..=1e9)
    }
}

/// How many cells of about `spacing` fit along each side. The counts are reals, since they may be vast.
pub(crate) fn cells_along(size: Vec3, spacing: f32) -> DVec3 {
    (size.as_dvec3() / f64::from(spacing)).round().max(DVec3::ONE)
}

/// Refuses a box of more than `limit` cells that are `value * scale` wide, and names a value that would fit.
pub(crate) fn check_cells(key: &'static str, size: Vec3, [value, scale]: [f32; 2], limit: usize) -> Result<(), Error> {
    let count = |value: f32| cells_along(size, value * scale).element_product();
    if count(value) <= limit as f64 {
        return Ok(());
    }
    // Two significant digits, rising.
    let round_values =
        (-5..7).flat_map(|power| (10..100).map(move |digits| (f64::from(digits) * 10_f64.powi(power)) as f32));
    let fit = round_values.filter(|&fit| fit > value).find(|&fit| count(fit) <= limit as f64).unwrap_or(value);
    let cause = format!("of {value} makes {:.0} cells, and the limit is {limit}: {fit} would fit", count(value));
    Err(Error::invalid(key, cause))
}
