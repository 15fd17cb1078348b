//! A buffer that is refilled every frame.

use super::Gpu;

/// Grows as needed and never shrinks.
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
