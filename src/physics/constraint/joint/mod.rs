//! x

mod axis;
mod def;
mod drive;
mod state;
mod store;

pub(crate) use self::axis::{Axis, AxisValue, JointFrames, JointLayout, MAX_FREE, MAX_GAUGES};
pub use self::def::{JointDef, JointKind, Motor, Spring};
pub(crate) use self::drive::{Drive, LIMITS, MOTOR, SPRING, sign_of};
pub(crate) use self::state::Joint;
pub use self::store::JointId;
pub(crate) use self::store::{JointEdge, Joints, WORLD};
