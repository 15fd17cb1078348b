//! The shaders' text. WGSL has no imports: a module is its files, joined.

use crate::scene::Surroundings;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shader {
    text: &'static str,
    /// Whether it needs the file of some surroundings. A driver takes longer to drop the others' code than to compile one.
    is_lit: bool,
}

macro_rules! join {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+)
    };
}

macro_rules! shader {
    (lit $($file:literal),+) => {
        Shader { text: join!("view", "display", "noise", "skies", "ground", "daylight", $($file),+), is_lit: true }
    };
    ($($file:literal),+) => {
        Shader { text: join!("view", $($file),+), is_lit: false }
    };
}

pub(super) const BODY: Shader =
    shader!(lit "instance", "pool", "shadow", "inputs", "materials", "untextured", "surface", "body");
pub(super) const PAINTED_BODY: Shader =
    shader!(lit "instance", "pool", "shadow", "inputs", "materials", "textured", "surface", "body");
pub(super) const FLOOR: Shader = shader!(lit "instance", "shadow", "inputs", "floor");
pub(super) const CASTER: Shader = shader!("instance", "pool", "caster");
pub(super) const SKY: Shader = shader!(lit "sky");
pub(super) const LINE: Shader = shader!("line");
pub(super) const OCCLUSION: Shader = shader!("inputs", "screen", "occlusion");
pub(super) const GRAIN: Shader = shader!(lit "instance", "shadow", "inputs", "cloud", "grain");
pub(super) const SPARK: Shader = shader!("display", "noise", "cloud", "spark");
pub(super) const DROP: Shader = shader!("display", "inputs", "cloud", "drop");
pub(super) const SMOOTH: Shader = shader!("inputs", "screen", "smooth");
pub(super) const LIQUID: Shader = shader!(lit "instance", "shadow", "inputs", "screen", "water", "liquid");
pub(super) const AIR: Shader = shader!("instance", "air");
pub(super) const POND: Shader = shader!(lit "instance", "shadow", "inputs", "water", "pond");

impl Shader {
    pub fn text(self, surroundings: Surroundings) -> String {
        let own = match surroundings {
            _ if !self.is_lit => "",
            Surroundings::Plain => join!("surroundings/plain"),
            Surroundings::Table => join!("surroundings/table"),
            Surroundings::Workshop => join!("surroundings/workshop"),
            Surroundings::Courtyard => join!("surroundings/courtyard"),
            Surroundings::Meadow => join!("surroundings/meadow"),
            Surroundings::Space => join!("surroundings/space"),
        };
        [self.text, own].concat()
    }
}
