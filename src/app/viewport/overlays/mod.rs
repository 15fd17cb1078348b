//! The overlays: lines and colours over the bodies that show what the engine sees.

mod bodies;
mod contacts;
mod debug_draw;
mod drawing;
mod heat;
mod overlay;

pub use bodies::treatment_color;
pub use debug_draw::{
    AXES, BLUE, CATEGORIES, CYAN, DebugDraw, Drawing, GREEN, ORANGE, PINK, RED, Rgb, VIOLET, WHITE, YELLOW, category,
    ring,
};
pub use heat::{HeatScale, liquid_kind, liquid_legend};
pub use overlay::{GROUPS, LiquidView, Overlay, Overlays};
