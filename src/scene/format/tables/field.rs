//! The tables of fields: `[[wind]]`, `[[attractor]]`, `[[water]]` and `[[drain]]`.

use super::body;
use super::naming::name_of;
use crate::physics::{Attractor, Effect, FieldDef, Water, Wind, World};
use crate::scene::SceneField;
use crate::scene::format::syntax::*;
use crate::scene::limits::over_limit;
use crate::scene::names::Names;

const LABEL: &[KeySpec] = &[KeySpec::of::<String>("name", "Unique among the fields."), body::COLOR];
keys!(PLACE of FieldDef {
    position: "Its centre, in metres.",
    size: "The box that it fills, along the world's axes. Without it, a wind or an attractor acts everywhere.",
});
keys!(WIND of Wind {
    velocity: "The mean, in m/s.",
    gust: "How far gusts stray from the mean, as a share of its speed.",
    elapsed: "How long it has already blown at the start, in seconds.",
});
keys!(ATTRACTOR of Attractor {
    strength: "The acceleration at its radius, in m/s². A negative one repels.",
    radius: "Outside this many metres, the pull falls with the square of the distance.",
});
keys!(WATER of Water {
    density: "In kg/m³.",
    drag: "The rate at which it slows a submerged body as dense as itself, in 1/s.",
});

pub const NAMES: [&str; 4] = ["wind", "attractor", "water", "drain"];

fn shared_keys() -> impl KeySpecs {
    LABEL.iter().chain(specs(PLACE))
}

pub fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    let wind = schema_with_defaults(WIND, shared_keys());
    let attractor = schema_with_defaults(ATTRACTOR, shared_keys());
    NAMES.into_iter().zip([wind, attractor, schema_with_defaults(WATER, shared_keys()), table_schema(shared_keys())])
}

/// `count` is how many fields came before it.
pub fn read(table: &Table, count: usize, names: &mut Names) -> Result<SceneField> {
    let mut def = FieldDef::new(match table.name() {
        "wind" => Effect::Wind(read_table(table, WIND, shared_keys())?),
        "attractor" => Effect::Attractor(read_table(table, ATTRACTOR, shared_keys())?),
        "water" => Effect::Water(read_table(table, WATER, shared_keys())?),
        _ => table.allow(shared_keys()).map(|()| Effect::Drain)?,
    });
    if count == World::MAX_FIELDS {
        return Err(table.error(over_limit(count, "fields")));
    }
    read_keys(PLACE, table, &mut def)?;
    table.check(def.validate())?;
    Ok(SceneField { name: name_of(table, names)?, color: table.optional("color")?, def })
}

pub fn write(field: &SceneField, out: &mut String) {
    out.extend(["\n[[", field.kind(), "]]\n"]);
    write_line("name", &field.name.write(), out);
    write_keys(PLACE, &field.def, &FieldDef::new(field.def.effect), out);
    match &field.def.effect {
        Effect::Wind(wind) => write_keys(WIND, wind, &Wind::default(), out),
        Effect::Attractor(attractor) => write_keys(ATTRACTOR, attractor, &Attractor::default(), out),
        Effect::Water(water) => write_keys(WATER, water, &Water::default(), out),
        Effect::Drain => {}
    }
    write_lines([("color", field.color.map(|color| color.write()))], out);
}
