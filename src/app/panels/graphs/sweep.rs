//! The graph of the first result against the slider that moved last: a dot for each trial, on its formula's curve.

use egui::Ui;
use egui_plot::{Line, Points};

use super::axes::{self, Axes, range_of, titled};
use crate::app::Notebook;
use crate::app::panels::{chart, theme};

pub fn show(ui: &mut Ui, notebook: &Notebook) {
    let (slider, result) = (&notebook.instruments.sliders[notebook.varied], &notebook.instruments.results[0]);
    let [trials, theory] = notebook.sweep(0);
    let [dots, curve] = [1, 0].map(|index| [axes::color(ui, index)]);
    let title = titled(&result.title(), &notebook.result_unit(result));
    let keys = [(&dots[..], &*title), (&curve[..], "formula")];
    let legend = chart::legend(ui, keys.into_iter().take(if theory.is_empty() { 1 } else { 2 }));
    let across = titled(&slider.name, notebook.slider_units[notebook.varied]);
    let heights = trials.iter().chain(&theory).map(|[_, y]| *y);
    let ranges = [range_of(slider.range.into_iter(), 0.0), range_of(heights, 0.2)];
    Axes { legend, across, ranges, corner: 0.0, foot: 15.0 }.show(ui, |plot| {
        plot.line(Line::new("", theory).color(theme::color(curve[0])).width(1.4));
        plot.points(Points::new("", trials).color(theme::color(dots[0])).radius(3.6));
    });
}
