//! The files that the window writes, each as a job that another task can do.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::time::Duration;

use crate::app::AppError;
use crate::app::playback::Player;
use crate::lab::{Run, Simulation};
use crate::platform::output::write_atomically;
use crate::platform::tasks;
use crate::scene::error::describe;
use crate::scene::{Aid, Scene, Surroundings, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportKind {
    State,
    /// A scene that no link can hold.
    Shared,
    Replay,
    Measures,
    Readings,
    Trials,
    Graphs,
    Screenshot,
    Clip,
}

impl ExportKind {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::State => "state.toml",
            Self::Shared => "shared.toml",
            Self::Replay => "run.replay",
            Self::Measures => "measures.csv",
            Self::Readings => "readings.csv",
            Self::Trials => "trials.csv",
            Self::Graphs => "graphs.png",
            Self::Screenshot => "screenshot.png",
            Self::Clip => "clip.gif",
        }
    }

    pub fn extension(self) -> &'static str {
        self.file_name().rsplit('.').next().unwrap_or_default()
    }
}

pub type Job = Box<dyn FnOnce(PathBuf) -> Pin<Box<dyn Future<Output = Result<(), AppError>>>> + Send>;

pub fn job(write: impl AsyncFnOnce(&Path) -> Result<(), AppError> + Send + 'static) -> Job {
    Box::new(move |path| Box::pin(async move { write(&path).await }))
}

/// Takes `read`'s answer as the run is now, and writes it later.
fn from_run<T: Send + 'static>(
    simulation: &mut Simulation,
    read: impl FnOnce(&Run) -> T + Send + 'static,
    write: impl FnOnce(T, &Path) -> Result<(), AppError> + Send + 'static,
) -> Job {
    let answer = simulation.ask(read);
    job(async move |path| {
        write(tasks::receive(&answer, Duration::MAX).await.map_err(|_| AppError::SimulationStopped)?, path)
    })
}

/// `finish` is given the state of a variant, and adds what only the window knows.
pub fn state_job(player: &mut Player, finish: impl FnOnce(Scene) -> Scene + Send + 'static) -> Job {
    let variant = player.variants.focus;
    from_run(&mut player.simulation, move |run| run.to_scene(variant), |scene, path| Ok(finish(scene).save(path)?))
}

/// `is_overridden` is whether the run has other settings than any recording that it plays.
pub fn replay_job(
    simulation: &mut Simulation,
    (view, show, surroundings): (View, Vec<Aid>, Surroundings),
    is_overridden: bool,
) -> Job {
    let read = move |run: &Run| {
        let mut replay = run.replay();
        (replay.scene.camera, replay.scene.instruments.show) = (Some(view), show);
        replay.scene.surroundings = surroundings;
        let stage = run.stage();
        let places = stage.world.bodies().filter_map(|body| Some((stage.name(body.id())?, body.pose().position)));
        replay.scene.keep_in_view(places);
        (replay, run.steps() < run.end() && (is_overridden || run.departure().is_some()))
    };
    from_run(simulation, read, |(mut replay, has_stale_hashes), path| {
        if has_stale_hashes {
            // The steps ahead were recorded by another run, so they are taken here.
            let mut run = Run::play(&replay, 1)?;
            run.set_measuring(false);
            run.set_budget(0);
            run.seek(replay.steps());
            replay = run.replay();
        }
        Ok(replay.save(path)?)
    })
}

pub fn measures_job(simulation: &mut Simulation) -> Job {
    let read = |run: &Run| {
        let mut text = Vec::new();
        run.write_csv(&mut text).map(|()| text)
    };
    from_run(simulation, read, |text, path| write_bytes(path, text))
}

pub fn write_bytes(path: &Path, bytes: Result<Vec<u8>, impl ToString>) -> Result<(), AppError> {
    let bytes = bytes.map_err(|error| error.to_string());
    let written = bytes.and_then(|bytes| write_atomically(path, &bytes).map_err(|error| describe(&error)));
    written.map_err(|cause| AppError::Write { path: path.to_owned(), cause })
}
