//! The triangles of each kind of shape.
//!
//! A vertex lies at `core * extent + normal * radius`, with the extent and radius of its instance.
//! So one mesh serves every box, one every sphere and capsule, and one every cylinder, whatever their proportions.

mod cache;
mod model;
mod normals;
mod painted;
mod pool;
mod primitives;

use glam::{Vec2, Vec3};

pub(super) use cache::MeshCache;
pub(super) use model::{Model, ModelKey};
pub(super) use pool::{Pool, Pooled};

#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    pub core: Vec3,
    pub normal: Vec3,
    /// A place in a cloth's pattern or in a mesh's texture, which repeat at whole numbers.
    pub uv: Vec2,
    /// A painted mesh's, in sRGB.
    pub color: [u8; 4],
}

impl Vertex {
    pub const ATTRIBUTES: &[wgpu::VertexAttribute] =
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 7 => Float32x2, 9 => Unorm8x4];

    pub fn new(core: Vec3, normal: Vec3) -> Self {
        Self { core, normal, uv: Vec2::ZERO, color: [255; 4] }
    }
}

/// Triangles wound counter-clockwise, seen from outside.
#[derive(Default)]
pub struct Triangles {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Triangles {
    /// Pieces of at most `most` triangles, each with only its own vertices.
    pub fn split(self, most: usize) -> Vec<Self> {
        if self.indices.len() <= 3 * most {
            return vec![self];
        }
        let piece = |indices: &[u32]| {
            let mut vertices = Vec::new();
            let mut places = vec![u32::MAX; self.vertices.len()];
            let renumber = |&index: &u32| {
                let place = &mut places[index as usize];
                if *place == u32::MAX {
                    *place = vertices.len() as u32;
                    vertices.push(self.vertices[index as usize]);
                }
                *place
            };
            let indices = indices.iter().map(renumber).collect();
            Self { vertices, indices }
        };
        self.indices.chunks(3 * most).map(piece).collect()
    }
}
