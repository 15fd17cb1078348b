//! Asks for memory before it is needed. A large step spends more time waiting for it than computing.

use std::ops::Range;

/// The size in bytes of what one prefetch brings on x86-64.
const CACHE_LINE: usize = 64;

/// Fetches these bytes of an item. Any address will do: nothing is read from it.
#[inline(always)]
pub(crate) fn prefetch_bytes<T>(item: *const T, bytes: Range<usize>) {
    let mut offset = bytes.start / CACHE_LINE * CACHE_LINE;
    while offset < bytes.end {
        prefetch(item.cast::<i8>().wrapping_add(offset));
        offset += CACHE_LINE;
    }
}

/// Fetches the line that a value starts in.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(value.cast()) }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn prefetch<T>(_: *const T) {}
