//! x

mod joint;
mod mouse_joint;
mod row;
mod softness;

pub(crate) use self::joint::{
    Axis, AxisValue, Drive, Joint, JointEdge, JointFrames, JointLayout, Joints, LIMITS, MAX_FREE, MAX_GAUGES, MOTOR,
    SPRING, WORLD, sign_of,
};
pub use self::joint::{JointDef, JointId, JointKind, Motor, Spring};
pub(crate) use self::mouse_joint::MouseSpring;
pub(crate) use self::row::{
    BAUMGARTE, CLOSING_SPEEDS, FRICTION_REACH, MAX_PUSH_SPEED, MIN_BOUNCE_SPEED, Role, Row, Site,
};
pub(crate) use self::softness::Softness;
