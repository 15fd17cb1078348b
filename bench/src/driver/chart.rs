//! A bar chart of the sound runs that had peers: a row for each load, and a panel for each number of threads.

use crate::record::{Record, Records};
use crate::table::rounded;

const NAME_WIDTH: usize = 130;
const PANEL_WIDTH: usize = 360;
const LONGEST_BAR: f64 = 230.0;
const BAR_PITCH: usize = 13;
const ROW_HEIGHT: usize = 50;
const TOP: usize = 84;
const COLOURS: [(&str, &str); 4] =
    [("Topple", "#e8604c"), ("Box3D", "#5d7290"), ("Rapier", "#a9b6c8"), ("Salva", "#8fbfb4")];

fn text(x: usize, y: usize, style: &str, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" {style}>{words}</text>\n")
}

fn bar(x: usize, y: usize, length: usize, engine: &str) -> String {
    let colour = COLOURS.iter().find(|(name, _)| *name == engine).map_or("gray", |(_, colour)| colour);
    format!("<rect x=\"{x}\" y=\"{y}\" width=\"{length}\" height=\"11\" rx=\"2\" fill=\"{colour}\"/>\n")
}

/// Each row has its own scale, on which `slowest` is the longest bar.
fn bars(x: usize, y: usize, record: &Record, slowest: f64) -> String {
    let mut marks = String::new();
    for (timing, y) in record.timings.iter().zip((y..).step_by(BAR_PITCH)) {
        let length = (LONGEST_BAR * timing.step_ms / slowest).ceil() as usize;
        marks += &bar(x, y, length, &timing.engine);
        marks += &text(x + length + 5, y + 9, "font-size=\"10\" fill=\"#59636e\"", &rounded(timing.step_ms));
    }
    let lead = format!("{:.1}×", record.lead().unwrap_or_default());
    marks + &text(x + PANEL_WIDTH - 36, y + 22, "font-size=\"15\" font-weight=\"600\" text-anchor=\"end\"", &lead)
}

pub fn draw(records: &Records) -> Option<String> {
    let shown = records.iter().filter(|(load, record)| record.lead().is_some() && record.is_sound(load));
    let shown: Vec<_> = shown.map(|(_, record)| record).collect();
    let mut panels: Vec<_> = shown.iter().map(|record| record.threads).collect();
    panels.sort_unstable();
    panels.dedup();
    let left = |threads| NAME_WIDTH + PANEL_WIDTH * panels.partition_point(|&panel| panel < threads);
    let (width, mut y) = (left(*panels.last()?) + PANEL_WIDTH, TOP);

    let title = "Milliseconds a step, and Topple's lead over the faster peer";
    let mut marks = text(16, 26, "font-size=\"15\" font-weight=\"600\"", title);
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
        marks += &text(16, y + 22, "", &row[0].load);
        marks.extend(row.iter().map(|record| bars(left(record.threads), y, record, slowest)));
        y += ROW_HEIGHT;
    }
    Some(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{y}\" viewBox=\"0 0 {width} {y}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#1f2328\" role=\"img\">\n<title>{title}</title>\n\
         <rect width=\"{width}\" height=\"{y}\" rx=\"8\" fill=\"white\"/>\n{marks}</svg>\n"
    ))
}
