//! The description of matter: what goes into a world, and what comes back out.

use glam::{DVec3, Quat, Vec3};

use crate::physics::body::{BodyId, Layers};
use crate::physics::deformable::{Balloon, Cloth, Particles, SoftBody};
use crate::physics::error::{Error, check_components, check_position, check_rotation};
use crate::physics::fluid::Liquid;
use crate::physics::particles::{MAX_POINT_SPEED, MatterState, Pin};
use crate::physics::settings::Settings;
use crate::physics::shortfall::Shortfall;

/// Each point is tested against each pin, so their number is bounded.
const MAX_PINS: usize = 10_000;

/// Everything that defines a piece of matter: anything that is made of points. Start from [`MatterDef::new`].
///
/// `B` is how its pins name bodies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatterDef<B = BodyId> {
    /// What it is.
    pub substance: Substance,
    /// Where its centre is as designed, in metres. For a soft body, where its shape's own origin is.
    pub position: DVec3,
    /// Any quaternion but zero.
    pub rotation: Quat,
    /// The velocity of all its points at the start, in m/s.
    pub velocity: Vec3,
    /// What holds it. Only cloth, soft bodies and balloons can be pinned.
    pub pins: Vec<Pin<B>>,
    /// Whether all its points are held where they start, as an obstacle. Its emitter or its tap stops.
    pub frozen: bool,
    /// The name of its layer, which may be empty.
    pub layer: String,
    /// It passes through the bodies and the other matter whose layers are listed here, and those that list its own.
    pub ignores: Vec<String>,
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

    /// Lowers each value that is too high to reach, and says which. It must be valid. `velocity` is that of its start.
    pub(crate) fn cap(&mut self, velocity: &mut Vec3) -> Vec<Shortfall> {
        match self {
            Self::SoftBody(body) => body.cap().into_iter().collect(),
            Self::Balloon(balloon) => balloon.cap(),
            Self::Liquid(liquid) => liquid.cap(velocity),
            Self::Cloth(_) | Self::Particles(_) => Vec::new(),
        }
    }

    /// A value that is not refused, and yet acts as another. It must be valid.
    pub(crate) fn shortfall(&self, settings: &Settings) -> Option<Shortfall> {
        match self {
            Self::Balloon(balloon) => balloon.shortfall(settings),
            Self::Liquid(liquid) => liquid.shortfall(),
            Self::Cloth(_) | Self::SoftBody(_) | Self::Particles(_) => None,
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
        let (position, rotation) = (DVec3::ZERO, Quat::IDENTITY);
        Self {
            substance,
            position,
            rotation,
            velocity: Vec3::ZERO,
            pins: Vec::new(),
            frozen: false,
            layer: String::new(),
            ignores: Vec::new(),
            state: None,
        }
    }

    /// The same matter at another position.
    #[must_use]
    pub fn at(self, x: f64, y: f64, z: f64) -> Self {
        Self { position: DVec3::new(x, y, z), ..self }
    }

    /// The same matter with its pins' bodies named another way. A pin whose body has no such name is left out.
    pub(crate) fn rebound<C>(self, mut rename: impl FnMut(B) -> Option<C>) -> MatterDef<C> {
        let Self { substance, position, rotation, velocity, pins, frozen, layer, ignores, state } = self;
        let pin = |Pin { min, max, body }: Pin<B>| match body {
            Some(body) => rename(body).map(|body| Pin { min, max, body: Some(body) }),
            None => Some(Pin::new(min, max)),
        };
        MatterDef {
            substance,
            position,
            rotation,
            velocity,
            pins: pins.into_iter().filter_map(pin).collect(),
            frozen,
            layer,
            ignores,
            state,
        }
    }

    /// Checks every value's range and every limit on size. It allocates nothing.
    pub fn validate(&self) -> Result<(), Error> {
        self.substance.validate()?;
        check_position("position", self.position)?;
        check_rotation(self.rotation)?;
        check_components("velocity", self.velocity, MAX_POINT_SPEED)?;
        Layers::check(&self.ignores)?;
        if self.substance.is_loose() && !self.pins.is_empty() {
            return Err(Error::invalid("pin", "can hold only cloth, a soft body or a balloon"));
        }
        if self.pins.len() > MAX_PINS {
            return Err(Error::invalid("pin", format!("may hold {MAX_PINS} boxes, but holds {}", self.pins.len())));
        }
        self.pins.iter().try_for_each(Pin::validate)?;
        self.state.as_ref().map_or(Ok(()), |state| state.validate(self.substance.capacity()))
    }

    /// Refuses a value that is too high to reach. It must be valid.
    pub(crate) fn check_reach(&self) -> Result<(), Error> {
        self.substance.clone().cap(&mut { self.velocity }).first().map_or(Ok(()), |shortfall| Err(shortfall.refusal()))
    }
}
