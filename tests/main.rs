//! The tests that can share a process, in one program so that they are linked once. `liquid`, `device` and `allocation`
//! are programs of their own, since each needs the whole process: its graphics device, or its count of allocations.

#[cfg(feature = "app")]
mod cli;
mod counting;
#[cfg(feature = "app")]
mod graphics;
mod lab;
mod layers;
mod methods;
mod physics;
mod scene;
