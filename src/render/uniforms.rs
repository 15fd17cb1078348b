//! What every pass knows about the view.

use glam::{DVec2, Mat3A, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::resources::{Layout, Resource, Slot};
use super::{Camera, Gpu, Matter, PixelRect, Quality, shadows};

/// Still water's ripples repeat over this many metres. Their frequencies are multiples of this many rad/s.
const RIPPLE_PERIOD: f64 = 32.0;
const RIPPLE_RATE: f64 = 0.45;
/// The patterns of shaders/ground.wgsl repeat over this many metres.
const GROUND_PERIOD: f64 = 4096.0;

/// Mirrors `View` in shaders/view.wgsl, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct View {
    clip_from_world: Mat4,
    right: Vec3,
    near: f32,
    up: Vec3,
    focus: f32,
    forward: Vec3,
    height: f32,
    grid_origin: Vec2,
    grid_spacing: f32,
    grid_fine_strength: f32,
    pixels: Vec2,
    corner: Vec2,
    coarse_pixels: Vec2,
    drop_radius: f32,
    clarity: f32,
    ripple_origin: Vec2,
    ripple_phase: f32,
    flat_depth: f32,
    ground_origin: Vec2,
    shadow_texel: f32,
    padding: f32,
    sun_from_world: Mat3A,
    cascades: [Vec4; 4],
}

/// The size of the pictures in which liquid is smoothed.
pub(super) fn coarse_size(camera: &Camera, viewport: PixelRect, quality: Quality, matter: &Matter) -> UVec2 {
    let pixels = viewport.size.as_vec2();
    let drop_pixels = 0.5 * pixels.y * matter.drop_radius() / (camera.focus * camera.half_extent(pixels).y);
    (pixels / quality.coarseness(drop_pixels)).as_uvec2().max(UVec2::ONE)
}

pub(super) struct Uniforms {
    buffer: wgpu::Buffer,
    pub layout: Layout,
}

impl Uniforms {
    pub fn new(gpu: &Gpu) -> Self {
        let buffer = gpu.buffer(size_of::<View>() as u64, wgpu::BufferUsages::UNIFORM);
        Self { buffer, layout: Layout::new(gpu, &[Slot::Uniform, Slot::Words]) }
    }

    /// Binds the pool of triangles too, which every pass may draw from.
    pub fn bind(&self, gpu: &Gpu, pool: &wgpu::TextureView) -> wgpu::BindGroup {
        self.layout.bind(gpu, [self.buffer.as_entire_binding(), Resource::TextureView(pool)])
    }

    pub fn write(&self, gpu: &Gpu, camera: &Camera, viewport: PixelRect, quality: Quality, matter: &Matter) {
        let pixels = viewport.size.as_vec2();
        let half = camera.half_extent(pixels);
        // Squares are 1 m from 6 m to 60 m away. Towards the end of that range they fade into the next size.
        let level = (camera.focus / 6.0).log10();
        let spacing = 10f64.powf(level.floor().into());
        let view = View {
            clip_from_world: camera.clip_from_world(pixels),
            right: camera.rotation * Vec3::X * half.x,
            near: camera.near(),
            up: camera.rotation * Vec3::Y * half.y,
            focus: camera.focus,
            forward: camera.forward(),
            height: camera.position.y as f32,
            grid_origin: (DVec2::new(camera.position.x, camera.position.z) % (10.0 * spacing)).as_vec2(),
            grid_spacing: spacing as f32,
            grid_fine_strength: 1.0 - (level - level.floor()).powi(6),
            shadow_texel: (quality.shadow_size() as f32).recip(),
            pixels,
            corner: viewport.origin.as_vec2(),
            coarse_pixels: coarse_size(camera, viewport, quality, matter).as_vec2(),
            drop_radius: matter.drop_radius(),
            clarity: matter.clarity,
            ripple_origin: (DVec2::new(camera.position.x, camera.position.z) % RIPPLE_PERIOD).as_vec2(),
            ripple_phase: (RIPPLE_RATE * matter.time % std::f64::consts::TAU) as f32,
            flat_depth: if camera.is_flat { camera.focus } else { 0.0 },
            ground_origin: (DVec2::new(camera.position.x, camera.position.z) % GROUND_PERIOD).as_vec2(),
            padding: 0.0,
            sun_from_world: shadows::sun_from_world().into(),
            cascades: shadows::fit_cascades(camera, pixels, quality),
        };
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&view));
    }
}
