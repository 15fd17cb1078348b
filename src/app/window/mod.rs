//! Winit's event loop, and the surface that it draws on.

mod canvas;
mod event_loop;

use canvas::{Canvas, Pending};
pub use event_loop::open;
