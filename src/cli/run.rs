//! `topple run`: simulates with no window.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::console::{self, counted};
use super::outputs::{self, Tables};
use super::stepping::{MAX_THREADS, Steppable, bare_run, cores, simulate};
use super::{Failure, Overrides, SceneArg, parse_choice, parse_steps};
use crate::lab::{Command, Lane, Replay};
use crate::physics::Choice;
use crate::platform::interrupt::Interrupt;
use crate::scene::fingerprint::{Fingerprint, is_same_file, numbered};
use crate::scene::{Key, Scene};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    scene: SceneArg,
    /// How many steps to take; required, except for a replay [default: all of it]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_steps)]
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
    /// Write what the scene's probes read, as CSV
    #[arg(long, value_name = "FILE")]
    probes: Option<PathBuf>,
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
    #[arg(long, value_name = "KEY,…", value_delimiter = ',', value_parser = parse_choice::<Key>)]
    hold: Vec<Key>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
}

/// How a run went.
struct Progress {
    steps: u64,
    /// The time that was simulated, and the time that the steps took.
    seconds: f64,
    stepping: Duration,
    departure: Option<u64>,
}

pub(super) fn run(args: &Args, overrides: &Overrides) -> Result<(), Failure> {
    let path = &args.scene.path;
    // Taken first, so that a change while the file is being read is noticed.
    let opened = args.save.as_ref().filter(|save| is_same_file(save, path)).and_then(|_| Fingerprint::of(path));
    let replay = overrides.open(path)?;
    let scene = &replay.scene;
    let is_replay = Replay::is_replay(path);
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
    if args.probes.is_some() && scene.instruments.probes.is_empty() {
        console::note(format_args!("warning: --probes: {} has no [[probe]]", path.display()));
    }
    let wanted = [
        ("--poses", &args.poses),
        ("--points", &args.points),
        ("--probes", &args.probes),
        ("--record", &args.record),
        ("--save", &args.save),
    ];
    outputs::check(path, scene.mesh_files(), &wanted)?;

    let threads = args.threads.map_or_else(cores, usize::from);
    let keys = args.hold.iter().copied().collect();
    let interrupt = Interrupt::catch(|| ());
    let start: Vec<_> = match (&args.save, scene.camera) {
        (Some(_), Some(_)) => scene.positions().map(|(name, position)| (name.to_owned(), position)).collect(),
        _ => Vec::new(),
    };
    let save = |path: &Path, mut state: Scene| {
        state.keep_in_view(start.iter().map(|(name, position)| (&**name, *position)));
        save_state(&state, path, opened)
    };
    // Each output is tried, so that one that fails does not cost the others.
    let (summary, outcomes) = if !is_replay && args.record.is_none() && scene.variants.is_empty() {
        let mut stage = scene.build().map_err(|error| Failure::unbuildable(path, &error))?;
        let lesson = scene.lesson.clone();
        drop(replay);
        stage.world.set_threads(threads);
        stage.set_held_keys(keys);
        let mut lane = Lane::new(String::new(), stage);
        let (tables, steps, stepping) = tabulate(args, &mut lane, steps, &interrupt)?;
        let seconds = steps as f64 / lane.stage().world.settings().rate;
        let summary = summary(args, &lane, threads, &Progress { steps, seconds, stepping, departure: None });
        let state = args.save.as_deref().map(|path| (path, Scene { lesson, ..lane.stage().to_scene() }));
        drop(lane);
        (summary, [Some(tables.finish()), state.map(|(path, state)| save(path, state)), None])
    } else {
        let mut run = bare_run(&replay, path, threads)?;
        drop(replay);
        if !args.hold.is_empty() {
            run.apply(Command::HoldKeys(keys)).map_err(Failure::other)?;
        }
        let (tables, steps, stepping) = tabulate(args, &mut run, steps, &interrupt)?;
        let progress = Progress { steps, seconds: run.time(), stepping, departure: run.departure() };
        let record = |path| {
            let mut replay = run.replay();
            replay.truncate(steps);
            replay.save(path).map_err(Failure::other)
        };
        let finished = tables.finish();
        let saved = args.save.as_deref().map(|path| save(path, run.to_scene(variant - 1)));
        let outcomes = [Some(finished), saved, args.record.as_deref().map(record)];
        (summary(args, run.lane(variant - 1), threads, &progress), outcomes)
    };
    outcomes.into_iter().flatten().collect::<Result<(), _>>()?;
    console::print(summary)?;
    interrupt.pass_on();
    Ok(())
}

/// Simulates, and fills the tables. Returns them, the steps taken and the time that those took.
fn tabulate<'a, S: Steppable>(
    args: &'a Args,
    subject: &mut S,
    steps: u64,
    interrupt: &Interrupt,
) -> Result<(Tables<'a>, u64, Duration), Failure> {
    let variant = usize::from(args.variant) - 1;
    let stage = subject.lane(variant).stage();
    for key in args.hold.iter().filter(|key| !stage.bound_keys().contains(**key)) {
        console::note(format_args!("warning: --hold {}: no motor is bound to this key", key.name()));
    }
    let mut tables = Tables::create([&args.poses, &args.points, &args.probes].map(Option::as_deref), stage)?;
    tables.record(0, stage)?;
    let (taken, stepping) = simulate(subject, variant, steps, |step, subject| {
        let is_unwanted = tables.are_unread() && args.save.is_none() && args.record.is_none();
        let is_last = step == steps || interrupt.has_come() || is_unwanted;
        if is_last || args.every.is_some_and(|every| step % every == 0) {
            tables.record(step, subject.lane(variant).stage())?;
        }
        Ok(if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    if taken < steps && interrupt.has_come() {
        console::note(format_args!("warning: interrupted: the outputs end at step {taken} of {steps}"));
    }
    Ok((tables, taken, stepping))
}

/// `opened` is the fingerprint of the file at `path` as it was read, if it is the scene's own.
fn save_state(state: &Scene, path: &Path, opened: Option<Fingerprint>) -> Result<(), Failure> {
    let has_changed = || opened.is_some() && Fingerprint::is_news(path, &[opened]);
    if state.save_unless(path, &has_changed).map_err(Failure::other)? {
        return Ok(());
    }
    let other = numbered(path);
    state.save(&other).map_err(Failure::other)?;
    let (path, other) = (path.display(), other.display());
    Err(Failure::other(format!("{path} was changed during the run, so it is left as it is; the state is in {other}")))
}

fn summary(args: &Args, lane: &Lane, threads: usize, progress: &Progress) -> String {
    let stage = lane.stage();
    let totals = lane.totals;
    let settings = stage.world.settings();
    let stats = stage.world.stats();
    let seconds = progress.seconds;
    let step_ms = 1e3 * progress.stepping.as_secs_f64() / progress.steps.max(1) as f64;
    let solver = settings.solver.name();
    let points: usize = stage.world.all_matter().map(|matter| matter.point_count()).sum();
    let liquid = Some(stage.world.liquid_stats()).filter(|liquid| liquid.particles > 0);
    if args.json {
        let liquid = liquid.map(|liquid| serde_json::json!({"particles": liquid.particles, "on_gpu": liquid.on_gpu, "compression": totals.compression}));
        let object = serde_json::json!({
            "steps": progress.steps, "step_ms": step_ms, "seconds": seconds, "solver": solver, "threads": threads,
            "bodies": stats.bodies, "awake_bodies": stats.awake_bodies, "contacts": stats.contacts,
            "lost_bodies": totals.lost_bodies, "joints": stage.world.joints().count(),
            "broken_joints": totals.broken_joints, "points": points, "lost_points": totals.lost_points,
            "liquid": liquid, "departed_at": progress.departure,
        });
        return object.to_string();
    }
    let device = if liquid.is_some_and(|liquid| liquid.on_gpu) { ", with the liquid on the GPU" } else { "" };
    let matter = (points > 0).then(|| format!("; {} of matter{device}", counted(points as u64, "point", "points")));
    let departure = progress.departure.map(|step| format!("\ndeparted from the recording at step {step}"));
    format!(
        "{} ({seconds:.2} s) at {step_ms:.3} ms a step, with solver {solver} on {}\n{}, {} awake, {} lost; {}{}{}",
        counted(progress.steps, "step", "steps"),
        counted(threads as u64, "thread", "threads"),
        counted(stats.bodies as u64, "body", "bodies"),
        stats.awake_bodies,
        totals.lost_bodies,
        counted(stats.contacts as u64, "contact", "contacts"),
        matter.unwrap_or_default(),
        departure.unwrap_or_default(),
    )
}
