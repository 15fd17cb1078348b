//! The ball joint: two anchors meet, and the body turns freely about them.
//!
//! ```text
//! locked   C = d                  Ċ = u                    J = [−1, [r₁]×, 1, −[r₂]×]
//! free     the twist about x, and the swing away from it
//! ```

use super::Axes;
use crate::physics::constraint::joint::axis::Axis;

/// With no limit, motor or spring, it needs no angles.
pub(super) const PIN: Axes = Axes::new(&[Axis::Offset(0), Axis::Offset(1), Axis::Offset(2)], 3);

/// Its motor and spring act on the twist and the two tilts, and its cone limit on the swing.
pub(super) const BALL: Axes = Axes::new(
    &[Axis::Offset(0), Axis::Offset(1), Axis::Offset(2), Axis::Twist, Axis::Tilt(1), Axis::Tilt(2), Axis::Swing],
    3,
);
