//! Coulomb friction at each point of a manifold, and resistance to rolling for the whole of it.
//!
//! ```text
//! sliding    λ ← λ − m u,  |λ| ≤ μ λₙ        u   a point's slip along the two tangents      m    an effective mass
//! rolling    λ ← λ − m w,  |λ| ≤ ρ Σ λₙ      w   the relative spin                          ρ    the rolling lever
//! ```
//!
//! One mass serves both tangents, so that a point which slides settles on the impulse that opposes its slip.
//!
//! The points share a plane, so only the *planar motion* matters to them: the slip along each tangent, and the twist.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{WideBody, WideSpatial};
use super::contact_point::{ContactPoint, order};
use crate::physics::constraint::LEAST_SPREAD;
use crate::physics::math::{Extremes, Real, WideSymmetric, WideVec3, inverse_or_zero, splat};

/// The two tangents, and the normal.
pub(super) type Basis<S> = [WideVec3<S>; 3];

#[derive(Clone, Copy)]
struct Slide<S: Simd> {
    mass: Real<S>,
    impulse: [Real<S>; 2],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Friction<S: Simd> {
    rolls: bool,
    is_carried: bool,
    coefficient: Real<S>,
    /// This turns two impulses and a moment into a change of the planar motion.
    inverse_mass: WideSymmetric<S>,
    slides: [Slide<S>; 4],
    rolling_lever: Real<S>,
    roll_mass: Real<S>,
    roll: WideVec3<S>,
    /// What moving surfaces add to the slip, if `is_carried`.
    surface_slip: WideVec3<S>,
}

/// The factor that shortens a vector of this squared length to the limit, if it is longer.
#[inline(always)]
fn shortening<S: Simd>(square: Real<S>, limit: Real<S>) -> Real<S> {
    let is_loaded = limit.simd_gt(0.0);
    let slips = square.simd_gt(limit * limit) & is_loaded;
    let whole = is_loaded.select(splat(limit.token(), 1.0), splat(limit.token(), 0.0));
    // The next point waits for this one, and a root and a quotient are half of that wait.
    if slips.any_true() { slips.select(limit / square.sqrt(), whole) } else { whole }
}

/// An impulse along the tangents at a point, with its moment.
#[inline(always)]
fn planar<S: Simd>([x, y]: [Real<S>; 2], lever: [Real<S>; 2]) -> WideVec3<S> {
    WideVec3 { x, y, z: -(y * lever[1] + x * lever[0]) }
}

/// The sum of the normal impulses, and the lever of their centre.
#[inline(always)]
fn center_of_pressure<S: Simd>(simd: S, points: &[ContactPoint<S>]) -> (Real<S>, [Real<S>; 2]) {
    let mut total = WideVec3::zero(simd);
    for point in points {
        point.add_to(&mut total, point.accumulated_impulse);
    }
    let scale = total.x.at_least(f32::MIN_POSITIVE).recip();
    (total.x, [total.y * scale, total.z * scale])
}

impl<S: Simd> Friction<S> {
    #[inline(always)]
    pub fn prepare(&mut self, coefficient: Real<S>, rolling_lever: Real<S>, surface_slip: Option<WideVec3<S>>) {
        self.is_carried = surface_slip.is_some();
        if let Some(slip) = surface_slip {
            self.surface_slip = slip;
        }
        (self.coefficient, self.rolls) = (coefficient, rolling_lever.simd_gt(0.0).any_true());
        if self.rolls {
            self.rolling_lever = rolling_lever;
        }
    }

    /// Finds the effective masses. A sweep makes `gain` of the correction that is wanted.
    #[inline(always)]
    pub fn weigh(
        &mut self,
        bodies: &[WideBody<S>; 2],
        [first, second, normal]: Basis<S>,
        points: &[ContactPoint<S>],
        gain: f32,
    ) {
        let linear = bodies[0].inverse_mass + bodies[1].inverse_mass;
        let zero = splat(linear.token(), 0.0);
        let mut sum = WideSymmetric { xx: linear, yy: linear, zz: zero, xy: zero, xz: zero, yz: zero };
        for body in bodies {
            let (u, v) = (body.arm.cross(first), body.arm.cross(second));
            let (x, y, z) =
                (body.inverse_inertia.times(u), body.inverse_inertia.times(v), body.inverse_inertia.times(normal));
            let own = WideSymmetric {
                xx: u.dot(x),
                yy: v.dot(y),
                zz: normal.dot(z),
                xy: v.dot(x),
                xz: u.dot(z),
                yz: v.dot(z),
            };
            sum = sum.plus(&own);
        }
        self.inverse_mass = sum;
        for (slide, &ContactPoint { lever: [a, b], .. }) in self.slides.iter_mut().zip(points) {
            let uu = sum.xx + a * (a * sum.zz - (sum.xz + sum.xz));
            let vv = sum.yy + b * (b * sum.zz - (sum.yz + sum.yz));
            let uv = sum.xy - b * sum.xz + a * (b * sum.zz - sum.yz);
            slide.mass = inverse_or_zero::<S>(uu.at_least(vv) + uv.abs()) * gain;
        }
        if self.rolls {
            let both = bodies[0].inverse_inertia.plus(&bodies[1].inverse_inertia);
            let largest = both.xx.at_least(both.yy).at_least(both.zz) + both.xy.abs() + both.xz.abs() + both.yz.abs();
            self.roll_mass = inverse_or_zero::<S>(largest) * gain;
        }
    }

    /// Shares a manifold's total among its points by their loads, as `point_friction` does.
    #[inline(always)]
    pub fn set_total(
        &mut self,
        simd: S,
        total: WideSpatial<S>,
        [first, second, normal]: Basis<S>,
        points: &[ContactPoint<S>],
    ) {
        let zero = splat(simd, 0.0);
        let (load, center) = center_of_pressure(simd, points);
        let scale = load.at_least(f32::MIN_POSITIVE).recip();
        let mut spread = zero;
        for point in points {
            let (a, b) = (point.lever[0] - center[0], point.lever[1] - center[1]);
            spread += (b * b + a * a) * (point.accumulated_impulse * scale);
        }
        let twist = spread.simd_gt(LEAST_SPREAD).select(total.angular.dot(normal) / spread, zero);
        let along = [total.linear.dot(first), total.linear.dot(second)];
        for (slide, point) in self.slides.iter_mut().zip(points) {
            for axis in 0..2 {
                slide.impulse[axis] =
                    (along[axis] + twist * (center[axis] - point.lever[axis])) * (point.accumulated_impulse * scale);
            }
        }
        if self.rolls {
            let rest = total.angular.plus(normal, -twist * spread);
            self.roll = WideVec3::select(self.rolling_lever.simd_gt(0.0), rest, WideVec3::zero(simd));
        }
    }

    /// The linear and angular impulse so far, in world axes, about the place that has this lever.
    #[inline(always)]
    pub fn total(&self, simd: S, basis: Basis<S>, points: &[ContactPoint<S>], about: [Real<S>; 2]) -> WideSpatial<S> {
        let mut sum = WideVec3::zero(simd);
        for (slide, point) in self.slides.iter().zip(points) {
            sum = sum + planar::<S>(slide.impulse, [point.lever[0] - about[0], point.lever[1] - about[1]]);
        }
        let twist = basis[2] * sum.z;
        WideSpatial {
            linear: (basis[0] * sum.x).plus(basis[1], sum.y),
            angular: if self.rolls { twist + self.roll } else { twist },
        }
    }

    /// The total about the centre of pressure, which is what a manifold keeps.
    #[inline(always)]
    pub fn kept_total(&self, simd: S, basis: Basis<S>, points: &[ContactPoint<S>]) -> WideSpatial<S> {
        self.total(simd, basis, points, center_of_pressure(simd, points).1)
    }

    /// Returns the linear and angular impulse to add.
    #[inline(always)]
    pub fn solve(
        &mut self,
        motion: WideSpatial<S>,
        basis: Basis<S>,
        points: &[ContactPoint<S>],
        backwards: bool,
    ) -> WideSpatial<S> {
        let [first, second, normal] = basis;
        let linear = if self.is_carried { motion.linear + self.surface_slip } else { motion.linear };
        let mut slip = WideVec3::<S> { x: linear.dot(first), y: linear.dot(second), z: motion.angular.dot(normal) };
        let mut total = WideVec3::zero(normal.x.token());
        for index in order(points.len(), backwards) {
            let (slide, point) = (&mut self.slides[index], &points[index]);
            let [u, v] = slide.impulse;
            let wanted_u = u + slide.mass * (slip.z * point.lever[0] - slip.x);
            let wanted_v = v + slide.mass * (slip.z * point.lever[1] - slip.y);
            let scale = shortening::<S>(
                wanted_v * wanted_v + wanted_u * wanted_u,
                self.coefficient * point.accumulated_impulse,
            );
            slide.impulse = [wanted_u * scale, wanted_v * scale];
            let delta = planar::<S>([slide.impulse[0] - u, slide.impulse[1] - v], point.lever);
            slip = self.inverse_mass.times_plus(delta, slip);
            total = total + delta;
        }
        WideSpatial { linear: (first * total.x).plus(second, total.y), angular: normal * total.z }
    }

    /// Returns the angular impulse to add against rolling, if any lane resists it.
    #[inline(always)]
    pub fn solve_roll(&mut self, spin: WideVec3<S>, points: &[ContactPoint<S>]) -> Option<WideVec3<S>> {
        if !self.rolls {
            return None;
        }
        let (before, (load, _)) = (self.roll, center_of_pressure(spin.x.token(), points));
        let wanted = before.plus(spin, -self.roll_mass);
        self.roll = wanted * shortening::<S>(wanted.dot(wanted), self.rolling_lever * load);
        Some(self.roll - before)
    }
}
