//! The parts that machines are built from.

use glam::{Vec3, vec3};

use super::{BodyTemplate, Primitive};
use crate::app::editor::{Blueprint, Cog, MaterialPreset, Mount, round_digits};
use crate::physics::{BodyDef, Compound, Error, Hull, Part, Shape};
use crate::scene::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Deck,
    Plank,
    Block,
    Post,
    Wedge,
    Wheel,
    Gear,
    Rope,
    Cup,
    Ball,
    Thruster,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kit {
    /// `None` while a saved part is chosen.
    pub piece: Option<Piece>,
    pub mount: Mount,
    pub is_mirrored: bool,
    /// Quarter turns about the surface's normal.
    pub turns: u8,
    pub scale: f32,
    pub material: MaterialPreset,
}

impl Default for Kit {
    fn default() -> Self {
        let piece = Piece::Deck;
        Self {
            piece: Some(piece),
            mount: piece.usual_mount(),
            is_mirrored: false,
            turns: 0,
            scale: 1.0,
            material: MaterialPreset::PLASTIC,
        }
    }
}

impl Piece {
    pub const ALL: [(Self, &str, &str); 11] = [
        (Self::Deck, "Deck", "Start a machine with this slab. Wheels drive it along its length."),
        (Self::Plank, "Plank", "Use this long, thin board for an arm, a lever or a frame."),
        (Self::Block, "Block", "Use this cube as a weight or a spacer."),
        (Self::Post, "Post", "Use a post to hold something away from the surface."),
        (Self::Wedge, "Wedge", "Use a wedge as a ramp or a plough."),
        (Self::Wheel, "Wheel", "Put wheels on a deck to drive it. Their tyres grip well."),
        (Self::Gear, "Gear", "Put one gear beside another, and they mesh."),
        (Self::Rope, "Rope", "Hang other parts from this rope's hook, as on a crane."),
        (Self::Cup, "Cup", "Put a cup on an arm to hold a ball, as on a catapult."),
        (Self::Ball, "Ball", "Use a ball as something for a machine to throw or roll."),
        (Self::Thruster, "Thruster", "Add a rocket, which pushes while I is held."),
    ];

    pub fn usual_mount(self) -> Mount {
        match self {
            Self::Deck | Self::Ball => Mount::Loose,
            Self::Wheel => Mount::Motor,
            Self::Gear => Mount::Axle,
            Self::Rope => Mount::Rope,
            Self::Thruster => Mount::Thrust,
            Self::Plank | Self::Block | Self::Post | Self::Wedge | Self::Cup => Mount::Weld,
        }
    }

    /// Its Y points away from what it is put on.
    fn shape(self, scale: f32) -> Result<Shape, Error> {
        let sized = |size: Vec3| (size * scale).map(round_digits);
        let block = |x, y, z| Shape::Box { size: sized(vec3(x, y, z)) };
        let drum = |radius: f32, length: f32| Shape::Cylinder {
            radius: round_digits(radius * scale),
            length: round_digits(length * scale),
        };
        let part = |shape, position| Part { position: sized(position), ..Part::new(shape) };
        Ok(match self {
            Self::Deck => block(2.4, 0.26, 1.2),
            Self::Plank => block(2.4, 0.12, 0.24),
            Self::Block => block(0.5, 0.5, 0.5),
            Self::Post => block(0.3, 1.2, 0.3),
            Self::Wedge => {
                let side = |z| [vec3(-0.6, -0.25, z), vec3(0.6, -0.25, z), vec3(-0.6, 0.25, z)].map(sized);
                Shape::Hull(Hull::new([side(-0.4), side(0.4)].as_flattened())?)
            }
            Self::Wheel => drum(0.4, 0.2),
            Self::Gear => Cog::shape(0.4 * scale)?,
            Self::Rope => block(0.25, 0.25, 0.25),
            Self::Cup => {
                let ends = [-0.2, 0.2].map(|x| part(block(0.04, 0.12, 0.44), vec3(x, 0.08, 0.0)));
                let sides = [-0.2, 0.2].map(|z| part(block(0.36, 0.12, 0.04), vec3(0.0, 0.08, z)));
                Shape::Compound(Compound::new([&[Part::new(block(0.44, 0.04, 0.44))][..], &ends, &sides].concat())?)
            }
            Self::Ball => Shape::Sphere { radius: round_digits(0.15 * scale) },
            Self::Thruster => {
                Shape::Compound(Compound::new(vec![Part::new(drum(0.1, 0.3)), part(drum(0.15, 0.1), Vec3::Y * 0.2)])?)
            }
        })
    }

    fn color(self) -> Color {
        Color(match self {
            Self::Deck => [63, 124, 196],
            Self::Plank | Self::Wedge => [222, 172, 108],
            Self::Block | Self::Post => [47, 163, 154],
            Self::Wheel => [44, 48, 56],
            Self::Gear => [226, 180, 70],
            Self::Rope | Self::Thruster => [132, 140, 156],
            Self::Cup => [242, 165, 65],
            Self::Ball => [232, 80, 60],
        })
    }
}

impl Kit {
    /// Another piece comes with its usual mount.
    pub fn choose(&mut self, piece: Piece) {
        if self.piece.replace(piece) != Some(piece) {
            self.mount = piece.usual_mount();
        }
    }

    pub(super) fn blueprint(&self) -> Option<Blueprint> {
        let piece = self.piece?;
        let template = BodyTemplate { material: self.material, ..BodyTemplate::default() };
        let like = if piece == Piece::Ball { Primitive::Sphere } else { Primitive::Box };
        let mut def = BodyDef { shape: piece.shape(self.scale).ok()?, ..template.def(like, 0) };
        def.friction *= if piece == Piece::Wheel { 2.0 } else { 1.0 };
        let name = if piece == Piece::Rope { "hook".to_owned() } else { format!("{piece:?}").to_lowercase() };
        Blueprint::new(vec![self.material.body(name, def, Some(piece.color()))].into())
    }
}
