//! The liquid on a GPU, in compute shaders. Call [`install`] once to let [`LiquidDevice`] find one.
//!
//! [`LiquidDevice`]: crate::physics::LiquidDevice

mod bodies;
mod buffers;
mod engine;
mod kernels;
mod scenery;
mod tank;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::engine::Engine;
pub(crate) use self::tank::DeviceDroplets;
use crate::physics::liquid::device::{Device, FINDER, Fault};

/// What is known of the devices. Each is looked for once, and only when there is liquid.
struct Devices {
    /// The one that draws.
    shared: Option<(wgpu::Adapter, wgpu::Device, wgpu::Queue)>,
    /// For `auto`, and for `gpu`.
    found: [Option<Result<Arc<Engine>, Fault>>; 2],
}

static DEVICES: Mutex<Devices> = Mutex::new(Devices { shared: None, found: [None, None] });
static SUBMITTING: Mutex<()> = Mutex::new(());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets every world in this program put its liquid on a GPU. No adapter is opened until one does.
pub fn install() {
    _ = FINDER.set(find);
}

/// Makes liquid use the device that draws it, so that its particles never leave that device.
#[doc(hidden)]
pub fn share(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) {
    *lock(&DEVICES) = Devices { shared: Some((adapter.clone(), device.clone(), queue.clone())), found: [None, None] };
}

/// No liquid gives the device work while this is held. A surface cannot be configured unless the device is idle.
pub(crate) fn hold_back() -> MutexGuard<'static, ()> {
    lock(&SUBMITTING)
}

fn find(allows_software: bool) -> Result<Arc<dyn Device>, Fault> {
    let Devices { shared, found } = &mut *lock(&DEVICES);
    let is_allowed =
        |adapter: &wgpu::Adapter| allows_software || adapter.get_info().device_type != wgpu::DeviceType::Cpu;
    if found[usize::from(allows_software)].is_none() {
        let known = found.iter().flatten().flatten().find(|engine| is_allowed(&engine.adapter)).cloned();
        let open = || match shared.clone().filter(|(adapter, ..)| Engine::suits(adapter)) {
            Some((adapter, ..)) if !is_allowed(&adapter) => Err(NO_ADAPTER.into()),
            Some((adapter, device, queue)) => Engine::new(adapter, device, queue, true),
            None => open_own(is_allowed),
        };
        found[usize::from(allows_software)] = Some(known.map_or_else(open, Ok));
    }
    let engine = found[usize::from(allows_software)].clone().unwrap_or_else(|| Err(NO_ADAPTER.into()))?;
    Ok(Arc::new(engine))
}

const NO_ADAPTER: &str = "no graphics adapter that runs compute shaders was found. Install a Vulkan, Metal or DirectX 12 \
                          driver (on Debian, `mesa-vulkan-drivers` works without a GPU), or set it to `auto` or `cpu`";

fn open_own(is_allowed: impl Fn(&wgpu::Adapter) -> bool) -> Result<Arc<Engine>, Fault> {
    let descriptor = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let instance = wgpu::Instance::new(descriptor.with_env());
    let adapter = pollster::block_on(
        instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }),
    );
    let adapter = adapter.ok().filter(|adapter| is_allowed(adapter) && Engine::suits(adapter)).ok_or(NO_ADAPTER)?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|error| format!("the graphics adapter could not be opened: {error}"))?;
    Engine::new(adapter, device, queue, false)
}
