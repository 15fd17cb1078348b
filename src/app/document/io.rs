//! Opening and saving files, off the window's thread so that it keeps drawing.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::{ExportKind, Job, Model, Opened, Origin, Source};
use crate::app::AppError;
use crate::lab::Replay;
use crate::platform::tasks::{self, Task};
use crate::platform::{files, window};
use crate::scene::fingerprint::{Fingerprint, numbered};
use crate::scene::{Scene, SceneBody, link};

pub enum Outcome {
    Opened(Box<Opened>),
    /// The open file has changed, and this is what it now holds, or what is wrong with that.
    Changed(Origin, Result<Box<Opened>, String>),
    /// The design, in this state, is in a file or has failed to be. With no state, the file had changed and was spared.
    DesignSaved(Result<Option<(Origin, u64)>, String>),
    Imported(Box<Model>),
    Exported(ExportKind, PathBuf),
    /// It is in the second file, because the first holds something that must not be lost.
    Diverted(ExportKind, [PathBuf; 2]),
    Link(String),
    TooBigForLink,
    Failed(String),
    Unchanged,
}

pub enum Destination {
    Fresh,
    Chosen(PathBuf),
    /// A file that the command line named, unless this origin forbids it by now.
    CommandLine(PathBuf, Origin),
}

/// Each outcome comes with the number of the opening that it answers, or `None` if it answers none.
type Numbered = (Option<u64>, Outcome);

pub struct FileJobs {
    context: egui::Context,
    reply: Sender<Numbered>,
    outcomes: Receiver<Numbered>,
    /// Only the latest opening counts, so a slow file cannot replace a scene chosen after it.
    openings: u64,
    loading: Vec<Task<()>>,
    /// The latest save. Each waits for the one before, so that the newest state wins, and is given the fingerprint of
    /// the last scene written.
    writing: Option<Task<Option<Fingerprint>>>,
    /// How many saves of the design have yet to give their outcomes.
    design_saves: usize,
    /// With a folder for exports, the system's dialogs are not wanted for saving.
    pub exports: Option<PathBuf>,
}

impl FileJobs {
    pub fn new(context: egui::Context, exports: Option<PathBuf>) -> Self {
        let (reply, outcomes) = mpsc::channel();
        Self { context, reply, outcomes, openings: 0, loading: Vec::new(), writing: None, design_saves: 0, exports }
    }

    pub fn open(&mut self, source: Source) {
        self.openings += 1;
        self.read(Some(self.openings), || Ok(Outcome::Opened(Box::new(Opened::load(source)?))));
    }

    /// Reads a file again, if what it holds has changed.
    pub fn reload(&mut self, old: Origin) {
        self.read(Some(self.openings), move || {
            let origin = Origin { fingerprint: old.path.as_deref().and_then(Fingerprint::of), ..old.clone() };
            let has_changed = origin.fingerprint.is_some() && origin.fingerprint != old.fingerprint;
            let Some(path) = old.path.filter(|_| has_changed) else { return Ok(Outcome::Unchanged) };
            let read = Replay::open(&path).map_err(AppError::from).and_then(|read| Opened::new(read, origin.clone()));
            Ok(Outcome::Changed(origin, read.map(Box::new).map_err(|error| error.to_string())))
        });
    }

    pub fn import(&mut self, path: PathBuf, focus: f32, body: SceneBody) {
        self.read(None, move || Ok(Outcome::Imported(Box::new(Model::load(&path, focus, body)?))));
    }

    pub fn share(&mut self, scene: Scene) {
        let address = window::page_address();
        self.read(None, move || {
            let text = scene.to_shared_toml().map_err(|cause| AppError::Unsaved(format!("Not shared: {cause}")))?;
            Ok(link::pack(&text).map_or(Outcome::TooBigForLink, |data| Outcome::Link(format!("{address}#{data}"))))
        });
    }

    pub fn is_loading(&self) -> bool {
        !self.loading.is_empty()
    }

    /// The one for exports, or else the current one.
    pub fn folder(&self) -> PathBuf {
        let folder = self.exports.as_deref().unwrap_or(Path::new("."));
        files::absolute(folder).unwrap_or(folder.to_owned())
    }

    pub fn export(&mut self, kind: ExportKind, destination: Destination, job: Job) {
        let plain = self.folder().join(kind.file_name());
        self.write(async move |written| {
            let (path, spared) = match destination {
                Destination::Fresh => (numbered(&plain), None),
                Destination::CommandLine(path, origin) if origin.forbids(&path, *written) => {
                    (numbered(&path), Some(path))
                }
                Destination::CommandLine(path, _) | Destination::Chosen(path) => (path, None),
            };
            job(path.clone()).await?;
            if kind == ExportKind::State {
                *written = Fingerprint::of(&path);
            }
            Ok(match spared {
                Some(spared) => Outcome::Diverted(kind, [spared, path]),
                None => Outcome::Exported(kind, path),
            })
        });
    }

    /// Saves the design, which is in `state`, unless `origin` forbids it.
    pub fn save_design(&mut self, scene: Scene, path: PathBuf, origin: Origin, state: u64) {
        self.design_saves += 1;
        self.write(async move |written| {
            // No watcher sees every change: a network folder reports none.
            let saved = scene.save_unless(&path, &|| origin.forbids(&path, *written));
            let saved = saved.map(|is_saved| is_saved.then(|| (Origin::at(&path), state)));
            saved.iter().flatten().for_each(|(origin, _)| *written = origin.fingerprint);
            Ok(Outcome::DesignSaved(saved.map_err(|error| error.to_string())))
        });
    }

    pub fn is_saving_design(&self) -> bool {
        self.design_saves > 0
    }

    pub fn is_writing(&self) -> bool {
        self.writing.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    pub fn finish_writing(&mut self) {
        self.writing.take().map(Task::join);
    }

    pub fn next_outcome(&mut self) -> Option<Outcome> {
        let is_current = |(number, _): &Numbered| number.is_none_or(|number| number == self.openings);
        let (_, outcome) = self.outcomes.try_iter().find(is_current)?;
        self.design_saves -= usize::from(matches!(outcome, Outcome::DesignSaved(_)));
        Some(outcome)
    }

    pub fn forget_finished(&mut self) {
        self.loading.retain(|thread| !thread.is_finished());
    }

    fn read(&mut self, number: Option<u64>, work: impl FnOnce() -> Result<Outcome, AppError> + Send + 'static) {
        let report = self.reporter(number);
        self.loading.push(Task::spawn(async move || {
            // A page then has a frame to say that it is loading.
            tasks::sleep(Duration::ZERO).await;
            report(work());
        }));
    }

    fn write(
        &mut self,
        work: impl AsyncFnOnce(&mut Option<Fingerprint>) -> Result<Outcome, AppError> + Send + 'static,
    ) {
        let earlier = self.writing.take();
        let report = self.reporter(None);
        self.writing = Some(Task::spawn(async move || {
            let mut written = if let Some(earlier) = earlier { earlier.outcome().await.flatten() } else { None };
            report(work(&mut written).await);
            written
        }));
    }

    fn reporter(&self, number: Option<u64>) -> impl FnOnce(Result<Outcome, AppError>) + use<> {
        let reply = self.reply.clone();
        let context = self.context.clone();
        move |outcome| {
            _ = reply.send((number, outcome.unwrap_or_else(|error| Outcome::Failed(error.to_string()))));
            context.request_repaint();
        }
    }
}

pub fn diversion_message(paths: &[PathBuf; 2]) -> String {
    let [spared, used] = paths.each_ref().map(|path| path.display());
    format!("{spared} is left as it is, since it holds a replay or another program's changes. Saved {used} instead.")
}
