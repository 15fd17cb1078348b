//! The `[lesson]` and `[[variant]]` tables.

use super::key::{Key, Spec, keys, read_keys, specs, write_keys, write_line};
use super::{Field, Json, Read, Table, schema, world};
use crate::physics::Settings;
use crate::scene::{Lesson, Variant};

keys!(KEYS of Lesson {
    explanation: "Why the variants differ.",
    exercise: "Something to try.",
    expect: "What to expect.",
    measure: "The measure to plot first.",
});
const LABEL: &[Spec] = &[Spec::of::<String>("label", "What its view and its plots call it.")];

pub(super) fn read(table: &Table) -> Read<Lesson> {
    table.allow(specs(KEYS))?;
    let mut lesson = Lesson::default();
    read_keys(KEYS, table, &mut lesson)?;
    Ok(lesson)
}

pub(super) fn read_variants(tables: &[Table], base: &Settings) -> Read<Vec<Variant>> {
    if let Some(extra) = tables.get(Variant::MAX) {
        return Err(extra.fault(format!("a scene may have at most {} variants", Variant::MAX)));
    }
    let read = |table: &Table| {
        let variant = Variant::against(base, world::read(table, *base, LABEL)?);
        Ok(Variant { label: table.optional("label")?.unwrap_or(variant.label), ..variant })
    };
    tables.iter().map(read).collect()
}

pub(super) fn write(lesson: &Lesson, out: &mut String) {
    out.push_str("\n[lesson]\n");
    write_keys(KEYS, lesson, &Lesson::default(), out);
}

pub(super) fn write_variant(variant: &Variant, base: &Settings, out: &mut String) {
    out.push_str("\n[[variant]]\n");
    write_line("label", &variant.label.write(), out);
    world::write_changes(&variant.settings, base, out);
}

pub(super) fn schema() -> Json {
    schema::table(specs(KEYS))
}

pub(super) fn variant_schema() -> Json {
    world::schema(LABEL)
}
