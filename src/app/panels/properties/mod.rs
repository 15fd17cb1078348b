//! The properties of the selection, with one file for each kind of thing.

mod body;
mod controls;
mod field;
mod joint;
mod matter;
mod panel;
mod shape;
mod traits;

pub use controls::body_field;
use controls::{FRICTION_TIP, friction, layers, placement, position};
pub use joint::motor_fields;
pub use panel::{ObjectsView, Properties};
