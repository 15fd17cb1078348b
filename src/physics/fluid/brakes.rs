//! Lets liquid slow a surface that has no carrier, so that it does no more work than it has the energy for.
//!
//! The surface has taken its step. Its *brake* is a coupled body with one degree of freedom: the pace at which the
//! surface goes along that path. A path that was clear of solids stays clear at any pace, and pins stay where they are.
//!
//! ```text
//! vᵢ = (1 + σ) uᵢ                 u  a point's mean velocity in its step     m  its mass, with its added mass
//! I σ̇ = Σ uᵢ · (fᵢ − f⁰ᵢ)         f  the liquid's force on it                f⁰ the force that its step allowed for
//! I = Σ mᵢ |uᵢ|²                  −1 ≤ σ ≤ 0
//! ```
//!
//! `σ` is kept as the body's angular velocity about x, so the body's turn is the time by which the surface lags.
//! Surfaces that touch share a brake, or one would be left behind inside the other.

use glam::{Vec3, Vec3A};

use crate::physics::math::Spatial;
use crate::physics::particles::{Coupling, FluidLoad, ParticleSet};

/// With less inertia than this, in kg m²/s², a surface is still, and its inverse might overflow.
const LEAST_INERTIA: f32 = 1e-12;

/// The step that a set has taken: each point's `u`, and the load that it had.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    pub velocities: &'a [Vec3A],
    pub loads: &'a [FluidLoad],
    pub duration: f32,
}

/// The sums over surfaces that touch each other.
#[derive(Clone, Copy, Default)]
struct Island {
    inertia: f32,
    top_speed: f32,
    /// `−Σ u · f⁰`
    power: f32,
    /// The least `1 + σ`.
    least_pace: f32,
    /// Its brake's place in the coupling, or 0.
    brake: u32,
}

#[derive(Default)]
pub(super) struct Brakes {
    /// For each set, the set that stands for its island.
    roots: Vec<usize>,
    islands: Vec<Island>,
}

impl Brakes {
    pub fn find_islands(&mut self, sets: &[ParticleSet]) {
        self.roots.clear();
        self.roots.extend(0..sets.len());
        for (own, set) in sets.iter().enumerate() {
            for &other in &set.neighbours {
                let [old, new] = [own, other as usize].map(|set| self.roots[set]);
                if old != new {
                    self.roots.iter_mut().filter(|root| **root == old).for_each(|root| *root = new);
                }
            }
        }
        self.islands.clear();
        self.islands.resize(sets.len(), Island::default());
    }

    pub fn add(&mut self, own: usize, set: &ParticleSet, path: Path) {
        let island = &mut self.islands[self.roots[own]];
        island.least_pace = island.least_pace.max(set.least_pace);
        for ((velocity, load), mass) in path.velocities.iter().zip(path.loads).zip(&set.masses) {
            island.inertia += (mass + load.added_mass) * velocity.length_squared();
            island.top_speed = island.top_speed.max(velocity.length());
            island.power -= velocity.dot(load.impulse.into()) / path.duration;
        }
    }

    /// Gives a set's island a brake, once all its sets have been added.
    pub fn fit(&mut self, own: usize, coupling: &mut Coupling) {
        let island = &mut self.islands[self.roots[own]];
        if island.brake == 0 && island.inertia > LEAST_INERTIA {
            island.brake = coupling.add_brake(island.inertia, island.top_speed, island.least_pace);
        }
    }

    /// The place of a set's brake in the coupling, or 0.
    pub fn of(&self, own: usize) -> u32 {
        self.islands[self.roots[own]].brake
    }

    /// Puts the power that each has already paid, `−Σ u · f⁰`, among the coupled bodies' thrusts. So a steady load slows
    /// nothing. Power that the liquid gave is not taken back, or a hammock would freeze as it swings.
    pub fn drive(&self, thrusts: &mut [Spatial]) {
        for island in self.islands.iter().filter(|island| island.brake > 0) {
            thrusts[island.brake as usize] = Spatial::new(Vec3A::ZERO, Vec3A::X * island.power.max(0.0));
        }
    }
}

impl Path<'_> {
    /// Takes its set back to where a brake has let it get. Its new loads lose the impulse `σ m u` that it has had.
    pub fn hold_back(self, set: &mut ParticleSet, brake: usize, coupling: &Coupling) {
        let lag = coupling.added_moves[brake].angular().x.clamp(-self.duration, 0.0);
        let slowing = coupling.added_velocities[brake].angular().x.clamp(-1.0, 0.0);
        for (point, (&velocity, old)) in self.velocities.iter().zip(self.loads).enumerate() {
            set.points[point].shift(velocity * lag);
            set.velocities[point] *= 1.0 + slowing;
            if let Some(load) = set.fluid_loads.get_mut(point) {
                load.impulse -= Vec3::from(velocity) * (slowing * (set.masses[point] + old.added_mass));
            }
        }
    }
}
