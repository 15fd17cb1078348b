//! An array that vertex shaders read, kept in a texture. Not every adapter lets them read a storage buffer.

use super::Gpu;

/// Four words.
const TEXEL_BYTES: u32 = 16;
/// Texels in a row, which every adapter allows. shaders/cloud.wgsl counts on it.
const WIDTH: u32 = 2048;
const ROW_BYTES: u32 = WIDTH * TEXEL_BYTES;

type Region<'a> = (wgpu::TexelCopyTextureInfo<'a>, wgpu::TexelCopyBufferLayout, wgpu::Extent3d);

/// Grows as needed and never shrinks.
pub(super) struct DataTexture {
    pub view: wgpu::TextureView,
}

impl DataTexture {
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_rows(gpu, 1)
    }

    fn with_rows(gpu: &Gpu, rows: u32) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = gpu.attachment([WIDTH, rows, 1], wgpu::TextureFormat::Rgba32Uint, 1, usage);
        Self { view: texture.create_view(&Default::default()) }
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
            *self = Self::with_rows(gpu, (rows + rows / 2).min(gpu.max_side()));
        }
        let texture = self.view.texture();
        let parts = [(0, WIDTH, texels / WIDTH), (texels / WIDTH, texels % WIDTH, 1)];
        parts.into_iter().filter(|(_, width, height)| width * height > 0).map(|(y, width, height)| {
            let place =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y, z: 0 }, ..texture.as_image_copy() };
            let offset = u64::from(y * ROW_BYTES);
            let bytes_per_row = Some(ROW_BYTES);
            let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
            (place, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 })
        })
    }
}
