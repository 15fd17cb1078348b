//! One step of all the liquid: pouring, planning, and the hand-over to a back end.

use glam::Vec3A;

use super::Liquids;
use super::cpu::Cpu;
use super::device::{self, Device, Fault};
use super::particle::{Particle, Totals};
use super::plan::Plan;
use super::walls::{Sheets, Walls};
use super::zone::Zone;
use crate::physics::math::Aabb;
use crate::physics::matter::{Hold, Parcel, Surroundings};
use crate::physics::proxies::Proxies;

#[derive(Default)]
pub(super) struct Workspace {
    cpu: Cpu,
    sheets: Sheets,
    /// The slot of each parcel among the sheets, and its first point there.
    parcels: Vec<(u32, usize)>,
    poured: Vec<Particle>,
    /// With the region that the liquid stays in.
    plan: Option<(Plan, Aabb)>,
}

impl Liquids {
    /// Plans the step, before any other matter has taken it. Returns the part of the world that liquid may reach.
    pub fn prepare(&mut self, around: &Surroundings, parcels: &[Parcel], stir: Option<&Hold>) -> Option<Aabb> {
        let (settings, range, work) = (around.settings, self.range(around.settings), &mut self.workspace.0);
        self.notice = None;
        work.plan = None;
        work.poured.clear();
        for (kind, source) in self.sources.iter_mut().enumerate() {
            source.pour(kind, settings.time_step(), settings.gravity, &mut work.poured);
        }
        let totals = self.totals.plus(&Totals::of(&work.poured, &|kind| self.sources[kind as usize].mass()));
        if totals.count == 0.0 {
            return None;
        }
        let fields = around.fields.all().iter().filter_map(|(_, field)| Zone::of_field(field, self.origin));
        let hand =
            stir.map(|stir| Zone::of_hand((stir.position - self.origin).as_vec3(), stir.radius, stir.velocity.into()));
        let plan = self.pace.plan(settings, &self.sources, &totals, range, fields.chain(hand).collect());
        let margin = plan.margin + stir.map_or(0.0, |stir| stir.velocity.length() * settings.time_step());
        let region = Aabb { min: Vec3A::from(totals.low), max: totals.high.into() }.padded(margin);
        work.parcels = work.sheets.note_starts(parcels, self.origin);
        work.plan = Some((plan, region));
        Some(region.placed_at(self.origin))
    }

    /// Takes the step, after all other matter has.
    pub fn step(&mut self, around: &Surroundings, proxies: &mut Proxies, parcels: &mut [Parcel]) {
        let mut work = std::mem::take(&mut self.workspace.0);

        if let Some((plan, region)) = work.plan.take() {
            let find =
                |&(slot, first): &(u32, usize)| Some((parcels.iter().position(|parcel| parcel.slot == slot)?, first));
            let places: Vec<_> = work.parcels.iter().filter_map(find).collect();
            let surfaces = places.iter().map(|&(place, first)| (&parcels[place], first));
            work.sheets.note_ends(surfaces, self.origin, &region, around.settings.time_step());
            proxies.begin(plan.searches * plan.rules.substeps_per_search);
            let mut walls = Walls { origin: self.origin, bodies: around.bodies, proxies, sheets: &mut work.sheets };
            let device = device::find(around.settings.liquid_device).ok().flatten();
            let device =
                device.filter(|device| !self.has_lost_device && self.capacity() <= device.capacity(plan.is_mixed));
            let outcome = match device {
                Some(device) => self.step_on(&*device, &work.poured, &plan, &mut walls).map(Some),
                None => self.store.resident().map_or(Ok(None), |resident| resident.download().map(|_| None)),
            };
            if let Err(fault) = &outcome {
                self.store.abandon_device();
                self.has_lost_device = true;
                self.notice =
                    Some(format!("the liquid goes back to its last copy and carries on on the CPU, as {fault}"));
            }
            if outcome.ok().flatten().is_none() {
                let particles = self.store.edit();
                particles.append(&mut work.poured);
                walls.sheets.build_tree();
                work.cpu.step(particles, &plan, &mut walls, around.pool);
                self.recount();
            }
            proxies.end();
            places.into_iter().for_each(|(place, first)| work.sheets.deliver(&mut parcels[place], first));
        }
        self.workspace.0 = work;
    }

    fn step_on(
        &mut self,
        device: &dyn Device,
        poured: &[Particle],
        plan: &Plan,
        walls: &mut Walls,
    ) -> Result<(), Fault> {
        // The window may have opened a device of its own since the last step.
        if self.store.resident().is_some_and(|resident| !resident.is_on(device)) {
            self.store.edit();
        }
        let (totals, counts) = self.store.lend(|particles| device.upload(particles))?.step(poured, plan, walls)?;
        self.totals = totals;
        self.sources.iter_mut().zip(counts).for_each(|(source, count)| source.count = count as usize);
        Ok(())
    }
}
