//! Measures written out: as CSV, as a table for a terminal, and as a page with plots.

mod html;
mod plot;

use std::borrow::Cow;
use std::io;

use super::{Comparison, Measure, Measures, Outcome};
use crate::physics::Choice;
use crate::scene::Color;
use crate::scene::error::printable;

/// A label is cut to this many characters in a table.
const LABEL_WIDTH: usize = 60;

/// The colour of a variant, in every view and plot.
pub fn variant_color(index: usize) -> Color {
    const COLORS: [u32; 8] = [0x4c9be8, 0xf2a541, 0x35b89a, 0xe8604c, 0xa077d6, 0x8a97a8, 0xe377b4, 0x9cb53c];
    let [_, rgb @ ..] = COLORS[index % COLORS.len()].to_be_bytes();
    Color(rgb)
}

/// Puts an apostrophe before a name that a spreadsheet would run as a formula. Looking past the
/// apostrophes already there keeps different names different.
pub(crate) fn as_text(name: &str) -> Cow<'_, str> {
    let is_formula = name.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula { format!("'{name}").into() } else { name.into() }
}

/// Each row is a step, its time, a variant's label and its measures.
pub(super) fn write_csv<'a>(
    rows: impl Iterator<Item = (u64, f64, &'a str, Measures)>,
    out: impl io::Write,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    writer.write_record(["step", "time", "variant"].into_iter().chain(Measure::ALL.map(Measure::name)))?;
    for (step, time, label, measures) in rows {
        writer.serialize((step, time, &*as_text(label), Measure::ALL.map(|measure| measures[measure])))?;
    }
    writer.flush()
}

impl Outcome {
    /// What its figures do not tell.
    fn remark(&self) -> String {
        let diverged = self.divergence.map(|(step, _)| format!("diverged at step {step}"));
        let lost = (self.lost_bodies > 0).then(|| format!("{} lost", self.lost_bodies));
        let points = (self.lost_points > 0).then(|| format!("{} of its points lost", self.lost_points));
        let fallen = (self.fallen > 0).then(|| format!("{} fell", self.fallen));
        let asleep = self.asleep_from.map(|step| format!("asleep from step {step}"));
        [diverged, lost, points, fallen, asleep].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Comparison {
    /// Writes a row for each step of each entry, with the columns of [`super::Run::write_csv`].
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let rows = self.outcomes.iter().flat_map(|outcome| {
            let label = outcome.entry.variant.label.as_str();
            outcome.series.iter().map(move |&(step, measures)| (step, self.time_of(step), label, measures))
        });
        write_csv(rows, out)
    }

    fn time_of(&self, step: u64) -> f64 {
        step as f64 / self.scene.settings.rate
    }

    /// The summaries, in aligned columns.
    pub fn to_table(&self) -> String {
        let row = |label: &str, cell: &dyn Fn(Measure) -> String, remark: String| {
            (printable(label.chars().take(LABEL_WIDTH)), Measure::ALL.map(cell), remark)
        };
        let mut rows = vec![row("", &|measure| measure.title().to_lowercase(), String::new())];
        rows.extend(self.outcomes.iter().map(|outcome| {
            row(&outcome.entry.variant.label, &|measure| measure.format(outcome.summary[measure]), outcome.remark())
        }));
        let first = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or_default();
        let width = |column: usize| 2 + rows.iter().map(|row| row.1[column].chars().count()).max().unwrap_or_default();
        let lines = rows.iter().map(|(label, cells, remark)| {
            let cells: String = (0..).zip(cells).map(|(column, cell)| format!("{cell:>0$}", width(column))).collect();
            format!("{label:first$}{cells}  {remark}").trim_end().to_owned()
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// One page that needs no other file and runs no script: the scoreboard, and plots of every measure.
    pub fn to_html(&self) -> String {
        html::page(self)
    }
}
