//! The overlays: lines and colours over the bodies that show what the engine sees.

mod debug_draw;
mod forces;
mod heat;
#[cfg(test)]
mod legibility;
mod marks;
mod overlay;

pub use debug_draw::{CYAN, DebugDraw, ORANGE, PINK, Rgb, WHITE, category, ring};
pub use heat::{HeatScale, liquid_kind, liquid_legend};
pub use marks::{draw_overlays, treatment_color};
pub use overlay::{GROUPS, LiquidView, Overlay, Overlays};
