//! What is written on a picture that is not a window: the variants' labels, and their plot.

use egui::{Context, Rect};

use super::{labels, measures, widgets};
use crate::app::viewport::{Composition, GAP, ViewState};

/// A lower picture has no plot.
const LOWEST: f32 = 320.0;

/// Where the views go, and the plot if there is one.
pub fn poster_areas(screen: Rect, view_state: &ViewState) -> (Rect, Option<Rect>) {
    let inside = screen.shrink(GAP);
    match view_state.overview.is_split() {
        false => (screen, None),
        true if screen.size().min_elem() < LOWEST => (inside, None),
        true => {
            let (views, plot) =
                inside.split_top_bottom_at_y(inside.bottom() - (0.25 * inside.height()).clamp(110.0, 150.0));
            (views.with_max_y(views.bottom() - GAP), Some(plot))
        }
    }
}

pub fn show_poster(context: &Context, composition: &Composition, plot: Option<Rect>) {
    let view_state = &composition.view_state;
    labels::show(context, composition, false);
    if let Some(rect) = plot {
        widgets::bar(context, "plot", rect, 8.0, |ui| measures::show(ui, &view_state.overview, view_state.measure));
    }
}
