//! Overriding one `[world]` key of a scene, as `--set` does.

use super::format::{describe_changes, override_setting};
use super::{Scene, SceneError, Variant};
use crate::physics::{Choice, Settings};

impl Scene {
    /// Overrides one `[world]` key, in every variant too. `value` is written as in a file, but a word needs no quotes.
    ///
    /// A variant whose label this would make untrue gets a new one.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SceneError> {
        override_variants(&mut self.variants, &self.settings, key, value)?;
        set_key(&mut self.settings, key, value)
    }
}

pub fn set_key(settings: &mut Settings, key: &str, value: &str) -> Result<(), SceneError> {
    *settings = override_setting(*settings, key.trim(), value.trim())
        .map_err(|error| SceneError::new(&format!("{key}={value}"), error.cause))?;
    Ok(())
}

/// Overrides a key in variants of `base`. A label that described the old value is replaced by one that is true.
pub fn override_variants(variants: &mut [Variant], base: &Settings, key: &str, value: &str) -> Result<(), SceneError> {
    let overridden = |mut settings| set_key(&mut settings, key, value).map(|()| settings);
    let new_base = overridden(*base)?;
    // The old value of the key, unless it is the new one too.
    let replaced = |old: &Settings| overridden(*old).map(|new| describe_changes(old, &new));
    let replaced = variants.iter().map(|variant| replaced(&variant.settings)).collect::<Result<Vec<_>, _>>()?;
    let key_varied = replaced.iter().any(|old| *old != replaced[0]);
    for index in 0..variants.len() {
        let Variant { label, settings: old } = variants[index].clone();
        let new = overridden(old)?;
        let names_solver = new.solver != old.solver && label.to_lowercase().contains(old.solver.name());
        let is_untrue = new != old && (key_varied || names_solver || label == Variant::against(base, old).label);
        variants[index].settings = new;
        if is_untrue {
            variants[index].label.clear();
            variants[index] = Variant::against(&new_base, new).distinct_from(variants);
        }
    }
    Ok(())
}
