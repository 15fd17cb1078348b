//! The `[world]` table, and the `[[variant]]` tables that take the same keys.

use toml::Spanned;
use toml::de::DeValue;

use crate::physics::{Choice, Settings};
use crate::scene::Variant;
use crate::scene::format::syntax::*;

keys!(pub KEYS of Settings {
    gravity: "In m/s².",
    gravitation: "Newton's constant, by which dynamic bodies attract each other, in m³/(kg·s²).",
    rate: "Steps per second.",
    solver: "The solver of rigid bodies.",
    iterations: "Solver passes in each substep.",
    substeps: "Substeps in each step.",
    matter_substeps: "Substeps in each step of cloth, soft bodies and grains.",
    budget: "For auto and global: the extra work allowed in an average step, in constraints times iterations.",
    warm_start: "Whether each step starts from the last step's impulses.",
    relaxation: "For lcp: the factor of over-relaxation.",
    clamping: "For impulse: what it clamps.",
    correction: "For impulse: how it removes overlap.",
    order: "For impulse: the order of a step.",
    stiffness: "For spring: N/m for each kilogram that a spring moves.",
    damping: "For spring: a share of critical damping.",
    detection: "How shapes are tested for contact.",
    manifold: "How a contact gets its points.",
    ccd: "What keeps fast bodies from tunnelling.",
    speed_limit: "For the ccd method clamp, in m/s.",
    rotation: "Whether dynamic bodies turn.",
    sleep: "Whether islands at rest stop being simulated.",
    liquid_device: "Where liquid is simulated.",
    liquid_compression: "The mean share by which liquid may be squeezed by its own weight.",
    max_pieces: "Nothing more shatters while the world has this many pieces.",
    bound: "A body further than this from the origin, in metres, is taken out.",
});
const LABEL: &[KeySpec] = &[KeySpec::of::<String>("label", "What its view and its plots call it.")];

/// `settings` with the keys that `table` gives, which may also have `other_keys`.
pub fn read(table: &Table, mut settings: Settings, other_keys: &'static [KeySpec]) -> Result<Settings> {
    table.allow(other_keys.iter().chain(specs(KEYS)))?;
    read_keys(KEYS, table, &mut settings)?;
    table.check(settings.validate())?;
    Ok(settings)
}

/// The keys in which `settings` differs from `base`, as in `solver=lcp iterations=4`.
pub fn describe_changes(settings: &Settings, base: &Settings) -> String {
    let words = changes(KEYS, settings, base).map(|(key, value)| format!("{key}={}", value.trim_matches('"')));
    words.collect::<Vec<_>>().join(" ")
}

/// `settings` with one key changed. Text that is not a TOML value is taken as a word.
pub fn override_setting(mut settings: Settings, name: &str, text: &str) -> Result<Settings> {
    let Some(key) = KEYS.iter().find(|key| key.spec.name.eq_ignore_ascii_case(name)) else {
        let known: Vec<_> = specs(KEYS).map(|spec| spec.name).collect();
        return Err(ParseError::at(0, unknown_key(name, "world", &known)));
    };
    let node = DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..text.len(), DeValue::String(text.into())));
    let excerpt = Excerpt::all_of(text);
    let value = Value { key: key.spec.name, node: &node, excerpt: &excerpt };
    (key.read)(&mut settings, value)?;
    settings.validate().map_err(|error| value.error(error.to_string()))?;
    Ok(settings)
}

impl Variant {
    /// A variant labelled by its solver, and by whatever else it changes in `base`.
    pub fn against(base: &Settings, settings: Settings) -> Self {
        let others = describe_changes(&settings, &Settings { solver: settings.solver, ..*base });
        Self::new(format!("{} {others}", settings.solver.name()).trim_end(), settings)
    }
}

pub fn variants_schema() -> Json {
    schema::list(schema_with_defaults(KEYS, LABEL.iter()))
}

pub fn read_variants(tables: &[Table], base: &Settings) -> Result<Vec<Variant>> {
    if let Some(extra) = tables.get(Variant::MAX) {
        return Err(extra.error(format!("a scene may have at most {} variants", Variant::MAX)));
    }
    let read_one = |table: &Table| {
        let variant = Variant::against(base, read(table, *base, LABEL)?);
        Ok(Variant { label: table.optional("label")?.unwrap_or(variant.label), ..variant })
    };
    tables.iter().map(read_one).collect()
}

pub fn write_variant(variant: &Variant, base: &Settings) -> String {
    let mut text = format!("\n[[variant]]\nlabel = {}\n", variant.label.write());
    write_keys(KEYS, &variant.settings, base, &mut text);
    text
}
