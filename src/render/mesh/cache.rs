//! The meshes on the GPU: made when first drawn, and freed once they no longer are.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wgpu::util::DeviceExt;

use super::painted::TextureBinder;
use super::{Model, ModelKey, Triangles, Vertex};
use crate::physics::Texture;
use crate::platform::tasks::Task;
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
    texture: Option<wgpu::BindGroup>,
}

type Parts = Vec<(Triangles, Option<Texture>)>;

#[derive(Default)]
struct Entry {
    chunks: Vec<Chunk>,
    making: Option<Task<Parts>>,
    last_used: u64,
}

pub(in crate::render) struct MeshCache {
    pub textures: TextureBinder,
    entries: FxHashMap<ModelKey, Entry>,
    pictures: u64,
    /// Whether a large mesh is left out until it is ready, and not waited for.
    pub skips_unready: bool,
}

impl MeshCache {
    pub fn new(gpu: &Gpu) -> Self {
        Self { textures: TextureBinder::new(gpu), entries: FxHashMap::default(), pictures: 0, skips_unready: false }
    }

    /// Gets the models of one picture ready.
    pub fn prepare<'a>(&mut self, gpu: &Gpu, quality: Quality, models: impl Iterator<Item = &'a Model>) {
        self.pictures += 1;
        for model in models {
            let entry = self.entries.entry(model.key()).or_insert_with(|| {
                let is_large =
                    matches!(model, Model::Mesh(mesh) | Model::Painted(mesh) if mesh.triangles().len() > MOST_AT_ONCE);
                if is_large && self.skips_unready {
                    let model = model.clone();
                    return Entry { making: Some(Task::spawn(async move || model.parts(quality))), ..Entry::default() };
                }
                Entry { chunks: upload(gpu, &self.textures, model.parts(quality)), ..Entry::default() }
            });
            if let Some(made) = entry.making.take_if(|making| making.is_finished()) {
                entry.chunks = upload(gpu, &self.textures, made.join().unwrap_or_default());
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
            chunk.texture.iter().for_each(|texture| pass.set_bind_group(3, texture, &[]));
            pass.set_vertex_buffer(0, chunk.vertices.slice(..));
            pass.set_index_buffer(chunk.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..chunk.index_count, 0, instances.clone());
        }
        chunks.len()
    }
}

fn upload(gpu: &Gpu, textures: &TextureBinder, parts: Parts) -> Vec<Chunk> {
    let buffer = |contents: &[u8], usage| {
        gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("mesh"), contents, usage })
    };
    let chunk = |chunk: &Triangles, texture| Chunk {
        texture,
        vertices: buffer(bytemuck::cast_slice(&chunk.vertices), wgpu::BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(&chunk.indices), wgpu::BufferUsages::INDEX),
        index_count: chunk.indices.len() as u32,
    };
    // At worst, no two triangles share a vertex.
    let most = gpu.device.limits().max_buffer_size.min(1 << 28) as usize / (3 * size_of::<Vertex>());
    let mut chunks = Vec::new();
    for (triangles, texture) in parts.into_iter().filter(|(triangles, _)| !triangles.indices.is_empty()) {
        let texture = texture.map(|texture| textures.bind(gpu, &texture));
        chunks.extend(triangles.split(most).iter().map(|triangles| chunk(triangles, texture.clone())));
    }
    chunks
}
