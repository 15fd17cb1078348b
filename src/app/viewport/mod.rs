//! What the user sees of the world: the camera, the panes and the overlays.

mod aids;
mod composition;
mod gauge;
mod layout;
mod links;
mod matter;
mod navigation;
mod orbit;
mod overlays;
mod painter;
mod preview;
mod state;

pub use aids::Aids;
pub use composition::{BACKDROP, Composition, GHOST};
pub use gauge::{Gauge, Mark};
pub use layout::{GAP, Layout, Panes, rect_of_size};
pub use links::links;
pub use navigation::{Viewport, keep_above_floor};
pub use orbit::{CameraMove, Orbit, Side};
pub use overlays::{CYAN, DebugDraw, ORANGE, PINK, Rgb, WHITE, ring};
pub use overlays::{GROUPS, HeatScale, LiquidView, Overlay, Overlays, liquid_kind, liquid_legend};
pub use painter::{Painter, TextureLog, UiFrame};
pub use preview::Preview;
pub use state::ViewState;
