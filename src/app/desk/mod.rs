//! What the window keeps on disk for itself, and how it follows the file that is open.

mod autosave;
mod preferences;
mod watch;

use std::path::PathBuf;

pub(super) use self::autosave::{Autosave, Orphan};
pub(super) use self::preferences::Preferences;
pub(super) use self::watch::Watch;

/// Where Topple's own files go. Nothing is made there until there is something to keep.
#[derive(Clone, Debug)]
pub(crate) struct Home {
    pub(super) settings: PathBuf,
    pub(super) autosaves: PathBuf,
}

impl Home {
    /// The folder that `TOPPLE_HOME` names, or else the platform's own.
    pub fn find() -> Option<Self> {
        if let Some(folder) = std::env::var_os("TOPPLE_HOME").filter(|folder| !folder.is_empty()) {
            return Some(Self::at(folder.into()));
        }
        let folders = directories::ProjectDirs::from("", "", "Topple")?;
        Some(Self {
            settings: Self::at(folders.config_dir().into()).settings,
            ..Self::at(folders.data_local_dir().into())
        })
    }

    pub(super) fn at(folder: PathBuf) -> Self {
        Self { settings: folder.join("settings.toml"), autosaves: folder.join("autosave") }
    }
}
