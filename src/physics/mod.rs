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
pub(crate) mod error;
mod fields;
mod impacts;
mod joints;
mod lanes;
pub(crate) mod liquid;
pub(crate) mod math;
pub(crate) mod matter;
mod parallel;
mod path;
mod plan;
mod pose;
pub(crate) mod prefetch;
pub(crate) mod proxies;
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
pub(crate) use choices::choice;
pub use choices::{Ccd, Choice, Clamping, Correction, Detection, LiquidDevice, ManifoldMethod, Solver, StepOrder};
pub use error::Error;
pub use fields::{Attractor, Effect, FieldDef, FieldId, Water, Wind};
pub use glam::{DVec3, Mat3, Quat, Vec3};
pub use joints::{JointDef, JointId, JointKind, Motor, Spring};
pub use liquid::{Liquid, LiquidStats, Tap};
pub use matter::{
    Balloon, Cloth, Emitter, MatterDef, MatterId, MatterPoint, MatterState, Particles, Pin, SoftBody, Substance,
};
pub(crate) use matter::{Figure, Form};
pub use pose::Pose;
pub use settings::Settings;
pub use shape::{Compound, Hull, Mesh, Part, Shape};
pub use triage::Treatment;
pub use world::{
    BodyRef, Contact, ContactEvent, ContactPoint, Hand, JointRef, LossCause, LostBody, MatterRef, RayHit, Stats,
    SweptPath, TreeBox, World,
};
