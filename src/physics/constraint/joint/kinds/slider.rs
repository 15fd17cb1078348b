//! The slider, or prismatic joint: the frames stay parallel, and the body moves along their x axis.
//!
//! ```text
//! locked   C = d · y, d · z       Ċ = u · y, u · z         J = [−y, −(r₁ + d) × y, y, r₂ × y], and the same for z
//!          C = tilts and twist    Ċ = w                    J = [0, −1, 0, 1]
//! free     the travel d · x       its rate is u · x        J as for y
//! ```

use super::Axes;
use crate::physics::constraint::joint::axis::Axis;

pub(super) const SLIDER: Axes =
    Axes::new(&[Axis::Slide(1), Axis::Slide(2), Axis::Tilt(1), Axis::Tilt(2), Axis::Twist, Axis::Slide(0)], 5);
