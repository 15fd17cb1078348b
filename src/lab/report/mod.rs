//! Measures written out: as CSV, as a table for a terminal, and as a page with plots.

mod html;
mod plot;

use std::borrow::Cow;
use std::io;

pub use self::html::variant_color;
use crate::lab::{Comparison, Measure, Measures, Outcome};
use crate::physics::Choice;
use crate::scene::error::printable;

/// A label is cut to this many characters in a table.
const LABEL_WIDTH: usize = 60;

/// Puts an apostrophe before a name that a spreadsheet would run as a formula. Looking past the
/// apostrophes already there keeps different names different.
pub(crate) fn as_text(name: &str) -> Cow<'_, str> {
    let is_formula = name.trim_start_matches(['\'', ' ']).starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula { format!("'{name}").into() } else { name.into() }
}

/// Each of `rows` is a step, its time, a variant's label and its measures.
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
    fn notes(&self) -> String {
        let diverged = self.divergence.map(|(step, _)| format!("diverged at step {step}"));
        let lost = (self.lost_bodies > 0).then(|| format!("{} lost", self.lost_bodies));
        let points = (self.lost_points > 0).then(|| format!("{} of its points lost", self.lost_points));
        let fallen = (self.fallen > 0).then(|| format!("{} fell", self.fallen));
        let asleep = self.asleep_from.map(|step| format!("asleep from step {step}"));
        [diverged, lost, points, fallen, asleep].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

impl Comparison {
    /// Writes a row for each step of each entry, with the columns of [`crate::lab::Run::write_csv`].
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
        let row = |label: &str, cell: &dyn Fn(Measure) -> String, notes: String| {
            (printable(label.chars().take(LABEL_WIDTH)), Measure::ALL.map(cell), notes)
        };
        let mut rows = vec![row("", &|measure| measure.title().to_lowercase(), String::new())];
        rows.extend(self.outcomes.iter().map(|outcome| {
            row(&outcome.entry.variant.label, &|measure| measure.format(outcome.summary[measure]), outcome.notes())
        }));
        let first = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or_default();
        let width = |column: usize| 2 + rows.iter().map(|row| row.1[column].chars().count()).max().unwrap_or_default();
        let lines = rows.iter().map(|(label, cells, notes)| {
            let cells: String = (0..).zip(cells).map(|(column, cell)| format!("{cell:>0$}", width(column))).collect();
            format!("{label:first$}{cells}  {notes}").trim_end().to_owned()
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}
