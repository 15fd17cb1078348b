//! A scene as plain data. Nothing here reads text or files, or steps a world.

mod color;
mod edit;
mod experiment;
mod formula;
#[cfg(feature = "app")]
mod framing;
mod instruments;
mod items;
mod joint;
mod keys;
mod lesson;
pub mod local_origin;
mod material;
mod pattern;
mod probe;
mod provenance;
mod rig;
mod scene;
mod slider;
mod trigger;

pub use color::Color;
pub(crate) use edit::{Change, Item};
pub use edit::{Edit, Tag};
pub(crate) use formula::Formula;
pub use instruments::{Aid, Finding, Graph, Instruments, Take};
pub(crate) use items::kind_of_matter;
pub use items::{SceneBody, SceneField, SceneMatter};
pub use joint::{Binding, SceneJoint};
pub use keys::{Key, Keys};
pub use lesson::{Lesson, Measure, Variant};
pub use material::{Material, Surroundings};
pub(crate) use pattern::Finish;
pub use pattern::{Along, Pattern};
pub use probe::{Probe, Quantity, Subject};
pub(crate) use provenance::{MeshFile, Provenance, ShapeCache, ShapeKey, ShapeSource, SourceText, shape_key};
pub use scene::{Group, Scene, View};
pub use slider::{Adjustable, Slider};
pub use trigger::{Condition, Reaction, Site, Trigger};
