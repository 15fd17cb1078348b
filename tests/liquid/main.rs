//! Liquid against closed forms, one experiment and invariants.
//!
//! Each test runs on the CPU, and again on a graphics adapter under `cargo test -- --include-ignored`.

/// Makes two tests of each function.
macro_rules! on_both_devices {
    ($($test:ident),* $(,)?) => {
        mod cpu {
            $(#[test] fn $test() { super::$test(topple::physics::LiquidDevice::Cpu) })*
        }

        #[cfg(feature = "app")]
        mod gpu {
            $(#[test] #[ignore = "needs a graphics adapter"] fn $test() { super::$test(topple::physics::LiquidDevice::Gpu) })*
        }
    };
}

#[cfg(feature = "app")]
mod agreement;
mod bodies;
mod films;
mod fixture;
mod flow;
mod grains;
mod life;
mod machines;
mod sheets;
mod sinking;
mod traits;
mod walls;
