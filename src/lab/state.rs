//! All the variants of a run at one step, and the two ways in which they change: a command, and a step.

#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::iter_over_hash_type))]

use std::sync::{Arc, Mutex, PoisonError};

use super::lane::LIVE_PROBES;
use super::{Command, Lane, Meter};
use crate::physics::parallel::Pool;
use crate::physics::{Choice, Error, Stats};
use crate::scene::error::quote;
use crate::scene::{Instruments, Scene, Stage, Tag, Variant};

/// The bytes that a copy of a stage holds for each body, contact and joint, with room for its pairs and its name.
const BYTES_PER_BODY: usize = 1400;
const BYTES_PER_CONTACT: usize = 500;
const BYTES_PER_JOINT: usize = 1200;
/// The bytes of an empty stage, rounded up.
const BYTES_PER_STAGE: usize = 8192;
/// A world with fewer awake bodies has little to share among threads, so variants of it are stepped side by side.
const SMALL_WORLD: usize = 1000;
/// About this many points of each piece of matter go into a hash.
const HASHED_POINTS: usize = 1024;

/// How a run is played. None of it changes the motion.
#[derive(Clone)]
pub(super) struct Options {
    pub threads: usize,
    pub measuring: bool,
    pub recording: bool,
    /// These two are as a stage has them.
    pub instruments: Arc<Instruments>,
    pub studied: Option<Tag>,
}

#[derive(Clone, Default)]
pub(super) struct RunState {
    pub lanes: Vec<Lane>,
    pub step: u64,
    /// Simulated seconds. The rate may change, so this does not follow from the count of steps.
    pub time: f64,
    /// How many of the log's commands have been applied.
    pub applied: usize,
}

impl RunState {
    pub fn start(scene: &Scene) -> Result<Self, Error> {
        let alone = [Variant::against(&scene.settings, scene.settings)];
        let variants = if scene.variants.is_empty() { &alone[..] } else { &scene.variants };
        check_count(variants)?;
        let lane = |variant: &Variant| Ok(Lane::new(variant.label.clone(), scene.build_with(variant.settings)?));
        Ok(Self { lanes: variants.iter().map(lane).collect::<Result<_, _>>()?, step: 0, time: 0.0, applied: 0 })
    }

    /// The slowest variant's rate, so that each takes at least one step in each of the run's.
    pub fn rate(&self) -> f64 {
        self.lanes.iter().map(|lane| lane.stage.world.settings().rate).fold(f64::INFINITY, f64::min)
    }

    pub fn labels(&self) -> Vec<String> {
        self.lanes.iter().map(|lane| lane.label.clone()).collect()
    }

    /// A refused command changes nothing.
    pub fn apply(&mut self, command: &Command) -> Result<(), Error> {
        match command {
            Command::Configure { variant, settings } => {
                let stage = &mut self.lane(*variant)?.stage;
                stage.world.set_settings(*settings)?;
                stage.forget_forces();
                // A world that runs alone is labelled by its solver.
                if let [alone] = &mut self.lanes[..] {
                    settings.solver.name().clone_into(&mut alone.label);
                }
                Ok(())
            }
            Command::Label { variant, label } => self.lane(*variant).map(|lane| lane.label.clone_from(label)),
            Command::Split { from, variants } => {
                check_count(variants)?;
                let source = self.lane(*from)?;
                let fork = |variant: &Variant| {
                    let mut stage = source.stage.clone();
                    stage.world.set_settings(variant.settings)?;
                    let mut lane = Lane::new(variant.label.clone(), stage);
                    lane.totals = source.totals;
                    Ok(lane)
                };
                self.lanes = variants.iter().map(fork).collect::<Result<_, Error>>()?;
                Ok(())
            }
            // A body may be missing from some variants. The command stands if any takes it.
            _ => self.lanes.iter_mut().map(|lane| lane.apply(command)).reduce(Result::or).unwrap_or(Ok(())),
        }
    }

    fn lane(&mut self, variant: usize) -> Result<&mut Lane, Error> {
        let count = self.lanes.len();
        self.lanes.get_mut(variant).ok_or_else(|| Error::invalid("variant", format!("must be below {count}")))
    }

    pub fn prepare(&mut self, options: &Options) {
        for lane in &mut self.lanes {
            lane.stage.instruments.clone_from(&options.instruments);
            lane.stage.studied = options.studied;
            let world = &mut lane.stage.world;
            world.set_threads(options.threads);
            world.set_recording(options.recording);
            if lane.meter.is_some() != options.measuring {
                lane.meter = options.measuring.then(|| Meter::new(world).probing(LIVE_PROBES));
            }
        }
    }

    /// Takes one step, and returns a notice for each body lost, joint broken and variant blown up.
    pub fn advance(&mut self, threads: usize) -> Vec<String> {
        let (rate, is_split) = (self.rate(), self.lanes.len() > 1);
        let is_small = |Lane { stage: Stage { world, .. }, .. }: &Lane| {
            world.stats().awake_bodies < SMALL_WORLD && world.all_matter().next().is_none()
        };
        let mut pool = Pool::default();
        pool.set_threads(if self.lanes.iter().all(is_small) { threads } else { 1 });
        let turns: Vec<_> = self.lanes.iter_mut().map(|lane| Mutex::new((lane, Vec::new()))).collect();
        pool.run(0..turns.len(), |turn| {
            let (lane, notices) = &mut *turns[turn].lock().unwrap_or_else(PoisonError::into_inner);
            let had_diverged = lane.diverged();
            let prefix = if is_split { format!("in {}, ", quote(&lane.label)) } else { String::new() };
            notices.extend(lane.advance(rate).into_iter().map(|notice| format!("{prefix}{notice}")));
            if let Some(cause) = lane.divergence().filter(|_| !had_diverged) {
                notices.push(format!("{} diverged: {cause}", quote(&lane.label)));
            }
        });
        let notices =
            turns.into_iter().flat_map(|turn| turn.into_inner().unwrap_or_else(PoisonError::into_inner).1).collect();
        self.step += 1;
        self.time += rate.recip();
        notices
    }

    /// A hash of bodies' poses and velocities, and of matter's positions. Replays hold it, so it must never change.
    ///
    /// Sixteen bits are enough: a run that has departed stays so, and is caught a step later at worst.
    pub fn hash(&self) -> u16 {
        let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        // Adding 0 turns -0 into 0.
        let bits = |value: f64| (value + 0.0).to_bits();
        let mut hash = 0;
        for body in self.lanes.iter().flat_map(|lane| lane.stage.world.bodies()) {
            let pose = body.pose();
            let linear = body.velocity().to_array();
            let angular = body.angular_velocity().to_array();
            let rest = pose.rotation.to_array().into_iter().chain(linear).chain(angular).map(f64::from);
            hash = pose.position.to_array().into_iter().chain(rest).map(bits).fold(hash, mix);
        }
        for matter in self.lanes.iter().flat_map(|lane| lane.stage.world.all_matter()) {
            let positions = matter.sample(HASHED_POINTS).into_iter().flat_map(|position| position.to_array());
            hash = positions.map(bits).fold(hash, mix);
        }
        (mix(mix(hash, 0), 0) >> 13) as u16
    }

    /// An upper estimate of the memory that a clone takes. Shapes are shared, and so cost nothing.
    pub fn bytes(&self) -> usize {
        let of_lane = |lane: &Lane| {
            let Stats { bodies, contacts, joints, .. } = lane.stage.world.stats();
            let rigid = BYTES_PER_BODY * bodies + BYTES_PER_CONTACT * contacts + BYTES_PER_JOINT * joints;
            // The world's own figure leaves out small lists.
            BYTES_PER_STAGE + rigid + lane.stage.world.matter_bytes() * 5 / 4
        };
        self.lanes.iter().map(of_lane).sum()
    }
}

fn check_count(variants: &[Variant]) -> Result<(), Error> {
    crate::physics::error::check_range("variants", variants.len(), 1..=Variant::MAX)
}
