//! Pictures with no window: screenshots, clips and thumbnails.

mod clip;
mod headless;
mod thumbnails;

pub use clip::{Clip, graphs_job, png, screenshot_job};
pub use headless::HeadlessRenderer;
pub use thumbnails::Thumbnails;
