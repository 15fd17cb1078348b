//! Why a command failed, and the exit status that says so.

use std::fmt::Display;
use std::path::Path;

use crate::physics;
use crate::scene::SceneError;

#[derive(Debug)]
pub(crate) struct Failure {
    pub status: u8,
    /// `None` if it has been shown already.
    pub message: Option<String>,
}

impl Failure {
    /// A bad call or a bad file: status 2.
    pub fn bad_input(message: impl Display) -> Self {
        Self { status: 2, message: Some(message.to_string()) }
    }

    /// A scene that loads, but that this machine cannot run as it asks.
    pub(super) fn unbuildable(path: &Path, error: &physics::Error) -> Self {
        let message = format!("{}: {error}", path.display());
        if matches!(error, physics::Error::NoDevice(_)) { Self::other(message) } else { Self::bad_input(message) }
    }

    /// Anything else: status 1.
    pub fn other(message: impl Display) -> Self {
        Self { status: 1, message: Some(message.to_string()) }
    }

    /// A bad call that clap has explained already.
    pub(super) const EXPLAINED: Self = Self { status: 2, message: None };
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::bad_input(error)
    }
}
