//! The engine, in metres, kilograms, seconds and radians.
//!
//! Start at [`World`].

mod body;
pub(crate) mod collision;
pub(crate) mod constraint;
mod dynamics;
pub(crate) mod error;
mod fields;
mod geometry;
mod island;
pub(crate) mod liquid;
pub(crate) mod math;
pub(crate) mod matter;
pub(crate) mod memory;
mod parallel;
pub(crate) mod proxies;
mod settings;
pub(crate) mod shape;
mod solver;
mod world;

pub use body::{BodyDef, BodyId, BodyKind, BodyRef, Mass};
pub use constraint::{JointDef, JointId, JointKind, Motor, Spring};
pub use error::Error;
pub use fields::{Attractor, Effect, FieldDef, FieldId, Water, Wind};
pub use glam::{DVec3, Mat3, Quat, Vec3};
pub use island::Treatment;
pub use liquid::{Liquid, LiquidStats, Tap};
pub use math::Pose;
pub use matter::{
    Balloon, Cloth, Emitter, MatterDef, MatterId, MatterPoint, MatterState, Particles, Pin, SoftBody, Substance,
};
pub(crate) use matter::{Figure, Form};
pub(crate) use settings::choice;
pub use settings::{
    Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Settings, Solver, StepOrder,
};
pub use shape::{Compound, Hull, Mesh, Part, Shape};
pub use world::{
    Contact, ContactEvent, ContactPoint, Hand, JointRef, LossCause, LostBody, MatterRef, RayHit, Stats, SweptPath,
    TreeBox, World,
};
