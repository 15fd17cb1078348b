//! How soft the constraints are, and what else a pass over them may read.

use super::bodies::BodyData;
use crate::physics::constraint::Softness;
use crate::physics::island::{FIRST_OBSTACLE_COLOUR, OVERFLOW};
use crate::physics::solver::batch::{Batch, Problem};

/// Contacts are springs of this share of the substep rate: 30 Hz by default. Stiffer ones jitter.
const CONTACT_RATE_SHARE: f32 = 0.125;
/// They are heavily overdamped, so that an overlap does not turn into a bounce.
const CONTACT_DAMPING_RATIO: f32 = 10.0;
/// A contact with an obstacle moves only one body, so it can be stiffer.
const OBSTACLE_STIFFENING: f32 = 2.0;
/// A joint is solved as one block and never lets go, so it can be as stiff as the substep allows: 60 Hz by default.
const JOINT_RATE_SHARE: f32 = 0.25;
const JOINT_DAMPING_RATIO: f32 = 2.0;

pub(crate) fn contact_hertz(substep: f32) -> f32 {
    CONTACT_RATE_SHARE * substep.recip()
}

pub(crate) fn joint_hertz(substep: f32) -> f32 {
    JOINT_RATE_SHARE * substep.recip()
}

pub(super) struct Context<'a> {
    pub problem: &'a Problem<'a>,
    pub bodies: &'a [BodyData],
    pub substep: f32,
    pub inverse_substep: f32,
    /// This turns the last step's forces into impulses. It is zero without warm starting.
    pub warm_time: f32,
}

impl<'a> Context<'a> {
    pub fn new(batch: &Batch<'a>, bodies: &'a [BodyData]) -> Self {
        let substep = batch.substep();
        let warm_time = if batch.problem.settings.warm_start { substep } else { 0.0 };
        Self { problem: batch.problem, bodies, substep, inverse_substep: substep.recip(), warm_time }
    }

    pub fn contact_softness(&self, colour: u8) -> Softness {
        let stiffening = if (FIRST_OBSTACLE_COLOUR..OVERFLOW).contains(&colour) { OBSTACLE_STIFFENING } else { 1.0 };
        Softness::new(stiffening * contact_hertz(self.substep), CONTACT_DAMPING_RATIO, self.substep)
    }

    pub fn joint_softness(&self) -> Softness {
        Softness::new(joint_hertz(self.substep), JOINT_DAMPING_RATIO, self.substep)
    }
}
