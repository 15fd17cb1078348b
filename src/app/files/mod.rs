//! Opening and saving files, off the window's thread so that it keeps drawing.

mod opened;

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub(super) use self::opened::{Opened, Origin, Source};
use super::AppError;
use super::desk::Fingerprint;
use super::exports::{Job, Product};
use super::model::Model;
use crate::lab::Replay;

use crate::scene::Scene;

const OPENABLE: &[&str] = &["toml", Replay::EXTENSION, "obj", "stl", "gltf", "glb", "OBJ", "STL"];
/// A dialog that ends sooner than this was never shown: no one cancels so fast.
const QUICKEST_CANCEL: Duration = Duration::from_millis(250);

pub(super) enum Outcome {
    Opened(Box<Opened>),
    /// The open file has changed, and this is what it now holds, or what is wrong with that.
    Changed(Origin, Result<Box<Opened>, String>),
    /// The file dialog gave this file for the design or, with none, there is no dialog to ask.
    Named(Option<PathBuf>),
    /// The design, in this state, is in a file or has failed to be.
    Kept(Result<(Origin, u64), String>),
    /// The file dialog gave this file to open.
    Chosen(PathBuf),
    /// The file dialog gave this file to write, or there is no dialog to ask.
    Destination(Product, Option<PathBuf>, Job),
    Imported(Box<Model>),
    Saved(PathBuf),
    Failed(String),
    Cancelled,
    Unchanged,
}

/// Each outcome comes with the number of the opening that it answers, or `None` if it answers none.
type Numbered = (Option<u64>, Outcome);

pub(super) struct Files {
    context: egui::Context,
    reply: Sender<Numbered>,
    outcomes: Receiver<Numbered>,
    /// Only the latest opening counts, so a slow file cannot replace a scene chosen after it.
    openings: u64,
    /// The threads that may still be reading a file.
    loading: Vec<JoinHandle<()>>,
    /// The latest save. Each waits for the one before, so that the newest state wins.
    saving: Option<JoinHandle<()>>,
    /// How many saves of the design have yet to give their outcomes.
    keeping: usize,
    exports: Option<PathBuf>,
}

impl Files {
    pub fn new(context: egui::Context, exports: Option<PathBuf>) -> Self {
        let (reply, outcomes) = mpsc::channel();
        Self { context, reply, outcomes, openings: 0, loading: Vec::new(), saving: None, keeping: 0, exports }
    }

    pub fn open(&mut self, source: Source) {
        if source != Source::Ask {
            self.openings += 1;
            return self
                .loading
                .push(self.spawn(Some(self.openings), || Ok(Outcome::Opened(Box::new(Opened::load(source)?)))));
        }
        let choice = dialog("Open a scene, a replay or a mesh", "Scenes, replays and meshes", OPENABLE).pick_file();
        let instead = "This system has no file dialog. Drop the file on the window, or type its path in the gallery.";
        self.spawn(None, move || Ok(ask(choice, |path| path.map_or(Outcome::Failed(instead.into()), Outcome::Chosen))));
    }

    /// Reads a file again, if what it holds has changed.
    pub fn reload(&mut self, old: Origin) {
        self.loading.push(self.spawn(Some(self.openings), move || {
            let origin = Origin { fingerprint: old.path.as_deref().and_then(Fingerprint::of), ..old.clone() };
            let Some(path) = old.path.filter(|_| origin.fingerprint.is_some() && origin.fingerprint != old.fingerprint)
            else {
                return Ok(Outcome::Unchanged);
            };
            let read = Opened::reload(&path, origin.clone());
            Ok(Outcome::Changed(origin, read.map(Box::new).map_err(|error| error.to_string())))
        }));
    }

    pub fn import(&mut self, load: impl FnOnce() -> Result<Model, AppError> + Send + 'static) {
        self.loading.push(self.spawn(None, || Ok(Outcome::Imported(Box::new(load()?)))));
    }

    pub fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// Into the folder for exports, if there is one, and otherwise wherever the user says.
    pub fn ask_and_save(&mut self, product: Product, job: Job) {
        if self.exports.is_some() {
            return self.save(product, None, job);
        }
        let [stem, extension] = product.file_name();
        let choice = dialog("Save", extension, &[extension]).set_file_name(format!("{stem}.{extension}")).save_file();
        self.spawn(None, move || Ok(ask(choice, |path| Outcome::Destination(product, path, job))));
    }

    /// Asks where the design should go. A folder for exports means that the system's dialogs are not wanted.
    pub fn ask_where(&mut self, suggestion: PathBuf) {
        if self.exports.is_some() {
            _ = self.reply.send((None, Outcome::Named(None)));
            return self.context.request_repaint();
        }
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let choice = dialog("Save the scene", "Scenes", &["toml"])
            .set_directory(suggestion.parent().unwrap_or(&suggestion))
            .set_file_name(name)
            .save_file();
        self.spawn(None, move || Ok(ask(choice, Outcome::Named)));
    }

    /// The one for exports, or else the current one.
    pub fn folder(&self) -> PathBuf {
        let folder = self.exports.as_deref().unwrap_or(Path::new("."));
        std::path::absolute(folder).unwrap_or(folder.to_owned())
    }

    /// With no path, it gets a new name in [`Files::folder`].
    pub fn save(&mut self, product: Product, path: Option<PathBuf>, job: Job) {
        let folder = self.folder();
        self.write(move || {
            let path = path.unwrap_or_else(|| unused_path(&folder, product));
            job(&path).map(|()| Outcome::Saved(path))
        });
    }

    /// Saves the design, which is in `state`.
    pub fn keep(&mut self, scene: Scene, path: PathBuf, state: u64) {
        self.keeping += 1;
        self.write(move || {
            Ok(Outcome::Kept(scene.save(&path).map(|()| (Origin::at(&path), state)).map_err(|error| error.to_string())))
        });
    }

    fn write(&mut self, work: impl FnOnce() -> Result<Outcome, AppError> + Send + 'static) {
        let earlier = self.saving.take();
        self.saving = Some(self.spawn(None, move || {
            earlier.map(JoinHandle::join);
            work()
        }));
    }

    pub fn is_keeping(&self) -> bool {
        self.keeping > 0
    }

    pub fn is_saving(&self) -> bool {
        self.saving.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    pub fn finish_saving(&mut self) {
        self.saving.take().map(JoinHandle::join);
    }

    pub fn next_outcome(&mut self) -> Option<Outcome> {
        self.loading.retain(|thread| !thread.is_finished());
        let is_current = |(number, _): &Numbered| number.is_none_or(|number| number == self.openings);
        let (_, outcome) = self.outcomes.try_iter().find(is_current)?;
        self.keeping -= usize::from(matches!(outcome, Outcome::Kept(_)));
        Some(outcome)
    }

    fn spawn(
        &self,
        number: Option<u64>,
        work: impl FnOnce() -> Result<Outcome, AppError> + Send + 'static,
    ) -> JoinHandle<()> {
        let (reply, context) = (self.reply.clone(), self.context.clone());
        thread::spawn(move || {
            _ = reply.send((number, work().unwrap_or_else(|error| Outcome::Failed(error.to_string()))));
            context.request_repaint();
        })
    }
}

fn dialog(title: &str, kind: &str, extensions: &[&str]) -> rfd::AsyncFileDialog {
    rfd::AsyncFileDialog::new().set_title(title).add_filter(kind, extensions)
}

/// Waits for a dialog, and acts on the path chosen, or on `None` if there is no dialog.
fn ask(choice: impl Future<Output = Option<rfd::FileHandle>>, act: impl FnOnce(Option<PathBuf>) -> Outcome) -> Outcome {
    let start = Instant::now();
    match pollster::block_on(choice) {
        Some(file) => act(Some(file.path().to_owned())),
        None if start.elapsed() < QUICKEST_CANCEL => act(None),
        None => Outcome::Cancelled,
    }
}

fn unused_path(folder: &Path, product: Product) -> PathBuf {
    let [stem, extension] = product.file_name();
    let mut paths = (1..).map(|number| folder.join(format!("{stem}-{number}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
