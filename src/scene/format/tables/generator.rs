//! The generator tables: a body's keys, and a few more that say how to repeat it.

use glam::{DVec3, Vec3};

use super::body;
use super::shape::ShapeReader;
use crate::physics::Shape;
use crate::scene::format::syntax::*;
use crate::scene::generate::{Generator, Layout, Masonry};
use crate::scene::model::local_origin;
use crate::scene::names::Names;
use crate::scene::{Color, SceneBody};

/// The longest name, in characters, that a generator may copy onto each of its bodies.
const MAX_STEM: usize = 100;

/// Assemblies have these too.
pub const REPEAT_KEYS: &[KeySpec] = &[
    KeySpec::of::<f32>("heading", "Turns the whole about Y, in degrees."),
    KeySpec::of::<Vec<Color>>("palette", "In place of color: colours that are used in turn."),
    KeySpec::of::<u32>("first_number", "The least number that its bodies' names end in."),
];
const SHARED_KEYS: &[KeySpec] = &[
    KeySpec::new("gap", schema::one_or_three, "The clear space between neighbours, in metres."),
    KeySpec::of::<Vec<Color>>("gradient", "In place of color: colours blended from first body to last."),
];
const COUNT: KeySpec = KeySpec::of::<u32>("count", "How many bodies.");
const ROWS: KeySpec = KeySpec::of::<u32>("rows", "How many layers.");
const COLUMNS: KeySpec = KeySpec::of::<u32>("columns", "How many bodies in a row.");
const COURSES: KeySpec = KeySpec::of::<u32>("rows", "How many courses of stones.");
const RADIUS: KeySpec = KeySpec::of::<f64>("radius", "The inner radius, in metres.");
const THICKNESS: KeySpec = KeySpec::of::<f64>("thickness", "The thickness of the stones, in metres.");
const OPENING: KeySpec = KeySpec::of::<f64>("opening", "The radius of the opening at the top, in metres.");
const LENGTH: KeySpec = KeySpec::of::<f64>("length", "The length along Z, in metres.");
const REGION: KeySpec = KeySpec::of::<Vec3>("region", "The size of the box that holds them, in metres.");

/// Each kind of generator table, and the keys that only it has.
const KINDS: [(&str, &[KeySpec]); 9] = [
    ("stack", &[COUNT]),
    ("pyramid", &[ROWS, KeySpec::of::<bool>("square", "Whether it is solid, and not a triangle one body deep.")]),
    ("wall", &[COLUMNS, ROWS]),
    ("tower", &[COLUMNS, ROWS]),
    ("grid", &[KeySpec::of::<[u32; 3]>("count", "How many along X, Y and Z.")]),
    ("scatter", &[COUNT, REGION, KeySpec::of::<u64>("seed", "Chooses the places and angles.")]),
    ("dominoes", &[COUNT, KeySpec::of::<f32>("turn", "How far the run bends to the left in all, in degrees.")]),
    ("dome", &[RADIUS, THICKNESS, OPENING, COLUMNS, COURSES]),
    ("vault", &[RADIUS, THICKNESS, LENGTH, COLUMNS, COURSES]),
];
/// These tables cut their own stones, and so do without these keys.
const MASONRY: [&str; 2] = ["dome", "vault"];
const CUT_KEYS: [&str; 4] = ["shape", "rotation", "angles", "gap"];

fn read_layout(table: &Table) -> Result<Layout> {
    let count = |key, default| count(table, key, default);
    let masonry = |columns, rows| -> Result<Masonry> {
        let radius = table.optional("radius")?.unwrap_or(3.0);
        let thickness = table.optional("thickness")?.unwrap_or(radius / 6.0);
        Ok(Masonry { radius, thickness, columns: count("columns", columns)?, rows: count("rows", rows)? })
    };
    Ok(match table.name() {
        "stack" => Layout::Stack { count: count("count", 5)? },
        "pyramid" => Layout::Pyramid { rows: count("rows", 5)?, square: table.optional("square")?.unwrap_or(false) },
        "wall" => Layout::Wall { columns: count("columns", 5)?, rows: count("rows", 5)? },
        "tower" => Layout::Tower { columns: count("columns", 8)?, rows: count("rows", 5)? },
        "dome" => {
            let masonry = masonry(16, 6)?;
            Layout::Dome { masonry, opening: table.optional("opening")?.unwrap_or(masonry.radius / 5.0) }
        }
        "vault" => Layout::Vault { masonry: masonry(4, 11)?, length: table.optional("length")?.unwrap_or(4.0) },
        "grid" => Layout::Grid { count: table.optional("count")?.unwrap_or([3; 3]) },
        "scatter" => Layout::Scatter {
            count: count("count", 10)?,
            region: table.optional("region")?.unwrap_or(Vec3::splat(10.0)),
            seed: table.optional("seed")?.unwrap_or(0),
        },
        _ => Layout::Dominoes { count: count("count", 10)?, turn: table.optional("turn")?.unwrap_or(0.0) },
    })
}

pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    KINDS.iter().map(|(name, _)| *name)
}

pub fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    KINDS.iter().map(|(name, own)| (*name, body::schema(all_keys(name, own))))
}

fn all_keys(name: &str, own: &'static [KeySpec]) -> impl KeySpecs + use<> {
    let is_masonry = MASONRY.contains(&name);
    let keys = own.iter().chain(REPEAT_KEYS).chain(SHARED_KEYS).chain(body::keys());
    keys.filter(move |key| !(is_masonry && CUT_KEYS.contains(&key.name)))
}

pub fn first_number(table: &Table) -> Result<u64> {
    count(table, "first_number", 1).map(u64::from)
}

fn count(table: &Table, key: &'static str, default: u32) -> Result<u32> {
    match table.optional(key)? {
        Some(0) => Err(table.error_at(key, format!("`{key}` must be 1 or more"))),
        count => Ok(count.unwrap_or(default)),
    }
}

/// A generator table, read but not yet expanded.
pub struct Batch {
    pub generator: Generator,
    template: SceneBody,
    origin: Option<DVec3>,
    palette: Vec<Color>,
    gradient: Vec<Color>,
}

/// `None` if the table is not a generator's.
pub fn read(table: &Table, shapes: &mut ShapeReader) -> Result<Option<Batch>> {
    let Some((_, own)) = KINDS.iter().find(|(name, _)| *name == table.name()) else { return Ok(None) };
    table.allow(all_keys(table.name(), own))?;
    table.at_most_one(&["color", "palette", "gradient"])?;
    let is_masonry = MASONRY.contains(&table.name());
    let shape = if is_masonry { Shape::Sphere { radius: 1.0 } } else { shapes.read(table.require("shape")?)? };
    let template = body::read_with(table, shape, None)?;
    let origin = shapes.provenance.local_origin(&template.def.shape);
    check_stem(table, &template.name)?;
    let generator = Generator {
        layout: read_layout(table)?,
        base: template.def.position,
        heading: table.optional("heading")?.unwrap_or(0.0),
        gap: table.one_or_three("gap")?.map(Vec3::from_array),
    };
    let palette = table.optional("palette")?.unwrap_or_default();
    let gradient = table.optional("gradient")?.unwrap_or_default();
    Ok(Some(Batch { generator, template, origin, palette, gradient }))
}

pub fn check_stem(table: &Table, name: &str) -> Result<()> {
    if name.chars().count() > MAX_STEM {
        return Err(table.error_at("name", format!("a generator's `name` must be at most {MAX_STEM} characters")));
    }
    Ok(())
}

impl Batch {
    pub fn expand(&self, table: &Table, names: &mut Names, bodies: &mut Vec<SceneBody>) -> Result<()> {
        let stem = if self.template.name.is_empty() { table.name() } else { &self.template.name };
        let mut palette = self.palette.iter().copied().cycle();
        let first = first_number(table)?;
        for mut generated in table.check(self.generator.bodies(&self.template.def))? {
            // The layout places the shape itself, wherever its file's origin is.
            if let Some(point) = self.origin {
                generated.def.position -= local_origin::offset(point, generated.def.rotation);
            }
            let color = palette.next().or(Color::blend(&self.gradient, generated.progress)).or(self.template.color);
            let name = names.numbered_from(stem, first);
            bodies.push(SceneBody { name, color, def: generated.def, ..self.template.clone() });
        }
        Ok(())
    }
}
