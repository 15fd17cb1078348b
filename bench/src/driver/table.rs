//! The results as Markdown tables.

use crate::loads::Load;
use crate::record::{Record, Records, Timing};

/// To three figures, or to the nearest whole number.
pub fn rounded(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 3.0) };
    format!("{value:.*}", decimals as usize)
}

fn markdown(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = [header.iter().map(ToString::to_string).collect()].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return String::new();
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).max(3);
    let line = |cell: &dyn Fn(usize) -> String| {
        (0..header.len()).map(|column| format!("| {:1$} ", cell(column), width(column))).collect::<String>() + "|\n"
    };
    let mut lines: Vec<_> = rows.iter().map(|row| line(&|column| row[column].clone())).collect();
    lines.insert(1, line(&|column| "-".repeat(width(column))));
    lines.concat() + "\n"
}

pub fn tables(records: &Records) -> String {
    let mut engines: Vec<&str> = Vec::new();
    for timing in records.iter().flat_map(|(_, record)| &record.timings) {
        if !engines.contains(&&*timing.engine) {
            engines.push(&timing.engine);
        }
    }
    [
        times(records, &engines),
        summary(records),
        accuracy(records, &engines),
        costs(records),
        soundness(records, &engines),
    ]
    .concat()
}

fn by_engine(record: &Record, engines: &[&str], cell: impl Fn(&Timing) -> String) -> Vec<String> {
    let timing = |engine: &&str| record.timings.iter().find(|timing| timing.engine == *engine);
    engines.iter().map(|engine| timing(engine).map(&cell).unwrap_or_default()).collect()
}

fn times(records: &Records, engines: &[&str]) -> String {
    let row = |(load, record): (&Load, &Record)| {
        let lead = record.lead().map(|lead| format!("{lead:.2}")).unwrap_or_default();
        let lead = if record.is_sound(load) { lead } else { "unsound".into() };
        let times = by_engine(record, engines, |timing| rounded(timing.step_ms));
        [vec![load.name.into(), record.threads.to_string()], times, vec![lead]].concat()
    };
    markdown(&[&["ms a step", "threads"], engines, &["lead"]].concat(), records.iter().map(row))
}

fn summary(records: &Records) -> String {
    let rigid = records.iter().filter(|(load, record)| load.group == "rigid" && record.is_sound(load));
    let leads: Vec<_> = rigid.filter_map(|(_, record)| record.lead()).collect();
    let mean = (leads.iter().map(|lead| lead.ln()).sum::<f64>() / leads.len() as f64).exp();
    let least = leads.into_iter().reduce(f64::min);
    least
        .map(|least| format!("Rigid lead over the fastest peer: least {least:.2}, geometric mean {mean:.2}.\n\n"))
        .unwrap_or_default()
}

/// Each engine's error and time at its defaults, and a peer's again at the last of its tuned runs.
fn accuracy(records: &Records, engines: &[&str]) -> String {
    let describe = |timing: &Timing| format!("{} mm in {} ms", rounded(timing.error().into()), rounded(timing.step_ms));
    let rows = records.iter().filter(|(_, record)| !record.tuned.is_empty()).flat_map(|(load, record)| {
        let tuned = |timing: &Timing| {
            let last = record.ladder(&timing.engine).enumerate().skip(1).last();
            last.map(|(doublings, last)| format!("{} (x{})", describe(last), 1 << doublings)).unwrap_or_default()
        };
        [("defaults", by_engine(record, engines, describe)), ("tuned", by_engine(record, engines, tuned))]
            .map(|(how, cells)| [vec![load.name.into(), how.into()], cells].concat())
    });
    markdown(&[&["error and time", "settings"], engines].concat(), rows)
}

/// What Topple alone tells: each column is against its own run on one thread.
fn costs(records: &Records) -> String {
    let row = |(load, record): (&Load, &Record)| {
        let time = |name, threads| records.find(name, threads).map(|record| record.topple().step_ms);
        let own = record.topple();
        let cells = [
            time(load.name, 2).map(|time| format!("{:.2}", own.step_ms / time)),
            Some(format!("{:.1}", own.first_ms / own.step_ms)),
            Some(format!("{:.1}", own.worst_ms / own.step_ms)),
            own.serial_share.map(|share| format!("{:.1}%", 100.0 * share)),
            own.megabytes.map(|megabytes| format!("{megabytes:.0}")),
            load.baseline.and_then(|name| Some(format!("{:.1} times {name}", own.step_ms / time(name, 1)?))),
        ];
        [load.name.into()].into_iter().chain(cells.map(Option::unwrap_or_default)).collect()
    };
    let header = [
        "Topple",
        "gain from a second thread",
        "first step over the mean",
        "worst of the others",
        "serial",
        "MB",
        "time",
    ];
    markdown(&header, records.iter().filter(|(_, record)| record.threads == 1).map(row))
}

/// A check is shown for the fewest threads, and wherever it fails.
fn soundness(records: &Records, engines: &[&str]) -> String {
    let rows = records.iter().flat_map(|(load, record)| {
        let is_first = (1..record.threads).all(|threads| records.find(load.name, threads).is_none());
        let checks = load.checks.iter().enumerate().filter(move |&check| is_first || !record.passes(check));
        checks.map(move |(place, check)| {
            let figures = by_engine(record, engines, |timing| rounded(timing.figures[place].into()));
            let verdict = if record.passes((place, check)) { "" } else { "FAILED: " };
            [vec![load.name.into(), check.name.into()], figures, vec![format!("{verdict}{}", check.bar)]].concat()
        })
    });
    markdown(&[&["load", "check"], engines, &["bar"]].concat(), rows)
}
