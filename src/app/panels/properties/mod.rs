//! The properties of the selection, with one file for each kind of thing.

mod body;
mod controls;
mod field;
mod joint;
mod matter;
mod panel;
mod shape;
mod traits;

use controls::{FRICTION_TIP, body_field, friction, layers, placement, position};
pub use joint::motor_fields;
pub use panel::{ObjectsView, Properties};
