//! The dam break of a million particles. Compute shaders need the whole program, so this drives `topple run`.

use std::process::{Command, Stdio};

use serde_derive::Deserialize;
use topple_bench::worker::Failure;

use crate::runner::FOLDER;

const SCENE: &str = "bench/scenes/million-particles.toml";
const STEPS: &str = "300";

#[derive(Deserialize)]
struct Report {
    step_ms: f64,
    liquid: Liquid,
}

#[derive(Deserialize)]
struct Liquid {
    particles: usize,
    on_gpu: bool,
    compression: f64,
}

/// Under `auto` the liquid goes to a GPU only if that is hardware, so a software adapter is never timed.
fn run(steps: &str) -> Result<Report, Failure> {
    let output = Command::new(env!("CARGO"))
        .args(["run", "--release", "--", "run", SCENE, "--set", "liquid_device=auto", "--json", "--steps", steps])
        .current_dir(format!("{FOLDER}/.."))
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err(format!("`topple run {SCENE}` failed").into());
    }
    on_hardware(&output.stdout)
}

fn on_hardware(json: &[u8]) -> Result<Report, Failure> {
    let report: Report = serde_json::from_slice(json)?;
    if !report.liquid.on_gpu {
        return Err("the liquid did not run on a hardware GPU, so there is no GPU time to report".into());
    }
    Ok(report)
}

pub fn measure() -> Result<String, Failure> {
    // One step shows whether there is a GPU, where all of them would take a processor minutes.
    run("1")?;
    let Report { step_ms, liquid: Liquid { particles, compression, .. } } = run(STEPS)?;
    let (rate, percent) = (1000.0 / step_ms, 100.0 * compression);
    Ok(format!("{particles} particles: {step_ms:.1} ms a step, {rate:.0} steps a second, {percent:.1}% compression"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_time_from_a_gpu_is_reported() {
        let report =
            |on_gpu| format!(r#"{{"step_ms":9,"liquid":{{"particles":8,"on_gpu":{on_gpu},"compression":0}}}}"#);
        assert_eq!([true, false].map(|on_gpu| on_hardware(report(on_gpu).as_bytes()).is_ok()), [true, false]);
    }
}
