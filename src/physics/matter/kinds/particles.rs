//! Particles: small balls that do not turn, as a block or from an emitter.

use std::f32::consts::{PI, TAU};

use glam::{DVec3, Quat, Vec3};

use super::super::def::{cells_along, check_cells};
use super::super::parcel::{Design, Fabric, Parcel, place, within_speed_limit};
use super::super::{MatterDef, MatterState, Surroundings};
use crate::physics::error::{Error, check_range};
use crate::physics::math::unit;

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
    /// Of each, in metres.
    pub radius: f32,
    /// Of each, in kg/m³.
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
    /// Of the nozzle, in metres. Grains widen it as far as they need to leave it apart.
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
        if let Some(size) = self.size {
            size.to_array().into_iter().try_for_each(|side| check_range("size", side, 0.001..=1000.0))?;
            check_cells("radius", size, [self.radius, PITCH], Self::MAX_COUNT)?;
        }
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
pub(crate) struct Loose {
    pub def: Particles,
    /// Of each.
    pub mass: f32,
    /// Empty if they live for ever.
    pub ages: Vec<f32>,
    pub elapsed: f64,
    /// The emitter's position, rotation and velocity.
    source: (DVec3, Quat, Vec3),
}

/// Three numbers from 0 to 1 that look random, and depend only on `serial`.
fn scatter(serial: u64) -> Vec3 {
    let mut random = fastrand::Rng::with_seed(serial);
    Vec3::new(random.f32(), random.f32(), random.f32())
}

impl Loose {
    pub(in super::super) fn design(def: &Particles, matter: &MatterDef) -> Design {
        let pitch = PITCH * def.radius;
        let block = def.size.filter(|_| matter.state.is_none());
        let cells = block.map_or(glam::UVec3::ZERO, |size| cells_along(size, pitch).as_uvec3());
        let point = |index: u32| {
            let cell = glam::UVec3::new(index % cells.x, index / (cells.x * cells.z), index / cells.x % cells.z);
            // Grains in columns would stand for ever, so their layers are staggered.
            let stagger = if def.collide && cells.y > 1 { 0.5 * (cell.y % 2) as f32 - 0.25 } else { 0.0 };
            let center = cell.as_vec3() + 0.5 - 0.5 * cells.as_vec3() + Vec3::new(stagger, 0.0, stagger);
            center * pitch + (scatter(index.into()) - 0.5) * (pitch - 2.0 * def.radius)
        };
        let (rest, mass): (Vec<_>, _) =
            ((0..cells.element_product()).map(point).collect(), def.density * 4.0 / 3.0 * PI * def.radius.powi(3));
        let (ages, source) = (
            vec![0.0; def.lifetime.map_or(0, |_| rest.len())],
            (matter.position, unit(matter.rotation), matter.velocity),
        );
        let fabric = Fabric::Loose(Self { def: *def, mass, ages, elapsed: 0.0, source });
        Design {
            masses: vec![mass; rest.len()],
            rest,
            triangles: Vec::new(),
            fabric,
            radius: def.radius,
            spacing: 2.0 * def.radius,
            friction: def.friction,
        }
    }

    pub fn restore(&mut self, state: &MatterState) {
        (self.ages, self.elapsed) = (state.ages.clone(), state.elapsed);
        self.ages.resize(self.def.lifetime.map_or(0, |_| state.points.len()), 0.0);
    }

    pub fn wear(&self) -> Vec<f32> {
        self.ages.iter().map(|age| (age / self.def.lifetime.unwrap_or(1.0)).min(1.0)).collect()
    }

    /// Where the emitter's particle with this number starts, and its velocity, in the emitter's frame.
    fn launch(&self, emitter: &Emitter, serial: u64) -> (Vec3, Vec3) {
        // Grains get three times the room that they fill.
        let crowded = (3.0 * emitter.rate * (2.0 * self.def.radius).powi(3) / (PI * emitter.speed.max(0.5))).sqrt();
        let radius = if self.def.collide { emitter.radius.max(crowded) } else { emitter.radius };
        // Steps of the plastic number's inverse powers cover the nozzle evenly.
        let [across, around] =
            [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step: f64| (serial as f64 * step).fract() as f32);
        let level = |turns: f32| Vec3::new((TAU * turns).cos(), 0.0, (TAU * turns).sin());
        let random = scatter(serial);
        let rise = 1.0 - random.x * (1.0 - emitter.spread.cos());
        let direction = Vec3::Y * rise + level(random.y) * (1.0 - rise * rise).max(0.0).sqrt();
        (level(around) * (radius * across.sqrt()), direction * emitter.speed)
    }
}

#[derive(Default)]
pub(crate) struct Renewal {
    /// Whether any particle came or went.
    pub has_changed: bool,
    /// How many went only because they had left the world.
    pub strays: usize,
}

impl Parcel {
    /// Removes the particles that are too old, drained or lost, and emits a step's worth.
    pub(in super::super) fn renew(&mut self, around: &Surroundings) -> Renewal {
        let Self { fabric: Fabric::Loose(loose), points, velocities, masses, origin, .. } = self else {
            return Renewal::default();
        };
        let mut strays = 0;
        let (time_step, before) = (around.settings.time_step(), points.len());
        let drains: Vec<_> = around.fields.drains().collect();
        let [low, high] = [-1.0, 1.0].map(|side| (side * around.settings.bound - *origin).as_vec3a());
        for index in (0..before).rev() {
            let position = place(points[index]);
            let is_present = (position.cmpge(low) & position.cmple(high)).all();
            let is_old = loose.def.lifetime.is_some_and(|lifetime| loose.ages[index] >= lifetime);
            let is_spent = is_old || drains.iter().any(|drain| drain.contains(*origin + position.as_dvec3()));
            if is_spent || !is_present {
                strays += usize::from(!is_spent);
                points.swap_remove(index);
                velocities.swap_remove(index);
                loose.def.lifetime.inspect(|_| _ = loose.ages.swap_remove(index));
            }
        }
        let kept = points.len();
        if let Some(emitter) = loose.def.emitter {
            let ((position, rotation, drift), rate) = (loose.source, f64::from(emitter.rate));
            let first = (loose.elapsed * rate).ceil() as u64;
            loose.elapsed += around.settings.rate.recip();
            for serial in
                (first..(loose.elapsed * rate).ceil() as u64).take((emitter.limit as usize).saturating_sub(kept))
            {
                let (start, velocity) = loose.launch(&emitter, serial);
                // A head start for the time since it left, so that a stream is not a row of puffs.
                let (velocity, head_start) =
                    (rotation * velocity + drift, (loose.elapsed - serial as f64 / rate) as f32);
                points.push(
                    ((position - *origin).as_vec3() + rotation * start + velocity * head_start)
                        .extend(loose.mass.recip()),
                );
                velocities.push(within_speed_limit(velocity.into()));
            }
        }
        masses.resize(points.len(), loose.mass);
        loose.ages.resize(loose.def.lifetime.map_or(0, |_| points.len()), 0.0);
        loose.ages.iter_mut().for_each(|age| *age += time_step);
        Renewal { has_changed: before != kept || kept != points.len(), strays }
    }
}
