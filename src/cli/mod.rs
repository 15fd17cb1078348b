//! The command line, with one file for each command.

mod arguments;
mod check;
mod compare;
mod console;
mod outputs;
mod render;
mod run;
mod sandbox;
mod stepping;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::scene::error::nearest;
use crate::scene::{Scene, builtin};
use arguments::{Overrides, SceneArg, parse_choice, parse_steps, with_solvers};
use console::Failure;

/// A 3D physics sandbox. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "topple", version, override_usage = "topple [OPTIONS] [SCENE]\n       topple <COMMAND>")]
struct Cli {
    /// A scene file, the name of a built-in scene, or a link, to open in the window
    scene: Option<PathBuf>,
    #[command(flatten)]
    window: sandbox::Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the built-in scenes
    Scenes,
    /// Load a scene, or play a replay, and say what is wrong with it
    Check(SceneArg),
    /// Simulate a scene, with no window
    Run(run::Args),
    /// Measure solvers, or any other settings, against each other on a scene
    Compare(compare::Args),
    /// Draw a scene or a replay to a PNG or GIF file, with no window
    Render(render::Args),
    /// Print the JSON Schema of scene files, with which editors complete and check them
    Schema,
}

/// Runs the `topple` command with this process's arguments.
pub fn main() -> ExitCode {
    crate::compute::install();
    let command = Cli::command().args(Overrides::args()).mut_subcommands(|command| command.args(Overrides::args()));
    let outcome = match command.try_get_matches() {
        Ok(matches) => dispatch(&matches),
        Err(error) if error.use_stderr() => {
            _ = error.print();
            suggest_command();
            return ExitCode::from(2);
        }
        // This is `--help` or `--version`.
        Err(error) => console::check_printed(error.print()),
    };
    let Err(Failure { status, message }) = outcome else { return ExitCode::SUCCESS };
    console::note(format_args!("error: {message}"));
    crate::platform::window::alert_if_unheard(&message);
    ExitCode::from(status)
}

/// clap takes a misspelled command for a scene, and so complains only of the word after it.
fn suggest_command() {
    let Some(word) = std::env::args_os().nth(1).and_then(|word| word.into_string().ok()) else { return };
    let cli = Cli::command();
    let near = nearest(&word, cli.get_subcommands().map(clap::Command::get_name));
    if let Some(near) = near.filter(|near| *near != word && !word.contains(['.', '-'])) {
        console::note(format_args!("tip: did you mean the command `{near}`?"));
    }
}

fn dispatch(matches: &ArgMatches) -> Result<(), Failure> {
    let cli = Cli::from_arg_matches(matches).map_err(Failure::bad_input)?;
    let overrides = Overrides::from_matches(matches)?;
    match (cli.command, cli.scene) {
        (Some(_), Some(scene)) => {
            Err(Failure::bad_input(format!("`{}` must come after the command, not before it", scene.display())))
        }
        (Some(_), None) if cli.window != sandbox::Options::default() => {
            Err(Failure::bad_input("options before a command are for the window; put the command's own after it"))
        }
        (Some(Command::Scenes), None) => list_scenes(),
        (Some(Command::Schema), None) => console::print(Scene::json_schema()),
        (Some(Command::Check(scene)), None) => check::run(&scene, &overrides),
        (Some(Command::Run(args)), None) => run::run(&args, &overrides),
        (Some(Command::Compare(args)), None) => compare::run(&args, &overrides),
        (Some(Command::Render(args)), None) => render::run(&args, &overrides),
        (None, scene) => sandbox::run(scene.as_deref(), cli.window, &overrides),
    }
}

fn list_scenes() -> Result<(), Failure> {
    let width = builtin::ALL.iter().map(|scene| scene.name.len()).max().unwrap_or_default();
    builtin::ALL.iter().try_for_each(|scene| console::print(format!("{:width$}  {}", scene.name, scene.description)))
}
