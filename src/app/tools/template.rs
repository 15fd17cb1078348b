//! What new bodies are made of.

use glam::Vec3;

use crate::app::editor::MaterialPreset;
use crate::physics::math::GOLDEN_ANGLE;
use crate::physics::{BodyDef, Hull, Shape};
use crate::render::palette;
use crate::scene::{Color, SceneBody};

/// A shape, before it is given a size. Bodies are named after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Rock,
    Brick,
    Domino,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyTemplate {
    /// In metres: a cube's side, a sphere's diameter, and about as much body for the other primitives.
    pub size: f32,
    /// A preset, whose density follows the mass if that is changed.
    pub material: MaterialPreset,
}

impl Default for BodyTemplate {
    fn default() -> Self {
        Self { size: 0.7, material: MaterialPreset::PLASTIC }
    }
}

impl BodyTemplate {
    /// `seed` picks among rocks, which all have the same volume.
    pub fn shape(&self, primitive: Primitive, seed: usize) -> Shape {
        let size = self.size;
        match primitive {
            Primitive::Box => Shape::cuboid(size, size, size),
            Primitive::Sphere => Shape::Sphere { radius: 0.5 * size },
            Primitive::Capsule => Shape::Capsule { radius: 0.4 * size, length: size },
            Primitive::Cylinder => Shape::Cylinder { radius: 0.5 * size, length: size },
            Primitive::Rock => rock(size, seed as u64).map_or(Shape::cuboid(size, size, size), Shape::Hull),
            Primitive::Brick => Shape::cuboid(1.4 * size, 0.7 * size, 0.7 * size),
            Primitive::Domino => Shape::cuboid(0.2 * size, 1.5 * size, 0.75 * size),
        }
    }

    /// The mass of one body, in kg.
    pub fn mass(&self, primitive: Primitive) -> f32 {
        self.material.density * self.shape(primitive, 0).mass_properties().volume
    }

    pub fn set_mass(&mut self, primitive: Primitive, mass: f32) {
        self.material.density = (mass / self.shape(primitive, 0).mass_properties().volume).clamp(0.01, 1e8);
    }

    pub fn def(&self, primitive: Primitive, seed: usize) -> BodyDef {
        // Without it, what can roll would never stop.
        let can_roll = matches!(primitive, Primitive::Sphere | Primitive::Capsule | Primitive::Cylinder);
        let def = self.material.def(BodyDef::new(self.shape(primitive, seed)));
        BodyDef { rolling_resistance: if can_roll { 0.05 * def.friction } else { 0.0 }, ..def }
    }

    /// A plastic one's colour moves along the palette with `serial`, and pales as `progress` goes from 0 to 1.
    pub fn body(&self, primitive: Primitive, def: BodyDef, serial: usize, progress: f32) -> SceneBody {
        let base = palette::TOYS[serial % palette::TOYS.len()];
        let color = Color::blend(&[Color(base), Color([244, 232, 208])], 0.6 * progress);
        self.material.body(format!("{primitive:?}").to_lowercase(), def, color)
    }
}

/// A squashed sphere's worth of points, shaken, and scaled to the volume of a sphere `size` across.
fn rock(size: f32, seed: u64) -> Option<Hull> {
    const POINTS: u8 = 18;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut shake = || Vec3::from_array([(); 3].map(|()| 0.5 * (random.f32() - 0.5)));
    let point = |index: u8| {
        let height = (2.0 * f32::from(index) + 1.0) / f32::from(POINTS) - 1.0;
        let (x, z) = (GOLDEN_ANGLE * f32::from(index)).sin_cos();
        let width = (1.0 - height * height).sqrt();
        (Vec3::new(width * x, height, width * z) + shake()) * Vec3::new(1.2, 0.8, 1.0)
    };
    let points: Vec<Vec3> = (0..POINTS).map(point).collect();
    let scale = size * (std::f32::consts::FRAC_PI_6 / Hull::new(&points).ok()?.volume()).cbrt();
    Hull::new(&points.iter().map(|point| *point * scale).collect::<Vec<_>>()).ok()
}
