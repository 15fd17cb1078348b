//! What the colours in the view mean.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Context, FontId};

use super::theme;
use crate::app::marks::Ink;

/// Each swatch with its meaning, as a text that wraps only between them.
pub(super) fn text<'a>(context: &Context, keys: impl IntoIterator<Item = (&'a [Ink], &'a str)>) -> LayoutJob {
    const SPACE: &str = "\u{a0}";
    let format = |size| TextFormat {
        valign: Align::Center,
        ..TextFormat::simple(FontId::proportional(size), theme::of(context).text)
    };
    let mut job = LayoutJob::default();
    for (inks, meaning) in keys {
        if !job.is_empty() {
            job.append("     ", 0.0, format(12.0));
        }
        for &ink in inks {
            let swatch = TextFormat { background: theme::color(ink), ..format(7.0) };
            job.append(&SPACE.repeat(if inks.len() == 1 { 5 } else { 3 }), 0.0, swatch);
        }
        job.append(&format!("  {meaning}").replace(' ', SPACE), 0.0, format(12.0));
    }
    job
}
