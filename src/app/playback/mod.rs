//! The window's side of the running lab: snapshots come in, and commands go out.

mod ballistics;
mod player;
mod variants;

pub use ballistics::{Throw, launch_velocity};
pub use player::{Player, stage_of};
pub use variants::Variants;
