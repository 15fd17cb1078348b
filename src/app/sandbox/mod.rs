//! The application without its window. `state` defines it, and `frame` and `actions` drive it.

mod actions;
mod frame;
mod prompt;
mod quitting;
mod saving;
mod state;
mod storage;
mod views;

pub use state::{Launch, Sandbox};
