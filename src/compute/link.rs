//! A device and its queue, with every failure turned into a fault.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};

use crate::physics::fluid::device::Fault;

/// No liquid gives the device work while this is held. A surface cannot be configured unless the device is idle.
pub(crate) fn hold_back() -> MutexGuard<'static, ()> {
    static SUBMITTING: Mutex<()> = Mutex::new(());
    SUBMITTING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
pub(super) struct Link {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Link {
    pub fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_buffer_size.min(limits.max_storage_buffer_binding_size)
    }

    /// Turns whatever goes wrong on the device into a fault. Left alone, wgpu would panic.
    pub fn guard<T>(&self, work: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        use wgpu::ErrorFilter::*;
        let scopes = [Internal, Validation, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(LOST.into()));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match errors.first() {
            Some(wgpu::Error::OutOfMemory { .. }) => Err("the graphics device ran out of memory".into()),
            Some(error) => Err(format!("the graphics device failed: {}", gist(&error.to_string()))),
            None => outcome,
        }
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        let _turn = hold_back();
        self.queue.submit([encoder.finish()])
    }

    /// Submits the work, waits for it, and returns the first bytes of some buffers, end to end.
    pub fn finish(&self, mut encoder: wgpu::CommandEncoder, wanted: &[(&wgpu::Buffer, u64)]) -> Result<Vec<u8>, Fault> {
        let size = wanted.iter().map(|(_, size)| size).sum::<u64>();
        let staging = self.buffer(size.max(4), wgpu::BufferUsages::MAP_READ);
        let mut offset = 0;
        for &(buffer, size) in wanted {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, offset, size);
            offset += size;
        }
        let submission = self.submit(encoder);
        let (tell, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |outcome| _ = tell.send(outcome));
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: None };
        self.device.poll(wait).map_err(|_| LOST)?;
        // The thread that draws may have taken the callback, and be about to call it.
        let outcome = loop {
            match mapped.recv_timeout(std::time::Duration::from_millis(2)) {
                Err(mpsc::RecvTimeoutError::Timeout) => _ = self.device.poll(wgpu::PollType::Poll).map_err(|_| LOST)?,
                outcome => break outcome,
            }
        };
        outcome.ok().and_then(Result::ok).ok_or(LOST)?;
        Ok(staging.get_mapped_range(..).map_err(|_| LOST)?[..size as usize].to_vec())
    }

    /// The first items of a buffer.
    pub fn read<T: bytemuck::Pod>(&self, buffer: &wgpu::Buffer, count: u32) -> Result<Vec<T>, Fault> {
        self.guard(|| {
            let encoder = self.device.create_command_encoder(&Default::default());
            let bytes = self.finish(encoder, &[(buffer, u64::from(count) * size_of::<T>() as u64)])?;
            Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect())
        })
    }
}

const LOST: &str = "the graphics device was lost";

/// The start of a report on one line. A shader compiler's can run to pages.
fn gist(report: &str) -> String {
    report.split_whitespace().take(40).collect::<Vec<_>>().join(" ")
}
