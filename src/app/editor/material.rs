//! Presets for what a body is made of.

use crate::physics::{BodyDef, Fracture, Mass};
use crate::scene::{Color, SceneBody};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub name: &'static str,
    /// In kg/m³.
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// How it shatters, and its strength in J/m².
    pub breaks: Option<(Fracture, f32)>,
    /// `None` takes colours from the palette.
    pub color: Option<[u8; 3]>,
}

impl Material {
    pub const PLASTIC: Self = Self { color: None, ..Self::new("Plastic", [400.0, 0.6, 0.0], [0; 3]) };
    pub const STEEL: Self = Self::new("Steel", [7800.0, 0.4, 0.1], [112, 122, 136]);
    pub const ALL: [Self; 8] = [
        Self::PLASTIC,
        Self::new("Wood", [600.0, 0.5, 0.1], [204, 156, 102]),
        Self::STEEL,
        Self::new("Rubber", [1100.0, 1.0, 0.8], [204, 62, 70]),
        Self::new("Ice", [920.0, 0.005, 0.0], [184, 222, 240]),
        Self::new("Brittle glass", [2500.0, 0.4, 0.0], [150, 200, 208]).breaking(Fracture::Glass, 5000.0),
        Self::new("Brittle stone", [2400.0, 0.7, 0.0], [176, 170, 158]).breaking(Fracture::Stone, 20_000.0),
        Self::new("Brittle wood", [600.0, 0.5, 0.0], [184, 132, 80]).breaking(Fracture::Wood, 12_000.0),
    ];

    const fn new(name: &'static str, [density, friction, restitution]: [f32; 3], color: [u8; 3]) -> Self {
        Self { name, density, friction, restitution, breaks: None, color: Some(color) }
    }

    const fn breaking(self, fracture: Fracture, strength: f32) -> Self {
        Self { breaks: Some((fracture, strength)), ..self }
    }

    pub fn is_glass(&self) -> bool {
        matches!(self.breaks, Some((Fracture::Glass, _)))
    }

    pub fn is_of(&self, def: &BodyDef) -> bool {
        (Mass::Density(self.density), self.friction, self.restitution) == (def.mass, def.friction, def.restitution)
            && self.breaks == def.strength.map(|strength| (def.fracture, strength))
    }

    /// The body, made of it.
    pub fn def(&self, def: BodyDef) -> BodyDef {
        let (Self { friction, restitution, .. }, (fracture, strength)) = (*self, self.breaks.unzip());
        BodyDef {
            mass: Mass::Density(self.density),
            friction,
            restitution,
            strength,
            fracture: fracture.unwrap_or_default(),
            ..def
        }
    }

    /// Also gives it the look.
    pub fn apply(&self, body: &mut SceneBody) {
        body.glass = self.is_glass() || body.glass && body.def.strength.is_none();
        (body.def, body.color) = (self.def(body.def.clone()), self.color.map(Color).or(body.color));
    }
}
