//! The greater and the lesser of two registers, as every instruction set agrees on them.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdInto};

/// A lane gets the bound unless its own value is beyond that, so NaN gives way to the bound. This is what x86's own
/// `max` and `min` do. Those of WebAssembly and NEON keep a NaN, and WebAssembly's take several instructions.
pub(crate) trait Extremes<S: Simd>: Sized {
    fn at_least(self, bound: impl SimdInto<Self, S>) -> Self;
    fn at_most(self, bound: impl SimdInto<Self, S>) -> Self;
}

macro_rules! extreme {
    ($name:ident, $method:ident) => {
        #[cfg(target_arch = "x86_64")]
        #[cfg_attr(not(test), expect(clippy::disallowed_methods, reason = "here they have the wanted meaning"))]
        #[inline(always)]
        fn $name(self, bound: impl SimdInto<Self, S>) -> Self {
            self.$method(bound)
        }

        // glam's have x86's meaning everywhere.
        #[cfg(not(target_arch = "x86_64"))]
        #[inline(always)]
        fn $name(self, bound: impl SimdInto<Self, S>) -> Self {
            const { assert!(Self::LEN == 4) };
            let bound: Self = bound.simd_into(self.token());
            let extreme = glam::Vec4::from_slice(self.as_slice()).$method(glam::Vec4::from_slice(bound.as_slice()));
            Self::from_slice(self.token(), &extreme.to_array())
        }
    };
}

impl<S: Simd, T: SimdFloat<S, Element = f32>> Extremes<S> for T {
    extreme!(at_least, max);
    extreme!(at_most, min);
}
