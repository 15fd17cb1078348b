//! The liquid on the CPU. Particles are cut into runs of a fixed length, and each sums only what it reads,
//! so the result does not depend on the threads.

mod contacts;
mod neighbours;
mod pairs;
mod substep;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};
use glam::{Vec3A, Vec4};

use self::contacts::{Contact, Owner, Survey};
use self::neighbours::{Cells, Lists};
use self::pairs::NOWHERE;
use self::substep::Rubbing;
use super::particle::Particle;
use super::plan::Plan;
use super::walls::Walls;
use crate::physics::math::Real;
use crate::physics::parallel::{Chunks, Pool, Shared, outputs};

/// Particles in one task.
const RUN: usize = 256;

#[derive(Default)]
struct Run {
    lists: Lists,
    contacts: Vec<Contact>,
    /// Whether any contact is with something that can be pushed.
    pushes: bool,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Cpu {
    cells: Cells,
    sorted: Vec<Particle>,
    runs: Vec<Run>,
    /// What neighbours read: positions with sharpnesses, velocities with drags, and positions with loads.
    places: Vec<[f32; 4]>,
    flows: Vec<[f32; 4]>,
    loads: Vec<[f32; 4]>,
    /// Under surface tension, scaled normals with tensions.
    skins: Vec<[f32; 4]>,
    /// A copy of `places` for its sharpnesses, or of its first row if that is all that is needed.
    sharpnesses: Vec<[f32; 4]>,
    touches: Vec<f32>,
    /// How many particles of each kind left the range in the last step.
    pub strays: Vec<u32>,
}

/// Its rows of `places` and of `flows`.
#[inline(always)]
fn rows(particle: &Particle, plan: &Plan) -> ([f32; 4], [f32; 4]) {
    let kind = &plan.kinds[particle.kind as usize];
    (particle.position.extend(kind.sharpness).into(), particle.velocity.extend(kind.drag).into())
}

/// Cuts one particle's contacts off the front of its run's.
#[inline(always)]
fn own<'a>(contacts: &mut &'a mut [Contact], particle: usize) -> &'a mut [Contact] {
    let count = contacts.iter().take_while(|contact| contact.particle == particle).count();
    contacts.split_off_mut(..count).unwrap_or_default()
}

impl Cpu {
    pub fn step(&mut self, particles: &mut Vec<Particle>, plan: &Plan, walls: &mut Walls, pool: &Pool) {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(simd), ..) => self.step_with(simd, particles, plan, walls, pool),
            (_, Some(simd), _) => self.step_with(simd, particles, plan, walls, pool),
            (.., simd) => self.step_with(simd.expect("every x86-64 has SSE 2"), particles, plan, walls, pool),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => self.step_with(simd, particles, plan, walls, pool));
    }

    fn step_with<S: Simd>(
        &mut self,
        simd: S,
        particles: &mut Vec<Particle>,
        plan: &Plan,
        walls: &mut Walls,
        pool: &Pool,
    ) {
        for particle in particles.iter_mut() {
            particle.squeeze *= plan.rules.easing;
            particle.settled *= plan.rules.easing;
        }
        self.strays.clear();
        self.strays.resize(plan.kinds.len(), 0);
        let mut placements = Vec::new();
        for search in 0..plan.searches {
            self.search(simd, particles, plan, &Survey::new(walls, plan, search, &mut placements), pool);
            self.count_touches(particles.len(), walls);
            for substep in 0..plan.rules.substeps_per_search {
                self.feel(simd, particles, substep % plan.rules.substeps_per_rub == 0, plan, pool);
                self.advance(simd, particles, plan, pool);
                self.push_walls(particles, plan, walls);
            }
        }
        // The walls may jump before the next step, so any particle that has crossed one goes back now.
        let survey = Survey::new(walls, plan, plan.searches, &mut placements);
        pool.run((Shared::new(&mut self.runs), Chunks::new(particles, RUN)), |(run, (_, particles))| {
            survey.settle(particles, &run.contacts)
        });
    }

    fn search<S: Simd>(&mut self, simd: S, particles: &mut Vec<Particle>, plan: &Plan, survey: &Survey, pool: &Pool) {
        let Self { cells, sorted, runs, places, flows, loads, skins, sharpnesses, strays, .. } = self;
        cells.sort(particles, plan, strays);
        let count = cells.order.len();
        sorted.resize(count, Particle::zeroed());
        for (table, nobody) in [(&mut *places, NOWHERE), (&mut *flows, [0.0; 4]), (loads, NOWHERE), (skins, [0.0; 4])] {
            table.resize(count + 1, nobody);
            table[count] = nobody;
        }
        let runs = Shared::new(outputs(runs, count.div_ceil(RUN)));
        let parts = ((runs, Chunks::new(sorted, RUN)), (Chunks::new(places, RUN), Chunks::new(flows, RUN)));
        pool.run(parts, |((run, (first, sorted)), ((_, places), (_, flows)))| {
            sorted
                .iter_mut()
                .zip(&cells.order[first..])
                .for_each(|(particle, &old)| *particle = particles[old as usize]);
            simd.vectorize(
                #[inline(always)]
                || run.lists.fill(simd, cells, sorted, plan),
            );
            survey.find(sorted, &mut run.contacts);
            run.pushes = run.contacts.iter().any(|contact| !contact.is_firm || contact.velocity != Vec3A::ZERO);
            for (particle, (place, flow)) in sorted.iter().zip(places.iter_mut().zip(flows)) {
                (*place, *flow) = rows(particle, plan);
            }
        });
        std::mem::swap(particles, sorted);
        sharpnesses.clear();
        sharpnesses.extend_from_slice(&places[..if plan.is_mixed || plan.rules.is_tense == 1 { count + 1 } else { 1 }]);
    }

    fn count_touches(&mut self, count: usize, walls: &Walls) {
        self.touches.clear();
        self.touches.resize(walls.proxies.list.len(), 1.0);
        for run in self.runs[..count.div_ceil(RUN)].iter().filter(|run| run.pushes) {
            for contact in run.contacts.iter().filter(|contact| contact.is_near) {
                if let Owner::Proxy(proxy) = contact.owner {
                    self.touches[proxy] += 1.0;
                }
            }
        }
    }

    fn feel<S: Simd>(&mut self, simd: S, particles: &mut [Particle], rubs: bool, plan: &Plan, pool: &Pool) {
        let (Self { runs, places, flows, loads, skins, touches, .. }, lanes) = (self, Real::<S>::LEN);
        let is_tense = plan.rules.is_tense == 1;
        let parts =
            ((Shared::new(runs), Chunks::new(particles, RUN)), (Chunks::new(loads, RUN), Chunks::new(skins, RUN)));
        pool.run(parts, |((run, (first, particles)), ((_, loads), (_, skins)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut contacts = &mut run.contacts[..];
                    for (group, (members, loads)) in
                        particles.chunks_mut(lanes).zip(loads.chunks_mut(lanes)).enumerate()
                    {
                        let (first, neighbours) = (first + group * lanes, run.lists.of_group(group));
                        let has_walls = contacts.first().is_some_and(|contact| contact.particle < (group + 1) * lanes);
                        let sums = match has_walls || is_tense || plan.is_mixed {
                            true => pairs::weigh::<S, false>(simd, places, first, neighbours),
                            false => pairs::weigh::<S, true>(simd, places, first, neighbours),
                        };
                        let rubbed = if rubs {
                            Some(pairs::rub(simd, [places, flows], first, neighbours, &plan.rules))
                        } else {
                            None
                        };
                        for (lane, (particle, load)) in members.iter_mut().zip(loads).enumerate() {
                            let rubbing = rubbed.as_ref().map(|(forces, churns)| Rubbing {
                                force: forces.get(lane).into(),
                                churn: churns.as_slice()[lane],
                            });
                            let contacts = own(&mut contacts, group * lanes + lane);
                            substep::feel(particle, sums.get(lane).into(), rubbing, contacts, plan, touches);
                            *load = particle.position.extend(particle.load).into();
                            if is_tense {
                                skins[group * lanes + lane] = substep::skin(
                                    &plan.kinds[particle.kind as usize],
                                    Vec3A::from_slice(&sums.get(lane)),
                                    contacts,
                                );
                            }
                        }
                    }
                },
            );
        });
    }

    fn advance<S: Simd>(&mut self, simd: S, particles: &mut [Particle], plan: &Plan, pool: &Pool) {
        let (Self { runs, places, flows, loads, skins, sharpnesses, touches, .. }, lanes) = (self, Real::<S>::LEN);
        let parts =
            ((Shared::new(runs), Chunks::new(particles, RUN)), (Chunks::new(places, RUN), Chunks::new(flows, RUN)));
        pool.run(parts, |((run, (first, particles)), ((_, places), (_, flows)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut contacts = &mut run.contacts[..];
                    for (group, members) in particles.chunks_mut(lanes).enumerate() {
                        let (first, neighbours) = (first + group * lanes, run.lists.of_group(group));
                        let mut forces = match plan.is_mixed {
                            true => pairs::press::<S, true>(simd, [loads, sharpnesses], first, neighbours, &plan.rules),
                            false => {
                                pairs::press::<S, false>(simd, [loads, sharpnesses], first, neighbours, &plan.rules)
                            }
                        };
                        if plan.rules.is_tense == 1 {
                            forces = forces + pairs::pull(simd, [loads, sharpnesses, skins], first, neighbours);
                        }
                        let forces = forces.rows();
                        for (lane, particle) in members.iter_mut().enumerate() {
                            let (place, force) = (group * lanes + lane, Vec3A::from_vec4(Vec4::from(forces.get(lane))));
                            substep::advance(particle, force, own(&mut contacts, place), plan, touches);
                            (places[place], flows[place]) = rows(particle, plan);
                        }
                    }
                },
            );
        });
    }

    /// Gives the walls their impulses, in a fixed order, and moves them.
    fn push_walls(&mut self, particles: &[Particle], plan: &Plan, walls: &mut Walls) {
        let runs = &mut self.runs[..particles.len().div_ceil(RUN)];
        for (run, particles) in runs.iter().zip(particles.chunks(RUN)).filter(|(run, _)| run.pushes) {
            for contact in run.contacts.iter().filter(|contact| !contact.is_firm && contact.impulse != Vec3A::ZERO) {
                match contact.owner {
                    Owner::Proxy(proxy) => walls.proxies.push(proxy, contact.arm, contact.impulse),
                    Owner::Triangle(triangle) => {
                        let dragged = substep::dragged_mass(&particles[contact.particle], contact, plan);
                        walls.sheets.push(triangle, contact.arm, contact.impulse.extend(dragged));
                    }
                }
            }
        }
        walls.proxies.react();
        for contact in runs.iter_mut().filter(|run| run.pushes).flat_map(|run| &mut run.contacts) {
            if let Owner::Proxy(proxy) = contact.owner {
                contact.velocity = walls.proxies.velocity(proxy).at(contact.arm);
            }
            contact.gap -= contact.velocity.dot(contact.normal) * plan.rules.substep;
        }
        walls.proxies.advance();
    }
}
