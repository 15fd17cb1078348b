//! What a body can be made of, and what a scene can stand among.

use super::Color;
use crate::physics::{BodyDef, Choice, Mass, choice};

choice! {
    /// It gives a body its look, and the defaults of its density, friction and restitution.
    Material {
        /// Smooth, and of any colour.
        Plastic = "plastic",
        /// Its grain runs along its longest side.
        Wood = "wood",
        /// Brushed along its longest side.
        Steel = "steel",
        /// Polished.
        Brass = "brass",
        /// It grips and bounces.
        Rubber = "rubber",
        /// Almost free of friction.
        Ice = "ice",
        /// It is drawn see-through.
        Glass = "glass",
        /// One fired brick or, if it is over a metre across, a wall of them.
        Brick = "brick",
        /// Mottled and speckled.
        Stone = "stone",
        /// Light and rough.
        Felt = "felt",
        /// Woven, as on a cushion or a sack.
        Cloth = "cloth",
    }
}

impl Material {
    /// Its density in kg/m³, its friction and its restitution.
    pub const fn constants(self) -> [f32; 3] {
        match self {
            Self::Plastic => [400.0, 0.6, 0.0],
            Self::Wood => [600.0, 0.5, 0.1],
            Self::Steel => [7800.0, 0.4, 0.1],
            Self::Brass => [8500.0, 0.35, 0.1],
            Self::Rubber => [1100.0, 1.0, 0.8],
            Self::Ice => [920.0, 0.005, 0.0],
            Self::Glass => [2500.0, 0.4, 0.0],
            Self::Brick => [1900.0, 0.7, 0.0],
            Self::Stone => [2400.0, 0.7, 0.0],
            Self::Felt => [200.0, 0.8, 0.0],
            Self::Cloth => [300.0, 0.7, 0.0],
        }
    }

    /// The colour of a body that is given none. Plastic has none of its own.
    #[inline]
    pub const fn color(self) -> Option<Color> {
        Some(Color(match self {
            Self::Plastic => return None,
            Self::Wood => [226, 184, 128],
            Self::Steel => [196, 200, 206],
            Self::Brass => [252, 202, 120],
            Self::Rubber => [52, 52, 56],
            Self::Ice => [176, 218, 240],
            Self::Glass => [150, 200, 208],
            Self::Brick => [178, 98, 72],
            Self::Stone => [190, 182, 168],
            Self::Felt => [44, 128, 88],
            Self::Cloth => [206, 184, 144],
        }))
    }

    /// `def`, made of it.
    pub fn of(self, def: BodyDef) -> BodyDef {
        let [density, friction, restitution] = self.constants();
        BodyDef { mass: Mass::Density(density), friction, restitution, ..def }
    }
}

choice! {
    /// The sky, the light and the look of a floor that has no colour or material. It changes no physics.
    Surroundings {
        /// A grey floor with a grid, for teaching.
        Plain = "plain",
        /// A wooden table top in a bright room.
        Table = "table",
        /// A concrete floor under high windows.
        Workshop = "workshop",
        /// Flagstones in the evening sun.
        Courtyard = "courtyard",
        /// Grass under an open sky.
        Meadow = "meadow",
        /// A dark deck among the stars.
        Space = "space",
    }
}
