//! Contacts and joints as equations, in the one form that every solver reads.
//!
//! A constraint is a few scalar functions `C(x)` of two bodies' poses. Each becomes a [`Row`], with the Jacobian `J`
//! for which `Ċ = J v`. `contact` and `joint` build the rows, and a solver only decides how their impulses are found.

mod contact;
mod joint;
mod mouse_joint;
mod point_friction;
mod restitution;
mod row;
mod softness;
mod surface;

pub(crate) use self::contact::{ContactConstraint, MAX_PUSH_SPEED};
pub(crate) use self::joint::{
    Axes, Axis, AxisValue, CLOSING_SPEEDS, Drive, DrivePart, Joint, JointConstraint, JointEdge, JointFrames,
    JointLayout, Joints, MAX_AXES, MAX_FREE_AXES, MAX_JOINT_ROWS, Side, Transmission, WORLD,
};
pub use self::joint::{JointDef, JointId, JointKind, Motor, Spring};
pub(crate) use self::mouse_joint::{MouseJoint, MouseSpring};
pub(crate) use self::point_friction::{LEAST_SPREAD, MAX_CONTACT_ROWS, share_friction, twisting_torque};
pub(crate) use self::restitution::parting_speed;
pub(crate) use self::row::{BAUMGARTE, BodyPair, Role, Row, jacobian};
pub(crate) use self::softness::Softness;
pub(crate) use self::surface::{Stiction, surface_slip};
