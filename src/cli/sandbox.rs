//! `topple [SCENE]`: opens the window.

use std::path::{Path, PathBuf};

use super::{Failure, Overrides, console, outputs};
use crate::app::{self, AppError, Home, Launch, Origin};
use crate::lab::Replay;
use crate::render::{GpuError, Quality};
use crate::scene::{builtin, link};

const WITHOUT_ADAPTER: &str = "`topple run`, `topple check` and `topple scenes` need no display and no adapter.";
const WITHOUT_DISPLAY: &str = "`topple render`, `topple run`, `topple check` and `topple scenes` need no display.";

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Window options")]
pub(super) struct Options {
    /// How much work each frame gets [default: light on a software adapter, otherwise full]
    #[arg(long, ignore_case = true)]
    quality: Option<Quality>,
    /// Start paused
    #[arg(long)]
    paused: bool,
    /// Save the current state to this scene file on Save and when the window closes
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Save the whole run to this replay file when the window closes
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Save replays, measures, screenshots and clips in this folder, without asking where
    #[arg(long, value_name = "FOLDER")]
    exports: Option<PathBuf>,
}

pub(super) fn run(scene: Option<&Path>, options: Options, overrides: &Overrides) -> Result<(), Failure> {
    let link = scene.filter(|scene| link::is_link(&scene.to_string_lossy())).map(Path::to_owned);
    let path = scene.filter(|_| link.is_none()).unwrap_or(Path::new(builtin::OPENING));
    let Options { quality, paused, save, record, exports } = options;
    let origin = Origin { overrides: overrides.0.clone(), ..Origin::at(path) };
    let replay = Replay::open(path)?;
    if let Some(folder) = exports.as_ref().filter(|folder| !folder.is_dir()) {
        return Err(Failure::bad_input(format!("--exports {}: there is no such folder", folder.display())));
    }
    outputs::check(path, replay.scene.mesh_files(), &[("--save", &save), ("--record", &record)])?;
    let launch = Launch { replay, origin, link, home: Home::find(), quality, paused, save, record, exports };
    app::open(launch, |message| console::note(message)).map_err(|error| match error {
        AppError::NoDisplay(_) => Failure::other(format!("{error}\n{WITHOUT_DISPLAY}")),
        AppError::Gpu(error) => error.into(),
        _ => Failure::other(error),
    })
}

impl From<GpuError> for Failure {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::NoAdapter | GpuError::NoDevice(_) => Self::other(format!("{error}\n{WITHOUT_ADAPTER}")),
            GpuError::Failed(_) => Self::other(error),
        }
    }
}
