//! The look that every plot and legend shares.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Context, FontId};
use egui_plot::{AxisHints, HoverPosition, Plot};

use super::theme;
use crate::app::viewport::Rgb;

/// A plot that fits its data and leaves the pointer to the panel. `label` gets a series' name and a point of it.
pub fn plot<'a>(context: &Context, name: &str, label: impl Fn(&str, f64, f64) -> String + 'a) -> Plot<'a> {
    Plot::new(name)
        .custom_x_axes(vec![styled(context, AxisHints::new_x()).label_spacing(24.0..=26.0)])
        .custom_y_axes(vec![styled(context, AxisHints::new_y()).label_spacing(14.0..=16.0)])
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_crosshair(false)
        .show_background(false)
        .grid_color(theme::of(context).hovered)
        .grid_spacing(14.0..=90.0)
        .label_formatter(move |hover| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => Some(label(plot_name, position.x, position.y)),
            HoverPosition::Elsewhere { .. } => None,
        })
}

pub fn styled<'a>(context: &Context, axis: AxisHints<'a>) -> AxisHints<'a> {
    axis.tick_label_color(theme::of(context).muted).tick_label_font(egui::FontId::proportional(11.0))
}

/// The text wraps only between one swatch's meaning and the next swatch.
pub fn legend<'a>(context: &Context, keys: impl IntoIterator<Item = (&'a [Rgb], &'a str)>) -> LayoutJob {
    const SPACE: &str = "\u{a0}";
    let format = |size| TextFormat {
        valign: Align::Center,
        ..TextFormat::simple(FontId::proportional(size), theme::of(context).text)
    };
    let mut job = LayoutJob::default();
    for (swatches, meaning) in keys {
        if !job.is_empty() {
            job.append("     ", 0.0, format(12.0));
        }
        for &rgb in swatches {
            let swatch = TextFormat { background: theme::color(rgb), ..format(7.0) };
            job.append(&SPACE.repeat(if swatches.len() == 1 { 5 } else { 3 }), 0.0, swatch);
        }
        job.append(&format!("  {meaning}").replace(' ', SPACE), 0.0, format(12.0));
    }
    job
}
