//! Where particles touch bodies as a step ends. `film.rs` makes use of it, and has the symbols.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec3A};

use crate::physics::math::Spatial;

/// Sums over the part of a body's surface that particles wet.
#[derive(Clone, Copy, Default)]
pub(crate) struct WetSurface {
    /// `Σ (a, r × a)`, and the same with each term times `g · r`.
    pub uniform: Spatial,
    pub graded: Spatial,
    pub volume: f32,
    pub area: f32,
    /// Each of these is weighted by area: `p`, `ρ` and `g · r`.
    pub pressure: f32,
    pub density: f32,
    pub head: f32,
}

/// A particle that wets two bodies, and so may be at the edge of a film.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct RimPoint {
    /// Places in the coupling, the lower first.
    pub bodies: [u32; 2],
    pub position: Vec3,
    pub pressure: f32,
}

/// What a back end finds.
#[derive(Default)]
pub(crate) struct Wetting {
    /// One for each coupled body. Only a dynamic one has any area.
    pub surfaces: Vec<WetSurface>,
    pub rims: Vec<RimPoint>,
}

/// An element's share of `V`.
pub(super) fn displaced_volume(area: Vec3A, arm: Vec3A, gravity: Vec3A) -> f32 {
    let down = gravity.normalize_or_zero();
    0.5 * (area.dot(arm) - area.dot(down) * arm.dot(down))
}

impl WetSurface {
    pub(super) fn add(&mut self, area: Vec3A, arm: Vec3A, [pressure, density]: [f32; 2], gravity: Vec3A) {
        let (element, size, head) = (Spatial::new(area, arm.cross(area)), area.length(), gravity.dot(arm));
        self.uniform = self.uniform + element;
        self.graded = self.graded + element * head;
        self.volume += displaced_volume(area, arm, gravity);
        self.area += size;
        self.pressure += size * pressure;
        self.density += size * density;
        self.head += size * head;
    }

    pub(super) fn mean_density(&self) -> f32 {
        self.density / self.area.max(f32::MIN_POSITIVE)
    }

    /// `Σ p (a, r × a)`, with the `p₀` that fits the particles' pressures best.
    pub(super) fn load(&self) -> Spatial {
        let central = (self.pressure - self.mean_density() * self.head) / self.area.max(f32::MIN_POSITIVE);
        self.uniform * central + self.graded * self.mean_density()
    }
}
