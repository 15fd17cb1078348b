//! Sliders: one property of some bodies, some joints or the world, which a pupil may change.
//!
//! A slider holds no value. That is the scene's own, so a slider and an edit never disagree.

use super::Subject;
use crate::physics::{Choice, JointKind, choice};

/// A `[[slider]]` table.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slider {
    /// Unique among the sliders. Formulas know it by this.
    pub name: String,
    /// What it changes.
    pub sets: Adjustable,
    /// Whose property that is. The first gives the value.
    pub of: Vec<Subject>,
    /// The least and the most.
    pub range: [f64; 2],
}

choice! {
    /// What a slider can set.
    Adjustable {
        /// A body's, in kg.
        Mass = "mass",
        /// A body's, in kg/m³.
        Density = "density",
        /// A body's.
        Friction = "friction",
        /// A body's.
        Restitution = "restitution",
        /// A body's `linear_damping`.
        Damping = "damping",
        /// How fast a body starts, in the direction that it has.
        Speed = "speed",
        /// The degrees above the level at which a body starts to move.
        Elevation = "elevation",
        /// How fast a body starts to turn, about the axis that it has.
        Spin = "spin",
        /// The degrees by which a body is turned about Z. Any others turn with it.
        Tilt = "tilt",
        /// A body's place along X. Any others move with it.
        X = "x",
        /// The same along Y.
        Y = "y",
        /// The same along Z.
        Z = "z",
        /// How far a joint's body is from its anchor. What hangs from that moves with it.
        Length = "length",
        /// The degrees about Z by which a joint's body is drawn aside from hanging straight down.
        Swing = "swing",
        /// That of a joint's spring.
        Stiffness = "stiffness",
        /// That of a joint's motor.
        MotorSpeed = "motor_speed",
        /// The strength of the world's gravity.
        Gravity = "gravity",
    }
}

impl Adjustable {
    /// Whether that kind of subject has it.
    pub fn fits(self, subject: Subject) -> bool {
        match self {
            Self::Gravity => subject == Subject::World,
            Self::Length | Self::Swing | Self::Stiffness | Self::MotorSpeed => matches!(subject, Subject::Joint(_)),
            _ => matches!(subject, Subject::Body(_)),
        }
    }

    /// Those that a kind of subject has.
    pub fn all_of(subject: Subject) -> impl Iterator<Item = Self> {
        Self::NAMED.iter().map(|(_, property)| *property).filter(move |property| property.fits(subject))
    }

    /// Its unit, which may be empty. That of a stiffness or a motor's speed depends on the `joint`.
    pub fn unit(self, joint: Option<JointKind>) -> &'static str {
        let turns = matches!(joint, Some(JointKind::Hinge | JointKind::Ball));
        match self {
            Self::Mass => "kg",
            Self::Density => "kg/m³",
            Self::Friction | Self::Restitution => "",
            Self::Damping => "/s",
            Self::Stiffness if turns => "N·m/rad",
            Self::Stiffness => "N/m",
            Self::Spin => "rad/s",
            Self::MotorSpeed if turns => "rad/s",
            Self::Speed | Self::MotorSpeed => "m/s",
            Self::Elevation | Self::Tilt | Self::Swing => "°",
            Self::X | Self::Y | Self::Z | Self::Length => "m",
            Self::Gravity => "m/s²",
        }
    }
}
