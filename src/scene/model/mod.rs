//! A scene as plain data. Nothing here reads text or files, or steps a world.

mod color;
mod edit;
#[cfg(feature = "app")]
mod framing;
mod group;
mod items;
mod joint;
mod keys;
mod lesson;
pub mod local_origin;
mod provenance;
mod scene;

pub use color::Color;
pub(crate) use edit::{Change, Item};
pub use edit::{Edit, Tag};
pub use group::Group;
pub(crate) use items::kind_of_matter;
pub use items::{SceneBody, SceneField, SceneMatter};
pub use joint::SceneJoint;
pub use keys::{Binding, Key, Keys};
pub use lesson::{Lesson, Measure, Variant};
pub(crate) use provenance::{MeshFile, Provenance, ShapeCache, ShapeKey, ShapeSource, SourceText, shape_key};
pub use scene::{Scene, View};
