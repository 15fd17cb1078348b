//! The spring, motor and limits on one free axis of each lane's joint.
//!
//! A limit is solved as a contact point is. [`Drive`] has the equations of the spring and the motor.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::context::Context;
use crate::physics::constraint::{Drive, DrivePart, Joint, Softness};
use crate::physics::math::{Extremes, MAX_LANES, Real, Width, columns, inverse_or_zero, splat};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct DriveBundle<S: Simd> {
    /// Whether any lane has each [`DrivePart`].
    active: [bool; 4],
    pub impulses: [Real<S>; 4],
    drive: Drive<S>,
}

impl<S: Simd> DriveBundle<S> {
    pub fn is_active(&self) -> bool {
        self.active != [false; 4]
    }

    /// Returns the impulse to start from.
    #[inline(always)]
    pub fn prepare(&mut self, simd: S, joints: &[&Joint], free: usize, warm_time: Real<S>) -> Real<S> {
        let mut rows = [[[0.0; 4]; 3]; MAX_LANES];
        self.active = [false; 4];
        for (row, joint) in rows.iter_mut().zip(joints).take(Real::<S>::LEN) {
            let Drive { limits: [lower, upper], position, max_speed, max_force, rest, stiffness, damping } =
                joint.drives[free];
            *row = [[lower, upper, position, max_speed], [max_force, rest, stiffness, damping], [0.0; 4]];
            for (part, is_active) in joint.drives[free].active_parts().into_iter().enumerate() {
                self.active[part] |= is_active;
                row[2][part] = if is_active { joint.drive_forces[free][part] } else { 0.0 };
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
        let [[lower, upper, position, max_speed], [max_force, rest, stiffness, damping], forces] = fields;
        self.drive = Drive { limits: [lower, upper], position, max_speed, max_force, rest, stiffness, damping };
        let mut total = splat(simd, 0.0);
        for (impulse, force) in self.impulses.iter_mut().zip(forces) {
            *impulse = force * warm_time;
            total += *impulse;
        }
        total
    }

    /// How far the axis is beyond its limits.
    #[inline(always)]
    pub fn excess(&self, value: Real<S>) -> Real<S> {
        (self.drive.limits[0] - value).at_least(value - self.drive.limits[1])
    }

    /// Returns the change of impulse. With no softness, this is the relax pass.
    #[inline(always)]
    pub fn solve(
        &mut self,
        [value, mut rate, inverse_mass]: [Real<S>; 3],
        softness: Option<Softness>,
        context: &Context,
    ) -> Real<S> {
        let Context { substep, duration, .. } = *context;
        let drive = &self.drive;
        let mass = inverse_or_zero::<S>(inverse_mass);
        let mut total = splat(value.token(), 0.0);
        macro_rules! set {
            ($part:expr, $impulse:expr) => {{
                let impulse = $impulse;
                let delta = impulse - std::mem::replace(&mut self.impulses[$part], impulse);
                (rate, total) = (rate + delta * inverse_mass, total + delta);
            }};
        }
        // A spring acts once with the outer forces.
        if self.active[DrivePart::Spring as usize] && (softness.is_some() || context.is_rattle) {
            let (force, damping) = drive.spring_terms(value, inverse_mass, substep);
            let (force, damping) = (force * (duration / substep), damping * (duration / substep));
            let impulse = self.impulses[DrivePart::Spring as usize];
            let delta = (force - damping * rate - impulse) / (damping * inverse_mass + 1.0);
            set!(DrivePart::Spring as usize, impulse + delta);
        }
        if self.active[DrivePart::Motor as usize] {
            let wanted = self.impulses[DrivePart::Motor as usize]
                + (drive.motor_speed(value, inverse_mass, substep) - rate) * mass;
            set!(DrivePart::Motor as usize, S::clamp_abs(wanted, drive.max_force * duration));
        }
        let Softness { bias_rate, mass_scale, impulse_scale } = softness.unwrap_or(Softness::RIGID);
        for limit in [DrivePart::LowerLimit, DrivePart::UpperLimit] {
            let (part, sign) = (limit as usize, limit.sign());
            if self.active[part] {
                let separation = drive.separation(limit, value);
                let push = self.impulses[part] * sign;
                let apart = push - mass * (rate * sign + separation * substep.recip());
                let pressed = push * (1.0 - impulse_scale) - mass * mass_scale * (rate * sign + separation * bias_rate);
                set!(part, separation.simd_gt(0.0).select(apart, pressed).at_least(0.0) * sign);
            }
        }
        total
    }
}
