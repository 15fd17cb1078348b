//! A scene as plain data. Nothing here reads text or files, or steps a world.

mod edit;
#[cfg(feature = "app")]
mod framing;
mod items;
mod joint;
mod lesson;
pub mod local_origin;
mod provenance;
mod scene;

pub(crate) use edit::{Change, Item};
pub use edit::{Edit, Tag};
pub(crate) use items::kind_of_matter;
pub use items::{Color, SceneBody, SceneField, SceneMatter};
pub use joint::{Binding, Key, Keys, SceneJoint};
pub use lesson::{Lesson, Measure, Variant};
pub(crate) use provenance::{MeshFile, Provenance, ShapeCache, ShapeKey, ShapeSource, SourceText, shape_key};
pub use scene::{Group, Scene, View};
