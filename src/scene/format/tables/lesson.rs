//! The `[lesson]` and `[[variant]]` tables.

use super::world;
use crate::physics::{Choice, Settings};
use crate::scene::format::syntax::*;
use crate::scene::{Lesson, Variant};

keys!(pub KEYS of Lesson {
    explanation: "Why the variants differ.",
    exercise: "Something to try.",
    expect: "What to expect.",
    measure: "The measure to plot first.",
});
pub const LABEL: &[KeySpec] = &[KeySpec::of::<String>("label", "What its view and its plots call it.")];

impl Variant {
    /// A variant labelled by its solver, and by whatever else it changes in `base`.
    pub fn against(base: &Settings, settings: Settings) -> Self {
        let others = world::describe_changes(&settings, &Settings { solver: settings.solver, ..*base });
        Self::new(format!("{} {others}", settings.solver.name()).trim_end(), settings)
    }
}

pub fn read_variants(tables: &[Table], base: &Settings) -> Result<Vec<Variant>> {
    if let Some(extra) = tables.get(Variant::MAX) {
        return Err(extra.error(format!("a scene may have at most {} variants", Variant::MAX)));
    }
    let read = |table: &Table| {
        let variant = Variant::against(base, world::read(table, *base, LABEL)?);
        Ok(Variant { label: table.optional("label")?.unwrap_or(variant.label), ..variant })
    };
    tables.iter().map(read).collect()
}

pub fn write(lesson: &Lesson, out: &mut String) {
    out.push_str("\n[lesson]\n");
    write_keys(KEYS, lesson, &Lesson::default(), out);
}

pub fn write_variant(variant: &Variant, base: &Settings) -> String {
    let mut text = format!("\n[[variant]]\nlabel = {}\n", variant.label.write());
    write_keys(world::KEYS, &variant.settings, base, &mut text);
    text
}
