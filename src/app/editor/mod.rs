//! Editing a scene while it runs.
//!
//! The editor keeps the design, and the run has the world that has come of it. An edit changes both: the world by one
//! command, so that it happens in every variant and is rewound and recorded like any other, and then the design.
//! A thing in the world that is not in the design, such as a shot, joins it when it is edited.
//!
//! `editing` sends each edit as a request and takes in the reply. `plan` is what the simulation's thread does between.

mod action;
mod arranging;
mod attaching;
mod cogs;
mod copying;
mod design;
mod drives;
mod editing;
mod freezing;
mod history;
mod instruments;
mod item;
mod joining;
mod locating;
mod machine;
mod material;
mod meshing;
mod mount;
mod operations;
mod placing;
mod plan;
mod properties;
mod restart;
mod selection;
mod settings;
mod slicing;
mod transform;

pub use action::{Cursor, EditAction};
pub use attaching::{Attachment, Blueprint};
pub use cogs::Cog;
pub use design::{Design, Suffixes};
pub use drives::reversed;
pub use editing::{Editor, EndedRun};
pub use history::{Direction, History, Inverse, Items, SLIDE};
use instruments::unused;
use item::{Things, bounds};
pub use item::{has_same_points, local_bounds, shape_name};
pub use joining::{JointEnd, JointPreset, JointRequest};
pub use locating::{handles, is_backdrop, things_in};
pub use material::MaterialPreset;
pub use meshing::{BELT_GAP, rim_radius};
use mount::Fitting;
pub use mount::Mount;
use placing::{Mirror, Originals, Placement};
use plan::{Commit, Effects, Plan, Planner, Receipt, Reply, apply, commit, merged};
pub use properties::{PropertySheet, Revision, SharedProperties};
pub use selection::Selection;
pub use transform::{
    Motion, bounds_union, compose, relative, round_digits, round_point, round_rotation, scaled, world_bounds,
};
