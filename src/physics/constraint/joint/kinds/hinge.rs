//! The hinge, or revolute joint: two anchors meet, and the frames share their x axis.
//!
//! ```text
//! locked   C = d                  Ċ = u                    J = [−1, [r₁]×, 1, −[r₂]×]
//!          C = tilt about y, z    Ċ = w · y, w · z         J = [0, −y, 0, y], and the same for z
//! free     the twist θ            θ̇ = w · x                J = [0, −x, 0, x]
//! ```

use super::Axes;
use crate::physics::constraint::joint::axis::Axis;

pub(super) const HINGE: Axes =
    Axes::new(&[Axis::Offset(0), Axis::Offset(1), Axis::Offset(2), Axis::Tilt(1), Axis::Tilt(2), Axis::Twist], 5);
