//! The end of the window, however it comes: finishing what was being written, and what was promised.

use std::path::PathBuf;

use super::Sandbox;
use crate::app::AppError;
use crate::app::exports::Product;
use crate::app::files::{Destination, Outcome, Unkept};

impl Sandbox {
    /// Unless the user has chosen to quit and all is saved, unsaved work is left for the next window to offer.
    pub fn close(&mut self, tell: &dyn Fn(&str)) -> Result<(), AppError> {
        let (_, failures) = self.wind_up(tell);
        if failures.is_empty() { Ok(()) } else { Err(AppError::Unsaved(failures.join("\n"))) }
    }

    /// Saves the scene after a failure, and adds to the error where it went.
    pub fn rescue(&mut self, cause: AppError, tell: &dyn Fn(&str)) -> AppError {
        let fresh_file = || {
            tempfile::Builder::new()
                .prefix("topple-")
                .suffix(".toml")
                .tempfile()
                .ok()
                .map(|file| file.path().to_owned())
        };
        self.save_path = self.save_path.take().or_else(fresh_file);
        let (saved, failures) = self.wind_up(tell);
        failures.iter().for_each(|failure| tell(failure));
        match saved {
            Some(path) => AppError::Rescued { cause: Box::new(cause), path },
            None => cause,
        }
    }

    /// Returns where the state went, and what failed.
    fn wind_up(&mut self, tell: &dyn Fn(&str)) -> (Option<PathBuf>, Vec<String>) {
        self.end_drag();
        self.ask(None);
        // The quick and the precious go first.
        for (product, path) in [(Product::State, self.save_path.clone()), (Product::Replay, self.record_path.clone())] {
            path.into_iter().for_each(|path| self.save_to(product, path));
        }
        if let Some(clip) = self.clip.take() {
            self.files.save(Product::Clip, Destination::Fresh, clip.finish(self.size, self.quality));
        }
        let has_answered = self.wants_to_quit && self.save_path.is_none();
        if !has_answered {
            self.autosave(None);
            _ = self.autosave.finish();
        }
        self.remember();
        self.files.finish_saving();

        let (mut state, mut failures) = (None, Vec::new());
        while let Some(outcome) = self.files.next_outcome() {
            match outcome {
                Outcome::Saved(Product::State, path) => state = Some(path),
                Outcome::Saved(_, path) if Some(&path) != self.record_path.as_ref() => {
                    tell(&format!("Saved {}", path.display()))
                }
                Outcome::Diverted(product, paths) => {
                    failures.push(super::storage::diversion(&paths));
                    state = state.or((product == Product::State).then(|| paths[1].clone()));
                }
                Outcome::Kept(Ok((_, saved))) => self.editor.history.saved = Some(saved),
                Outcome::Kept(Err(Unkept::Changed)) => {
                    failures.push("not saved: another program has changed the file".to_owned())
                }
                Outcome::Kept(Err(Unkept::Failed(message))) | Outcome::Failed(message) => failures.push(message),
                _ => {}
            }
        }
        if has_answered || self.wants_to_quit && state.is_some() || !self.is_unsaved() {
            self.autosave.clear();
        }
        (state, failures)
    }
}
