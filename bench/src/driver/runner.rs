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
const C_FLAGS: &str = "-O3 -DNDEBUG -march=native";
/// A peer that is tuned gets up to this many doublings of its substeps.
const MAX_DOUBLINGS: u8 = 5;
const TOPPLE: Peer = Peer::at_defaults("Topple");

pub fn target_folder() -> PathBuf {
    Path::new(FOLDER).join("target")
}

pub struct Runner {
    peers: Option<PathBuf>,
}

fn fetch_jolt() -> Result<PathBuf, Failure> {
    let mut command = Command::new(env!("CARGO"));
    command.args(["metadata", "--locked", "--format-version=1"]).current_dir(Path::new(FOLDER).join("jolt"));
    let output = command.stderr(Stdio::inherit()).output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let package = metadata["packages"].as_array().into_iter().flatten().find(|it| it["name"] == "joltc-sys");
    let manifest = package.and_then(|it| it["manifest_path"].as_str()).ok_or("Jolt's source could not be fetched")?;
    Ok(Path::new(manifest).with_file_name("JoltC/JoltPhysics"))
}

/// The peers get every advantage: this processor's own instructions, and optimisation across crates.
fn build_peers() -> Result<PathBuf, Failure> {
    let folder = target_folder().join("native");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--locked", "--profile=peers", "--no-default-features", "--features=peers", "--example=peers"])
        .arg("--target-dir")
        .arg(&folder)
        .current_dir(FOLDER)
        .envs([("RUSTFLAGS", "-C target-cpu=native"), ("CFLAGS", C_FLAGS), ("CXXFLAGS", C_FLAGS)])
        .env("JOLT_SOURCE", fetch_jolt()?)
        .status()?;
    if !status.success() {
        return Err("the peers did not build. They need C and C++ compilers; --alone runs without them".into());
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
        let blank = |threads: &NonZero<usize>| Record {
            load: load.name.into(),
            threads: threads.get(),
            timings: Vec::new(),
            tuned: Vec::new(),
        };
        let mut records: Vec<_> = threads.iter().map(blank).collect();
        for _ in 0..repeats.get() {
            for record in &mut records {
                for (place, engine) in engines.iter().enumerate() {
                    let timing = self.time(engine, (load, &scene), record.threads)?;
                    match record.timings.get_mut(place) {
                        None => record.timings.push(timing),
                        Some(best) if timing.step_ms < best.step_ms => *best = timing,
                        Some(_) => {}
                    }
                }
            }
        }
        if let Some(record) = records.first_mut().filter(|_| load.group == "accuracy") {
            for (place, peer) in engines.iter().enumerate().skip(1) {
                let mut error = record.timings[place].error();
                for doublings in 1..=MAX_DOUBLINGS {
                    if error > record.error_to_match() {
                        let tuned = Peer { name: peer.name, effort: Effort { doublings, ..peer.effort } };
                        let timing = self.time(&tuned, (load, &scene), record.threads)?;
                        error = record.tuned.push_mut(timing).error();
                    }
                }
            }
        }
        Ok(records)
    }

    fn time(&self, engine: &Peer, (load, scene): (&Load, &Scene), threads: usize) -> Result<Timing, Failure> {
        let outcome = self
            .run(engine.name, scene, threads, engine.effort)
            .map_err(|error| format!("{} failed on {}: {error}", engine.name, load.name))?;
        eprintln!("{:16}{:8}{threads} x {:9.3} ms", load.name, engine.name, outcome.step_ms);
        Ok(Timing::new(engine.name, load, scene, &outcome))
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
