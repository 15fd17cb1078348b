//! The arguments that several commands take.

use std::path::PathBuf;

use super::Failure;
use crate::physics::{Choice, Settings};
use crate::scene::{Variant, set_key};

/// The `SCENE` argument of a command.
#[derive(clap::Args)]
pub(super) struct SceneArg {
    /// A scene file, a replay, or the name of a built-in scene
    #[arg(value_name = "SCENE")]
    pub path: PathBuf,
}

pub(super) fn parse_steps(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number, 0 or more")
}

pub(super) fn parse_choice<T: Choice>(name: &str) -> Result<T, String> {
    let names = || T::NAMED.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    T::from_name(name.trim()).ok_or_else(|| format!("it must be one of {}", names()))
}

/// The variant for one name in `--solvers`.
pub(super) fn with_solver(base: Settings, name: &str) -> Result<Variant, Failure> {
    let mut settings = base;
    set_key(&mut settings, "solver", name)
        .map_err(|error| Failure::bad_input(format!("--solvers: {}", error.cause())))?;
    Ok(Variant::against(&base, settings))
}
