//! What a substep does to the walls, in a fixed order. `particles/added_mass.rs` has the equations for bodies.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::contacts::Contact;
use super::neighbours::Entry;
use super::{Cpu, RUN, pore_at, substep};
use crate::physics::fluid::boundary::Boundary;
use crate::physics::fluid::particle::Particle;
use crate::physics::fluid::plan::Plan;
use crate::physics::fluid::tuning::{CARRIER_LOOKAHEAD, GRAZING, MAX_CONTACTS};
use crate::physics::fluid::wetting::{RimPoint, WetSurface, Wetting};
use crate::physics::math::{Portable, Spatial};
use crate::physics::particles::{Coupling, FluidLoad, LiquidLoad};

/// For each dynamic body among one particle's contacts, its place and `g`.
fn gradients(contacts: &[Contact], density_ratio: f32) -> impl Iterator<Item = (usize, Spatial)> {
    let body = |contact: &Contact| (contact.inverse_mass > 0.0 && contact.slope > 0.0).then_some(contact.body);
    contacts.iter().enumerate().filter_map(move |(rank, first)| {
        let own = body(first).filter(|&own| contacts[..rank].iter().all(|earlier| body(earlier) != Some(own)))?;
        let parts = contacts[rank..].iter().filter(|contact| body(contact) == Some(own));
        let part = |contact: &Contact| contact.wrench(contact.normal) * contact.density_slope(density_ratio);
        Some((own, parts.map(part).fold(Spatial::ZERO, |sum, part| sum + part)))
    })
}

/// A contact's part of `r`. It is 0 but for a triangle that has a carrier.
fn approach(particle: &Particle, contact: &Contact) -> f32 {
    let closing = (contact.velocity - Vec3A::from(particle.velocity)).dot(contact.normal);
    let is_carried = contact.triangle.is_some() && contact.inverse_mass > 0.0 && !contact.is_braked();
    if is_carried { CARRIER_LOOKAHEAD * closing * contact.density_slope(particle.density_ratio) } else { 0.0 }
}

/// `k`, or 0 if the walls feel no pressure and no carrier is closing. A wall's force grows with `g` even where the
/// pressure is the neighbours', so the added mass must too, and not with its square: a light body would be flung by the
/// particles that graze it.
fn stiffness(particle: &Particle, contacts: &[Contact], plan: &Plan) -> f32 {
    let phase = &plan.phases[particle.phase as usize];
    let slope: f32 = contacts.iter().map(|contact| contact.density_slope(particle.density_ratio)).sum();
    let stiffness = phase.stiffness / (particle.density_ratio.squared() * (slope * phase.spacing + GRAZING));
    let is_pressed =
        contacts[0].pressure_term > 0.0 || contacts.iter().any(|contact| approach(particle, contact) > 0.0);
    if is_pressed { stiffness } else { 0.0 }
}

impl Cpu {
    /// Between the two halves: lets the bodies answer the pressures, and the pressures the bodies.
    pub(super) fn press_bodies(&mut self, particles: &mut [Particle], plan: &Plan, coupling: &mut Coupling) {
        let Self { runs, positions, pressures, loads, answers, .. } = self;
        let substep = plan.params.substep;
        let runs = &mut runs[..particles.len().div_ceil(RUN)];
        for (run, particles) in runs.iter().zip(particles.chunks(RUN)).filter(|(run, _)| run.is_coupled) {
            for contacts in run.contacts.chunk_by(|a, b| a.particle == b.particle) {
                let particle = &particles[contacts[0].particle];
                for (body, gradient) in gradients(contacts, particle.density_ratio) {
                    loads[body].impulse = loads[body].impulse - gradient * (contacts[0].pressure_term * substep);
                    let mass = stiffness(particle, contacts, plan) * substep * substep;
                    loads[body].add_mass(gradient, mass);
                    let own = contacts.iter().filter(|contact| contact.body == body);
                    let rate: f32 = own.map(|contact| approach(particle, contact)).sum();
                    loads[body].closing_momentum += gradient.linear() * (mass * rate);
                }
            }
        }
        coupling.bear(loads, answers);
        loads.fill(LiquidLoad::ZERO);
        for (first, run) in (0..).step_by(RUN).zip(runs).filter(|(_, run)| run.is_coupled) {
            for contacts in run.contacts.chunk_by_mut(|a, b| a.particle == b.particle) {
                let index = first + contacts[0].particle;
                let particle = &mut particles[index];
                let rate =
                    |(body, it): (usize, Spatial)| (body, it.dot(&(answers[body].change + answers[body].closing)));
                let rates: ArrayVec<_, { MAX_CONTACTS as usize }> =
                    gradients(contacts, particle.density_ratio).map(rate).collect();
                if rates.iter().any(|&(_, rate)| rate != 0.0) {
                    let stiffness = stiffness(particle, contacts, plan) * substep;
                    let change = stiffness * rates.iter().map(|(_, rate)| rate).sum::<f32>();
                    particle.pressure_term += change * pore_at(&run.pores, contacts[0].particle).porosity;
                    // A body has answered only its own part. In a crease between two, the other's would have no reaction.
                    for contact in &mut *contacts {
                        let own = rates.iter().find(|&&(body, _)| body == contact.body);
                        contact.pressure_term += own.map_or(change, |(_, rate)| stiffness * rate);
                    }
                    pressures[index] =
                        Entry::new(particle.position, positions[index].scalar() * particle.pressure_term);
                }
                for contact in contacts {
                    contact.velocity = match contact.triangle {
                        Some(_) => {
                            let change = answers[contact.body].change;
                            contact.velocity + change.linear() + contact.path_velocity * change.angular().x
                        }
                        None => {
                            coupling.velocity(contact.body).at(contact.arm)
                                + coupling.bodies[contact.body].surface_slip(contact.normal)
                        }
                    };
                }
            }
        }
    }

    /// After both: collects what else the particles gave the walls, and moves those.
    pub(super) fn move_walls(&mut self, particles: &[Particle], plan: &Plan, boundary: &mut Boundary) {
        for (run, particles) in self.runs.iter_mut().zip(particles.chunks(RUN)).filter(|(run, _)| run.is_coupled) {
            for contact in &mut run.contacts {
                let Contact { impulse, arm, body, .. } = *contact;
                if contact.inverse_mass > 0.0 {
                    self.loads[body].impulse = self.loads[body].impulse + contact.wrench(impulse);
                }
                let pressing = contact.pressure_term * contact.density_slope(particles[contact.particle].density_ratio);
                let impulse = impulse - contact.normal * (pressing * plan.params.substep);
                if let Some(triangle) = contact.triangle.filter(|_| impulse != Vec3A::ZERO) {
                    let added_mass = substep::added_mass(&particles[contact.particle], contact, plan);
                    boundary.surfaces.push(
                        triangle,
                        arm,
                        FluidLoad {
                            impulse: impulse.into(),
                            added_mass,
                            flux: added_mass * particles[contact.particle].velocity.length(),
                        },
                    );
                }
                let wall = boundary.coupling.velocity(body);
                if wall.angular() != Vec3A::ZERO && contact.triangle.is_none() {
                    contact.turn(wall, particles[contact.particle].velocity.into(), plan.params.substep);
                }
            }
        }
        boundary.coupling.advance();
    }

    /// After the last substep.
    pub(super) fn wetting(&self, particles: &[Particle], plan: &Plan, coupling: &Coupling) -> Wetting {
        let mut wetting = Wetting { surfaces: vec![WetSurface::default(); coupling.bodies.len()], rims: Vec::new() };
        let is_wet = |contact: &&Contact| contact.triangle.is_none() && contact.slope > 0.0;
        for (run, particles) in self.runs.iter().zip(particles.chunks(RUN)).filter(|(run, _)| run.is_coupled) {
            for contacts in run.contacts.chunk_by(|a, b| a.particle == b.particle) {
                let particle = &particles[contacts[0].particle];
                let phase = &plan.phases[particle.phase as usize];
                let volume = phase.spacing.cubed();
                for (rank, contact) in contacts.iter().enumerate().filter(|(_, contact)| is_wet(contact)) {
                    let pressure = contact.pressure_term / volume;
                    if !contact.is_fixed {
                        let area = contact.normal * (contact.density_slope(particle.density_ratio) * volume);
                        let state = [pressure, phase.mass / volume];
                        wetting.surfaces[contact.body].add(area, contact.arm, state, plan.params.gravity.into());
                    }
                    let can_part = |it: &&Contact| it.body != contact.body && !(it.is_fixed && contact.is_fixed);
                    for other in contacts[..rank].iter().filter(is_wet).filter(can_part) {
                        let bodies = [contact.body.min(other.body) as u32, contact.body.max(other.body) as u32];
                        wetting.rims.push(RimPoint { bodies, position: particle.position, pressure });
                    }
                }
            }
        }
        wetting
    }
}
