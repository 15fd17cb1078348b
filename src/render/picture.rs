//! What the renderer is given to draw.

use glam::{DVec3, UVec2};

use super::{Camera, Matter};
use crate::physics::{BodyKind, Pose, Shape};

/// One view of a world.
pub(crate) struct Picture<'a, Solids, Links> {
    pub camera: Camera,
    /// An iterator over [`Solid`]s, so that a caller interpolates poses without storing them.
    pub solids: Solids,
    /// More of them. Chained to the first, they would slow its loop down.
    pub extras: Vec<Solid<'a>>,
    /// An iterator over [`Link`]s.
    pub links: Links,
    /// Drawn over everything.
    pub lines: &'a [Line],
    pub matter: Matter<'a>,
}

/// A body, as it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Solid<'a> {
    pub shape: &'a Shape,
    pub pose: Pose,
    pub kind: BodyKind,
    /// In sRGB.
    pub color: [u8; 3],
    pub asleep: bool,
    pub highlight: Highlight,
    /// Drawn as a flat tint with an outline, and with no shadow.
    pub is_ghost: bool,
    /// Clear and glossy, with no shadow.
    pub is_glass: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Highlight {
    None,
    Hovered,
    Selected,
}

/// A joint, as it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub kind: LinkKind,
    /// Its two ends. The axis is their X.
    pub frames: [Pose; 2],
    /// For an end that lies outside its body, the place in the body from which an arm reaches it.
    pub roots: [Option<DVec3>; 2],
    /// The radius of a rope, in metres. The other fittings scale with it.
    pub gauge: f32,
    /// Whether the first end is on no body.
    pub is_tied_to_world: bool,
}

/// Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LinkKind {
    Ball,
    Weld,
    Hinge { length: f32 },
    Slider { travel: [f32; 2] },
    Rod,
    Rope { length: f32 },
    Spring,
}

/// An unlit line. With both ends at one place it is a dot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub ends: [DVec3; 2],
    /// In pixels.
    pub width: f32,
    /// In sRGB, with opacity.
    pub color: [u8; 4],
}

/// A rectangle of the target, in pixels from its top left corner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Viewport {
    pub fn covering(target: &wgpu::Texture) -> Self {
        Self { origin: UVec2::ZERO, size: UVec2::new(target.width(), target.height()) }
    }
}
