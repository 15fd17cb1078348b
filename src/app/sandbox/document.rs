//! The file that the design belongs to: saving to it, following it, and asking before work is lost.

use std::path::{Path, PathBuf};

use super::{Prompt, Purpose, Sandbox};
use crate::app::action::Answer;
use crate::app::desk::Watch;
use crate::app::files::{Opened, Origin, Source};
use crate::scene::fingerprint::Fingerprint;
use crate::scene::{Scene, View};

pub(in crate::app) struct Document {
    pub origin: Origin,
    /// Whether the file holds changes that the window has not taken in.
    is_behind: bool,
    watch: Option<Watch>,
    /// The camera when the scene was opened or saved. Until it moves, the file keeps its own.
    pub(super) view: View,
    /// What waits for the save in progress.
    after_save: Option<Next>,
}

/// What the window is waiting to be told.
pub(in crate::app) enum Question {
    /// Whether to save before this.
    Unsaved(Next),
    /// Whether this, which is now in the file, should replace unsaved work.
    Changed(Box<Opened>),
    Path(Prompt),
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

    /// Its origin, with the version of the file that a save may replace. Text that has an error in it, and so has
    /// not been taken in, is somebody's work too.
    pub(super) fn known(&self) -> Origin {
        Origin { fingerprint: self.origin.fingerprint.filter(|_| !self.is_behind), ..self.origin.clone() }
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
        // A save that is under way may fail, and when it ends it names the file of whatever scene is open.
        if self.files.is_keeping() {
            self.document.after_save = Some(next);
        } else if self.is_unsaved() && !is_saved_anyway {
            self.ask(Some(Question::Unsaved(next)));
        } else {
            self.go_on(next);
        }
    }

    fn go_on(&mut self, next: Next) {
        match next {
            Next::Quit => self.wants_to_quit = true,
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
            (Some(Question::Changed(_)), Answer::Save) => self.document.is_behind = false,
            (Some(Question::Path(prompt)), Answer::Save) => {
                let path = prompt.completed(Path::new(prompt.typed.trim()));
                self.use_path(prompt.purpose, path);
            }
            _ => self.abandon_save(),
        }
    }

    pub(super) fn abandon_save(&mut self) {
        self.document.after_save = None;
    }

    /// Saves the design to its file or, if `asks` or it has none, to one that the user names.
    pub(super) fn keep(&mut self, asks: bool) {
        match self.document.origin.path.clone() {
            Some(path) if !asks => self.keep_in(path, false),
            _ => self.ask_for_path(Purpose::Design, Some(self.suggested_path())),
        }
    }

    /// For when a save has found the file changed.
    pub(super) fn note_conflict(&mut self) {
        self.ask_for_path(Purpose::DesignInConflict, Some(self.suggested_path()));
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

    /// `is_confirmed` is whether the user has just agreed to replace whatever is there.
    pub(super) fn keep_in(&mut self, path: PathBuf, is_confirmed: bool) {
        let scene = self.designed_scene();
        (self.editor.design.blank.camera, self.document.view) = (scene.camera, self.orbit.view());
        self.editor.keep_variants(&self.player);
        let known = if is_confirmed { Origin::default() } else { self.document.known() };
        self.files.keep(scene, path, known, self.editor.history.state());
    }

    fn designed_scene(&self) -> Scene {
        let (mut scene, view) = (self.editor.scene(&self.player), self.orbit.view());
        if view != self.document.view {
            let rounded = |point: glam::DVec3| (point * 1e4).round() / 1e4 + 0.0;
            scene.camera = Some(View { position: rounded(view.position), target: rounded(view.target), ..view });
            // The camera may have followed the run away from where the design starts.
            let snapshot = &self.player.snapshot;
            scene.keep_in_view(
                snapshot
                    .bodies
                    .iter()
                    .filter_map(|body| Some((snapshot.directory.name(body.tag?)?, body.pose(1.0).position))),
            );
        }
        scene
    }

    /// For when the design, in `state`, has reached a file.
    pub(super) fn note_kept(&mut self, origin: Origin, state: u64) {
        let next = self.document.after_save.take();
        let is_same_file = origin.path == self.document.origin.path;
        origin.path.iter().for_each(|path| self.preferences.note_recent(path));
        let origin = Origin { overrides: std::mem::take(&mut self.document.origin.overrides), ..origin };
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
        if self.document.origin.is_at(path) {
            self.document.is_behind = false;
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
            Ok(opened) if self.is_unsaved() => self.ask(Some(Question::Changed(opened))),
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
        if self.question.is_none() && self.document.watch.as_mut().is_some_and(|watch| watch.has_news(time)) {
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
                let failure = self.autosave.copy(state, self.designed_scene(), &self.document.known());
                failure.into_iter().for_each(|cause| self.notices.error(format!("The autosave failed: {cause}")));
            }
            None => {}
        }
    }

    /// Opens or discards the work that a crash left.
    pub(super) fn recover(&mut self, is_wanted: bool) {
        match (&self.orphan, is_wanted) {
            (Some(orphan), true) => {
                self.open(Source::Autosave(orphan.copy(), orphan.origin.clone(), orphan.fingerprint))
            }
            _ => {
                self.orphan.take().into_iter().for_each(|orphan| orphan.discard());
                self.orphan = self.autosave.find_orphan();
            }
        }
    }
}
