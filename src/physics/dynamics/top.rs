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

use crate::physics::math::{Extremes, WideQuat, WideSymmetric, WideVec3, gather, splat};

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
        let WideVec3 { x, y, z } = moments * moments.x.at_least(moments.y).at_least(moments.z).recip();
        let middle = x.at_most(y).at_least(x.at_least(y).at_most(z));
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
        // Only the change is turned back into the world, whose rounding would otherwise add up from kick to kick.
        spin + (scaled.rotated(turn.squared()) - scaled).scaled(self.inverse_roots).rotated(self.axes)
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

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::physics::dynamics::rotate_freely;
    use crate::physics::math::{MAX_LANES, Real, rotation_by, turn_between};

    /// The whole turn and the spin of each lane's top after some kicks and drifts.
    fn follow<S: Simd>(simd: S, tops: &[Top], spins: &[Vec3A], substeps: u32, substep: f32) -> Vec<[Vec3A; 2]> {
        let (mut top, mut turn) = (WideTop::new(simd, tops), WideVec3::zero(simd));
        let (mut spin, _) = gather!(simd, |lane| spins[lane]);
        for _ in 0..substeps {
            spin = top.precess(spin, 0.5 * substep);
            turn = top.drift(spin, substep);
            spin = top.precess(spin, 0.5 * substep);
        }
        (0..Real::<S>::LEN).map(|lane| [turn, spin].map(|vector| vector.rows().get_as(lane))).collect()
    }

    #[test]
    fn tops_follow_free_bodies_and_keep_their_energy() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || Vec3A::new(random.f32(), random.f32(), random.f32());
        for speed in [0.0, 1e-9, 0.01, 3.0, 20.0] {
            let tops = [(); MAX_LANES].map(|()| Top { axes: rotation_by(4.0 * vector()), moments: 1.0 + vector() });
            let spins = [(); MAX_LANES].map(|()| speed * (vector() - 0.5).normalize());
            let ends = dispatch!(Level::new(), simd => follow(simd, &tops, &spins, 100, 1e-3));
            for (([turn, spin], Top { axes, moments }), first) in ends.into_iter().zip(tops).zip(spins) {
                let first = axes.conjugate() * first;
                let (free, own) = rotate_freely(moments.as_dvec3(), first.as_dvec3(), 0.1);
                let end = rotation_by(turn) * axes;
                assert!(turn_between(end, axes * free.as_quat()) <= 1e-6 + 1e-4 * speed, "{speed} rad/s");
                let spin = end.conjugate() * spin;
                assert!(spin.distance(own.as_vec3a()) <= 2e-3 * speed, "{spin} against {own}");
                let [before, after] = [first, spin].map(|spin| spin.dot(moments * spin));
                assert!((after - before).abs() <= 1e-4 * before, "{after} J against {before}");
            }
        }
    }

    #[test]
    fn a_wheel_that_turns_more_than_half_a_circle_in_a_substep_ends_at_its_true_angle() {
        let tops = [Top { axes: Quat::IDENTITY, moments: Vec3A::new(2.0, 1.0, 1.0) }; MAX_LANES];
        let [turn, spin] =
            dispatch!(Level::new(), simd => follow(simd, &tops, &[1000.0 * Vec3A::X; MAX_LANES], 1, 0.004))[0];
        assert!(turn.distance(Vec3A::X * (4.0 - std::f32::consts::TAU)) < 1e-3, "{turn}");
        assert!(spin.distance(1000.0 * Vec3A::X) < 0.01, "{spin}");
    }
}
