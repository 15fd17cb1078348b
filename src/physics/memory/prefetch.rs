//! Asks for memory before it is needed. A large step spends more time waiting for it than computing.

use std::ops::Range;

/// The size in bytes of what one prefetch brings on x86-64.
const CACHE_LINE: usize = 64;

/// Fetches these bytes of an item. Any address will do: nothing is read from it.
#[inline(always)]
pub(crate) fn prefetch_bytes<T>(item: *const T, bytes: Range<usize>) {
    let mut offset = bytes.start / CACHE_LINE * CACHE_LINE;
    while offset < bytes.end {
        fetch_line(item.cast::<i8>().wrapping_add(offset));
        offset += CACHE_LINE;
    }
}

/// Fetches the line that a value starts in.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    fetch_line(value.cast());
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code)]
#[inline(always)]
fn fetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

/// Stable Rust has no prefetch for other processors.
#[cfg(not(target_arch = "x86_64"))]
fn fetch_line(_: *const i8) {}
