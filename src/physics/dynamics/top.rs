//! The turning of an uneven body through short substeps, as two flows that each keep its energy exactly.
//!
//! ```text
//! kick     ẏ = b × y        y = √I ω, in principal axes;  b = (I − I₂) y / √det I;  I₂   the middle moment
//! drift    q ← exp(h ω) q   about the spin, which so stays the same in the body's own axes
//! ```
//!
//! The kick is Euler's equations. It turns `y`, whose squared length is twice the energy.

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Quat, Vec3A};

use crate::physics::math::{WideQuat, WideSymmetric, WideVec3, gather, splat};

/// A body's principal axes, in the world, and its moments about them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Top {
    pub axes: Quat,
    pub moments: Vec3A,
}

impl Top {
    pub const EVEN: Self = Self { axes: Quat::IDENTITY, moments: Vec3A::ONE };
}

/// A top in each lane.
#[derive(Clone, Copy)]
pub(crate) struct WideTop<S: Simd> {
    axes: WideQuat<S>,
    /// `√I`, and the factors that take `y` to `b`. Only ratios matter, so the largest moment counts as 1.
    roots: WideVec3<S>,
    inverse_roots: WideVec3<S>,
    unevenness: WideVec3<S>,
    moments: WideVec3<S>,
    first_axes: WideQuat<S>,
    /// Its turn since the start of the step.
    turn: WideQuat<S>,
}

impl<S: Simd> WideTop<S> {
    #[inline(always)]
    pub fn new(simd: S, tops: &[Top]) -> Self {
        let axes = WideQuat::from_row(gather!(simd, |lane| tops[lane].axes));
        let (moments, _) = gather!(simd, |lane| tops[lane].moments);
        let WideVec3 { x, y, z } = moments * moments.x.max(moments.y).max(moments.z).recip();
        let middle = x.min(y).max(x.max(y).min(z));
        let roots = WideVec3::<S> { x: x.sqrt(), y: y.sqrt(), z: z.sqrt() };
        let unevenness = WideVec3::<S> { x: x - middle, y: y - middle, z: z - middle };
        Self {
            axes,
            roots,
            inverse_roots: roots.recip(),
            unevenness: unevenness * (roots.x * roots.y * roots.z).recip(),
            moments,
            first_axes: axes,
            turn: WideQuat { axis: WideVec3::zero(simd), w: splat(simd, 1.0) },
        }
    }

    /// The spin after the gyroscopic torque has acted for `duration`.
    #[inline(always)]
    pub fn precess(&self, spin: WideVec3<S>, duration: f32) -> WideVec3<S> {
        let scaled = spin.rotated(self.axes.inverse()).scaled(self.roots);
        let rates = self.unevenness * splat(spin.x.token(), 0.5 * duration);
        let halfway = scaled.rotated(WideQuat::from_rotation_vector(scaled.scaled(rates)));
        let turn = WideQuat::from_rotation_vector(halfway.scaled(rates));
        scaled.rotated(turn.squared()).scaled(self.inverse_roots).rotated(self.axes)
    }

    /// Turns it by up to eight radians. Returns its whole turn since the start of the step, as a rotation vector.
    #[inline(always)]
    pub fn drift(&mut self, spin: WideVec3<S>, duration: f32) -> WideVec3<S> {
        let quarter = WideQuat::from_rotation_vector(spin * splat(spin.x.token(), 0.25 * duration));
        self.turn = quarter.squared().squared().after(self.turn).normalised();
        self.axes = self.turn.after(self.first_axes).normalised();
        self.turn.rotation_vector()
    }

    /// `I ω`
    #[inline(always)]
    pub fn momentum(&self, spin: WideVec3<S>) -> WideVec3<S> {
        spin.rotated(self.axes.inverse()).scaled(self.moments).rotated(self.axes)
    }

    /// `I⁻¹`, in world axes.
    #[inline(always)]
    pub fn inverse_inertia(&self) -> WideSymmetric<S> {
        let ([x, y, z], inverse) = (self.axes.axes(), self.moments.recip());
        let part = WideSymmetric::outer;
        part(x, inverse.x).plus(&part(y, inverse.y)).plus(&part(z, inverse.z))
    }
}
