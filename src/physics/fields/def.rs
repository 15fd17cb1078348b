//! The description of a force field.

use glam::{DVec3, Vec3};

use crate::physics::error::{Error, check_components, check_position, check_range};

/// Something that acts on whatever is in a part of the world. Start from [`FieldDef::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldDef {
    /// What it does.
    pub effect: Effect,
    /// Its centre, in metres.
    pub position: DVec3,
    /// The box that it fills, along the world's axes, or `None` for everywhere. Water and drains need one.
    pub size: Option<Vec3>,
}

/// What a field does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Moves the air.
    Wind(Wind),
    /// Pulls towards its centre.
    Attractor(Attractor),
    /// Still water, whose surface is the top of its box.
    Water(Water),
    /// Takes away the particles and the liquid that enter it.
    Drain,
}

/// Moving air. Start from [`Wind::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// The mean, in m/s.
    pub velocity: Vec3,
    /// How far gusts stray from the mean, as a share of its speed.
    pub gust: f32,
    /// How long it has already blown at the world's step 0, in seconds. It says where in its gusts it starts.
    pub elapsed: f64,
}

/// A pull like a planet's, the same for every mass. Start from [`Attractor::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attractor {
    /// The acceleration at `radius`, in m/s². A negative one repels.
    pub strength: f32,
    /// Outside this many metres the pull falls with the square of the distance. Inside, it fades to nothing.
    pub radius: f32,
}

/// Buoyancy and drag by submerged volume. Start from [`Water::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Water {
    /// In kg/m³.
    pub density: f32,
    /// The rate at which it slows a submerged body as dense as itself, in 1/s.
    pub drag: f32,
}

impl Default for Wind {
    fn default() -> Self {
        Self { velocity: Vec3::X * 8.0, gust: 0.3, elapsed: 0.0 }
    }
}

impl Default for Attractor {
    fn default() -> Self {
        Self { strength: 30.0, radius: 2.0 }
    }
}

impl Default for Water {
    fn default() -> Self {
        Self { density: 1000.0, drag: 2.0 }
    }
}

impl FieldDef {
    /// A field centred on the origin that acts everywhere.
    pub fn new(effect: Effect) -> Self {
        Self { effect, position: DVec3::ZERO, size: None }
    }

    /// Checks every value's range.
    pub fn validate(&self) -> Result<(), Error> {
        check_position("position", self.position)?;
        match self.size {
            Some(size) => size.to_array().into_iter().try_for_each(|side| check_range("size", side, 0.001..=1e6))?,
            None if matches!(self.effect, Effect::Water(_) | Effect::Drain) => {
                return Err(Error::invalid("size", "must be given for water and for a drain"));
            }
            None => {}
        }
        match self.effect {
            Effect::Wind(Wind { velocity, gust, elapsed }) => {
                check_components("velocity", velocity, 200.0)?;
                check_range("elapsed", elapsed, 0.0..=1e12)?;
                check_range("gust", gust, 0.0..=2.0)
            }
            Effect::Attractor(Attractor { strength, radius }) => {
                check_range("strength", strength, -10_000.0..=10_000.0)?;
                check_range("radius", radius, 0.01..=1e6)
            }
            Effect::Water(Water { density, drag }) => {
                check_range("density", density, 0.1..=1e5)?;
                check_range("drag", drag, 0.0..=1000.0)
            }
            Effect::Drain => Ok(()),
        }
    }

    /// The field that starts as this one is after `time` seconds.
    pub(crate) fn after(mut self, time: f64) -> Self {
        if let Effect::Wind(wind) = &mut self.effect
            && wind.gust > 0.0
        {
            wind.elapsed += time;
        }
        self
    }

    pub(crate) fn contains(&self, point: DVec3) -> bool {
        self.size.is_none_or(|size| (point - self.position).as_vec3().abs().cmple(0.5 * size).all())
    }
}
