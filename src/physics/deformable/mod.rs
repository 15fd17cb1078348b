//! Cloth, soft bodies, balloons and loose particles, by extended position-based dynamics (XPBD).
//!
//! A constraint `C(x) = 0` with the compliance `α`, the inverse of its stiffness, moves its points by
//!
//! ```text
//! Δx = W ∇Cᵀ λ,   λ = −C / (∇C W ∇Cᵀ + α / h²)     W  the inverse masses   h  the substep   λ  the Lagrange multiplier
//! ```
//!
//! There are many small substeps of one iteration each (Macklin and others, *Small Steps in Physics Simulation*), so
//! `λ` starts from zero in each and is not stored. `step.rs` has the order of a step.

#![expect(clippy::needless_range_loop, reason = "an adaptor that is not inlined loses the instruction set")]

mod balloon;
mod bundle;
mod chains;
mod cloth;
mod colouring;
mod damping;
#[cfg(feature = "app")]
mod figure;
mod forces;
mod grains;
mod loose;
mod model;
mod origins;
mod parting;
mod soft_body;
mod spheres;
mod spray;
mod step;

pub use self::balloon::Balloon;
pub use self::cloth::Cloth;
pub use self::loose::{Emitter, Particles};
pub(crate) use self::model::Model;
pub use self::soft_body::SoftBody;
pub(crate) use self::step::Deformables;
pub(crate) use self::{balloon::BalloonModel, cloth::ClothModel, loose::LooseModel, soft_body::SoftBodyModel};
