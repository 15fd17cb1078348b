//! Scene files, and the way from them to a running world and back.
//!
//! ```
//! use topple::scene::Scene;
//!
//! let text = r#"
//!     [[stack]]
//!     count = 3
//!     shape = { type = "box", size = [1, 1, 1] }
//! "#;
//! let scene = Scene::parse(text, "stack.toml")?;
//! assert_eq!(scene.bodies[2].def.position.y, 2.5);
//! # Ok::<(), topple::scene::SceneError>(())
//! ```

pub mod assembly;
pub mod builtin;
mod color;
mod datum;
mod edit;
pub(crate) mod error;
pub(crate) mod file;
#[cfg(feature = "app")]
pub(crate) mod fingerprint;
mod format;
#[cfg(feature = "app")]
mod framing;
pub(crate) mod generate;
mod group;
pub mod import;
mod joint;
mod keys;
mod lesson;
pub(crate) mod limits;
mod matter;
mod names;
mod origins;
pub(crate) mod output;
mod save;
mod stage;
mod terrain;
#[cfg(feature = "app")]
mod warnings;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::DVec3;

pub use color::Color;
#[doc(hidden)]
pub use edit::Edit;
pub(crate) use edit::{Change, Item};
pub use error::SceneError;
#[cfg(feature = "app")]
pub(crate) use format::rotation::{angles_of, from_angles};
pub use group::Group;
pub use joint::SceneJoint;
pub use keys::{Binding, Key, Keys};
pub use lesson::{Lesson, Measure, Variant};
pub(crate) use lesson::{describe_changes, override_variants};
pub(crate) use limits::MAX_BODIES;
pub use matter::{SceneField, SceneMatter};
pub use stage::{Directory, Stage, Tag};

use self::format::Parsed;
use self::origins::{Made, Origins, Source};
use crate::physics::{BodyDef, Settings, Shape};

/// No one has typed a longer file, so it is not kept in memory for the sake of its comments.
const MAX_KEPT_TEXT: usize = 16 << 20;

/// What a scene file describes, with its generators expanded.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Its title, which may be empty.
    pub name: String,
    /// A sentence or two about it, which may be empty.
    pub description: String,
    /// The `[world]` table.
    pub settings: Settings,
    /// What the lab runs side by side, or none for one world with `settings`.
    pub variants: Vec<Variant>,
    /// What it teaches, if it is a lesson.
    pub lesson: Option<Lesson>,
    /// Where to look from, or `None` to frame the bodies.
    pub camera: Option<View>,
    /// The bodies, in the file's order.
    pub bodies: Vec<SceneBody>,
    /// The joints, in the file's order.
    pub joints: Vec<SceneJoint>,
    /// Cloth, soft bodies, particles and liquid, in the file's order.
    pub matter: Vec<SceneMatter>,
    /// Force fields and drains, in the file's order.
    pub fields: Vec<SceneField>,
    pub(crate) origins: Arc<Origins>,
}

/// A body with what physics does not need to know about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneBody {
    /// Unique among the bodies of its scene.
    pub name: String,
    /// Its colour, or `None` to leave it to the renderer.
    pub color: Option<Color>,
    /// Whether it is drawn see-through.
    pub glass: bool,
    /// Its physics.
    pub def: BodyDef,
}

impl SceneBody {
    /// A body with no colour of its own.
    pub fn new(name: impl Into<String>, def: BodyDef) -> Self {
        Self { name: name.into(), color: None, glass: false, def }
    }
}

/// Where a camera stands and what it looks at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The eye, in metres.
    pub position: DVec3,
    /// The point in the middle of the picture, in metres.
    pub target: DVec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { position: DVec3::new(8.0, 6.0, 12.0), target: DVec3::new(0.0, 1.0, 0.0), fov: 45.0 }
    }
}

impl Scene {
    /// Loads the file at `path` or, if there is no such file, the built-in scene of that name.
    pub fn load(path: &Path) -> Result<Self, SceneError> {
        let label = path.display().to_string();
        if !path.is_file()
            && let Some(builtin) = builtin::find(&label)
        {
            return builtin.scene();
        }
        Self::parse_in(&file::read_text(path)?, &label, &file::folder_of(path))
    }

    /// Reads a scene from its text. Errors give `file_label` as the file's name, and mesh files are
    /// looked for from the current folder.
    pub fn parse(text: &str, file_label: &str) -> Result<Self, SceneError> {
        Self::parse_in(text, file_label, Path::new(""))
    }

    fn parse_in(text: &str, file_label: &str, folder: &Path) -> Result<Self, SceneError> {
        let mut scene = Self::parse_as_filed(text, file_label, folder)?;
        scene.place_datums();
        Ok(scene)
    }

    fn parse_as_filed(text: &str, file_label: &str, folder: &Path) -> Result<Self, SceneError> {
        file::check_size(text.len() as u64, file_label)?;
        let (has_crlf, text) = (text.contains("\r\n"), file::normalize(text));
        let parsed = format::parse(&text, folder, Made::default());
        let Parsed { mut scene, made, .. } =
            parsed.map_err(|fault| SceneError::at(file_label, &text, fault.span, fault.cause))?;
        if text.len() <= MAX_KEPT_TEXT {
            let folder = folder.join(".").canonicalize().unwrap_or_else(|_| folder.to_owned());
            let text = format!("{text}{}", if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
            Arc::make_mut(&mut scene.origins).source = Some(Source { text, has_crlf, folder, made });
        }
        Ok(scene)
    }

    /// The JSON Schema of scene files, with which editors complete and check them.
    pub fn json_schema() -> String {
        format::json_schema()
    }

    /// The files that its meshes were read from.
    pub fn mesh_files(&self) -> &[PathBuf] {
        &self.origins.files
    }

    /// Those of its bodies, and then those of its soft bodies.
    fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.bodies.iter().map(|body| &body.def.shape).chain(self.matter.iter().filter_map(SceneMatter::shape))
    }

    /// Overrides one `[world]` key, in every variant too. `value` is written as in a file, but a word needs no quotes.
    ///
    /// A variant whose label this would make untrue gets a new one.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), SceneError> {
        override_variants(&mut self.variants, &self.settings, key, value)?;
        set_key(&mut self.settings, key, value)
    }
}

pub(crate) fn set_key(settings: &mut Settings, key: &str, value: &str) -> Result<(), SceneError> {
    *settings = format::override_setting(*settings, key.trim(), value.trim())
        .map_err(|fault| SceneError::new(&format!("{key}={value}"), fault.cause))?;
    Ok(())
}
