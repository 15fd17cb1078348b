//! The window's surface and its device, either of which may be outdated or lost at any time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::painter::{Painter, TextureLog};
use super::sandbox::Sandbox;
use crate::render::{Gpu, GpuError, Quality, Renderer};

/// A driver that is being reset takes seconds to come back, so a new device is tried this often.
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// If this many tries fall within this time, the device is taken to be past help.
const MOST_TRIES: usize = 8;
const TRIAL_PERIOD: Duration = Duration::from_secs(60);

/// Spaces out the tries at a new device, and ends them.
#[derive(Default)]
struct Tries(Vec<Instant>);

impl Tries {
    /// Whether to try now, or `None` to give up.
    fn is_due(&mut self, now: Instant) -> Option<bool> {
        self.0.retain(|time| now - *time < TRIAL_PERIOD);
        let is_due = self.0.last().is_none_or(|last| now - *last >= RETRY_PAUSE);
        self.0.extend(is_due.then_some(now));
        (self.0.len() <= MOST_TRIES).then_some(is_due)
    }
}

pub(super) struct Canvas {
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    /// Or why there is none just now.
    device: Result<Device, String>,
    quality: Quality,
    max_side: u32,
    textures: TextureLog,
    tries: Tries,
}

impl Canvas {
    pub fn new(display: OwnedDisplayHandle, window: Arc<Window>, quality: Option<Quality>) -> Result<Self, GpuError> {
        let (textures, tries) = Default::default();
        let device = Device::open(&display, &window, quality, &textures)?;
        let (quality, max_side) = (device.painter.view.quality(), device.gpu.max_side());
        Ok(Self { display, window, device: Ok(device), quality, max_side, textures, tries })
    }

    pub fn quality(&self) -> Quality {
        self.quality
    }

    pub fn max_side(&self) -> u32 {
        self.max_side
    }

    /// The pixels that can be drawn: the window's, up to the device's limit.
    pub fn size(&self) -> UVec2 {
        UVec2::from_array(self.window.inner_size().into()).min(UVec2::splat(self.max_side))
    }

    /// Whether the last frame fell short, and another would do better.
    pub fn wants_frame(&self) -> bool {
        self.device.as_ref().map_or(true, |device| device.gpu.check().is_err() || device.painter.view.is_catching_up())
    }

    /// Replaces a device that has failed. Returns the failure that it has just got over, or fails if it cannot.
    pub fn recover(&mut self) -> Result<Option<GpuError>, GpuError> {
        if let Ok(Err(GpuError::Failed(cause))) = self.device.as_ref().map(|device| device.gpu.check()) {
            // The old surface must go before the window can have another.
            self.device = Err(cause);
        }
        let Err(cause) = &self.device else { return Ok(None) };
        let failure = GpuError::Failed(cause.clone());
        let Some(is_due) = self.tries.is_due(Instant::now()) else { return Err(failure) };
        let open = || Device::open(&self.display, &self.window, Some(self.quality), &self.textures).ok();
        let Some(device) = is_due.then(open).flatten() else { return Ok(None) };
        self.max_side = device.gpu.max_side();
        self.device = Ok(device);
        Ok(Some(failure))
    }

    /// The next image to draw on, or `None` if there is none to be had just now.
    pub fn acquire(&mut self, size: UVec2) -> Option<wgpu::SurfaceTexture> {
        self.device.as_mut().ok()?.acquire(&self.window, size.min(UVec2::splat(self.max_side)))
    }

    pub fn paint(
        &mut self,
        image: wgpu::SurfaceTexture,
        sandbox: &Sandbox,
        shapes: &[egui::ClippedPrimitive],
        mut textures: egui::TexturesDelta,
        pixels_per_point: f32,
    ) {
        self.quality = sandbox.quality;
        self.textures.note(&textures);
        if let Ok(Device { gpu, painter, config, .. }) = &mut self.device {
            // The device keeps any failure, for `recover` to find.
            _ = gpu.guard(|| {
                let format = config.format.remove_srgb_suffix();
                if sandbox.quality != painter.view.quality() {
                    painter.view = Renderer::new(gpu, format, sandbox.quality).never_waiting();
                }
                let target = image
                    .texture
                    .create_view(&wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() });
                painter.paint(gpu, &target, &sandbox.composition, shapes, &mut textures, pixels_per_point);
                self.window.pre_present_notify();
                gpu.queue.present(image);
            });
        }
        textures.clear();
    }
}

/// What a surface needs before its next image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Upkeep {
    None,
    Configure,
    Replace,
}

/// A graphics device, and all that is lost with it.
struct Device {
    painter: Painter,
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    upkeep: Upkeep,
    gpu: Gpu,
    instance: wgpu::Instance,
}

impl Device {
    fn open(
        display: &OwnedDisplayHandle,
        window: &Arc<Window>,
        quality: Option<Quality>,
        textures: &TextureLog,
    ) -> Result<Self, GpuError> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone())));
        let surface = instance.create_surface(window.clone()).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Gpu::new(&instance, Some(&surface))?.shared();
        let config = configuration(&surface, &gpu).ok_or(GpuError::NoAdapter)?;
        let (format, quality) = (config.format.remove_srgb_suffix(), quality.unwrap_or(Quality::suited_to(&gpu)));
        let painter = gpu.guard(|| {
            let mut painter = Painter::new(&gpu, format, Renderer::new(&gpu, format, quality).never_waiting());
            painter.restore(&gpu, textures);
            painter
        })?;
        Ok(Self { painter, surface: Some(surface), config, upkeep: Upkeep::Configure, gpu, instance })
    }

    fn acquire(&mut self, window: &Arc<Window>, size: UVec2) -> Option<wgpu::SurfaceTexture> {
        if self.upkeep == Upkeep::Replace {
            self.surface = None;
            self.surface = self.instance.create_surface(window.clone()).map_err(|error| self.gpu.fail(error)).ok();
        }
        let (surface, config) = (self.surface.as_ref()?, &mut self.config);
        if self.upkeep != Upkeep::None || size != UVec2::new(config.width, config.height) {
            (config.width, config.height) = size.into();
            let _idle = crate::compute::hold_back();
            self.gpu.guard(|| surface.configure(&self.gpu.device, config)).ok()?;
        }
        let (image, upkeep) = sort(self.gpu.guard(|| surface.get_current_texture()).ok()?);
        self.upkeep = upkeep;
        image
    }
}

fn sort(answer: CurrentSurfaceTexture) -> (Option<wgpu::SurfaceTexture>, Upkeep) {
    match answer {
        CurrentSurfaceTexture::Success(image) => (Some(image), Upkeep::None),
        // It is good for this frame, but would stay stretched or slow.
        CurrentSurfaceTexture::Suboptimal(image) => (Some(image), Upkeep::Configure),
        CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, Upkeep::None),
        CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, Upkeep::Configure),
        CurrentSurfaceTexture::Lost => (None, Upkeep::Replace),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_is_tried_at_once_and_then_each_second_but_not_for_ever() {
        let (mut tries, start) = (Tries::default(), Instant::now());
        let mut at = |seconds: f32| tries.is_due(start + Duration::from_secs_f32(seconds));
        assert_eq!([0.0, 0.5, 1.0].map(&mut at), [Some(true), Some(false), Some(true)]);
        assert!((1..100).all(|hour| at(3600.0 * hour as f32) == Some(true)), "rare losses never add up");
        assert_eq!((0..20).map_while(|second| at(1e6 + second as f32)).count(), MOST_TRIES);
    }
}
