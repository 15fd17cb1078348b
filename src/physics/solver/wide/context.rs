//! How soft the constraints are, and what else a pass may read.

use glam::FloatExt;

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
/// RATTLE applies each impulse in two kicks, which doubles a contact's stiffness. Past this share of the frequency, a
/// pyramid sways.
const RATTLE_RATE_SCALE: f32 = 0.85;
/// A heavy load on light links rings more and more unless `(h ω)²` is below 2. This share makes it 1.2.
const RATTLE_JOINT_SCALE: f32 = 0.7;
/// Friction that has to keep changing, as on a turntable, shows in the residual only if a sweep leaves some of its correction.
const RATTLE_FRICTION_GAIN: f32 = 0.8;
/// In a pour, each kick repeats the last one's blows, which shakes a pile down denser than friction would leave it.
/// There contacts take this damping ratio, which spreads a blow over more kicks, and friction takes its full correction.
const POURED_DAMPING_RATIO: f32 = 3.0;

/// `Solve` has soft constraints, and `Relax` rigid ones. `first` marks the first pass of its kind since the bodies moved,
/// and `backwards` one that takes each manifold's points from the last to the first.
#[derive(Clone, Copy)]
pub(crate) enum Pass {
    Prepare,
    Solve { first: bool, backwards: bool },
    Relax { first: bool, last: bool, backwards: bool },
    Bounce,
    Store,
}

pub(super) struct Context<'a> {
    pub problem: &'a Problem<'a>,
    pub bodies: &'a [BodyData],
    /// Whether the passes are those of RATTLE, each with a kick of its own, and not those of `soft-step`.
    pub is_rattle: bool,
    /// Whether any body's inertia changes from one substep to the next.
    pub has_tops: bool,
    churn: f32,
    pub floor: u8,
    pub substep: f32,
    pub inverse_substep: f32,
    /// The time for which the present impulses act.
    pub duration: f32,
    /// This turns the last step's forces into impulses. It is zero without warm starting.
    pub warm_time: f32,
}

impl<'a> Context<'a> {
    pub fn new(batch: &Batch<'a>, bodies: &'a [BodyData], has_tops: bool) -> Self {
        let substep = batch.substep();
        let duration = batch.kick();
        let warm_time = if batch.problem.settings.warm_start { duration } else { 0.0 };
        let is_rattle = batch.problem.settings.is_second_order();
        Self {
            problem: batch.problem,
            bodies,
            is_rattle,
            has_tops,
            churn: batch.churn,
            floor: batch.floor,
            substep,
            inverse_substep: substep.recip(),
            duration,
            warm_time,
        }
    }

    pub fn contact_softness(&self, colour: u8) -> Softness {
        let stiffening = if (FIRST_OBSTACLE_COLOUR..OVERFLOW).contains(&colour) { OBSTACLE_STIFFENING } else { 1.0 };
        Softness::new(
            stiffening * self.rate_scale() * CONTACT_RATE_SHARE * self.inverse_substep,
            CONTACT_DAMPING_RATIO.lerp(POURED_DAMPING_RATIO, self.churn)
                * (self.refinement() / f32::from(1_u8 << self.floor)).max(1.0),
            self.substep,
        )
    }

    fn rate_scale(&self) -> f32 {
        if self.is_rattle { RATTLE_RATE_SCALE } else { 1.0 }
    }

    pub fn friction_gain(&self) -> f32 {
        if self.is_rattle { RATTLE_FRICTION_GAIN.lerp(1.0, self.churn) } else { 1.0 }
    }

    pub fn joint_softness(&self) -> Softness {
        let rate = JOINT_RATE_SHARE * self.inverse_substep * if self.is_rattle { RATTLE_JOINT_SCALE } else { 1.0 };
        Softness::new(rate, JOINT_DAMPING_RATIO * self.refinement(), self.substep)
    }

    /// How many times its usual substeps the batch has. Damping grows by as much, so that a row gets stiffer but closes
    /// no faster, which would turn its error into speed. A structure's contacts have no error to speak of, and with more
    /// damping they would ring after a blow, so its floor is left out.
    fn refinement(&self) -> f32 {
        let settings = self.problem.settings;
        (settings.time_step() * self.inverse_substep / settings.effective_substeps() as f32).round()
    }
}
