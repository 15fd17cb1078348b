//! The meshes on the GPU: made when first drawn, and freed once they no longer are.

use std::ops::Range;
use std::thread::{self, JoinHandle};

use rustc_hash::FxHashMap;
use wgpu::util::DeviceExt;

use super::{Model, ModelKey, Triangles, Vertex};
use crate::render::{Gpu, Quality};

/// A mesh of more triangles would hold up a frame, so it is made on another thread.
const MOST_AT_ONCE: usize = 30_000;
/// A mesh outlives its last use by this many pictures, since views of different worlds take turns.
const RETAINED_PICTURES: u64 = 16;

/// As much of a mesh as fits in one buffer.
struct Chunk {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    index_count: u32,
}

#[derive(Default)]
struct Entry {
    chunks: Vec<Chunk>,
    making: Option<JoinHandle<Triangles>>,
    last_used: u64,
}

#[derive(Default)]
pub(crate) struct MeshCache {
    entries: FxHashMap<ModelKey, Entry>,
    pictures: u64,
    /// Whether a large mesh is left out until it is ready, and not waited for.
    pub skips_unready: bool,
}

impl MeshCache {
    /// Gets the models of one picture ready.
    pub fn prepare<'a>(&mut self, gpu: &Gpu, quality: Quality, models: impl Iterator<Item = &'a Model>) {
        self.pictures += 1;
        for model in models {
            let entry = self.entries.entry(model.key()).or_insert_with(|| {
                let is_large = matches!(model, Model::Mesh(mesh) if mesh.triangles().len() > MOST_AT_ONCE);
                if is_large && self.skips_unready {
                    let model = model.clone();
                    return Entry { making: Some(thread::spawn(move || model.triangles(quality))), ..Entry::default() };
                }
                Entry { chunks: upload(gpu, model.triangles(quality)), ..Entry::default() }
            });
            if let Some(made) = entry.making.take_if(|making| making.is_finished()) {
                entry.chunks = upload(gpu, made.join().unwrap_or_default());
            }
            entry.last_used = self.pictures;
        }
        self.entries.retain(|_, entry| entry.last_used + RETAINED_PICTURES > self.pictures);
    }

    /// Whether the last picture left out a mesh.
    pub fn is_making(&self) -> bool {
        self.entries.values().any(|entry| entry.making.is_some())
    }

    /// Returns how many calls it took.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, model: &Model, instances: Range<u32>) -> usize {
        let chunks = &self.entries[&model.key()].chunks;
        for chunk in chunks {
            pass.set_vertex_buffer(0, chunk.vertices.slice(..));
            pass.set_index_buffer(chunk.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..chunk.index_count, 0, instances.clone());
        }
        chunks.len()
    }
}

fn upload(gpu: &Gpu, triangles: Triangles) -> Vec<Chunk> {
    let buffer = |contents: &[u8], usage| {
        gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("mesh"), contents, usage })
    };
    let chunk = |chunk: &Triangles| Chunk {
        vertices: buffer(bytemuck::cast_slice(&chunk.vertices), wgpu::BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(&chunk.indices), wgpu::BufferUsages::INDEX),
        index_count: chunk.indices.len() as u32,
    };
    // At worst, no two triangles share a vertex.
    let most = gpu.device.limits().max_buffer_size.min(1 << 28) as usize / (3 * size_of::<Vertex>());
    triangles.split(most).iter().filter(|chunk| !chunk.indices.is_empty()).map(chunk).collect()
}
