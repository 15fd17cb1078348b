//! The universal joint: two anchors meet, and the base's x axis stays square to the body's y.
//!
//! ```text
//! locked   C = d                  Ċ = u                    J = [−1, [r₁]×, 1, −[r₂]×]
//!          C = x · y′             Ċ = w · (y′ × x)         J = [0, −y′ × x, 0, y′ × x]
//! ```

use super::Axes;
use crate::physics::constraint::joint::axis::Axis;

pub(super) const UNIVERSAL: Axes = Axes::new(&[Axis::Offset(0), Axis::Offset(1), Axis::Offset(2), Axis::Square], 4);
