//! All of a world's deformables, and their step.

use std::collections::BTreeMap;

use glam::Vec3A;

use super::bundle::{SUBSTEP_RATES, Substep};
use super::damping::damp;
use super::origins::choose_origins;
use super::spheres::Spheres;
use super::{Model, grains, parting, spray};
use crate::physics::error::Error;
use crate::physics::math::{Aabb, Portable, simd_level, unit};
use crate::physics::parallel::{Pool, Scratch, Shared};
use crate::physics::particles::contacts::{Contacts, Neighbourhood, Scope, solve_two_way};
use crate::physics::particles::{Coupling, Environment, Hold, Motion, ParticleSet, Pin, Start};
use crate::physics::settings::{EARTH_GRAVITY, Settings};

/// Cloth takes this many substeps a second, to carry loads far heavier than its points.
const CLOTH_RATE: f32 = 1200.0;
/// A set's region allows for its points to gain this speed in a step, in m/s.
const SPEED_MARGIN: f32 = 15.0;
/// A set with more points than this shares its work among the threads. Smaller ones get a thread each.
const LARGE: usize = 1500;
/// A balloon's wobble decays at this rate, in 1/s.
const BALLOON_DAMPING: f32 = 3.0;
/// Torn pieces part for good and have no rigid motion in common, so only up to this speed, in m/s, is damped.
const TORN_DAMPING_SPEED: f32 = 1.0;

#[derive(Clone, Default)]
pub(crate) struct Deformables {
    /// Those that are awake, in the order of their slots, with a model for each.
    pub sets: Vec<ParticleSet>,
    pub models: Vec<Model>,
    asleep: BTreeMap<u32, (ParticleSet, Model)>,
    /// The grains of every set.
    grains: Spheres,
    motions: Scratch<Vec<Motion>>,
    contacts: Scratch<Vec<Contacts>>,
}

/// Works on each item with its set's index. `sizes` gives a set's points, or 0 to pass it over.
fn for_each<T: Send + Sync>(
    items: impl IntoIterator<Item = T>,
    sizes: &[usize],
    pool: &Pool,
    work: impl Fn(usize, &mut T, &Pool) + Sync,
) {
    let mut small = Vec::new();
    for (index, mut item) in items.into_iter().enumerate().filter(|(index, _)| sizes[*index] > 0) {
        if sizes[index] > LARGE { work(index, &mut item, pool) } else { small.push((index, item)) }
    }
    pool.run(Shared::new(&mut small), |(index, item)| work(*index, item, &Pool::serial()));
}

fn mark_touches(active: &[usize], sets: &mut [ParticleSet], contacts: &[Contacts]) {
    sets.iter_mut().for_each(ParticleSet::forget_touches);
    active.iter().for_each(|&own| contacts[own].mark_touches(own, sets));
}

impl Deformables {
    pub fn add(
        &mut self,
        mut model: Model,
        mut set: ParticleSet,
        start: Start,
        pins: &[Pin],
        is_frozen: bool,
    ) -> Result<(), Error> {
        set.pin(pins, start.bodies)?;
        start.state.map_or(Ok(()), |state| model.restore(&mut set, state))?;
        if is_frozen {
            model.freeze(&mut set);
        }
        set.fix_attachments(start.bodies);
        if let Model::SoftBody(body) = &mut model {
            body.align(&mut set, unit(start.rotation));
        }
        set.overlapped = parting::overlapped(&set, &self.sets);
        self.insert(set, model);
        Ok(())
    }

    fn insert(&mut self, set: ParticleSet, model: Model) {
        let place = self.sets.partition_point(|other| other.slot < set.slot);
        self.sets.insert(place, set);
        self.models.insert(place, model);
    }

    fn take(&mut self, slot: u32) -> Option<(ParticleSet, Model)> {
        self.place(slot).map(|place| (self.sets.remove(place), self.models.remove(place)))
    }

    pub fn is_asleep(&self, slot: u32) -> bool {
        self.asleep.contains_key(&slot)
    }

    pub fn set_asleep(&mut self, slot: u32, is_asleep: bool) {
        if !is_asleep {
            self.asleep.remove(&slot).into_iter().for_each(|(set, model)| self.insert(set, model));
        } else if let Some((mut set, model)) = self.take(slot) {
            set.velocities.fill(Vec3A::ZERO);
            self.asleep.insert(slot, (set, model));
        }
    }

    fn place(&self, slot: u32) -> Option<usize> {
        self.sets.binary_search_by_key(&slot, |set| set.slot).ok()
    }

    pub fn get(&self, slot: u32) -> Option<(&ParticleSet, &Model)> {
        let awake = self.place(slot).map(|place| (&self.sets[place], &self.models[place]));
        awake.or_else(|| self.asleep.get(&slot).map(|(set, model)| (set, model)))
    }

    /// It must be awake.
    pub fn remove(&mut self, slot: u32) {
        self.take(slot);
    }

    pub fn bytes(&self) -> usize {
        let each = self.sets.iter().zip(&self.models).chain(self.asleep.values().map(|(set, model)| (set, model)));
        let each = each.map(|(set, model)| set.bytes() + model.bytes());
        each.sum::<usize>() + self.grains.bytes()
    }

    fn grain_sets(&self) -> Vec<usize> {
        (0..self.sets.len()).filter(|&index| self.sets[index].is_granular).collect()
    }

    /// Adds and removes loose particles. `note_strays` is told each slot, and how many of its particles left the world.
    pub fn renew(&mut self, env: &Environment, mut note_strays: impl FnMut(u32, usize)) {
        for (set, model) in self.sets.iter_mut().zip(&mut self.models) {
            set.detach_removed_bodies(env.bodies);
            if let Model::Loose(loose) = model
                && !set.is_frozen
            {
                let before = set.len();
                note_strays(set.slot, loose.remove_spent(set, env));
                let kept = set.len();
                if kept != before {
                    set.grips.clear();
                }
                loose.emit(set, env.settings);
                if loose.def.collide && (before != kept || kept != set.len()) {
                    self.grains.void_lists();
                }
            }
        }
    }

    /// Returns the regions of the world that the sets may reach in the step.
    pub fn prepare(&mut self, settings: &Settings) -> Vec<Aabb> {
        parting::push_apart(&mut self.sets);
        let time_step = settings.time_step();
        let leeway = (SPEED_MARGIN + settings.gravity.length() * time_step) * time_step;
        let grain_sets = self.grain_sets();
        let motions = &mut self.motions.0;
        motions.resize_with(self.sets.len(), Motion::default);
        self.contacts.0.resize_with(self.sets.len(), Contacts::default);
        for (set, motion) in self.sets.iter().zip(&mut *motions) {
            motion.region = set.bounds(time_step).padded(leeway + set.radius + set.spacing);
        }
        choose_origins(&mut self.sets, motions, &grain_sets);
        self.grains.set_groups(grain_sets.iter().map(|&index| grains::group(&self.sets[index])).collect());
        let occupied = self.sets.iter().zip(motions).filter(|(set, _)| set.len() > 0);
        occupied.map(|(set, motion)| motion.region.placed_at(set.origin)).collect()
    }

    pub fn step(&mut self, env: &Environment, coupling: &mut Coupling, hold: Option<&mut Hold>) {
        let any_spray = self.models.iter().any(Model::is_spray);
        for (set, motion) in self.sets.iter().zip(&mut self.motions.0) {
            motion.start.clear();
            if any_spray && set.has_triangles() {
                motion.start.extend(&set.points);
            }
        }
        if !self.models.iter().all(Model::is_spray) {
            self.take_substeps(env, coupling, hold);
        }
        if any_spray {
            self.fly_sprays(env, coupling);
        }
    }

    /// The mass of the bodies and the sets that may reach a set, with its own, as a multiple of its own.
    fn burden(&self, own: usize, coupling: &Coupling) -> f32 {
        let region = |index: usize| self.motions.0[index].region.placed_at(self.sets[index].origin);
        let mass = |index: usize| self.sets[index].mass();
        let sets = (0..self.sets.len()).filter(|&other| region(other).overlaps(&region(own))).map(mass);
        let bodies = coupling.bodies.iter().filter(|body| body.is_dynamic() && body.bounds.overlaps(&region(own)));
        sets.chain(bodies.map(|body| body.inverse_mass.linear.max_element().recip())).sum::<f32>() / mass(own)
    }

    fn substep_count(&self, settings: &Settings, coupling: &Coupling) -> u32 {
        let gravity = settings.gravity.length().max(EARTH_GRAVITY);
        let need = |(own, model): (usize, &Model)| match model {
            Model::Cloth(_) => CLOTH_RATE,
            Model::Balloon(balloon) => balloon.def.substep_rate().max(CLOTH_RATE),
            Model::SoftBody(body) => body.substep_rate(self.sets[own].spacing, || gravity * self.burden(own, coupling)),
            Model::Loose(_) if model.is_spray() || self.sets[own].is_frozen => 0.0,
            Model::Loose(loose) => grains::substep_rate(&loose.def, settings),
        };
        let rate = self.models.iter().enumerate().map(need).fold(SUBSTEP_RATES[0], f32::max).min(SUBSTEP_RATES[1]);
        settings.matter_substeps.unwrap_or_else(|| (rate * settings.time_step()).round().max(1.0) as u32)
    }

    fn take_substeps(&mut self, env: &Environment, coupling: &mut Coupling, mut hold: Option<&mut Hold>) {
        let count = self.substep_count(env.settings, coupling);
        let held = hold.as_ref().and_then(|hold| self.place(hold.slot()?));
        let grain_sets = self.grain_sets();
        let Self { sets, models, grains, motions: Scratch(motions), contacts: Scratch(contacts), .. } = self;
        let size = |own: usize| if models[own].is_spray() { 0 } else { sets[own].len() };
        let sizes: Vec<_> = (0..sets.len()).map(size).collect();
        let active: Vec<_> = (0..sets.len()).filter(|&own| sizes[own] > 0).collect();
        let pool = env.pool;
        let level = simd_level();

        coupling.begin(count);
        let mut nearby = Neighbourhood::of_each(sets, motions, env, coupling, |own| sizes[own] > 0);
        for_each(sets.iter_mut().zip(&mut *motions), &sizes, pool, |own, (set, motion), pool| {
            let keeps_inertia = set.is_pinned() && matches!(models[own], Model::Cloth(_));
            motion.begin(set, keeps_inertia, env.bodies, coupling);
            motion.set_loads(pool, |at, normal| models[own].load(set, at, normal, env, coupling.substep));
            set.fluid_loads.clear();
        });
        for is_first in (0..count).map(|substep| substep == 0) {
            let substep = Substep { duration: coupling.substep, level, pool };
            let states = sets.iter_mut().zip(&mut *motions).zip(&mut *models);
            for_each(states, &sizes, pool, |_, ((set, motion), model), pool| {
                motion.predict(set, coupling, pool);
                model.solve(set, motion, Substep { pool, ..substep });
            });
            let travels = grain_sets.iter().map(|&own| if sizes[own] > 0 { motions[own].travel } else { 0.0 });
            if let Some(travel) = travels.reduce(f32::max) {
                let members = sets.iter_mut().filter(|set| set.is_granular);
                grains::collide(grains, members.collect(), travel, substep);
            }
            if let (Some(hold), Some(held)) = (&mut hold, held) {
                hold.pull(&mut sets[held], &motions[held].previous, substep.duration);
            }
            for_each(contacts.iter_mut().zip(&mut nearby), &sizes, pool, |own, (contacts, nearby), pool| {
                nearby.update(sets[own].origin, env.bodies, coupling, motions);
                contacts.update(&Scope { own, sets, motions, nearby, coupling, is_first_substep: is_first }, pool);
            });
            if models.iter_mut().any(|model| model.stiff().is_some()) {
                mark_touches(&active, sets, contacts);
                let stiff = models.iter_mut().zip(&mut *sets).filter_map(|(model, set)| Some((model.stiff()?, set)));
                stiff.for_each(|(stiff, set)| stiff.stiffen(set));
            }
            solve_two_way(&active, sets, contacts, motions, coupling);
            let states = sets.iter_mut().zip(&mut *contacts).zip(&mut *models);
            for_each(states, &sizes, pool, |own, ((set, contacts), model), pool| {
                if let Some(stiff) = model.stiff() {
                    contacts.project_fixed(&mut set.points, coupling);
                    stiff.spread(set);
                }
                contacts.finish(set, &motions[own], coupling, pool);
            });
            for &own in &active {
                contacts[own].settle_surfaces(own, sets, substep.duration);
            }
            coupling.advance();
        }
        mark_touches(&active, sets, contacts);
        active.iter().for_each(|&own| contacts[own].note_neighbours(own, sets, &motions[own], coupling));
        active.iter().for_each(|&own| contacts[own].release(own, sets, coupling));
        coupling.end();
        coupling.keep_pushed_awake();
        let decay = |rate: f32| 1.0 - (-rate * env.settings.time_step()).libm_exp();
        for_each(sets.iter_mut().zip(models), &sizes, pool, |_, (set, model), _| match model {
            Model::Cloth(cloth) => {
                let max_speed = if cloth.torn().is_empty() { f32::MAX } else { TORN_DAMPING_SPEED };
                damp(set, decay(cloth.def.damping), max_speed);
                cloth.tear(&mut set.surface);
            }
            Model::Balloon(_) => damp(set, decay(BALLOON_DAMPING), f32::MAX),
            _ => {}
        });
    }

    fn fly_sprays(&mut self, env: &Environment, coupling: &mut Coupling) {
        let Self { sets, models, motions: Scratch(motions), .. } = self;
        coupling.begin(1);
        let nearby = Neighbourhood::of_each(sets, motions, env, coupling, |own| models[own].is_spray());
        for (set, motion) in sets.iter().zip(&mut *motions).filter(|(_, motion)| motion.is_approached) {
            set.surface.fit([&motion.start, &set.points], set.radius, &mut motion.tree);
        }
        for (own, model) in models.iter().enumerate().filter(|(_, model)| model.is_spray()) {
            if let Model::Loose(loose) = model {
                spray::fly((own, loose), sets, motions, &nearby[own], coupling, env);
            }
        }
        coupling.react();
        coupling.advance();
        coupling.end();
    }
}
