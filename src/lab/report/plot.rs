//! Line plots as SVG.

use std::fmt::Write;

use crate::scene::Color;

/// The width and the height, in pixels.
const SIZE: [f64; 2] = [520.0, 270.0];
/// The area that the lines fill: left and right, then bottom and top.
const FRAME: [[f64; 2]; 2] = [[68.0, 492.0], [226.0, 12.0]];
/// A logarithmic axis shows at most this many powers of ten. Anything smaller lies along its foot.
const MAX_DECADES: f64 = 8.0;
/// A line is cut into this many runs, of which only the lowest and highest points are drawn.
const RUNS: usize = 240;

/// Text that stays text, in an element or in a quoted attribute.
pub(super) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

pub(super) struct Line {
    pub label: String,
    pub color: Color,
    /// Its transparency, from 0 for opaque, to tell apart the lines of one colour.
    pub fade: f32,
    pub points: Vec<[f64; 2]>,
    /// A note for each point, or none. Points with notes are marked.
    pub notes: Vec<String>,
}

pub(super) struct Axis<'a> {
    pub logarithmic: bool,
    pub format: &'a dyn Fn(f64) -> String,
}

struct Scale {
    logarithmic: bool,
    /// The ticks rise, and the first and the last are the ends of the axis.
    ticks: Vec<f64>,
}

impl Scale {
    fn fit(logarithmic: bool, values: impl Iterator<Item = f64> + Clone) -> Self {
        let values = values.filter(|value| value.is_finite());
        let high = values.clone().fold(0.0, f64::max);
        if logarithmic && high > 0.0 {
            let low = values.filter(|value| *value > 0.0).fold(high, f64::min);
            let top = high.log10().ceil().max(-8.0);
            let bottom = low.log10().floor().max(top - MAX_DECADES).max(-9.0).min(top - 1.0);
            return Self { logarithmic, ticks: (bottom as i32..=top as i32).map(|power| 10_f64.powi(power)).collect() };
        }
        let low = values.fold(0.0, f64::min);
        let high = if high > low { high } else { low + 1.0 };
        let power = 10_f64.powf(((high - low) / 5.0).log10().floor());
        let gap = power * [1.0, 2.0, 5.0].into_iter().find(|size| (high - low) / (size * power) <= 5.0).unwrap_or(10.0);
        let ticks = ((low / gap).floor() as i32..=(high / gap).ceil() as i32).map(|count| f64::from(count) * gap);
        Self { logarithmic: false, ticks: ticks.collect() }
    }

    fn to_pixels(&self, value: f64, [start, end]: [f64; 2]) -> f64 {
        let (low, high) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let value = value.max(low).min(high);
        let share =
            if self.logarithmic { (value / low).ln() / (high / low).ln() } else { (value - low) / (high - low) };
        start + share * (end - start)
    }
}

pub(super) fn draw(title: &str, lines: &[Line], axes: [Axis; 2], across: &str) -> String {
    let values = |axis: usize| lines.iter().flat_map(|line| &line.points).map(move |point| point[axis]);
    let scales = [0, 1].map(|axis| Scale::fit(axes[axis].logarithmic, values(axis)));
    let to_pixels = |point: [f64; 2]| [0, 1].map(|axis| scales[axis].to_pixels(point[axis], FRAME[axis]));
    let ([width, height], [[left, right], [bottom, top]]) = (SIZE, FRAME);
    let mut svg = format!(r#"<svg viewBox="0 0 {width} {height}" role="img" aria-label="{}">"#, escape(title));
    for &tick in &scales[0].ticks {
        let (x, label) = (scales[0].to_pixels(tick, FRAME[0]), (axes[0].format)(tick));
        _ = write!(svg, r#"<path class="grid" d="M{x:.1} {top}V{bottom}"/>"#);
        _ = write!(svg, r#"<text x="{x:.1}" y="{}">{label}</text>"#, bottom + 17.0);
    }
    for &tick in &scales[1].ticks {
        let (y, label) = (scales[1].to_pixels(tick, FRAME[1]), (axes[1].format)(tick));
        _ = write!(svg, r#"<path class="grid" d="M{left} {y:.1}H{right}"/>"#);
        _ = write!(svg, r#"<text class="side" x="{}" y="{:.1}">{label}</text>"#, left - 8.0, y + 4.0);
    }
    _ = write!(svg, r#"<text x="{}" y="{}">{across}</text>"#, (left + right) / 2.0, height - 6.0);
    for line in lines {
        let color = line.color;
        let label = escape(&line.label);
        let path: Vec<_> = envelope(&line.points).map(to_pixels).map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        _ = write!(svg, r#"<polyline stroke="{color}" opacity="{:.2}" points="{}">"#, 1.0 - line.fade, path.join(" "));
        _ = write!(svg, "<title>{label}</title></polyline>");
        for ([x, y], note) in line.points.iter().copied().map(to_pixels).zip(&line.notes) {
            let note = escape(note);
            _ = write!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{color}">"#);
            _ = write!(svg, "<title>{label} {note}</title></circle>");
            _ = write!(svg, r#"<text x="{x:.1}" y="{:.1}">{note}</text>"#, (y - 8.0).max(top));
        }
    }
    svg + "</svg>"
}

/// Fewer points that look the same: no spike is lost.
fn envelope(points: &[[f64; 2]]) -> impl Iterator<Item = [f64; 2]> {
    points.chunks(points.len().div_ceil(RUNS).max(1)).flat_map(|run| {
        let by_height = |a: &usize, b: &usize| run[*a][1].total_cmp(&run[*b][1]);
        let low = (0..run.len()).min_by(by_height).unwrap_or_default();
        let high = (0..run.len()).max_by(by_height).unwrap_or_default();
        (0..run.len()).filter(move |index| [low, high].contains(index)).map(|index| run[index])
    })
}
