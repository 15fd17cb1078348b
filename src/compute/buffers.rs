//! The buffers of one world's liquid. They grow as needed.

use super::link::Link;
use crate::physics::fluid::device::Fault;
use crate::physics::fluid::tuning::MAX_CONTACTS;

/// The size of all of one particle's contacts.
pub(super) const CONTACT_BYTES: u64 = 80 * MAX_CONTACTS as u64;

/// The entries in a particle's list. About 43 are used, or up to 180 by a coarse particle among fine ones.
pub(super) fn list_length(is_mixed: bool) -> u32 {
    if is_mixed { 224 } else { 80 }
}

/// In the order of the shaders' numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binding {
    Step,
    Particles,
    Sorted,
    Motions,
    Pressures,
    Lists,
    Contacts,
    Geometry,
    Bodies,
    Tally,
    /// Another view of `Starts`.
    Counts,
    Starts,
    Tickets,
    Rows,
    Droplets,
    Totals,
}

impl Binding {
    pub fn layout(self) -> wgpu::BindGroupLayoutEntry {
        let ty = match self {
            Self::Step => wgpu::BufferBindingType::Uniform,
            _ => wgpu::BufferBindingType::Storage { read_only: self == Self::Geometry },
        };
        let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        wgpu::BindGroupLayoutEntry { binding: self as u32, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
    }

    fn usage(self) -> wgpu::BufferUsages {
        use wgpu::BufferUsages as Usages;
        match self {
            Self::Step => Usages::UNIFORM,
            _ => Usages::STORAGE | Usages::COPY_SRC,
        }
    }
}

/// No item of any buffer is larger, and a buffer must have room for one.
const LEAST_BYTES: u64 = 1024;

#[derive(Default)]
pub(super) struct Buffers([Option<wgpu::Buffer>; Binding::Totals as usize + 1]);

impl Buffers {
    pub fn get(&self, binding: Binding) -> &wgpu::Buffer {
        let binding = if binding == Binding::Counts { Binding::Starts } else { binding };
        self.0[binding as usize].as_ref().expect("a step reserves every buffer first")
    }

    pub fn replace(&mut self, binding: Binding, buffer: Option<wgpu::Buffer>) {
        self.0[binding as usize] = buffer;
    }

    /// Makes a buffer at least this large. Returns whether it is a new, empty one.
    pub fn reserve(&mut self, link: &Link, binding: Binding, bytes: u64) -> Result<bool, Fault> {
        let buffer = &mut self.0[binding as usize];
        if buffer.as_ref().is_some_and(|buffer| buffer.size() >= bytes) {
            return Ok(false);
        }
        if bytes > link.largest_buffer() {
            return Err("the scene is too large for the graphics device's buffers".into());
        }
        // What has grown once will grow again.
        let size = if buffer.is_some() { (bytes + bytes / 2).next_multiple_of(LEAST_BYTES) } else { bytes };
        *buffer = Some(link.buffer(size.clamp(LEAST_BYTES, link.largest_buffer() / 16 * 16), binding.usage()));
        Ok(true)
    }

    pub fn fill<T: bytemuck::NoUninit>(&mut self, link: &Link, binding: Binding, items: &[T]) -> Result<(), Fault> {
        self.reserve(link, binding, size_of_val(items) as u64)?;
        link.queue.write_buffer(self.get(binding), 0, bytemuck::cast_slice(items));
        Ok(())
    }
}
