//! All of a world's liquids: adding, removing and reading them.

use glam::{DVec3, Vec3};

use super::beds::{Beds, Details};
use super::cpu::Cpu;
use super::film::Film;
use super::particle::{Particle, Totals};
use super::plan::{Plan, Planner};
use super::source::Source;
use super::store::Store;
use super::surfaces::MovingSurfaces;
use super::tuning::{MAX_SPEED, RANGE};
use super::{Liquid, carve, device, limits};
use crate::physics::error::Error;
use crate::physics::math::{Aabb, Portable};
use crate::physics::parallel::Scratch;
use crate::physics::particles::{MatterPoint, MatterState, ParticleSet, Start};
use crate::physics::settings::Settings;

/// Particles of still water stir at up to this share of the speed of a wave one spacing deep.
const CALM: f32 = 0.1;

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
    pub(super) origin: DVec3,
    pub(super) sources: Vec<Source>,
    pub(super) store: Store,
    pub(super) totals: Totals,
    pub(super) planner: Planner,
    /// As the last step left them, in the order of their bodies.
    pub(super) films: Vec<Film>,
    pub(super) details: Details,
    pub is_asleep: bool,
    pub(super) has_lost_device: bool,
    /// Whether the last step was on the CPU because a GPU could not be used.
    pub(super) has_fallen_back: bool,
    /// What the user should know of the last step.
    pub notice: Option<String>,
    pub(super) workspace: Scratch<Workspace>,
}

#[derive(Default)]
pub(super) struct Workspace {
    pub cpu: Cpu,
    pub surfaces: MovingSurfaces,
    pub beds: Beds,
    pub poured: Vec<Particle>,
    /// This step's plan, and the region that the liquid stays in.
    pub plan: Option<(Plan, Aabb)>,
}

impl Liquids {
    pub fn add(&mut self, liquid: &Liquid, start: Start, sets: &[ParticleSet]) -> Result<(), Error> {
        let Start { settings, bodies, .. } = start;
        let origin = if self.sources.is_empty() { start.position } else { self.origin };
        let mut source = Source::new(liquid, start, origin);
        limits::check(&self.sources.iter().chain([&source]).collect::<Vec<_>>(), settings.liquid_device)?;
        let range = 0.5 * RANGE * self.finest_spacing().min(source.spacing);
        if (start.position - origin).abs().max_element() > range.into() {
            return Err(Error::invalid("position", format!("must be within {range:.0} m of the first liquid's")));
        }
        if liquid.size.is_some_and(|size| size.max_element() > range) {
            return Err(Error::invalid("size", format!("must be at most {range:.0} m at this spacing")));
        }
        let phase = self.sources.len();
        let particles = self.store.edit();
        let first = particles.len();
        if let Some(state) = start.state {
            let restore =
                |point: &MatterPoint| source.make(phase, (point.position - origin).as_vec3(), limited(point.velocity));
            particles.extend(state.points.iter().map(restore));
        } else {
            let mut cells = source.cells();
            carve::carve(&mut cells, &source, origin, bodies, sets);
            particles.extend(cells.into_iter().map(|cell| source.make(phase, cell, limited(start.velocity))));
        }
        self.planner.expect(mean_head(&particles[first..], settings.gravity));
        self.origin = origin;
        self.sources.push(source);
        // Opening a device is slow, so it is part of loading and not of the first step.
        _ = device::find(settings.liquid_device);
        self.recount();
        Ok(())
    }

    /// The particles that a liquid would start with, and their spacing.
    pub fn lay_out(liquid: &Liquid, start: Start, sets: &[ParticleSet]) -> Result<(MatterState, f32), Error> {
        let mut alone = Self::default();
        alone.add(liquid, start, sets)?;
        Ok((alone.state(start.slot), alone.finest_spacing()))
    }

    pub fn remove(&mut self, slot: u32) {
        let Some(phase) = self.phase(slot) else { return };
        self.sources.remove(phase as usize);
        if self.sources.is_empty() {
            *self = Self { has_lost_device: self.has_lost_device, ..Self::default() };
        }
        let particles = self.store.edit();
        particles.retain(|particle| particle.phase != phase);
        particles.iter_mut().for_each(|particle| particle.phase -= u32::from(particle.phase > phase));
        self.recount();
    }

    /// Checks that the liquid can move to the device that new settings ask for.
    pub fn check_settings(&self, settings: &Settings) -> Result<(), Error> {
        let sources: Vec<_> = self.sources.iter().collect();
        (1..=sources.len()).try_for_each(|count| limits::check(&sources[..count], settings.liquid_device))
    }

    fn phase(&self, slot: u32) -> Option<u32> {
        self.sources.iter().position(|source| source.slot == slot).map(|phase| phase as u32)
    }

    pub(super) fn source(&self, slot: u32) -> Option<&Source> {
        self.sources.iter().find(|source| source.slot == slot)
    }

    /// How far from `origin` particles are kept.
    pub fn reach(&self) -> f32 {
        RANGE * self.finest_spacing()
    }

    fn finest_spacing(&self) -> f32 {
        self.sources.iter().map(|source| source.spacing).fold(1e6, f32::min)
    }

    /// Each liquid's slot, and how many of its particles have left the range since the last call.
    pub fn take_strays(&mut self) -> impl Iterator<Item = (u32, usize)> {
        self.sources.iter_mut().map(|source| (source.slot, std::mem::take(&mut source.strays)))
    }

    /// The corners of the box that particles are kept in.
    pub(super) fn range(&self, settings: &Settings) -> [Vec3; 2] {
        let reach = Vec3::splat(self.reach());
        [-1.0, 1.0].map(|side| (DVec3::splat(side * settings.bound) - self.origin).as_vec3().clamp(-reach, reach))
    }

    pub(super) fn recount(&mut self) {
        let particles = self.store.read();
        let masses: Vec<_> = self.sources.iter().map(Source::mass).collect();
        self.totals = Totals::of(particles, &|phase| masses[phase as usize]);
        self.sources.iter_mut().for_each(|source| source.count = 0);
        particles.iter().for_each(|particle| self.sources[particle.phase as usize].count += 1);
    }

    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    pub fn count(&self, slot: u32) -> usize {
        self.source(slot).map_or(0, |source| source.count)
    }

    pub fn masses(&self, slot: u32) -> Vec<f32> {
        self.source(slot).map_or_else(Vec::new, |source| vec![source.mass(); source.count])
    }

    /// One liquid's particles, oldest first.
    pub(super) fn members(&self, slot: u32) -> Vec<&Particle> {
        let phase = self.phase(slot);
        let mut members: Vec<_> = self.store.read().iter().filter(|particle| Some(particle.phase) == phase).collect();
        members.sort_unstable_by_key(|particle| particle.serial);
        members
    }

    pub fn state(&self, slot: u32) -> MatterState {
        let position = |particle: &Particle| self.origin + particle.position.as_dvec3();
        let point = |particle: &Particle| MatterPoint { position: position(particle), velocity: particle.velocity };
        let elapsed = self.source(slot).map_or(0.0, |source| source.elapsed);
        MatterState { points: self.members(slot).into_iter().map(point).collect(), elapsed, ..MatterState::default() }
    }

    pub fn stats(&self) -> LiquidStats {
        let Totals { moment, mass, kinetic_energy, excess, count, .. } = self.totals;
        LiquidStats {
            particles: count as usize,
            mass,
            center: self.origin + (moment / mass.max(f32::MIN_POSITIVE)).as_dvec3(),
            kinetic_energy,
            compression: excess / count.max(1.0),
            substeps: self.planner.substeps,
            on_gpu: self.store.resident().is_some(),
        }
    }

    /// The box of the world around the particles, and wherever they may get to in `time`.
    pub fn bounds(&self, time: f32) -> Option<Aabb> {
        let Totals { low, high, top_speed, count, .. } = self.totals;
        let margin = 2.0 * self.finest_spacing() + top_speed * time;
        (count > 0.0).then(|| Aabb { min: low.into(), max: high.into() }.padded(margin).placed_at(self.origin))
    }

    /// Whether nothing is poured, and no particle moves more than those of still water do.
    pub fn is_calm(&self, gravity: f32) -> bool {
        self.sources.iter().all(|source| source.liquid.tap.is_none())
            && self.totals.top_speed <= CALM * (gravity * self.finest_spacing()).sqrt()
    }

    pub fn bytes(&self) -> usize {
        self.totals.count as usize * size_of::<Particle>()
    }

    pub fn push(&mut self, change: impl Fn(DVec3) -> Vec3) {
        for particle in self.store.edit() {
            particle.velocity = limited(particle.velocity + change(self.origin + particle.position.as_dvec3()));
        }
        self.recount();
    }
}

fn limited(velocity: Vec3) -> Vec3 {
    velocity.clamp(Vec3::splat(-MAX_SPEED), Vec3::splat(MAX_SPEED))
}

/// The mean of pressure over density, if the particles stood in a tank. The upper half is left out, as it may be spray.
fn mean_head(particles: &[Particle], gravity: Vec3) -> f32 {
    let mut heights: Vec<_> = particles.iter().map(|particle| -particle.position.dot(gravity)).collect();
    heights.sort_unstable_by(f32::order);
    // Strays may have fallen below the rest, too.
    heights.get(heights.len() / 2).map_or(0.0, |middle| (middle - heights[heights.len() / 10]) / 0.8)
}
