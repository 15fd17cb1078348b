//! The ways in which the window and its files fail.

use std::path::PathBuf;

use crate::render::GpuError;
use crate::scene::SceneError;

#[derive(Debug, thiserror::Error)]
pub enum AppError {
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
