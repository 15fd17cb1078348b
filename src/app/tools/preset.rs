//! The matter and the fields that the spawn tool can make.

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};

use crate::physics::{
    Attractor, Balloon, BodyDef, BodyKind, Cloth, Compound, Effect, Emitter, Error, FieldDef, Liquid, MatterDef, Part,
    Particles, Pin, Shape, SoftBody, Substance, Tap, Water, Wind,
};
use crate::render::palette;
use crate::scene::{Color, Group, SceneBody, SceneField, SceneMatter};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Cloth,
    Curtain,
    Balloon,
    Jelly,
    Blob,
    Sand,
    Sparks,
    Spray,
    Tank,
    Water,
    Honey,
    Tap,
    Wind,
    Attractor,
    Pond,
    Drain,
}

/// The one setting that matters most to a preset, besides its size.
pub struct Parameter {
    pub label: &'static str,
    pub tip: &'static str,
    pub unit: &'static str,
    pub range: RangeInclusive<f32>,
    pub default: f32,
}

impl Preset {
    pub const MATTER: [(Self, &str, &str); 12] = [
        (Self::Cloth, "Cloth", "Drop a level sheet of cloth, to drape over what is under it."),
        (Self::Curtain, "Curtain", "Hang a sheet by its top edge, to blow about or to tear."),
        (Self::Balloon, "Balloon", "Add a skin with air inside, to bounce or to squeeze."),
        (Self::Jelly, "Jelly", "Add a soft cube, which wobbles and squashes under a load."),
        (Self::Blob, "Soft ball", "Add a soft sphere, which flattens as it bounces."),
        (Self::Sand, "Sand", "Pour a block of grains, which falls into a heap."),
        (Self::Sparks, "Sparks", "Add a source of sparks, which shower widely and bounce off things."),
        (Self::Spray, "Fountain", "Add a narrow jet of drops, to see them arc and scatter."),
        (Self::Tank, "Tank", "Build a fixed glass tank. Add it first, to hold liquid or sand."),
        (Self::Water, "Water", "Release a block of water. Put it in a tank if it should stay."),
        (Self::Honey, "Honey", "Release a block of thick liquid, which oozes slowly."),
        (Self::Tap, "Tap", "Pour a stream of water from above the cursor, to fill something."),
    ];
    pub const FIELDS: [(Self, &str, &str); 4] = [
        (Self::Wind, "Wind", "Blow gusts along the X axis inside a box, to fly cloth or to topple things."),
        (Self::Attractor, "Attractor", "Pull everything towards a point above the cursor, like a small planet."),
        (Self::Pond, "Still water", "Add a box of calm water, to float things without simulating a liquid."),
        (Self::Drain, "Drain", "Add a box that takes away liquid and particles, so that a tap can run on."),
    ];
    pub const COUNT: usize = Self::MATTER.len() + Self::FIELDS.len();

    pub fn default_size(self) -> f32 {
        match self {
            Self::Cloth | Self::Curtain | Self::Attractor => 3.0,
            Self::Sparks | Self::Spray | Self::Tank | Self::Tap => 2.5,
            Self::Wind | Self::Pond => 6.0,
            _ => 1.2,
        }
    }

    pub fn size_tip(self) -> &'static str {
        match self {
            Self::Sparks | Self::Spray => "Set how high it sprays.",
            Self::Tap => "Set how high the tap is. Its opening scales with it.",
            Self::Attractor => "Set how high it is, and how far its full pull reaches.",
            _ => "Set how wide it is.",
        }
    }

    /// Whether it turns to face the camera. The rest lie along the world's axes, as tanks and fields do.
    pub fn faces_camera(self) -> bool {
        matches!(self, Self::Cloth | Self::Curtain | Self::Jelly)
    }

    pub fn parameter(self) -> Option<Parameter> {
        let parameter = |label, tip, unit, range, default| Some(Parameter { label, tip, unit, range, default });
        match self {
            Self::Cloth | Self::Curtain => parameter(
                "Points",
                "Set how many points each side has. More give finer folds, and take more time.",
                "",
                4.0..=96.0,
                28.0,
            ),
            Self::Balloon => parameter(
                "Pressure",
                "Set the pressure above the air's. More makes the balloon harder.",
                " Pa",
                10.0..=5000.0,
                500.0,
            ),
            Self::Jelly | Self::Blob => parameter(
                "Stiffness",
                "Set how hard it is to squash, as Young's modulus. Less makes it wobble more.",
                " kPa",
                5.0..=2000.0,
                60.0,
            ),
            Self::Sand => parameter(
                "Grains",
                "Set about how many there are. More give finer detail, and take more time.",
                "",
                100.0..=100_000.0,
                3000.0,
            ),
            Self::Sparks | Self::Spray => {
                parameter("Rate", "Set how many particles come out each second.", " /s", 10.0..=100_000.0, 2000.0)
            }
            Self::Water | Self::Honey | Self::Tap => parameter(
                "Particles",
                "Set about how many there are. More give finer detail, and take more time.",
                "",
                100.0..=1e6,
                3000.0,
            ),
            Self::Wind => parameter(
                "Speed",
                "Set the wind's mean speed. Gusts stray above and below it.",
                " m/s",
                1.0..=100.0,
                12.0,
            ),
            Self::Attractor => parameter(
                "Strength",
                "Set the greatest acceleration that it gives. Above 9.81 m/s² it lifts things.",
                " m/s²",
                1.0..=500.0,
                30.0,
            ),
            Self::Pond => parameter(
                "Density",
                "Set the water's density. Bodies that are less dense float.",
                " kg/m³",
                100.0..=14e3,
                1000.0,
            ),
            Self::Tank | Self::Drain => None,
        }
    }
}

/// Builds a preset with these settings, at this place.
pub struct PresetBuilder {
    pub size: f32,
    pub parameter: f32,
    /// The middle of its underside.
    pub base: DVec3,
    /// The turn about Y that it is given.
    pub facing: Quat,
    pub serial: usize,
}

impl PresetBuilder {
    pub fn build(&self, preset: Preset) -> Result<Group, Error> {
        let Self { size, parameter, .. } = *self;
        let cube = Vec3::splat(size);
        let color = Some(Color(palette::CLOTHS[self.serial % palette::CLOTHS.len()]));
        let spacing = size / parameter.cbrt().round();
        let soft = |shape| SoftBody { young: 1000.0 * parameter, spacing: size / 5.0, ..SoftBody::new(shape) };
        let soft = |shape| self.def(Substance::SoftBody(soft(shape)), 0.5);
        let radius = 0.5 * size;
        let cloth =
            Cloth { size: [size; 2], resolution: [parameter as u32; 2], mass: 0.25 * size * size, ..Cloth::default() };
        let water = Liquid { size: Some(cube), spacing, ..Liquid::default() };
        let honey = Liquid { density: 1400.0, viscosity: 10.0, ..water };
        let grains = Particles { size: Some(cube), radius: spacing / 2.1, collide: true, ..Particles::default() };
        let balloon = Balloon { radius, pressure: parameter, mass: 0.4 * size * size, ..Balloon::default() };
        let wind = Wind { velocity: Vec3::X * parameter, ..Wind::default() };
        let attractor = Attractor { strength: parameter, radius: size };
        let pond = Water { density: parameter, ..Water::default() };
        Ok(match preset {
            Preset::Cloth => self.matter("cloth", color, self.def(Substance::Cloth(cloth), 0.25)),
            Preset::Curtain => self.matter("curtain", color, self.curtain(cloth)),
            Preset::Balloon => self.matter("balloon", color, self.def(Substance::Balloon(balloon), 0.5)),
            Preset::Jelly => self.matter("jelly", color, soft(Shape::Box { size: cube })),
            Preset::Blob => self.matter("soft-ball", color, soft(Shape::Sphere { radius })),
            Preset::Sand => self.matter("sand", None, self.def(Substance::Particles(grains), 0.5)),
            Preset::Sparks => self.matter("sparks", None, self.emitter(28.0, 0.5)),
            Preset::Spray => self.matter("fountain", Some(Color(palette::SPRAY)), self.emitter(6.0, 0.1)),
            Preset::Tank => self.tank()?,
            Preset::Water => self.matter("water", None, self.def(Substance::Liquid(water), 0.5)),
            Preset::Honey => self.matter("honey", None, self.def(Substance::Liquid(honey), 0.5)),
            Preset::Tap => {
                let tap = Tap { radius: 0.06 * size, limit: parameter as u32, ..Tap::default() };
                let stream = Liquid { size: None, tap: Some(tap), spacing: 0.4 * spacing, ..water };
                self.matter("tap", None, self.def(Substance::Liquid(stream), 1.0))
            }
            Preset::Wind => self.field("wind", Effect::Wind(wind), Some(1.0)),
            Preset::Attractor => self.field("attractor", Effect::Attractor(attractor), None),
            Preset::Pond => self.field("still-water", Effect::Water(pond), Some(0.3)),
            Preset::Drain => self.field("drain", Effect::Drain, Some(0.2)),
        })
    }

    /// A point this share of its size above the base.
    fn above(&self, height: f32) -> DVec3 {
        self.base + DVec3::Y * f64::from(height * self.size)
    }

    fn def(&self, substance: Substance, height: f32) -> MatterDef<usize> {
        MatterDef { position: self.above(height), rotation: self.facing, ..MatterDef::new(substance) }
    }

    fn matter(&self, name: &str, color: Option<Color>, def: MatterDef<usize>) -> Group {
        SceneMatter { color, ..SceneMatter::new(name, def) }.into()
    }

    fn curtain(&self, cloth: Cloth) -> MatterDef<usize> {
        let def = self.def(Substance::Cloth(Cloth { stretch: 4000.0, tear: Some(900.0), ..cloth }), 0.55);
        let reach = f64::from(self.size) * DVec3::new(1.0, 0.002, 1.0);
        let pins = vec![Pin { min: self.above(1.05) - reach, max: self.above(1.05) + reach, body: None }];
        MatterDef { rotation: self.facing * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2), pins, ..def }
    }

    /// `spread` is in degrees. Each particle lives for about twice its flight.
    fn emitter(&self, spread: f32, restitution: f32) -> MatterDef<usize> {
        let speed = (2.0 * 9.81 * self.size).sqrt();
        let lifetime = 0.3 * speed;
        let limit = (1.1 * self.parameter * lifetime).min(Particles::MAX_COUNT as f32) as u32 + 1;
        let emitter = Emitter { rate: self.parameter, speed, spread: spread.to_radians(), limit, ..Emitter::default() };
        let radius = (0.006 * self.size).max(0.001);
        let each = Particles { radius, restitution, lifetime: Some(lifetime), ..Particles::default() };
        self.def(Substance::Particles(Particles { emitter: Some(emitter), ..each }), 0.03)
    }

    /// Its box is `height` times as high as it is wide. With none, it acts everywhere.
    fn field(&self, name: &str, effect: Effect, height: Option<f32>) -> Group {
        let position = self.above(0.5 * height.unwrap_or(2.0));
        let size = height.map(|height| self.size * Vec3::new(1.0, height, 1.0));
        SceneField::new(name, FieldDef { effect, position, size }).into()
    }

    fn tank(&self) -> Result<Group, Error> {
        let outer = self.size * Vec3::new(1.0, 0.6, 0.7);
        let wall = 0.02 * self.size;
        let pane = |side: Vec3, size: Vec3| Part {
            position: 0.5 * (side * (outer - wall) + outer.y * Vec3::Y),
            ..Part::new(Shape::Box { size })
        };
        let (long, short) = (outer.with_z(wall), outer.with_x(wall) - 2.0 * wall * Vec3::Z);
        let bottom = pane(Vec3::NEG_Y, (outer - 2.0 * wall).with_y(wall));
        let parts =
            vec![bottom, pane(Vec3::Z, long), pane(Vec3::NEG_Z, long), pane(Vec3::X, short), pane(Vec3::NEG_X, short)];
        let shape = Shape::Compound(Compound::new(parts)?);
        let def = BodyDef { kind: BodyKind::Static, position: self.base, ..BodyDef::new(shape) };
        Ok(vec![SceneBody { glass: true, ..SceneBody::new("tank", def) }].into())
    }
}
