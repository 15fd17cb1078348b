//! One module for each kind of table, which reads it, writes it and describes it in the JSON Schema.

mod assembly;
mod body;
mod camera;
pub mod contents;
mod field;
mod generator;
mod joint;
pub mod lesson;
mod list;
mod matter;
mod naming;
pub mod root;
pub mod rotation;
pub mod shape;
mod unit;
pub mod world;

pub use contents::Output;
pub use list::List;
pub use shape::{ShapeReader, ShapeWriter};
