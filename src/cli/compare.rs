//! `topple compare`: measures solvers, or any other settings, against each other.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::console::{self, counted};
use super::outputs::{self, unwritable};
use super::stepping::MAX_THREADS;
use super::{Failure, Overrides, SceneArg, parse_steps, with_solvers};
use crate::lab::{Comparison, Entry, Measure, Outcome, Replay};
use crate::physics::{Choice, Settings, Solver};
use crate::platform::output::{Draft, write_atomically};
use crate::scene::error::quote;
use crate::scene::{Variant, describe_changes};

/// Ten seconds at the default rate.
const DEFAULT_STEPS: u64 = 600;
/// Each entry's measures are kept until the end.
const MAX_ENTRIES: usize = 256;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    scene: SceneArg,
    /// The solvers to compare [default: the scene's variants if it has any, or else every solver]
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    solvers: Vec<String>,
    /// How many steps each takes [default: 600, or all of a replay]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_steps)]
    steps: Option<u64>,
    /// Run each at every one of these values of a [world] key, and plot quality against cost
    #[arg(long, value_name = "KEY=A,B,…", value_parser = sweep)]
    vary: Option<Sweep>,
    /// First raise the iterations or substeps of each until it takes about as long as the slowest
    #[arg(long, conflicts_with = "vary")]
    equal_cost: bool,
    /// How many threads to use; only the step times depend on it
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: u16,
    /// Print the results as a JSON array
    #[arg(long)]
    json: bool,
    /// Write every step's measures as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write one HTML page with the results and their plots
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

#[derive(Clone)]
struct Sweep {
    key: String,
    values: Vec<String>,
}

/// A comma inside square brackets belongs to a vector.
fn sweep(text: &str) -> Result<Sweep, &'static str> {
    let (key, values) = text.split_once('=').ok_or("write it as KEY=A,B,…, such as iterations=4,8,16")?;
    let mut depth = 0;
    let parts = values.split(|letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        letter == ',' && depth == 0
    });
    Ok(Sweep { key: key.trim().to_owned(), values: parts.map(|value| value.trim().to_owned()).collect() })
}

pub(super) fn run(args: &Args, overrides: &Overrides) -> Result<(), Failure> {
    let replay = overrides.open(&args.scene.path)?;
    let mut entries = entries(args, &replay, overrides)?;
    let wanted = [("--csv", &args.csv), ("--report", &args.report)];
    outputs::check(&args.scene.path, replay.scene.mesh_files(), &wanted)?;

    let steps = args.steps.unwrap_or(if replay.steps() > 0 { replay.at_scene_rate().1 } else { DEFAULT_STEPS });
    let refuse = |error| Failure::unbuildable(&args.scene.path, &error);
    let mut comparison = Comparison::new(replay, steps, args.threads.into());
    if args.equal_cost {
        comparison.equal_cost(&mut entries).map_err(refuse)?;
    }
    let progress = console::progress_bar(steps.saturating_mul(entries.len() as u64));
    entries.into_iter().try_for_each(|entry| comparison.add(entry, || progress.inc(1))).map_err(refuse)?;
    progress.finish_and_clear();
    comparison.outcomes.iter().for_each(warn);

    if let Some(path) = &args.csv {
        let write = |mut draft| comparison.write_csv(&mut draft).and_then(|()| Draft::commit(draft));
        Draft::create(path).and_then(write).map_err(|error| unwritable(path, error))?;
    }
    if let Some(path) = &args.report {
        write_atomically(path, comparison.to_html().as_bytes()).map_err(|error| unwritable(path, error))?;
    }
    if args.json {
        let objects = comparison.outcomes.iter().map(|outcome| to_json(outcome, &comparison));
        return console::print(objects.collect::<Value>());
    }
    console::print(comparison.to_table())
}

fn entries(args: &Args, replay: &Replay, overrides: &Overrides) -> Result<Vec<Entry>, Failure> {
    let base = replay.scene.settings;
    let varies_solver = args.vary.as_ref().is_some_and(|sweep| sweep.key.eq_ignore_ascii_case("solver"));
    let sets_solver = overrides.0.iter().any(|(key, _)| key.trim().eq_ignore_ascii_case("solver"));
    let variants: Vec<_> = match replay.variants() {
        _ if !args.solvers.is_empty() => with_solvers(base, &args.solvers)?,
        own if !own.is_empty() => own,
        _ if varies_solver => vec![Variant::new("", base)],
        _ if sets_solver => vec![Variant::against(&base, base)],
        _ => with_solvers(base, Solver::NAMED.iter().map(|(name, _)| name))?,
    };
    let count = variants.len() * args.vary.as_ref().map_or(1, |sweep| sweep.values.len());
    if count > MAX_ENTRIES {
        return Err(Failure::bad_input(format!("this would make {count} runs, and the limit is {MAX_ENTRIES}")));
    }
    let Some(Sweep { key, values }) = &args.vary else { return Ok(variants.into_iter().map(Entry::from).collect()) };
    let sweeps = variants.iter().map(|variant| Entry::sweep(variant, key, values)).collect::<Result<Vec<_>, _>>();
    Ok(sweeps.map_err(|error| Failure::bad_input(format!("--vary {error}")))?.concat())
}

fn warn(outcome: &Outcome) {
    let label = quote(&outcome.entry.variant.label);
    if let Some((step, cause)) = outcome.divergence {
        console::note(format_args!("warning: step {step}: {label} diverged: {cause}"));
    }
    let lost = [(outcome.lost_bodies, "body", "bodies"), (outcome.lost_points, "point of matter", "points of matter")];
    for (count, one, many) in lost.into_iter().filter(|(count, ..)| *count > 0) {
        console::note(format_args!("warning: {label} lost {}", counted(count as u64, one, many)));
    }
}

fn to_json(outcome: &Outcome, comparison: &Comparison) -> Value {
    let Variant { label, settings } = &outcome.entry.variant;
    let best = Measure::ALL.into_iter().filter(|measure| comparison.is_best(outcome, *measure));
    let best: Vec<_> = best.map(Measure::name).collect();
    let mut object = json!({
        "solver": settings.solver.name(), "label": label, "settings": describe_changes(settings, &Settings::default()),
        "iterations": settings.effective_iterations(), "substeps": settings.effective_substeps(), "steps": comparison.steps,
        "diverged": outcome.divergence.is_some(), "diverged_at": outcome.divergence.map(|(step, _)| step),
        "lost_bodies": outcome.lost_bodies, "lost_points": outcome.lost_points, "fallen": outcome.fallen,
        "asleep_from": outcome.asleep_from, "best": best,
    });
    for measure in Measure::ALL {
        // JSON has no infinity, and widening an `f32` would print digits that mean nothing.
        let value = outcome.summary[measure].clamp(f32::MIN, f32::MAX).to_string();
        object[measure.name()] = value.parse().unwrap_or(Value::Null);
    }
    object
}
