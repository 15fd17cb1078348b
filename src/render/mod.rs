//! Plain data and a camera in, pixels out, to a viewport of a window or of a texture.

mod batches;
mod bindings;
mod buffer;
mod camera;
mod clouds;
mod gif;
mod gpu;
mod instance;
mod joints;
mod layer;
mod matter;
mod mesh;
mod offscreen;
pub(crate) mod palette;
mod picture;
mod pipelines;
mod quality;
mod recipe;
mod renderer;
mod shadows;
mod skins;
mod table;
mod targets;
#[cfg(test)]
mod tests;
mod uniforms;

pub(crate) use camera::{Camera, Ray};
pub(crate) use gif::Gif;
pub(crate) use gpu::{Gpu, GpuError};
pub(crate) use matter::{Cloud, CloudKind, Ink, Matter, Particles, Pond, Skin};
pub(crate) use offscreen::Offscreen;
pub(crate) use picture::{Highlight, Line, Link, LinkKind, Picture, Solid, Viewport};
pub(crate) use quality::Quality;
pub(crate) use renderer::Renderer;
