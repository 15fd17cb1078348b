//! Particles as both back ends store them, and as they are drawn.

use std::any::Any;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::tuning::SPRAY;
use crate::physics::MatterId;

/// Everything about a particle that lasts from one step to the next.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Particle {
    /// From the liquid's origin.
    pub position: Vec3,
    /// Which of the world's liquids it is of.
    pub kind: u32,
    pub velocity: Vec3,
    /// Its place in the order in which its liquid's particles were made.
    pub serial: u32,
    /// Where it was at the last search. If a wall lies between there and here, it is put back.
    pub anchor: Vec3,
    pub foam: f32,
    /// The density round it, as a share of the density at rest.
    pub crowding: f32,
    /// The part of the crowding above 1 that it pushes back against.
    pub squeeze: f32,
    /// The squeeze, averaged over the last substeps.
    pub settled: f32,
    /// The pressure times its volume, in J. Viscosity can make it negative.  
    pub load: f32,
}

impl Particle {
    pub(super) fn new(kind: usize, serial: u32, position: Vec3, velocity: Vec3) -> Self {
        Self { position, kind: kind as u32, velocity, serial, anchor: position, crowding: 1.0, ..Self::zeroed() }
    }

    pub(super) fn droplet(&self, volume: f32) -> Droplet {
        let byte = |share: f32| (255.0 * share.clamp(0.0, 1.0) + 0.5) as u32;
        Droplet {
            position: self.position.into(),
            marks: self.kind | byte(self.foam) << 16 | byte(self.crowding) << 24,
            velocity: self.velocity.into(),
            pressure: self.load.max(0.0) / volume,
        }
    }
}

/// A particle to draw.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Droplet {
    pub position: [f32; 3],
    /// From the lowest bit: 16 for its place in [`Droplets::liquids`], 8 for its foam and 8 for its crowding.
    pub marks: u32,
    pub velocity: [f32; 3],
    /// In Pa.
    pub pressure: f32,
}

/// How all of a world's liquid looks now. Positions are measured from `origin`.
#[derive(Clone)]
pub(crate) struct Droplets {
    pub origin: DVec3,
    /// Each liquid, with its spacing.
    pub liquids: Vec<(MatterId, f32)>,
    pub bounds: [Vec3; 2],
    pub count: u32,
    pub data: DropletData,
}

#[derive(Clone)]
pub(crate) enum DropletData {
    Host(Vec<Droplet>),
    /// Whatever the back end keeps them in.
    Device(Arc<dyn Any + Send + Sync>),
}

/// Sums and extremes over all particles, after a step.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Totals {
    /// Mass times position.
    pub moment: Vec3,
    pub mass: f32,
    pub kinetic_energy: f32,
    /// The sum of the crowding above 1.
    pub excess: f32,
    pub squeeze: f32,
    pub count: f32,
    pub low: Vec3,
    pub top_speed: f32,
    pub high: Vec3,
    /// Of the particles that are not spray.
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
            let (mass, speed) = (mass_of(particle.kind), particle.velocity.length());
            totals.plus(&Self {
                moment: mass * particle.position,
                mass,
                kinetic_energy: 0.5 * mass * speed * speed,
                excess: (particle.crowding - 1.0).max(0.0),
                squeeze: particle.squeeze,
                count: 1.0,
                low: particle.position,
                top_speed: speed,
                high: particle.position,
                top_bulk_speed: if particle.crowding > SPRAY { speed } else { 0.0 },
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
            squeeze: self.squeeze + other.squeeze,
            count: self.count + other.count,
            low: self.low.min(other.low),
            top_speed: self.top_speed.max(other.top_speed),
            high: self.high.max(other.high),
            top_bulk_speed: self.top_bulk_speed.max(other.top_bulk_speed),
        }
    }
}
