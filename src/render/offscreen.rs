//! A target that is read back as an image.

use glam::UVec2;
use image::RgbImage;

use super::{Gpu, GpuError};

pub(crate) struct Offscreen {
    pub view: wgpu::TextureView,
}

impl Offscreen {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let texture = gpu.attachment([size.x, size.y, 1], Self::FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        Self { view: texture.create_view(&Default::default()) }
    }

    /// Waits for the drawing to shading, and returns it.
    pub fn read(&self, gpu: &Gpu) -> Result<RgbImage, GpuError> {
        let texture = self.view.texture();
        let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer(u64::from(stride) * u64::from(texture.height()), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;

        // A failure to map shows as an error from `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., |_| ());
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| GpuError::Failed(error.to_string()))?;
        gpu.check()?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| GpuError::Failed(error.to_string()))?;
        Ok(RgbImage::from_fn(texture.width(), texture.height(), |x, y| {
            let first = y as usize * stride as usize + 4 * x as usize;
            image::Rgb([bytes[first], bytes[first + 1], bytes[first + 2]])
        }))
    }
}
