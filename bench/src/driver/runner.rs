//! Builds the peers, and gives each engine its turn at a load.

use std::io::{BufWriter, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use topple_bench::scene::{Effort, Scene};
use topple_bench::worker::{Failure, Job, Outcome};

use crate::loads::{Load, Peer};
use crate::record::{Record, Timing};

pub const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const TOPPLE: Peer = Peer::at_defaults("Topple");

pub fn target_folder() -> PathBuf {
    Path::new(FOLDER).join("target")
}

pub struct Runner {
    peers: Option<PathBuf>,
}

/// The peers get every advantage: this processor's own instructions, and optimisation across crates.
fn build_peers() -> Result<PathBuf, Failure> {
    let folder = target_folder().join("native");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--locked", "--profile=peers", "--no-default-features", "--features=peers", "--example=peers"])
        .arg("--target-dir")
        .arg(&folder)
        .current_dir(FOLDER)
        .envs([("RUSTFLAGS", "-C target-cpu=native"), ("CFLAGS", "-O3 -DNDEBUG -march=native")])
        .status()?;
    if !status.success() {
        return Err("the peers did not build. They need a C compiler; --alone runs without them".into());
    }
    Ok(folder.join("peers/examples/peers").with_extension(std::env::consts::EXE_EXTENSION))
}

impl Runner {
    pub fn new(with_peers: bool) -> Result<Self, Failure> {
        Ok(Self { peers: with_peers.then(build_peers).transpose()? })
    }

    /// The engines and thread counts take turns, so that a slow spell of the machine falls on all of them.
    pub fn measure(
        &self,
        load: &Load,
        threads: &[NonZero<usize>],
        repeats: NonZero<usize>,
    ) -> Result<Vec<Record>, Failure> {
        let scene = (load.scene)();
        let peers = load.peers.iter().filter(|_| self.peers.is_some());
        let engines: Vec<_> = [&TOPPLE].into_iter().chain(peers).collect();
        let blank =
            |threads: &NonZero<usize>| Record { load: load.name.into(), threads: threads.get(), timings: Vec::new() };
        let mut records: Vec<_> = threads.iter().map(blank).collect();
        for _ in 0..repeats.get() {
            for record in &mut records {
                for (place, engine) in engines.iter().enumerate() {
                    let outcome = self
                        .run(engine.name, &scene, record.threads, engine.effort)
                        .map_err(|error| format!("{} failed on {}: {error}", engine.name, load.name))?;
                    eprintln!("{:16}{:8}{} x {:9.3} ms", load.name, engine.name, record.threads, outcome.step_ms);
                    let timing = || Timing::new(engine.name, load, &scene, &outcome);
                    match record.timings.get_mut(place) {
                        None => record.timings.push(timing()),
                        Some(best) if outcome.step_ms < best.step_ms => *best = timing(),
                        Some(_) => {}
                    }
                }
            }
        }
        Ok(records)
    }

    fn run(&self, engine: &str, scene: &Scene, threads: usize, effort: Effort) -> Result<Outcome, Failure> {
        let (program, argument) = match &self.peers {
            Some(peers) if engine != TOPPLE.name => (peers.clone(), engine),
            _ => (std::env::current_exe()?, "--worker"),
        };
        let mut child = Command::new(program).arg(argument).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut input = BufWriter::new(child.stdin.take().ok_or("it has no input")?);
        serde_json::to_writer(&mut input, &Job { scene, threads, effort })?;
        input.flush()?;
        drop(input);
        let output = child.wait_with_output()?;
        if !output.status.success() {
            return Err(output.status.to_string().into());
        }
        // JSON has no number for infinity or NaN.
        Ok(serde_json::from_slice(&output.stdout).map_err(|error| format!("its result is not finite ({error})"))?)
    }
}
