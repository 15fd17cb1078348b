//! The SPH sums over neighbours, for a register's worth of particles at once.
//!
//! ```text
//! W = a u³ + b u⁶,   u = max(1 − |x|² / H², 0)     x  the offset from the neighbour   H  the kernel's radius
//! ```
//!
//! For density and pressure a pair counts `wᵢ wⱼ` times, where `w` is the weight that [walls](super::weight) give a particle.
//!
//! Everything here must inline into the function that enables the instruction set.

use fearless_simd::Simd;

use super::neighbours::{Entry, Neighbours, Row};
use crate::physics::fluid::plan::Parameters;
use crate::physics::fluid::tuning::{COHESION, KERNEL_CUBE, KERNEL_RADIUS, KERNEL_SIXTH, VISCOUS_SCALE};
use crate::physics::math::{Extremes, Real, WideVec3, gather, splat};

struct Kernel<S: Simd> {
    u: Real<S>,
    value: Real<S>,
    /// `∇W = slope · x / H²`
    slope: Real<S>,
}

impl<S: Simd> Kernel<S> {
    /// `inverse_square` is `1 / H²`.
    #[inline(always)]
    fn at(offset: WideVec3<S>, inverse_square: Real<S>) -> Self {
        let u = (offset.dot(offset) * -inverse_square + 1.0).at_least(0.0);
        let (square, cube) = (u * u, u * u * u);
        let slope = square * (cube * (-12.0 * KERNEL_SIXTH) - 6.0 * KERNEL_CUBE);
        Self { u, value: cube * (cube * KERNEL_SIXTH + KERNEL_CUBE), slope }
    }
}

/// The particles from `first`, one for each lane, and their neighbours.
#[derive(Clone, Copy)]
pub(super) struct Pairs<'a, S: Simd, const IS_MIXED: bool> {
    pub simd: S,
    pub first: usize,
    pub neighbours: Neighbours<'a>,
    /// Each particle's inverse radius. Unless `IS_MIXED`, all have the first.
    pub radii: &'a [Entry],
}

/// What the neighbours' velocities come to.
pub(super) struct Viscous<V, R> {
    pub force: V,
    /// The rate at which the density ratio grows, and the part of that rate that comes from closing pairs.
    pub density_rate: R,
    pub closing_rate: R,
}

impl<S: Simd, const IS_MIXED: bool> Pairs<'_, S, IS_MIXED> {
    #[inline(always)]
    fn own(self, table: &[Entry]) -> (WideVec3<S>, Real<S>) {
        gather!(self.simd, |lane| table[(self.first + lane).min(table.len() - 1)].0)
    }

    #[inline(always)]
    fn own_inverse_radius(self) -> Real<S> {
        if IS_MIXED { self.own(self.radii).1 } else { splat(self.simd, self.radii[0].scalar()) }
    }

    /// `1 / H` for a pair.
    #[inline(always)]
    fn inverse_radius(self, own: Real<S>, row: &Row) -> Real<S> {
        if IS_MIXED { (own + row.gather(self.simd, self.radii).1) * 0.5 } else { own }
    }

    /// Returns `Σ wᵢ wⱼ ∇W` and `Σ wᵢ wⱼ W`, or unless `IS_WEIGHTED`, `Σ ∇W` and `Σ W`.
    #[inline(always)]
    pub fn density<const IS_WEIGHTED: bool>(self, positions: &[Entry]) -> (WideVec3<S>, Real<S>) {
        let one = splat(self.simd, 1.0);
        let (position, own_weight) = self.own(positions);
        let own = self.own_inverse_radius();
        let (mut gradient, mut density_ratio) = (WideVec3::zero(self.simd), splat(self.simd, 0.0));
        for row in self.neighbours.rows::<S>() {
            let (other, weight) = row.gather(self.simd, positions);
            let weight = if IS_WEIGHTED { weight } else { one };
            let inverse_radius = self.inverse_radius(own, &row);
            let inverse_square = inverse_radius * inverse_radius;
            let offset = position - other;
            let kernel = Kernel::at(offset, inverse_square);
            density_ratio += kernel.value * weight;
            gradient = gradient.plus(offset, kernel.slope * if IS_MIXED { weight * inverse_square } else { weight });
        }
        let weight = if IS_WEIGHTED { own_weight } else { one };
        (gradient.times(if IS_MIXED { weight } else { weight * own * own }), density_ratio * weight)
    }

    /// `f ∝ Σ μ (Δv · ∇W) x / H²`, with `μ` the viscosity times the volume, and more for a pair that is closing.
    /// It acts along the line between two particles, which keeps angular momentum (Monaghan).
    #[inline(always)]
    pub fn viscosity(
        self,
        [positions, velocities]: [&[Entry]; 2],
        params: &Parameters,
    ) -> Viscous<WideVec3<S>, Real<S>> {
        let (position, own_weight) = self.own(positions);
        let (velocity, own_viscosity) = self.own(velocities);
        let own = self.own_inverse_radius();
        let mut force = WideVec3::zero(self.simd);
        let [mut density_rate, mut closing_rate] = [splat(self.simd, 0.0); 2];
        for row in self.neighbours.rows::<S>() {
            let (other, weight) = row.gather(self.simd, positions);
            let (other_velocity, other_viscosity) = row.gather(self.simd, velocities);
            let inverse_radius = self.inverse_radius(own, &row);
            let inverse_square = inverse_radius * inverse_radius;
            let offset = position - other;
            let parting = (velocity - other_velocity).dot(offset);
            let rate = Kernel::at(offset, inverse_square).slope * (inverse_square * parting);
            density_rate += rate * weight;
            closing_rate += rate.at_least(0.0);
            let artificial = parting * inverse_radius * (-KERNEL_RADIUS * params.artificial);
            let viscosity =
                own_viscosity.at_most(other_viscosity) + artificial.at_least(0.0).at_most(params.max_artificial);
            force = force.plus(offset, viscosity * inverse_square * rate);
        }
        let force = force.times(splat(self.simd, VISCOUS_SCALE));
        Viscous { force, density_rate: density_rate * own_weight, closing_rate }
    }

    /// Returns `f = −Σ (Pᵢ + Pⱼ) wᵢ wⱼ ∇W` with a repulsion at short range, and `Σ Pⱼ wᵢ wⱼ W`.
    /// [`Self::density`] has summed the part with `Pᵢ`, so of a neighbour only its position and `wⱼ Pⱼ` are read.
    #[inline(always)]
    pub fn pressure(self, [pressures, gradients]: [&[Entry]; 2], params: &Parameters) -> (WideVec3<S>, Real<S>) {
        let (position, own_pressure) = self.own(pressures);
        let (gradient, weight) = self.own(gradients);
        let own = self.own_inverse_radius();
        let inverse_weight = splat(self.simd, 1.0) / weight;
        let core_pressure = inverse_weight * params.core_pressure;
        let (mut force, mut total) = (WideVec3::zero(self.simd), splat(self.simd, 0.0));
        for row in self.neighbours.rows::<S>() {
            let (other, pressure) = row.gather(self.simd, pressures);
            let inverse_radius = self.inverse_radius(own, &row);
            let offset = position - other;
            let Kernel { u, value, slope } = Kernel::at(offset, inverse_radius * inverse_radius);
            let push = (u - params.core).at_least(0.0) * core_pressure - pressure * slope;
            force = force.plus(offset, if IS_MIXED { push * (inverse_radius * inverse_radius) } else { push });
            total += value * pressure;
        }
        let force = force.times(if IS_MIXED { weight } else { weight * own * own });
        (force.plus(gradient, -own_pressure * inverse_weight), total * weight)
    }

    /// Surface tension is `−∂E/∂x` for an energy like van der Waals's, so it can do no work round a cycle.
    ///
    /// ```text
    /// E = ½ σ s² Σ (A s² |g|² + B max(ρ₀ − ρ, 0)²) + a weak attraction of pairs      g = Σ ∇W,   ρ = Σ W
    /// f = Σ ∇∇W (mⱼ − mᵢ),   m = ∂E/∂g                                               the first term's force
    /// ```
    #[inline(always)]
    pub fn surface_tension(self, [positions, normals]: [&[Entry]; 2]) -> WideVec3<S> {
        let (position, _) = self.own(positions);
        let own = self.own_inverse_radius();
        let (normal, tension) = self.own(normals);
        let mut force = WideVec3::zero(self.simd);
        for row in self.neighbours.rows::<S>() {
            let offset = position - row.gather(self.simd, positions).0;
            let inverse_radius = self.inverse_radius(own, &row);
            let (other, other_tension) = row.gather(self.simd, normals);
            let Kernel { u, slope, .. } = Kernel::at(offset, inverse_radius * inverse_radius);
            let inverse_square = inverse_radius * inverse_radius;
            let cohesion = tension.at_most(other_tension) * u * (u - 1.0) * COHESION;
            // ∇∇W = (slope · I + bend · x xᵀ) / H²
            let bend = u * (u * u * u * (120.0 * KERNEL_SIXTH) + 24.0 * KERNEL_CUBE) * inverse_square;
            let change = (other - normal).times(inverse_square);
            force = force.plus(offset, cohesion + change.dot(offset) * bend).plus(change, slope);
        }
        force
    }
}
