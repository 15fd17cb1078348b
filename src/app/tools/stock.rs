//! What new bodies are made of.

use glam::Vec3;

use crate::physics::{BodyDef, Hull, Mass, Shape};
use crate::render::palette;
use crate::scene::{Color, SceneBody};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Material {
    pub name: &'static str,
    /// In kg/m³.
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// `None` takes colours from the palette.
    pub color: Option<[u8; 3]>,
}

impl Material {
    const PLASTIC: Self = Self { name: "Plastic", density: 400.0, friction: 0.6, restitution: 0.0, color: None };
    pub const STEEL: Self =
        Self { name: "Steel", density: 7800.0, friction: 0.4, restitution: 0.1, color: Some([112, 122, 136]) };
    pub const ALL: [Self; 5] = [
        Self::PLASTIC,
        Self { name: "Wood", density: 600.0, friction: 0.5, restitution: 0.1, color: Some([204, 156, 102]) },
        Self::STEEL,
        Self { name: "Rubber", density: 1100.0, friction: 1.0, restitution: 0.8, color: Some([204, 62, 70]) },
        Self { name: "Ice", density: 920.0, friction: 0.005, restitution: 0.0, color: Some([184, 222, 240]) },
    ];
}

/// A shape, before it is given a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Box,
    Sphere,
    Capsule,
    Cylinder,
    Rock,
    Brick,
    Domino,
}

impl Form {
    fn name(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Cylinder => "cylinder",
            Self::Rock => "rock",
            Self::Brick => "brick",
            Self::Domino => "domino",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stock {
    /// In metres: a cube's side, a sphere's diameter, and about as much body for the other forms.
    pub size: f32,
    /// A preset, whose density follows the mass if that is changed.
    pub material: Material,
}

impl Default for Stock {
    fn default() -> Self {
        Self { size: 0.7, material: Material::PLASTIC }
    }
}

impl Stock {
    /// `seed` picks among rocks, which all have the same volume.
    pub fn shape(&self, form: Form, seed: usize) -> Shape {
        let size = self.size;
        match form {
            Form::Box => Shape::cuboid(size, size, size),
            Form::Sphere => Shape::Sphere { radius: 0.5 * size },
            Form::Capsule => Shape::Capsule { radius: 0.4 * size, length: size },
            Form::Cylinder => Shape::Cylinder { radius: 0.5 * size, length: size },
            Form::Rock => rock(size, seed as u64).map_or(Shape::cuboid(size, size, size), Shape::Hull),
            Form::Brick => Shape::cuboid(1.4 * size, 0.7 * size, 0.7 * size),
            Form::Domino => Shape::cuboid(0.2 * size, 1.5 * size, 0.75 * size),
        }
    }

    /// Of one body, in kg.
    pub fn mass(&self, form: Form) -> f32 {
        self.material.density * self.shape(form, 0).mass_properties().volume
    }

    pub fn set_mass(&mut self, form: Form, mass: f32) {
        self.material.density = (mass / self.shape(form, 0).mass_properties().volume).clamp(0.01, 1e8);
    }

    pub fn def(&self, form: Form, seed: usize) -> BodyDef {
        let Material { density, friction, restitution, .. } = self.material;
        // Without it, what can roll would never stop.
        let rolling_resistance =
            if matches!(form, Form::Sphere | Form::Capsule | Form::Cylinder) { 0.05 * friction } else { 0.0 };
        BodyDef {
            mass: Mass::Density(density),
            friction,
            restitution,
            rolling_resistance,
            ..BodyDef::new(self.shape(form, seed))
        }
    }

    /// The material's own colour, if it has one.
    pub(super) fn color(&self) -> Option<Color> {
        self.material.color.map(Color)
    }

    /// Its colour moves along the palette with `turn`, and pales as `progress` goes from 0 to 1.
    pub fn body(&self, form: Form, def: BodyDef, turn: usize, progress: f32) -> SceneBody {
        let base = self.material.color.unwrap_or(palette::TOYS[turn % palette::TOYS.len()]);
        let color = Color::blend(&[Color(base), Color([244, 232, 208])], 0.6 * progress);
        SceneBody { color, ..SceneBody::new(form.name(), def) }
    }
}

/// A squashed sphere's worth of points, shaken, and scaled to the volume of a sphere `size` across.
fn rock(size: f32, seed: u64) -> Option<Hull> {
    const POINTS: u8 = 18;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut shake = || Vec3::from_array([(); 3].map(|()| 0.5 * (random.f32() - 0.5)));
    let point = |index: u8| {
        let height = (2.0 * f32::from(index) + 1.0) / f32::from(POINTS) - 1.0;
        let ((x, z), width) = ((GOLDEN_ANGLE * f32::from(index)).sin_cos(), (1.0 - height * height).sqrt());
        (Vec3::new(width * x, height, width * z) + shake()) * Vec3::new(1.2, 0.8, 1.0)
    };
    let points: Vec<Vec3> = (0..POINTS).map(point).collect();
    let scale = size * (std::f32::consts::FRAC_PI_6 / Hull::new(&points).ok()?.volume()).cbrt();
    Hull::new(&points.iter().map(|point| *point * scale).collect::<Vec<_>>()).ok()
}
