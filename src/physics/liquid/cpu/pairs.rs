//! The sums over neighbours, for a register's worth of particles at once.
//!
//! With `q` the distance over the reach, the kernel is the cubic spline `2 (1 - q)³ - 8 (½ - q)³`, where each
//! bracket counts only while it is positive. Everything here must inline into the function that enables the
//! instruction set.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::physics::lanes::Vector;
use crate::physics::liquid::plan::Rules;
use crate::physics::liquid::tuning::{KERNEL_SCALE, REACH};
use crate::physics::wide::{Real, Rows, gather, splat};

/// What a particle's neighbours read to weigh it.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Motion {
    /// Its position and its sharpness.
    pub place: [f32; 4],
    /// Its velocity and its drag.
    pub flow: [f32; 4],
}

/// Fills short lists, from too far away to count.
pub(super) const NOBODY: Motion = Motion { place: [1e9, 1e9, 1e9, 1.0], flow: [0.0; 4] };

struct Pair<S: Simd> {
    inverse_distance: Real<S>,
    q: Real<S>,
    outer: Real<S>,
    inner: Real<S>,
    /// The kernel's slope along `q`, over six.
    slope: Real<S>,
}

impl<S: Simd> Pair<S> {
    #[inline(always)]
    fn new(simd: S, offset: Vector<S>, sharpness: Real<S>) -> Self {
        // The tiny term gives a particle no direction to itself, and no division by zero.
        let square = offset.z.mul_add(offset.z, offset.y.mul_add(offset.y, offset.x.mul_add(offset.x, 1e-20)));
        let distance = square.sqrt();
        let q = distance * sharpness;
        let (outer, inner) = ((splat(simd, 1.0) - q).max(0.0), (splat(simd, 0.5) - q).max(0.0));
        let slope = (inner * 4.0).mul_sub(inner, outer * outer);
        Self { inverse_distance: splat(simd, 1.0) / distance, q, outer, inner, slope }
    }
}

/// For each particle, three rows.
pub(super) struct Surroundings<S: Simd> {
    /// The crowding's gradient, and the crowding.
    pub crowding: Rows<S>,
    /// The force of viscosity and of the cores, and the rate at which the crowding grows.
    pub force: Rows<S>,
    /// How fast its neighbours close on it, weighted by the kernel's slope, in 1/s.
    pub churn: Real<S>,
}

/// Viscosity acts along the line between two particles, which keeps angular momentum (Monaghan).
#[inline(always)]
pub(super) fn weigh<S: Simd>(
    simd: S,
    motions: &[Motion],
    first: usize,
    lists: &[u32],
    rules: &Rules,
) -> Surroundings<S> {
    let last = motions.len() - 1;
    let (position, sharpness) = gather!(simd, |lane| motions[(first + lane).min(last)].place);
    let (velocity, drag) = gather!(simd, |lane| motions[(first + lane).min(last)].flow);
    let (zero, half_sharpness) = (splat(simd, 0.0), sharpness * 0.5);
    let (mut gradient, mut force, mut crowding, mut rate, mut churn) =
        (Vector::zero(simd), Vector::zero(simd), zero, zero, zero);
    for row in lists.chunks_exact(Real::<S>::LEN) {
        let (other_position, other_sharpness) = gather!(simd, |lane| motions[row[lane] as usize].place);
        let (other_velocity, other_drag) = gather!(simd, |lane| motions[row[lane] as usize].flow);
        let (offset, sharpness) = (position - other_position, other_sharpness.mul_add(0.5, half_sharpness));
        let Pair { inverse_distance, q, outer, inner, slope } = Pair::new(simd, offset, sharpness);
        crowding = (outer * outer).mul_add(outer, (inner * inner).mul_add(inner * -4.0, crowding));
        let (slope, parting) = (slope * sharpness, (velocity - other_velocity).dot(offset) * inverse_distance);
        let (growth, closing) = (slope * parting, (-parting).max(0.0));
        (rate, churn) = (rate + growth, churn + growth.max(0.0));
        gradient = gradient.plus(offset, slope * inverse_distance);
        let drag = drag.min(other_drag) + (closing * rules.shock).min(rules.most_shock);
        let core = (splat(simd, rules.core) - q).max(0.0) * rules.core_force;
        let push = (drag * sharpness * (60.0 * KERNEL_SCALE * REACH)).mul_add(growth, core);
        force = force.plus(offset, push * inverse_distance);
    }
    let (gradient, scale) = (gradient.times(splat(simd, 6.0 * KERNEL_SCALE)), 6.0 * KERNEL_SCALE);
    Surroundings {
        crowding: Rows::new([gradient.x, gradient.y, gradient.z, crowding * (2.0 * KERNEL_SCALE)]),
        force: Rows::new([force.x, force.y, force.z, rate * scale]),
        churn: churn * scale,
    }
}

/// The force of pressure on each particle. `loads` has each one's position and load.
///
/// `sharpnesses` is empty if all have the one in `sharpness`.
#[inline(always)]
pub(super) fn press<S: Simd>(
    simd: S,
    loads: &[[f32; 4]],
    first: usize,
    lists: &[u32],
    sharpness: f32,
    sharpnesses: &[f32],
) -> Rows<S> {
    let last = loads.len() - 1;
    let (position, load) = gather!(simd, |lane| loads[(first + lane).min(last)]);
    let is_mixed = !sharpnesses.is_empty();
    let own = if is_mixed {
        Real::<S>::from_slice(simd, &sharpnesses[first..first + Real::<S>::LEN])
    } else {
        splat(simd, sharpness)
    };
    let mut force = Vector::zero(simd);
    for row in lists.chunks_exact(Real::<S>::LEN) {
        let (other_position, other_load) = gather!(simd, |lane| loads[row[lane] as usize]);
        let mut sharpness = own;
        if is_mixed {
            sharpness =
                (own + Real::<S>::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| sharpnesses[row[lane] as usize],
                )) * 0.5;
        }
        let offset = position - other_position;
        let pair = Pair::new(simd, offset, sharpness);
        force = force.plus(offset, (load + other_load) * sharpness * pair.slope * pair.inverse_distance);
    }
    force.times(splat(simd, -6.0 * KERNEL_SCALE)).rows()
}
