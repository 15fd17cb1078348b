//! The folders for settings and autosaves.

use std::path::PathBuf;

/// Where Topple's own files go. Nothing is made there until there is something to keep.
#[derive(Clone, Debug)]
pub struct Home {
    pub settings: PathBuf,
    pub autosaves: PathBuf,
}

impl Home {
    /// The folder that `TOPPLE_HOME` names, or else the platform's own.
    pub fn find() -> Option<Self> {
        if let Some(folder) = std::env::var_os("TOPPLE_HOME").filter(|folder| !folder.is_empty()) {
            return Some(Self::at(folder.into()));
        }
        let folders = directories::ProjectDirs::from("", "", "Topple")?;
        let settings = Self::at(folders.config_dir().into()).settings;
        Some(Self { settings, ..Self::at(folders.data_local_dir().into()) })
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { settings: folder.join("settings.toml"), autosaves: folder.join("autosave") }
    }
}
