//! The tables that make jointed things: `[[chain]]`, `[[bridge]]`, `[[ragdoll]]` and `[[car]]`.

use super::{body, generator};
use crate::physics::{Choice, Shape};
use crate::scene::assembly::{Assembly, AssemblyKind};
use crate::scene::format::syntax::*;
use crate::scene::{Color, Group};

const KEYS: &[KeySpec] = &[
    KeySpec::of::<f32>("size", "A chain's or a car's length, a bridge's span or a ragdoll's height, in metres."),
    KeySpec::of::<u32>("count", "How many links, planks, or copies side by side."),
];
/// An assembly decides these for each of its parts.
const PER_PART_KEYS: [&str; 5] = ["shape", "kind", "collidable", "angular_velocity", "center_of_mass"];

pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    AssemblyKind::NAMED.iter().map(|(name, _)| *name)
}

fn keys() -> impl KeySpecs {
    KEYS.iter().chain(generator::REPEAT_KEYS).chain(body::keys().filter(|key| !PER_PART_KEYS.contains(&key.name)))
}

pub fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    names().map(|name| (name, body::schema(keys())))
}

/// `None` if the table is not an assembly's. The bodies' names are stems, still to be numbered.
pub fn read(table: &Table) -> Result<Option<Group>> {
    let Some(kind) = AssemblyKind::from_name(table.name()) else { return Ok(None) };
    table.allow(keys())?;
    table.at_most_one(&["color", "palette"])?;
    let template = body::read_with(table, Shape::Sphere { radius: 1.0 }, None)?;
    generator::check_stem(table, &template.name)?;
    let default = Assembly::new(kind);
    let assembly = Assembly {
        base: template.def.position,
        heading: table.optional("heading")?.unwrap_or(0.0),
        size: table.optional("size")?.unwrap_or(default.size),
        count: table.optional("count")?.unwrap_or(default.count),
        ..default
    };
    let palette: Vec<Color> = table.optional("palette")?.unwrap_or(template.color.into_iter().collect());
    table.check(assembly.build_rotated(&template, template.def.rotation.normalize(), &palette)).map(Some)
}
