//! The things that the spawn tool can build.

use std::ops::RangeInclusive;

use super::Primitive;
use crate::scene::assembly::{Assembly, AssemblyKind};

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
        (Self::Loose(Primitive::Box), "Box", "One box, or a shower of them"),
        (Self::Loose(Primitive::Sphere), "Sphere", "One sphere, or a shower of them"),
        (Self::Loose(Primitive::Capsule), "Capsule", "One capsule, or a shower of them"),
        (Self::Loose(Primitive::Cylinder), "Cylinder", "One cylinder, or a shower of them"),
        (Self::Loose(Primitive::Rock), "Rock", "One convex hull, or a shower of them"),
        (Self::Stack, "Stack", "Boxes, one on another"),
        (Self::Pyramid, "Pyramid", "A triangle of boxes"),
        (Self::Wall, "Wall", "Staggered bricks"),
        (Self::Dominoes, "Dominoes", "A run to the right of the cursor"),
        (Self::Jointed(AssemblyKind::Chain), "Chain", "Links that hang from a point above the cursor"),
        (Self::Jointed(AssemblyKind::Bridge), "Bridge", "A rope bridge between two piers"),
        (Self::Jointed(AssemblyKind::Ragdoll), "Ragdoll", "A figure with a body's joints and their limits"),
        (Self::Jointed(AssemblyKind::Car), "Car", "A sprung car, which the arrow keys drive"),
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
            Self::Pyramid | Self::Wall => ("Rows", "How many rows high and wide"),
            Self::Jointed(AssemblyKind::Chain) => ("Links", "How many links"),
            Self::Jointed(AssemblyKind::Bridge) => ("Planks", "How many planks"),
            _ => ("Count", "How many to make"),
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

    pub fn default_count(self) -> u32 {
        match self {
            Self::Loose(_) => 1,
            Self::Stack => 8,
            Self::Pyramid | Self::Wall => 6,
            Self::Dominoes => 20,
            Self::Jointed(kind) => Assembly::new(kind).count,
        }
    }
}
