//! Scene files, and the way from them to a running world and back.
//!
//! From the ground up: `model` is the data, `generate`, `assembly` and `import` make bodies and meshes, `format` turns
//! text into a scene and back, `link` packs that text, `load` and `save` add the file system, and `stage` runs a scene.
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

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

pub(crate) mod assembly;
pub mod builtin;
pub(crate) mod error;
#[cfg(feature = "app")]
pub(crate) mod fingerprint;
mod format;
pub(crate) mod generate;
pub mod import;
pub(crate) mod limits;
pub(crate) mod link;
mod load;
mod model;
mod names;
mod overrides;
#[allow(clippy::iter_over_hash_type, reason = "no replay depends on how a file is saved")]
mod save;
mod stage;
pub(crate) mod text;
mod warnings;

pub use error::SceneError;
pub(crate) use format::describe_changes;
pub(crate) use limits::MAX_BODIES;
pub use model::{
    Adjustable, Aid, Along, Binding, Color, Condition, Edit, Finding, Graph, Group, Instruments, Key, Keys, Lesson,
    Material, Measure, Pattern, Probe, Quantity, Reaction, Scene, SceneBody, SceneField, SceneJoint, SceneMatter, Site,
    Slider, Subject, Surroundings, Tag, Take, Trigger, Variant, View,
};
pub(crate) use model::{Change, Finish, Item};
pub(crate) use overrides::{override_variants, set_key};
pub use stage::{Directory, Stage};
#[cfg(feature = "app")]
pub(crate) use {
    format::{angles_of, from_angles},
    model::Formula,
};
