//! One copy of a mesh, as the shaders take it, and the ways in which it can be shaded.

use glam::Vec3;

use super::{Camera, Highlight, Solid};
use crate::physics::{BodyKind, Pose};
use crate::scene::{Finish, Material};

// The state bits of an instance.
const ASLEEP: u8 = 1;
const HOVERED: u8 = 2;
const SELECTED: u8 = 4;
/// It has none of the marks that show a spin.
const PLAIN: u8 = 8;
/// It carries the ground's grid.
pub(super) const TERRAIN: u8 = 16;
/// It has no colour of its own.
const BARE: u8 = 32;

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Instance {
    /// It is relative to the camera, so that a scene far from the origin does not shake.
    pub position: Vec3,
    /// sRGB, and the state bits.
    paint: [u8; 4],
    rotation: [f32; 4],
    pub extent: Vec3,
    radius: f32,
    finish: Finish,
}

/// sRGB and the state bits, and the material.
pub(super) type Look = ([u8; 4], Finish);

impl Instance {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] = &wgpu::vertex_attr_array![2 => Float32x3, 3 => Uint8x4, 4 => Float32x4, 5 => Float32x3, 6 => Float32, 8 => Sint16x4];

    #[inline(always)]
    pub fn new(camera: &Camera, pose: Pose, (paint, finish): Look, extent: Vec3, radius: f32) -> Self {
        let position = (pose.position - camera.position).as_vec3();
        Self { position, paint, rotation: pose.rotation.to_array(), extent, radius, finish }
    }
}

/// How a surface is shaded. Each has its own pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shading {
    Bevelled,
    Round,
    Cylinder,
    Faceted,
    Smooth,
    Painted,
    Cloth,
    Jelly,
    Floor,
}

impl Shading {
    pub fn is_two_sided(self) -> bool {
        matches!(self, Self::Smooth | Self::Painted | Self::Cloth | Self::Jelly)
    }
}

/// The parts of shaders/materials.wgsl that some instances need. A software adapter runs every branch for every pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Patterns(u8);

impl Patterns {
    pub const NONE: Self = Self(0);
    const NOISE: u8 = 1;
    /// Threads, or courses of bricks.
    const ROWS: u8 = 2;
    const METAL: u8 = 4;

    #[inline(always)]
    pub fn add(&mut self, finish: Finish) {
        if finish.has_pattern() {
            self.0 |= Self::NOISE;
            self.0 |= match finish.material() {
                Material::Steel | Material::Brass => Self::METAL,
                Material::Cloth => Self::ROWS,
                Material::Brick if finish.is_over_a_metre() => Self::ROWS,
                _ => 0,
            };
        }
    }

    pub fn bits(self) -> u8 {
        self.0
    }
}

/// How much of what is behind a surface shows through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Opaque,
    Glass,
    Ghost,
    Water,
    /// It has only a depth, which hides the water behind it.
    Air,
}

impl Phase {
    #[inline(always)]
    pub fn of(solid: &Solid) -> Self {
        match (solid.is_ghost, solid.is_glass) {
            (true, _) => Self::Ghost,
            (false, true) => Self::Glass,
            (false, false) => Self::Opaque,
        }
    }
}

pub(super) fn plain([red, green, blue]: [u8; 3]) -> Look {
    ([red, green, blue, PLAIN], Finish::default())
}

#[inline(always)]
pub(super) fn highlighted([red, green, blue]: [u8; 3], highlight: Highlight) -> Look {
    let state = match highlight {
        Highlight::None => 0,
        Highlight::Hovered => HOVERED,
        Highlight::Selected => SELECTED,
    };
    ([red, green, blue, state], Finish::default())
}

#[inline(always)]
pub(super) fn look(solid: &Solid) -> Look {
    let ([red, green, blue, mut state], _) = highlighted(solid.color, solid.highlight);
    state |= ASLEEP * u8::from(solid.asleep);
    state |= PLAIN * u8::from(solid.kind == BodyKind::Static);
    state |= BARE * u8::from(solid.is_bare);
    ([red, green, blue, state], solid.finish)
}
