//! What is remembered of each body between steps, and what that and the sweeps' results say of an island.
//!
//! ```text
//! strain = a h² / t       a   the acceleration that its contacts' forces stand for
//!                         h   the plain substep;  t   half the body's thickness
//! ```
//!
//! The strain is about the share of itself by which plain sweeps would squeeze a body, if it had no preload.

use glam::Vec3A;

use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::island::{Island, Plan};
use crate::physics::math::Spatial;
use crate::physics::settings::Settings;
use crate::physics::solver::batch::{Residual, TakedownRole};

/// A body is *still* below this speed, in m/s: some ten times what rounding leaves in a tall structure.
const STILL_SPEED: f32 = 5e-6;
/// A body is *calm* while it moves less than this many of its thicknesses in a second.
pub(super) const CALM_SPEED: f32 = 0.1;
/// A body has *fallen* once it has moved this many thicknesses from where it stood.
const FALL: f32 = 4.0;
/// A structure that rocks can put this many times its standing load on a body. More than that comes from a blow.
const ROCKING: f32 = 2.0;
/// A body that moves may overlap by this many steps of its travel.
const PASSING_STEPS: f32 = 4.0;

/// The world as the sweeps have left it. Its lists are by slot.
pub(crate) struct Swept<'a> {
    pub settings: &'a Settings,
    pub bodies: &'a Bodies,
    pub plan: &'a Plan,
    pub velocities: &'a [Spatial],
    pub residuals: &'a [Residual],
    pub roles: &'a [TakedownRole],
}

/// How a body stands.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// Its odometer and its strain when a takedown last held it.
    held_at: f64,
    held_strain: f32,
    /// Its strain, as far as that is what it carried when it stood. It is zero once it has fallen.
    dead_strain: f32,
    /// Whether the last takedown held it.
    is_held: bool,
    pub has_fallen: bool,
    /// Whether the sweeps left its whole island at rest.
    pub is_still: bool,
}

impl Default for Standing {
    fn default() -> Self {
        let (held_at, held_strain, dead_strain) = (0.0, f32::INFINITY, 0.0);
        Self { held_at, held_strain, dead_strain, is_held: true, has_fallen: false, is_still: false }
    }
}

/// The strain that an island's sweeps must bear for it to stand. It is that of the bodies which no takedown holds,
/// or of all if something fast has reached it, since a blow comes too suddenly to wait for the takedown to fail.
///
/// A fourth-power mean heeds the foot of a tower, but not one pinched body. What has mostly fallen counts for little.
pub(super) fn strain_at_stake(members: &[u32], standings: &[Standing], bodies: &Bodies) -> f32 {
    let is_struck = members.iter().any(|&body| bodies.frames[body as usize].fast);
    let [mut powers, mut upright] = [0.0; 2];
    for standing in members.iter().map(|&body| &standings[body as usize]) {
        powers += if standing.is_held && !is_struck { 0.0 } else { standing.dead_strain.powi(4) };
        upright += f32::from(!standing.has_fallen);
    }
    let count = members.len() as f32;
    (powers / count).sqrt().sqrt() * (upright / count).powi(2)
}

/// What the sweeps made of an island.
#[derive(Default)]
pub(super) struct Survey {
    /// Whether they left it at rest, and so solved it exactly.
    pub is_still: bool,
    /// The share of its bodies that the last takedown held.
    pub held: f32,
    /// The root mean square of its overlaps, in thicknesses, and its mean speed in m/s.
    pub contact_error: f32,
    pub speed: f32,
    /// The sum of its residuals, in thicknesses or radians a second.
    pub residual: f32,
    /// The widest gap at a joint, in thicknesses, and whether any is open by a whole body.
    pub joint_error: f32,
    pub is_torn: bool,
}

/// How fast a body's surface moves at most, in its thicknesses a second.
fn speed(velocity: Spatial, frame: &Frame) -> f32 {
    (velocity.linear().length() + velocity.angular().length() * frame.radius) / frame.thickness
}

impl Swept<'_> {
    pub(super) fn members(&self, island: &Island) -> impl Iterator<Item = (&Body, &Frame)> + Clone {
        self.plan.members(island).iter().map(|&body| self.bodies.get(body))
    }

    /// Whether an island began the step calm, but for a drift that its bodies share.
    pub(super) fn is_calm(&self, island: &Island, drift: Vec3A) -> bool {
        let drift = Spatial::new(drift, Vec3A::ZERO);
        self.members(island).all(|(body, frame)| speed(body.velocity - drift, frame) < CALM_SPEED)
    }

    /// Whether it began the step calm but for falling, as what is built with gaps does.
    pub(super) fn only_falls(&self, island: &Island) -> bool {
        let down = Vec3A::from(self.settings.gravity).normalize_or_zero();
        self.members(island).all(|(body, frame)| {
            let fall = Spatial::new(down * down.dot(body.velocity.linear()).max(0.0), Vec3A::ZERO);
            speed(body.velocity - fall, frame) < CALM_SPEED
        })
    }

    /// The speed that the sweeps gave its fastest body.
    pub(super) fn top_speed(&self, island: &Island) -> f32 {
        let velocities = self.members(island).zip(&self.velocities[island.slot_range()]);
        velocities.map(|((_, frame), &velocity)| speed(velocity, frame)).fold(0.0, f32::max)
    }

    /// Brings the standings of an island's bodies up to date.
    pub(super) fn survey(&self, island: &Island, had_takedown: bool, standings: &mut [Standing]) -> Survey {
        let Self { settings, bodies, plan, velocities, residuals, roles } = *self;
        let is_still = island.slot_range().all(|slot| {
            let (velocity, radius) = (velocities[slot], bodies.frames[plan.slot_bodies[slot] as usize].radius);
            let square = velocity.linear().length_squared() + velocity.angular().length_squared() * radius * radius;
            square < STILL_SPEED * STILL_SPEED
                && residuals[slot].error == 0.0
                && residuals[slot].linear < CALM_SPEED * radius
        });
        let substep = settings.time_step() / settings.effective_substeps() as f32;
        let speeds = || velocities[island.slot_range()].iter().map(|velocity| velocity.linear().length());
        // Travel that all its bodies share, as on a lift, is no fall.
        let ride = speeds().fold(f32::MAX, f32::min) * settings.time_step();
        // A load beyond the island's whole weight comes from overlap or a blow, and not from standing.
        let weight =
            settings.gravity.length() * self.members(island).map(|(_, it)| it.inverse_mass.recip()).sum::<f32>();
        let mut survey = Survey { is_still, speed: speeds().sum(), ..Survey::default() };
        for (&index, slot) in plan.members(island).iter().zip(island.slot_range()) {
            let (standing, frame) = (&mut standings[index as usize], &bodies.frames[index as usize]);
            let (residual, scale) = (residuals[slot], frame.thickness.recip());
            let strain = residual.load.min(2.0 * weight * frame.inverse_mass) * substep * substep * scale;
            standing.is_still = is_still;
            standing.held_at += f64::from(ride);
            if had_takedown {
                standing.is_held = roles[slot] != TakedownRole::Out;
                if standing.is_held {
                    standing.held_at = frame.travel;
                    if speed(velocities[slot], frame) < CALM_SPEED {
                        standing.held_strain = strain;
                    }
                }
            }
            standing.has_fallen = (frame.travel - standing.held_at) as f32 * scale > FALL;
            standing.is_held &= !standing.has_fallen;
            standing.dead_strain = if standing.has_fallen { 0.0 } else { strain.min(ROCKING * standing.held_strain) };
            survey.held += f32::from(standing.is_held);
            survey.residual += (residual.linear + residual.error * settings.rate as f32) * scale + residual.angular;
            if residual.error > 0.0 {
                let body = &bodies.states[index as usize];
                // An overlap that the body's own motion explains will pass, and is no sag.
                let passing = PASSING_STEPS * settings.time_step() * body.velocity.linear().length();
                survey.contact_error += ((residual.error - passing).max(0.0) * scale).powi(2);
                survey.joint_error = survey.joint_error.max(if body.jointed { residual.error * scale } else { 0.0 });
                survey.is_torn |= body.jointed && residual.error > 2.0 * frame.radius;
            }
        }
        let count = island.bodies as f32;
        let contact_error = (survey.contact_error / count).sqrt();
        Survey { held: survey.held / count, speed: survey.speed / count, contact_error, ..survey }
    }
}
