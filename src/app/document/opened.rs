//! Scenes, replays and meshes, from wherever they come, made ready to play.

use std::path::{Path, PathBuf};
use std::thread;

use glam::{DVec3, Vec3};

use crate::app::AppError;
use crate::app::editor::Design;
use crate::lab::{Replay, Run};
use crate::physics::Shape;
use crate::platform::files;
use crate::scene::builtin::Builtin;
use crate::scene::fingerprint::{Fingerprint, is_same_file};
use crate::scene::{Scene, SceneBody, import, link};

const BLANK: &str = r#"version = 2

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
    /// Or a link.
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
    /// The fragment of a link that opens it again, or nothing.
    pub fragment: String,
    /// `[world]` keys and the values that they get, whatever the file says.
    pub overrides: Vec<(String, String)>,
}

impl Origin {
    /// `path` may also be that of a replay, the name of a built-in scene, or a link. Call it before reading the file,
    /// so that a change meanwhile is noticed.
    pub fn at(path: &Path) -> Self {
        if let Some(text) = path.to_str().filter(|text| link::is_link(text)) {
            return Self { fragment: link::fragment(text), ..Self::named("Shared scene") };
        }
        let label = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let file = files::absolute(path).ok().filter(|_| files::is_file(path));
        let (path, replay) = if Replay::is_replay(path) { (None, file) } else { (file, None) };
        Self { label, fingerprint: path.as_deref().and_then(Fingerprint::of), path, replay, ..Self::default() }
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
            Source::Builtin(builtin) => {
                (Origin { fragment: link::to_builtin(builtin), ..Origin::named(builtin.name) }, builtin.scene()?.into())
            }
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

/// Files come in any unit. A model keeps its size only if its longest side is in this range, as a share of the
/// camera's distance to its target, and is otherwise given the share below.
const KEPT_SIZES: std::ops::RangeInclusive<f32> = 0.05..=0.4;
const FITTED_SIZE: f32 = 0.16;

/// A mesh file, as a body to drop into the running scene.
pub struct Model {
    body: SceneBody,
    pub message: String,
    /// What of its paint could not be read.
    pub warnings: Vec<String>,
}

impl Model {
    /// Gives `body` the shape in a file, which is slow if that is large. `focus` is the camera's distance to its target.
    pub fn load(path: &Path, focus: f32, mut body: SceneBody) -> Result<Self, AppError> {
        let (mesh, warnings) = import::load_mesh_with_notices(path)?;
        let triangles = mesh.triangles().len();
        let [low, high] = Shape::Mesh(mesh.clone()).local_bounds();
        let given = (high - low).max_element();
        let size = if KEPT_SIZES.contains(&(given / focus)) { given } else { FITTED_SIZE * focus };
        let mesh = import::fitted(&mesh, size).map_err(|cause| AppError::Model { path: path.to_owned(), cause })?;
        // The mesh keeps its convex parts once they are found, so the simulation need not stop to find them.
        mesh.solid();
        body.color.take_if(|_| mesh.paint().is_some());
        body.def.shape = Shape::Mesh(mesh);

        let name = path.file_stem().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
        let scaled = if size == given { String::new() } else { format!(", scaled from {given:.3} m to suit the view") };
        let message = format!("Added {name}: {triangles} triangles, {size:.2} m long{scaled}");
        Ok(Self { body: SceneBody { name, ..body }, message, warnings })
    }

    /// Puts it a little above a surface, and clear of it.
    pub fn placed(mut self, (point, normal): (DVec3, Vec3)) -> SceneBody {
        let radius = self.body.def.shape.local_bounds()[1].length();
        self.body.def.position = point + (radius * (normal + 0.3 * Vec3::Y)).as_dvec3();
        self.body
    }
}
