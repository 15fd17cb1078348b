//! The arguments that several commands take.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ArgMatches};

use super::{Failure, console};
use crate::lab::Replay;
use crate::physics::{Choice, Settings, Solver};
use crate::scene::{Scene, Variant, set_key};

/// The `SCENE` argument of a command.
#[derive(clap::Args)]
pub(super) struct SceneArg {
    /// A scene file, a replay, the name of a built-in scene, or a link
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

/// A variant for each name in `--solvers`.
pub fn with_solvers(base: Settings, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Vec<Variant>, Failure> {
    let variant = |name: &str| {
        let mut settings = base;
        let outcome = set_key(&mut settings, "solver", name).map(|_| Variant::against(&base, settings));
        outcome.map_err(|error| Failure::bad_input(format!("--solvers: {}", error.cause())))
    };
    names.into_iter().map(|name| variant(name.as_ref())).collect()
}

/// `--set` and `--solver`, which every command takes, before or after its name.
/// They are `[world]` keys and their values, in the order typed, so that the last one wins.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides(pub Vec<(String, String)>);

impl Overrides {
    /// They are not clap's global arguments: with those, values after the command drop the ones before it.
    pub(super) fn args() -> [Arg; 2] {
        let flag = |name| Arg::new(name).long(name).action(ArgAction::Append).help_heading("World options");
        let solvers: Vec<_> = Solver::NAMED.iter().map(|(name, _)| *name).collect();
        let set = flag("set").value_name("KEY=VALUE").value_parser(split).help("Override a [world] key; may repeat");
        let solver = flag("solver").value_name("NAME").value_parser(|name: &str| split(&format!("solver={name}")));
        [set, solver.help(format!("Short for --set solver=NAME: {}", solvers.join(", ")))]
    }

    pub(super) fn from_matches(matches: &ArgMatches) -> Result<Self, Failure> {
        let levels = [matches].into_iter().chain(matches.subcommand().map(|(_, matches)| matches));
        let overrides = Self(levels.flat_map(in_typed_order).collect());
        overrides.apply(&mut Scene::default().into())?;
        Ok(overrides)
    }

    /// Returns any warnings.
    fn apply(&self, replay: &mut Replay) -> Result<Vec<String>, Failure> {
        replay.prepare(&self.0).map_err(|error| Failure::bad_input(format!("--set {error}")))
    }

    /// Loads a replay, or a scene as a replay of no steps, with the overrides applied, and gives its warnings.
    pub fn open(&self, path: &Path) -> Result<Replay, Failure> {
        let mut replay = Replay::open(path)?;
        self.apply(&mut replay)?.iter().for_each(|warning| console::note(format_args!("warning: {warning}")));
        if replay.scene.bodies.is_empty() && replay.scene.matter.is_empty() && replay.commands() == 0 {
            console::note(format_args!("warning: {} has no bodies", path.display()));
        }
        Ok(replay)
    }
}

fn split(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE, such as sleep=false")?;
    Ok((key.to_owned(), value.to_owned()))
}

fn in_typed_order(matches: &ArgMatches) -> impl Iterator<Item = (String, String)> {
    let typed = |flag| {
        let pairs = matches.get_many::<(String, String)>(flag).into_iter().flatten().cloned();
        matches.indices_of(flag).into_iter().flatten().zip(pairs)
    };
    let mut pairs: Vec<_> = typed("set").chain(typed("solver")).collect();
    pairs.sort_by_key(|(index, _)| *index);
    pairs.into_iter().map(|(_, pair)| pair)
}
