//! What the renderer is given to draw. Colours are in sRGB.

use glam::{DVec3, UVec2, Vec3};

use super::Camera;
use crate::compute::DeviceDroplets;
use crate::physics::fluid::droplets::Droplet;
use crate::physics::{AirPocket, BodyKind, Pose, Shape};
use crate::scene::{Finish, Surroundings};

pub(crate) struct Picture<'a, Solids, Links> {
    pub camera: Camera,
    pub surroundings: Surroundings,
    /// An iterator over [`Solid`]s, so that a caller interpolates poses without storing them.
    pub solids: Solids,
    /// More solids. Chained to the first, they would slow its loop down.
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
    pub color: [u8; 3],
    /// Whether the colour is only a default. A mesh then shows its paint, and a floor the surroundings' ground.
    pub is_bare: bool,
    pub finish: Finish,
    pub asleep: bool,
    pub highlight: Highlight,
    /// Drawn as a flat tint with an outline, and with no shadow.
    pub is_ghost: bool,
    /// Clear and glossy, with no shadow.
    pub is_glass: bool,
}

impl<'a> Solid<'a> {
    /// An opaque dynamic body that is awake and not highlighted.
    #[inline(always)]
    pub fn new(shape: &'a Shape, pose: Pose, color: [u8; 3]) -> Self {
        let kind = BodyKind::Dynamic;
        Self {
            shape,
            pose,
            kind,
            color,
            is_bare: false,
            finish: Finish::default(),
            asleep: false,
            highlight: Highlight::None,
            is_ghost: false,
            is_glass: false,
        }
    }

    /// In one colour that means something, which no paint or pattern may blur.
    pub fn tinted(self, color: [u8; 3]) -> Self {
        Self { color, is_bare: false, finish: Finish::default(), ..self }
    }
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
    pub wire_radius: f32,
    /// Whether the first end is on no body.
    pub is_tied_to_world: bool,
}

impl Link {
    /// No part of its hardware is further than this from one of its ends, other than an arm into a body.
    pub(super) fn reach(&self) -> f32 {
        let span = match self.kind {
            LinkKind::Hinge { length } | LinkKind::Rope { length } => length,
            LinkKind::Slider { travel: [back, forth] } => back.abs().max(forth.abs()),
            _ => 0.0,
        };
        span + 12.0 * self.wire_radius
    }
}

/// Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LinkKind {
    /// No joint, but the exhaust of a thruster, which is as wide as its wire.
    Flame,
    Ball,
    Weld,
    Hinge {
        length: f32,
    },
    Slider {
        travel: [f32; 2],
    },
    Rod,
    Rope {
        length: f32,
    },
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
pub(crate) struct PixelRect {
    pub origin: UVec2,
    pub size: UVec2,
}

impl PixelRect {
    pub fn covering(target: &wgpu::Texture) -> Self {
        Self { origin: UVec2::ZERO, size: UVec2::new(target.width(), target.height()) }
    }
}

#[derive(Default)]
pub(crate) struct Matter<'a> {
    pub skins: Vec<Skin<'a>>,
    pub clouds: Vec<Cloud<'a>>,
    pub ponds: Vec<Pond>,
    /// No pond is seen through these.
    pub air_pockets: &'a [AirPocket],
    /// Lines that bodies hide, with widths in pixels.
    pub field_lines: Vec<Line>,
    /// How many seconds before their positions the points of skins and clouds are shown.
    pub lag: f32,
    /// In simulated seconds. It moves the ripples.
    pub time: f64,
    /// A layer of liquid this many metres thick has the liquid's own colour.
    pub clarity: f32,
}

/// A surface that changes its shape.
pub(crate) struct Skin<'a> {
    pub origin: DVec3,
    /// These are relative to the origin.
    pub positions: &'a [Vec3],
    pub velocities: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    /// For cloth, where each vertex lies in the flat sheet, along X and Z.
    pub flat: Option<&'a [Vec3]>,
    pub color: [u8; 3],
    pub highlight: Highlight,
    pub is_ghost: bool,
}

pub(crate) struct Cloud<'a> {
    pub kind: CloudKind,
    pub origin: DVec3,
    pub particles: Particles<'a>,
    /// Each particle names one.
    pub styles: Vec<ParticleStyle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CloudKind {
    /// Lit balls that cast shadows.
    Grains,
    /// Streaks that fade.
    Sparks,
    /// One smooth surface.
    Liquid,
    /// Balls coloured by their speed, up to this many m/s.
    Speeds(f32),
    /// Balls coloured by their pressure, up to this many Pa.
    Pressures(f32),
}

impl CloudKind {
    pub(super) fn is_spheres(self) -> bool {
        !matches!(self, Self::Sparks | Self::Liquid)
    }
}

/// Laid out as `particle_of` in shaders/cloud.wgsl reads them.
pub(crate) enum Particles<'a> {
    Host(&'a [Droplet]),
    /// The number is the count of particles.
    Device(&'a DeviceDroplets, u32),
}

/// How some of a cloud's particles look.
#[derive(Clone, Copy)]
pub(crate) struct ParticleStyle {
    pub color: [u8; 3],
    pub highlight: Highlight,
    /// In metres.
    pub radius: f32,
}

/// A box of still water.
pub(crate) struct Pond {
    pub centre: DVec3,
    pub size: Vec3,
    pub color: [u8; 3],
}

impl Matter<'_> {
    /// The largest of any liquid's particles, or 0 with no liquid.
    pub(super) fn drop_radius(&self) -> f32 {
        let liquids = self.clouds.iter().filter(|cloud| cloud.kind == CloudKind::Liquid);
        liquids.flat_map(|cloud| &cloud.styles).map(|style| style.radius).fold(0.0, f32::max)
    }
}
