//! The tables of fields: `[[wind]]`, `[[attractor]]`, `[[water]]` and `[[drain]]`.

use super::contents::name_of;
use super::key::{Key, Spec, Specs, keys, read_keys, specs, write_keys, write_line, write_lines};
use super::{Field, Json, Read, Table, schema};
use crate::physics::{Attractor, Effect, FieldDef, Water, Wind, World};
use crate::scene::limits::past;
use crate::scene::names::Names;
use crate::scene::{Color, SceneField};

const LABEL: &[Spec] =
    &[Spec::of::<String>("name", "Unique among the fields."), Spec::of::<Color>("color", "In sRGB, as \"#rrggbb\".")];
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

pub(super) fn names() -> impl Iterator<Item = &'static str> + Clone {
    ["wind", "attractor", "water", "drain"].into_iter()
}

fn all_keys<T>(own: &'static [Key<T>]) -> impl Specs {
    LABEL.iter().chain(specs(PLACE)).chain(specs(own))
}

pub(super) fn schemas() -> impl Iterator<Item = (&'static str, Json)> {
    fn of<T: Default>(own: &'static [Key<T>]) -> Json {
        schema::with_defaults(schema::table(all_keys(own)), own, &T::default())
    }
    names().zip([of(WIND), of(ATTRACTOR), of(WATER), of::<()>(&[])])
}

/// `None` if the table is not a field's. `count` came before it.
pub(super) fn read(table: &Table, count: usize, names: &mut Names) -> Read<Option<SceneField>> {
    fn own<T: Default>(table: &Table, keys: &'static [Key<T>]) -> Read<T> {
        let mut effect = T::default();
        table.allow(all_keys(keys))?;
        read_keys(keys, table, &mut effect).map(|()| effect)
    }
    let mut def = FieldDef::new(match table.name() {
        "wind" => Effect::Wind(own(table, WIND)?),
        "attractor" => Effect::Attractor(own(table, ATTRACTOR)?),
        "water" => Effect::Water(own(table, WATER)?),
        "drain" => own(table, &[]).map(|()| Effect::Drain)?,
        _ => return Ok(None),
    });
    if count == World::MAX_FIELDS {
        return Err(table.fault(past(count, "fields")));
    }
    read_keys(PLACE, table, &mut def)?;
    table.check(def.validate())?;
    Ok(Some(SceneField { name: name_of(table, names)?, color: table.optional("color")?, def }))
}

pub(super) fn write(field: &SceneField, out: &mut String) {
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
