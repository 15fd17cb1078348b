//! The file that the design belongs to: saving to it, following it, and asking before work is lost.

use std::path::{Path, PathBuf};

use super::Sandbox;
use crate::app::action::Answer;
use crate::app::desk::{Fingerprint, Watch};
use crate::app::files::{Opened, Origin, Source};
use crate::scene::{Scene, View};

pub(in crate::app) struct Document {
    pub origin: Origin,
    /// Whether the file holds changes that the window has not taken in.
    is_behind: bool,
    watch: Option<Watch>,
    /// The camera when the scene was opened or saved. Until it moves, the file keeps its own.
    view: View,
    /// What waits for the save in progress.
    after_save: Option<Next>,
}

/// What the window is waiting to be told.
pub(in crate::app) enum Question {
    /// Whether to save before this.
    Unsaved(Next),
    /// Whether this, which is now in the file, should replace unsaved work.
    Changed(Box<Opened>),
    /// Where to save, where the system has no dialog. It holds what has been typed.
    Path(String),
}

pub(in crate::app) enum Next {
    Quit,
    Play(Box<Opened>),
}

impl Document {
    pub(super) fn new(origin: Origin, view: View, context: &egui::Context) -> Self {
        let watch = origin.path.as_deref().and_then(|path| Watch::start(path, context));
        Self { origin, is_behind: false, watch, view, after_save: None }
    }
}

impl Sandbox {
    /// Whether there is work to lose. Trying other settings on a scene that has no file is not work.
    pub fn is_unsaved(&self) -> bool {
        !self.editor.history.is_saved() && (self.editor.history.has_work || self.document.origin.path.is_some())
    }

    /// Does it now or, if that would lose work, asks.
    pub(super) fn leave_for(&mut self, next: Next) {
        let is_saved_anyway = matches!(next, Next::Quit) && self.save_path.is_some();
        match self.is_unsaved() && !is_saved_anyway {
            true if self.files.is_keeping() => self.document.after_save = Some(next),
            true => self.question = Some(Question::Unsaved(next)),
            false => self.go_on(next),
        }
    }

    fn go_on(&mut self, next: Next) {
        match next {
            Next::Quit => {
                self.autosave.clear();
                self.wants_to_quit = true;
            }
            Next::Play(opened) => self.play(*opened),
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        match (self.question.take(), answer) {
            (Some(Question::Unsaved(next)), Answer::Save) => {
                self.document.after_save = Some(next);
                self.keep(false);
            }
            (Some(Question::Unsaved(next)), Answer::Discard) => self.go_on(next),
            (Some(Question::Changed(opened)), Answer::Discard) => self.replay(*opened),
            (Some(Question::Changed(_)), _) => self.document.is_behind = false,
            (Some(Question::Path(typed)), Answer::Save) => self.keep_as(Path::new(typed.trim())),
            _ => self.abandon_save(),
        }
    }

    pub(super) fn abandon_save(&mut self) {
        self.document.after_save = None;
    }

    /// Saves the design to its file or, if `asks` or it has none, to one that the user names.
    pub(super) fn keep(&mut self, asks: bool) {
        match self.document.origin.path.clone() {
            Some(path) if !asks && !self.document.is_behind => self.keep_in(path),
            // Text that has an error in it is somebody's work too.
            Some(_) if !asks => self.ask_for_path(),
            _ => self.files.ask_where(self.suggested_path()),
        }
    }

    pub(super) fn ask_for_path(&mut self) {
        self.question = Some(Question::Path(self.suggested_path().display().to_string()));
    }

    fn suggested_path(&self) -> PathBuf {
        let words: Vec<_> = self
            .title
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .take(6)
            .collect();
        let stem = if words.is_empty() { "scene".to_owned() } else { words.join("-").to_lowercase() };
        self.document.origin.path.clone().unwrap_or_else(|| self.files.folder().join(format!("{stem}.toml")))
    }

    pub(super) fn keep_as(&mut self, path: &Path) {
        let completed = completed(path);
        // The system's dialog has asked about replacing only the name that it was given.
        if completed != path && completed.exists() {
            return self.question = Some(Question::Path(completed.display().to_string()));
        }
        self.keep_in(std::path::absolute(&completed).unwrap_or(completed));
    }

    fn keep_in(&mut self, path: PathBuf) {
        let scene = self.designed_scene();
        (self.editor.design.blank.camera, self.document.view) = (scene.camera, self.orbit.view());
        self.files.keep(scene, path, self.editor.history.state());
    }

    fn designed_scene(&self) -> Scene {
        let (scene, view) = (self.editor.scene(&self.player), self.orbit.view());
        let rounded = |point: glam::DVec3| (point * 1e4).round() / 1e4 + 0.0;
        let moved = View { position: rounded(view.position), target: rounded(view.target), ..view };
        Scene { camera: if view == self.document.view { scene.camera } else { Some(moved) }, ..scene }
    }

    /// For when the design, in `state`, has reached a file.
    pub(super) fn note_kept(&mut self, origin: Origin, state: u64) {
        let next = self.document.after_save.take();
        let is_same_file = origin.path == self.document.origin.path;
        origin.path.iter().for_each(|path| self.preferences.note_recent(path));
        self.document = Document::new(origin, self.document.view, &self.context);
        self.editor.history.saved = Some(state);
        match next {
            // What was read from this file is older than what is now in it.
            Some(Next::Play(opened)) if is_same_file && opened.origin.path == self.document.origin.path => {}
            Some(next) => self.leave_for(next),
            None => {}
        }
    }

    /// For when something other than the design has been written to `path`.
    pub(super) fn note_export(&mut self, path: &Path) {
        if self.document.origin.path.as_ref().is_some_and(|own| own.canonicalize().ok() == path.canonicalize().ok()) {
            (self.document.origin.fingerprint, self.editor.history.saved) = (Fingerprint::of(path), None);
        }
    }

    /// For when the file has changed, and has been read again or has failed to be.
    pub(super) fn note_change(&mut self, origin: Origin, read: Result<Box<Opened>, String>) {
        if origin.path != self.document.origin.path || self.files.is_keeping() {
            return;
        }
        (self.document.origin.fingerprint, self.document.is_behind) = (origin.fingerprint, true);
        match read {
            Err(message) => self.notices.error(message),
            Ok(opened) if self.is_unsaved() => self.question = Some(Question::Changed(opened)),
            Ok(opened) => self.replay(*opened),
        }
    }

    /// Plays a new version of the scene, with the camera where it is.
    fn replay(&mut self, opened: Opened) {
        let orbit = self.orbit;
        self.play(opened);
        (self.orbit, self.document.view) = (orbit, orbit.view());
    }

    /// Reads the file again if it has been touched. Not while another file is on its way in or out.
    pub(super) fn follow_file(&mut self, time: f64) {
        let is_free = !matches!(self.question, Some(Question::Unsaved(_) | Question::Path(_)));
        if is_free && self.document.watch.as_mut().is_some_and(|watch| watch.has_news(time)) {
            self.files.reload(self.document.origin.clone());
        }
    }

    /// Copies unsaved work soon after it changes or, with no `time`, now.
    pub(super) fn autosave(&mut self, time: Option<f64>) {
        if !self.is_unsaved() {
            return self.autosave.clear();
        }
        let state = self.editor.history.state();
        match self.autosave.wait_for(state, self.editor.design.body_count(), time.unwrap_or_default()) {
            Some(seconds) if seconds > 0.0 && time.is_some() => self.context.request_repaint_after_secs(seconds as f32),
            Some(_) => {
                let failure = self.autosave.copy(state, self.designed_scene(), self.document.origin.path.as_deref());
                failure.into_iter().for_each(|cause| self.notices.error(format!("The autosave failed: {cause}")));
            }
            None => {}
        }
    }

    /// Opens or discards the work that a crash left.
    pub(super) fn recover(&mut self, is_wanted: bool) {
        match (&self.orphan, is_wanted) {
            (Some(orphan), true) => self.open(Source::Autosave(orphan.copy(), orphan.origin.clone())),
            _ => {
                self.orphan.take().into_iter().for_each(|orphan| orphan.discard());
                self.orphan = self.autosave.find_orphan();
            }
        }
    }
}

/// `~` is the user's folder, and a name with no extension gets a scene's.
fn completed(path: &Path) -> PathBuf {
    let path =
        path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.to_owned(), |(rest, home)| home.join(rest));
    if path.extension().is_none() && !path.is_dir() { path.with_extension("toml") } else { path }
}
