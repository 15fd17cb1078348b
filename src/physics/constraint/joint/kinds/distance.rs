//! The distance joint. It locks nothing: equal limits make it a rod, one limit a rope, and a spring a spring.
//!
//! ```text
//! free     the length |d|         its rate is u · e        J = [−e, −r₁ × e, e, r₂ × e],  with e = d / |d|
//! ```

use super::Axes;
use crate::physics::constraint::joint::axis::Axis;

pub(super) const DISTANCE: Axes = Axes::new(&[Axis::Length], 0);
