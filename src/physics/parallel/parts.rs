//! Ways to cut mutable data into parts that threads can take.

use std::marker::PhantomData;
use std::ops::Range;

/// A mutable slice that several threads use at once, each at its own indices.
pub(crate) struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: the accessors make their callers keep writers apart, so this is as safe as `split_at_mut`.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(slice: &'a mut [T]) -> Self {
        Self { start: slice.as_mut_ptr(), len: slice.len(), borrow: PhantomData }
    }

    /// # Safety
    /// No element may be written through one of the two while it is in use through the other.
    #[inline(always)]
    pub unsafe fn alias(&self) -> Self {
        Self { ..*self }
    }

    /// # Safety
    /// Nothing may write this element while the result lives.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> &'a T {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller rules out writers.
        unsafe { &*self.start.add(index) }
    }

    /// # Safety
    /// Nothing else may use this element while the result lives.
    #[inline(always)]
    pub unsafe fn get_mut(&self, index: usize) -> &'a mut T {
        assert!(index < self.len);
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { &mut *self.start.add(index) }
    }

    /// The address of an element, for a prefetch. The index may be out of bounds.
    #[inline(always)]
    pub fn address(&self, index: usize) -> *const T {
        self.start.wrapping_add(index)
    }

    /// # Safety
    /// The index must be in bounds.
    #[inline(always)]
    pub unsafe fn unchecked(&self, index: usize) -> *mut T {
        debug_assert!(index < self.len);
        // SAFETY: the caller keeps it in bounds.
        unsafe { self.start.add(index) }
    }

    /// # Safety
    /// Nothing else may use these elements while the result lives.
    unsafe fn range_mut(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: in bounds, and the caller rules out other users.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }
}

/// Data cut into numbered parts that do not overlap.
pub(crate) trait Parts: Sync {
    type Part;

    fn count(&self) -> usize;

    /// # Safety
    /// Each index may be taken once.
    unsafe fn take(&self, index: usize) -> Self::Part;
}

impl Parts for Range<usize> {
    type Part = usize;

    fn count(&self) -> usize {
        self.len()
    }

    unsafe fn take(&self, index: usize) -> usize {
        self.start + index
    }
}

impl<'a, T: Send + Sync> Parts for Shared<'a, T> {
    type Part = &'a mut T;

    fn count(&self) -> usize {
        self.len
    }

    unsafe fn take(&self, index: usize) -> &'a mut T {
        // SAFETY: each index is taken once.
        unsafe { self.get_mut(index) }
    }
}

/// Runs of equal length. A part is its first index and its elements.
pub(crate) struct Chunks<'a, T> {
    items: Shared<'a, T>,
    size: usize,
}

impl<'a, T> Chunks<'a, T> {
    pub fn new(items: &'a mut [T], size: usize) -> Self {
        Self { items: Shared::new(items), size }
    }
}

impl<'a, T: Send + Sync> Parts for Chunks<'a, T> {
    type Part = (usize, &'a mut [T]);

    fn count(&self) -> usize {
        self.items.len.div_ceil(self.size)
    }

    unsafe fn take(&self, index: usize) -> Self::Part {
        let start = index * self.size;
        // SAFETY: chunks do not overlap, and each is taken once.
        (start, unsafe { self.items.range_mut(start..self.items.len.min(start + self.size)) })
    }
}

/// Runs that begin at every `stride`-th of some rising indices. A part is its first index and its elements.
pub(crate) struct Spans<'a, T> {
    items: Shared<'a, T>,
    starts: &'a [u32],
    stride: usize,
}

impl<'a, T> Spans<'a, T> {
    pub fn new(items: &'a mut [T], starts: &'a [u32], stride: usize) -> Self {
        assert!(starts.iter().step_by(stride).is_sorted());
        Self { items: Shared::new(items), starts, stride }
    }
}

impl<'a, T: Send + Sync> Parts for Spans<'a, T> {
    type Part = (usize, &'a mut [T]);

    fn count(&self) -> usize {
        self.starts.len().div_ceil(self.stride)
    }

    unsafe fn take(&self, index: usize) -> Self::Part {
        let start = self.starts[index * self.stride] as usize;
        let end = self.starts.get((index + 1) * self.stride).map_or(self.items.len, |&end| end as usize);
        // SAFETY: the starts rise, so spans do not overlap, and each is taken once.
        (start, unsafe { self.items.range_mut(start..end) })
    }
}

impl<A: Parts, B: Parts> Parts for (A, B) {
    type Part = (A::Part, B::Part);

    fn count(&self) -> usize {
        self.0.count().min(self.1.count())
    }

    unsafe fn take(&self, index: usize) -> Self::Part {
        // SAFETY: the caller's promise covers both.
        unsafe { (self.0.take(index), self.1.take(index)) }
    }
}

/// Data that may be absent, beside other data that sets the count.
impl<P: Parts> Parts for Option<P> {
    type Part = Option<P::Part>;

    fn count(&self) -> usize {
        self.as_ref().map_or(usize::MAX, P::count)
    }

    unsafe fn take(&self, index: usize) -> Self::Part {
        // SAFETY: the caller's promise is passed on.
        self.as_ref().map(|parts| unsafe { parts.take(index) })
    }
}
