//! What the window asks before it goes on: whether to save, and to which path.
//!
//! The window's own prompt is up for as long as the system's dialog is. So nothing changes behind that dialog, and
//! if it never appears the path can be typed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use super::{ExportKind, Job, Opened};
use crate::lab::Replay;
use crate::platform::FileRequest;

const OPENABLE: &[&str] = &["toml", Replay::EXTENSION, "obj", "stl", "gltf", "glb", "OBJ", "STL"];

pub enum Question {
    /// Whether to save before this.
    Unsaved(Next),
    /// Whether this, which is now in the file, should replace unsaved work.
    Changed(Box<Opened>),
    Path(Prompt),
}

pub enum Next {
    Quit,
    Play(Box<Opened>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Save,
    Discard,
    Cancel,
}

pub struct Prompt {
    pub purpose: Purpose,
    pub typed: String,
    /// The system's dialog, while it is open.
    pub dialog: Option<Receiver<Option<PathBuf>>>,
    /// A dialog that appears takes the keyboard. Nothing else tells one that was cancelled from one that failed.
    pub has_lost_focus: bool,
}

pub enum Purpose {
    Open,
    Design,
    /// Another program has changed the design's own file.
    DesignInConflict,
    Export(ExportKind, Job),
}

impl Prompt {
    /// `~` is the user's folder, and a file to save with no extension gets its kind's.
    pub fn completed(&self, path: &Path) -> PathBuf {
        let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
        let path = in_home.map_or(path.to_owned(), |(rest, home)| home.join(rest));
        let extension = self.purpose.extension().filter(|_| path.extension().is_none() && !path.is_dir());
        extension.map_or(path.clone(), |extension| path.with_extension(extension))
    }
}

impl Purpose {
    /// The extension of the file to save, or `None` when opening.
    pub fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Open => None,
            Self::Design | Self::DesignInConflict => Some("toml"),
            Self::Export(kind, _) => Some(kind.extension()),
        }
    }

    pub fn file_request(&self, suggestion: Option<PathBuf>) -> FileRequest {
        let kind = self.extension().unwrap_or("Scenes, replays and meshes");
        let extensions = self.extension().map_or(OPENABLE.to_vec(), |extension| vec![extension]);
        FileRequest { title: self.title(), kind, extensions, suggestion }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a scene, a replay or a mesh",
            Self::Design => "Save the scene",
            Self::DesignInConflict => "The file has changed",
            Self::Export(ExportKind::Shared, _) => "Too big for a link: share it as a file",
            Self::Export(..) => "Save",
        }
    }
}
