//! The liquid on a GPU, in compute shaders. Call [`install`] once to let [`LiquidDevice`] find one.
//!
//! [`LiquidDevice`]: crate::physics::LiquidDevice

mod beds;
mod bodies;
mod buffers;
mod engine;
mod geometry;
mod kernels;
mod link;
mod particles;
#[cfg(test)]
mod portability;

mod schedule;
mod supports;
mod wetting;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::engine::{Engine, SHARES};
use self::link::Link;
pub(crate) use self::link::hold_back;
pub(crate) use self::particles::DeviceDroplets;
use crate::physics::fluid::device::{Device, FINDER, Fault};

/// What is known of the devices. Each is looked for once, and only when there is liquid.
struct Devices {
    /// The one that draws.
    shared: Option<(wgpu::Adapter, wgpu::Device, wgpu::Queue)>,
    /// For `auto`, and for `gpu`.
    found: [Option<Found>; 2],
}

/// `None` if there is no adapter of the kind, and a fault if there is one that cannot be used.
type Found = Result<Option<Arc<Engine>>, Fault>;

static DEVICES: Mutex<Devices> = Mutex::new(Devices { shared: None, found: [None, None] });

fn devices() -> MutexGuard<'static, Devices> {
    DEVICES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets every world in this program put its liquid on a GPU. No adapter is opened until one does.
pub fn install() {
    _ = FINDER.set(find);
}

/// Makes liquid use the device that draws it, so that its particles never leave that device. Call it again with
/// the device that replaces a lost one.
#[doc(hidden)]
pub fn share(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) {
    let mut devices = devices();
    SHARES.fetch_add(1, Relaxed);
    *devices = Devices { shared: Some((adapter.clone(), device.clone(), queue.clone())), found: [None, None] };
}

fn find(allows_software: bool) -> Result<Option<Arc<dyn Device>>, Fault> {
    let Devices { shared, found } = &mut *devices();
    let is_allowed =
        |adapter: &wgpu::Adapter| allows_software || adapter.get_info().device_type != wgpu::DeviceType::Cpu;
    let known = found.iter().flatten().flatten().flatten().find(|engine| is_allowed(&engine.adapter)).cloned();
    let open = || match shared.clone() {
        Some((adapter, device, queue)) => match Engine::check(&adapter, &device.limits()) {
            Ok(()) if !is_allowed(&adapter) => Ok(None),
            Ok(()) => Engine::new(adapter, Link { device, queue }, Some(SHARES.load(Relaxed))).map(Some),
            // A driver for another interface may do.
            Err(lack) => match open_own(is_allowed)? {
                None if is_allowed(&adapter) => Err(lack),
                own => Ok(own),
            },
        },
        None => open_own(is_allowed),
    };
    let found = found[usize::from(allows_software)].get_or_insert_with(|| known.map_or_else(open, |it| Ok(Some(it))));
    Ok(found.clone()?.map(|engine| Arc::new(engine) as _))
}

fn open_own(is_allowed: impl Fn(&wgpu::Adapter) -> bool) -> Found {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::PRIMARY;
    let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
    let instance = wgpu::Instance::new(descriptor.with_env());
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options));
    let Some(adapter) = adapter.ok().filter(is_allowed) else { return Ok(None) };
    Engine::check(&adapter, &adapter.limits())?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|error| format!("the graphics adapter could not be opened: {error}"))?;
    Engine::new(adapter, Link { device, queue }, None).map(Some)
}
