//! One graph of probes: its curves in each variant, the last run's behind them, and its zoom.

use std::ops::RangeInclusive;

use egui::{Button, Color32, Rect, Ui, UiBuilder, vec2};
use egui_plot::{Line, LineStyle, PlotResponse, Points, VLine};

use super::axes::{self, Axes, range_of, simplified, stretches, titled};
use super::cursors::{self, Cursors, Trace};
use super::menu;
use crate::app::Notebook;
use crate::app::input::Action;
use crate::app::panels::widgets::Tip;
use crate::app::panels::{chart, naming, theme};
use crate::app::viewport::ViewState;
use crate::lab::{Point, Readings, variant_color};
use crate::scene::Graph;

/// In seconds. The time axis grows by these steps, and then moves on by half the last, so that it mostly holds still.
const SPANS: [f64; 4] = [2.0, 5.0, 10.0, 20.0];
/// A curve against another shows this many seconds, in at most this many points.
const TRACK_SPAN: f64 = 60.0;
const TRACK_POINTS: usize = 4000;
const MOST_CURVES: usize = 24;
const STYLES: [LineStyle; 3] =
    [LineStyle::Solid, LineStyle::Dashed { length: 7.0 }, LineStyle::Dotted { spacing: 4.0 }];

#[derive(Clone, Default)]
pub struct GraphState {
    graph: Graph,
    /// The range of the horizontal axis, once the user has set it.
    zoom: Option<[f64; 2]>,
    cursors: Cursors,
}

impl GraphState {
    /// Returns whether the graph has a curve that it had not.
    pub fn follow(&mut self, graph: &Graph, is_another_run: bool) -> bool {
        let has_more = graph.probes.len() > self.graph.probes.len();
        if *graph != self.graph {
            *self = Self { graph: graph.clone(), ..Self::default() };
        } else if is_another_run {
            self.cursors = Cursors::default();
        }
        has_more
    }
}

#[derive(Clone, Copy)]
pub struct Plotter<'a> {
    pub notebook: &'a Notebook,
    pub view: &'a ViewState,
    /// Whether it has controls, which a picture has not.
    pub is_live: bool,
}

impl Plotter<'_> {
    pub fn show(self, ui: &mut Ui, index: usize, state: &mut GraphState, actions: &mut Vec<Action>) {
        let Self { notebook, view, is_live } = self;
        let (overview, graph) = (&*view.overview, &notebook.graphs[index]);
        let (against, now) = (graph.against.as_deref(), overview.playback.time);
        let times = self.times(state.zoom.filter(|_| against.is_none()), against.is_some());
        let parts = ui.max_rect().width() as usize;
        let curve = |readings: &Readings, probe: &str, variant, times| match against {
            None => readings.outline(probe, variant, times, parts.max(1)),
            Some(_) => thinned(readings.curve(probe, against, variant, times)),
        };
        let (mut traces, mut lines) = (Vec::new(), Vec::new());
        let pairs =
            graph.probes.iter().enumerate().flat_map(|probe| (0..overview.lanes.len()).map(move |it| (probe, it)));
        for ((place, probe), variant) in pairs.take(MOST_CURVES) {
            let (color, style) = match overview.is_split() {
                true => (theme::of(ui).legible(theme::variant(variant)), STYLES[place % STYLES.len()]),
                false => (theme::color(axes::color(ui, place)), LineStyle::Solid),
            };
            let earlier_times = if against.is_some() { 0.0..=TRACK_SPAN } else { times.clone() };
            lines.push((
                curve(&overview.earlier_readings, probe, variant, earlier_times),
                color.gamma_multiply(0.3),
                style,
                1.3,
            ));
            lines.push((
                curve(&overview.readings, probe, variant, now..=*times.end()),
                color.gamma_multiply(0.45),
                style,
                1.7,
            ));
            lines.push((
                curve(&overview.readings, probe, variant, *times.start()..=now.min(*times.end())),
                color,
                style,
                1.7,
            ));
            traces.push(Trace { probe, variant, points: curve(&overview.readings, probe, variant, times.clone()) });
        }
        let points = || lines.iter().flat_map(|(points, ..)| points);
        let fitted =
            if against.is_some() { range_of(points().map(|[x, _]| *x), 0.1) } else { [*times.start(), *times.end()] };
        let across = state.zoom.unwrap_or(fitted);
        let seen = points().filter(|[x, _]| (across[0]..=across[1]).contains(x));
        let up = range_of(seen.map(|[_, y]| *y), if state.zoom.is_some() { 1e-4 } else { 0.1 });

        let foot = state.cursors.height(is_live);
        let title = titled(against.unwrap_or("time"), notebook.unit(against));
        let corner = if is_live { 84.0 } else { 0.0 };
        let is_past = overview.playback.step < overview.playback.end;
        let size = ui.max_rect().size();
        let scale = glam::dvec2(f64::from(size.x) / (across[1] - across[0]), f64::from(size.y) / (up[1] - up[0]));
        let pen = theme::of(ui).text;
        let shown = Axes { legend: self.legend(ui, graph), across: title, ranges: [across, up], corner, foot }.show(
            ui,
            |plot| {
                for (index, (points, color, style, width)) in lines.iter().enumerate() {
                    stretches(points).for_each(|part| {
                        // A band joins the points of one pixel's column to those of the next, which may now be far off.
                        let line = Line::new("", simplified(part, scale)).allow_band(false);
                        plot.line(line.color(*color).style(*style).width(*width))
                    });
                    if let Some(last) =
                        points.last().filter(|[x, y]| index % 3 == 2 && against.is_some() && (x + y).is_finite())
                    {
                        plot.points(Points::new("", *last).color(*color).radius(3.5));
                    }
                }
                if is_past && against.is_none() {
                    plot.vline(VLine::new("", now).color(pen).width(1.0));
                }
            },
        );
        let canvas = cursors::Canvas { notebook, readings: &overview.readings, against, traces: &traces, plot: &shown };
        state.cursors.show(ui, &canvas, is_live);
        if is_live {
            state.zoom = zoomed(ui, &shown, across).or(state.zoom);
            self.buttons(ui, index, state, actions);
        }
    }

    /// The times whose readings are drawn.
    fn times(self, zoom: Option<[f64; 2]>, is_track: bool) -> RangeInclusive<f64> {
        let overview = &self.view.overview;
        let (now, longest) = (overview.playback.time, SPANS[SPANS.len() - 1]);
        let end = overview.readings.end().max(overview.earlier_readings.end());
        let start = ((2.0 * now / longest).floor() - 1.0).max(0.0) * 0.5 * longest;
        match zoom {
            _ if is_track => now - TRACK_SPAN..=now + TRACK_SPAN,
            Some([start, end]) => start - 0.05 * (end - start)..=end + 0.05 * (end - start),
            None => start..=start + SPANS.into_iter().find(|span| *span >= end).unwrap_or(longest),
        }
    }

    /// In a comparison a colour is a variant's, and the probes differ by their dashes.
    fn legend(self, ui: &Ui, graph: &Graph) -> egui::text::LayoutJob {
        let overview = &self.view.overview;
        let mut keys = Vec::new();
        for (place, probe) in graph.probes.iter().enumerate().take(MOST_CURVES) {
            let title = titled(probe, self.notebook.unit(Some(probe)));
            keys.push(match overview.is_split() {
                true => (Vec::new(), title + ["", ", dashed", ", dotted"][place % STYLES.len()]),
                false => (vec![axes::color(ui, place)], title),
            });
        }
        for (variant, lane) in overview.lanes.iter().enumerate().filter(|_| overview.is_split()) {
            let name = if self.is_live {
                theme::letter(variant).to_string()
            } else {
                naming::variant(&lane.label, &lane.settings)
            };
            keys.push((vec![variant_color(variant).0], name));
        }
        chart::legend(ui, keys.iter().map(|(swatches, name)| (&swatches[..], &**name)))
    }

    fn buttons(self, ui: &mut Ui, index: usize, state: &mut GraphState, actions: &mut Vec<Action>) {
        let corner = Rect::from_min_size(ui.max_rect().right_top() - vec2(84.0, 2.0), vec2(84.0, 18.0));
        let ui =
            &mut ui.new_child(UiBuilder::new().max_rect(corner).layout(egui::Layout::right_to_left(egui::Align::Min)));
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 5.0;
        let button =
            |label| Button::new(egui::RichText::new(label).size(12.0)).small().stroke((0.0, Color32::TRANSPARENT));
        let edit = ui.add(button("Axes")).tip("Choose the graph's curves, and what they are plotted against.");
        menu::show(&edit, self.notebook, index, actions);
        let is_touched = state.zoom.is_some() || state.cursors.is_placed();
        if is_touched
            && ui.add(button("Reset")).tip("Take the cursors away, and zoom out to the whole curves.").clicked()
        {
            (state.zoom, state.cursors) = Default::default();
        }
    }
}

fn thinned(curve: Vec<Point>) -> Vec<Point> {
    let stride = curve.len().div_ceil(TRACK_POINTS).max(1);
    curve.into_iter().step_by(stride).collect()
}

/// The range of the horizontal axis, if the wheel or a drag has changed it.
fn zoomed(
    ui: &Ui,
    PlotResponse { response, transform, .. }: &PlotResponse<()>,
    [left, right]: [f64; 2],
) -> Option<[f64; 2]> {
    let pivot = transform.value_from_position(response.hover_pos()?).x;
    let factor = f64::from(ui.input(|input| (-0.004 * input.smooth_scroll_delta.y).exp() / input.zoom_delta()));
    let factor = factor.clamp(1e-5 * pivot.abs().max(1e-3) / (right - left), 1e7 / (right - left));
    let shift = f64::from(response.drag_delta().x) * transform.dvalue_dpos()[0];
    (factor != 1.0 || shift != 0.0).then(|| [left, right].map(|end| pivot + (end - pivot) * factor - shift))
}
