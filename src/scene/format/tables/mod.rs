//! The kinds of table. Each module reads its own, writes them and describes them in the JSON Schema.

mod assembly;
mod body;
pub mod contents;
mod field;
mod generator;
pub mod instruments;
mod joint;
mod list;
mod matter;
mod naming;
pub mod root;
pub mod rotation;
pub mod shape;
mod trigger;
mod unit;
pub mod world;

pub use contents::Output;
pub use list::List;
pub use shape::{ShapeReader, ShapeWriter};
