//! The two shuffles that move rows of four numbers into lanes. Portable code for them compiles badly on x86.

#![cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "calls intrinsics that the SIMD token vouches for"))]

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::wide::Real;

/// Transposes the 4 by 4 matrix in each 128-bit block.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn transpose<S: Simd>(rows: [Real<S>; 4]) -> [Real<S>; 4] {
    use std::arch::x86_64::*;
    use std::mem::transmute_copy;
    macro_rules! with {
        ($register:ty, $low:ident, $high:ident, $shuffle:ident) => {{
            let [a, b, c, d]: [$register; 4] = transmute_copy(&rows);
            let ab_low = $low(a, b);
            let ab_high = $high(a, b);
            let cd_low = $low(c, d);
            let cd_high = $high(c, d);
            transmute_copy(&[
                $shuffle::<0x44>(ab_low, cd_low),
                $shuffle::<0xEE>(ab_low, cd_low),
                $shuffle::<0x44>(ab_high, cd_high),
                $shuffle::<0xEE>(ab_high, cd_high),
            ])
        }};
    }
    // SAFETY: a value of 16 or 8 lanes exists only if the processor has AVX-512 or AVX2. It is that many
    // `f32`s and nothing else, as the register is.
    unsafe {
        match Real::<S>::LEN {
            16 => with!(__m512, _mm512_unpacklo_ps, _mm512_unpackhi_ps, _mm512_shuffle_ps),
            8 => with!(__m256, _mm256_unpacklo_ps, _mm256_unpackhi_ps, _mm256_shuffle_ps),
            _ => with!(__m128, _mm_unpacklo_ps, _mm_unpackhi_ps, _mm_shuffle_ps),
        }
    }
}

/// The rows of every fourth lane from `first`, side by side.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn join<'a, S: Simd>(_: S, row: &impl Fn(usize) -> &'a [f32; 4], first: usize) -> Real<S> {
    use std::arch::x86_64::*;
    use std::mem::transmute_copy;
    macro_rules! load {
        ($block:literal) => {
            _mm_loadu_ps(row(first + 4 * $block).as_ptr())
        };
    }
    // SAFETY: as in `transpose`, and each row has the four numbers that are loaded.
    unsafe {
        match Real::<S>::LEN {
            16 => {
                let half = _mm512_insertf32x4::<1>(_mm512_castps128_ps512(load!(0)), load!(1));
                transmute_copy(&_mm512_insertf32x4::<3>(_mm512_insertf32x4::<2>(half, load!(2)), load!(3)))
            }
            8 => transmute_copy(&_mm256_set_m128(load!(1), load!(0))),
            _ => transmute_copy(&load!(0)),
        }
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(super) fn transpose<S: Simd>([a, b, c, d]: [Real<S>; 4]) -> [Real<S>; 4] {
    const { assert!(Real::<S>::LEN == 4) };
    let ac_low = a.zip_low(c);
    let ac_high = a.zip_high(c);
    let bd_low = b.zip_low(d);
    let bd_high = b.zip_high(d);
    [ac_low.zip_low(bd_low), ac_low.zip_high(bd_low), ac_high.zip_low(bd_high), ac_high.zip_high(bd_high)]
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(super) fn join<'a, S: Simd>(simd: S, row: &impl Fn(usize) -> &'a [f32; 4], first: usize) -> Real<S> {
    Real::<S>::from_slice(simd, row(first))
}
