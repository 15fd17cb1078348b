//! One run of one engine. Each has a process to itself, so that no run warms or fills memory for another.

use std::error::Error;
use std::io::{BufWriter, Write};
use std::time::{Duration, Instant};

use serde_derive::{Deserialize, Serialize};

use crate::scene::{Effort, Pose, Scene, Vector};

pub type Failure = Box<dyn Error>;

pub trait Engine {
    fn step(&mut self);

    /// In the scene's order.
    fn poses(&self) -> Vec<Pose>;

    fn awake_bodies(&self) -> usize;

    /// Of the scene's matter.
    fn points(&self) -> Vec<Vector> {
        Vec::new()
    }

    /// How much of the last step threads could share, if the engine tells.
    fn shared_time(&self) -> Option<Duration> {
        None
    }
}

/// What a worker reads from its standard input.
#[derive(Serialize, Deserialize)]
pub struct Job<S> {
    pub scene: S,
    pub threads: usize,
    pub effort: Effort,
}

/// What it writes to its standard output.
#[derive(Serialize, Deserialize)]
pub struct Outcome {
    pub step_ms: f64,
    /// The first step finds every pair and contact, and touches all the memory. The worst is that of the others.
    pub first_ms: f64,
    pub worst_ms: f64,
    /// The share of that time in which only one thread could work.
    pub serial_share: Option<f64>,
    /// The most that the process grew from before the world was built. Only Linux tells.
    pub megabytes: Option<f64>,
    pub awake_bodies: usize,
    pub poses: Vec<Pose>,
    /// The matter's points at the start, and then at each sample.
    pub samples: Vec<Vec<Vector>>,
}

/// A figure of `/proc/self/status`.
fn megabytes(key: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split_once(key)?.1.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}

pub fn serve(build: impl FnOnce(&Job<Scene>) -> Result<Box<dyn Engine>, Failure>) -> Result<(), Failure> {
    let job: Job<Scene> = serde_json::from_reader(std::io::stdin().lock())?;
    let (scene, resident) = (&job.scene, megabytes("VmRSS:"));
    let mut engine = build(&job)?;
    (0..scene.lead_in).for_each(|_| engine.step());

    let (mut total, mut shared, mut samples) = (Duration::ZERO, Some(Duration::ZERO), vec![engine.points()]);
    let [mut first, mut worst] = [Duration::ZERO; 2];
    for step in 1..=scene.steps {
        let start = Instant::now();
        engine.step();
        let time = start.elapsed();
        total += time;
        let slowest = if step == 1 { &mut first } else { &mut worst };
        *slowest = time.max(*slowest);
        shared = shared.zip(engine.shared_time()).map(|(sum, time)| sum + time);
        if step.is_multiple_of(scene.sample_interval) {
            samples.push(engine.points());
        }
    }
    let outcome = Outcome {
        step_ms: 1e3 * total.as_secs_f64() / f64::from(scene.steps),
        first_ms: 1e3 * first.as_secs_f64(),
        worst_ms: 1e3 * worst.as_secs_f64(),
        serial_share: shared.map(|shared| 1.0 - shared.div_duration_f64(total)),
        megabytes: megabytes("VmHWM:").zip(resident).map(|(peak, before)| peak - before),
        awake_bodies: engine.awake_bodies(),
        poses: engine.poses(),
        samples,
    };
    let mut output = BufWriter::new(std::io::stdout().lock());
    serde_json::to_writer(&mut output, &outcome)?;
    Ok(output.flush()?)
}
