//! Plots and legends: the look that they all share, and the plot of a measure.

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, Context, FontId, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, VLine};

use super::widgets::{self, Tip};
use super::{naming, theme};
use crate::app::viewport::Rgb;
use crate::lab::{Measure, Overview, Record};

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
    axis.tick_label_color(theme::of(context).muted).tick_label_font(FontId::proportional(11.0))
}

/// The text wraps only between one swatch's meaning and the next swatch.
pub fn legend<'a>(context: &Context, keys: impl IntoIterator<Item = (&'a [Rgb], &'a str)>) -> LayoutJob {
    const SPACE: &str = "\u{a0}";
    let color = theme::of(context).text;
    let format = |size| TextFormat { valign: Align::Center, ..TextFormat::simple(FontId::proportional(size), color) };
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

/// One measure of every variant, plotted against time.
pub fn measures(ui: &mut Ui, overview: &Overview, measure: Measure) {
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 14.0;
    let scale = Axis(measure);
    let heading = ui.horizontal(|ui| {
        widgets::caption(ui, naming::measure(measure));
        let notes =
            [(measure.is_logarithmic(), "log scale"), (!overview.ghost_records.is_empty(), "the old run is dashed")];
        let notes: Vec<_> = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        ui.label(RichText::new(notes.join("; ")).size(11.0).color(theme::of(ui).muted));
    });
    heading.response.tip(&naming::measure_tip(measure));
    let now = overview.playback.time;
    let (past, future) = overview.records.split_at(overview.records.partition_point(|record| record.time <= now));
    let all = overview.records.iter().chain(&overview.ghost_records).flat_map(|record| &record.measures);
    let [low, high] = scale.bounds(all.filter_map(|measures| scale.height(measures[measure])));

    let interval = if ui.available_width() < 260.0 { 5.0 } else { 2.0 };
    let seconds = styled(ui, AxisHints::new_x()).label_spacing(30.0..=32.0);
    let seconds = seconds.formatter(|mark, _| format!("{} s", mark.value));
    let values = styled(ui, AxisHints::new_y()).label_spacing(12.0..=13.0).min_thickness(58.0);
    let label = move |name: &str, time, height| format!("{name}\n{} at {time:.2} s", scale.name(height));
    let plot = plot(ui, "measures", label)
        .custom_x_axes(vec![seconds])
        .custom_y_axes(vec![values.formatter(move |mark, _| scale.tick(mark.value))])
        .x_grid_spacer(move |input| grid_marks(&input, interval))
        .y_grid_spacer(move |input| grid_marks(&input, scale.step(high - low)));
    let foreground = theme::of(ui).text;
    plot.grid_spacing(8.0..=90.0).show(ui, |plot| {
        plot.set_plot_bounds_x(*overview.span.start()..=overview.span.end() + 0.3);
        plot.set_plot_bounds_y(low - 0.06 * (high - low)..=high + 0.06 * (high - low));
        for (variant, lane) in overview.lanes.iter().enumerate() {
            let name = naming::variant(&lane.label, &lane.settings);
            let line = |records: &[Record], color: Color32| {
                let point =
                    |record: &Record| Some([record.time, scale.height(record.measures.get(variant)?[measure])?]);
                Line::new(&name, Vec::from_iter(records.iter().filter_map(point))).color(color).width(1.6)
            };
            let color = theme::variant(variant);
            plot.line(line(&overview.ghost_records, color.gamma_multiply(0.6)).style(LineStyle::dashed_dense()));
            plot.line(line(future, color.gamma_multiply(0.35)));
            plot.line(line(past, color));
        }
        if !future.is_empty() {
            plot.vline(VLine::new("", now).color(foreground).width(1.0).allow_hover(false));
        }
    });
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [power, 2.0 * power, 5.0 * power].into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}

pub fn grid_marks(input: &GridInput, step_size: f64) -> Vec<GridMark> {
    let [first, last] = [(input.bounds.0 / step_size).ceil() as i64, (input.bounds.1 / step_size).floor() as i64];
    (first..=last).take(32).map(|index| GridMark { value: index as f64 * step_size, step_size }).collect()
}

/// Maps a measure's values to heights in its plot, and back.
#[derive(Clone, Copy)]
struct Axis(Measure);

impl Axis {
    /// On a log scale, anything less is drawn at this power of ten: rounding, and not physics, is at work there.
    const FLOOR: f64 = -7.0;

    fn height(self, value: f32) -> Option<f64> {
        let value = Some(f64::from(value)).filter(|value| value.is_finite())?;
        Some(if self.0.is_logarithmic() { value.log10().max(Self::FLOOR) } else { value })
    }

    fn name(self, height: f64) -> String {
        self.0.format(if self.0.is_logarithmic() { 10f64.powf(height) } else { height } as f32)
    }

    fn tick(self, height: f64) -> String {
        self.name(height).replace(".00 ", " ").replace(".0 ", " ")
    }

    /// Whole powers of ten or, on a linear scale, a range that includes 0.
    fn bounds(self, heights: impl Iterator<Item = f64>) -> [f64; 2] {
        let range = heights.map(|height| [height; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        match (self.0.is_logarithmic(), range.unwrap_or([-3.0, 0.0])) {
            (true, [low, high]) => [low.floor(), high.ceil().max(low.floor() + 1.0)],
            (false, [low, high]) if low == 0.0 && high == 0.0 => [0.0, 1.0],
            (false, [low, high]) => [low.min(0.0), high.max(0.0)],
        }
    }

    /// The spacing of a grid that spans `range`.
    fn step(self, range: f64) -> f64 {
        let least = range / 4.5;
        if self.0.is_logarithmic() || self.0 == Measure::Tunnelled { least.ceil() } else { round_step(least) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_scale_takes_zero_and_drops_what_is_not_finite() {
        let scale = Axis(Measure::Jitter);
        let heights = [0.0, 0.02, f32::NAN, f32::INFINITY].into_iter().filter_map(|value| scale.height(value));
        assert_eq!(scale.bounds(heights), [-7.0, -1.0]);
        assert_eq!([-3.0, -2.0].map(|height| scale.tick(height)), ["1 mm/s", "10 mm/s"]);
    }
}
