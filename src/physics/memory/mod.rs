//! Handles, sets and prefetching: how the engine finds its data.

mod bit_set;
mod handles;
mod prefetch;

pub(crate) use self::bit_set::BitSet;
pub(crate) use self::handles::{Handle, Handles};
pub(crate) use self::prefetch::{prefetch, prefetch_bytes};
