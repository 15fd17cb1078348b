//! The spawn tool: single bodies, structures from the scene format's generators and assemblies, matter and fields.

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};

use super::{BodyTemplate, Kit, Preset, PresetBuilder, Primitive};
use crate::app::viewport::Preview;
use crate::lab::Hit;
use crate::physics::{BodyDef, Choice, Error, Shape};
use crate::render::Ray;
use crate::scene::assembly::{Assembly, AssemblyKind};
use crate::scene::generate::{Generated, Generator, Layout};
use crate::scene::{Group, SceneBody};

/// A shower of rocks has this many different ones, which a saved scene can share.
const KINDS_OF_ROCK: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Bodies,
    Parts,
    Matter,
    Fields,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spawner {
    pub category: Category,
    /// What is chosen in each category.
    pub matter: Preset,
    pub field: Preset,
    pub kit: Kit,
    pub structure: Structure,
    pub template: BodyTemplate,
    /// In the order of [`Structure::ALL`].
    counts: [u32; Structure::ALL.len()],
    /// The size and the parameter of each preset.
    settings: [[f32; 2]; Preset::COUNT],
}

impl Default for Spawner {
    fn default() -> Self {
        let mut settings = [[0.0; 2]; Preset::COUNT];
        for (preset, ..) in Preset::MATTER.into_iter().chain(Preset::FIELDS) {
            settings[preset as usize] = [preset.default_size(), preset.parameter().map_or(0.0, |its| its.default)];
        }
        Self {
            category: Category::Bodies,
            matter: Preset::Cloth,
            field: Preset::Wind,
            kit: Kit::default(),
            structure: Structure::Loose(Primitive::Box),
            template: BodyTemplate::default(),
            counts: Structure::ALL.map(|(structure, ..)| structure.default_count()),
            settings,
        }
    }
}

pub fn landing_spot(ray: Ray, hit: Option<Hit>, focus: f32) -> (DVec3, Vec3) {
    hit.map_or((ray.at(focus), Vec3::Y), |hit| (hit.point, hit.normal))
}

impl Spawner {
    pub fn count_mut(&mut self) -> &mut u32 {
        &mut self.counts[self.place()]
    }

    fn place(&self) -> usize {
        Structure::ALL.iter().position(|(structure, ..)| *structure == self.structure).unwrap_or_default()
    }

    /// The size of the structure over the size of the template.
    pub fn scale(&self) -> f32 {
        let Structure::Jointed(kind) = self.structure else { return 1.0 };
        Assembly::new(kind).size / BodyTemplate::default().size
    }

    pub fn preset(&self) -> Option<Preset> {
        match self.category {
            Category::Bodies | Category::Parts => None,
            Category::Matter => Some(self.matter),
            Category::Fields => Some(self.field),
        }
    }

    /// The preset's size and its parameter.
    pub fn settings_mut(&mut self, preset: Preset) -> &mut [f32; 2] {
        &mut self.settings[preset as usize]
    }

    /// The heading of what it makes, given the camera's.
    pub(super) fn heading(&self, camera: f32) -> f32 {
        if self.preset().is_none_or(Preset::faces_camera) { camera } else { 0.0 }
    }

    pub(super) fn preview(&self, serial: usize) -> Result<Preview, Error> {
        self.build_on(DVec3::ZERO, 0.0, serial).map(Preview::of)
    }

    /// `heading` is the camera's, in radians. `serial` picks the colour and the scatter.
    pub(super) fn build(&self, spot: (DVec3, Vec3), heading: f32, serial: usize) -> Result<Group, Error> {
        let heading = self.heading(heading);
        self.build_on(self.preview(serial)?.resting_on(spot, heading).pose.position, heading, serial)
    }

    fn build_on(&self, base: DVec3, heading: f32, serial: usize) -> Result<Group, Error> {
        if let Some(preset) = self.preset() {
            let [size, parameter] = self.settings[preset as usize];
            let facing = Quat::from_rotation_y(heading);
            return PresetBuilder { size, parameter, base, facing, serial }.build(preset);
        }
        match self.structure {
            Structure::Jointed(kind) => self.assembly(kind, base, heading.to_degrees()),
            _ => self.bodies(base, heading.to_degrees(), serial).map(Group::from),
        }
    }

    fn assembly(&self, kind: AssemblyKind, base: DVec3, heading: f32) -> Result<Group, Error> {
        let size = self.template.size * self.scale();
        let count = self.counts[self.place()];
        let def = self.template.def(Primitive::Box, 0);
        let prototype = self.template.material.body(kind.name(), def, None);
        // A car points away from the camera, so that left is left.
        let heading = heading + if kind == AssemblyKind::Car { 70.0 } else { 0.0 };
        let base = base + DVec3::Y * if kind == AssemblyKind::Chain { 0.12 * f64::from(size) } else { 0.0 };
        Assembly { kind, base, heading, size, count }.build(&prototype)
    }

    fn bodies(&self, base: DVec3, heading: f32, serial: usize) -> Result<Vec<SceneBody>, Error> {
        let primitive = self.structure.primitive().unwrap_or(Primitive::Box);
        let size = self.template.size;
        let is_loose = matches!(self.structure, Structure::Loose(_));
        let lying =
            if primitive == Primitive::Capsule { Quat::from_rotation_z(90f32.to_radians()) } else { Quat::IDENTITY };
        let prototype = BodyDef { rotation: lying, ..self.template.def(primitive, serial) };
        let shapes = Vec::from_iter((serial..serial + KINDS_OF_ROCK).map(|seed| self.template.shape(primitive, seed)));
        let generator = Generator {
            layout: self.layout(2.0 * prototype.shape.bounding_radius(), serial as u64),
            base: base + DVec3::Y * if is_loose && self.counts[self.place()] > 1 { size.into() } else { 0.0 },
            heading,
            gap: match self.structure {
                Structure::Pyramid | Structure::Wall => Some(Vec3::X * 0.04 * size),
                // The other rocks may reach further than the one that the scatter keeps apart.
                Structure::Loose(Primitive::Rock) => Some(Vec3::splat(0.4 * size)),
                _ => None,
            },
        };
        let made = generator.bodies(&prototype)?.into_iter().zip(shapes.iter().cycle()).enumerate();
        let body = |(index, (made, shape)): (usize, (Generated, &Shape))| {
            let def = BodyDef { shape: shape.clone(), ..made.def };
            let (serial, progress) = if is_loose { (serial + index, 0.0) } else { (serial, made.progress) };
            self.template.body(primitive, def, serial, progress)
        };
        Ok(made.map(body).collect())
    }

    fn layout(&self, diameter: f32, seed: u64) -> Layout {
        let count = self.counts[self.place()];
        match self.structure {
            Structure::Pyramid => Layout::Pyramid { rows: count, square: false },
            Structure::Wall => Layout::Wall { columns: count, rows: count },
            Structure::Dominoes => Layout::Dominoes { count, turn: 0.0 },
            _ if self.structure == Structure::Stack || count == 1 => Layout::Stack { count },
            _ => Layout::Scatter { count, region: Vec3::splat(diameter * (1.0 + 1.8 * (count as f32).cbrt())), seed },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Loose(Primitive),
    Stack,
    Pyramid,
    Wall,
    Dominoes,
    Jointed(AssemblyKind),
}

impl Structure {
    pub const ALL: [(Self, &str, &str); 13] = [
        (Self::Loose(Primitive::Box), "Box", "Drop one box, or a shower of them to make a pile."),
        (Self::Loose(Primitive::Sphere), "Sphere", "Drop one sphere, or a shower of them to roll about."),
        (Self::Loose(Primitive::Capsule), "Capsule", "Drop one rod with round ends, or a shower of them."),
        (Self::Loose(Primitive::Cylinder), "Cylinder", "Drop one cylinder, or a shower of them."),
        (Self::Loose(Primitive::Rock), "Rock", "Drop one uneven rock, or a shower of them for rubble."),
        (Self::Stack, "Stack", "Build a stack of boxes, to test a solver or to knock over."),
        (Self::Pyramid, "Pyramid", "Build a pyramid of boxes, as a target to throw at."),
        (Self::Wall, "Wall", "Build a wall of staggered bricks, to break through."),
        (Self::Dominoes, "Dominoes", "Stand a run of dominoes to the right of the cursor, ready to topple."),
        (
            Self::Jointed(AssemblyKind::Chain),
            "Chain",
            "Hang a chain from a point above the cursor, to swing or to load.",
        ),
        (Self::Jointed(AssemblyKind::Bridge), "Bridge", "Build a rope bridge between two piers, to load or to cut."),
        (
            Self::Jointed(AssemblyKind::Ragdoll),
            "Ragdoll",
            "Add a floppy figure with a person's joints, to throw about.",
        ),
        (Self::Jointed(AssemblyKind::Car), "Car", "Add a sprung car, and drive it with the arrow keys."),
    ];

    /// `None` if it is made of several.
    pub fn primitive(self) -> Option<Primitive> {
        match self {
            Self::Loose(primitive) => Some(primitive),
            Self::Stack | Self::Pyramid => Some(Primitive::Box),
            Self::Wall => Some(Primitive::Brick),
            Self::Dominoes => Some(Primitive::Domino),
            Self::Jointed(_) => None,
        }
    }

    /// The label and the tooltip of its count.
    pub fn counted(self) -> (&'static str, &'static str) {
        match self {
            Self::Pyramid | Self::Wall => ("Rows", "Set how many rows high and wide it is."),
            Self::Jointed(AssemblyKind::Chain) => ("Links", "Set how many links the chain has."),
            Self::Jointed(AssemblyKind::Bridge) => ("Planks", "Set how many planks the bridge has."),
            _ => ("Pieces", "Set how many one click makes."),
        }
    }

    pub fn counts(self) -> RangeInclusive<u32> {
        match self {
            Self::Loose(_) => 1..=1000,
            Self::Stack | Self::Pyramid | Self::Wall => 1..=50,
            Self::Dominoes => 1..=200,
            Self::Jointed(kind) => *kind.counts().start()..=(*kind.counts().end()).min(100),
        }
    }

    fn default_count(self) -> u32 {
        match self {
            Self::Loose(_) => 1,
            Self::Stack => 8,
            Self::Pyramid | Self::Wall => 6,
            Self::Dominoes => 20,
            Self::Jointed(kind) => Assembly::new(kind).count,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn every_piece_stands_above_the_spot_at_every_count_and_size() {
        for (structure, ..) in Structure::ALL {
            let (least, most) = structure.counts().into_inner();
            for (count, size) in [(least, 0.05), (least + 1, 0.7), (most, 0.05), (most, 5.0)] {
                let template = BodyTemplate { size, ..BodyTemplate::default() };
                let mut spawner = Spawner { structure, template, ..Spawner::default() };
                *spawner.count_mut() = count;
                let group = spawner.build((DVec3::Y * 3.0, Vec3::Y), 1.0, 7).unwrap();
                let made = Scene::default().build().unwrap().add_group(&group).unwrap().len() as u32;
                let joints = group.joints.len() as u32;
                match structure {
                    Structure::Jointed(_) => assert!(made >= count && joints >= count, "{structure:?}"),
                    Structure::Pyramid => assert_eq!(made, count * (count + 1) / 2),
                    Structure::Wall => assert_eq!(made, count * count),
                    _ => assert_eq!(made, count, "{structure:?}"),
                }
                assert!(group.bodies.iter().all(|body| body.def.position.y > 3.0), "{structure:?}");
            }
        }
    }

    #[test]
    fn rocks_differ_but_all_have_the_mass_shown() {
        let template = BodyTemplate::default();
        let rock = |seed| template.shape(Primitive::Rock, seed);
        let mut masses = (0..50).map(|seed| rock(seed).mass_properties().volume * template.material.density);
        assert!(masses.all(|mass| (mass / template.mass(Primitive::Rock) - 1.0).abs() < 1e-3));
        assert_ne!(rock(1).local_bounds(), rock(2).local_bounds());
    }
}
