//! Bodies, matter and fields as a scene describes them.

use super::{Color, Key, Material, Pattern};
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
