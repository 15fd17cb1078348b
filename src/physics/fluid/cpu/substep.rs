//! The two halves of a substep, for one particle whose sums over neighbours are known.
//!
//! A wall raises the [weight](super::weight) of a particle near it, and so the pressure pushes on it.
//! A body answers that pressure between the two halves. For the stop and the drag at its wall, its mass is split among
//! the particles that touch it, so a light body is not thrown about.

use glam::{Vec3, Vec3A};

use super::contacts::Contact;
use super::neighbours::Entry;
use super::pairs::Viscous;
use super::pores::{Link, Pore};
use crate::physics::fluid::particle::Particle;
use crate::physics::fluid::plan::{Phase, Plan};
use crate::physics::fluid::tuning::*;
use crate::physics::math::{Portable, flushed};

/// One particle's walls, and for each coupled body the number of particles that share it.
pub(super) struct Walls<'a> {
    pub contacts: &'a mut [Contact],
    pub sharers: &'a [f32],
}

impl Contact {
    /// How fast the density ratio rises as the wall comes nearer, if the neighbours' weights rise as its own does.
    #[inline(always)]
    pub(super) fn density_slope(&self, density_ratio: f32) -> f32 {
        2.0 * density_ratio * self.slope
    }

    #[inline(always)]
    fn split_inverse_mass(&self, sharers: &[f32]) -> f32 {
        self.inverse_mass * sharers[self.body]
    }
}

/// The equation of state: finds the pressure term from the neighbours' weighted `Σ ∇W` and `Σ W`.
/// Also applies the viscosity.
#[inline(always)]
pub(super) fn find_pressure(
    particle: &mut Particle,
    (gradient, sum): (Vec3A, f32),
    viscous: Option<Viscous<Vec3, f32>>,
    (contacts, pore): (&[Contact], &Pore),
    plan: &Plan,
) {
    let (mut gradient, density_ratio) = (gradient * pore.porosity, sum * pore.porosity);
    let phase = &plan.phases[particle.phase as usize];
    let substep = plan.params.substep;
    let mut wall_rate = 0.0;
    for contact in contacts {
        let slope = contact.density_slope(density_ratio);
        gradient -= contact.normal * slope;
        wall_rate -= slope * (Vec3A::from(particle.velocity) - contact.velocity).dot(contact.normal);
    }
    // A search can make the density ratio jump. Between searches only motion changes it.
    let rate = viscous.as_ref().map(|viscous| viscous.density_rate * pore.porosity + wall_rate);
    let growth = rate.map_or(density_ratio - particle.density_ratio, |rate| rate * substep);
    let compression = (density_ratio - 1.0).min(particle.compression + growth + OVERLAP_RATE * substep).max(0.0);
    particle.density_ratio = density_ratio;
    particle.compression = compression;
    particle.mean_compression =
        flushed(particle.mean_compression + (compression - particle.mean_compression) * RELAXATION_RATE);
    // Against a wall it is no stiffer than would undo the compression in one substep.
    let least_compliance = gradient.length_squared() * phase.inverse_mass * substep * substep;
    let stiffness = phase.stiffness * pore.stiffness;
    let is_too_stiff = !contacts.is_empty() && stiffness * least_compliance > 1.0;
    let stiffness = if is_too_stiff { least_compliance.recip() } else { stiffness };
    let strain = compression - RELAXATION * particle.mean_compression + (LOOKAHEAD * growth).min(compression);
    // A denser particle has more neighbours to push. Dividing by ρ² keeps the pressure linear, and the substep stable.
    particle.pressure_term = if compression > 0.0 {
        stiffness * strain.max(0.0) / (density_ratio * density_ratio)
    } else {
        growth.min(0.0) * (phase.bulk_viscosity / substep).min(MAX_BULK_VISCOSITY * stiffness)
    };

    if let Some(Viscous { force, closing_rate, .. }) = viscous {
        let time = plan.params.viscous_time;
        particle.velocity += force * (time * phase.inverse_mass);
        // Air is trapped where liquid near the surface collides.
        let exposure = ((FOAM_DEPTH - density_ratio) * 10.0).clamp(0.0, 1.0);
        let frothing = exposure * (closing_rate * phase.ripple_time / FOAM_ONSET - 1.0).clamp(0.0, 1.0);
        let foam_rate = FOAM_GROWTH * frothing * (1.0 - particle.foam) - FOAM_FADING * particle.foam;
        particle.foam = flushed(particle.foam + foam_rate * time);
    }
}

/// A particle's share of [surface tension](super::pairs::Pairs::surface_tension), from the neighbours' `g = Σ ∇W`. Takes
/// `∂E/∂ρ` into its pressure term, and returns `∂E/∂g` with the tension.
pub(super) fn surface_energy(particle: &mut Particle, gradient: Vec3A, phase: &Phase) -> Entry {
    let energy = phase.tension * phase.spacing.squared();
    particle.pressure_term -= SUCTION * energy * (SURFACE_DENSITY - particle.density_ratio).max(0.0);
    Entry::new((gradient * (GRADIENT_ENERGY * energy * phase.spacing.squared())).into(), phase.tension)
}

/// The pressure term on a particle's walls: the mean of its own and its neighbours', which sum to `around`.
#[inline(always)]
pub(super) fn wall_pressure(particle: &Particle, pore: &Pore, around: f32) -> f32 {
    0.5 * (particle.pressure_term / pore.porosity + around / particle.density_ratio)
}

/// Symplectic Euler: applies the neighbours' force, gravity, the grains and the walls, and moves the particle.
/// With the force comes the weighted sum of the neighbours' pressure terms.
#[inline(always)]
pub(super) fn integrate(
    particle: &mut Particle,
    (force, around): (Vec3A, f32),
    mut walls: Walls,
    (pore, links): (&Pore, &mut [Link]),
    plan: &Plan,
) {
    let phase = &plan.phases[particle.phase as usize];
    let substep = plan.params.substep;
    let inverse_mass = phase.inverse_mass * pore.porosity;
    let acceleration = force * inverse_mass + Vec3A::from(plan.params.gravity);
    let mut velocity = Vec3A::from(particle.velocity) + acceleration * substep;
    for zone in &plan.zones {
        velocity += Vec3A::from(zone.push(particle.position, velocity.into(), substep));
    }
    velocity = velocity.clamp(Vec3A::splat(-MAX_SPEED), Vec3A::splat(MAX_SPEED));
    let mut pressing = force * substep;
    for contact in &mut *walls.contacts {
        // A body that can be pushed has felt it already.
        if contact.inverse_mass == 0.0 {
            contact.pressure_term = wall_pressure(particle, pore, around);
        }
        let impulse = contact.pressure_term * contact.density_slope(particle.density_ratio) * substep;
        velocity += contact.normal * (impulse * inverse_mass);
        pressing += contact.normal * impulse;
    }
    if !links.is_empty() {
        velocity = pore.exchange(links, pressing, velocity, phase.mass);
    }
    let mut travel = velocity;
    if !walls.contacts.is_empty() {
        velocity = walls.solve_velocity(velocity, phase, substep);
        travel = walls.keep_clear(velocity, phase, substep);
    }
    particle.velocity = velocity.into();
    particle.position = (Vec3A::from(particle.position) + travel * substep).into();
}

impl Walls<'_> {
    /// Applies each wall's speculative contact and its implicit drag.
    #[inline(always)]
    fn solve_velocity(&mut self, mut velocity: Vec3A, phase: &Phase, substep: f32) -> Vec3A {
        for contact in &mut *self.contacts {
            let mass = 1.0 / (phase.inverse_mass + contact.split_inverse_mass(self.sharers));
            let relative = velocity - contact.velocity;
            let parting = relative.dot(contact.normal);
            let slip = relative - contact.normal * parting;
            let excess = (-parting - (contact.separation - CLEARANCE * phase.spacing).max(0.0) / substep).max(0.0);
            let skin_friction = SKIN_FRICTION * slip.length() * phase.inverse_radius * KERNEL_RADIUS;
            let rate = phase.wall_drag + contact.friction * (WALL_DRAG + skin_friction);
            let drag = rate * substep * contact.cover / LAYER_COVER;
            let impulse = slip * (drag * mass / (drag + mass * phase.inverse_mass)) - contact.normal * (excess * mass);
            contact.impulse = impulse;
            velocity -= impulse * phase.inverse_mass;
        }
        velocity
    }

    /// The velocity to move at so as to end clear of every wall. Those that cannot give way are solved again, last.
    #[inline(always)]
    fn keep_clear(&mut self, mut travel: Vec3A, phase: &Phase, substep: f32) -> Vec3A {
        for is_last in [false, true] {
            for contact in self.contacts.iter().rev().filter(|contact| !is_last || contact.is_fixed) {
                let least = ((CLEARANCE * phase.spacing - contact.separation) / substep).min(PUSH_SPEED);
                travel += contact.normal * (least - (travel - contact.velocity).dot(contact.normal)).max(0.0);
            }
        }
        self.contacts
            .iter_mut()
            .for_each(|contact| contact.separation += (travel - contact.velocity).dot(contact.normal) * substep);
        travel
    }
}

/// The mass that a surface sets moving in a substep: as much as sound crosses, unless the particle is spray.
pub(super) fn added_mass(particle: &Particle, contact: &Contact, plan: &Plan) -> f32 {
    // A particle's push grows as the root of its cover. Were the mass to grow more slowly, a light sheet would flutter.
    let area = (contact.cover / LAYER_COVER).sqrt();
    let share = (COURANT * (particle.density_ratio - SPRAY) / (1.0 - SPRAY)).clamp(SPRAY_ADDED_MASS, COURANT);
    plan.phases[particle.phase as usize].mass * share * area.min(1.0)
}
