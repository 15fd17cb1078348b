//! The window's surface, which may be resized, outdated or lost at any time.

use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::painter::Painter;
use super::sandbox::Sandbox;
use crate::render::{Gpu, GpuError, Quality, Renderer};

pub(super) struct Canvas {
    pub gpu: Gpu,
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// `None` once it has been lost.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface has been set up with `config`, and has not asked for that again.
    configured: bool,
    pub painter: Painter,
}

impl Canvas {
    pub fn new(display: OwnedDisplayHandle, window: Arc<Window>, quality: Option<Quality>) -> Result<Self, GpuError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Gpu::new(&instance, Some(&surface))?.shared();
        let config = configuration(&surface, &gpu).ok_or(GpuError::NoAdapter)?;
        let quality = quality.unwrap_or(Quality::suited_to(&gpu));
        let format = config.format.remove_srgb_suffix();
        Ok(Self {
            painter: Painter::new(&gpu, format, Renderer::new(&gpu, format, quality).never_waiting()),
            gpu,
            instance,
            window,
            surface: Some(surface),
            config,
            configured: false,
        })
    }

    /// The pixels that can be drawn: the window's, up to the device's limit.
    pub fn size(&self) -> UVec2 {
        UVec2::from_array(self.window.inner_size().into()).min(UVec2::splat(self.gpu.max_side()))
    }

    /// The next image to draw on, or `None` if the surface cannot give one just now.
    pub fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        let surface = match &self.surface {
            Some(surface) => surface,
            None => {
                let fresh = self.instance.create_surface(self.window.clone());
                self.surface.insert(fresh.map_err(|error| GpuError::Failed(error.to_string()))?)
            }
        };
        if !self.configured || size != UVec2::new(self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size.into();
            let _idle = crate::compute::hold_back();
            surface.configure(&self.gpu.device, &self.config);
            self.configured = true;
            self.gpu.check()?;
        }
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(image) | CurrentSurfaceTexture::Suboptimal(image) => return Ok(Some(image)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => self.configured = false,
            CurrentSurfaceTexture::Lost => (self.surface, self.configured) = (None, false),
        }
        self.gpu.check().map(|()| None)
    }

    pub fn paint(
        &mut self,
        image: wgpu::SurfaceTexture,
        sandbox: &Sandbox,
        shapes: &[egui::ClippedPrimitive],
        mut textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<(), GpuError> {
        let Self { gpu, painter, window, config, .. } = self;
        let painted = gpu.guard(|| {
            let format = config.format.remove_srgb_suffix();
            if sandbox.quality != painter.view.quality() {
                painter.view = Renderer::new(gpu, format, sandbox.quality).never_waiting();
            }
            let target =
                image.texture.create_view(&wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() });
            painter.paint(gpu, &target, &sandbox.composition, shapes, &mut textures, pixels_per_point);
            window.pre_present_notify();
            gpu.queue.present(image);
        });
        textures.clear();
        painted
    }
}

/// Both the view and the overlay write sRGB values, so the surface is drawn to as plain bytes.
fn configuration(surface: &wgpu::Surface, gpu: &Gpu) -> Option<wgpu::SurfaceConfiguration> {
    use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
    let mut config = surface.get_default_config(&gpu.adapter, 1, 1)?;
    let formats = surface.get_capabilities(&gpu.adapter).formats;
    match formats.into_iter().find(|format| matches!(format, Bgra8Unorm | Rgba8Unorm)) {
        Some(plain) => config.format = plain,
        None => config.view_formats.push(config.format.remove_srgb_suffix()),
    }
    config.present_mode = wgpu::PresentMode::AutoVsync;
    Some(config)
}
