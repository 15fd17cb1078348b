//! Pictures with no window: screenshots, clips and thumbnails.

mod clip;
mod headless;
mod thumbnails;

pub use clip::{Clip, png, screenshot_job};
pub use headless::HeadlessRenderer;
pub use thumbnails::Thumbnails;
