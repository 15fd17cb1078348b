//! Topple is a 3D physics sandbox with its own rigid-body engine.
//!
//! [`physics`] is the engine, [`scene`] reads and writes scene files, and [`lab`] runs, measures and rewinds them.
//! They need no window and no GPU.

#![deny(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
pub mod compute;
#[cfg(feature = "app")]
mod interrupt;
pub mod lab;
pub mod physics;
#[cfg(feature = "app")]
mod render;
pub mod scene;
