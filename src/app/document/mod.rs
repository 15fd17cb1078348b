//! The design's file: opening, saving, autosaves and exports.

mod autosave;
mod export;
mod io;
mod opened;
mod question;
mod shelf;

use std::path::PathBuf;

use crate::app::editor::{Design, History};
use crate::app::host::Host;
use crate::platform::{Watch, files};
use crate::scene::View;
pub use autosave::{Autosave, Recovery};
pub use export::{ExportKind, Job, job, measures_job, replay_job, state_job, write_bytes};
pub use io::{Destination, FileJobs, Outcome, diversion_message};
pub use opened::{Model, Opened, Origin, Source};
pub use question::{Answer, Next, Prompt, Purpose, Question};
pub use shelf::Shelf;

/// The file that the design belongs to, and all that is on its way to or from the disk.
pub struct Document {
    pub origin: Origin,
    /// The camera when the scene was opened or saved. Until it moves, the file keeps its own.
    pub view: View,
    /// Whether the file holds changes that the window has not taken in.
    pub is_behind: bool,
    /// What waits for the save in progress.
    pub after_save: Option<Next>,
    pub question: Option<Question>,
    /// Work that a crash left, while it is on offer.
    pub recovery: Option<Recovery>,
    pub autosave: Autosave,
    pub files: FileJobs,
    /// The files that the command line named for the state and for the replay.
    pub state_path: Option<PathBuf>,
    pub replay_path: Option<PathBuf>,
    watch: Option<Watch>,
}

impl Document {
    /// It belongs to no file until it is [bound](Document::bind) to one.
    pub fn new(files: FileJobs, autosave: Autosave, state_path: Option<PathBuf>, replay_path: Option<PathBuf>) -> Self {
        Self {
            origin: Origin::default(),
            view: View::default(),
            is_behind: false,
            after_save: None,
            question: None,
            recovery: autosave.find_recovery(),
            autosave,
            files,
            state_path,
            replay_path,
            watch: None,
        }
    }

    /// Call when the design has just been read from `origin`, or written to it.
    pub fn bind(&mut self, origin: Origin, view: View, host: &mut Host) {
        origin.path.iter().filter(|_| files::ARE_LASTING).for_each(|path| host.preferences.note_recent(path));
        self.watch = origin.path.as_deref().and_then(|path| Watch::start(path, &host.context));
        self.origin = origin;
        self.view = view;
        self.is_behind = false;
        self.after_save = None;
    }

    /// The origin, with the version of the file that a save may replace. Text that has an error in it, and so has
    /// not been taken in, is somebody's work too.
    pub fn known(&self) -> Origin {
        Origin { fingerprint: self.origin.fingerprint.filter(|_| !self.is_behind), ..self.origin.clone() }
    }

    pub fn title(&self, design: &Design) -> String {
        let name = &design.blank.name;
        if name.is_empty() { &self.origin.label } else { name }.replace(char::is_control, " ")
    }

    /// Whether there is work to lose. Trying other settings on a scene that has no file is not work.
    pub fn is_unsaved(&self, history: &History) -> bool {
        !history.is_saved() && (history.has_work || self.origin.path.is_some())
    }

    /// The document's own path, or else one made of the first words of its title.
    pub fn suggested_path(&self, design: &Design) -> PathBuf {
        let stem = file_stem(&self.title(design), "scene");
        self.origin.path.clone().unwrap_or_else(|| self.files.folder().join(format!("{stem}.toml")))
    }

    pub fn follow_file(&mut self, time: f64) {
        if self.question.is_none() && self.watch.as_mut().is_some_and(|watch| watch.has_changed(time)) {
            self.files.reload(self.origin.clone());
        }
    }

    /// Deletes the copy that is on offer, and offers the next.
    pub fn discard_recovery(&mut self) {
        self.recovery.take().into_iter().for_each(Recovery::discard);
        self.recovery = self.autosave.find_recovery();
    }
}

/// The first words of a title, with nothing that a file's name cannot have.
fn file_stem(title: &str, default: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.take(6).collect();
    if words.is_empty() { default.to_owned() } else { words.join("-").to_lowercase() }
}
