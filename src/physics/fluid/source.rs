//! One of a world's liquids, and how its block and its tap make particles.

use std::f32::consts::PI;

use glam::{DVec3, Quat, UVec3, Vec3};

use super::Liquid;
use super::particle::Particle;
use crate::physics::body::Layers;
use crate::physics::math::{GOLDEN_ANGLE, Portable, cells_in};
use crate::physics::particles::{Start, cells_along};

/// The share of a period by which each string lags the last. It is irrational, so no two are in step.
const STAGGER: f64 = std::f64::consts::SQRT_2 - 1.0;
/// A block's cells may differ this much in volume from cubes of its spacing. A block thinner than that is a film.
const CELL_SHARES: [f64; 2] = [0.4, 2.5];

#[derive(Clone)]
pub(super) struct Source {
    /// Its slot among the world's matter.
    pub slot: u32,
    pub liquid: Liquid,
    pub layers: Layers,
    position: Vec3,
    rotation: Quat,
    velocity: Vec3,
    /// The side of a cube with a particle's volume.
    pub spacing: f32,
    pub count: usize,
    /// How many the last step took out for leaving the range.
    pub strays: usize,
    next_serial: u32,
    /// How long its tap has run, in seconds.
    pub elapsed: f64,
}

impl Source {
    pub fn new(liquid: &Liquid, start: Start, origin: DVec3) -> Self {
        // A block holds exactly its volume, even if its sides are no multiples of the spacing.
        let share = liquid.size.map_or(1.0, |size| {
            (size.as_dvec3() / cells_along(size, liquid.spacing) / f64::from(liquid.spacing)).element_product()
        });
        let share = if (share - 1.0).abs() < 1e-5 { 1.0 } else { share.clamp(CELL_SHARES[0], CELL_SHARES[1]) };
        Self {
            slot: start.slot,
            liquid: *liquid,
            layers: start.layers.clone(),
            position: (start.position - origin).as_vec3(),
            rotation: start.rotation.normalize(),
            velocity: start.velocity,
            spacing: liquid.spacing * share.libm_cbrt() as f32,
            count: 0,
            strays: 0,
            next_serial: 0,
            elapsed: start.state.map_or(0.0, |state| state.elapsed),
        }
    }

    pub fn mass(&self) -> f32 {
        self.liquid.density * self.spacing.cubed()
    }

    /// In m²/s.
    pub fn kinematic_viscosity(&self) -> f32 {
        self.liquid.viscosity / self.liquid.density
    }

    pub fn cells(&self) -> Vec<Vec3> {
        let Some(size) = self.liquid.size else { return Vec::new() };
        let cells = cells_along(size, self.liquid.spacing).as_uvec3();
        let center = |cell: UVec3| size * ((cell.as_vec3() + 0.5) / cells.as_vec3() - 0.5);
        cells_in(cells).map(|cell| self.position + self.rotation * center(cell)).collect()
    }

    pub fn make(&mut self, phase: usize, position: Vec3, velocity: Vec3) -> Particle {
        let particle = Particle::new(phase, self.next_serial, position, velocity);
        self.count += 1;
        self.next_serial = self.next_serial.wrapping_add(1);
        particle
    }

    /// Runs the tap for a step. The jet is a bundle of strings of particles, which together give the flow of its
    /// opening at its speed. They are out of step with each other, or a falling jet would part into discs.
    pub fn pour(&mut self, phase: usize, step: f32, gravity: Vec3, poured: &mut Vec<Particle>) {
        let Some(tap) = self.liquid.tap.filter(|tap| tap.speed > 0.0) else { return };
        let cells = PI * (tap.radius / self.spacing).squared();
        let strings = cells.round().max(1.0);
        let period = f64::from(strings * self.spacing / (cells * tap.speed));
        let start = self.elapsed;
        self.elapsed += f64::from(step);
        let velocity = self.velocity + self.rotation * Vec3::NEG_Y * tap.speed;
        for string in 0..tap.limit.min(strings as u32) {
            let lag = (f64::from(string) * STAGGER).fract();
            let (sine, cosine) = (GOLDEN_ANGLE * string as f32).libm_sin_cos();
            let radius = if strings > 1.0 { tap.radius * ((string as f32 + 0.5) / strings).sqrt() } else { 0.0 };
            let nozzle = self.position + self.rotation * Vec3::new(cosine, 0.0, sine) * radius;
            for turn in (start / period - lag).ceil() as u64..(self.elapsed / period - lag).ceil() as u64 {
                if self.count >= tap.limit as usize {
                    return;
                }
                let age = (self.elapsed - (turn as f64 + lag) * period) as f32;
                let particle =
                    self.make(phase, nozzle + (velocity + 0.5 * gravity * age) * age, velocity + gravity * age);
                poured.push(Particle { searched_at: nozzle, density_ratio: 0.0, ..particle });
            }
        }
    }
}
