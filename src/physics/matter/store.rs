//! A world's pieces of matter, and the step that they take together.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_6;

use glam::{DVec3, Vec3, Vec3A};

use super::losses::Losses;
use super::sleep::{Sleep, Sleepers};
use super::{MatterDef, Substance};
use crate::physics::body::{Bodies, Layers};
use crate::physics::collision::BroadPhase;
use crate::physics::constraint::JointId;
use crate::physics::deformable::{BalloonModel, ClothModel, Deformables, LooseModel, Model, Particles, SoftBodyModel};
use crate::physics::error::Error;
use crate::physics::fluid::{Liquid, Liquids};
use crate::physics::island::Plan;
use crate::physics::memory::Handles;
use crate::physics::particles::{Coupling, Environment, Hold, MatterId, ParticleSet, Rigid, Start, edges};
use crate::physics::settings::Settings;

#[derive(Clone, Default)]
pub(crate) struct Matter {
    pub slots: Handles,
    pub deformables: Deformables,
    pub liquids: Liquids,
    pub hold: Option<Hold>,
    pub losses: Losses,
    /// The force and the torque that it added to each joint's load, when that was last awake.
    pub joint_loads: BTreeMap<JointId, [Vec3A; 2]>,
    sleep: Sleep,
    /// By slot, with no state.
    pub defs: Vec<MatterDef>,
}

fn wrap<M, S>(kind: fn(M) -> Model, (model, set): (M, S)) -> (Model, S) {
    (kind(model), set)
}

impl Matter {
    /// `def` must be valid.
    pub fn add(&mut self, mut def: MatterDef, settings: &Settings, bodies: &Bodies) -> Result<MatterId, Error> {
        let mut slots = self.slots.clone();
        let handle = slots.take();
        let MatterDef { position, rotation, velocity, .. } = def;
        let state = def.state.as_ref();
        let layers = &Layers::new(&def.layer, &def.ignores);
        let start = Start { slot: handle.index, position, rotation, velocity, layers, state, settings, bodies };
        let mut add = |(model, set)| self.deformables.add(model, set, start, &def.pins, def.frozen);
        match &def.substance {
            Substance::Cloth(cloth) => add(wrap(Model::Cloth, ClothModel::new(cloth, start))),
            Substance::SoftBody(body) => add(wrap(Model::SoftBody, SoftBodyModel::new(body, start)?)),
            Substance::Balloon(balloon) => add(wrap(Model::Balloon, BalloonModel::new(balloon, start))),
            Substance::Particles(particles) => add(wrap(Model::Loose, LooseModel::new(particles, start))),
            Substance::Liquid(liquid) if def.frozen => self.add_frozen_liquid(liquid, start),
            Substance::Liquid(liquid) => self.liquids.add(liquid, start, &self.deformables.sets),
        }?;
        self.slots = slots;
        def.state = None;
        handle.store(&mut self.defs, def);
        Ok(MatterId(handle))
    }

    /// It takes no part in the flow. Its particles stand as fixed grains.
    fn add_frozen_liquid(&mut self, liquid: &Liquid, start: Start) -> Result<(), Error> {
        let (state, spacing) = Liquids::lay_out(liquid, start, &self.deformables.sets)?;
        // A ball fills π / 6 of its cell.
        let density = liquid.density / FRAC_PI_6;
        let grains = Particles { radius: 0.5 * spacing, density, ..Particles::default() };
        let start = Start { state: Some(&state), ..start };
        let (model, set) = LooseModel::new(&grains, start);
        self.deformables.add(Model::Loose(model), set, start, &[], true)
    }

    pub fn remove(&mut self, slot: u32) {
        self.deformables.remove(slot);
        self.liquids.remove(slot);
        self.hold.take_if(|hold| hold.slot() == Some(slot));
        self.losses.leaky.retain(|&leaky| leaky != slot);
        self.slots.release(slot);
    }

    pub fn slot(&self, id: MatterId) -> Result<u32, Error> {
        self.slots.index(id.0).ok_or(Error::NoSuchMatter)
    }

    /// Adds to each point the velocity that `change` gives for its position.
    pub fn push(&mut self, change: impl Fn(DVec3) -> Vec3) {
        self.deformables.sets.iter_mut().for_each(|set| set.accelerate(|position, _| change(position).into()));
        self.liquids.push(change);
    }

    /// Cuts each thread of waking cloth whose ends `is_cut` picks. Returns the sheets that had one.
    pub fn cut(&mut self, is_cut: impl Fn([DVec3; 2]) -> bool) -> Vec<MatterId> {
        let Deformables { sets, models, .. } = &mut self.deformables;
        let cut = |(set, model): (&mut ParticleSet, &mut Model)| {
            let Model::Cloth(cloth) = model else { return None };
            let threads = set.surface.triangles.iter().copied().flat_map(edges);
            let threads: Vec<_> =
                threads.filter(|ends| is_cut(ends.map(|point| set.position(point as usize)))).collect();
            (!threads.is_empty() && cloth.cut(&threads, &mut set.surface).is_ok())
                .then(|| MatterId(self.slots.handle(set.slot)))
        };
        sets.iter_mut().zip(models).filter_map(cut).collect()
    }

    /// The hand lets go, and throws what it pinched if there is a `velocity`.
    pub fn release(&mut self, velocity: Option<Vec3>) {
        if let (Some(hold), Some(velocity)) = (self.hold.take(), velocity) {
            hold.throw(&mut self.deformables.sets, velocity);
        }
    }

    pub fn bytes(&self) -> usize {
        self.deformables.bytes() + self.liquids.bytes() + self.sleep.bytes()
    }

    fn sleepers(&mut self) -> (&mut Sleep, Sleepers<'_>) {
        (&mut self.sleep, Sleepers { deformables: &mut self.deformables, liquids: &mut self.liquids })
    }

    /// Call before any change to matter, or to what acts on all of it.
    pub fn wake_all(&mut self, bodies: &mut Bodies) {
        let (sleep, sleepers) = self.sleepers();
        sleep.wake_all(sleepers, bodies);
    }

    pub fn wake_disturbed(&mut self, bodies: &mut Bodies, broad_phase: &BroadPhase, settings: &Settings) {
        let (sleep, sleepers) = self.sleepers();
        sleep.wake_disturbed(sleepers, bodies, broad_phase, settings);
    }

    pub fn settle(&mut self, rigid: (&mut Bodies, &BroadPhase, &Plan), settings: &Settings, steps: u64) {
        if settings.sleep && self.hold.is_none() && self.slots.len() > 0 {
            let (sleep, sleepers) = self.sleepers();
            sleep.settle(sleepers, rigid, settings, steps);
        }
    }

    /// Takes all matter through the step. Returns whether any is awake, and so whether `coupling` has results.
    pub fn step(&mut self, env: &Environment, rigid: &Rigid, coupling: &mut Coupling) -> bool {
        let Self { slots, deformables, liquids, hold, losses, .. } = self;
        losses.begin_step();
        liquids.notice = None;
        if deformables.sets.is_empty() && (liquids.is_asleep || liquids.is_empty()) {
            return false;
        }
        let settings = env.settings;
        let id = |slot| MatterId(slots.handle(slot));

        deformables.renew(env, |slot, strays| losses.note_particles(id(slot), strays));
        let mut stirrer = hold.as_mut().filter(|hold| hold.slot().is_none());
        stirrer.iter_mut().for_each(|stirrer| stirrer.stir(&mut deformables.sets, settings.time_step()));
        let mut regions = deformables.prepare(settings);
        regions.extend(liquids.prepare(env, &deformables.sets, stirrer.as_deref()));
        let attachments = deformables.sets.iter().flat_map(|set| &set.attachments);
        coupling.gather(rigid, &regions, attachments.filter_map(|attachment| Some(attachment.body?.0.index)));

        deformables.step(env, coupling, hold.as_mut());
        liquids.step(env, coupling, &mut deformables.sets);

        liquids.take_strays().for_each(|(slot, strays)| losses.note_particles(id(slot), strays));
        let whole = deformables.sets.iter().filter(|set| !set.is_loose());
        whole.for_each(|set| losses.check(id(set.slot), set, settings.bound));
        losses.pieces.clone().into_iter().for_each(|(id, _)| self.remove(id.0.index));
        true
    }
}
