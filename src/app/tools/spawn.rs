//! The spawn tool: single bodies, structures from the scene format's generators and assemblies, matter and fields.

use glam::{DVec3, Quat, Vec3};

use super::stuff::Order;
use super::{Form, Piece, Preview, Stock, Stuff};
use crate::lab::Hit;
use crate::physics::{BodyDef, Choice, Error, Shape};
use crate::render::Ray;
use crate::scene::assembly::{Assembly, AssemblyKind};
use crate::scene::generate::{Generated, Generator, Layout};
use crate::scene::{Group, SceneBody};

/// A shower of rocks has this many different ones, which a saved scene can share.
const KINDS_OF_ROCK: usize = 8;

/// The kinds of thing that it makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shelf {
    Bodies,
    Matter,
    Fields,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spawner {
    pub shelf: Shelf,
    /// What is chosen on each shelf.
    pub matter: Stuff,
    pub field: Stuff,
    pub piece: Piece,
    pub stock: Stock,
    /// In the order of [`Piece::ALL`].
    counts: [u32; Piece::ALL.len()],
    /// The size and the knob of each kind of stuff.
    settings: [[f32; 2]; Stuff::COUNT],
}

impl Default for Spawner {
    fn default() -> Self {
        let counts = Piece::ALL.map(|(piece, ..)| piece.default_count());
        let mut settings = [[0.0; 2]; Stuff::COUNT];
        for (stuff, ..) in Stuff::MATTER.into_iter().chain(Stuff::FIELDS) {
            settings[stuff as usize] = [stuff.usual_size(), stuff.knob().map_or(0.0, |knob| knob.usual)];
        }
        Self {
            shelf: Shelf::Bodies,
            matter: Stuff::Cloth,
            field: Stuff::Wind,
            piece: Piece::Loose(Form::Box),
            stock: Stock::default(),
            counts,
            settings,
        }
    }
}

/// Where a click puts things: a point, and the normal of the surface there.
pub(crate) fn landing_spot(ray: Ray, hit: Option<Hit>, focus: f32) -> (DVec3, Vec3) {
    hit.map_or((ray.at(focus), Vec3::Y), |hit| (hit.point, hit.normal))
}

impl Spawner {
    pub fn count_mut(&mut self) -> &mut u32 {
        &mut self.counts[self.place()]
    }

    fn place(&self) -> usize {
        Piece::ALL.iter().position(|(piece, ..)| *piece == self.piece).unwrap_or_default()
    }

    /// What the stock's size is multiplied by to give the size of the piece.
    pub fn scale(&self) -> f32 {
        if let Piece::Jointed(kind) = self.piece { Assembly::new(kind).size / Stock::default().size } else { 1.0 }
    }

    /// `None` while it makes bodies.
    pub fn stuff(&self) -> Option<Stuff> {
        match self.shelf {
            Shelf::Bodies => None,
            Shelf::Matter => Some(self.matter),
            Shelf::Fields => Some(self.field),
        }
    }

    /// Its size and its knob.
    pub fn settings_mut(&mut self, stuff: Stuff) -> &mut [f32; 2] {
        &mut self.settings[stuff as usize]
    }

    /// That of what it makes, given the camera's.
    pub(super) fn heading(&self, camera: f32) -> f32 {
        if self.stuff().is_none_or(Stuff::faces_camera) { camera } else { 0.0 }
    }

    /// At the origin.
    pub(super) fn preview(&self, turn: usize) -> Result<Preview, Error> {
        self.build_on(DVec3::ZERO, 0.0, turn).map(|group| Preview::of(&group))
    }

    /// `heading` is the camera's, in radians. `turn` picks the colour and the scatter.
    pub(super) fn build(&self, spot: (DVec3, Vec3), heading: f32, turn: usize) -> Result<Group, Error> {
        let heading = self.heading(heading);
        self.build_on(self.preview(turn)?.resting_on(spot, heading).pose.position, heading, turn)
    }

    fn build_on(&self, base: DVec3, heading: f32, turn: usize) -> Result<Group, Error> {
        if let Some(stuff) = self.stuff() {
            let [size, knob] = self.settings[stuff as usize];
            return Order { size, knob, base, facing: Quat::from_rotation_y(heading), turn }.build(stuff);
        }
        match self.piece {
            Piece::Jointed(kind) => self.assembly(kind, base, heading.to_degrees()),
            piece => self.bodies(piece.form().unwrap_or(Form::Box), base, heading.to_degrees(), turn).map(Group::from),
        }
    }

    fn assembly(&self, kind: AssemblyKind, base: DVec3, heading: f32) -> Result<Group, Error> {
        let (size, count) = (self.stock.size * self.scale(), self.counts[self.place()]);
        let template =
            SceneBody { color: self.stock.color(), ..SceneBody::new(kind.name(), self.stock.def(Form::Box, 0)) };
        // A car points away from the camera, so that left is left.
        let heading = heading + if kind == AssemblyKind::Car { 70.0 } else { 0.0 };
        let base = base + DVec3::Y * if kind == AssemblyKind::Chain { 0.12 * f64::from(size) } else { 0.0 };
        Assembly { kind, base, heading, size, count }.build(&template)
    }

    fn bodies(&self, form: Form, base: DVec3, heading: f32, turn: usize) -> Result<Vec<SceneBody>, Error> {
        let (size, is_loose) = (self.stock.size, matches!(self.piece, Piece::Loose(_)));
        let lying = if form == Form::Capsule { Quat::from_rotation_z(90f32.to_radians()) } else { Quat::IDENTITY };
        let template = BodyDef { rotation: lying, ..self.stock.def(form, turn) };
        let shapes: Vec<_> = (turn..turn + KINDS_OF_ROCK).map(|seed| self.stock.shape(form, seed)).collect();
        let generator = Generator {
            layout: self.layout(2.0 * template.shape.bounding_radius(), turn as u64),
            base: base + DVec3::Y * if is_loose && self.counts[self.place()] > 1 { size.into() } else { 0.0 },
            heading,
            gap: match self.piece {
                Piece::Pyramid | Piece::Wall => Some(Vec3::X * 0.04 * size),
                // The other rocks may reach further than the one that the scatter keeps apart.
                Piece::Loose(Form::Rock) => Some(Vec3::splat(0.4 * size)),
                _ => None,
            },
        };
        let made = generator.bodies(&template)?.into_iter().zip(shapes.iter().cycle()).enumerate();
        let body = |(index, (made, shape)): (usize, (Generated, &Shape))| {
            let def = BodyDef { shape: shape.clone(), ..made.def };
            let (turn, progress) = if is_loose { (turn + index, 0.0) } else { (turn, made.progress) };
            self.stock.body(form, def, turn, progress)
        };
        Ok(made.map(body).collect())
    }

    fn layout(&self, diameter: f32, seed: u64) -> Layout {
        let count = self.counts[self.place()];
        match self.piece {
            Piece::Pyramid => Layout::Pyramid { rows: count, square: false },
            Piece::Wall => Layout::Wall { columns: count, rows: count },
            Piece::Dominoes => Layout::Dominoes { count, turn: 0.0 },
            _ if self.piece == Piece::Stack || count == 1 => Layout::Stack { count },
            _ => Layout::Scatter { count, region: Vec3::splat(diameter * (1.0 + 1.8 * (count as f32).cbrt())), seed },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Scene;

    #[test]
    fn every_piece_stands_above_the_spot_at_every_count_and_size() {
        for (piece, ..) in Piece::ALL {
            let (least, most) = piece.counts().into_inner();
            for (count, size) in [(least, 0.05), (least + 1, 0.7), (most, 0.05), (most, 5.0)] {
                let mut spawner = Spawner { piece, stock: Stock { size, ..Stock::default() }, ..Spawner::default() };
                *spawner.count_mut() = count;
                let group = spawner.build((DVec3::Y * 3.0, Vec3::Y), 1.0, 7).unwrap();
                let made = Scene::default().build().unwrap().add_group(&group).unwrap().len() as u32;
                match piece {
                    Piece::Jointed(_) => assert!(made >= count && group.joints.len() as u32 >= count, "{piece:?}"),
                    Piece::Pyramid => assert_eq!(made, count * (count + 1) / 2),
                    Piece::Wall => assert_eq!(made, count * count),
                    _ => assert_eq!(made, count, "{piece:?}"),
                }
                assert!(group.bodies.iter().all(|body| body.def.position.y > 3.0), "{piece:?}");
            }
        }
    }

    #[test]
    fn rocks_differ_but_all_have_the_mass_shown() {
        let stock = Stock::default();
        let volumes = (0..50).map(|seed| stock.shape(Form::Rock, seed).mass_properties().volume);
        assert!(
            volumes
                .into_iter()
                .all(|volume| (volume * stock.material.density / stock.mass(Form::Rock) - 1.0).abs() < 1e-3)
        );
        assert_ne!(stock.shape(Form::Rock, 1).local_bounds(), stock.shape(Form::Rock, 2).local_bounds());
    }
}
