//! Groups of resources, and the data that is uploaded to them afresh for every frame, in room that only grows.

pub(super) use wgpu::BindingResource as Resource;

use super::Gpu;

#[derive(Clone, Copy)]
pub(super) enum Slot {
    Uniform,
    /// A texture of unsigned integers, for a vertex shader.
    Words,
    /// A texture of floats or depths that is read texel by texel.
    Exact,
    Filtered,
    Sampler,
    DepthLayers,
    Comparison,
}

impl Slot {
    fn binding_type(self) -> wgpu::BindingType {
        use wgpu::{BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        match self {
            Self::Uniform => buffer(wgpu::BufferBindingType::Uniform),
            Self::Words => texture(TextureSampleType::Uint, TextureViewDimension::D2),
            Self::Exact => texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2),
            Self::Filtered => texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2),
            Self::Sampler => BindingType::Sampler(SamplerBindingType::Filtering),
            Self::DepthLayers => texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
            Self::Comparison => BindingType::Sampler(SamplerBindingType::Comparison),
        }
    }
}

/// Its slots are numbered from 0.
#[derive(Clone)]
pub(super) struct Layout(pub wgpu::BindGroupLayout);

impl Layout {
    pub fn new(gpu: &Gpu, slots: &[Slot]) -> Self {
        let entry = |(binding, slot): (u32, &Slot)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: match slot {
                Slot::Uniform => wgpu::ShaderStages::VERTEX_FRAGMENT,
                Slot::Words => wgpu::ShaderStages::VERTEX,
                _ => wgpu::ShaderStages::FRAGMENT,
            },
            ty: slot.binding_type(),
            count: None,
        };
        let entries = &Vec::from_iter((0..).zip(slots).map(entry));
        Self(gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries }))
    }

    pub fn bind<'a>(&self, gpu: &Gpu, resources: impl IntoIterator<Item = Resource<'a>>) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries = &Vec::from_iter((0..).zip(resources).map(entry));
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.0, entries })
    }
}

pub(super) struct StreamBuffer {
    pub buffer: wgpu::Buffer,
}

impl StreamBuffer {
    pub fn new(gpu: &Gpu, usage: wgpu::BufferUsages) -> Self {
        Self { buffer: gpu.buffer(256, usage) }
    }

    /// Uploads `parts` one after another.
    pub fn fill<'a, T: bytemuck::Pod>(&mut self, gpu: &Gpu, parts: impl Iterator<Item = &'a [T]> + Clone) {
        let size: u64 = parts.clone().map(|part| size_of_val(part) as u64).sum();
        if self.buffer.size() < size {
            let roomy = (size + size / 2).next_multiple_of(256).min(gpu.device.limits().max_buffer_size);
            self.buffer = gpu.buffer(roomy.max(size), self.buffer.usage());
        }
        let mut offset = 0;
        for part in parts.filter(|part| !part.is_empty()) {
            gpu.queue.write_buffer(&self.buffer, offset, bytemuck::cast_slice(part));
            offset += size_of_val(part) as u64;
        }
    }

    pub fn set<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        self.fill(gpu, std::iter::once(items));
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass, slot: u32) {
        pass.set_vertex_buffer(slot, self.buffer.slice(..));
    }
}

/// Four words.
const TEXEL_BYTES: u32 = 16;
/// Texels in a row, which every adapter allows. shaders/cloud.wgsl counts on it.
const WIDTH: u32 = 2048;
const ROW_BYTES: u32 = WIDTH * TEXEL_BYTES;

type Region<'a> = (wgpu::TexelCopyTextureInfo<'a>, wgpu::TexelCopyBufferLayout, wgpu::Extent3d);

/// An array that vertex shaders read, kept in a texture. Not every adapter lets them read a storage buffer.
pub(super) struct DataTexture {
    pub view: wgpu::TextureView,
}

impl DataTexture {
    pub fn new(gpu: &Gpu, rows: u32) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        Self { view: gpu.texture([WIDTH, rows, 1].into(), wgpu::TextureFormat::Rgba32Uint, 1, usage) }
    }

    /// The most items that one can hold.
    pub fn capacity<T>(gpu: &Gpu) -> usize {
        let bytes = (u64::from(gpu.max_side()) * u64::from(ROW_BYTES)).min(gpu.device.limits().max_buffer_size);
        bytes as usize / size_of::<T>()
    }

    /// The items are whole texels, and no more than fit.
    pub fn set<T: bytemuck::Pod>(&mut self, gpu: &Gpu, items: &[T]) {
        for (place, layout, size) in self.regions(gpu, size_of_val(items)) {
            gpu.queue.write_texture(place, bytemuck::cast_slice(items), layout, size);
        }
    }

    /// Fills it from the start of a buffer on this device.
    pub fn copy<T>(&mut self, gpu: &Gpu, buffer: &wgpu::Buffer, count: usize) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (place, layout, size) in self.regions(gpu, count * size_of::<T>()) {
            encoder.copy_buffer_to_texture(wgpu::TexelCopyBufferInfo { buffer, layout }, place, size);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    /// Makes room, and returns the copies that fill it: the whole rows, and the part of the last.
    fn regions(&mut self, gpu: &Gpu, bytes: usize) -> impl Iterator<Item = Region<'_>> + use<'_> {
        let texels = bytes as u32 / TEXEL_BYTES;
        let rows = texels.div_ceil(WIDTH);
        if self.view.texture().height() < rows {
            *self = Self::new(gpu, (rows + rows / 2).min(gpu.max_side()));
        }
        let texture = self.view.texture();
        let parts = [(0, WIDTH, texels / WIDTH), (texels / WIDTH, texels % WIDTH, 1)];
        parts.into_iter().filter(|(_, width, height)| width * height > 0).map(|(y, width, height)| {
            let origin = wgpu::Origin3d { x: 0, y, z: 0 };
            let place = wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() };
            let offset = u64::from(y * ROW_BYTES);
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row: Some(ROW_BYTES), rows_per_image: None };
            (place, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 })
        })
    }
}
