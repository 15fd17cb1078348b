//! The textures that passes draw to, and hand on to each other.

use std::cell::OnceCell;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use glam::UVec2;
use image::RgbImage;
use wgpu::{TextureFormat, TextureUsages, TextureView};

use super::resources::{Layout, Resource, Slot};
use super::shadows::DEPTH_FORMAT;
use super::{Gpu, GpuError, Quality};
use crate::platform::tasks;

pub(super) const VISIBILITY_FORMAT: TextureFormat = TextureFormat::R8Unorm;
/// Depth in metres, and foam.
pub(super) const FRONT_FORMAT: TextureFormat = TextureFormat::Rg32Float;
pub(super) const SMOOTH_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// They are as large as the whole target, so that the viewports already drawn survive the next one's resolve.
pub(super) struct Targets {
    pub size: UVec2,
    format: TextureFormat,
    quality: Quality,
    pub depth: TextureView,
    pub multisampled: Option<TextureView>,
    // Each is made when it is first needed.
    scene_depth: OnceCell<TextureView>,
    backdrop: OnceCell<TextureView>,
    visibility: OnceCell<[TextureView; 2]>,
    liquid: OnceCell<LiquidTargets>,
}

/// Passes take turns to read one of a pair and draw to the other.
pub(super) struct LiquidTargets {
    pub test: TextureView,
    pub front: [TextureView; 2],
    pub thickness: [TextureView; 2],
    pub surface: TextureView,
}

/// Some OpenGL drivers cannot draw to textures of floats.
pub(super) fn can_smooth_liquid(gpu: &Gpu) -> bool {
    let usages = |format| gpu.adapter.get_texture_format_features(format).allowed_usages;
    (usages(FRONT_FORMAT) & usages(SMOOTH_FORMAT)).contains(TextureUsages::RENDER_ATTACHMENT)
}

fn readable(gpu: &Gpu, size: UVec2, format: TextureFormat) -> TextureView {
    gpu.texture(size.extend(1), format, 1, TextureUsages::TEXTURE_BINDING)
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2, format: TextureFormat, quality: Quality) -> Self {
        let samples = quality.samples();
        Self {
            size,
            format,
            quality,
            depth: gpu.texture(size.extend(1), DEPTH_FORMAT, samples, TextureUsages::empty()),
            multisampled: (samples > 1).then(|| gpu.texture(size.extend(1), format, samples, TextureUsages::empty())),
            scene_depth: OnceCell::new(),
            backdrop: OnceCell::new(),
            visibility: OnceCell::new(),
            liquid: OnceCell::new(),
        }
    }

    /// It has one sample, so that shaders can read it.
    pub fn scene_depth(&self, gpu: &Gpu) -> &TextureView {
        self.scene_depth.get_or_init(|| readable(gpu, self.size, DEPTH_FORMAT))
    }

    pub fn backdrop(&self, gpu: &Gpu) -> &TextureView {
        self.backdrop.get_or_init(|| readable(gpu, self.size, self.format))
    }

    pub fn visibility(&self, gpu: &Gpu) -> &[TextureView; 2] {
        self.visibility.get_or_init(|| [(); 2].map(|()| readable(gpu, self.size, VISIBILITY_FORMAT)))
    }

    pub fn liquid(&self, gpu: &Gpu) -> &LiquidTargets {
        let size = (self.size.as_vec2() / self.quality.coarseness(0.0)).as_uvec2().max(UVec2::ONE);
        self.liquid.get_or_init(|| LiquidTargets {
            test: gpu.texture(size.extend(1), DEPTH_FORMAT, 1, TextureUsages::empty()),
            front: [(); 2].map(|()| readable(gpu, size, FRONT_FORMAT)),
            thickness: [(); 2].map(|()| readable(gpu, size, SMOOTH_FORMAT)),
            surface: readable(gpu, size, SMOOTH_FORMAT),
        })
    }
}

/// What one pass reads, as in shaders/inputs.wgsl.
#[derive(Clone, Copy, Default)]
pub(super) struct Inputs<'a> {
    pub scene_depth: Option<&'a TextureView>,
    pub backdrop: Option<&'a TextureView>,
    pub visibility: Option<&'a TextureView>,
    pub liquid_depth: Option<&'a TextureView>,
    pub liquid_thickness: Option<&'a TextureView>,
    pub liquid_surface: Option<&'a TextureView>,
}

pub(super) struct InputBinder {
    pub layout: Layout,
    /// Stands in for what a pass does not read.
    blank: TextureView,
    sampler: wgpu::Sampler,
}

impl InputBinder {
    pub fn new(gpu: &Gpu) -> Self {
        use Slot::{Exact, Filtered, Sampler};
        Self {
            layout: Layout::new(gpu, &[Exact, Filtered, Exact, Exact, Filtered, Filtered, Sampler]),
            blank: readable(gpu, UVec2::ONE, VISIBILITY_FORMAT),
            sampler: gpu.sampler(None),
        }
    }

    pub fn bind(&self, gpu: &Gpu, inputs: Inputs) -> wgpu::BindGroup {
        let Inputs { scene_depth, backdrop, visibility, liquid_depth, liquid_thickness, liquid_surface } = inputs;
        let views = [scene_depth, backdrop, visibility, liquid_depth, liquid_thickness, liquid_surface];
        let views = views.map(|view| Resource::TextureView(view.unwrap_or(&self.blank)));
        self.layout.bind(gpu, views.into_iter().chain([Resource::Sampler(&self.sampler)]))
    }
}

/// Short beside the time that a picture takes.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// A target that is read back as an image.
pub(crate) struct Offscreen {
    pub view: wgpu::TextureView,
}

impl Offscreen {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self { view: gpu.texture(size.extend(1), Self::FORMAT, 1, TextureUsages::COPY_SRC) }
    }

    /// Waits for the drawing to finish, and returns it.
    pub async fn read(&self, gpu: &Gpu) -> Result<RgbImage, GpuError> {
        let texture = self.view.texture();
        let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer(u64::from(stride) * u64::from(texture.height()), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;

        let (tell, mapped) = mpsc::channel();
        // A failure to map shows as an error from `get_mapped_range`.
        buffer.map_async(wgpu::MapMode::Read, .., move |_| _ = tell.send(()));
        // A page may not block on the device.
        while tasks::receive(&mapped, POLL_INTERVAL).await == Err(RecvTimeoutError::Timeout) {
            gpu.device.poll(wgpu::PollType::Poll).map_err(|error| GpuError::Failed(error.to_string()))?;
            gpu.check()?;
        }
        gpu.check()?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| GpuError::Failed(error.to_string()))?;
        Ok(RgbImage::from_fn(texture.width(), texture.height(), |x, y| {
            let first = y as usize * stride as usize + 4 * x as usize;
            image::Rgb([bytes[first], bytes[first + 1], bytes[first + 2]])
        }))
    }
}
