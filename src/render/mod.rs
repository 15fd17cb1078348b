//! Plain data and a camera in, pixels out, to a viewport of a window or of a texture.

mod batches;
mod camera;
mod casters;
mod clouds;
mod gif;
mod gpu;
mod instance;
mod joints;
mod layer;
mod mesh;
pub(crate) mod palette;
mod picture;
mod pipelines;
mod quality;
mod renderer;
mod resources;
mod shaders;
mod shadows;
mod skins;
mod targets;
#[cfg(test)]
mod tests;
mod uniforms;

pub(crate) use camera::{Camera, Ray};
pub(crate) use gif::Gif;
pub(crate) use gpu::{Gpu, GpuError};
pub(crate) use picture::{
    Cloud, CloudKind, Highlight, Line, Link, LinkKind, Matter, ParticleStyle, Particles, Picture, PixelRect, Pond,
    Skin, Solid,
};
pub(crate) use quality::Quality;
pub(crate) use renderer::Renderer;
pub(crate) use targets::Offscreen;

/// For each of a box's eight corners, the axes on which it takes the higher side.
pub(crate) fn corner_sides(index: usize) -> glam::BVec3 {
    [1, 2, 4].map(|bit| index & bit > 0).into()
}
