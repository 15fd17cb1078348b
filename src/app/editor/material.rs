//! The materials that the window offers: each of a scene file's, and three that shatter.

use crate::physics::{BodyDef, Fracture, Mass};
use crate::scene::{Color, Material, SceneBody};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MaterialPreset {
    pub name: &'static str,
    pub material: Material,
    /// In kg/m³. It is the material's until a tool's mass is set.
    pub density: f32,
    /// How it shatters, and its strength in J/m².
    pub breaks: Option<(Fracture, f32)>,
}

impl MaterialPreset {
    pub const PLASTIC: Self = Self::new("Plastic", Material::Plastic);
    pub const STEEL: Self = Self::new("Steel", Material::Steel);
    pub const ALL: [Self; 14] = [
        Self::PLASTIC,
        Self::new("Wood", Material::Wood),
        Self::STEEL,
        Self::new("Brass", Material::Brass),
        Self::new("Rubber", Material::Rubber),
        Self::new("Ice", Material::Ice),
        Self::new("Glass", Material::Glass),
        Self::new("Brick", Material::Brick),
        Self::new("Stone", Material::Stone),
        Self::new("Felt", Material::Felt),
        Self::new("Woven cloth", Material::Cloth),
        Self::new("Brittle glass", Material::Glass).breaking(Fracture::Glass, 5000.0),
        Self::new("Brittle stone", Material::Stone).breaking(Fracture::Stone, 20_000.0),
        Self::new("Brittle wood", Material::Wood).breaking(Fracture::Wood, 12_000.0),
    ];

    const fn new(name: &'static str, material: Material) -> Self {
        Self { name, material, density: material.constants()[0], breaks: None }
    }

    const fn breaking(self, fracture: Fracture, strength: f32) -> Self {
        Self { breaks: Some((fracture, strength)), ..self }
    }

    /// The one that names a body best, whatever numbers it has been given since.
    pub fn of(body: &SceneBody) -> Option<Self> {
        let fits = |preset: &Self| preset.breaks.is_none() || body.def.strength.is_some();
        Self::ALL.into_iter().rfind(|preset| Some(preset.material) == body.material && fits(preset))
    }

    /// The body, made of it.
    pub fn def(&self, def: BodyDef) -> BodyDef {
        let (fracture, strength) = self.breaks.unzip();
        BodyDef {
            mass: Mass::Density(self.density),
            strength,
            fracture: fracture.unwrap_or_default(),
            ..self.material.of(def)
        }
    }

    /// Also gives it the look. Plastic has no colour of its own, and so keeps the body's.
    pub fn apply(&self, body: &mut SceneBody) {
        body.glass &= body.def.strength.is_none();
        body.color.take_if(|_| self.material.color().is_some());
        (body.def, body.material) = (self.def(body.def.clone()), Some(self.material));
    }

    /// A body that looks made of it. It has `color` only if the material has none.
    pub fn body(&self, name: impl Into<String>, def: BodyDef, color: Option<Color>) -> SceneBody {
        let color = color.filter(|_| self.material.color().is_none());
        SceneBody { material: Some(self.material), color, ..SceneBody::new(name, def) }
    }
}
