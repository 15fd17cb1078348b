//! The sandbox: its window, its controls and its panels.
//!
//! Only `window`, `canvas` and `desktop` touch winit, and `studio` draws with no window. `Sandbox` and all below it take
//! egui's input and give back what to draw, so tests drive them with no window.

mod action;
mod ballistics;
mod canvas;
mod chase;
mod desk;
mod desktop;
mod drag;
mod editor;
mod exports;
mod files;
mod floor;
mod grab;
mod icon;
mod keyboard;
mod layout;
mod links;
#[cfg(target_os = "macos")]
mod mac;
mod marks;
mod matter;
mod model;
mod notices;
mod orbit;
mod painter;
mod panels;
mod passes;
mod picture;
mod player;
mod pointer;
mod previews;
mod sandbox;
mod sight;
mod studio;
#[cfg(test)]
mod tests;
mod throw;
mod tools;
mod variants;
mod window;

use std::path::PathBuf;

pub(crate) use desk::Home;
pub(crate) use exports::png;
pub(crate) use files::Origin;
pub(crate) use marks::LiquidView;
pub(crate) use sight::Sight;
pub(crate) use studio::Studio;
pub(crate) use window::open;

use crate::lab::Replay;
use crate::render::{GpuError, Quality};
use crate::scene::SceneError;

/// What the sandbox starts with.
pub(crate) struct Launch {
    /// A scene is a replay of no steps. It is as its file has it, with no overrides yet.
    pub replay: Replay,
    pub origin: Origin,
    /// With none, nothing is remembered or autosaved.
    pub home: Option<Home>,
    /// `None` leaves it to the preferences, and then to the adapter.
    pub quality: Option<Quality>,
    pub paused: bool,
    /// Where the current state is saved, on request and at the end.
    pub save: Option<PathBuf>,
    /// Where the run is saved as a replay, at the end.
    pub record: Option<PathBuf>,
    /// The folder that other files are saved in, without asking.
    pub exports: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum AppError {
    #[error("cannot open a window: {0}")]
    NoDisplay(String),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(transparent)]
    Physics(#[from] crate::physics::Error),
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("{}: {cause}", path.display())]
    Model { path: PathBuf, cause: crate::physics::Error },
    #[error("{}: not saved: {cause}", path.display())]
    Write { path: PathBuf, cause: String },
    #[error("{0}")]
    Unsaved(String),
    #[error("the simulation stopped unexpectedly")]
    SimulationStopped,
    #[error("{cause}\nThe scene was saved as {}", path.display())]
    Rescued { cause: Box<AppError>, path: PathBuf },
}
