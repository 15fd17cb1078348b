//! Saving the design, following changes to its file, and asking: before work is lost, and for a path.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use super::Sandbox;
use crate::app::document::{Answer, Destination, Next, Opened, Origin, Prompt, Purpose, Question, Source};
use crate::lab::BodyState;
use crate::platform::files;
use crate::scene::{Scene, View};

impl Sandbox {
    pub fn is_unsaved(&self) -> bool {
        self.document.is_unsaved(&self.editor.history)
    }

    pub fn title(&self) -> String {
        self.document.title(&self.editor.design)
    }

    /// Does it now or, if that would lose work, asks.
    pub(super) fn leave_for(&mut self, next: Next) {
        let is_saved_anyway = matches!(next, Next::Quit) && self.document.state_path.is_some();
        // A save that is under way may fail, and when it ends it names the file of whatever scene is open.
        if self.document.files.is_saving_design() {
            self.document.after_save = Some(next);
        } else if self.is_unsaved() && !is_saved_anyway {
            self.ask(Some(Question::Unsaved(next)));
        } else {
            self.go_on(next);
        }
    }

    fn go_on(&mut self, next: Next) {
        match next {
            Next::Quit => self.host.wants_to_quit = true,
            Next::Play(opened) => self.play(*opened),
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        match (self.document.question.take(), answer) {
            (Some(Question::Unsaved(next)), Answer::Save) => {
                self.document.after_save = Some(next);
                self.save_design(false);
            }
            (Some(Question::Unsaved(next)), Answer::Discard) => self.go_on(next),
            (Some(Question::Changed(opened)), Answer::Discard) => self.reload(*opened),
            (Some(Question::Changed(_)), Answer::Save) => self.document.is_behind = false,
            (Some(Question::Path(prompt)), Answer::Save) => {
                let path = prompt.completed(Path::new(prompt.typed.trim()));
                self.use_path(prompt.purpose, path);
            }
            _ => self.document.after_save = None,
        }
    }

    /// Saves the design to its file or, if `asks` or it has none, to one that the user names.
    pub(super) fn save_design(&mut self, asks: bool) {
        match self.document.origin.path.clone() {
            Some(path) if !asks => self.save_design_to(path, false),
            _ => self.ask_for_design_path(Purpose::Design),
        }
    }

    pub(super) fn ask_for_design_path(&mut self, purpose: Purpose) {
        self.ask_for_path(purpose, Some(self.document.suggested_path(&self.editor.design)));
    }

    /// `is_confirmed` is whether the user has just agreed to replace whatever is there.
    pub(super) fn save_design_to(&mut self, path: PathBuf, is_confirmed: bool) {
        let scene = self.designed_scene();
        self.editor.design_mut().blank.camera = scene.camera;
        self.document.view = self.viewport.orbit.view();
        self.editor.keep_variants(&self.player);
        let known = if is_confirmed { Origin::default() } else { self.document.known() };
        self.document.files.save_design(scene, path, known, self.editor.history.state());
    }

    pub(super) fn designed_scene(&self) -> Scene {
        let mut scene = self.editor.scene(&self.player);
        scene.instruments.show = self.viewport.aids.shown();
        let view = self.viewport.orbit.view();
        if view != self.document.view {
            let rounded = |point: glam::DVec3| (point * 1e4).round() / 1e4 + 0.0;
            scene.camera = Some(View { position: rounded(view.position), target: rounded(view.target), ..view });
            // The camera may have followed the run away from where the design starts.
            let snapshot = &self.player.snapshot;
            let place = |body: &BodyState| Some((snapshot.directory.name(body.tag?)?, body.pose(1.0).position));
            scene.keep_in_view(snapshot.bodies.iter().filter_map(place));
        }
        scene
    }

    /// Call when the design, in `state`, has reached a file.
    pub(super) fn note_saved(&mut self, origin: Origin, state: u64) {
        let next = self.document.after_save.take();
        let is_same_file = origin.path == self.document.origin.path;
        let origin = Origin { overrides: std::mem::take(&mut self.document.origin.overrides), ..origin };
        self.document.bind(origin, self.document.view, &mut self.host);
        self.editor.history.saved = Some(state);
        match next {
            // What was read from this file is older than what is now in it.
            Some(Next::Play(opened)) if is_same_file && opened.origin.path == self.document.origin.path => {}
            Some(next) => self.leave_for(next),
            None => {}
        }
    }

    /// Call when the file has changed, and has been read again or has failed to be.
    pub(super) fn note_change(&mut self, origin: Origin, read: Result<Box<Opened>, String>) {
        if origin.path != self.document.origin.path || self.document.files.is_saving_design() {
            return;
        }
        self.document.origin.fingerprint = origin.fingerprint;
        self.document.is_behind = true;
        match read {
            Err(message) => self.notices.error(message),
            Ok(opened) if self.is_unsaved() => self.ask(Some(Question::Changed(opened))),
            Ok(opened) => self.reload(*opened),
        }
    }

    /// Plays a new version of the scene, with the camera where it is.
    fn reload(&mut self, opened: Opened) {
        let orbit = self.viewport.orbit;
        self.play(opened);
        self.viewport.orbit = orbit;
        self.document.view = orbit.view();
    }

    /// Copies unsaved work soon after it changes or, with no `time`, now.
    pub fn autosave(&mut self, time: Option<f64>) {
        if let Some(cause) = self.document.autosave.take_fault() {
            self.notices.error(format!(
                "Save the scene to keep it. Its autosave failed: {}",
                cause.trim_start_matches("not saved: ")
            ));
            self.host.context.request_repaint();
        }
        if !self.is_unsaved() {
            return self.document.autosave.clear();
        }
        let state = self.editor.history.state();
        let bodies = self.editor.design.body_count;
        let Some(seconds) = self.document.autosave.wait_for(state, bodies, time.unwrap_or_default()) else { return };
        if seconds > 0.0 && time.is_some() {
            self.host.context.request_repaint_after_secs(seconds as f32);
        } else {
            self.document.autosave.copy(state, self.designed_scene(), &self.document.known(), &self.host.context);
        }
    }

    pub(super) fn ask_for_path(&mut self, purpose: Purpose, suggestion: Option<PathBuf>) {
        let typed = suggestion.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let wants_dialog = match purpose {
            Purpose::Open => true,
            Purpose::DesignInConflict => false,
            Purpose::Design | Purpose::Export(..) => self.document.files.exports.is_none(),
        };
        let dialog = self.host.desktop.file_dialog.as_ref().filter(|_| wants_dialog);
        let dialog = dialog.map(|show| show(purpose.file_request(suggestion)));
        self.ask(Some(Question::Path(Prompt { purpose, typed, dialog, has_lost_focus: false })));
    }

    /// Replaces any question. An export that was waiting for its path is saved under a new name, and not lost.
    pub(super) fn ask(&mut self, question: Option<Question>) {
        if question.is_some() {
            self.end_drag();
            self.host.context.request_repaint();
        }
        let replaced = std::mem::replace(&mut self.document.question, question);
        if let Some(Question::Path(Prompt { purpose: Purpose::Export(kind, job), .. })) = replaced {
            self.document.files.export(kind, Destination::Fresh, job);
        }
    }

    pub(super) fn follow_dialog(&mut self) {
        let Some(Question::Path(prompt)) = &mut self.document.question else { return };
        let chosen = match prompt.dialog.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => answer.ok().flatten(),
        };
        prompt.dialog = None;
        self.host.context.request_repaint();
        match chosen.map(|path| (prompt.completed(&path), path)) {
            // The dialog has asked about replacing only the name that it was given.
            Some((completed, path)) if completed != path && files::exists(&completed) => {
                prompt.typed = completed.display().to_string()
            }
            Some((completed, _)) => {
                if let Some(Question::Path(prompt)) = self.document.question.take() {
                    self.use_path(prompt.purpose, completed);
                }
            }
            None if prompt.has_lost_focus => {
                if prompt.purpose.extension().is_some() {
                    self.notices.inform("No file was chosen, so nothing was saved".to_owned(), self.host.time);
                }
                self.document.question = None;
                self.document.after_save = None;
            }
            None if matches!(prompt.purpose, Purpose::Export(..)) => self.ask(None),
            None => {}
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let whole = files::absolute(&path).unwrap_or(path.clone());
        match purpose {
            Purpose::Open => self.open(Source::File(path)),
            Purpose::Design | Purpose::DesignInConflict => self.save_design_to(whole, true),
            Purpose::Export(kind, job) => self.document.files.export(kind, Destination::Chosen(whole), job),
        }
    }
}
