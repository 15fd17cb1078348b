//! One step of all the liquid: pouring, planning, and the hand-over to a back end.

use std::sync::Arc;

use glam::Vec3A;

use super::Liquids;
use super::cpu::Cpu;
use super::device::{self, Device, Fault, Report};
use super::particle::{Particle, Totals};
use super::plan::Plan;
use super::walls::{Sheets, Walls};
use super::zone::Zone;
use crate::physics::math::Aabb;
use crate::physics::matter::{Hold, Parcel, Surroundings};
use crate::physics::proxies::Proxies;
use crate::physics::settings::LiquidDevice;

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
            let device = self.choose_device(around.settings.liquid_device, &plan);
            let on_device = self.step_on(device.as_deref(), &work.poured, &plan, &mut walls);
            if let Err(fault) = &on_device {
                self.give_up_device(fault);
            }
            if on_device != Ok(true) {
                let particles = self.store.edit();
                particles.append(&mut work.poured);
                walls.sheets.build_tree();
                work.cpu.step(particles, &plan, &mut walls, around.pool);
                self.recount();
                self.sources.iter_mut().zip(&work.cpu.strays).for_each(|(source, &n)| source.strays = n as usize);
            }
            proxies.end();
            places.into_iter().for_each(|(place, first)| work.sheets.deliver(&mut parcels[place], first));
        }
        self.workspace.0 = work;
    }

    /// `None` for the CPU.
    fn choose_device(&mut self, setting: LiquidDevice, plan: &Plan) -> Option<Arc<dyn Device>> {
        let with_room = |device: Arc<dyn Device>| match device.capacity(plan.is_mixed) {
            room if room < self.capacity() => Err(format!("the graphics device has room for only {room} particles")),
            _ => Ok(device),
        };
        let setting = if self.has_lost_device { LiquidDevice::Cpu } else { setting };
        self.accept(device::find(setting).and_then(|device| device.map(with_room).transpose()))
    }

    /// A fall back to the CPU is told of once.
    fn accept(&mut self, found: Result<Option<Arc<dyn Device>>, Fault>) -> Option<Arc<dyn Device>> {
        if let (Err(fault), false) = (&found, std::mem::replace(&mut self.has_fallen_back, found.is_err())) {
            self.notice = Some(format!("the liquid runs on the CPU, as {fault}"));
        }
        found.ok().flatten()
    }

    /// Returns whether it took the step, which it does if there is a device.
    fn step_on(
        &mut self,
        device: Option<&dyn Device>,
        poured: &[Particle],
        plan: &Plan,
        walls: &mut Walls,
    ) -> Result<bool, Fault> {
        // The window may have opened another device since the last step.
        if self.store.resident().is_some_and(|resident| !device.is_some_and(|device| resident.is_on(device))) {
            self.store.bring_back();
        }
        self.store.check()?;
        let Some(device) = device else { return Ok(false) };
        let Report { totals, counts } = self.store.step(device, |resident| resident.step(poured, plan, walls))?;
        self.totals = totals;
        for (source, [count, strays]) in self.sources.iter_mut().zip(counts) {
            (source.count, source.strays) = (count as usize, strays as usize);
        }
        Ok(true)
    }

    fn give_up_device(&mut self, fault: &str) {
        self.has_lost_device = true;
        self.notice = Some(match self.store.abandon_device() {
            0 => format!("the liquid carries on on the CPU, as {fault}"),
            steps => {
                format!("the liquid goes back {steps} steps, to its last copy, and carries on on the CPU, as {fault}")
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_that_cannot_be_used_is_told_of_once_and_the_lack_of_one_never() {
        let mut liquids = Liquids::default();
        let notices = [Ok(None), Err("it is odd".into()), Err("it is odd".into())].map(|found| {
            assert!(liquids.accept(found).is_none());
            liquids.notice.take()
        });
        assert_eq!(notices, [None, Some("the liquid runs on the CPU, as it is odd".into()), None]);
    }
}
