//! The data that solver threads write at the same time.
//!
//! The plan is what keeps them apart. It lists each constraint once, and no two constraints of one
//! group share a slot other than 0, which is never written. A solver may work on several entries at
//! once only if they are in different batches, or in one group that is not the overflow.

#![expect(unsafe_code, reason = "the graph colouring, not the borrow checker, keeps writers apart")]

use super::Batch;
use crate::physics::island::ConstraintRef;
use crate::physics::math::Spatial;
use crate::physics::parallel::Shared;

/// The manifolds, or the joints.
pub(crate) struct Constraints<'a, T>(Shared<'a, T>);

impl<'a, T> Constraints<'a, T> {
    pub fn new(constraints: &'a mut [T]) -> Self {
        Self(Shared::new(constraints))
    }

    /// The result must be dropped before the constraint is updated.
    #[inline(always)]
    pub fn get(&self, entry: &ConstraintRef) -> &T {
        // SAFETY: only the thread that has this entry writes its constraint, in a later pass.
        unsafe { self.0.get(entry.id as usize) }
    }

    #[inline(always)]
    pub fn address(&self, id: u32) -> *const T {
        self.0.address(id as usize)
    }

    /// For a constraint of the caller's batch, before the batch's first pass.
    pub fn get_by_id(&self, id: u32) -> &T {
        // SAFETY: only this batch's passes write it, and they have not begun.
        unsafe { self.0.get(id as usize) }
    }

    #[inline(always)]
    pub fn update(&self, entry: &ConstraintRef, change: impl FnOnce(&mut T)) {
        // SAFETY: each constraint has one entry, and one thread has that.
        change(unsafe { self.0.get_mut(entry.id as usize) });
    }
}

/// A batch's velocities or displacements, while one group is being solved.
pub(crate) struct Twists<'a>(Shared<'a, Spatial>);

impl<'a> Twists<'a> {
    pub fn new(twists: &'a mut [Spatial], batch: &Batch) -> Self {
        assert_eq!(twists.len(), batch.slot_bodies.len());
        Self(Shared::new(twists))
    }

    /// `slot` must be 0 or come from one of the batch's entries. The result must be dropped before the slot is set.
    #[inline(always)]
    pub fn get(&self, slot: u32) -> &Spatial {
        // SAFETY: the plan keeps an entry's slots within its batch, and no other constraint in the group writes this one.
        unsafe { &*self.0.unchecked(slot as usize) }
    }

    #[inline(always)]
    pub fn set(&self, slot: u32, twist: Spatial) {
        if slot != 0 {
            // SAFETY: as in `get`, and no other constraint in the group uses this slot.
            unsafe { *self.0.unchecked(slot as usize) = twist };
        }
    }
}
