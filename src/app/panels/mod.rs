//! The interface, with one file for each panel. A panel reads its own view and returns `Action`s.
//! All sizes here are in egui's points.

mod aids;
mod arrangement;
mod chart;
mod choices;
mod experiment;
mod form;
mod gallery;
mod graphs;
mod header;
mod help;
mod hint;
mod inspector;
mod labels;
mod menu;
mod notices;
mod objects;
mod outliner;
mod overlays;
mod parts;
mod properties;
mod quantities;
mod questions;
mod setup;
mod stats;
mod theme;
mod tools;
mod transport;
mod triggers;
mod variants;
mod widgets;
mod world;

pub use aids::aid_shapes;
pub use arrangement::{Page, Panels, Views};
use choices::Described;
pub use gallery::{Gallery, THUMBNAIL_SIZE};
pub use graphs::Graphs;
pub use header::{EditMenuView, FileMenuView, HeaderView};
pub use hint::HintView;
pub use labels::{poster_areas, show_poster};
use objects::Objects;
pub use properties::{ObjectsView, Properties};
pub use theme::{ACCENT, COLUMN_WIDTH, MARGIN, ON_ACCENT, backdrop, box_outline, install_theme};
pub use tools::ToolsView;
use widgets::{Fold, Folds};
pub use world::WorldView;
