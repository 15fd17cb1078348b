//! Particles as both back ends store them, and their totals.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::tuning::SPRAY;

/// Everything about a particle that lasts from one step to the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Particle {
    /// Measured from the liquid's origin.
    pub position: Vec3,
    /// Its place in the list of the world's liquids.
    pub phase: u32,
    pub velocity: Vec3,
    /// Its place in the order in which its liquid's particles were made.
    pub serial: u32,
    /// Where it was at the last search. If a wall lies between there and here, it is put back.
    pub searched_at: Vec3,
    pub foam: f32,
    /// The density round it, as a share of the density at rest.
    pub density_ratio: f32,
    /// The part of the density ratio above 1 that its pressure resists.
    pub compression: f32,
    /// The compression, averaged over the last substeps.
    pub mean_compression: f32,
    /// The pressure times its volume, in J. Bulk viscosity can make it negative.
    pub pressure_term: f32,
}

impl Particle {
    pub(super) fn new(phase: usize, serial: u32, position: Vec3, velocity: Vec3) -> Self {
        let phase = phase as u32;
        Self { position, phase, velocity, serial, searched_at: position, density_ratio: 1.0, ..Self::zeroed() }
    }
}

/// Sums and extremes over all particles, after a step.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Totals {
    /// Mass times position.
    pub moment: Vec3,
    pub mass: f32,
    pub kinetic_energy: f32,
    /// The sum of the density ratio above 1.
    pub excess: f32,
    pub compression: f32,
    pub count: f32,
    pub low: Vec3,
    pub top_speed: f32,
    pub high: Vec3,
    /// The top speed of the particles that are not spray.
    pub top_bulk_speed: f32,
}

impl Default for Totals {
    fn default() -> Self {
        Self { low: Vec3::splat(1e30), high: Vec3::splat(-1e30), ..Self::zeroed() }
    }
}

impl Totals {
    /// Summed by halves, which keeps `f32` precise.
    pub(super) fn of(particles: &[Particle], mass_of: &impl Fn(u32) -> f32) -> Self {
        if particles.len() > 256 {
            let (first, second) = particles.split_at(particles.len() / 2);
            return Self::of(first, mass_of).plus(&Self::of(second, mass_of));
        }
        particles.iter().fold(Self::default(), |totals, particle| {
            let mass = mass_of(particle.phase);
            let speed = particle.velocity.length();
            totals.plus(&Self {
                moment: mass * particle.position,
                mass,
                kinetic_energy: 0.5 * mass * speed * speed,
                excess: (particle.density_ratio - 1.0).max(0.0),
                compression: particle.compression,
                count: 1.0,
                low: particle.position,
                top_speed: speed,
                high: particle.position,
                top_bulk_speed: if particle.density_ratio > SPRAY { speed } else { 0.0 },
            })
        })
    }

    #[inline]
    pub(super) fn plus(&self, other: &Self) -> Self {
        Self {
            moment: self.moment + other.moment,
            mass: self.mass + other.mass,
            kinetic_energy: self.kinetic_energy + other.kinetic_energy,
            excess: self.excess + other.excess,
            compression: self.compression + other.compression,
            count: self.count + other.count,
            low: self.low.min(other.low),
            top_speed: self.top_speed.max(other.top_speed),
            high: self.high.max(other.high),
            top_bulk_speed: self.top_bulk_speed.max(other.top_bulk_speed),
        }
    }
}
