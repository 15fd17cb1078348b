//! Editing a scene while it runs.
//!
//! The editor keeps the design, and the run has the world that has come of it. An edit changes both: the world by one
//! command, so that it happens in every variant and is rewound and recorded like any other, and then the design.
//! A thing in the world that is not in the design, such as a shot, joins it when it is edited.
//!
//! `editing` sends each edit as a request and takes in the reply. `plan` is what the simulation's thread does between.

mod action;
mod arranging;
mod design;
mod editing;
mod freezing;
mod history;
mod instruments;
mod item;
mod joining;
mod locating;
mod meshing;
mod operations;
mod plan;
mod properties;
mod restart;
mod selection;
mod settings;
mod transform;

pub use action::{Cursor, EditAction};
pub use design::{Design, Suffixes};
pub use editing::{Editor, EndedRun};
pub use history::{Direction, History, Inverse, Items, SLIDE};
pub use item::{has_same_points, local_bounds, shape_name};
pub use joining::{JointEnd, JointPreset, JointRequest};
pub use locating::{handles, is_backdrop, things_in};
use plan::{Commit, Effects, Plan, Planner, Receipt, Reply, apply, commit, merged};
pub use properties::{Material, PropertySheet, Revision, SharedProperties};
pub use selection::Selection;
pub use transform::{
    Motion, bounds_union, compose, relative, round_digits, round_point, round_rotation, scaled, world_bounds,
};
