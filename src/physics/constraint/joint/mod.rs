//! Joints. Each kind is a list of *axes*: it locks some, and leaves the others free under a *drive*.
//!
//! Solvers know only axes and drives, so a file in `kinds` is a joint under every solver. Gears and pulleys
//! have no axes of their own, and are a `transmission`.

mod axis;
mod def;
mod drive;
mod kinds;
mod meshing;
mod rows;
mod state;
mod store;
mod transmission;

pub(crate) use self::axis::{Axis, AxisValue, JointFrames};
pub use self::def::{JointDef, JointKind, Motor, Spring};
pub(crate) use self::drive::{Drive, DrivePart};
pub(crate) use self::kinds::{Axes, JointLayout, MAX_AXES, MAX_FREE_AXES};
pub(crate) use self::rows::{JointConstraint, MAX_JOINT_ROWS};
pub(crate) use self::state::{CLOSING_SPEEDS, Joint};
pub use self::store::JointId;
pub(crate) use self::store::{JointEdge, Joints, WORLD};
pub(crate) use self::transmission::{Side, Transmission};
