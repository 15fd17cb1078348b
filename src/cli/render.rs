//! `topple render`: draws a scene or a replay to a PNG or GIF file, with no window.

use std::ops::ControlFlow;
use std::path::PathBuf;

use glam::UVec2;
use pollster::block_on;
use serde_json::json;

use super::outputs::{self, unwritable};
use super::stepping::{cores, simulate};
use super::{Failure, Overrides, SceneArg, console, parse_choice, parse_steps, with_solvers};
use crate::app::{HeadlessRenderer, LiquidView, ViewState, png};
use crate::lab::{Measure, Run};
use crate::platform::output::write_atomically;
use crate::render::{Gif, Gpu, Quality};
use crate::scene::Variant;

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
    #[arg(long, value_name = "MEASURE", value_parser = parse_choice::<Measure>)]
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
    if args.solvers.len() > Variant::MAX {
        return Err(Failure::bad_input(format!("--solvers: a picture holds at most {}", Variant::MAX)));
    } else if !args.solvers.is_empty() {
        replay.scene.variants = with_solvers(replay.scene.settings, &args.solvers)?;
    }
    outputs::check(&args.scene.path, replay.scene.mesh_files(), &[("--out", &Some(args.out.clone()))])?;
    let gpu = Gpu::headless()?.shared();
    if args.size.max_element() > gpu.max_side() {
        return Err(Failure::bad_input(format!("--size: this adapter draws at most {} pixels a side", gpu.max_side())));
    }

    let mut run = Run::play(&replay, cores()).map_err(|error| Failure::unbuildable(&args.scene.path, &error))?;
    run.set_budget(0);
    run.set_measuring(run.lanes().len() > 1 || replay.commands() > 0);
    let steps = args.steps.unwrap_or(if is_gif && replay.steps() == 0 { CLIP_STEPS } else { replay.steps() });
    let mut renderer = HeadlessRenderer::new(gpu, args.quality);
    let bytes = if is_gif {
        render_gif(args, &mut run, steps, &mut renderer)?
    } else {
        simulate(&mut run, 0, steps, |_, _| Ok(ControlFlow::Continue(())))?;
        png(&block_on(renderer.render(&view_state(args, &run), args.size))?).map_err(Failure::other)?
    };
    write_atomically(&args.out, &bytes).map_err(|error| unwritable(&args.out, error))?;
    if args.json {
        let cost = renderer.cost(&view_state(args, &run), args.size)?;
        let prepare_ms = 1000.0 * cost.time.as_secs_f64();
        console::print(json!({ "bodies": cost.bodies, "draw_calls": cost.draw_calls, "prepare_ms": prepare_ms }))?;
    }
    Ok(())
}

fn view_state(args: &Args, run: &Run) -> ViewState {
    let mut view_state = ViewState::of(run, args.size.x as f32 / args.size.y as f32, args.ghosts);
    view_state.measure = args.plot.unwrap_or(view_state.measure);
    view_state.overlays.liquid = args.liquid;
    view_state
}

/// Keeps the camera that suits the first step.
fn render_gif(args: &Args, run: &mut Run, steps: u64, renderer: &mut HeadlessRenderer) -> Result<Vec<u8>, Failure> {
    let mut gif = Gif::new(args.size.x as u16, args.size.y as u16).map_err(Failure::other)?;
    let mut view_state = view_state(args, run);
    let interval = f64::from(args.fps).recip();
    // A frame is written once the next one is taken, and so its length known.
    let mut last = (block_on(renderer.render(&view_state, args.size))?, run.time());
    simulate(run, 0, steps, |step, run| {
        if run.time() - last.1 > interval - 1e-6 || step == steps {
            view_state.follow(run);
            let (image, time) =
                std::mem::replace(&mut last, (block_on(renderer.render(&view_state, args.size))?, run.time()));
            gif.push(&image, run.time() - time).map_err(Failure::other)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    gif.push(&last.0, interval).and_then(|()| gif.finish()).map_err(Failure::other)
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| format!("write it as WIDTHxHEIGHT, such as 1280x720, with each side from 1 to {MAX_SIDE}"))
}
