//! The graphics device, and what can go wrong with it.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, OnceLock};

use glam::UVec3;
use wgpu::{InstanceDescriptor, TextureFormat, TextureUsages, TextureView};

use crate::platform::window::{ADAPTER_ADVICE, HAS_SPARE_DEVICES};

#[derive(Debug, thiserror::Error)]
pub(crate) enum GpuError {
    #[error("no graphics adapter was found. {ADAPTER_ADVICE}")]
    NoAdapter,
    #[error("the graphics adapter could not be opened: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    #[error("the graphics device failed: {0}")]
    Failed(String),
}

#[derive(Clone)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error. By default wgpu panics on one, which would lose the user's scene.
    fault: Arc<OnceLock<String>>,
    /// Whether liquid is simulated on it.
    pub(super) is_shared: bool,
}

/// The window's device, where there can be no other.
static ONLY: Mutex<Option<Gpu>> = Mutex::new(None);

impl Gpu {
    /// A device that draws to textures only, and needs no display.
    pub fn headless() -> Result<Self, GpuError> {
        if !HAS_SPARE_DEVICES {
            return ONLY.lock().ok().and_then(|only| only.clone()).ok_or(GpuError::NoAdapter);
        }
        // Vulkan and its peers come first, because probing OpenGL with no display prints warnings.
        let open = |backends| {
            let descriptor = InstanceDescriptor { backends, ..InstanceDescriptor::new_without_display_handle() };
            pollster::block_on(Self::new(&wgpu::Instance::new(descriptor.with_env()), None))
        };
        open(wgpu::Backends::PRIMARY).or_else(|_| open(wgpu::Backends::SECONDARY))
    }

    pub async fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| GpuError::NoAdapter)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, cause| _ = on_loss.set(format!("it was lost. {cause}").trim().into()));
        Ok(Self { adapter, device, queue, fault, is_shared: false })
    }

    /// Has liquid that runs on a GPU use this device, so that its particles are drawn from where they are.
    pub fn shared(self) -> Self {
        crate::compute::share(&self.adapter, &self.device, &self.queue);
        if let (false, Ok(mut only)) = (HAS_SPARE_DEVICES, ONLY.lock()) {
            *only = Some(self.clone());
        }
        Self { is_shared: true, ..self }
    }

    /// Fails once the device has been lost or has reported an error.
    pub fn check(&self) -> Result<(), GpuError> {
        self.fault.get().map_or(Ok(()), |cause| Err(GpuError::Failed(cause.clone())))
    }

    /// Runs `work` and checks the device. Some calls in wgpu and in egui's renderer panic on a device
    /// that has just been lost, and the caller must live to save the scene.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        self.check()?;
        let outcome = panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| self.fail("it refused to draw"));
        self.check().and(outcome)
    }

    /// Marks the device as failed.
    pub fn fail(&self, cause: impl ToString) -> GpuError {
        GpuError::Failed(self.fault.get_or_init(|| cause.to_string()).clone())
    }

    /// The most pixels along one side of a texture or a window.
    pub fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A texture that can be drawn to, and has any other `usage`. `size` is its width, height and layers.
    pub fn texture(&self, size: UVec3, format: TextureFormat, samples: u32, usage: TextureUsages) -> TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | usage,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    /// A bilinear sampler.
    pub(super) fn sampler(&self, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
        let [mag_filter, min_filter] = [wgpu::FilterMode::Linear; 2];
        self.device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, min_filter, compare, ..Default::default() })
    }

    /// A buffer that is filled by copying into it.
    pub(super) fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }
}
