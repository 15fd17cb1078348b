//! Liquid, by weakly compressible smoothed particle hydrodynamics (SPH). All of a world's liquids are solved together.
//!
//! ```text
//! ρᵢ = Σⱼ Wᵢⱼ                  ρ  the density ratio, which is 1 at rest     W  the kernel, with no units
//! Pᵢ = K V cᵢ / ρᵢ²            P  the pressure term, in J                  K  the bulk modulus   V  the volume
//! fᵢ = −Σⱼ (Pᵢ + Pⱼ) ∇Wᵢⱼ      f  the force of pressure                    c  the compression, at most ρ − 1
//! ```
//!
//! Near a wall the pairs are weighted, as `cpu/weight.rs` explains, and among grains as `cpu/pores.rs` does.
//!
//! There are many small explicit substeps of one pass each. For the same work that is far stiffer than iterating
//! (Macklin and others, *Small Steps in Physics Simulation*), and it needs no test of convergence.
//!
//! `plan.rs` chooses a step's numbers, and `cpu/` or a [`device`] carries it out.

pub(crate) mod beds;
pub(crate) mod boundary;
mod brakes;
mod carve;
mod cpu;
mod def;
pub(crate) mod device;
#[cfg(feature = "app")]
pub(crate) mod droplets;
mod film;
mod gap;
mod grid;
mod limits;
mod liquids;
pub(crate) mod particle;
pub(crate) mod plan;
mod sieve;
mod source;
mod step;
mod store;
pub(crate) mod surfaces;
pub(crate) mod tuning;
pub(crate) mod wetting;
mod zone;

pub use self::def::{Liquid, Tap};
pub use self::liquids::LiquidStats;
pub(crate) use self::liquids::Liquids;
