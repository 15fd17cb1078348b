//! `topple run`: simulates with no window.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::console::{self, counted};
use super::outputs::{self, Output};
use super::tables::Tables;
use super::{Failure, Overrides, SceneArg};
use crate::lab::{Command, Replay, Run};
use crate::physics::Choice;
use crate::scene::{Key, Stage};

pub(super) const MAX_THREADS: u16 = 256;
/// A scene with no floor can lose thousands of bodies. Past this many notices, they are only counted.
const MAX_NOTICES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    scene: SceneArg,
    /// How many steps to take; required, except for a replay [default: all of it]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = steps)]
    steps: Option<u64>,
    /// How many threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,
    /// Write the pose and velocity of each body that is not static, as CSV
    #[arg(long, value_name = "FILE")]
    poses: Option<PathBuf>,
    /// Write the points of cloth, soft bodies, balloons, particles and liquid, as CSV
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Write rows at every K-th step, as well as at step 0 and the last
    #[arg(long, value_name = "K")]
    every: Option<NonZero<u64>>,
    /// Write the final state as a scene file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write the run as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Which variant to report, if the scene or the replay has several
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    variant: u8,
    /// Hold these keys for the whole run, to drive the motors bound to them
    #[arg(long, value_name = "KEY,…", value_delimiter = ',', value_parser = key)]
    hold: Vec<Key>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn steps(text: &str) -> Result<u64, &'static str> {
    text.parse().map_err(|_| "it must be a whole number, 0 or more")
}

fn key(name: &str) -> Result<Key, String> {
    let names = || Key::NAMED.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    Key::from_name(name.trim()).ok_or_else(|| format!("it must be one of {}", names()))
}

#[derive(Default)]
pub(super) struct Totals {
    steps: u64,
    stepping: Duration,
    lost: usize,
    broken: usize,
    /// Of liquid, in the worst step.
    compression: f32,
    departure: Option<u64>,
}

/// What can be simulated: a bare stage, or a run with its commands and variants.
pub(super) trait Subject {
    fn step(&mut self) -> Vec<String>;
    fn stage(&self) -> &Stage;
}

impl Subject for Stage {
    fn step(&mut self) -> Vec<String> {
        self.step()
    }

    fn stage(&self) -> &Stage {
        self
    }
}

impl Subject for Run {
    fn step(&mut self) -> Vec<String> {
        self.step()
    }

    fn stage(&self) -> &Stage {
        self.stage()
    }
}

/// A run, and the variant to report. Before a split, that is the last that there is.
impl Subject for (Run, usize) {
    fn step(&mut self) -> Vec<String> {
        self.0.step()
    }

    fn stage(&self) -> &Stage {
        let lanes = self.0.lanes();
        lanes[self.1.min(lanes.len() - 1)].stage()
    }
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS.into())
}

/// A run that keeps no measures and no keyframes.
pub(super) fn unwatched(replay: &Replay, path: &Path, threads: usize) -> Result<Run, Failure> {
    let mut run = Run::play(replay, threads).map_err(|error| Failure::unbuildable(path, &error))?;
    run.set_measuring(false);
    run.set_budget(0);
    Ok(run)
}

pub(super) fn run(args: &Args, overrides: &Overrides) -> Result<(), Failure> {
    let (path, replay) = (&args.scene.path, overrides.open(&args.scene.path)?);
    let (scene, is_replay) = (&replay.scene, Replay::is_replay(path));
    let steps = args.steps.or(is_replay.then(|| replay.steps()));
    let steps = steps.ok_or_else(|| Failure::bad_input("--steps N is required, except for a replay"))?;
    let (variant, variants) = (usize::from(args.variant), replay.most_variants());
    if variant > variants {
        let count = counted(variants as u64, "variant", "variants");
        return Err(Failure::bad_input(format!("--variant {variant}: {} has {count}", path.display())));
    }
    if is_replay && !args.hold.is_empty() {
        return Err(Failure::bad_input("--hold cannot be used with a replay, which holds its own keys"));
    }
    let save = if is_replay { Output::streamed } else { Output::scene };
    let wanted = [
        args.poses.as_deref().map(|path| Output::streamed("--poses", path)),
        args.points.as_deref().map(|path| Output::streamed("--points", path)),
        args.record.as_deref().map(|path| Output::streamed("--record", path)),
        args.save.as_deref().map(|path| save("--save", path)),
    ];
    outputs::check(path, scene.mesh_files(), wanted.into_iter().flatten())?;

    let (threads, keys) = (args.threads.map_or_else(cores, usize::from), args.hold.iter().copied().collect());
    if !is_replay && args.record.is_none() && scene.variants.is_empty() {
        let mut stage = scene.build().map_err(|error| Failure::unbuildable(path, &error))?;
        stage.world.set_threads(threads);
        stage.set_held_keys(keys);
        let totals = report(args, &mut stage, steps)?;
        return console::print(summary(args, &stage, threads, &totals));
    }
    let mut subject = (unwatched(&replay, path, threads)?, variant - 1);
    if !args.hold.is_empty() {
        subject.0.apply(Command::HoldKeys(keys)).map_err(Failure::other)?;
    }
    let totals = report(args, &mut subject, steps)?;
    if let Some(path) = &args.record {
        subject.0.replay().save(path).map_err(Failure::other)?;
    }
    console::print(summary(args, subject.stage(), threads, &Totals { departure: subject.0.departure(), ..totals }))
}

/// Simulates, and writes the tables and the final state.
fn report<S: Subject>(args: &Args, subject: &mut S, steps: u64) -> Result<Totals, Failure> {
    for key in args.hold.iter().filter(|key| !subject.stage().bound_keys().contains(**key)) {
        console::note(format_args!("warning: --hold {}: no motor is bound to this key", key.name()));
    }
    let mut tables = Tables::create(args.poses.as_deref(), args.points.as_deref())?;
    tables.record(0, subject.stage())?;
    let is_recorded = |step| step == steps || args.every.is_some_and(|every| step % every == 0);
    let record = |step, subject: &S| if is_recorded(step) { tables.record(step, subject.stage()) } else { Ok(()) };
    let totals = simulate(subject, steps, record)?;
    tables.finish()?;
    if let Some(path) = &args.save {
        subject.stage().to_scene().save(path).map_err(Failure::other)?;
    }
    Ok(totals)
}

/// Takes `steps` steps with a progress bar, and warns of lost bodies and broken joints.
pub(super) fn simulate<S: Subject>(
    subject: &mut S,
    steps: u64,
    mut after_step: impl FnMut(u64, &S) -> Result<(), Failure>,
) -> Result<Totals, Failure> {
    let progress = console::progress_bar(steps);
    let (mut totals, mut shown) = (Totals { steps, ..Totals::default() }, 0);
    for step in 1..=steps {
        let start = Instant::now();
        let notices = subject.step();
        totals.stepping += start.elapsed();
        for notice in notices.iter().take(MAX_NOTICES - shown) {
            shown += 1;
            progress.suspend(|| console::note(format_args!("warning: step {step}: {notice}")));
        }
        totals.lost += subject.stage().world.lost_bodies().len();
        totals.broken += subject.stage().world.broken_joints().len();
        totals.compression = totals.compression.max(subject.stage().world.liquid_stats().compression);
        after_step(step, subject)?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    for (count, fate) in [(totals.lost, "bodies were taken out"), (totals.broken, "joints broke")] {
        if count > 0 && totals.lost + totals.broken > MAX_NOTICES {
            console::note(format_args!("warning: {count} {fate} in all"));
        }
    }
    Ok(totals)
}

fn summary(args: &Args, stage: &Stage, threads: usize, totals: &Totals) -> String {
    let (settings, stats) = (stage.world.settings(), stage.world.stats());
    let seconds = totals.steps as f64 / settings.rate;
    let step_ms = 1e3 * totals.stepping.as_secs_f64() / totals.steps.max(1) as f64;
    let solver = settings.solver.name();
    let points: usize = stage.world.all_matter().map(|matter| matter.point_count()).sum();
    let liquid = Some(stage.world.liquid_stats()).filter(|liquid| liquid.particles > 0);
    if args.json {
        let liquid = liquid.map(|liquid| serde_json::json!({"particles": liquid.particles, "on_gpu": liquid.on_gpu, "compression": totals.compression}));
        let object = serde_json::json!({
            "steps": totals.steps, "step_ms": step_ms, "seconds": seconds, "solver": solver, "threads": threads,
            "bodies": stats.bodies, "awake_bodies": stats.awake_bodies, "contacts": stats.contacts,
            "lost_bodies": totals.lost, "joints": stage.world.joints().count(), "broken_joints": totals.broken,
            "points": points, "liquid": liquid, "departed_at": totals.departure,
        });
        return object.to_string();
    }
    let device = if liquid.is_some_and(|liquid| liquid.on_gpu) { ", with the liquid on the GPU" } else { "" };
    let matter = (points > 0).then(|| format!("; {} of matter{device}", counted(points as u64, "point", "points")));
    let departure = totals.departure.map(|step| format!("\ndeparted from the recording at step {step}"));
    format!(
        "{} ({seconds:.2} s) at {step_ms:.3} ms a step, with solver {solver} on {}\n{}, {} awake, {} lost; {}{}{}",
        counted(totals.steps, "step", "steps"),
        counted(threads as u64, "thread", "threads"),
        counted(stats.bodies as u64, "body", "bodies"),
        stats.awake_bodies,
        totals.lost,
        counted(stats.contacts as u64, "contact", "contacts"),
        matter.unwrap_or_default(),
        departure.unwrap_or_default(),
    )
}
