//! What the window and its platform ask of each other.

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use web_time::Instant;

/// What anything can ask of the event loop.
#[allow(dead_code, reason = "each platform makes only some of them")]
pub enum Request {
    /// A frame at this time.
    Repaint(Instant),
    /// Input that winit does not report.
    Drop(egui::DroppedFileHandle),
    Paste(String),
    /// Opens the unsaved work that was left.
    Recover,
    /// Copies unsaved work now, as there may be no other frame.
    Autosave,
    /// Quits after any question about unsaved work.
    Quit,
    /// Quits where nobody can be asked. Unsaved work is left for the next window to offer.
    End,
}

pub struct FileRequest {
    pub title: &'static str,
    pub kind: &'static str,
    pub extensions: Vec<&'static str>,
    /// The file to suggest saving to, or `None` to open one.
    pub suggestion: Option<PathBuf>,
}

/// Shows a dialog. Its answer is `None` whether it is cancelled or fails: the system does not say which.
pub type FileDialog = Box<dyn Fn(FileRequest) -> Receiver<Option<PathBuf>>>;

/// What a window's surroundings do for it.
#[derive(Default)]
pub struct Desktop {
    pub file_dialog: Option<FileDialog>,
    pub accepts_drops: bool,
}
