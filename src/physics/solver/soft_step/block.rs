//! The matrix `J M⁻¹ Jᵀ` of each lane's joint, with its locked gauges eliminated.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{End, Motion, push_apart, relative};
use crate::physics::constraint::{Axis, AxisValue, JointFrames, JointLayout, MAX_GAUGES};
use crate::physics::math::{Real, WideVec3, inverse_or_zero, splat};

/// A pivot is at least this share of what it was before elimination. Anything less is rounding.
const LEAST_PIVOT: f32 = 2e-6;

/// A number for each gauge.
pub(super) type Column<S> = [Real<S>; MAX_GAUGES];

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Block<S: Simd> {
    pub values: Column<S>,
    /// The lower triangle, row by row. A locked gauge's diagonal entry is inverted.
    entries: [Real<S>; MAX_GAUGES * (MAX_GAUGES + 1) / 2],
    directions: [WideVec3<S>; MAX_GAUGES],
}

#[inline(always)]
fn at(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

impl<S: Simd> Block<S> {
    /// All that a pin reads.
    pub const PIN_BYTES: usize = std::mem::offset_of!(Self, entries) + 6 * size_of::<Real<S>>();

    pub fn empty(simd: S) -> Self {
        Self { values: [splat(simd, 0.0); _], entries: [splat(simd, 0.0); _], directions: [WideVec3::zero(simd); _] }
    }

    /// How a free gauge answers an impulse on itself or an earlier one, while the locked ones hold.
    #[inline(always)]
    pub fn mobility(&self, row: usize, column: usize) -> Real<S> {
        self.entries[at(row, column)]
    }

    /// The part of a motion, or of a force and torque, that lies along a gauge.
    #[inline(always)]
    pub fn measure(&self, layout: JointLayout, index: usize, motion: &Motion<S>) -> Real<S> {
        match layout.gauges().0[index] {
            Axis::Offset(axis) => motion.linear.component(axis),
            gauge => self.directions[index].dot(if gauge.is_angle() { motion.angular } else { motion.linear }),
        }
    }

    /// The linear and angular impulse that impulses on the gauges add up to.
    #[inline(always)]
    pub fn combine(&self, layout: JointLayout, impulses: &Column<S>) -> Motion<S> {
        let gauges = layout.gauges().0;
        let none = WideVec3::zero(impulses[0].token());
        let mut total = Motion { linear: none, angular: none };
        let pinned = Self::pinned(layout);
        if pinned > 0 {
            total.linear = WideVec3 { x: impulses[0], y: impulses[1], z: impulses[2] };
        }
        for index in pinned..gauges.len() {
            let part = if gauges[index].is_angle() { &mut total.angular } else { &mut total.linear };
            *part = part.plus(self.directions[index], impulses[index]);
        }
        total
    }

    /// How many gauges lie along the world's axes. Those need no direction.
    #[inline(always)]
    fn pinned(layout: JointLayout) -> usize {
        if layout.gauges().0[0] == Axis::Offset(0) { 3 } else { 0 }
    }

    #[inline(always)]
    pub fn aim(&mut self, layout: JointLayout, stance: &JointFrames<S>, ends: &[End<S>; 2]) {
        let gauges = layout.gauges().0;
        let none = WideVec3::zero(stance.gap.x.token());
        if Self::pinned(layout) > 0 {
            self.values[..3].copy_from_slice(&[stance.gap.x, stance.gap.y, stance.gap.z]);
            let point = ends[0].point_mobility().plus(&ends[1].point_mobility());
            self.entries[..6].copy_from_slice(&[point.xx, point.xy, point.yy, point.xz, point.yz, point.zz]);
        }
        let angles = stance.angles();
        for row in Self::pinned(layout)..gauges.len() {
            let AxisValue { value, direction } =
                if gauges[row].is_angle() { angles.read(gauges[row]) } else { stance.read(gauges[row]) };
            (self.values[row], self.directions[row]) = (value, direction);
            let response = if gauges[row].is_angle() {
                let first = ends[0].inverse_inertia.times(direction);
                let second = ends[1].inverse_inertia.times(direction);
                Motion { linear: first.cross(ends[0].arm).plus_cross(second, ends[1].arm), angular: first + second }
            } else {
                let mut motions = [Motion { linear: none, angular: none }; 2];
                push_apart(ends, &mut motions, direction, none);
                relative(ends, &motions)
            };
            for column in 0..=row {
                self.entries[at(row, column)] = self.measure(layout, column, &response);
            }
        }
        self.eliminate(layout);
    }

    #[inline(always)]
    fn eliminate(&mut self, layout: JointLayout) {
        let (gauges, locked) = layout.gauges();
        for row in 0..gauges.len() {
            let least = self.entries[at(row, row)] * LEAST_PIVOT;
            for pivot in 0..row.min(locked) {
                let share = -self.entries[at(row, pivot)] * self.entries[at(pivot, pivot)];
                for column in pivot + 1..row + 1 {
                    self.entries[at(row, column)] =
                        share.mul_add(self.entries[at(column, pivot)], self.entries[at(row, column)]);
                }
            }
            let pivot = self.entries[at(row, row)].max(least);
            self.entries[at(row, row)] = if row < locked { inverse_or_zero::<S>(pivot) } else { pivot };
        }
    }

    /// Turns the changes of rate wanted of the locked gauges into their impulses.
    #[inline(always)]
    pub fn solve_locked(&self, layout: JointLayout, column: &mut Column<S>) {
        let locked = layout.gauges().1;
        for pivot in 0..locked {
            let share = -column[pivot] * self.entries[at(pivot, pivot)];
            for row in pivot + 1..locked {
                column[row] = share.mul_add(self.entries[at(row, pivot)], column[row]);
            }
        }
        self.substitute_back(locked, locked, column);
    }

    /// Given impulses on the free gauges alone, fills in those that keep the locked gauges still.
    #[inline(always)]
    pub fn add_reactions(&self, layout: JointLayout, column: &mut Column<S>) {
        self.substitute_back(layout.gauges().1, layout.gauges().0.len(), column);
    }

    #[inline(always)]
    fn substitute_back(&self, locked: usize, rows: usize, column: &mut Column<S>) {
        for pivot in (0..locked).rev() {
            for row in pivot + 1..rows {
                column[pivot] = (-self.entries[at(row, pivot)]).mul_add(column[row], column[pivot]);
            }
            column[pivot] *= self.entries[at(pivot, pivot)];
        }
    }
}
