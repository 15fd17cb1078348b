//! Two cursors on a graph. They snap to peaks, and read their difference, the slope and the area between them.

use egui::{Align2, FontId, Pos2, Stroke, Ui, vec2};
use egui_plot::{PlotPoint, PlotResponse};

use super::axes::stretches;
use crate::app::Notebook;
use crate::app::panels::form::amount;
use crate::app::panels::{theme, widgets};
use crate::lab::{Point, Readings, area, extremes};
use crate::scene::Take;

/// How far a cursor reaches for a peak, in points.
const REACH: f32 = 16.0;
/// A difference below this share of the readings is their rounding.
const ROUNDING: f64 = 1e-5;
const LINE_HEIGHT: f32 = 15.0;

/// A curve as it is drawn.
pub struct Trace<'a> {
    pub probe: &'a str,
    pub variant: usize,
    pub points: Vec<Point>,
}

/// What cursors are put on.
pub struct Canvas<'a> {
    pub notebook: &'a Notebook,
    pub readings: &'a Readings,
    pub against: Option<&'a str>,
    pub traces: &'a [Trace<'a>],
    pub plot: &'a PlotResponse<()>,
}

#[derive(Clone, Copy)]
struct Cursor {
    trace: usize,
    point: Point,
}

#[derive(Clone, Default)]
pub struct Cursors(Vec<Cursor>);

impl Canvas<'_> {
    fn place(&self, [x, y]: Point) -> Pos2 {
        self.plot.transform.position_from_point(&PlotPoint::new(x, y))
    }

    /// A peak or a trough near a place, or else the nearest point of any curve.
    fn snap(&self, place: Pos2) -> Option<Cursor> {
        let distance = |cursor: &Cursor| self.place(cursor.point).distance(place);
        let nearest = |cursors: Vec<Cursor>| cursors.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let [start, end] =
            [-2.0, 2.0].map(|side| self.plot.transform.value_from_position(place + vec2(side * REACH, 0.0)).x);
        let (mut peaks, mut points) = (Vec::new(), Vec::new());
        for (trace, own) in self.traces.iter().enumerate() {
            // What is drawn against time leaves readings out.
            let whole = self.against.is_none().then(|| self.readings.curve(own.probe, None, own.variant, start..=end));
            let cursor = |point| Cursor { trace, point };
            peaks.extend(stretches(whole.as_ref().unwrap_or(&own.points)).flat_map(extremes).map(cursor));
            points.extend(stretches(&own.points).flatten().copied().map(cursor));
        }
        nearest(peaks).filter(|peak| distance(peak) < REACH).or_else(|| nearest(points))
    }

    /// Under the first cursor's curve.
    fn area(&self, [first, second]: [Cursor; 2]) -> Option<f64> {
        let own = self.traces.get(first.trace)?;
        let [from, to] = [first.point[0], second.point[0]];
        if self.against.is_none() {
            let curve = self.readings.curve(own.probe, None, own.variant, from.min(to) - 1.0..=from.max(to) + 1.0);
            return Some(stretches(&curve).map(|stretch| area(stretch, [from, to])).sum());
        }
        // This curve may turn back, so it is followed from one cursor to the other.
        let index = |cursor: Cursor| {
            let distance =
                |index: &usize| self.place(own.points[*index]).distance(self.place(cursor.point)).min(f32::MAX);
            (0..own.points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let [start, end] = [index(first)?, index(second)?];
        let whole: f64 =
            stretches(&own.points[start.min(end)..=start.max(end)]).map(|it| area(it, [f64::MIN, f64::MAX])).sum();
        Some(if start <= end { whole } else { -whole })
    }

    fn units(&self, cursor: Cursor) -> [&'static str; 2] {
        [
            self.notebook.unit(self.against),
            self.traces.get(cursor.trace).map_or("", |it| self.notebook.unit(Some(it.probe))),
        ]
    }

    fn describe(&self, cursor: Cursor) -> String {
        let [across, up] = self.units(cursor);
        format!("{}, {}", amount(cursor.point[0], 4, across), amount(cursor.point[1], 4, up))
    }

    fn compare(&self, [first, second]: [Cursor; 2]) -> String {
        let units @ [across, up] = self.units(first);
        let size = |axis: usize| first.point[axis].abs().max(second.point[axis].abs());
        let cleaned = |value: f64, size: f64| if value.abs() < ROUNDING * size { 0.0 } else { value };
        let [run, rise] = [second.point[0] - first.point[0], cleaned(second.point[1] - first.point[1], size(1))];
        let product = up.strip_suffix("/s").filter(|_| across == "s").map_or(format!("{up}·{across}"), str::to_owned);
        let product = if (across, up) == ("s", "m/s²") { "m/s" } else { &product };
        let slope = (run != 0.0).then(|| format!("   slope {}", amount(rise / run, 4, &Take::Slope.unit(units))));
        let area = self
            .area([first, second])
            .map(|area| cleaned(area, size(1) * run.abs()))
            .map(|area| format!("   area {}", amount(area, 4, product)));
        format!(
            "Δ {}, {}{}{}",
            amount(run, 4, across),
            amount(rise, 4, up),
            slope.unwrap_or_default(),
            area.unwrap_or_default()
        )
    }
}

impl Cursors {
    pub fn is_placed(&self) -> bool {
        !self.0.is_empty()
    }

    /// Of the readout under the graph. It stays the same, so that a click does not move the graph.
    pub fn height(&self, is_live: bool) -> f32 {
        if is_live || self.0.len() == 2 { LINE_HEIGHT } else { 0.0 }
    }

    pub fn show(&mut self, ui: &Ui, canvas: &Canvas, is_live: bool) {
        let response = &canvas.plot.response;
        let hovered = response.hover_pos().filter(|_| !response.dragged()).and_then(|place| canvas.snap(place));
        if let Some(cursor) = hovered.filter(|_| response.clicked()) {
            self.0.truncate(self.0.len() % 2);
            self.0.push(cursor);
        }
        let (colors, frame) = (theme::of(ui), *canvas.plot.transform.frame());
        let painter = ui.painter().with_clip_rect(frame.expand(5.0));
        let is_free = |cursor: &Cursor| self.0.iter().all(|placed| placed.point != cursor.point);
        for (index, &cursor) in self.0.iter().chain(hovered.as_ref().filter(|it| is_free(it))).enumerate() {
            let place = canvas.place(cursor.point);
            let color = if index < self.0.len() { colors.accent } else { colors.text };
            painter.vline(place.x, frame.y_range(), Stroke::new(1.0, color.gamma_multiply(0.7)));
            painter.circle_stroke(place, 4.0, Stroke::new(1.6, color));
            let text = painter.layout_no_wrap(canvas.describe(cursor), FontId::proportional(11.5), color);
            let side = if place.x < frame.center().x { Align2::LEFT_BOTTOM } else { Align2::RIGHT_BOTTOM };
            let anchor =
                egui::pos2(place.x - 4.0 * side.x().to_sign(), frame.bottom() - 2.0 - LINE_HEIGHT * index as f32);
            let rect = side.anchor_size(anchor, text.size());
            painter.rect_filled(rect.expand2(vec2(3.0, 0.0)), 3, ui.visuals().window_fill.gamma_multiply(0.9));
            painter.galley(rect.min, text, color);
        }
        let (readout, color) = match self.0[..] {
            [first, second] => (canvas.compare([first, second]), colors.accent),
            [_] if is_live => ("Click a second point.".to_owned(), colors.muted),
            [] if is_live => ("Click two points to measure. The wheel zooms.".to_owned(), colors.muted),
            _ => return,
        };
        let fitted = |size| widgets::clipped(ui, &readout, size, color, ui.max_rect().width() + 12.0, 1);
        let text = Some(fitted(12.0)).filter(|text| !text.elided).unwrap_or_else(|| fitted(10.0));
        ui.painter().galley(ui.max_rect().left_bottom() - vec2(0.0, LINE_HEIGHT - 3.0), text, color);
    }
}
