//! Chooses the SIMD instruction set. The choice changes only the speed: every one gives the same bits.

use fearless_simd::Level;

#[cfg(test)]
thread_local! {
    static CHOSEN: std::cell::Cell<Option<Level>> = const { std::cell::Cell::new(None) };
}

/// The widest that the processor has.
#[inline]
#[cfg_attr(not(test), expect(clippy::disallowed_methods, reason = "this is the one place"))]
pub(crate) fn simd_level() -> Level {
    #[cfg(test)]
    if let Some(level) = CHOSEN.get() {
        return level;
    }
    Level::new()
}

/// The result of some work under each level that the processor has, the widest first. It must keep to this thread.
#[cfg(test)]
pub(crate) fn at_every_simd_level<T>(work: impl Fn() -> T) -> Vec<(Level, T)> {
    let widest = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        widest.as_avx512().map(Level::Avx512),
        widest.as_avx2().map(Level::Avx2),
        widest.as_sse4_2().map(Level::Sse4_2),
        widest.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [Some(widest)];
    let run = |level| {
        CHOSEN.set(Some(level));
        let result = work();
        CHOSEN.set(None);
        (level, result)
    };
    levels.into_iter().flatten().map(run).collect()
}
