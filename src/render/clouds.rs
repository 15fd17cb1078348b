//! Particles on the GPU, where shaders fetch them by their vertex numbers.

use glam::Vec3;
use wgpu::{RenderPass, RenderPipeline as Pipeline};

use super::resources::{DataTexture, Layout, Resource, Slot, StreamBuffer};
use super::targets::can_smooth_liquid;
use super::{Camera, Cloud, CloudKind, Gpu, Matter, ParticleStyle, Particles};
use crate::physics::fluid::droplets::Droplet;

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

/// A cloud's kind, its bindings and its count of particles.
type DrawCall = (CloudKind, wgpu::BindGroup, u32);

struct Buffers {
    uniform: StreamBuffer,
    particles: DataTexture,
    styles: DataTexture,
}

pub(super) struct Clouds {
    pub layout: Layout,
    buffers: Vec<Buffers>,
    calls: Vec<DrawCall>,
}

impl Clouds {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = Layout::new(gpu, &[Slot::Uniform, Slot::Words, Slot::Words]);
        Self { layout, buffers: Vec::new(), calls: Vec::new() }
    }

    pub fn fill(&mut self, gpu: &Gpu, camera: &Camera, matter: &Matter) {
        self.buffers.resize_with(matter.clouds.len(), || Buffers {
            uniform: StreamBuffer::new(gpu, wgpu::BufferUsages::UNIFORM),
            particles: DataTexture::new(gpu, 1),
            styles: DataTexture::new(gpu, 1),
        });
        self.calls.clear();
        for (cloud, buffers) in matter.clouds.iter().zip(&mut self.buffers) {
            self.calls.extend(buffers.fill(gpu, &self.layout, camera, cloud, matter.lag));
        }
    }

    pub fn has(&self, kind: CloudKind) -> bool {
        self.calls.iter().any(|call| call.0 == kind)
    }

    /// Draws those of some kinds, and returns how many calls that took.
    pub fn draw(&self, pass: &mut RenderPass, wanted: fn(CloudKind) -> bool, pipeline: impl Fn() -> Pipeline) -> usize {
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
    fn fill(&mut self, gpu: &Gpu, layout: &Layout, camera: &Camera, cloud: &Cloud, lag: f32) -> Option<DrawCall> {
        let (paint, top) = match cloud.kind {
            CloudKind::Speeds(top) => (1, top),
            CloudKind::Pressures(top) => (2, top),
            CloudKind::Grains | CloudKind::Sparks | CloudKind::Liquid => (0, 0.0),
        };
        let origin = (cloud.origin - camera.position).as_vec3();
        self.uniform.set(gpu, &[Uniform { origin, lag, paint, top, padding: [0; 2] }]);
        let pack = |&ParticleStyle { color: [red, green, blue], highlight, radius }: &ParticleStyle| {
            [u32::from_le_bytes([red, green, blue, highlight as u8]), radius.to_bits(), 0, 0]
        };
        self.styles.set(gpu, &Vec::from_iter(cloud.styles.iter().map(pack)));
        let most = DataTexture::capacity::<Droplet>(gpu);
        let mut upload = |droplets: &[Droplet]| {
            self.particles.set(gpu, &droplets[..droplets.len().min(most)]);
            droplets.len().min(most)
        };
        let count = match cloud.particles {
            Particles::Host(droplets) => upload(droplets),
            Particles::Device(droplets, count) if droplets.is_shared() && gpu.is_shared => {
                let count = most.min(count as usize);
                self.particles.copy::<Droplet>(gpu, &droplets.buffer, count);
                count
            }
            // Pictures that are drawn on another thread have a device of their own.
            Particles::Device(droplets, _) => upload(&droplets.read()),
        };
        let [particles, styles] = [&self.particles, &self.styles].map(|table| Resource::TextureView(&table.view));
        let resources = [self.uniform.buffer.as_entire_binding(), particles, styles];
        let kind =
            if cloud.kind == CloudKind::Liquid && !can_smooth_liquid(gpu) { CloudKind::Grains } else { cloud.kind };
        (count > 0).then(|| (kind, layout.bind(gpu, resources), count as u32))
    }
}
