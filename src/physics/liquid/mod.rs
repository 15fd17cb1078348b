//! Liquid, by smoothed particle hydrodynamics. All of a world's liquids are solved together.
//!
//! Each particle sums a kernel over its neighbours to find its *crowding*, which is 1 at rest. Crowding above
//! that gives it a *load*, its pressure times its volume, and particles push each other down the crowding's
//! gradient. There are many small substeps of one pass each, which for the same work is far stiffer than
//! iterating (Macklin and others, *Small Steps in Physics Simulation*), and needs no test of convergence.

mod carve;
mod cpu;
mod def;
pub(crate) mod device;
pub(crate) mod grid;
mod limits;
pub(crate) mod particle;
pub(crate) mod plan;
mod source;
mod step;
mod store;
pub(crate) mod tuning;
pub(crate) mod walls;
mod zone;

use glam::{DVec3, Vec3};

pub use self::def::{Liquid, Tap};
use self::particle::{DropletData, Droplets, Particle, Totals};
use self::plan::Pace;
use self::source::Source;

use self::step::Workspace;
use self::store::Store;
use self::tuning::{RANGE, TOP_SPEED};
use super::MatterDef;
use super::MatterId;
use super::MatterPoint;
use super::MatterState;
use super::matter::{Figure, Form, Parcel};
use crate::physics::body::Bodies;
use crate::physics::error::Error;
use crate::physics::parallel::Scratch;
use crate::physics::settings::Settings;

/// All of a world's liquid, summed up. Reading it takes nothing from a GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LiquidStats {
    /// How many particles there are.
    pub particles: usize,
    /// In kg.
    pub mass: f32,
    /// The centre of mass.
    pub center: DVec3,
    /// In J.
    pub kinetic_energy: f32,
    /// The mean share by which a particle is denser than at rest. One that is less dense counts as 0.
    pub compression: f32,
    /// How many substeps the last step took.
    pub substeps: u32,
    /// Whether the particles are on a GPU.
    pub on_gpu: bool,
}

/// Each liquid is known by its slot among the matter.
#[derive(Clone, Default)]
pub(crate) struct Liquids {
    /// Positions are measured from here, which keeps a substep's small moves above rounding.
    origin: DVec3,
    /// A particle's kind is a place in this list.
    sources: Vec<Source>,
    store: Store,
    totals: Totals,
    pace: Pace,
    has_lost_device: bool,
    /// Whether the last step was on the CPU because a GPU could not be used.
    has_fallen_back: bool,
    /// What the user should know of the last step.
    pub notice: Option<String>,
    workspace: Scratch<Workspace>,
}

impl Liquids {
    /// `def` is valid.
    pub fn add(
        &mut self,
        slot: u32,
        def: &MatterDef,
        liquid: &Liquid,
        settings: &Settings,
        bodies: &Bodies,
        parcels: &[Parcel],
    ) -> Result<(), Error> {
        let origin = if self.sources.is_empty() { def.position } else { self.origin };
        let mut source = Source::new(slot, def, liquid, origin);
        limits::check(&self.sources.iter().chain([&source]).collect::<Vec<_>>(), settings.liquid_device)?;
        let range = 0.5 * RANGE * self.sources.iter().map(Source::spacing).fold(source.spacing(), f32::min);
        if (def.position - origin).abs().max_element() > range.into() {
            return Err(Error::invalid("position", format!("must be within {range:.0} m of the first liquid's")));
        }
        if liquid.size.is_some_and(|size| size.max_element() > range) {
            return Err(Error::invalid("size", format!("must be at most {range:.0} m at this spacing")));
        }
        let (kind, particles) = (self.sources.len(), self.store.edit());
        let first = particles.len();
        if let Some(state) = &def.state {
            let restore =
                |point: &MatterPoint| source.make(kind, (point.position - origin).as_vec3(), limited(point.velocity));
            particles.extend(state.points.iter().map(restore));
        } else {
            let mut cells = source.cells();
            carve::carve(&mut cells, source.spacing(), origin, bodies, parcels);
            particles.extend(cells.into_iter().map(|cell| source.make(kind, cell, limited(def.velocity))));
        }
        self.pace.expect(mean_head(&particles[first..], settings.gravity));
        self.origin = origin;
        self.sources.push(source);
        // Opening a device is slow, so it is part of loading and not of the first step.
        _ = device::find(settings.liquid_device);
        self.recount();
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(kind) = self.kind(slot) else { return };
        self.sources.remove(kind as usize);
        if self.sources.is_empty() {
            *self = Self { has_lost_device: self.has_lost_device, ..Self::default() };
        }
        let particles = self.store.edit();
        particles.retain(|particle| particle.kind != kind);
        particles.iter_mut().for_each(|particle| particle.kind -= u32::from(particle.kind > kind));
        self.recount();
    }

    /// Checks that the liquid can move to the device that new settings ask for.
    pub fn check_settings(&self, settings: &Settings) -> Result<(), Error> {
        let sources: Vec<_> = self.sources.iter().collect();
        (1..=sources.len()).try_for_each(|count| limits::check(&sources[..count], settings.liquid_device))
    }

    fn kind(&self, slot: u32) -> Option<u32> {
        self.sources.iter().position(|source| source.slot == slot).map(|kind| kind as u32)
    }

    fn source(&self, slot: u32) -> Option<&Source> {
        self.sources.iter().find(|source| source.slot == slot)
    }

    fn capacity(&self) -> usize {
        self.sources.iter().map(|source| source.liquid.capacity()).sum()
    }

    /// How far from `origin` particles are kept.
    pub fn reach(&self) -> f32 {
        RANGE * self.sources.iter().map(Source::spacing).fold(1e6, f32::min)
    }

    /// Each liquid's slot, and how many of its particles have left the range since the last call.
    pub fn take_strays(&mut self) -> impl Iterator<Item = (u32, usize)> {
        self.sources.iter_mut().map(|source| (source.slot, std::mem::take(&mut source.strays)))
    }

    /// The corners of the box that particles are kept in.
    fn range(&self, settings: &Settings) -> [Vec3; 2] {
        let reach = self.reach();
        [-1.0, 1.0].map(|side| {
            (DVec3::splat(side * settings.bound) - self.origin).as_vec3().clamp(Vec3::splat(-reach), Vec3::splat(reach))
        })
    }

    fn recount(&mut self) {
        let (particles, masses) = (self.store.read(), self.sources.iter().map(Source::mass).collect::<Vec<_>>());
        self.totals = Totals::of(particles, &|kind| masses[kind as usize]);
        self.sources.iter_mut().for_each(|source| source.count = 0);
        particles.iter().for_each(|particle| self.sources[particle.kind as usize].count += 1);
    }

    pub fn count(&self, slot: u32) -> usize {
        self.source(slot).map_or(0, |source| source.count)
    }

    pub fn masses(&self, slot: u32) -> Vec<f32> {
        self.source(slot).map_or_else(Vec::new, |source| vec![source.mass(); source.count])
    }

    /// One liquid's particles, oldest first.
    fn members(&self, slot: u32) -> Vec<&Particle> {
        let kind = self.kind(slot);
        let mut members: Vec<_> = self.store.read().iter().filter(|particle| Some(particle.kind) == kind).collect();
        members.sort_unstable_by_key(|particle| particle.serial);
        members
    }

    pub fn state(&self, slot: u32) -> MatterState {
        let point = |particle: &Particle| MatterPoint {
            position: self.origin + particle.position.as_dvec3(),
            velocity: particle.velocity,
        };
        let elapsed = self.source(slot).map_or(0.0, |source| source.elapsed);
        MatterState { points: self.members(slot).into_iter().map(point).collect(), elapsed, ..MatterState::default() }
    }

    pub fn figure(&self, slot: u32) -> Figure {
        let (positions, velocities) =
            self.members(slot).into_iter().map(|particle| (particle.position, particle.velocity)).unzip();
        let form =
            Form::Balls { radius: self.source(slot).map_or(0.0, |source| 0.5 * source.spacing()), wear: Vec::new() };
        Figure { origin: self.origin, positions, velocities, form }
    }

    pub fn droplets(&self, id: impl Fn(u32) -> MatterId) -> Option<Droplets> {
        if self.sources.is_empty() {
            return None;
        }
        let data = match self.store.resident().and_then(device::Resident::droplets) {
            Some(droplets) => DropletData::Device(droplets),
            None => {
                let droplet =
                    |particle: &Particle| particle.droplet(self.sources[particle.kind as usize].spacing().powi(3));
                DropletData::Host(self.store.read().iter().map(droplet).collect())
            }
        };
        let count = self.totals.count as u32;
        Some(Droplets {
            origin: self.origin,
            liquids: self.sources.iter().map(|source| (id(source.slot), source.spacing())).collect(),
            bounds: if count > 0 { [self.totals.low, self.totals.high] } else { [Vec3::ZERO; 2] },
            count,
            data,
        })
    }

    pub fn stats(&self) -> LiquidStats {
        let Totals { moment, mass, kinetic_energy, excess, count, .. } = self.totals;
        LiquidStats {
            particles: count as usize,
            mass,
            center: self.origin + (moment / mass.max(f32::MIN_POSITIVE)).as_dvec3(),
            kinetic_energy,
            compression: excess / count.max(1.0),
            substeps: self.pace.substeps,
            on_gpu: self.store.resident().is_some(),
        }
    }

    /// What a clone takes.
    pub fn bytes(&self) -> usize {
        self.totals.count as usize * size_of::<Particle>()
    }

    /// Adds to each particle the velocity that `change` gives for its position.
    pub fn push(&mut self, change: impl Fn(DVec3) -> Vec3) {
        for particle in self.store.edit() {
            particle.velocity = limited(particle.velocity + change(self.origin + particle.position.as_dvec3()));
        }
        self.recount();
    }
}

fn limited(velocity: Vec3) -> Vec3 {
    velocity.clamp(Vec3::splat(-TOP_SPEED), Vec3::splat(TOP_SPEED))
}

/// The mean of pressure over density, if the particles stood in a tank. The upper half is left out, as it may be spray.
fn mean_head(particles: &[Particle], gravity: Vec3) -> f32 {
    let mut heights: Vec<_> = particles.iter().map(|particle| -particle.position.dot(gravity)).collect();
    heights.sort_unstable_by(f32::total_cmp);
    // Strays may have fallen below the rest, too.
    heights.get(heights.len() / 2).map_or(0.0, |middle| (middle - heights[heights.len() / 10]) / 0.8)
}
