//! `topple render`: draws a scene or a replay to a PNG or GIF file, with no window.

use std::ops::ControlFlow;
use std::path::PathBuf;

use glam::UVec2;

use super::outputs::{self, Output};
use super::stepping::{parse_steps, simulate};
use super::tables::unwritable;
use super::{Failure, Overrides, SceneArg, console};
use crate::app::{LiquidView, Sight, Studio, png};
use crate::lab::{Measure, Replay, Run};
use crate::physics::Choice;
use crate::render::{Gif, Gpu, Quality};
use crate::scene::output::write_atomically;
use crate::scene::{Variant, set_key};

/// How long a GIF of a scene is, in steps.
const CLIP_STEPS: u64 = 300;
/// Every adapter can draw this large, and the picture's buffers stay within a few gigabytes.
const MAX_SIDE: u32 = 8192;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    scene: SceneArg,
    /// The file to write: a .png of the last step, or a .gif of the whole run
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many steps to simulate [default: all of a replay; of a scene, 0 for a .png and 300 for a .gif]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = parse_steps)]
    steps: Option<u64>,
    /// Draw up to four solvers side by side, in place of the scene's own variants
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    solvers: Vec<String>,
    /// Draw variants in one view, as tinted ghosts
    #[arg(long)]
    ghosts: bool,
    /// The measure that variants' labels and plot show [default: the lesson's, or jitter]
    #[arg(long, value_name = "MEASURE", value_parser = measure)]
    plot: Option<Measure>,
    /// A GIF's frames for each simulated second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: u8,
    /// The picture's width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// How much work the picture gets
    #[arg(long, default_value = "full", ignore_case = true)]
    quality: Quality,
    /// How liquid is drawn
    #[arg(long, value_name = "VIEW", default_value = "surface", ignore_case = true)]
    liquid: LiquidView,
    /// Also time the preparing of the last frame, and print that and its draw calls as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, overrides: &Overrides) -> Result<(), Failure> {
    let ends_in = |wanted: &str| args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    let is_gif = ends_in("gif");
    if !is_gif && !ends_in("png") {
        return Err(Failure::bad_input(format!("--out {}: the name must end in .png or .gif", args.out.display())));
    }
    let mut replay = overrides.open(&args.scene.path)?;
    split(&mut replay, &args.solvers)?;
    outputs::check(&args.scene.path, replay.scene.mesh_files(), [Output::new("--out", &args.out)])?;
    let gpu = Gpu::headless()?.shared();
    if args.size.max_element() > gpu.max_side() {
        return Err(Failure::bad_input(format!("--size: this adapter draws at most {} pixels a side", gpu.max_side())));
    }

    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let mut run = Run::play(&replay, threads).map_err(|error| Failure::unbuildable(&args.scene.path, &error))?;
    run.set_budget(0);
    run.set_measuring(run.lanes().len() > 1 || replay.commands() > 0);
    let steps = args.steps.unwrap_or(if is_gif && replay.steps() == 0 { CLIP_STEPS } else { replay.steps() });
    let mut studio = Studio::new(gpu, args.quality);
    let bytes = if is_gif {
        film(args, &mut run, steps, &mut studio)?
    } else {
        simulate(&mut run, 0, steps, |_, _| Ok(ControlFlow::Continue(())))?;
        png(&studio.shoot(&sight(args, &run), args.size)?).map_err(Failure::other)?
    };
    write_atomically(&args.out, &bytes).map_err(|error| unwritable(&args.out, error))?;
    if args.json {
        let cost = studio.cost(&sight(args, &run), args.size)?;
        let prepare_ms = 1000.0 * cost.time.as_secs_f64();
        console::print(
            serde_json::json!({ "bodies": cost.bodies, "draw_calls": cost.draw_calls, "prepare_ms": prepare_ms }),
        )?;
    }
    Ok(())
}

fn split(replay: &mut Replay, solvers: &[String]) -> Result<(), Failure> {
    let refuse = |cause: &str| Failure::bad_input(format!("--solvers: {cause}"));
    if solvers.is_empty() {
        return Ok(());
    } else if solvers.len() > Variant::MAX {
        return Err(refuse(&format!("a picture holds at most {}", Variant::MAX)));
    }
    let base = replay.scene.settings;
    let variant = |name: &String| {
        let mut settings = base;
        set_key(&mut settings, "solver", name).map_err(|error| refuse(error.cause()))?;
        Ok(Variant::against(&base, settings))
    };
    replay.scene.variants = solvers.iter().map(variant).collect::<Result<_, Failure>>()?;
    Ok(())
}

fn sight(args: &Args, run: &Run) -> Sight {
    let mut sight = Sight::of(run, args.size.x as f32 / args.size.y as f32, args.ghosts);
    sight.measure = args.plot.unwrap_or(sight.measure);
    sight.view_liquid(args.liquid);
    sight
}

/// From the first step to the last, with the camera that suits the first.
fn film(args: &Args, run: &mut Run, steps: u64, studio: &mut Studio) -> Result<Vec<u8>, Failure> {
    let mut gif = Gif::new(args.size.x as u16, args.size.y as u16).map_err(Failure::other)?;
    let (mut sight, interval) = (sight(args, run), f64::from(args.fps).recip());
    // A frame is written once the next one is taken, and so its length known.
    let mut last = (studio.shoot(&sight, args.size)?, run.time());
    simulate(run, 0, steps, |step, run| {
        if run.time() - last.1 > interval - 1e-6 || step == steps {
            sight.follow(run);
            let (image, time) = std::mem::replace(&mut last, (studio.shoot(&sight, args.size)?, run.time()));
            gif.push(&image, run.time() - time).map_err(Failure::other)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    gif.push(&last.0, interval).and_then(|()| gif.finish()).map_err(Failure::other)
}

fn measure(name: &str) -> Result<Measure, String> {
    let names = || Measure::NAMED.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
    Measure::from_name(name.trim()).ok_or_else(|| format!("it must be one of {}", names()))
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("write it as WIDTHxHEIGHT, such as 1280x720, with each side from 1 to {MAX_SIDE}"))
}
