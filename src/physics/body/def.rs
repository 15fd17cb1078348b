//! The description of a body: what goes into a world, and what comes back out.

use glam::{DVec3, Quat, Vec3};

use super::layers::Layers;
use crate::physics::error::{Error, MAX_SPEED, check_components, check_position, check_range, check_rotation};
use crate::physics::math::Portable;
use crate::physics::settings::{Choice, choice};
use crate::physics::shape::Shape;

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyKind {
    /// Moved by forces and contacts.
    #[default]
    Dynamic,
    /// Never moves.
    Static,
    /// Moves at its own velocity, and nothing can push it.
    Kinematic,
}

impl Choice for BodyKind {
    const NAMED: &'static [(&'static str, Self)] =
        &[("dynamic", Self::Dynamic), ("static", Self::Static), ("kinematic", Self::Kinematic)];
}

/// How heavy a body is. The inertia follows from this and the shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mass {
    /// A density, in kg/m³.
    Density(f32),
    /// A mass, in kg.
    Total(f32),
}

choice! {
    /// A world axis along or about which a body cannot move.
    Lock {
        /// Along X.
        X = "x",
        /// Along Y.
        Y = "y",
        /// Along Z.
        Z = "z",
        /// About X.
        Rx = "rx",
        /// About Y.
        Ry = "ry",
        /// About Z.
        Rz = "rz",
    }
}

choice! {
    /// How a body that has a strength breaks.
    Fracture {
        /// Into chunks.
        Stone = "stone",
        /// Into many shards, between cracks that run out from the blow and round it.
        Glass = "glass",
        /// Into a few splinters, which lie along its longest side.
        Wood = "wood",
    }
}

/// A centre of mass may be this many of the shape's radii from its middle.
const MAX_ECCENTRICITY: f32 = 4.0;
/// By default this many of a body's smallest pieces would span a cube of its volume.
const PIECES_ACROSS: f32 = 8.0;

/// Everything that defines a body. Start from [`BodyDef::new`] and change fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyDef {
    /// How it moves.
    pub kind: BodyKind,
    /// Its shape.
    pub shape: Shape,
    /// The position of the shape's own origin, in metres.
    pub position: DVec3,
    /// Its rotation, as any quaternion but zero; the world normalises it.
    pub rotation: Quat,
    /// The velocity of the centre of mass, in m/s.
    pub velocity: Vec3,
    /// The angular velocity in world axes, in rad/s.
    pub angular_velocity: Vec3,
    /// How heavy it is.
    pub mass: Mass,
    /// Coulomb's coefficient of friction. A pair uses the geometric mean.
    pub friction: f32,
    /// The fraction of the approach speed that a bounce gives back. A pair uses the larger.
    pub restitution: f32,
    /// The rate at which velocity decays, in 1/s.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, in 1/s.
    pub angular_damping: f32,
    /// The torque that resists rolling, over the normal force and the radius. A pair uses the larger.
    pub rolling_resistance: f32,
    /// Whether it touches other bodies.
    pub collidable: bool,
    /// The name of its layer, which may be empty.
    pub layer: String,
    /// Two bodies do not touch if either lists the other's layer here.
    pub ignores: Vec<String>,
    /// Whether it only reports what overlaps it, through [`World::sensed_by`](crate::physics::World::sensed_by).
    pub sensor: bool,
    /// Friction acts as if its surface moved at this velocity, in its own axes and in m/s.
    pub surface_velocity: Vec3,
    /// The coefficient until a contact slips, if that is more than `friction`.
    pub static_friction: Option<f32>,
    /// In the shape's frame, if it is not the shape's own. The inertia about it stays that of the shape.
    pub center_of_mass: Option<Vec3>,
    /// How many times the world's gravity it feels.
    pub gravity_scale: f32,
    /// The ways in which a dynamic body cannot move.
    pub lock: Vec<Lock>,
    /// A force through its centre of mass that turns with it, in its own axes and in N.
    pub thrust: Vec3,
    /// It shatters under a blow of this many joules for each m² of its section, which is its volume over its length.
    pub strength: Option<f32>,
    /// How it shatters.
    pub fracture: Fracture,
    /// No piece is narrower than this from corner to corner, in metres. `None` is ∛volume / 8.
    pub smallest_piece: Option<f32>,
}

impl BodyDef {
    /// In kg, however its mass is given.
    pub(crate) fn total_mass(&self) -> f32 {
        match self.mass {
            Mass::Density(density) => density * self.shape.mass_properties().volume,
            Mass::Total(mass) => mass,
        }
    }

    /// In kg/m³, however its mass is given.
    pub(crate) fn density(&self) -> f32 {
        match self.mass {
            Mass::Density(density) => density,
            Mass::Total(mass) => mass / self.shape.mass_properties().volume,
        }
    }

    /// Its `smallest_piece`, or the default for its size.
    pub(crate) fn least_piece(&self) -> f32 {
        self.smallest_piece
            .unwrap_or_else(|| (self.shape.solid_mass_properties().volume.libm_cbrt() / PIECES_ACROSS).max(0.001))
    }

    /// The energy of the least blow that shatters it, in J, unless nothing can or it is too small to part.
    pub(crate) fn breaking_energy(&self) -> Option<f32> {
        let strength = self
            .strength
            .filter(|_| self.collidable && !self.sensor && self.shape.width() >= 2.0 * self.least_piece())?;
        let solid = self.shape.solid_mass_properties();
        Some(strength * solid.volume / solid.extents().max_element())
    }

    /// A dynamic body as dense as water, at rest at the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            shape,
            position: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass: Mass::Density(1000.0),
            friction: 0.6,
            restitution: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            rolling_resistance: 0.0,
            collidable: true,
            layer: String::new(),
            ignores: Vec::new(),
            sensor: false,
            surface_velocity: Vec3::ZERO,
            static_friction: None,
            center_of_mass: None,
            gravity_scale: 1.0,
            lock: Vec::new(),
            thrust: Vec3::ZERO,
            strength: None,
            fracture: Fracture::default(),
            smallest_piece: None,
        }
    }

    /// The same body at another position.
    #[must_use]
    pub fn at(self, x: f64, y: f64, z: f64) -> Self {
        Self { position: DVec3::new(x, y, z), ..self }
    }

    /// The same body, of another kind.
    #[must_use]
    pub fn of_kind(self, kind: BodyKind) -> Self {
        Self { kind, ..self }
    }

    /// Checks every value's range.
    pub fn validate(&self) -> Result<(), Error> {
        self.shape.validate()?;
        check_position("position", self.position)?;
        check_rotation(self.rotation)?;
        check_components("velocity", self.velocity, MAX_SPEED)?;
        check_components("angular_velocity", self.angular_velocity, MAX_SPEED)?;
        match self.mass {
            Mass::Density(density) => check_range("density", density, 1e-3..=1e9)?,
            Mass::Total(mass) => check_range("mass", mass, 1e-6..=1e12)?,
        }
        check_range("friction", self.friction, 0.0..=1000.0)?;
        check_range("restitution", self.restitution, 0.0..=1.0)?;
        check_range("linear_damping", self.linear_damping, 0.0..=1e6)?;
        check_range("angular_damping", self.angular_damping, 0.0..=1e6)?;
        check_range("rolling_resistance", self.rolling_resistance, 0.0..=1000.0)?;
        self.validate_traits()
    }

    fn validate_traits(&self) -> Result<(), Error> {
        Layers::check(&self.ignores)?;
        check_components("surface_velocity", self.surface_velocity, 1000.0)?;
        if self.static_friction.is_some_and(|friction| !(self.friction..=1000.0).contains(&friction)) {
            return Err(Error::invalid(
                "static_friction",
                format!("must be from `friction`, which is {}, to 1000", self.friction),
            ));
        }
        if let Some(center) = self.center_of_mass {
            let middle = self.shape.mass_properties().center;
            let most = MAX_ECCENTRICITY * self.shape.radius_about(middle);
            if !(0.0..=most).contains(&middle.distance(center.into())) {
                return Err(Error::invalid(
                    "center_of_mass",
                    format!("must be within {most:.3} m of the shape's middle"),
                ));
            }
        }
        check_range("gravity_scale", self.gravity_scale, -1000.0..=1000.0)?;
        check_range("strength", self.strength.unwrap_or(1.0), 0.001..=1e12)?;
        check_range("smallest_piece", self.smallest_piece.unwrap_or(1.0), 0.001..=1e6)?;
        check_components("thrust", self.thrust, 1e15)
    }
}
