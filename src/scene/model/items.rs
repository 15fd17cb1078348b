//! Bodies, matter and fields as a scene describes them, and their colours.

use std::fmt;

use super::{Key, Material, Pattern};
use crate::physics::{BodyDef, Effect, FieldDef, MatterDef, Shape, Substance};

/// A body with what physics does not need to know about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneBody {
    /// Unique among the bodies of its scene.
    pub name: String,
    /// The editor selects together the bodies that have the same one, unless it is empty.
    pub group: String,
    /// Its colour, or `None` to leave it to the renderer.
    pub color: Option<Color>,
    /// What it looks as if it were made of. A file takes the defaults of its physics from this too.
    pub material: Option<Material>,
    /// Where its material's pattern lies, or `None` to suit its shape.
    pub pattern: Option<Pattern>,
    /// Whether it is drawn see-through, whatever its material.
    pub glass: bool,
    /// The key that must be held for its thrust to be on, if any.
    pub thrust_key: Option<Key>,
    /// Its physics.
    pub def: BodyDef,
}

impl SceneBody {
    /// A body with no colour of its own.
    pub fn new(name: impl Into<String>, def: BodyDef) -> Self {
        Self {
            name: name.into(),
            group: String::new(),
            color: None,
            material: None,
            pattern: None,
            glass: false,
            thrust_key: None,
            def,
        }
    }
}

/// Cloth, a soft body, a balloon, particles or liquid, with what physics does not need to know about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneMatter {
    /// Unique among the matter of its scene.
    pub name: String,
    /// Its colour, or `None` to leave it to the renderer.
    pub color: Option<Color>,
    /// Its physics. Its pins refer to their bodies by their indices in a list.
    pub def: MatterDef<usize>,
}

impl SceneMatter {
    /// Matter with no colour of its own.
    pub fn new(name: impl Into<String>, def: MatterDef<usize>) -> Self {
        Self { name: name.into(), color: None, def }
    }

    /// What a scene file calls its table, such as `cloth`.
    pub fn kind(&self) -> &'static str {
        kind_of_matter(&self.def.substance)
    }

    pub(crate) fn shape(&self) -> Option<&Shape> {
        if let Substance::SoftBody(body) = &self.def.substance { Some(&body.shape) } else { None }
    }
}

pub(crate) fn kind_of_matter(substance: &Substance) -> &'static str {
    match substance {
        Substance::Cloth(_) => "cloth",
        Substance::SoftBody(_) => "soft_body",
        Substance::Balloon(_) => "balloon",
        Substance::Particles(particles) if particles.collide => "grains",
        Substance::Particles(_) => "particles",
        Substance::Liquid(_) => "liquid",
    }
}

/// A force field or a drain, with what physics does not need to know about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneField {
    /// Unique among the fields of its scene.
    pub name: String,
    /// The colour of still water, or `None` to leave it to the renderer.
    pub color: Option<Color>,
    /// Its physics.
    pub def: FieldDef,
}

impl SceneField {
    /// A field with no colour of its own.
    pub fn new(name: impl Into<String>, def: FieldDef) -> Self {
        Self { name: name.into(), color: None, def }
    }

    /// What a scene file calls its table, such as `wind`.
    pub fn kind(&self) -> &'static str {
        match self.def.effect {
            Effect::Wind(_) => "wind",
            Effect::Attractor(_) => "attractor",
            Effect::Water(_) => "water",
            Effect::Drain => "drain",
        }
    }
}

/// Red, green and blue, in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub(crate) fn from_hex(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16).map(|value| value as u8));
        match digits.collect::<Option<Vec<_>>>()?[..] {
            [r, g, b] => Some(Self([r * 17, g * 17, b * 17])),
            [r, r2, g, g2, b, b2] => Some(Self([r * 16 + r2, g * 16 + g2, b * 16 + b2])),
            _ => None,
        }
    }

    /// The colour `progress` of the way, from 0 to 1, along evenly spaced `stops`.
    pub(crate) fn blend(stops: &[Self], progress: f32) -> Option<Self> {
        let last = stops.len().checked_sub(1)?;
        let along = progress.clamp(0.0, 1.0) * last as f32;
        let index = (along as usize).min(last);
        let (from, to) = (stops[index].0.map(f32::from), stops[(index + 1).min(last)].0.map(f32::from));
        Some(Self(std::array::from_fn(|i| (from[i] + (to[i] - from[i]) * along.fract()).round() as u8)))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")
    }
}
