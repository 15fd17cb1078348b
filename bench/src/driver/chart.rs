//! The chart of the sound runs that had peers. Its bars have a row for each load, and a panel for each number of
//! threads. Under them, each load of accuracy has a plot of error against time.

use crate::record::{Record, Records};
use crate::table::rounded;

const NAME_WIDTH: usize = 130;
const PANEL_WIDTH: usize = 360;
const LONGEST_BAR: f64 = 230.0;
const BAR_PITCH: usize = 12;
const ROW_HEIGHT: usize = 57;
const TOP: usize = 84;
const PLOT_SIZE: [usize; 2] = [150, 170];
const PLOT_PITCH: usize = 200;
/// The powers of ten that a plot spans: of milliseconds, and of millimetres. What lies beyond is drawn at the edge.
const DECADES: [[i32; 2]; 2] = [[-1, 3], [-2, 4]];
const COLOURS: [(&str, &str); 5] =
    [("Topple", "#e8604c"), ("Box3D", "#44597a"), ("Rapier", "#9fb0c8"), ("Jolt", "#c9a227"), ("Salva", "#8fbfb4")];
const SMALL: &str = "font-size=\"10\" fill=\"#59636e\"";
const HEADING: &str = "font-size=\"15\" font-weight=\"600\"";

fn colour(engine: &str) -> &'static str {
    COLOURS.iter().find(|(name, _)| *name == engine).map_or("gray", |(_, colour)| colour)
}

fn text(x: usize, y: usize, style: &str, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" {style}>{words}</text>\n")
}

fn bar(x: usize, y: usize, length: usize, engine: &str) -> String {
    let colour = colour(engine);
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{length}\" height=\"10\" rx=\"2\" fill=\"{colour}\"/>\n")
}

/// Each row has its own scale, on which `slowest` is the longest bar.
fn bars(x: usize, y: usize, record: &Record, slowest: f64) -> String {
    let mut marks = String::new();
    for (timing, y) in record.timings.iter().zip((y..).step_by(BAR_PITCH)) {
        let length = (LONGEST_BAR * timing.step_ms / slowest).ceil() as usize;
        marks += &bar(x, y, length, &timing.engine);
        marks += &text(x + length + 5, y + 9, SMALL, &rounded(timing.step_ms));
    }
    let lead = format!("{:.1}×", record.lead().unwrap_or_default());
    marks + &text(x + PANEL_WIDTH - 36, y + 27, "font-size=\"15\" font-weight=\"600\" text-anchor=\"end\"", &lead)
}

/// On logarithmic axes. A filled dot is an engine at its defaults, and each ring after it has twice the substeps.
fn plot(left: usize, top: usize, record: &Record) -> String {
    let share = |axis: usize, power: f64| {
        let [low, high] = DECADES[axis].map(f64::from);
        ((power - low) / (high - low)).clamp(0.0, 1.0)
    };
    let x = |power| left + (PLOT_SIZE[0] as f64 * share(0, power)) as usize;
    let y = |power| top + (PLOT_SIZE[1] as f64 * (1.0 - share(1, power))) as usize;
    let line = |path: String, colour: &str| format!("<path d=\"M{path}\" fill=\"none\" stroke=\"{colour}\"/>\n");
    let mut marks = text(left, top - 10, "", &record.load);
    for power in (DECADES[0][0]..=DECADES[0][1]).map(f64::from) {
        marks += &line(format!("{} {top}v{}", x(power), PLOT_SIZE[1]), "#e4e8ec");
        let style = format!("{SMALL} text-anchor=\"middle\"");
        marks += &text(x(power), top + PLOT_SIZE[1] + 16, &style, &10_f64.powf(power).to_string());
    }
    for power in (DECADES[1][0]..=DECADES[1][1]).map(f64::from) {
        marks += &line(format!("{left} {}h{}", y(power), PLOT_SIZE[0]), "#e4e8ec");
        let style = format!("{SMALL} text-anchor=\"end\"");
        marks += &text(left - 6, y(power) + 3, &style, &10_f64.powf(power).to_string());
    }
    for engine in record.timings.iter().rev().map(|timing| &timing.engine) {
        let places = || record.ladder(engine).map(|it| (x(it.step_ms.log10()), y(f64::from(it.error()).log10())));
        let colour = colour(engine);
        marks += &line(places().map(|(x, y)| format!(" {x} {y}")).collect(), colour);
        for (doublings, (x, y)) in places().enumerate() {
            let (radius, fill) = if doublings == 0 { (4.0, colour) } else { (2.5, "white") };
            marks += &format!("<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{colour}\"/>\n");
        }
    }
    marks
}

pub fn draw(records: &Records) -> Option<String> {
    let shown = records.iter().filter(|(load, record)| record.lead().is_some() && record.is_sound(load));
    let (plotted, shown): (Vec<_>, Vec<_>) = shown.partition(|(load, _)| load.group == "accuracy");
    let shown: Vec<_> = shown.into_iter().map(|(_, record)| record).collect();
    let plotted: Vec<_> = plotted.into_iter().map(|(_, record)| record).filter(|it| !it.tuned.is_empty()).collect();
    let mut panels: Vec<_> = shown.iter().map(|record| record.threads).collect();
    panels.sort_unstable();
    panels.dedup();
    let left = |threads| NAME_WIDTH + PANEL_WIDTH * panels.partition_point(|&panel| panel < threads);
    let (width, mut y) = (left(*panels.last()?) + PANEL_WIDTH, TOP);

    let title = "Milliseconds a step, and Topple's lead over the fastest peer";
    let mut marks = text(16, 26, HEADING, title);
    let ran = |engine: &&str| shown.iter().flat_map(|record| &record.timings).any(|timing| timing.engine == *engine);
    for (engine, x) in COLOURS.iter().map(|(engine, _)| *engine).filter(ran).zip((16..).step_by(80)) {
        marks += &(bar(x, 38, 11, engine) + &text(x + 16, 48, "", engine));
    }
    for &threads in &panels {
        let heading = if threads == 1 { "1 thread".into() } else { format!("{threads} threads") };
        marks += &text(left(threads), TOP - 10, "font-weight=\"600\"", &heading);
    }
    for row in shown.chunk_by(|a, b| a.load == b.load) {
        let slowest = row.iter().flat_map(|record| &record.timings).map(|timing| timing.step_ms).fold(0.0, f64::max);
        marks += &text(16, y + 27, "", &row[0].load);
        marks.extend(row.iter().map(|record| bars(left(record.threads), y, record, slowest)));
        y += ROW_HEIGHT;
    }
    if !plotted.is_empty() {
        marks += &text(16, y + 24, HEADING, "Error in millimetres, against milliseconds a step");
        let key = "Down and left is better. A dot is an engine at its defaults, and each ring doubles its substeps.";
        marks += &text(16, y + 43, "", key);
        y += 78;
    }
    for row in plotted.chunks(width / PLOT_PITCH) {
        marks.extend(row.iter().zip((56..).step_by(PLOT_PITCH)).map(|(record, left)| plot(left, y, record)));
        y += PLOT_SIZE[1] + 50;
    }
    Some(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{y}\" viewBox=\"0 0 {width} {y}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#1f2328\" role=\"img\">\n<title>{title}</title>\n\
         <rect width=\"{width}\" height=\"{y}\" rx=\"8\" fill=\"white\"/>\n{marks}</svg>\n"
    ))
}
