//! Liquid as it is drawn.

use std::any::Any;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::Liquids;
use super::particle::Particle;
use crate::physics::math::Portable;
use crate::physics::particles::{Figure, Form, MatterId};

/// A particle to draw.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Droplet {
    pub position: [f32; 3],
    /// From the lowest bit: 16 for its place in [`Droplets::liquids`], 8 for its foam and 8 for its density ratio.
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

impl Liquids {
    pub fn figure(&self, slot: u32) -> Figure {
        let (positions, velocities) = self.members(slot).into_iter().map(|each| (each.position, each.velocity)).unzip();
        let radius = self.source(slot).map_or(0.0, |source| 0.5 * source.spacing);
        Figure { origin: self.origin, positions, velocities, form: Form::Balls { radius, wear: Vec::new() } }
    }

    /// `id` gives the handle of a slot.
    pub fn droplets(&self, id: impl Fn(u32) -> MatterId) -> Option<Droplets> {
        self.sources.first()?;
        let byte = |share: f32| (255.0 * share.clamp(0.0, 1.0) + 0.5) as u32;
        let droplet = |particle: &Particle| Droplet {
            position: particle.position.into(),
            marks: particle.phase | byte(particle.foam) << 16 | byte(particle.density_ratio) << 24,
            velocity: particle.velocity.into(),
            pressure: particle.pressure_term.max(0.0) / self.sources[particle.phase as usize].spacing.cubed(),
        };
        let data = match self.store.resident().and_then(|resident| resident.droplets()) {
            Some(droplets) => DropletData::Device(droplets),
            None => DropletData::Host(self.store.read().iter().map(droplet).collect()),
        };
        let count = self.totals.count as u32;
        let bounds = if count > 0 { [self.totals.low, self.totals.high] } else { [Vec3::ZERO; 2] };
        let liquids = self.sources.iter().map(|source| (id(source.slot), source.spacing)).collect();
        Some(Droplets { origin: self.origin, liquids, bounds, count, data })
    }
}
