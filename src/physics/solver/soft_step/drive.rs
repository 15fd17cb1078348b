//! The spring, motor and limits on one free gauge of each lane's joint.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::physics::constraint::{Drive, Joint, LIMITS, MOTOR, SPRING, Softness};
use crate::physics::math::{MAX_LANES, Real, Width, columns, inverse_or_zero, splat};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct FreeGauge<S: Simd> {
    /// Which of the four any lane has.
    acting: [bool; 4],
    pub impulses: [Real<S>; 4],
    law: Drive<S>,
}

#[inline(always)]
fn law<S: Simd>(
    [lower, upper, position, max_speed]: [Real<S>; 4],
    [max_force, rest, stiffness, damping]: [Real<S>; 4],
) -> Drive<S> {
    Drive { limits: [lower, upper], position, max_speed, max_force, rest, stiffness, damping }
}

impl<S: Simd> FreeGauge<S> {
    pub fn empty(simd: S) -> Self {
        let zeros = [splat(simd, 0.0); 4];
        Self { acting: [false; 4], impulses: zeros, law: law(zeros, zeros) }
    }

    pub fn acts(&self) -> bool {
        self.acting != [false; 4]
    }

    /// Returns the impulse to start from.
    #[inline(always)]
    pub fn prepare(&mut self, simd: S, joints: &[&Joint], free: usize, warm_start_time: Real<S>) -> Real<S> {
        let mut rows = [[[0.0; 4]; 3]; MAX_LANES];
        self.acting = [false; 4];
        for (row, joint) in rows.iter_mut().zip(joints).take(Real::<S>::LEN) {
            let Drive { limits: [lower, upper], position, max_speed, max_force, rest, stiffness, damping } =
                joint.laws[free];
            *row = [[lower, upper, position, max_speed], [max_force, rest, stiffness, damping], [0.0; 4]];
            for (place, acts) in joint.laws[free].acts().into_iter().enumerate() {
                self.acting[place] |= acts;
                row[2][place] = if acts { joint.law_forces[free][place] } else { 0.0 };
            }
        }
        let mut fields = [self.impulses; 3];
        for (index, field) in fields.iter_mut().enumerate() {
            *field = columns(
                simd,
                #[inline(always)]
                |lane| &rows[lane][index],
            );
        }
        self.law = law(fields[0], fields[1]);
        let mut total = splat(simd, 0.0);
        for (impulse, force) in self.impulses.iter_mut().zip(fields[2]) {
            *impulse = force * warm_start_time;
            total += *impulse;
        }
        total
    }

    /// Returns the change of impulse. With no softness, this is the relax pass.
    #[inline(always)]
    pub fn solve(
        &mut self,
        [value, mut rate, mobility]: [Real<S>; 3],
        softness: Option<Softness>,
        substep: f32,
    ) -> Real<S> {
        let law = &self.law;
        let mass = inverse_or_zero::<S>(mobility);
        let mut total = splat(value.token(), 0.0);
        macro_rules! set {
            ($place:expr, $impulse:expr) => {{
                let impulse = $impulse;
                let change = impulse - std::mem::replace(&mut self.impulses[$place], impulse);
                (rate, total) = (change.mul_add(mobility, rate), total + change);
            }};
        }
        // A spring acts once in each substep, from where the substep began.
        if self.acting[SPRING] && softness.is_some() {
            let (pull, drag) = law.spring_impulse(value, mobility, substep);
            let impulse = self.impulses[SPRING];
            set!(SPRING, impulse + (pull - drag * rate - impulse) / (drag * mobility + 1.0));
        }
        if self.acting[MOTOR] {
            let wanted = (law.motor_speed(value, mobility, substep) - rate).mul_add(mass, self.impulses[MOTOR]);
            set!(MOTOR, S::within(wanted, law.max_force * substep));
        }
        let Softness { bias_rate, mass_scale, impulse_scale } = softness.unwrap_or(Softness::RIGID);
        for (limit, (place, sign)) in law.limits.into_iter().zip(LIMITS) {
            if self.acting[place] {
                let gap = (value - limit) * sign;
                let push = self.impulses[place] * sign;
                let apart = push - mass * (rate * sign + gap * substep.recip());
                let pressed = push * (1.0 - impulse_scale) - mass * mass_scale * (rate * sign + gap * bias_rate);
                set!(place, gap.simd_gt(0.0).select(apart, pressed).max(0.0) * sign);
            }
        }
        total
    }
}
