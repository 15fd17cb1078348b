//! The two halves of a substep, for one particle whose sums over neighbours are known.
//!
//! A wall stands for the liquid's mirror image in it: it adds to the crowding, and the pressure pushes on it.
//! A body's mass is split among the particles that touch it, so a light body is not thrown about.

use glam::{Vec3A, Vec4};

use super::contacts::{Contact, Owner};
use crate::physics::liquid::particle::Particle;
use crate::physics::liquid::plan::{Kind, Plan};
use crate::physics::liquid::tuning::*;

/// What a particle's neighbours' velocities come to.
pub(super) struct Rubbing {
    /// The force of viscosity, and the rate at which the crowding grows.
    pub force: Vec4,
    pub churn: f32,
}

/// How many particles share each proxy.
pub(super) type Touches<'a> = &'a [f32];

impl Contact {
    #[inline(always)]
    fn split_mobility(&self, touches: Touches) -> f32 {
        match self.owner {
            Owner::Proxy(proxy) => self.mobility * touches[proxy],
            Owner::Triangle(_) => 0.0,
        }
    }
}

/// Finds the particle's load. `pairs` has its neighbours' part of the crowding's gradient, and of the crowding.
#[inline(always)]
pub(super) fn feel(
    particle: &mut Particle,
    pairs: Vec4,
    rubbing: Option<Rubbing>,
    contacts: &mut [Contact],
    plan: &Plan,
    touches: Touches,
) {
    let (kind, substep) = (&plan.kinds[particle.kind as usize], plan.rules.substep);
    let (mut gradient, mut crowding, mut wall_rate, mut give) = (Vec3A::from_vec4(pairs), pairs.w, 0.0, 0.0);
    if !contacts.is_empty() {
        crowding += weigh_walls(contacts, kind);
        for contact in &*contacts {
            gradient -= contact.normal * contact.slope;
            wall_rate -= contact.slope * (Vec3A::from(particle.velocity) - contact.velocity).dot(contact.normal);
            give += contact.slope * contact.slope * contact.split_mobility(touches);
        }
    }
    // A search can make the crowding jump. Between searches only motion changes it.
    let growth =
        rubbing.as_ref().map_or(crowding - particle.crowding, |rubbing| (rubbing.force.w + wall_rate) * substep);
    let squeeze = (crowding - 1.0).min(particle.squeeze + growth + CREEP * substep).max(0.0);
    particle.settled += (squeeze - particle.settled) * YIELD_RATE;
    // Against a wall it is no stiffer than would undo the squeeze in one substep.
    let mobility = (gradient.length_squared() * kind.inverse_mass + BODY_SHARE * give) * substep * substep;
    let stiffness =
        if !contacts.is_empty() && kind.stiffness * mobility > 1.0 { mobility.recip() } else { kind.stiffness };
    let strain = squeeze - YIELD * particle.settled + (LOOKAHEAD * growth).min(squeeze);
    (particle.crowding, particle.squeeze) = (crowding, squeeze);
    // A crowded particle has more neighbours to push. This keeps the pressure linear, and the substep stable.
    particle.load = if squeeze > 0.0 {
        stiffness * strain.max(0.0) / (crowding * crowding)
    } else {
        growth.min(0.0) * (kind.thinning / substep).min(MOST_THINNING * stiffness)
    };

    if let Some(Rubbing { force, churn }) = rubbing {
        let time = plan.rules.rub_time;
        particle.velocity += force.truncate() * (time * kind.inverse_mass);
        // Air is trapped where liquid near the surface collides.
        let frothing = ((FOAM_DEPTH - crowding) * 10.0).clamp(0.0, 1.0)
            * (churn * kind.ripple_time / FOAM_ONSET - 1.0).clamp(0.0, 1.0);
        particle.foam += (FOAM_GROWTH * frothing * (1.0 - particle.foam) - FOAM_FADING * particle.foam) * time;
    }
}

/// A row of `skins`, from the neighbours' part of the crowding's gradient. Where a wall stands in for the missing
/// neighbours there is no surface, so a drop meets a wall square on.
pub(super) fn skin(kind: &Kind, pairs: Vec3A, contacts: &[Contact]) -> [f32; 4] {
    let gradient = contacts.iter().fold(pairs, |gradient, contact| gradient - contact.normal * (0.5 * contact.slope));
    let (normal, steepness) = gradient.normalize_and_length();
    let stress =
        SURFACE_STRESS * kind.tension * kind.spacing.powi(2) * (steepness * kind.spacing - SURFACE_ONSET).max(0.0);
    (normal * stress.sqrt()).extend(kind.tension).into()
}

/// Sets each contact's crowding and slope, and returns their joint crowding. Where two walls meet, they overlap.
#[inline(always)]
fn weigh_walls(contacts: &mut [Contact], kind: &Kind) -> f32 {
    let (mut open, inverse_spacing) = (1.0, kind.sharpness * REACH);
    for contact in &mut *contacts {
        // Closer than half a spacing it grows in a straight line, so that it gets no stiffer.
        let depth = (1.0 - contact.gap * inverse_spacing).clamp(0.0, 1.0);
        let curved = depth.min(0.5);
        let factor = WALL_CROWDING * contact.weight * curved * curved;
        contact.crowding = factor * (3.0 * depth - 2.0 * curved);
        contact.slope = 3.0 * factor * inverse_spacing / (1.0 - contact.crowding);
        open *= 1.0 - contact.crowding;
    }
    let share = if 1.0 - open < MOST_WALL_CROWDING { open } else { 0.0 };
    contacts.iter_mut().for_each(|contact| contact.slope *= share);
    (1.0 - open).min(MOST_WALL_CROWDING)
}

/// Applies pressure, gravity and the walls, and moves the particle.
#[inline(always)]
pub(super) fn advance(particle: &mut Particle, force: Vec3A, contacts: &mut [Contact], plan: &Plan, touches: Touches) {
    let (kind, substep) = (&plan.kinds[particle.kind as usize], plan.rules.substep);
    let mut velocity =
        Vec3A::from(particle.velocity) + (force * kind.inverse_mass + Vec3A::from(plan.rules.gravity)) * substep;
    for zone in &plan.zones {
        velocity += Vec3A::from(zone.push(particle.position, velocity.into(), substep));
    }
    velocity = velocity.clamp(Vec3A::splat(-TOP_SPEED), Vec3A::splat(TOP_SPEED));
    let mut travel = velocity;
    if !contacts.is_empty() {
        velocity = meet_walls(velocity, particle.load, contacts, kind, substep, touches);
        travel = keep_clear(velocity, contacts, kind, substep);
    }
    particle.velocity = velocity.into();
    particle.position = (Vec3A::from(particle.position) + travel * substep).into();
}

#[inline(always)]
fn meet_walls(
    mut velocity: Vec3A,
    load: f32,
    contacts: &mut [Contact],
    kind: &Kind,
    substep: f32,
    touches: Touches,
) -> Vec3A {
    for contact in &mut *contacts {
        contact.impulse = contact.normal * (-load * contact.slope * substep);
        velocity -= contact.impulse * kind.inverse_mass;
    }
    for contact in contacts {
        let (relative, mass) =
            (velocity - contact.velocity, 1.0 / (kind.inverse_mass + contact.split_mobility(touches)));
        let parting = relative.dot(contact.normal);
        let slip = relative - contact.normal * parting;
        let excess = (-parting - (contact.gap - CLEARANCE * kind.spacing).max(0.0) / substep).max(0.0);
        let rate = kind.cling + contact.friction * (WALL_DRAG + SKIN_FRICTION * slip.length() * kind.sharpness * REACH);
        let hold = rate * substep * contact.crowding * (8.0 / WALL_CROWDING);
        let impulse = slip * (hold * mass / (hold + mass * kind.inverse_mass)) - contact.normal * (excess * mass);
        contact.impulse += impulse;
        velocity -= impulse * kind.inverse_mass;
    }
    velocity
}

/// The velocity to move at so as to end clear of every wall. Those that cannot give way have the last word.
#[inline(always)]
fn keep_clear(mut travel: Vec3A, contacts: &mut [Contact], kind: &Kind, substep: f32) -> Vec3A {
    for is_last in [false, true] {
        for contact in contacts.iter().rev().filter(|contact| !is_last || contact.is_firm) {
            let least = ((CLEARANCE * kind.spacing - contact.gap) / substep).min(PUSH_SPEED);
            travel += contact.normal * (least - (travel - contact.velocity).dot(contact.normal)).max(0.0);
        }
    }
    contacts.iter_mut().for_each(|contact| contact.gap += travel.dot(contact.normal) * substep);
    travel
}

/// The mass that a surface sets moving in a substep if it moves: as much as sound crosses, unless the particle is spray.
pub(super) fn dragged_mass(particle: &Particle, contact: &Contact, plan: &Plan) -> f32 {
    let share = (COURANT * (particle.crowding - SPRAY) / (1.0 - SPRAY)).clamp(LOOSE_DRAG, COURANT);
    plan.kinds[particle.kind as usize].mass * share * (contact.crowding * (8.0 / WALL_CROWDING)).min(1.0)
}
