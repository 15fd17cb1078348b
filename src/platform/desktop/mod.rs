//! Linux, Windows and macOS.

pub mod files;
#[cfg(feature = "app")]
pub mod interrupt;
#[cfg(all(feature = "app", target_os = "macos"))]
mod mac;
pub mod output;
#[cfg(feature = "app")]
pub mod tasks;
#[cfg(feature = "app")]
mod watch;
#[cfg(feature = "app")]
pub mod window;

#[cfg(feature = "app")]
pub use watch::Watch;
