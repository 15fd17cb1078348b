//! What is remembered of each body between steps, and what that and the sweeps' results say of an island.
//!
//! ```text
//! sag = a² h² / g       a   the acceleration that a body's contacts' forces stand for
//!                       h   the plain substep;  g   gravity
//! ```
//!
//! Plain sweeps squeeze a body by about `a h²`, and it carries about `a / g` others. So the mean of `sag` over a
//! structure is about how far it would sink with no preloads.

use glam::Vec3A;

use crate::physics::body::{Bodies, Body, Frame};
use crate::physics::island::{Island, Plan};
use crate::physics::math::{Portable, Spatial};
use crate::physics::settings::Settings;
use crate::physics::solver::batch::{Residual, TakedownRole};

/// A body is *still* below this speed, in m/s: some ten times what rounding leaves in a tall structure.
const STILL_SPEED: f32 = 5e-6;
/// A body is *calm* while it moves less than this many of its thicknesses in a second.
pub(super) const CALM_SPEED: f32 = 0.1;
/// An island is *at rest* while no body has this share of that speed.
const REST_SHARE: f32 = 0.01;
/// A body has *fallen* once it has moved this many thicknesses from where it stood.
const FALL: f32 = 4.0;
/// The sag that a structure can bear, in thicknesses: a stack, and what stands by thrust. An arch that is squeezed
/// also bends, by tens of times as much, and bending moves its line of thrust.
const SAFE_SAG: [f32; 2] = [0.125, 0.002];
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
    /// Its odometer and its load when it was last held. A load is the `a` above.
    held_at: f64,
    held_load: f32,
    /// Its load, as far as that is what it carried when it stood. It is zero once it has fallen.
    dead_load: f32,
    /// Whether the last takedown held it, or its island was at rest.
    is_held: bool,
    /// Whether it was built where no takedown could find its forces, and has not fallen since.
    by_thrust: bool,
    pub has_fallen: bool,
    /// Whether the sweeps left its whole island at rest.
    pub is_still: bool,
}

impl Default for Standing {
    fn default() -> Self {
        let [is_held, by_thrust, has_fallen, is_still] = [true, false, false, false];
        Self { held_at: 0.0, held_load: f32::INFINITY, dead_load: 0.0, is_held, by_thrust, has_fallen, is_still }
    }
}

impl Standing {
    /// One of `count` bodies whose forces are unknown. It is taken to carry a course of them from either side.
    pub fn by_thrust(count: usize, settings: &Settings) -> Self {
        let dead_load = 2.0 * settings.gravity.length() * (count as f32).sqrt();
        Self { dead_load, is_held: false, by_thrust: true, ..Self::default() }
    }
}

/// How many times as stiff as plain ones an island's sweeps must be for it to stand. The bodies that count are those
/// which are not held, or all if something fast has reached it, since a blow does not wait for the takedown to fail.
/// What has mostly fallen counts for little.
pub(super) fn stiffening_to_stand(
    members: &[u32],
    standings: &[Standing],
    bodies: &Bodies,
    settings: &Settings,
) -> f32 {
    let is_struck = members.iter().any(|&body| bodies.frames[body as usize].fast);
    let [mut sum, mut upright] = [0.0; 2];
    for &body in members {
        let standing = &standings[body as usize];
        if is_struck || !standing.is_held {
            let safe = SAFE_SAG[usize::from(standing.by_thrust)] * bodies.frames[body as usize].thickness;
            sum += standing.dead_load.squared() / safe;
        }
        upright += f32::from(!standing.has_fallen);
    }
    let (count, substep) = (members.len() as f32, settings.time_step() / settings.effective_substeps() as f32);
    sum / count * substep * substep / settings.gravity.length().max(f32::MIN_POSITIVE) * (upright / count).squared()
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
pub(super) fn speed(velocity: Spatial, frame: &Frame) -> f32 {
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
        // Refined sweeps that have brought an island to rest have found its forces, as a takedown would.
        let is_slow = |speed: f32| speed < REST_SHARE * CALM_SPEED;
        let is_at_rest = island.refinement > 0
            && is_slow(self.top_speed(island))
            && self.members(island).all(|(body, frame)| is_slow(speed(body.velocity, frame)));
        let [mut slowest, mut total_speed, mut mass] = [f32::MAX, 0.0, 0.0];
        for ((_, frame), velocity) in self.members(island).zip(&velocities[island.slot_range()]) {
            let speed = velocity.linear().length();
            (slowest, total_speed, mass) = (slowest.min(speed), total_speed + speed, mass + frame.inverse_mass.recip());
        }
        // Travel that all its bodies share, as on a lift, is no fall.
        let ride = slowest * settings.time_step();
        // A load beyond the island's whole weight comes from overlap or a blow, and not from standing.
        let weight = settings.gravity.length() * mass;
        let mut survey = Survey { is_still, speed: total_speed, ..Survey::default() };
        for (&index, slot) in plan.members(island).iter().zip(island.slot_range()) {
            let (standing, frame) = (&mut standings[index as usize], &bodies.frames[index as usize]);
            let (residual, scale) = (residuals[slot], frame.thickness.recip());
            let load = residual.load.min(2.0 * weight * frame.inverse_mass);
            standing.is_still = is_still;
            standing.held_at += f64::from(ride);
            if had_takedown || is_at_rest {
                standing.is_held = (is_at_rest && !standing.has_fallen) || roles[slot] != TakedownRole::Out;
                if standing.is_held {
                    standing.held_at = frame.travel;
                    if speed(velocities[slot], frame) < CALM_SPEED {
                        standing.held_load = load;
                    }
                }
            }
            standing.has_fallen = (frame.travel - standing.held_at) as f32 * scale > FALL;
            standing.is_held &= !standing.has_fallen;
            standing.by_thrust &= !standing.has_fallen;
            standing.dead_load = if standing.has_fallen { 0.0 } else { load.min(ROCKING * standing.held_load) };
            survey.held += f32::from(standing.is_held);
            survey.residual += (residual.linear + residual.error * settings.rate as f32) * scale + residual.angular;
            if frame.fast {
                // They take a turn as straight, so a corner that whirls may strike with no force to show for it.
                let body = &bodies.states[index as usize];
                let [_, swing] = body.reach_and_swing(frame, settings, bodies.activity);
                survey.residual += if body.jointed { 0.0 } else { swing * scale * body.velocity.angular().length() };
            }
            if residual.error > 0.0 {
                let body = &bodies.states[index as usize];
                // An overlap that the body's own motion explains will pass, and is no sag.
                let passing = PASSING_STEPS * settings.time_step() * body.velocity.linear().length();
                survey.contact_error += ((residual.error - passing).max(0.0) * scale).squared();
                survey.joint_error = survey.joint_error.max(if body.jointed { residual.error * scale } else { 0.0 });
                survey.is_torn |= body.jointed && residual.error > 2.0 * frame.radius;
            }
        }
        let count = island.bodies as f32;
        let contact_error = (survey.contact_error / count).sqrt();
        Survey { held: survey.held / count, speed: survey.speed / count, contact_error, ..survey }
    }
}
