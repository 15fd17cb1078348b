//! Asking for a path, in the system's dialog and in the window.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, TryRecvError};

use super::Sandbox;
use crate::app::document::{Destination, Prompt, Purpose, Question, Source};

impl Sandbox {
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
        if let Some(Question::Path(Prompt { purpose: Purpose::Export(kind, job), .. })) =
            std::mem::replace(&mut self.document.question, question)
        {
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
            Some((completed, path)) if completed != path && completed.exists() => {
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
        let whole = std::path::absolute(&path).unwrap_or(path.clone());
        match purpose {
            Purpose::Open => self.open(Source::File(path)),
            Purpose::Design | Purpose::DesignInConflict => self.save_design_to(whole, true),
            Purpose::Export(kind, job) => self.document.files.export(kind, Destination::Chosen(whole), job),
        }
    }
}
