//! The engine, in metres, kilograms, seconds and radians.
//!
//! Start at [`World`].

mod bit_set;
mod bodies;
mod body;
mod body_def;
mod broad_phase;
mod bvh;
mod ccd;
mod choices;
mod collide;
mod colouring;
mod contacts;
pub(crate) mod crowding;
mod deformable;
pub(crate) mod error;
mod fields;
pub(crate) mod fluid;
mod impacts;
mod joints;
mod lanes;
pub(crate) mod math;
mod matter;
mod parallel;
pub(crate) mod particles;
mod path;
mod plan;
mod pose;
pub(crate) mod prefetch;
mod settings;
pub(crate) mod shape;
mod shuffle;
mod sleep;
mod slots;
pub(crate) mod solver;
mod spin;
mod triage;
pub(crate) mod tuning;
mod wide;
mod world;

pub use bodies::BodyId;
pub use body_def::{BodyDef, BodyKind, Mass};
pub use choices::{Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Solver, StepOrder};
pub use deformable::{Balloon, Cloth, Emitter, Particles, SoftBody};
pub use error::{Error, LossCause};
pub use fields::{Attractor, Effect, FieldDef, FieldId, Water, Wind};
pub use fluid::{Liquid, LiquidStats, Tap};
pub use glam::{DVec3, Mat3, Quat, Vec3};
pub use joints::{JointDef, JointId, JointKind, Motor, Spring};
pub use matter::{MatterDef, Substance};
#[cfg(feature = "app")]
pub(crate) use particles::{Figure, Form};
pub use particles::{MatterId, MatterPoint, MatterState, Pin};
pub use pose::Pose;
pub use settings::Settings;
pub use shape::{Compound, Hull, Mesh, Part, Shape};
pub use triage::Treatment;
pub use world::{
    BodyRef, Contact, ContactEvent, ContactPoint, Hand, JointRef, LostBody, MatterRef, RayHit, Stats, SweptPath,
    TreeBox, World,
};
