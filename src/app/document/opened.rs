//! Scenes and replays, from wherever they come, made ready to play.

use std::path::{Path, PathBuf};
use std::thread;

use crate::app::AppError;
use crate::app::editor::Design;
use crate::lab::{Replay, Run};
use crate::scene::Scene;
use crate::scene::builtin::Builtin;
use crate::scene::fingerprint::{Fingerprint, is_same_file};

const BLANK: &str = r#"version = 1

[camera]
position = [0, 4, 9]
target = [0, 1, 0]

[[body]]
name = "floor"
kind = "static"
shape = { type = "box", size = [200, 2, 200] }
position = [0, -1, 0]
"#;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Blank,
    /// A copy of unsaved work, the file that it belongs in, and the version of that file that it began from.
    Autosave(PathBuf, Option<PathBuf>, Option<Fingerprint>),
    Builtin(&'static Builtin),
    File(PathBuf),
    Ask,
}

#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub label: String,
    /// The absolute path of its file, if it has one that a save could replace.
    pub path: Option<PathBuf>,
    /// The absolute path of the replay, if it came from one.
    pub replay: Option<PathBuf>,
    /// The version of the scene's file that was last read or written.
    pub fingerprint: Option<Fingerprint>,
    /// `[world]` keys and the values that they get, whatever the file says.
    pub overrides: Vec<(String, String)>,
}

impl Origin {
    /// `path` may also be that of a replay, or the name of a built-in scene. Call it before reading the file, so that
    /// a change meanwhile is noticed.
    pub fn at(path: &Path) -> Self {
        let label = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = std::path::absolute(path).ok().filter(|_| path.is_file());
        let (path, replay) = if Replay::is_replay(path) { (None, file) } else { (file, None) };
        Self { label, fingerprint: path.as_deref().and_then(Fingerprint::of), path, replay, overrides: Vec::new() }
    }

    pub fn is_at(&self, path: &Path) -> bool {
        self.path.as_ref().is_some_and(|own| is_same_file(own, path))
    }

    /// Whether `path` is its replay, or its scene's file with changes that have not been read. `written` is of what
    /// the window itself last wrote.
    pub fn forbids(&self, path: &Path, written: Option<Fingerprint>) -> bool {
        self.replay.as_ref().is_some_and(|replay| is_same_file(replay, path))
            || self.is_at(path) && Fingerprint::is_news(path, &[self.fingerprint, written])
    }

    fn named(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }
}

pub struct Opened {
    pub origin: Origin,
    pub design: Design,
    pub run: Box<Run>,
    pub warnings: Vec<String>,
    /// What was asked for, unless the window started with it or is reloading it.
    pub source: Option<Source>,
}

impl Opened {
    /// The design is as the file has it, and only the run takes the overrides.
    pub fn new(mut replay: Replay, origin: Origin) -> Result<Self, AppError> {
        let design = Design::new(&replay);
        let warnings = replay.prepare(&origin.overrides)?;
        // One core is left for the window.
        let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 8));
        Ok(Self { run: Box::new(Run::play(&replay, threads)?), design, origin, warnings, source: None })
    }

    pub fn load(source: Source) -> Result<Self, AppError> {
        let (origin, replay) = match &source {
            Source::Builtin(builtin) => (Origin::named(builtin.name), builtin.scene()?.into()),
            Source::File(path) => (Origin::at(path), Replay::open(path)?),
            Source::Autosave(copy, own, fingerprint) => {
                let origin = own.as_deref().map_or(Origin::named("Recovered"), Origin::at);
                (Origin { fingerprint: *fingerprint, ..origin }, Replay::open(copy)?)
            }
            Source::Blank | Source::Ask => (Origin::named("Untitled"), Scene::parse(BLANK, "")?.into()),
        };
        Ok(Self { source: Some(source), ..Self::new(replay, origin)? })
    }
}
