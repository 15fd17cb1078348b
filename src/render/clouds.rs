//! Particles on the GPU, where shaders fetch them by their vertex numbers.

use std::num::NonZeroU64;

use glam::Vec3;

use super::bindings::{Layout, Resource, Slot};
use super::buffer::StreamBuffer;
use super::targets::can_smooth_liquid;
use super::{Camera, Cloud, CloudKind, Gpu, Ink, Matter, Particles};
use crate::physics::liquid::particle::Droplet;

const PARTICLE_BYTES: u64 = size_of::<Droplet>() as u64;

/// Mirrors `Cloud` in shaders/cloud.wgsl.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Uniform {
    origin: Vec3,
    lag: f32,
    paint: u32,
    top: f32,
    padding: [u32; 2],
}

struct Buffers {
    uniform: StreamBuffer,
    particles: StreamBuffer,
    inks: StreamBuffer,
}

#[derive(Default)]
pub(super) struct Clouds {
    /// Made with the first cloud, so that an adapter with no storage buffers still draws everything else.
    layout: Option<Layout>,
    buffers: Vec<Buffers>,
    /// Each with how many particles it has.
    calls: Vec<(CloudKind, wgpu::BindGroup, u32)>,
}

impl Clouds {
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    pub fn fill(&mut self, gpu: &Gpu, camera: &Camera, matter: &Matter) {
        let storage = || StreamBuffer::new(gpu, wgpu::BufferUsages::STORAGE);
        let uniform = || StreamBuffer::new(gpu, wgpu::BufferUsages::UNIFORM);
        self.buffers.resize_with(matter.clouds.len(), || Buffers {
            uniform: uniform(),
            particles: storage(),
            inks: storage(),
        });
        self.calls.clear();
        for (cloud, buffers) in matter.clouds.iter().zip(&mut self.buffers) {
            let layout =
                self.layout.get_or_insert_with(|| Layout::new(gpu, &[Slot::Uniform, Slot::Storage, Slot::Storage]));
            self.calls.extend(buffers.fill(gpu, layout, camera, cloud, matter.lag));
        }
    }

    pub fn has(&self, kind: CloudKind) -> bool {
        self.calls.iter().any(|call| call.0 == kind)
    }

    /// Draws those of some kinds, and returns how many calls that took.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        wanted: impl Fn(CloudKind) -> bool,
        pipeline: impl Fn() -> wgpu::RenderPipeline,
    ) -> usize {
        let calls = self.calls.iter().filter(|call| wanted(call.0));
        for (_, group, count) in calls.clone() {
            pass.set_pipeline(&pipeline());
            pass.set_bind_group(3, group, &[]);
            pass.draw(0..3 * count, 0..1);
        }
        calls.count()
    }
}

impl Buffers {
    /// `None` if it has no particles.
    fn fill(
        &mut self,
        gpu: &Gpu,
        layout: &Layout,
        camera: &Camera,
        cloud: &Cloud,
        lag: f32,
    ) -> Option<(CloudKind, wgpu::BindGroup, u32)> {
        let (paint, top) = match cloud.kind {
            CloudKind::Speeds(top) => (1, top),
            CloudKind::Pressures(top) => (2, top),
            CloudKind::Grains | CloudKind::Sparks | CloudKind::Liquid => (0, 0.0),
        };
        let origin = (cloud.origin - camera.position).as_vec3();
        self.uniform.set(gpu, &[Uniform { origin, lag, paint, top, padding: [0; 2] }]);
        let pack = |&Ink { color: [red, green, blue], highlight, radius }: &Ink| {
            [u32::from_le_bytes([red, green, blue, highlight as u8]), radius.to_bits()]
        };
        self.inks.set(gpu, &Vec::from_iter(cloud.inks.iter().map(pack)));

        let most = (gpu.device.limits().max_storage_buffer_binding_size / PARTICLE_BYTES) as usize;
        let mut upload = |droplets: &[Droplet]| {
            self.particles.set(gpu, &droplets[..droplets.len().min(most)]);
            (self.particles.buffer().clone(), droplets.len())
        };
        let (buffer, count) = &match cloud.particles {
            Particles::Host(droplets) => upload(droplets),
            Particles::Device(droplets, count) if droplets.is_shared && gpu.is_shared => {
                (droplets.buffer.clone(), count as usize)
            }
            // Pictures that are drawn on another thread have a device of their own.
            Particles::Device(droplets, _) => upload(&droplets.read()),
        };
        let bytes = most.min(*count) as u64 * PARTICLE_BYTES;
        let particles =
            Resource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: Some(NonZeroU64::new(bytes)?) });
        let resources = [self.uniform.buffer().as_entire_binding(), particles, self.inks.buffer().as_entire_binding()];
        let kind =
            if cloud.kind == CloudKind::Liquid && !can_smooth_liquid(gpu) { CloudKind::Grains } else { cloud.kind };
        Some((kind, layout.bind(gpu, resources), (bytes / PARTICLE_BYTES) as u32))
    }
}
