//! The engine, in metres, kilograms, seconds and radians.
//!
//! Start at [`World`]. `docs/architecture.md` is a guide to the code.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

mod body;
pub(crate) mod collision;
pub(crate) mod constraint;
mod deformable;
mod dynamics;
pub(crate) mod error;
mod fields;
pub(crate) mod fluid;
mod fracture;
mod geometry;
mod island;
pub(crate) mod math;
mod matter;
pub(crate) mod memory;
pub(crate) mod parallel;
pub(crate) mod particles;
mod settings;
pub(crate) mod shape;
pub(crate) mod shortfall;
mod solver;
mod world;

pub use body::{BodyDef, BodyId, BodyKind, BodyRef, Fracture, Lock, Mass};
pub use constraint::{JointDef, JointId, JointKind, Motor, Spring};
pub use deformable::{Balloon, Cloth, Emitter, Particles, SoftBody};
pub use error::{Error, LossCause};
#[cfg(feature = "app")]
pub(crate) use fields::AirPocket;
pub use fields::{Attractor, Effect, FieldDef, FieldId, Water, Wind};
pub use fluid::{Liquid, LiquidStats, Tap};
pub use fracture::Blade;
pub use glam::{DVec3, Mat3, Quat, Vec3};
pub use math::Pose;
pub use matter::{MatterDef, Substance};
#[cfg(feature = "app")]
pub(crate) use particles::{Figure, Form};
pub use particles::{MatterId, MatterPoint, MatterState, Pin};
pub(crate) use settings::choice;
pub use settings::{
    Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Settings, Solver, StepOrder,
};
pub use shape::{Compound, Hull, Mesh, Part, Shape};
pub(crate) use shape::{Corner, Paint, Texture};
pub use solver::Treatment;
pub use world::{
    Agent, Contact, ContactEvent, ContactPoint, Cut, Force, FreeBody, Hand, JointRef, LostBody, MatterRef, RayHit,
    Split, Stats, SweptPath, Totals, TreeBox, World,
};
