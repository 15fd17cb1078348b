//! The end of the window, however it comes: finishing what was being written, and what was promised.

use std::path::PathBuf;
use std::time::Duration;

use super::Sandbox;
use crate::app::AppError;
use crate::app::document::{Destination, ExportKind, Outcome, diversion_message};

/// Short beside any step that is worth waiting for.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

impl Sandbox {
    /// Unless the user has chosen to quit and all is saved, unsaved work is left for the next window to offer.
    pub fn close(&mut self, tell: &dyn Fn(&str)) -> Result<(), AppError> {
        let (_, failures) = self.finish_outputs(tell);
        if failures.is_empty() { Ok(()) } else { Err(AppError::Unsaved(failures.join("\n"))) }
    }

    /// Saves the scene after a failure, and adds to the error where it went.
    pub fn rescue(&mut self, cause: AppError, tell: &dyn Fn(&str)) -> AppError {
        let fresh_file =
            || Some(tempfile::Builder::new().prefix("topple-").suffix(".toml").tempfile().ok()?.path().to_owned());
        self.document.state_path = self.document.state_path.take().or_else(fresh_file);
        let (saved, failures) = self.finish_outputs(tell);
        failures.iter().for_each(|failure| tell(failure));
        match saved {
            Some(path) => AppError::Rescued { cause: Box::new(cause), path },
            None => cause,
        }
    }

    /// Returns where the state went, and what failed.
    fn finish_outputs(&mut self, tell: &dyn Fn(&str)) -> (Option<PathBuf>, Vec<String>) {
        // These outputs are of the world after every action that was given, so here the window does wait.
        self.end_drag();
        while self.catch_up() {
            std::thread::sleep(POLL_INTERVAL);
        }
        self.ask(None);
        // The state and the replay go before the clip, which is slow to draw.
        self.document.state_path.clone().into_iter().for_each(|path| self.export_to(ExportKind::State, path));
        self.document.replay_path.clone().into_iter().for_each(|path| self.export_to(ExportKind::Replay, path));
        if let Some(clip) = self.clip.take() {
            self.document.files.export(ExportKind::Clip, Destination::Fresh, clip.finish(&self.viewport));
        }
        let has_answered = self.host.wants_to_quit && self.document.state_path.is_none();
        if !has_answered {
            self.autosave(None);
            self.document.autosave.finish();
        }
        self.host.store_preferences();
        self.document.files.finish_writing();

        let mut state = None;
        let mut failures = Vec::new();
        while let Some(outcome) = self.document.files.next_outcome() {
            match outcome {
                Outcome::Exported(ExportKind::State, path) => state = Some(path),
                Outcome::Exported(_, path) if Some(&path) != self.document.replay_path.as_ref() => {
                    tell(&format!("Saved {}", path.display()))
                }
                Outcome::Diverted(kind, paths) => {
                    failures.push(diversion_message(&paths));
                    state = state.or((kind == ExportKind::State).then(|| paths[1].clone()));
                }
                Outcome::DesignSaved(Ok(Some((_, saved)))) => self.editor.history.saved = Some(saved),
                Outcome::DesignSaved(Ok(None)) => {
                    failures.push("not saved: another program has changed the file".to_owned())
                }
                Outcome::DesignSaved(Err(message)) | Outcome::Failed(message) => failures.push(message),
                _ => {}
            }
        }
        if has_answered || self.host.wants_to_quit && state.is_some() || !self.is_unsaved() {
            self.document.autosave.clear();
        }
        (state, failures)
    }
}
