//! World axes along or about which a body cannot move.
//!
//! ```text
//! I⁻¹ ← I⁻¹ − (I⁻¹ e)(I⁻¹ e)ᵀ / (eᵀ I⁻¹ e)       for each locked axis e, so that no torque gives a spin about it
//! ```

use glam::{Mat3A, Vec3A};

use super::def::Lock;
use crate::physics::math::{Spatial, outer};

/// A bit for each [`Lock`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Locks(u8);

impl Locks {
    pub const NONE: Self = Self(0);

    pub fn of(locks: &[Lock]) -> Self {
        Self(locks.iter().fold(0, |bits, &lock| bits | 1 << lock as u8))
    }

    /// The locked ones among a motion's six numbers.
    pub fn axes(self) -> impl Iterator<Item = usize> {
        (0..6).filter(move |axis| self.0 >> axis & 1 == 1)
    }

    /// How many of the three turns are locked.
    pub fn turns(self) -> u32 {
        (self.0 >> 3).count_ones()
    }

    /// 1 for each free axis, and 0 for each locked one.
    pub fn freedom(self) -> Spatial {
        let free = |first: usize| Vec3A::from_array([0, 1, 2].map(|axis| f32::from(self.0 >> (first + axis) & 1 == 0)));
        Spatial::new(free(0), free(3))
    }

    #[inline]
    pub fn masked(self, motion: Spatial) -> Spatial {
        motion.zip(self.freedom(), |part, free| part * free + 0.0)
    }

    pub fn constrained(self, inverse_inertia: Mat3A) -> Mat3A {
        let hold = |matrix: Mat3A, axis: usize| {
            let column = matrix.col(axis);
            let share = if column[axis] > 0.0 { column / column[axis] } else { Vec3A::ZERO };
            matrix - outer(column, share)
        };
        self.axes().filter_map(|axis| axis.checked_sub(3)).fold(inverse_inertia, hold)
    }
}
