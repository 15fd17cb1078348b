//! One variant of a run: its stage, the meter that watches it, and its running totals.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

use std::time::Duration;

use web_time::Instant;

use super::{Command, Measure, Measures, Meter};
use crate::physics::{BodyId, Error, LiquidDevice, World};
use crate::scene::{Stage, Variant};

/// How many bodies' overlaps a live meter tests in one step, which bounds its cost in a large scene.
pub(super) const LIVE_PROBES: usize = 256;

/// A variant as it runs.
#[derive(Clone)]
pub struct Lane {
    pub(super) label: String,
    pub(super) stage: Stage,
    pub(super) meter: Option<Meter>,
    /// The part of a step that it is behind by, when its rate is not the run's.
    accumulator: f64,
    step_time: Duration,
    pub(crate) totals: Totals,
}

impl Lane {
    pub(crate) fn new(label: String, stage: Stage) -> Self {
        Self { label, stage, meter: None, accumulator: 0.0, step_time: Duration::ZERO, totals: Totals::default() }
    }

    /// What views and plots call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Its world.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Its label and settings.
    pub fn variant(&self) -> Variant {
        Variant::new(&self.label, *self.stage.world.settings())
    }

    /// Its measures after the last step. While the run is not measuring, all but the step time are 0.
    pub fn measures(&self) -> Measures {
        let mut measures = self.meter.as_ref().map(Meter::measures).unwrap_or_default();
        measures[Measure::StepTime] = 1e3 * self.step_time.as_secs_f32();
        measures
    }

    /// Why it is taken to have blown up, if it has. It is still simulated.
    pub fn divergence(&self) -> Option<&'static str> {
        self.meter.as_ref()?.divergence()
    }

    /// Whether it has blown up.
    pub fn diverged(&self) -> bool {
        self.divergence().is_some()
    }

    /// One body's jitter, in m/s.
    pub fn jitter(&self, body: BodyId) -> f32 {
        self.meter.as_ref().map_or(0.0, |meter| meter.jitter(body))
    }

    pub(super) fn is_held(&self) -> bool {
        self.stage.world.hand().is_some() || self.stage.world.matter_hand().is_some()
    }

    /// Applies the part of a command that concerns its own stage. A refused command changes nothing.
    pub(super) fn apply(&mut self, command: &Command) -> Result<(), Error> {
        let stage = &mut self.stage;
        match *command {
            Command::Spawn(ref group) => drop(stage.add_group(group)?),
            Command::Edit(ref edit) => {
                stage.edit(edit)?;
                // A body that is put elsewhere has neither drifted nor tunnelled, and has not gained its energy.
                if let Some(meter) = &mut self.meter {
                    edit.0.iter().filter_map(|change| stage.find(change.tag)).for_each(|body| meter.forget(body));
                }
            }
            Command::Remove(body) => stage.remove_tagged(body)?,
            Command::Grab { body, point } => {
                let body = stage.find(body).and_then(|id| stage.world.body(id)).ok_or(Error::NoSuchBody)?;
                stage.world.grab(body.id(), body.pose().to_world(point))?;
            }
            Command::GrabMatter { matter, point } => {
                stage.world.grab_matter(stage.find_matter(matter).ok_or(Error::NoSuchMatter)?, point as usize)?;
            }
            Command::Stir { at, radius } => stage.world.stir(at, radius)?,
            Command::Explode { center, radius, speed } => {
                stage.explode(center, radius, speed)?;
                self.meter.iter_mut().for_each(|meter| meter.is_driven = true);
            }
            Command::MoveHand(target) => stage.world.move_hand(target),
            Command::Release(velocity) => stage.world.release(velocity),
            Command::HoldKeys(keys) => stage.set_held_keys(keys),
            Command::Configure { .. } | Command::Label { .. } | Command::Split { .. } => {}
        }
        if let (Some(meter), Command::Spawn(_) | Command::Edit(_) | Command::Grab { .. } | Command::Explode { .. }) =
            (&mut self.meter, command)
        {
            meter.admit(&stage.world);
        }
        Ok(())
    }

    /// Covers one step of a run at `rate`, with as many steps of its own as that takes. Returns the stage's notices.
    pub(crate) fn advance(&mut self, rate: f64) -> Vec<String> {
        let mut notices = Vec::new();
        let own_rate = self.stage.world.settings().rate;
        self.accumulator += own_rate / rate;
        self.step_time = Duration::ZERO;
        while self.accumulator > 1.0 - 1e-9 {
            self.accumulator -= 1.0;
            let (start, offspring) = (Instant::now(), self.stage.offspring());
            notices.append(&mut self.stage.step());
            self.step_time += start.elapsed();
            self.totals.add_step(&self.stage.world);
            if let Some(meter) = &mut self.meter {
                meter.is_driven |= self.stage.has_triggers();
                meter.observe(&self.stage.world);
                if self.stage.offspring() != offspring {
                    meter.admit(&self.stage.world);
                }
            }
        }
        notices
    }
}

/// Counts that add up over all of a world's steps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Totals {
    pub lost_bodies: usize,
    pub lost_points: usize,
    pub broken_joints: usize,
    /// The liquid's mean compression in its worst step.
    pub compression: f32,
    /// The device that `auto` last chose, if there has been any liquid.
    pub chosen_device: Option<LiquidDevice>,
}

impl Totals {
    fn add_step(&mut self, world: &World) {
        self.lost_bodies += world.lost_bodies().len();
        self.lost_points += world.lost_points();
        self.broken_joints += world.broken_joints().len();
        let liquid = world.liquid_stats();
        self.compression = self.compression.max(liquid.compression);
        if liquid.particles > 0 && world.settings().liquid_device == LiquidDevice::Auto {
            self.chosen_device = Some(if liquid.on_gpu { LiquidDevice::Gpu } else { LiquidDevice::Cpu });
        }
    }
}
