//! Collision detection between two shapes, A and B. Start at `detector.rs`.
//!
//! Every routine works in A's axes, and is given B's placement there. It reports the points whose separation is at most
//! `margin`: the speculative distance, in metres.

mod box_box;
mod box_round;
mod clip;
mod composite;
mod detector;
mod flat;
mod local_manifold;
mod minkowski;
mod nearest;
mod round;
mod sweep;
#[cfg(test)]
mod tests;
mod triangle_capsule;

pub(crate) use self::composite::{Composite, deepest_manifold};
pub(crate) use self::detector::Detector;
pub(crate) use self::flat::nearest_in_triangle;
pub(crate) use self::local_manifold::{LocalManifold, ManifoldPoint};
pub(crate) use self::minkowski::Hint;
pub(crate) use self::nearest::Nearest;
pub(crate) use self::sweep::Sweep;
