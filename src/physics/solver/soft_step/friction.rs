//! Friction for a whole manifold: sliding at its centre, twisting about its normal, and rolling.
//!
//! ```text
//! sliding    λ ← λ − m u,  |λ| ≤ μ Σ λₙ            u   the slip along the two tangents      m    an effective mass
//! twisting   λ ← λ − m w,  |λ| ≤ Σ (μ r + ρ) λₙ    w   the relative spin                    λₙ   a normal impulse
//! rolling    λ ← λ − m w,  |λ| ≤ ρ Σ λₙ            r   a point's distance from the centre   ρ    the rolling lever
//! ```

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::bodies::{WideBody, WideSpatial};
use crate::physics::math::{Real, WideSymmetric, WideVec3, Width, inverse_or_zero, splat};

type Tangents<S> = [WideVec3<S>; 2];

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Friction<S: Simd> {
    coefficient: Real<S>,
    /// The 2 by 2 mass along the tangents: its diagonal, then the term off it.
    slide_mass: [Real<S>; 3],
    /// This is no more than the mass in the lightest direction.
    least_slide_mass: Real<S>,
    twist_mass: Real<S>,
    slide: [Real<S>; 2],
    twist: Real<S>,
    rolls: bool,
    rolling_lever: Real<S>,
    roll_mass: Real<S>,
    roll: [Real<S>; 2],
}

/// The pair, shortened to the limit if it is longer.
#[inline(always)]
fn within_disc<S: Simd>([u, v]: [Real<S>; 2], limit: Real<S>) -> [Real<S>; 2] {
    let length = u.mul_add(u, v * v).sqrt();
    let scale = length.simd_gt(limit).select(limit / length, splat(u.token(), 1.0));
    [u * scale, v * scale]
}

impl<S: Simd> Friction<S> {
    /// All that is read unless a lane resists rolling.
    pub const SLIDING_BYTES: usize = std::mem::offset_of!(Self, rolling_lever);

    /// `inverse_mass` is the manifold's, whose last two rows are about the tangents.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        [a, b]: &[WideBody<S>; 2],
        normal: WideVec3<S>,
        [first, second]: Tangents<S>,
        inverse_mass: &WideSymmetric<S>,
        coefficient: Real<S>,
        rolling_lever: Real<S>,
    ) {
        let linear = a.inverse_mass + b.inverse_mass;
        let mut uu = linear;
        let mut vv = linear;
        let mut uv = splat(linear.token(), 0.0);
        for body in [a, b] {
            let (lever_u, lever_v) = (body.arm.cross(first), body.arm.cross(second));
            let spin = body.inverse_inertia.times(lever_u);
            (uu, uv) = (uu + lever_u.dot(spin), uv + lever_v.dot(spin));
            vv += lever_v.dot(body.inverse_inertia.times(lever_v));
        }
        self.coefficient = coefficient;
        self.least_slide_mass = inverse_or_zero::<S>(uu.max(vv) + uv.abs());
        let inverse_determinant = inverse_or_zero::<S>(uu.mul_sub(vv, uv * uv));
        self.slide_mass = [vv * inverse_determinant, uu * inverse_determinant, -uv * inverse_determinant];
        self.twist_mass = inverse_or_zero::<S>(normal.dot(a.inverse_inertia.plus(&b.inverse_inertia).times(normal)));
        self.rolls = rolling_lever.simd_gt(0.0).any_true();
        if self.rolls {
            self.rolling_lever = rolling_lever;
            self.roll_mass = inverse_or_zero::<S>(inverse_mass.yy.max(inverse_mass.zz) + inverse_mass.yz.abs());
        }
    }

    #[inline(always)]
    pub fn set_impulses(&mut self, impulse: WideSpatial<S>, normal: WideVec3<S>, [first, second]: Tangents<S>) {
        let WideSpatial { linear, angular } = impulse;
        self.slide = [linear.dot(first), linear.dot(second)];
        self.twist = angular.dot(normal);
        if self.rolls {
            let resists = self.rolling_lever.simd_gt(0.0);
            let zero = splat(normal.x.token(), 0.0);
            self.roll = [resists.select(angular.dot(first), zero), resists.select(angular.dot(second), zero)];
        }
    }

    /// The linear and angular impulse so far, in world axes.
    #[inline(always)]
    pub fn impulses(&self, normal: WideVec3<S>, [first, second]: Tangents<S>) -> WideSpatial<S> {
        let mut angular = normal * self.twist;
        if self.rolls {
            angular = angular.plus(first, self.roll[0]).plus(second, self.roll[1]);
        }
        WideSpatial { linear: (first * self.slide[0]).plus(second, self.slide[1]), angular }
    }

    /// Returns the linear and angular impulse to add. `load` is the sum of the normal impulses, and
    /// `twist_load` the same with each weighted by its distance from the centre.
    #[inline(always)]
    pub fn solve(
        &mut self,
        motion: WideSpatial<S>,
        normal: WideVec3<S>,
        [first, second]: Tangents<S>,
        load: Real<S>,
        twist_load: Real<S>,
    ) -> WideSpatial<S> {
        let [u, v] = self.slide;
        let limit = self.coefficient * load;
        let slip_u = -motion.linear.dot(first);
        let slip_v = -motion.linear.dot(second);
        let [uu, vv, uv] = self.slide_mass;
        let stuck = [uv.mul_add(slip_v, uu.mul_add(slip_u, u)), uv.mul_add(slip_u, vv.mul_add(slip_v, v))];
        // Shortening the sticking impulse would skew it, and a long box would veer. A step with one
        // mass for both tangents settles on the impulse that opposes the slip.
        let mass = self.least_slide_mass;
        let sliding = within_disc::<S>([mass.mul_add(slip_u, u), mass.mul_add(slip_v, v)], limit);
        let sticks = stuck[0].mul_add(stuck[0], stuck[1] * stuck[1]).simd_le(limit * limit);
        self.slide = [sticks.select(stuck[0], sliding[0]), sticks.select(stuck[1], sliding[1])];
        let linear = (first * (self.slide[0] - u)).plus(second, self.slide[1] - v);

        let mut twist_limit = self.coefficient * twist_load;
        if self.rolls {
            twist_limit = self.rolling_lever.mul_add(load, twist_limit);
        }
        let twist = S::clamp_abs((-self.twist_mass).mul_add(motion.angular.dot(normal), self.twist), twist_limit);
        WideSpatial { linear, angular: normal * (twist - std::mem::replace(&mut self.twist, twist)) }
    }

    /// Returns the angular impulse to add against rolling, if any lane resists it.
    #[inline(always)]
    pub fn solve_roll(&mut self, spin: WideVec3<S>, tangents: Tangents<S>, load: Real<S>) -> Option<WideVec3<S>> {
        if !self.rolls {
            return None;
        }
        let [first, second] = tangents;
        let ([u, v], mass) = (self.roll, -self.roll_mass);
        let wanted = [mass.mul_add(spin.dot(first), u), mass.mul_add(spin.dot(second), v)];
        self.roll = within_disc::<S>(wanted, self.rolling_lever * load);
        Some((first * (self.roll[0] - u)).plus(second, self.roll[1] - v))
    }
}
