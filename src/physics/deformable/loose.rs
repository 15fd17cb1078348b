//! Loose particles: small balls that do not turn, as a block or from an emitter.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Quat, UVec3, Vec3, Vec3Swizzles};

use crate::physics::error::{Error, check_range};
use crate::physics::math::{Portable, cells_in, unit};
use crate::physics::particles::{Environment, FluidLoad, MatterState, ParticleSet, Point, Start};
use crate::physics::particles::{cells_along, check_block, within_speed_limit};
use crate::physics::settings::Settings;

/// A block's particles stand this many radii apart, which leaves room to shift each a little.
const PITCH: f32 = 2.1;

/// A set of like particles. Start from [`Particles::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// The box that they fill at the start, or `None` to start with none.
    pub size: Option<Vec3>,
    /// What adds more.
    pub emitter: Option<Emitter>,
    /// Each one's radius, in metres.
    pub radius: f32,
    /// Each one's density, in kg/m³.
    pub density: f32,
    /// Whether they are grains, which collide with each other and heap up.
    pub collide: bool,
    /// Coulomb's coefficient. A pair uses the geometric mean.
    pub friction: f32,
    /// The share of its approach speed that a particle keeps in a bounce. Grains do not use it.
    pub restitution: f32,
    /// The drag coefficient in air.
    pub drag: f32,
    /// How long each lasts, in seconds, or `None` for ever.
    pub lifetime: Option<f32>,
}

/// A nozzle that sprays along its local Y axis. Start from [`Emitter::default`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Particles a second.
    pub rate: f32,
    /// In m/s.
    pub speed: f32,
    /// The greatest angle from the axis, in radians.
    pub spread: f32,
    /// The nozzle's radius, in metres. Grains widen it as far as they need to leave it apart.
    pub radius: f32,
    /// It pauses while this many of its particles exist.
    pub limit: u32,
}

impl Default for Particles {
    fn default() -> Self {
        Self {
            size: None,
            emitter: None,
            radius: 0.02,
            density: 2500.0,
            collide: false,
            friction: 0.6,
            restitution: 0.3,
            drag: 0.47,
            lifetime: None,
        }
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self { rate: 500.0, speed: 5.0, spread: 10_f32.to_radians(), radius: 0.0, limit: 20_000 }
    }
}

impl Particles {
    /// The most particles in a block, and the highest limit of an emitter.
    pub const MAX_COUNT: usize = 1_000_000;

    pub(crate) fn validate(&self) -> Result<(), Error> {
        check_range("radius", self.radius, 0.001..=10.0)?;
        self.size.map_or(Ok(()), |size| check_block("radius", size, [self.radius, PITCH], Self::MAX_COUNT))?;
        if let Some(emitter) = self.emitter {
            check_range("rate", emitter.rate, 0.0..=1e7)?;
            check_range("speed", emitter.speed, 0.0..=500.0)?;
            check_range("spread", emitter.spread.to_degrees().min(emitter.spread.to_degrees().round()), 0.0..=180.0)?;
            check_range("radius", emitter.radius, 0.0..=1000.0)?;
            check_range("limit", emitter.limit as usize, 1..=Self::MAX_COUNT)?;
        }
        check_range("density", self.density, 0.1..=1e5)?;
        check_range("friction", self.friction, 0.0..=1000.0)?;
        check_range("restitution", self.restitution, 0.0..=1.0)?;
        check_range("drag", self.drag, 0.0..=100.0)?;
        check_range("lifetime", self.lifetime.unwrap_or(1.0), 0.001..=1e6)
    }

    pub(crate) fn capacity(&self) -> usize {
        let block = self.size.map_or(0.0, |size| cells_along(size, PITCH * self.radius).element_product());
        (block as usize).max(self.emitter.map_or(0, |emitter| emitter.limit as usize))
    }
}

#[derive(Clone)]
pub(crate) struct LooseModel {
    pub def: Particles,
    /// Each one's mass.
    pub mass: f32,
    /// Empty if they live for ever.
    pub ages: Vec<f32>,
    pub elapsed: f64,
    source: (DVec3, Quat, Vec3),
}

/// Three numbers from 0 to 1 that look random, and depend only on `serial`.
fn scatter(serial: u64) -> Vec3 {
    let mut random = fastrand::Rng::with_seed(serial);
    Vec3::new(random.f32(), random.f32(), random.f32())
}

impl LooseModel {
    pub fn new(def: &Particles, start: Start) -> (Self, ParticleSet) {
        let Particles { radius, friction, .. } = *def;
        let pitch = PITCH * radius;
        let block = def.size.filter(|_| start.state.is_none());
        let cells = block.map_or(UVec3::ZERO, |size| cells_along(size, pitch).as_uvec3());
        let point = |(index, cell): (u64, UVec3)| {
            // Grains in columns would stand for ever, so their layers are staggered.
            let stagger = if def.collide && cells.y > 1 { 0.5 * (cell.y % 2) as f32 - 0.25 } else { 0.0 };
            let center = cell.as_vec3() + 0.5 - 0.5 * cells.as_vec3() + Vec3::new(stagger, 0.0, stagger);
            center * pitch + (scatter(index) - 0.5) * (pitch - 2.0 * radius)
        };
        let rest: Vec<_> = (0..).zip(cells_in(cells.xzy()).map(UVec3::xzy)).map(point).collect();
        let mass = def.density * 4.0 / 3.0 * PI * radius.cubed();
        let ages = vec![0.0; def.lifetime.map_or(0, |_| rest.len())];
        let source = (start.position, unit(start.rotation), start.velocity);
        let masses = vec![mass; rest.len()];
        let set = ParticleSet::new(start, rest, masses, Vec::new(), false);
        let model = Self { def: *def, mass, ages, elapsed: 0.0, source };
        (model, ParticleSet { radius, spacing: 2.0 * radius, friction, is_granular: def.collide, ..set })
    }

    pub fn restore(&mut self, state: &MatterState) {
        self.elapsed = state.elapsed;
        self.ages.clone_from(&state.ages);
        self.ages.resize(self.def.lifetime.map_or(0, |_| state.points.len()), 0.0);
    }

    /// Where the emitter's particle with this number starts, and its velocity, in the emitter's frame.
    fn launch(&self, emitter: &Emitter, serial: u64) -> (Vec3, Vec3) {
        // Grains get three times the room that they fill.
        let needed = (3.0 * emitter.rate * (2.0 * self.def.radius).cubed() / (PI * emitter.speed.max(0.5))).sqrt();
        let radius = if self.def.collide { emitter.radius.max(needed) } else { emitter.radius };
        // Steps of the plastic number's inverse powers cover the nozzle evenly.
        let [across, around] =
            [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step: f64| (serial as f64 * step).fract() as f32);
        let level = |turns: f32| Vec3::new((TAU * turns).libm_cos(), 0.0, (TAU * turns).libm_sin());
        let random = scatter(serial);
        let rise = 1.0 - random.x * (1.0 - emitter.spread.libm_cos());
        let direction = Vec3::Y * rise + level(random.y) * (1.0 - rise * rise).max(0.0).sqrt();
        (level(around) * (radius * across.sqrt()), direction * emitter.speed)
    }

    /// Removes the particles that are too old, drained or out of the world. Returns how many only left the world.
    pub fn remove_spent(&mut self, set: &mut ParticleSet, env: &Environment) -> usize {
        let drains: Vec<_> = env.fields.drains().collect();
        let [low, high] = [-1.0, 1.0].map(|side| (side * env.settings.bound - set.origin).as_vec3a());
        let mut strays = 0;
        for index in (0..set.len()).rev() {
            let position = set.points[index].position();
            let is_present = (position.cmpge(low) & position.cmple(high)).all();
            let is_old = self.def.lifetime.is_some_and(|lifetime| self.ages[index] >= lifetime);
            let is_spent = is_old || drains.iter().any(|drain| drain.contains(set.position(index)));
            if is_spent || !is_present {
                strays += usize::from(!is_spent);
                set.points.swap_remove(index);
                set.velocities.swap_remove(index);
                if !set.fluid_loads.is_empty() {
                    set.fluid_loads.swap_remove(index);
                }
                self.def.lifetime.inspect(|_| _ = self.ages.swap_remove(index));
            }
        }
        strays
    }

    /// Emits a step's worth of particles, and ages them all.
    pub fn emit(&mut self, set: &mut ParticleSet, settings: &Settings) {
        if let Some(emitter) = self.def.emitter {
            let (position, rotation, drift) = self.source;
            let rate = f64::from(emitter.rate);
            let first = (self.elapsed * rate).ceil() as u64;
            self.elapsed += settings.rate.recip();
            let room = (emitter.limit as usize).saturating_sub(set.len());
            for serial in (first..(self.elapsed * rate).ceil() as u64).take(room) {
                let (start, velocity) = self.launch(&emitter, serial);
                let velocity = rotation * velocity + drift;
                // A head start for the time since it left, so that a stream is not a row of puffs.
                let head_start = velocity * (self.elapsed - serial as f64 / rate) as f32;
                let start = (position - set.origin).as_vec3() + rotation * start + head_start;
                set.points.push(Point::new(start, self.mass.recip()));
                set.velocities.push(within_speed_limit(velocity.into()));
            }
        }
        set.masses.resize(set.len(), self.mass);
        if !set.fluid_loads.is_empty() {
            set.fluid_loads.resize(set.len(), FluidLoad::default());
        }
        self.ages.resize(self.def.lifetime.map_or(0, |_| set.len()), 0.0);
        self.ages.iter_mut().for_each(|age| *age += settings.time_step());
    }
}
