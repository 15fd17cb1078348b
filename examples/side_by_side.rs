//! The lab: runs one tower under three solvers, rewinds it, and reads their measures.
//!
//! `cargo run --no-default-features --example side_by_side`

use std::error::Error;
use std::path::Path;

use topple::lab::{Command, Measure, Run};
use topple::physics::Solver;
use topple::scene::{Scene, Variant};

fn main() -> Result<(), Box<dyn Error>> {
    let mut scene = Scene::load(Path::new("tower"))?;
    scene.set("sleep", "false")?;
    let variants = [Solver::Auto, Solver::Impulse, Solver::Verlet].map(|solver| {
        let mut settings = scene.settings;
        settings.solver = solver;
        Variant::against(&scene.settings, settings)
    });

    let mut run = Run::new(&scene, 1)?;
    run.apply(Command::Split { from: 0, variants: variants.to_vec() })?;
    for _ in 0..300 {
        run.step();
    }
    for step in [300, 60] {
        run.seek(step);
        for lane in run.lanes() {
            let [jitter, depth] =
                [Measure::Jitter, Measure::Penetration].map(|each| each.format(lane.measures()[each]));
            println!("step {step:3}  {:8} jitter {jitter:10}  penetration {depth}", lane.label());
        }
    }
    Ok(())
}
