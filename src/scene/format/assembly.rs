//! The tables that make jointed things: `[[chain]]`, `[[bridge]]`, `[[ragdoll]]` and `[[car]]`.

use super::key::{Spec, Specs};
use super::{Json, Read, Table, body, generator};
use crate::physics::{Choice, Shape};
use crate::scene::assembly::{Assembly, AssemblyKind};
use crate::scene::{Color, Group};

const KEYS: &[Spec] = &[
    Spec::of::<f32>("size", "A chain's or a car's length, a bridge's span or a ragdoll's height, in metres."),
    Spec::of::<u32>("count", "Of links, planks, or copies side by side."),
];
/// An assembly decides these for each of its parts.
const WITHHELD: [&str; 4] = ["shape", "kind", "collidable", "angular_velocity"];

pub(super) fn names() -> impl Iterator<Item = &'static str> + Clone {
    AssemblyKind::NAMED.iter().map(|(name, _)| *name)
}

fn keys() -> impl Specs {
    KEYS.iter().chain(generator::REPEAT_KEYS).chain(body::keys().filter(|key| !WITHHELD.contains(&key.name)))
}

pub(super) fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    names().map(|name| (name, body::schema(keys())))
}

/// `None` if the table is not an assembly's. The bodies' names are stems, still to be numbered.
pub(super) fn read(table: &Table) -> Read<Option<Group>> {
    let Some(kind) = AssemblyKind::from_name(table.name()) else { return Ok(None) };
    table.allow(keys())?;
    table.at_most_one(&["color", "palette"])?;
    let template = body::read_with(table, Shape::Sphere { radius: 1.0 }, None)?;
    generator::check_stem(table, &template.name)?;
    let usual = Assembly::new(kind);
    let assembly = Assembly {
        base: template.def.position,
        heading: table.optional("heading")?.unwrap_or(0.0),
        size: table.optional("size")?.unwrap_or(usual.size),
        count: table.optional("count")?.unwrap_or(usual.count),
        ..usual
    };
    let palette: Vec<Color> = table.optional("palette")?.unwrap_or(template.color.into_iter().collect());
    table.check(assembly.build_turned(&template, template.def.rotation.normalize(), &palette)).map(Some)
}
