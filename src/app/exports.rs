//! The files that the window writes, each as a job that another thread can do.

use std::io::Cursor;
use std::path::Path;

use glam::{UVec2, Vec2};
use image::{ImageFormat, RgbImage};

use super::AppError;
use super::sight::Sight;
use super::studio::Studio;
use crate::lab::{Run, Simulation};
use crate::render::{Gif, Gpu, Quality};
use crate::scene::error::describe;
use crate::scene::output::write_atomically;
use crate::scene::{Scene, View};

/// A clip takes a frame this often, in seconds, until it has this many frames or, in all of them, this many bodies.
const FRAME_TIME: f64 = 0.05;
const LONGEST_CLIP: f64 = 15.0;
const MOST_BODIES: usize = 2_000_000;
/// In pixels.
const CLIP_SIDE: f32 = 880.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Product {
    /// The scene as it stands and moves now.
    State,
    Replay,
    Measures,
    Screenshot,
    Clip,
}

impl Product {
    /// What its file is called, unless the user says otherwise.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::State => "state.toml",
            Self::Replay => "run.replay",
            Self::Measures => "measures.csv",
            Self::Screenshot => "screenshot.png",
            Self::Clip => "clip.gif",
        }
    }

    pub fn extension(self) -> &'static str {
        self.file_name().rsplit('.').next().unwrap_or_default()
    }
}

pub(super) type Job = Box<dyn FnOnce(&Path) -> Result<(), AppError> + Send>;

/// Takes `read`'s answer as the run is now, and writes it later.
fn from_run<T: Send + 'static>(
    simulation: &mut Simulation,
    read: impl FnOnce(&Run) -> T + Send + 'static,
    write: impl FnOnce(T, &Path) -> Result<(), AppError> + Send + 'static,
) -> Job {
    let answer = simulation.ask(read);
    Box::new(move |path| write(answer.recv().map_err(|_| AppError::SimulationStopped)?, path))
}

/// `finish` is given the state of a variant, and adds what only the window knows.
pub(super) fn state(
    simulation: &mut Simulation,
    variant: usize,
    finish: impl FnOnce(Scene) -> Scene + Send + 'static,
) -> Job {
    from_run(simulation, move |run| run.to_scene(variant), |scene, path| Ok(finish(scene).save(path)?))
}

/// `is_overridden` is whether the run has other settings than any recording that it plays.
pub(super) fn replay(simulation: &mut Simulation, view: View, is_overridden: bool) -> Job {
    let read = move |run: &Run| {
        let mut replay = run.replay();
        replay.scene.camera = Some(view);
        let stage = run.stage();
        replay
            .scene
            .keep_in_view(stage.world.bodies().filter_map(|body| Some((stage.name(body.id())?, body.pose().position))));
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

pub(super) fn measures(simulation: &mut Simulation) -> Job {
    let read = |run: &Run| {
        let mut text = Vec::new();
        run.write_csv(&mut text).map(|()| text)
    };
    from_run(simulation, read, |text, path| write(path, text))
}

pub(super) fn screenshot(sight: Sight, pixels: UVec2) -> Job {
    Box::new(move |path| {
        let gpu = Gpu::headless()?;
        let size = pixels.clamp(UVec2::ONE, UVec2::splat(gpu.max_side()));
        write(path, png(&Studio::new(gpu, Quality::Full).shoot(&sight, size)?))
    })
}

pub(crate) fn png(image: &RgbImage) -> Result<Vec<u8>, image::ImageError> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map(|()| bytes.into_inner())
}

fn write(path: &Path, bytes: Result<Vec<u8>, impl ToString>) -> Result<(), AppError> {
    let bytes = bytes.map_err(|error| error.to_string());
    let written = bytes.and_then(|bytes| write_atomically(path, &bytes).map_err(|error| describe(&error)));
    written.map_err(|cause| AppError::Write { path: path.to_owned(), cause })
}

/// What the views have shown since recording began, with the time of each frame.
#[derive(Default)]
pub(super) struct Clip {
    frames: Vec<(f64, Sight)>,
    bodies: usize,
}

impl Clip {
    /// Returns whether it is full.
    pub fn record(&mut self, time: f64, sight: &Sight) -> bool {
        if self.frames.last().is_none_or(|(last, _)| time - last >= 0.9 * FRAME_TIME) {
            self.bodies += sight.overview.lanes.iter().map(|lane| lane.bodies.len()).sum::<usize>();
            self.frames.push((time, sight.clone()));
        }
        self.seconds() >= LONGEST_CLIP || self.bodies >= MOST_BODIES
    }

    pub fn seconds(&self) -> f64 {
        self.frames.first().zip(self.frames.last()).map_or(0.0, |((first, _), (last, _))| last - first)
    }

    /// It has the shape of `window`.
    pub fn finish(self, window: Vec2, quality: Quality) -> Job {
        let size = (window * (CLIP_SIDE / window.max_element()).min(1.0)).as_uvec2().max(UVec2::ONE);
        Box::new(move |path| {
            let mut studio = Studio::new(Gpu::headless()?, quality);
            let mut gif = Gif::new(size.x as u16, size.y as u16);
            for (index, (time, sight)) in self.frames.iter().enumerate() {
                let seconds = self.frames.get(index + 1).map_or(FRAME_TIME, |(next, _)| next - time);
                let image = studio.shoot(sight, size)?;
                gif = gif.and_then(|mut gif| gif.push(&image, seconds).map(|()| gif));
            }
            write(path, gif.and_then(Gif::finish))
        })
    }
}
