//! The matrix `J M⁻¹ Jᵀ` of each lane's joint, with its locked axes eliminated.
//!
//! It is factorised as `L D Lᵀ` through the locked axes. What is left on the free ones is their Schur complement: how
//! they answer an impulse while the locked axes hold.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{WideBody, WideSpatial, apply_impulse, relative};
use crate::physics::constraint::{Axes, Axis, AxisValue, JointFrames, MAX_AXES};
use crate::physics::math::{Extremes, Real, WideVec3, inverse_or_zero};

/// A pivot is at least this share of what it was before elimination. Anything less is rounding.
const LEAST_PIVOT: f32 = 2e-6;

/// A number for each axis.
pub(super) type Column<S> = [Real<S>; MAX_AXES];

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct JointMatrix<S: Simd> {
    pub values: Column<S>,
    /// The lower triangle, row by row. A locked axis's diagonal entry is inverted.
    entries: [Real<S>; MAX_AXES * (MAX_AXES + 1) / 2],
    pub directions: [WideVec3<S>; MAX_AXES],
}

#[inline(always)]
fn at(row: usize, column: usize) -> usize {
    row * (row + 1) / 2 + column
}

impl<S: Simd> JointMatrix<S> {
    /// How a free axis answers an impulse on itself or an earlier one, while the locked ones hold.
    #[inline(always)]
    pub fn inverse_mass(&self, row: usize, column: usize) -> Real<S> {
        self.entries[at(row, column)]
    }

    /// The part of a motion, or of a force and torque, that lies along an axis.
    #[inline(always)]
    pub fn project(&self, axes: Axes, index: usize, motion: &WideSpatial<S>) -> Real<S> {
        match axes.all[index] {
            Axis::Offset(axis) => motion.linear.component(axis),
            axis => self.directions[index].dot(if axis.is_angle() { motion.angular } else { motion.linear }),
        }
    }

    /// The linear and angular impulse that impulses on the axes add up to.
    #[inline(always)]
    pub fn combine(&self, axes: Axes, impulses: &Column<S>) -> WideSpatial<S> {
        let none = WideVec3::zero(impulses[0].token());
        let mut total = WideSpatial { linear: none, angular: none };
        let pinned = Self::pinned(axes);
        if pinned > 0 {
            total.linear = WideVec3 { x: impulses[0], y: impulses[1], z: impulses[2] };
        }
        for index in pinned..axes.all.len() {
            let part = if axes.all[index].is_angle() { &mut total.angular } else { &mut total.linear };
            *part = part.plus(self.directions[index], impulses[index]);
        }
        total
    }

    /// How many axes lie along the world's axes. Those need no direction.
    #[inline(always)]
    fn pinned(axes: Axes) -> usize {
        if axes.all[0] == Axis::Offset(0) { 3 } else { 0 }
    }

    #[inline(always)]
    pub fn linearise(&mut self, axes: Axes, frames: &JointFrames<S>, bodies: &[WideBody<S>; 2]) {
        let none = WideVec3::zero(frames.offset.x.token());
        if Self::pinned(axes) > 0 {
            self.values[..3].copy_from_slice(&[frames.offset.x, frames.offset.y, frames.offset.z]);
            let point = bodies[0].inverse_mass_at_arm().plus(&bodies[1].inverse_mass_at_arm());
            self.entries[..6].copy_from_slice(&[point.xx, point.xy, point.yy, point.xz, point.yz, point.zz]);
        }
        let angles = frames.swing_twist();
        for row in Self::pinned(axes)..axes.all.len() {
            let AxisValue { value, direction } =
                if axes.all[row].is_angle() { angles.evaluate(axes.all[row]) } else { frames.evaluate(axes.all[row]) };
            (self.values[row], self.directions[row]) = (value, direction);
            let response = if axes.all[row].is_angle() {
                let first = bodies[0].inverse_inertia.times(direction);
                let second = bodies[1].inverse_inertia.times(direction);
                let linear = first.cross(bodies[0].arm).plus_cross(second, bodies[1].arm);
                WideSpatial { linear, angular: first + second }
            } else {
                let mut velocities = [WideSpatial { linear: none, angular: none }; 2];
                apply_impulse(bodies, &mut velocities, WideSpatial { linear: direction, angular: none });
                relative(bodies, &velocities)
            };
            for column in 0..=row {
                self.entries[at(row, column)] = self.project(axes, column, &response);
            }
        }
        self.eliminate(axes);
    }

    #[inline(always)]
    fn eliminate(&mut self, axes: Axes) {
        for row in 0..axes.all.len() {
            let least = self.entries[at(row, row)] * LEAST_PIVOT;
            for pivot in 0..row.min(axes.locked) {
                let share = -self.entries[at(row, pivot)] * self.entries[at(pivot, pivot)];
                for column in pivot + 1..row + 1 {
                    self.entries[at(row, column)] += share * self.entries[at(column, pivot)];
                }
            }
            let pivot = self.entries[at(row, row)].at_least(least);
            self.entries[at(row, row)] = if row < axes.locked { inverse_or_zero::<S>(pivot) } else { pivot };
        }
    }

    /// Turns the changes of rate wanted of the locked axes into their impulses.
    #[inline(always)]
    pub fn solve_locked(&self, axes: Axes, column: &mut Column<S>) {
        for pivot in 0..axes.locked {
            let share = -column[pivot] * self.entries[at(pivot, pivot)];
            for row in pivot + 1..axes.locked {
                column[row] += share * self.entries[at(row, pivot)];
            }
        }
        self.substitute_back(axes.locked, axes.locked, column);
    }

    /// Given impulses on the free axes alone, fills in those that keep the locked axes still.
    #[inline(always)]
    pub fn add_reactions(&self, axes: Axes, column: &mut Column<S>) {
        self.substitute_back(axes.locked, axes.all.len(), column);
    }

    #[inline(always)]
    fn substitute_back(&self, locked: usize, rows: usize, column: &mut Column<S>) {
        for pivot in (0..locked).rev() {
            for row in pivot + 1..rows {
                column[pivot] -= self.entries[at(row, pivot)] * column[row];
            }
            column[pivot] *= self.entries[at(pivot, pivot)];
        }
    }
}
