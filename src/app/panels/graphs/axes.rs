//! What all graphs share: their place in a cell, their axes, and the colours of their curves.

use egui::text::LayoutJob;
use egui::{Align2, FontId, Rect, Sense, Ui, UiBuilder, vec2};
use egui_plot::{AxisHints, GridInput, PlotBounds, PlotResponse, PlotUi};
use glam::DVec2;

use crate::app::panels::chart::{self, grid_marks, round_step};
use crate::app::panels::form::amount;
use crate::app::panels::theme;
use crate::app::viewport::Rgb;
use crate::lab::Point;

/// After Okabe and Ito, so that colour-blind people can tell them apart.
const COLORS: [Rgb; 6] =
    [[86, 180, 233], [240, 165, 30], [40, 200, 150], [224, 140, 190], [240, 228, 66], [235, 110, 50]];
/// Values that are all smaller than this, in SI units, are taken for rounding.
const SMALLEST: f64 = 1e-5;
/// How far a line may stray from its readings, in points.
const TOLERANCE: f64 = 0.25;
const TITLE_HEIGHT: f32 = 20.0;
const FOOT_HEIGHT: f32 = 15.0;
const NUMBERS_WIDTH: f32 = 44.0;

pub fn color(ui: &Ui, curve: usize) -> Rgb {
    let [red, green, blue, _] = theme::of(ui).legible(theme::color(COLORS[curve % COLORS.len()])).to_array();
    [red, green, blue]
}

pub fn titled(name: &str, unit: &str) -> String {
    let name = name.replace(char::is_control, " ");
    if unit.is_empty() { name } else { format!("{name} ({unit})") }
}

/// The least and the most of some values, with a margin. It spans at least this share of their size, so that a level
/// curve is drawn level and not as its rounding.
pub fn range_of(values: impl Iterator<Item = f64>, least_share: f64) -> [f64; 2] {
    let ends = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
    let [low, high] = ends.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0; 2]);
    let size = low.abs().max(high.abs());
    let half = if size < SMALLEST { 1.0 } else { (0.55 * (high - low)).max(0.5 * least_share * size) };
    [low.midpoint(high) - half, low.midpoint(high) + half]
}

/// The stretches of a curve between its gaps.
pub fn stretches(curve: &[Point]) -> impl Iterator<Item = &[Point]> {
    curve.split(|[x, y]| !(x + y).is_finite()).filter(|stretch| !stretch.is_empty())
}

/// The fewest points that look like a stretch, by Douglas and Peucker's method. `scale` gives the points in each axis's unit.
pub fn simplified(stretch: &[Point], scale: DVec2) -> Vec<Point> {
    let place = |index: usize| DVec2::from(stretch[index]) * scale;
    let (mut kept, mut ends, mut start) = (vec![stretch[0]], vec![stretch.len() - 1], 0);
    while let Some(&end) = ends.last() {
        let chord = place(end) - place(start);
        let miss = |index: usize| {
            let offset = place(index) - place(start);
            offset.distance_squared(chord * (offset.dot(chord) / chord.length_squared().max(1e-12)).clamp(0.0, 1.0))
        };
        match (start + 1..end).map(|index| (miss(index), index)).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((miss, index)) if miss > TOLERANCE * TOLERANCE => ends.push(index),
            _ => {
                kept.push(stretch[end]);
                start = ends.pop().unwrap_or(end);
            }
        }
    }
    kept
}

pub struct Axes {
    /// The curves' names and units, which stand over the vertical axis.
    pub legend: LayoutJob,
    /// The title of the horizontal axis.
    pub across: String,
    pub ranges: [[f64; 2]; 2],
    /// What is left free beside the legend and under the plot, in points.
    pub corner: f32,
    pub foot: f32,
}

impl Axes {
    pub fn show<'a>(mut self, ui: &mut Ui, curves: impl FnOnce(&mut PlotUi<'a>) + 'a) -> PlotResponse<()> {
        let cell = ui.max_rect();
        self.legend.wrap = egui::text::TextWrapping {
            max_rows: 2,
            ..egui::text::TextWrapping::wrap_at_width(cell.width() - self.corner)
        };
        let legend = ui.painter().layout_job(self.legend);
        let top = cell.top() + TITLE_HEIGHT.max(legend.size().y + 2.0);
        ui.painter().galley(cell.min, legend, theme::of(ui).text);
        let plot = Rect::from_x_y_ranges(cell.x_range(), top..=cell.bottom() - FOOT_HEIGHT - self.foot);
        let place = plot.center_bottom() + vec2(0.5 * NUMBERS_WIDTH, 0.0);
        ui.painter().text(place, Align2::CENTER_TOP, self.across, FontId::proportional(12.0), theme::of(ui).muted);

        let [[left, right], [bottom, top]] = self.ranges;
        let spacer = |step: f64| move |input: GridInput| grid_marks(&input, step);
        let numbers = |axis: AxisHints<'a>| chart::styled(ui, axis).formatter(|mark, _| amount(mark.value, 7, ""));
        let graph = chart::plot(ui, "graph", |_, _, _| String::new())
            .id(ui.scope_id().with("graph"))
            .custom_x_axes(vec![numbers(AxisHints::new_x()).label_spacing(20.0..=21.0)])
            .custom_y_axes(vec![numbers(AxisHints::new_y()).label_spacing(12.0..=13.0).min_thickness(NUMBERS_WIDTH)])
            .x_grid_spacer(spacer(round_step((right - left) * 44.0 / f64::from(plot.width().max(90.0)))))
            .y_grid_spacer(spacer(round_step((top - bottom) * 22.0 / f64::from(plot.height().max(40.0)))))
            .grid_spacing(2.0..=40.0)
            .show_x(false)
            .show_y(false)
            .allow_double_click_reset(false)
            .sense(Sense::click_and_drag());
        graph.show(&mut ui.new_child(UiBuilder::new().max_rect(plot)), move |plot| {
            plot.set_plot_bounds(PlotBounds::from_min_max([left, bottom], [right, top]));
            curves(plot);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_curve_is_drawn_as_two_points_and_keeps_a_spike() {
        let mut curve: Vec<Point> = (0..500).map(|x| [x.into(), 0.01 * f64::from(x % 3)]).collect();
        assert_eq!(simplified(&curve, DVec2::ONE), [curve[0], curve[499]]);
        curve[200][1] = 9.0;
        assert_eq!(simplified(&curve, DVec2::ONE), [0, 199, 200, 201, 499].map(|index| curve[index]));
    }
}
