//! A device with the liquid's kernels compiled for it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::kernels::Kernels;
use super::link::Link;
use super::schedule::GROUP;
use crate::physics::fluid::device::Fault;

/// The most that one kernel binds, which is the least that WebGPU guarantees.
const STORAGE_BUFFERS: u32 = 8;

/// Counts the calls of [`super::share`].
pub(super) static SHARES: AtomicU64 = AtomicU64::new(0);

pub(super) struct Engine {
    pub adapter: wgpu::Adapter,
    pub link: Link,
    pub kernels: Kernels,
    /// Which call of [`super::share`] gave the device, if any did.
    pub share: Option<u64>,
}

impl Engine {
    /// Says what an adapter lacks, under the limits of the device that it gives.
    pub fn check(adapter: &wgpu::Adapter, limits: &wgpu::Limits) -> Result<(), Fault> {
        let threads = limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        let lack = if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
            "compute shaders".into()
        } else if limits.max_storage_buffers_per_shader_stage < STORAGE_BUFFERS {
            format!("{STORAGE_BUFFERS} storage buffers in a shader")
        } else if threads < GROUP {
            format!("workgroups of {GROUP} threads")
        } else {
            return Ok(());
        };
        Err(format!("the graphics adapter `{}` does not allow {lack}", adapter.get_info().name))
    }

    pub fn new(adapter: wgpu::Adapter, link: Link, share: Option<u64>) -> Result<Arc<Self>, Fault> {
        let kernels = link.guard(|| Ok(Kernels::new(&link.device)))?;
        Ok(Arc::new(Self { adapter, link, kernels, share }))
    }
}
