//! The liquid on a GPU, as the engine sees it. The engine has no GPU code, so whoever has some hands it in.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use super::boundary::Boundary;
use super::particle::{Particle, Totals};
use super::plan::Plan;
use crate::physics::settings::LiquidDevice;

/// Why a device cannot be had, or has stopped working.
pub(crate) type Fault = String;

pub(crate) trait Device: Any + Send + Sync {
    /// The most particles that its buffers can hold.
    fn capacity(&self, is_mixed: bool) -> usize;

    fn upload(&self, particles: &[Particle]) -> Result<Box<dyn Resident>, Fault>;
}

/// What a step on a device leaves.
pub(crate) struct Report {
    pub totals: Totals,
    /// For each liquid: how many particles it has, and how many left the range.
    pub counts: Vec<[u32; 2]>,
}

/// Particles that are kept on a device.
pub(crate) trait Resident: Send + Sync {
    /// Adds `poured` and takes a step. If it fails, `boundary` are as they were.
    fn step(&mut self, poured: &[Particle], plan: &Plan, boundary: &mut Boundary) -> Result<Report, Fault>;

    fn is_on(&self, device: &dyn Device) -> bool;

    fn download(&self) -> Result<Vec<Particle>, Fault>;

    /// The particles as they were left by the last step, for drawing.
    #[cfg(feature = "app")]
    fn droplets(&self) -> Option<Arc<dyn Any + Send + Sync>>;
}

/// Gives the device, which may be a software one only if the argument allows it. With no such adapter it gives
/// `None`, and with one that cannot be used, the reason.
pub(crate) type Finder = fn(bool) -> Result<Option<Arc<dyn Device>>, Fault>;

const NO_ADAPTER: &str = "no graphics adapter that runs compute shaders was found. Install a Vulkan, Metal or DirectX 12 \
                          driver (on Debian, `mesa-vulkan-drivers` works without a GPU), or set it to `auto` or `cpu`";

pub(crate) static FINDER: OnceLock<Finder> = OnceLock::new();

/// The device that a setting asks for, or `None` for the CPU.
pub(crate) fn find(setting: LiquidDevice) -> Result<Option<Arc<dyn Device>>, Fault> {
    match (setting, FINDER.get()) {
        (LiquidDevice::Cpu, _) | (LiquidDevice::Auto, None) => Ok(None),
        (LiquidDevice::Auto, Some(find)) => find(false),
        (LiquidDevice::Gpu, Some(find)) => find(true)?.ok_or_else(|| NO_ADAPTER.into()).map(Some),
        (LiquidDevice::Gpu, None) => Err("this program has no GPU back end".into()),
    }
}
