//! Asking for a path.
//!
//! The window's own prompt is up for as long as the system's dialog is. So nothing changes behind that dialog, and
//! if it never appears the path can be typed.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};

use super::{Question, Sandbox};
use crate::app::desktop::FileRequest;
use crate::app::exports::{Job, Product};
use crate::app::files::{Destination, Source};
use crate::lab::Replay;

const OPENABLE: &[&str] = &["toml", Replay::EXTENSION, "obj", "stl", "gltf", "glb", "OBJ", "STL"];

pub(in crate::app) struct Prompt {
    pub purpose: Purpose,
    pub typed: String,
    /// The system's dialog, while it is open.
    dialog: Option<Receiver<Option<PathBuf>>>,
    /// A dialog that appears takes the keyboard. Nothing else tells one that was cancelled from one that failed.
    pub has_lost_focus: bool,
}

pub(in crate::app) enum Purpose {
    Open,
    Design,
    /// For a design whose own file another program has changed.
    DesignInConflict,
    Export(Product, Job),
}

impl Prompt {
    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    /// `~` is the user's folder, and a file to save with no extension gets its kind's.
    pub fn completed(&self, path: &Path) -> PathBuf {
        let path = path
            .strip_prefix("~")
            .ok()
            .zip(std::env::home_dir())
            .map_or(path.to_owned(), |(rest, home)| home.join(rest));
        let extension = self.purpose.extension().filter(|_| path.extension().is_none() && !path.is_dir());
        extension.map_or(path.clone(), |extension| path.with_extension(extension))
    }
}

impl Purpose {
    /// Of the file to save, if that is what it is.
    pub fn extension(&self) -> Option<&'static str> {
        match self {
            Self::Open => None,
            Self::Design | Self::DesignInConflict => Some("toml"),
            Self::Export(product, _) => Some(product.extension()),
        }
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open a scene, a replay or a mesh",
            Self::Design => "Save the scene",
            Self::DesignInConflict => "The file has changed",
            Self::Export(..) => "Save",
        }
    }
}

impl Sandbox {
    pub(super) fn ask_for_path(&mut self, purpose: Purpose, suggestion: Option<PathBuf>) {
        let typed = suggestion.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        let (kind, extensions) = match purpose.extension() {
            Some(extension) => (extension, vec![extension]),
            None => ("Scenes, replays and meshes", OPENABLE.to_vec()),
        };
        let wants_dialog = match purpose {
            Purpose::Open => true,
            Purpose::DesignInConflict => false,
            Purpose::Design | Purpose::Export(..) => self.files.exports.is_none(),
        };
        let dialog = self.desktop.file_dialog.as_ref().filter(|_| wants_dialog);
        let dialog = dialog.map(|show| show(FileRequest { title: purpose.title(), kind, extensions, suggestion }));
        self.ask(Some(Question::Path(Prompt { purpose, typed, dialog, has_lost_focus: false })));
    }

    /// Replaces any question. An export that was waiting for its path is saved under a new name, and not lost.
    pub(super) fn ask(&mut self, question: Option<Question>) {
        if question.is_some() {
            self.end_drag();
            self.context.request_repaint();
        }
        if let Some(Question::Path(Prompt { purpose: Purpose::Export(product, job), .. })) =
            std::mem::replace(&mut self.question, question)
        {
            self.files.save(product, Destination::Fresh, job);
        }
    }

    /// Acts on the system's dialog, once that has ended.
    pub(super) fn follow_dialog(&mut self) {
        let Some(Question::Path(prompt)) = &mut self.question else { return };
        let chosen = match prompt.dialog.as_ref().map(Receiver::try_recv) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(answer) => answer.ok().flatten(),
        };
        prompt.dialog = None;
        self.context.request_repaint();
        match chosen.map(|path| (prompt.completed(&path), path)) {
            // The dialog has asked about replacing only the name that it was given.
            Some((completed, path)) if completed != path && completed.exists() => {
                prompt.typed = completed.display().to_string()
            }
            Some((completed, _)) => {
                if let Some(Question::Path(prompt)) = self.question.take() {
                    self.use_path(prompt.purpose, completed);
                }
            }
            None if prompt.has_lost_focus => {
                if prompt.purpose.extension().is_some() {
                    self.notices.news("No file was chosen, so nothing was saved".to_owned(), self.time);
                }
                self.question = None;
                self.abandon_save();
            }
            None if matches!(prompt.purpose, Purpose::Export(..)) => self.ask(None),
            None => {}
        }
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        let whole = std::path::absolute(&path).unwrap_or(path.clone());
        match purpose {
            Purpose::Open => self.open(Source::File(path)),
            Purpose::Design | Purpose::DesignInConflict => self.keep_in(whole, true),
            Purpose::Export(product, job) => self.files.save(product, Destination::Chosen(whole), job),
        }
    }
}
