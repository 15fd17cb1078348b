//! The sums over neighbours, for a register's worth of particles at once.
//!
//! Everything here must inline into the function that enables the instruction set.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::neighbours::Neighbours;
use crate::physics::liquid::plan::Rules;
use crate::physics::liquid::tuning::{COHESION, KERNEL_CUBE, KERNEL_SIXTH, REACH, VISCOUS_SCALE};
use crate::physics::math::{Real, Rows, WideVec3, gather, splat};

/// A vector and a number for each particle, and then for nobody.
pub(super) type Table<'a> = &'a [[f32; 4]];

/// The place that fills short lists, from too far away to count.
pub(super) const NOWHERE: [f32; 4] = [1e9, 1e9, 1e9, 1.0];

struct Pair<S: Simd> {
    /// One less the square of the distance over the reach, or zero.
    u: Real<S>,
    value: Real<S>,
    /// The kernel's gradient is the offset times this and the sharpness squared.
    slope: Real<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    fn new(offset: WideVec3<S>, square_sharpness: Real<S>) -> Self {
        let u = offset.dot(offset).mul_add(-square_sharpness, 1.0).max(0.0);
        let (square, cube) = (u * u, u * u * u);
        let slope = square * cube.mul_add(-12.0 * KERNEL_SIXTH, -6.0 * KERNEL_CUBE);
        Self { u, value: cube * cube.mul_add(KERNEL_SIXTH, KERNEL_CUBE), slope }
    }
}

/// The rows of the particles from `first`.
#[inline(always)]
fn own<S: Simd>(simd: S, table: Table, first: usize) -> (WideVec3<S>, Real<S>) {
    gather!(simd, |lane| table[(first + lane).min(table.len() - 1)])
}

/// The crowding's gradient, and the crowding. `places` has positions and sharpnesses.
///
/// If `IS_PLAIN`, all have one sharpness and the gradient is not wanted.
#[inline(always)]
pub(super) fn weigh<S: Simd, const IS_PLAIN: bool>(
    simd: S,
    places: Table,
    first: usize,
    neighbours: Neighbours,
) -> Rows<S> {
    let (position, sharpness) = own(simd, places, first);
    let (mut gradient, mut crowding, half_sharpness) = (WideVec3::zero(simd), splat(simd, 0.0), sharpness * 0.5);
    for row in neighbours.rows::<S>() {
        let (other, other_sharpness) = row.gather(simd, places);
        let (offset, sharpness) =
            (position - other, if IS_PLAIN { sharpness } else { other_sharpness.mul_add(0.5, half_sharpness) });
        let pair = Pair::new(offset, sharpness * sharpness);
        crowding += pair.value;
        if !IS_PLAIN {
            gradient = gradient.plus(offset, pair.slope * (sharpness * sharpness));
        }
    }
    Rows::new([gradient.x, gradient.y, gradient.z, crowding])
}

/// The force of viscosity with the rate at which the crowding grows, and the part of that rate from closing pairs.
/// `flows` has velocities and drags.
///
/// Viscosity acts along the line between two particles, which keeps angular momentum (Monaghan).
#[inline(always)]
pub(super) fn rub<S: Simd>(
    simd: S,
    [places, flows]: [Table; 2],
    first: usize,
    neighbours: Neighbours,
    rules: &Rules,
) -> (Rows<S>, Real<S>) {
    let ((position, sharpness), (velocity, drag)) = (own(simd, places, first), own(simd, flows, first));
    let (mut force, mut rate, mut churn) = (WideVec3::zero(simd), splat(simd, 0.0), splat(simd, 0.0));
    let (half_sharpness, shock) = (sharpness * 0.5, -REACH * rules.shock);
    for row in neighbours.rows::<S>() {
        let ((other, other_sharpness), (other_velocity, other_drag)) =
            (row.gather(simd, places), row.gather(simd, flows));
        let (offset, sharpness) = (position - other, other_sharpness.mul_add(0.5, half_sharpness));
        let (square, parting) = (sharpness * sharpness, (velocity - other_velocity).dot(offset));
        let growth = Pair::new(offset, square).slope * (square * parting);
        (rate, churn) = (rate + growth, churn + growth.max(0.0));
        let drag = drag.min(other_drag) + (parting * sharpness * shock).max(0.0).min(rules.most_shock);
        force = force.plus(offset, drag * square * growth);
    }
    let force = force.times(splat(simd, VISCOUS_SCALE));
    (Rows::new([force.x, force.y, force.z, rate]), churn)
}

/// The force of pressure. `loads` has positions and loads.
#[inline(always)]
pub(super) fn press<S: Simd, const IS_MIXED: bool>(
    simd: S,
    [loads, sharpnesses]: [Table; 2],
    first: usize,
    neighbours: Neighbours,
    rules: &Rules,
) -> WideVec3<S> {
    let ((position, load), mut force) = (own(simd, loads, first), WideVec3::zero(simd));
    let sharpness = if IS_MIXED { own(simd, sharpnesses, first).1 } else { splat(simd, sharpnesses[0][3]) };
    for row in neighbours.rows::<S>() {
        let (other, other_load) = row.gather(simd, loads);
        let sharpness = if IS_MIXED { (sharpness + row.gather(simd, sharpnesses).1) * 0.5 } else { sharpness };
        let (offset, square) = (position - other, sharpness * sharpness);
        let pair = Pair::new(offset, square);
        let push = (pair.u - rules.core).max(0.0).mul_sub(rules.core_load, (load + other_load) * pair.slope);
        force = force.plus(offset, if IS_MIXED { push * square } else { push });
    }
    if IS_MIXED { force } else { force.times(sharpness * sharpness) }
}

/// The force of surface tension. `skins` has tensions, and normals `m` that make the stress `m² - m mᵀ`.
#[inline(always)]
pub(super) fn pull<S: Simd>(
    simd: S,
    [loads, sharpnesses, skins]: [Table; 3],
    first: usize,
    neighbours: Neighbours,
) -> WideVec3<S> {
    let (position, sharpness, (normal, tension)) =
        (own(simd, loads, first).0, own(simd, sharpnesses, first).1, own(simd, skins, first));
    let mut force = WideVec3::zero(simd);
    for row in neighbours.rows::<S>() {
        let (offset, sharpness) =
            (position - row.gather(simd, loads).0, (sharpness + row.gather(simd, sharpnesses).1) * 0.5);
        let ((other, other_tension), pair) = (row.gather(simd, skins), Pair::new(offset, sharpness * sharpness));
        let (slope, cohesion) =
            (pair.slope * sharpness * sharpness, tension.min(other_tension) * pair.u * (pair.u - 1.0) * COHESION);
        force = force.plus(offset, (normal.dot(normal) + other.dot(other)).mul_add(slope, cohesion));
        force = force.plus(normal, -normal.dot(offset) * slope).plus(other, -other.dot(offset) * slope);
    }
    force
}
