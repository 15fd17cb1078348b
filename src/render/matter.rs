//! What the renderer is given to draw besides rigid bodies: cloth, soft bodies, particles and liquid.

use glam::{DVec3, Vec3};

use super::{Highlight, Line};
use crate::compute::DeviceDroplets;

use crate::physics::fluid::droplets::Droplet;

#[derive(Default)]
pub(crate) struct Matter<'a> {
    pub skins: Vec<Skin<'a>>,
    pub clouds: Vec<Cloud<'a>>,
    pub ponds: Vec<Pond>,
    /// Lines that bodies hide, with widths in pixels.
    pub wisps: Vec<Line>,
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
    /// From the origin.
    pub positions: &'a [Vec3],
    pub velocities: &'a [Vec3],
    pub triangles: &'a [[u32; 3]],
    /// For cloth, where each vertex lies in the flat sheet, along X and Z.
    pub flat: Option<&'a [Vec3]>,
    /// In sRGB.
    pub color: [u8; 3],
    pub highlight: Highlight,
    pub is_ghost: bool,
}

pub(crate) struct Cloud<'a> {
    pub kind: CloudKind,
    pub origin: DVec3,
    pub particles: Particles<'a>,
    /// Each particle names one.
    pub inks: Vec<Ink>,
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

/// Laid out as `particle_of` in shaders/cloud.wgsl reads them.
pub(crate) enum Particles<'a> {
    Host(&'a [Droplet]),
    /// With how many there are.
    Device(&'a DeviceDroplets, u32),
}

/// How some of a cloud's particles look.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    /// In sRGB.
    pub color: [u8; 3],
    pub highlight: Highlight,
    /// In metres.
    pub radius: f32,
}

/// A box of still water.
pub(crate) struct Pond {
    pub centre: DVec3,
    pub size: Vec3,
    /// In sRGB.
    pub color: [u8; 3],
}

impl Matter<'_> {
    /// The largest of any liquid's particles, or 0 with no liquid.
    pub(super) fn drop_radius(&self) -> f32 {
        let liquids = self.clouds.iter().filter(|cloud| cloud.kind == CloudKind::Liquid);
        liquids.flat_map(|cloud| &cloud.inks).map(|ink| ink.radius).fold(0.0, f32::max)
    }
}
