//! The figures of finished runs. The latest are kept on disk, so that a long benchmark can be taken in parts.

use std::path::PathBuf;

use serde_derive::{Deserialize, Serialize};
use topple_bench::scene::Scene;
use topple_bench::worker::{Failure, Outcome};

use crate::checks::Check;
use crate::loads::{LOADS, Load};
use crate::runner::target_folder;

/// A peer has matched Topple once its error is this many millimetres, even if Topple's is less.
const LEAST_ERROR: f32 = 1.0;

/// One engine's best run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Timing {
    pub engine: String,
    pub step_ms: f64,
    pub first_ms: f64,
    pub worst_ms: f64,
    pub serial_share: Option<f64>,
    pub megabytes: Option<f64>,
    /// One for each of the load's checks.
    pub figures: Vec<f32>,
}

impl Timing {
    pub fn new(engine: &str, load: &Load, scene: &Scene, outcome: &Outcome) -> Self {
        let Outcome { step_ms, first_ms, worst_ms, serial_share, megabytes, .. } = *outcome;
        let figures = load.checks.iter().map(|check| (check.measure)(scene, outcome)).collect();
        Self { engine: engine.into(), step_ms, first_ms, worst_ms, serial_share, megabytes, figures }
    }

    /// On a load of accuracy, in millimetres.
    pub fn error(&self) -> f32 {
        self.figures[0]
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub load: String,
    pub threads: usize,
    /// Topple's comes first.
    pub timings: Vec<Timing>,
    /// Each peer's runs with more and more substeps, until one matched Topple's error.
    pub tuned: Vec<Timing>,
}

impl Record {
    pub fn topple(&self) -> &Timing {
        &self.timings[0]
    }

    /// How many times as fast Topple is as the fastest peer.
    pub fn lead(&self) -> Option<f64> {
        self.timings[1..].iter().map(|peer| peer.step_ms / self.topple().step_ms).reduce(f64::min)
    }

    pub fn error_to_match(&self) -> f32 {
        self.topple().error().max(LEAST_ERROR)
    }

    /// An engine's run at its defaults, and then those that were tuned.
    pub fn ladder<'a>(&'a self, engine: &'a str) -> impl Iterator<Item = &'a Timing> {
        self.timings.iter().chain(&self.tuned).filter(move |timing| timing.engine == engine)
    }

    /// Whether Topple passes the load's check at this place. A bar follows the kinder peer, so a third would only lower it.
    pub fn passes(&self, (place, check): (usize, &Check)) -> bool {
        let figures: Vec<_> = self.timings.iter().take(3).map(|timing| timing.figures[place]).collect();
        check.bar.admits(figures[0], &figures[1..])
    }

    pub fn is_sound(&self, load: &Load) -> bool {
        load.checks.iter().enumerate().all(|check| self.passes(check))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Records(Vec<Record>);

fn path() -> PathBuf {
    target_folder().join("latest.json")
}

impl Records {
    pub fn recall() -> Self {
        std::fs::read(path()).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn keep(&self) -> Result<(), Failure> {
        std::fs::create_dir_all(target_folder())?;
        Ok(std::fs::write(path(), serde_json::to_vec(self)?)?)
    }

    pub fn put(&mut self, record: Record) {
        self.0.retain(|old| (&old.load, old.threads) != (&record.load, record.threads));
        self.0.push(record);
        self.0.sort_by_key(|record| record.threads);
    }

    /// In the order of the loads, and then of the threads. Any from before a load's checks changed are left out.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Load, &Record)> {
        let pairs = LOADS.iter().flat_map(|load| self.0.iter().map(move |record| (load, record)));
        pairs.filter(|(load, record)| record.load == load.name && record.topple().figures.len() == load.checks.len())
    }

    pub fn find(&self, load: &str, threads: usize) -> Option<&Record> {
        self.0.iter().find(|record| record.load == load && record.threads == threads)
    }

    pub fn all_sound(&self) -> bool {
        self.iter().all(|(load, record)| record.is_sound(load))
    }
}
