//! The file system.

use std::fs::File;
pub use std::fs::{canonicalize, metadata, read};
use std::io;
use std::path::Path;
pub use std::path::absolute;

#[cfg(feature = "app")]
pub use own::*;

/// Whether a file will still be at its path for the next window.
pub const ARE_LASTING: bool = true;

pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// What only the window needs, for the files that it keeps for itself.
#[cfg(feature = "app")]
mod own {
    use std::fs::{self, File, OpenOptions};
    pub use std::fs::{create_dir_all, remove_file};
    use std::io::{self, Read, Seek, Write};
    use std::path::{Path, PathBuf};

    /// What the user types to name a file to save, and one to open.
    pub const SAVED_BY: &str = "path";
    pub const OPENED_BY: &str = "its path or a link";

    /// The folders for settings and for other data: the one that `TOPPLE_HOME` names, or else the platform's own.
    pub fn home() -> Option<[PathBuf; 2]> {
        if let Some(folder) = std::env::var_os("TOPPLE_HOME").filter(|folder| !folder.is_empty()) {
            return Some([(); 2].map(|()| PathBuf::from(&folder)));
        }
        let folders = directories::ProjectDirs::from("", "", "Topple")?;
        Some([folders.config_dir().into(), folders.data_local_dir().into()])
    }

    pub fn list(folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    /// Whether a new file here would take the place of anything, even a broken link.
    pub fn is_taken(path: &Path) -> bool {
        path.symlink_metadata().is_ok()
    }

    /// A small file that one window holds. The system lets go of it when the process ends, however that comes.
    pub struct Lock(File);

    impl Lock {
        pub fn create(folder: &Path) -> io::Result<(Self, PathBuf)> {
            fs::create_dir_all(folder)?;
            let (file, path) = tempfile::Builder::new().prefix("scene-").suffix(".lock").tempfile_in(folder)?.keep()?;
            file.lock().map(|()| (Self(file), path))
        }

        /// Also returns what it holds. `None` if a window has it.
        pub fn claim(path: &Path) -> Option<(Self, String)> {
            let mut file = OpenOptions::new().read(true).write(true).open(path).ok()?;
            file.try_lock().ok()?;
            let mut text = String::new();
            _ = (&mut file).take(1 << 16).read_to_string(&mut text);
            Some((Self(file), text))
        }

        pub fn write(&mut self, text: &str) -> io::Result<()> {
            self.0.set_len(0)?;
            self.0.rewind()?;
            self.0.write_all(text.as_bytes())
        }
    }
}
