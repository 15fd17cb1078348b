//! Probes: a quantity of a body, of a joint or of the whole world, to be read after every step.

use crate::physics::{Choice, JointKind, choice};

/// A `[[probe]]` table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Probe {
    /// Unique among the probes. It heads a column, and labels a curve.
    pub name: String,
    /// What it reads.
    pub quantity: Quantity,
    /// What it reads that of.
    pub of: Subject,
}

impl Probe {
    /// The most that a scene may have.
    pub const MAX: usize = 1000;
    /// These head the columns before the probes' own.
    pub(crate) const RESERVED_NAMES: [&str; 2] = ["step", "time"];

    /// A probe of a quantity that [fits](Quantity::fits) its subject.
    pub fn new(name: impl Into<String>, quantity: Quantity, of: Subject) -> Self {
        Self { name: name.into(), quantity, of }
    }
}

/// What a probe reads, or a slider sets. A body or a joint is known by its index in the scene's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The whole world.
    World,
    /// A body.
    Body(usize),
    /// A joint.
    Joint(usize),
}

impl Subject {
    pub(crate) fn number(self) -> Option<usize> {
        if let Self::Body(number) | Self::Joint(number) = self { Some(number) } else { None }
    }

    /// The same kind of subject with another number, if there is one.
    pub(crate) fn renumbered(self, number: impl Fn(usize) -> Option<usize>) -> Option<Self> {
        match self {
            Self::World => Some(self),
            Self::Body(old) => number(old).map(Self::Body),
            Self::Joint(old) => number(old).map(Self::Joint),
        }
    }
}

choice! {
    /// What a probe can read, in SI units. `docs/instruments.md` defines each.
    #[expect(missing_docs, reason = "each is named for what it is")]
    Quantity {
        X = "x",
        Y = "y",
        Z = "z",
        Vx = "vx",
        Vy = "vy",
        Vz = "vz",
        Speed = "speed",
        Ax = "ax",
        Ay = "ay",
        Az = "az",
        Acceleration = "acceleration",
        AngleX = "angle_x",
        AngleY = "angle_y",
        AngleZ = "angle_z",
        Wx = "wx",
        Wy = "wy",
        Wz = "wz",
        NormalForce = "normal_force",
        FrictionForce = "friction_force",
        Drag = "drag",
        Buoyancy = "buoyancy",
        KineticEnergy = "kinetic_energy",
        PotentialEnergy = "potential_energy",
        Energy = "energy",
        MomentumX = "momentum_x",
        MomentumY = "momentum_y",
        MomentumZ = "momentum_z",
        AngularMomentumX = "angular_momentum_x",
        AngularMomentumY = "angular_momentum_y",
        AngularMomentumZ = "angular_momentum_z",
        SpringEnergy = "spring_energy",
        Coordinate = "coordinate",
        Swing = "swing",
        Force = "force",
        Torque = "torque",
    }
}

use Quantity::*;

impl Quantity {
    /// Whether that kind of subject has it.
    pub fn fits(self, subject: Subject) -> bool {
        match self {
            Coordinate | Swing | Force | Torque => matches!(subject, Subject::Joint(_)),
            SpringEnergy => !matches!(subject, Subject::Body(_)),
            KineticEnergy | PotentialEnergy | Energy | MomentumX | MomentumY | MomentumZ | AngularMomentumX
            | AngularMomentumY | AngularMomentumZ => !matches!(subject, Subject::Joint(_)),
            _ => matches!(subject, Subject::Body(_)),
        }
    }

    /// Those that a kind of subject has.
    pub fn all_of(subject: Subject) -> impl Iterator<Item = Self> {
        Self::NAMED.iter().map(|(_, quantity)| *quantity).filter(move |quantity| quantity.fits(subject))
    }

    /// Its unit. That of a coordinate depends on the `joint`.
    pub fn unit(self, joint: Option<JointKind>) -> &'static str {
        match self {
            X | Y | Z => "m",
            Coordinate if matches!(joint, Some(JointKind::Slider | JointKind::Distance | JointKind::Pulley)) => "m",
            AngleX | AngleY | AngleZ | Coordinate | Swing => "rad",
            Vx | Vy | Vz | Speed => "m/s",
            Ax | Ay | Az | Acceleration => "m/s²",
            Wx | Wy | Wz => "rad/s",
            NormalForce | FrictionForce | Drag | Buoyancy | Force => "N",
            Torque => "N·m",
            KineticEnergy | PotentialEnergy | Energy | SpringEnergy => "J",
            MomentumX | MomentumY | MomentumZ => "kg·m/s",
            AngularMomentumX | AngularMomentumY | AngularMomentumZ => "kg·m²/s",
        }
    }

    /// Whether it is known only from a step, and not from the state.
    pub(crate) fn needs_a_step(self) -> bool {
        matches!(self, Ax | Ay | Az | Acceleration | NormalForce | FrictionForce | Drag | Buoyancy | Force | Torque)
    }
}
