//! What the user sees of the world: the camera, the panes and the overlays.

mod composition;
mod fields;
mod floor;
mod layout;
mod links;
mod matter;
mod navigation;
mod orbit;
mod overlays;
mod painter;
mod preview;
mod state;

pub use composition::{BACKDROP, Composition, GHOST};
use fields::field_lines;
pub use floor::keep_above_floor;
pub use layout::{GAP, Layout, Panes, rect_of_size};
pub use links::links;
pub use navigation::Viewport;
pub use orbit::{CameraMove, Orbit};
pub use overlays::{
    CYAN, DebugDraw, GROUPS, HeatScale, LiquidView, ORANGE, Overlay, Overlays, PINK, Rgb, WHITE, category, liquid_kind,
    liquid_legend, ring, treatment_color,
};
pub use painter::{Painter, TextureLog, UiFrame};
pub use preview::Preview;
pub use state::ViewState;
