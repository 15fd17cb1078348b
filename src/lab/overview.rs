//! Every variant of a run at one moment, with its ghost and its recent measures.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::debug_data::DebugState;
use super::snapshot::Playback;
use super::{DebugRequest, Lane, Readings, Record, Run, Snapshot};
use crate::physics::{BodyId, Pose};

/// Plots span this many simulated seconds, with at most about this many records.
const PLOT_SPAN: f64 = 10.0;
const MOST_RECORDS: usize = 600;

pub(crate) struct Overview {
    /// One for each variant.
    pub lanes: Vec<Arc<Snapshot>>,
    /// The variants of the run from before the last branch.
    pub ghosts: Vec<Snapshot>,
    pub playback: Playback,
    /// The times that plots show, and the run's and the ghost's measures in them.
    pub span: RangeInclusive<f64>,
    pub records: Vec<Record>,
    pub ghost_records: Vec<Record>,
    pub readings: Readings,
    pub earlier_readings: Readings,
}

impl Overview {
    /// Captures a run that no thread is playing.
    pub fn still(run: &Run) -> Self {
        Observer::default().capture(run, Playback::default(), false)
    }

    /// Takes steps, while `goes_on`, and captures what they leave with its overlays.
    pub async fn after(run: &mut Run, steps: u32, request: DebugRequest, goes_on: impl AsyncFn() -> bool) -> Self {
        let mut observer = Observer { request, ..Observer::default() };
        run.set_studied(request.studied);
        for _ in 0..steps {
            if !goes_on().await {
                break;
            }
            run.step();
            observer.after_step(run);
        }
        observer.capture(run, Playback::default(), false)
    }

    pub fn is_split(&self) -> bool {
        self.lanes.len() > 1
    }

    /// What a variant would have been, had the run not branched.
    pub fn ghost_of(&self, variant: usize) -> Option<&Snapshot> {
        self.ghosts.get(if self.ghosts.len() == 1 { 0 } else { variant })
    }
}

/// What is kept between overviews.
#[derive(Default)]
pub(super) struct Observer {
    pub request: DebugRequest,
    /// The poses before the last batch of steps: each variant's, and then each ghost's.
    earlier: Vec<Vec<(BodyId, Pose)>>,
    /// The time at which they were.
    earlier_time: f64,
    debug_states: [DebugState; crate::scene::Variant::MAX],
}

impl Observer {
    /// Call after a jump in time, across which nothing is interpolated.
    pub fn jump(&mut self) {
        self.earlier.clear();
    }

    /// Call when another run starts.
    pub fn forget(&mut self) {
        *self = Self { request: self.request, ..Self::default() };
    }

    pub fn before_steps(&mut self, run: &Run) {
        self.earlier_time = run.time();
        self.earlier.resize_with(run.lanes().len() + run.ghost().len(), Vec::new);
        for (poses, lane) in self.earlier.iter_mut().zip(run.lanes().iter().chain(run.ghost())) {
            poses.clear();
            poses.extend(lane.stage().world.bodies().map(|body| (body.id(), body.pose())));
        }
    }

    pub fn after_step(&mut self, run: &Run) {
        for (variant, debug_state) in self.debug_states.iter_mut().enumerate() {
            match run.lanes().get(variant).filter(|_| self.request.trails || self.request.strobe) {
                Some(lane) => debug_state.trails.record(run.steps(), &lane.stage().world),
                None => debug_state.trails = Default::default(),
            }
        }
    }

    pub fn capture(&mut self, run: &Run, playback: Playback, is_running: bool) -> Overview {
        if self.earlier.len() != run.lanes().len() + run.ghost().len() {
            self.earlier.clear();
        }
        let seconds = if self.earlier.is_empty() { 0.0 } else { (run.time() - self.earlier_time) as f32 };
        let mut earlier = self.earlier.iter();
        let mut capture = |lane: &Lane| Snapshot::capture(lane, earlier.next().map_or(&[], Vec::as_slice), seconds);
        let mut lanes = Vec::new();
        for (variant, (lane, debug_state)) in run.lanes().iter().zip(&mut self.debug_states).enumerate() {
            let request = DebugRequest {
                inspected: self.request.inspected.filter(|_| variant == self.request.focus),
                ..self.request
            };
            let debug_data = debug_state.gather(&request, lane, (run.steps(), run.rate()), is_running);
            lanes.push(Arc::new(Snapshot { debug_data, ..capture(lane) }));
        }
        let span = plot_span(run);
        let shown = |records| if run.lanes().len() > 1 { thinned(records, &span) } else { Vec::new() };
        Overview {
            lanes,
            ghosts: run.ghost().iter().map(capture).collect(),
            playback: Playback {
                time: run.time(),
                step: run.steps(),
                end: run.end(),
                commands: run.timeline.log.len(),
                is_disturbed: run.timeline.log.last().is_some_and(|entry| entry.step > 0),
                departure: run.departure(),
                ..playback
            },
            records: shown(run.records()),
            ghost_records: shown(run.ghost_records()),
            span,
            readings: run.readings().clone(),
            earlier_readings: run.earlier_readings().clone(),
        }
    }
}

/// It ends with the last record, unless that would leave the present out of sight.
fn plot_span(run: &Run) -> RangeInclusive<f64> {
    let [first, last] = [run.records().front(), run.records().back()].map(|end| end.map_or(run.time(), |end| end.time));
    let start = (last - PLOT_SPAN).min(run.time() - 0.2 * PLOT_SPAN).max(first);
    start..=start + PLOT_SPAN
}

/// Chosen by their steps, so that a line does not shimmer as it scrolls.
fn thinned(records: &VecDeque<Record>, span: &RangeInclusive<f64>) -> Vec<Record> {
    let first = records.partition_point(|record| record.time < *span.start());
    let end = records.partition_point(|record| record.time <= *span.end());
    let stride = ((end - first) / MOST_RECORDS).max(1) as u64;
    records.range(first..end).filter(|record| record.step % stride == 0).cloned().collect()
}
