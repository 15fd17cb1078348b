//! One step of all the liquid: pouring, planning, and the hand-over to a back end.

use std::sync::Arc;

use glam::Vec3A;

use super::boundary::Boundary;
use super::device::{self, Device, Fault, Report};
use super::particle::Totals;
use super::plan::Plan;
use super::wetting::Wetting;
use super::zone::Zone;
use super::{Liquids, film};
use crate::physics::math::Aabb;
use crate::physics::particles::{Coupling, Environment, Hold, ParticleSet};
use crate::physics::settings::LiquidDevice;

impl Liquids {
    /// Plans the step, before any other matter has taken it. Returns the part of the world that liquid may reach.
    pub fn prepare(&mut self, env: &Environment, sets: &[ParticleSet], stir: Option<&Hold>) -> Option<Aabb> {
        let settings = env.settings;
        let range = self.range(settings);
        let work = &mut self.workspace.0;
        work.plan = None;
        work.poured.clear();
        if self.is_asleep {
            return None;
        }
        for (phase, source) in self.sources.iter_mut().enumerate() {
            source.pour(phase, settings.time_step(), settings.gravity, &mut work.poured);
        }
        let totals = self.totals.plus(&Totals::of(&work.poured, &|phase| self.sources[phase as usize].mass()));
        if totals.count == 0.0 {
            self.films.clear();
            return None;
        }
        let fields = env.fields.all().iter().filter_map(|(_, field)| Zone::of_field(field, self.origin));
        let hand =
            stir.map(|stir| Zone::of_hand((stir.position - self.origin).as_vec3(), stir.radius, stir.velocity.into()));
        let mut plan = self.planner.plan(settings, &self.sources, &totals, range);
        plan.zones.extend(fields.chain(hand));
        let margin = plan.margin + stir.map_or(0.0, |stir| stir.velocity.length() * settings.time_step());
        let region = Aabb { min: Vec3A::from(totals.low), max: totals.high.into() }.padded(margin);
        work.surfaces.note_starts(sets, self.origin);
        work.beds.note_starts(sets, self.origin);
        work.plan = Some((plan, region));
        Some(region.placed_at(self.origin))
    }

    /// Takes the step, after all other matter has.
    pub fn step(&mut self, env: &Environment, coupling: &mut Coupling, sets: &mut [ParticleSet]) {
        let mut work = std::mem::take(&mut self.workspace.0);
        if let Some((plan, region)) = work.plan.take() {
            let fall = Vec3A::from(env.settings.gravity) * env.settings.time_step();
            work.surfaces.note_ends(sets, self.origin, &region, &plan, coupling);
            work.beds.note_ends(sets, self.origin, &region, &plan, &self.details);
            coupling.begin(plan.searches * plan.params.substeps_per_search);
            work.surfaces.return_momentum(sets, coupling, fall);
            let (surfaces, beds) = (&mut work.surfaces, &mut work.beds);
            let mut thrusts = film::thrusts(&self.films, coupling, self.origin, &plan);
            surfaces.brakes.drive(&mut thrusts);
            let wetting = Wetting::default();
            let mut boundary =
                Boundary { origin: self.origin, bodies: env.bodies, coupling, surfaces, beds, thrusts, wetting };
            let device = self.choose_device(env.settings.liquid_device, &plan);
            let report = self.store.step(device.as_deref(), &mut |on| on.step(&work.poured, &plan, &mut boundary));
            if let Ok(Some(Report { totals, counts })) = report.inspect_err(|fault| self.give_up_device(fault)) {
                self.totals = totals;
                for (source, [count, strays]) in self.sources.iter_mut().zip(counts) {
                    (source.count, source.strays) = (count as usize, strays as usize);
                }
            } else {
                let particles = self.store.edit();
                particles.append(&mut work.poured);
                boundary.surfaces.build_tree();
                work.cpu.step(particles, &plan, &mut boundary, env.pool);
                self.recount();
                self.sources.iter_mut().zip(&work.cpu.strays).for_each(|(source, &n)| source.strays = n as usize);
            }
            self.films = film::find(&mut boundary, &plan, &self.films);
            coupling.end();
            work.surfaces.deliver(sets, coupling, fall, plan.duration());
            work.beds.deliver(sets, self.origin, &plan, &mut self.details);
            coupling.remove_carriers();
        }
        self.workspace.0 = work;
    }

    /// Returns `None` for the CPU.
    fn choose_device(&mut self, setting: LiquidDevice, plan: &Plan) -> Option<Arc<dyn Device>> {
        let needed: usize = self.sources.iter().map(|source| source.liquid.capacity()).sum();
        let with_room = |device: Arc<dyn Device>| match device.capacity(plan.is_mixed) {
            room if room < needed => Err(format!("the graphics device has room for only {room} particles")),
            _ => Ok(device),
        };
        let setting = if self.has_lost_device { LiquidDevice::Cpu } else { setting };
        self.accept(device::find(setting).and_then(|device| device.map(with_room).transpose()))
    }

    /// The user is told of a fall back to the CPU only once.
    fn accept(&mut self, found: Result<Option<Arc<dyn Device>>, Fault>) -> Option<Arc<dyn Device>> {
        if let (Err(fault), false) = (&found, std::mem::replace(&mut self.has_fallen_back, found.is_err())) {
            self.notice = Some(format!("the liquid runs on the CPU, as {fault}"));
        }
        found.ok().flatten()
    }

    fn give_up_device(&mut self, fault: &str) {
        self.has_lost_device = true;
        let steps = self.store.abandon_device();
        let back = match steps {
            0 => String::new(),
            1 => "goes back 1 step, to its last copy, and ".to_owned(),
            _ => format!("goes back {steps} steps, to its last copy, and "),
        };
        self.notice = Some(format!("the liquid {back}carries on on the CPU, as {fault}"));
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
