//! Topple is a 3D physics sandbox with its own rigid-body engine.
//!
//! [`physics`] is the engine, [`scene`] reads and writes scene files, and [`lab`] runs, measures and rewinds them.
//! They need no window and no GPU.

#![deny(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports, reason = "a page has no command line"))]

#[cfg(feature = "app")]
mod app;
#[cfg(all(feature = "app", not(target_family = "wasm")))]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "app")]
pub mod compute;
pub mod lab;
pub mod physics;
mod platform;
#[cfg(feature = "app")]
mod render;
pub mod scene;
#[cfg(all(feature = "app", target_family = "wasm"))]
mod web;
