//! One copy of a mesh, as the shaders take it, and the ways in which it can be shaded.

use glam::Vec3;

use super::{Camera, Highlight, Solid};
use crate::physics::{BodyKind, Pose};

// The state bits of an instance.
const ASLEEP: u8 = 1;
const HOVERED: u8 = 2;
const SELECTED: u8 = 4;
/// It has none of the marks that show a spin.
const PLAIN: u8 = 8;
/// It carries the ground's grid.
pub(super) const TERRAIN: u8 = 16;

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
}

impl Instance {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![2 => Float32x3, 3 => Uint8x4, 4 => Float32x4, 5 => Float32x3, 6 => Float32];

    #[inline(always)]
    pub fn new(camera: &Camera, pose: Pose, paint: [u8; 4], extent: Vec3, radius: f32) -> Self {
        let position = (pose.position - camera.position).as_vec3();
        Self { position, paint, rotation: pose.rotation.to_array(), extent, radius }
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
    Cloth,
    Jelly,
    Floor,
}

impl Shading {
    pub fn is_two_sided(self) -> bool {
        matches!(self, Self::Smooth | Self::Cloth | Self::Jelly)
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

pub(super) fn plain([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, PLAIN]
}

#[inline(always)]
pub(super) fn highlighted([red, green, blue]: [u8; 3], highlight: Highlight) -> [u8; 4] {
    let state = match highlight {
        Highlight::None => 0,
        Highlight::Hovered => HOVERED,
        Highlight::Selected => SELECTED,
    };
    [red, green, blue, state]
}

#[inline(always)]
pub(super) fn paint(solid: &Solid) -> [u8; 4] {
    let [red, green, blue, state] = highlighted(solid.color, solid.highlight);
    [red, green, blue, state | (ASLEEP * u8::from(solid.asleep)) | (PLAIN * u8::from(solid.kind == BodyKind::Static))]
}
