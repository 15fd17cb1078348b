//! One step of all matter.

use fearless_simd::Level;

use super::kernels::Pace;
use super::kinds::Renewal;
use super::motion::Motion;
use super::origins::choose_origins;
use super::parcel::{Fabric, Parcel};
use super::touch::{Contacts, Neighbour, Scenery, View, exchange};
use super::{Matter, MatterId, Surroundings, grains, spray};
use crate::physics::math::Aabb;
use crate::physics::parallel::{Pool, Shared};
use crate::physics::proxies::Proxies;
use crate::physics::settings::Settings;

/// Substeps a second. Cloth needs more than the least, to carry loads far heavier than its points.
const SUBSTEP_RATES: [f32; 2] = [600.0, 4800.0];
const CLOTH_RATE: f32 = 1200.0;
/// A parcel's region allows for its points to gain this speed in a step, in m/s.
const SURPRISE: f32 = 15.0;
/// A parcel with more points than this shares its work among the threads. Smaller ones get a thread each.
const LARGE: usize = 1500;

pub(super) struct Workspace {
    level: Level,
    motions: Vec<Motion>,
    contacts: Vec<Contacts>,
}

impl Default for Workspace {
    fn default() -> Self {
        Self { level: Level::new(), motions: Vec::new(), contacts: Vec::new() }
    }
}

/// Works on each item with its parcel's index. `sizes` gives a parcel's points, or 0 to pass it over.
fn share_out<T: Send + Sync>(
    pool: &Pool,
    items: impl Iterator<Item = T>,
    sizes: &[usize],
    work: impl Fn(usize, &mut T, &Pool) + Sync,
) {
    let mut small = Vec::new();
    for (index, mut item) in items.enumerate().filter(|(index, _)| sizes[*index] > 0) {
        if sizes[index] > LARGE { work(index, &mut item, pool) } else { small.push((index, item)) }
    }
    pool.run(Shared::new(&mut small), |(index, item)| work(*index, item, &Pool::serial()));
}

impl Matter {
    /// Adds and removes particles. Returns the regions of the world that matter may reach in the step.
    pub fn prepare(&mut self, around: &Surroundings) -> Vec<Aabb> {
        let time_step = around.settings.time_step();
        let mut reordered = false;
        for parcel in &mut self.parcels {
            let Renewal { has_changed, strays } = parcel.renew(around);
            reordered |= has_changed && !parcel.is_spray();
            self.losses.note_particles(MatterId(self.slots.handle(parcel.slot)), strays);
            parcel.untie_lost_bodies(around.bodies);
        }
        if let Some(hold) = &mut self.hold {
            hold.stir(&mut self.parcels, time_step);
        }
        let Workspace { motions, contacts, .. } = &mut self.workspace.0;
        motions.resize_with(self.parcels.len(), Motion::default);
        contacts.resize_with(self.parcels.len(), Contacts::default);
        let leeway = (SURPRISE + around.settings.gravity.length() * time_step) * time_step;
        for (parcel, motion) in self.parcels.iter().zip(&mut *motions) {
            motion.region = parcel.bounds(time_step).padded(leeway + parcel.radius + parcel.spacing);
        }
        choose_origins(&mut self.parcels, motions);
        grains::enrol(&mut self.grains, &self.parcels, reordered);
        let liquid = self.liquids.prepare(around, &self.parcels, self.hold.as_ref().filter(|hold| hold.radius > 0.0));
        let occupied = self.parcels.iter().zip(&*motions).filter(|(parcel, _)| parcel.len() > 0);
        occupied.map(|(parcel, motion)| motion.region.placed_at(parcel.origin)).chain(liquid).collect()
    }

    pub fn tied_bodies(&self) -> impl Iterator<Item = u32> {
        self.parcels.iter().flat_map(|parcel| &parcel.ties).filter_map(|tie| tie.body).map(|body| body.0.index)
    }

    pub fn step(&mut self, around: &Surroundings, proxies: &mut Proxies) {
        let any_spray = self.parcels.iter().any(Parcel::is_spray);
        for (parcel, motion) in self.parcels.iter().zip(&mut self.workspace.0.motions) {
            motion.start.clear();
            if any_spray && !parcel.triangles().is_empty() {
                motion.start.extend(&parcel.points);
            }
        }
        if !self.parcels.iter().all(Parcel::is_spray) {
            self.step_fabrics(around, proxies);
        }
        if any_spray {
            self.step_sprays(around, proxies);
        }
        self.liquids.step(around, proxies, &mut self.parcels);
        self.take_out_lost(around.settings);
    }

    /// What is near each parcel that `wanted` picks. The proxies' pass must have begun.
    fn sceneries<'a>(
        &mut self,
        around: &Surroundings<'a>,
        proxies: &Proxies,
        wanted: impl Fn(&Parcel) -> bool,
    ) -> Vec<Scenery<'a>> {
        let (parcels, motions) = (&self.parcels, &mut self.workspace.0.motions);
        let scenery = |(own, parcel): (usize, &Parcel)| {
            if !wanted(parcel) || parcel.len() == 0 {
                return Scenery::default();
            }
            let region = &motions[own].region;
            let skins =
                parcels.iter().enumerate().filter(|(index, other)| *index != own && !other.triangles().is_empty());
            let neighbours = skins.map(|(index, other)| {
                let offset = (parcel.origin - other.origin).as_vec3a();
                Neighbour { parcel: index, offset, bounds: motions[index].region.shifted(-offset) }
            });
            let neighbours = neighbours.filter(|neighbour| neighbour.bounds.overlaps(region)).collect();
            Scenery::new(parcel.origin, region, neighbours, around, proxies)
        };
        let sceneries: Vec<_> = parcels.iter().enumerate().map(scenery).collect();
        motions.iter_mut().for_each(|motion| (motion.has_visitors, motion.tree_room) = (false, 0.0));
        sceneries
            .iter()
            .flat_map(|scenery| &scenery.neighbours)
            .for_each(|neighbour| motions[neighbour.parcel].has_visitors = true);
        sceneries
    }

    fn step_sprays(&mut self, around: &Surroundings, proxies: &mut Proxies) {
        proxies.begin(1);
        let (sceneries, motions) = (self.sceneries(around, proxies, Parcel::is_spray), &mut self.workspace.0.motions);
        for (parcel, motion) in self.parcels.iter().zip(&mut *motions).filter(|(_, motion)| motion.has_visitors) {
            parcel.skin.fit([&motion.start, &parcel.points], parcel.radius, &mut motion.tree);
        }
        for (own, scenery) in sceneries.iter().enumerate() {
            if self.parcels[own].is_spray() {
                spray::fly(own, &mut self.parcels, motions, scenery, proxies, around);
            }
        }
        proxies.react();
        proxies.advance();
        proxies.end();
    }

    fn substeps(&self, settings: &Settings) -> u32 {
        let need = |parcel: &Parcel| match &parcel.fabric {
            Fabric::Sheet(_) | Fabric::Bag(_) => CLOTH_RATE,
            // A squeeze must cross no more than a sixth of a cell in a substep, or the solid is too soft.
            Fabric::Solid(solid) => 6.0 * solid.pace,
            Fabric::Loose(_) if parcel.is_spray() => 0.0,
            Fabric::Loose(loose) => grains::substep_rate(&loose.def, settings),
        };
        let rate = self.parcels.iter().map(need).fold(SUBSTEP_RATES[0], f32::max).min(SUBSTEP_RATES[1]);
        settings.matter_substeps.unwrap_or_else(|| (rate * settings.time_step()).round().max(1.0) as u32)
    }

    fn step_fabrics(&mut self, around: &Surroundings, proxies: &mut Proxies) {
        let substeps = self.substeps(around.settings);
        proxies.begin(substeps);
        let mut sceneries = self.sceneries(around, proxies, |parcel| !parcel.is_spray());
        let Self { parcels, hold, grains, workspace, .. } = self;
        let Workspace { level, motions, contacts } = &mut workspace.0;
        let (pool, pace) = (around.pool, Pace { substep: proxies.substep, level: *level, pool: around.pool });
        let sizes: Vec<_> = parcels.iter().map(|parcel| if parcel.is_spray() { 0 } else { parcel.len() }).collect();
        share_out(pool, parcels.iter_mut().zip(&mut *motions), &sizes, |_, (parcel, motion), pool| {
            motion.begin(parcel, around, proxies, pool)
        });
        for substep in 0..substeps {
            share_out(pool, parcels.iter_mut().zip(&mut *motions), &sizes, |_, (parcel, motion), pool| {
                motion.predict(parcel, proxies, Pace { pool, ..pace }, substep == 0);
            });
            grains::collide(grains, parcels, |index| if sizes[index] > 0 { motions[index].travel } else { 0.0 }, pace);
            if let Some(hold) = hold
                && let Some(index) = parcels.iter().position(|parcel| Some(parcel.slot) == hold.slot())
            {
                hold.pull(&mut parcels[index], &motions[index].previous, pace.substep);
            }

            share_out(pool, contacts.iter_mut().zip(&mut sceneries), &sizes, |own, (contacts, scenery), pool| {
                let skin_travel =
                    scenery.neighbours.iter().map(|neighbour| motions[neighbour.parcel].travel).fold(0.0, f32::max);
                scenery.update(parcels[own].origin, around.bodies, proxies, skin_travel);
                contacts.update(&View { own, parcels, motions, scenery, proxies, is_first: substep == 0 }, pool);
            });
            exchange(parcels, contacts, motions, &sizes, proxies);
            share_out(pool, parcels.iter_mut().zip(&mut *contacts), &sizes, |own, (parcel, contacts), pool| {
                contacts.finish(parcel, &motions[own], proxies, pool);
            });
            proxies.advance();
        }
        proxies.end();
        share_out(pool, parcels.iter_mut(), &sizes, |own, parcel, _| {
            parcel.untwist(motions[own].twist);
            parcel.damp(around.settings.time_step());
            if let Fabric::Sheet(sheet) = &mut parcel.fabric
                && sheet.def.tear.is_some()
                && sheet.threads.collect_broken()
            {
                sheet.fray(&mut parcel.skin);
            }
        });
    }
}

#[cfg(test)]
impl Matter {
    /// Steps with the narrowest SIMD that the processor has.
    pub fn narrow(&mut self) {
        self.workspace.0.level = Level::baseline();
    }
}
