//! The scene file format: `reader` turns text into a scene, and `writer` a scene into text. Both work through `tables`,
//! which knows each kind of table, on top of the TOML helpers in `syntax`. `version` brings older files up to date.

mod reader;
mod syntax;
mod tables;
mod version;
mod writer;

pub use reader::{check, check_start, read, read_sealed};
#[cfg(feature = "app")]
pub use tables::rotation::{angles_of, from_angles};
pub use tables::shape::link;
pub use tables::world::{describe_changes, override_setting};
pub use writer::write;
