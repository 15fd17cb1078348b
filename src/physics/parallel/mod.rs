//! Threads for the step. Work is cut the same way for any number of them, so results never differ.

#![expect(unsafe_code, reason = "lends borrowed data to threads that outlive the borrow")]

mod parts;
mod pool;

pub(crate) use self::parts::{Chunks, Parts, Shared, Spans};
pub(crate) use self::pool::Pool;

/// One output buffer for each of `count` parts, keeping the buffers of earlier steps.
pub(crate) fn outputs<T: Default + Send>(buffers: &mut Vec<T>, count: usize) -> &mut [T] {
    if buffers.len() < count {
        buffers.resize_with(count, T::default);
    }
    &mut buffers[..count]
}

/// Working memory that holds nothing between steps, so a clone starts empty.
#[derive(Default)]
pub(crate) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
