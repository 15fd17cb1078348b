//! Keeps what decays from becoming subnormal. On many processors, a product with such a number takes a hundred times as long.

/// No speed, share or strain this small means anything, and its cube is still a normal number.
const NEGLIGIBLE: f32 = 1e-12;

#[inline(always)]
pub(crate) fn flushed(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}
