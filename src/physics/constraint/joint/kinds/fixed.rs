//! The fixed joint, or weld: the two frames coincide.
//!
//! ```text
//! locked   C = d                  Ċ = u                    J = [−1, [r₁]×, 1, −[r₂]×]
//!          C = tilts and twist    Ċ = w                    J = [0, −1, 0, 1]
//! ```

use super::Axes;
use crate::physics::constraint::joint::axis::Axis;

pub(super) const FIXED: Axes =
    Axes::new(&[Axis::Offset(0), Axis::Offset(1), Axis::Offset(2), Axis::Tilt(1), Axis::Tilt(2), Axis::Twist], 6);
