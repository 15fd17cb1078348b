//! Saving the design, following changes to its file, and asking before work is lost.

use std::path::{Path, PathBuf};

use super::Sandbox;
use crate::app::document::{Answer, Next, Opened, Origin, Purpose, Question, Source};
use crate::lab::BodyState;
use crate::scene::fingerprint::Fingerprint;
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

    fn designed_scene(&self) -> Scene {
        let mut scene = self.editor.scene(&self.player);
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

    /// Call when something other than the design has been written to `path`.
    pub(super) fn note_export(&mut self, path: &Path) {
        if self.document.origin.is_at(path) {
            self.document.is_behind = false;
            self.document.origin.fingerprint = Fingerprint::of(path);
            self.editor.history.saved = None;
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
    pub(super) fn autosave(&mut self, time: Option<f64>) {
        if !self.is_unsaved() {
            return self.document.autosave.clear();
        }
        let state = self.editor.history.state();
        match self.document.autosave.wait_for(state, self.editor.design.body_count(), time.unwrap_or_default()) {
            Some(seconds) if seconds > 0.0 && time.is_some() => {
                self.host.context.request_repaint_after_secs(seconds as f32)
            }
            Some(_) => {
                let failure = self.document.autosave.copy(state, self.designed_scene(), &self.document.known());
                failure.into_iter().for_each(|cause| self.notices.error(format!("The autosave failed: {cause}")));
            }
            None => {}
        }
    }

    pub(super) fn recover(&mut self, is_wanted: bool) {
        match self.document.recovery.as_ref().filter(|_| is_wanted) {
            Some(work) => self.open(Source::Autosave(work.copy(), work.origin.clone(), work.fingerprint)),
            None => self.document.discard_recovery(),
        }
    }
}
