//! The window's surface and its device, either of which may be outdated or lost at any time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use glam::UVec2;
use web_time::Instant;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::app::viewport::{Painter, TextureLog, UiFrame, Viewport};
use crate::platform;
use crate::platform::window::is_surface_lost;
use crate::render::{Gpu, GpuError, Quality, Renderer};

/// A driver that is being reset takes seconds to come back, so a new device is tried this often.
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// If this many tries fall within this time, the device is taken to be past help.
const MOST_TRIES: usize = 8;
const TRIAL_PERIOD: Duration = Duration::from_secs(60);

/// What waits for a device. A desktop gives one at once, and a browser some frames later.
pub struct Pending<T>(Pin<Box<dyn Future<Output = T>>>);

impl<T> Pending<T> {
    pub fn start(work: impl Future<Output = T> + 'static) -> Option<Self> {
        Some(Self(Box::pin(work)))
    }

    /// Empties the place, if what it holds has ended.
    pub fn take(place: &mut Option<Self>) -> Option<T> {
        let Poll::Ready(outcome) = place.as_mut()?.0.as_mut().poll(&mut Context::from_waker(Waker::noop())) else {
            return None;
        };
        *place = None;
        Some(outcome)
    }
}

/// Spaces out the tries at a new device, and ends them.
#[derive(Default)]
struct Retries(Vec<Instant>);

impl Retries {
    /// Whether to try now, or `None` to give up.
    fn is_due(&mut self, now: Instant) -> Option<bool> {
        self.0.retain(|time| now - *time < TRIAL_PERIOD);
        let is_due = self.0.last().is_none_or(|last| now - *last >= RETRY_PAUSE);
        self.0.extend(is_due.then_some(now));
        (self.0.len() <= MOST_TRIES).then_some(is_due)
    }
}

pub struct Canvas {
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    /// The error says why there is no device just now.
    device: Result<Device, String>,
    opening: Option<Pending<Result<Device, GpuError>>>,
    pub quality: Quality,
    pub max_side: u32,
    textures: TextureLog,
    retries: Retries,
}

impl Canvas {
    pub async fn new(
        display: OwnedDisplayHandle,
        window: Arc<Window>,
        quality: Option<Quality>,
    ) -> Result<Self, GpuError> {
        let (textures, retries) = Default::default();
        let device = Device::open(display.clone(), window.clone(), quality).await?;
        let quality = device.painter.scene.quality;
        let max_side = device.gpu.max_side();
        Ok(Self { display, window, device: Ok(device), opening: None, quality, max_side, textures, retries })
    }

    /// The pixels that can be drawn: the window's, up to the device's limit.
    pub fn size(&self) -> UVec2 {
        UVec2::from_array(platform::window::size(&self.window).into()).min(UVec2::splat(self.max_side))
    }

    /// Whether the last frame fell short, and another would do better.
    pub fn wants_frame(&self) -> bool {
        self.device.as_ref().map_or(true, |device| device.gpu.check().is_err() || device.painter.is_catching_up())
    }

    /// Replaces a device that has failed. Returns the failure that it has just got over, or fails if it cannot.
    pub fn recover(&mut self) -> Result<Option<GpuError>, GpuError> {
        if let (Ok(device), true) = (&self.device, is_surface_lost()) {
            device.gpu.fail("it was lost");
        }
        if let Ok(Err(GpuError::Failed(cause))) = self.device.as_ref().map(|device| device.gpu.check()) {
            // The old surface must go before the window can have another.
            std::mem::replace(&mut self.device, Err(cause)).into_iter().for_each(Device::close);
        }
        let Err(cause) = &self.device else { return Ok(None) };
        let failure = GpuError::Failed(cause.clone());
        if self.opening.is_none() {
            let Some(is_due) = self.retries.is_due(Instant::now()) else { return Err(failure) };
            if is_due && !is_surface_lost() {
                self.opening =
                    Pending::start(Device::open(self.display.clone(), self.window.clone(), Some(self.quality)));
            }
        }
        let Some(Ok(mut device)) = Pending::take(&mut self.opening) else { return Ok(None) };
        // The device keeps any failure, for the next call to find.
        _ = device.gpu.guard(|| device.painter.restore(&device.gpu, &self.textures));
        self.max_side = device.gpu.max_side();
        self.device = Ok(device);
        Ok(Some(failure))
    }

    /// The next image to draw on, or `None` if there is none to be had just now.
    pub fn acquire(&mut self, size: UVec2) -> Option<wgpu::SurfaceTexture> {
        self.device.as_mut().ok()?.acquire(&self.window, size.min(UVec2::splat(self.max_side)))
    }

    pub fn paint(&mut self, image: wgpu::SurfaceTexture, viewport: &Viewport, frame: UiFrame) {
        self.quality = viewport.quality;
        self.textures.note(frame.textures);
        if let Ok(Device { gpu, painter, config, .. }) = &mut self.device {
            // The device keeps any failure, for `recover` to find.
            _ = gpu.guard(|| {
                let format = config.format.remove_srgb_suffix();
                if viewport.quality != painter.scene.quality {
                    painter.scene = Renderer::new(gpu, format, viewport.quality).never_waiting();
                }
                let descriptor = wgpu::TextureViewDescriptor { format: Some(format), ..Default::default() };
                painter.paint(gpu, &image.texture.create_view(&descriptor), &viewport.composition, frame);
                self.window.pre_present_notify();
                gpu.queue.present(image);
            });
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum SurfaceRepair {
    None,
    Configure,
    Replace,
}

struct Device {
    painter: Painter,
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    repair: SurfaceRepair,
    gpu: Gpu,
    instance: wgpu::Instance,
}

impl Device {
    async fn open(
        display: OwnedDisplayHandle,
        window: Arc<Window>,
        quality: Option<Quality>,
    ) -> Result<Self, GpuError> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance.create_surface(window).map_err(|_| GpuError::NoAdapter)?;
        let gpu = Gpu::new(&instance, Some(&surface)).await?.shared();
        let config = configuration(&surface, &gpu).ok_or(GpuError::NoAdapter)?;
        let format = config.format.remove_srgb_suffix();
        let quality = quality.unwrap_or(Quality::suited_to(&gpu));
        let painter =
            gpu.guard(|| Painter::new(&gpu, format, Renderer::new(&gpu, format, quality).never_waiting()).by_stages())?;
        Ok(Self { painter, surface: Some(surface), config, repair: SurfaceRepair::Configure, gpu, instance })
    }

    /// wgpu panics if a surface is dropped while a submission holds its image, so those are retired first.
    fn close(self) {
        let wait = wgpu::PollType::Wait { submission_index: None, timeout: Some(RETRY_PAUSE) };
        _ = catch_unwind(AssertUnwindSafe(|| self.gpu.device.poll(wait)));
        _ = catch_unwind(AssertUnwindSafe(|| drop(self)));
    }

    fn acquire(&mut self, window: &Arc<Window>, size: UVec2) -> Option<wgpu::SurfaceTexture> {
        if self.repair == SurfaceRepair::Replace {
            self.surface = None;
            self.surface = self.instance.create_surface(window.clone()).map_err(|error| self.gpu.fail(error)).ok();
        }
        let surface = self.surface.as_ref()?;
        let config = &mut self.config;
        if self.repair != SurfaceRepair::None || size != UVec2::new(config.width, config.height) {
            (config.width, config.height) = size.into();
            let _idle = crate::compute::hold_back();
            self.gpu.guard(|| surface.configure(&self.gpu.device, config)).ok()?;
        }
        let (image, repair) = match self.gpu.guard(|| surface.get_current_texture()).ok()? {
            CurrentSurfaceTexture::Success(image) => (Some(image), SurfaceRepair::None),
            // It is good for this frame, but would stay stretched or slow.
            CurrentSurfaceTexture::Suboptimal(image) => (Some(image), SurfaceRepair::Configure),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => (None, SurfaceRepair::None),
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => (None, SurfaceRepair::Configure),
            CurrentSurfaceTexture::Lost => (None, SurfaceRepair::Replace),
        };
        self.repair = repair;
        image
    }
}

/// Both the scene and the panels write sRGB values, so the surface is drawn to as plain bytes.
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
        let (mut retries, start) = (Retries::default(), Instant::now());
        let mut at = |seconds: f32| retries.is_due(start + Duration::from_secs_f32(seconds));
        assert_eq!([0.0, 0.5, 1.0].map(&mut at), [Some(true), Some(false), Some(true)]);
        assert!((1..100).all(|hour| at(3600.0 * hour as f32) == Some(true)), "rare losses never add up");
        assert_eq!((0..20).map_while(|second| at(1e6 + second as f32)).count(), MOST_TRIES);
    }
}
