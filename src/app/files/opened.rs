//! Scenes and replays, from wherever they come, made ready to play.

use std::path::{Path, PathBuf};
use std::thread;

use crate::app::AppError;
use crate::app::desk::Fingerprint;
use crate::app::editor::Design;
use crate::lab::{Replay, Run};
use crate::scene::Scene;
use crate::scene::builtin::Builtin;

/// What a new scene starts as.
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
pub(in crate::app) enum Source {
    Blank,
    /// A copy of unsaved work, and the file that it belongs in.
    Autosave(PathBuf, Option<PathBuf>),
    Builtin(&'static Builtin),
    File(PathBuf),
    /// The system's file dialog.
    Ask,
}

/// Where a scene came from.
#[derive(Clone, Debug, Default)]
pub(in crate::app) struct Origin {
    /// What to call it if it has no name.
    pub label: String,
    /// The absolute path of its file, if it has one that a save could replace.
    pub path: Option<PathBuf>,
    /// Of that file, when it was last read or written.
    pub fingerprint: Option<Fingerprint>,
    /// `[world]` keys and the values that they get, whatever the file says.
    pub overrides: Vec<(String, String)>,
}

impl Origin {
    /// `path` may also be that of a replay, or the name of a built-in scene.
    pub fn at(path: &Path) -> Self {
        let is_scene = path.is_file() && !Replay::is_replay(path);
        let label = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let path = std::path::absolute(path).ok().filter(|_| is_scene);
        Self { label, fingerprint: path.as_deref().and_then(Fingerprint::of), path, overrides: Vec::new() }
    }

    fn named(label: &str) -> Self {
        Self { label: label.to_owned(), ..Self::default() }
    }
}

/// A scene or a replay, ready to play.
pub(in crate::app) struct Opened {
    pub origin: Origin,
    pub design: Design,
    pub run: Box<Run>,
    /// What was asked for, unless the window started with it or is reloading it.
    pub source: Option<Source>,
}

impl Opened {
    pub fn new(replay: &Replay, origin: Origin) -> Result<Self, AppError> {
        // One core is left for the window.
        let threads = thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).clamp(1, 8));
        Ok(Self { run: Box::new(Run::play(replay, threads)?), design: Design::new(replay), origin, source: None })
    }

    pub(super) fn load(source: Source) -> Result<Self, AppError> {
        // The fingerprint comes first, so that a change while the file is being read is noticed.
        let (origin, replay) = match &source {
            Source::Builtin(builtin) => (Origin::named(builtin.name), builtin.scene()?.into()),
            Source::File(path) => (Origin::at(path), Replay::open(path)?),
            Source::Autosave(copy, own) => {
                (own.as_deref().map_or(Origin::named("Recovered"), Origin::at), Replay::open(copy)?)
            }
            Source::Blank | Source::Ask => (Origin::named("Untitled"), Scene::parse(BLANK, "")?.into()),
        };
        Ok(Self { source: Some(source), ..Self::new(&replay, origin)? })
    }

    pub(super) fn reload(path: &Path, origin: Origin) -> Result<Self, AppError> {
        let mut replay = Replay::open(path)?;
        origin.overrides.iter().try_for_each(|(key, value)| replay.set(key, value))?;
        Self::new(&replay, origin)
    }
}
