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
use self::pairs::{Motion, NOBODY};
use self::substep::Sums;
use super::particle::Particle;
use super::plan::Plan;
use super::walls::Walls;
use crate::physics::parallel::{Chunks, Pool, Shared, outputs};
use crate::physics::wide::{MAX_LANES, Real};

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
    /// What neighbours read in each half of a substep. Both end with nobody.
    motions: Vec<Motion>,
    loads: Vec<[f32; 4]>,
    /// Empty unless the spacings differ.
    sharpnesses: Vec<f32>,
    touches: Vec<f32>,
}

fn motion(particle: &Particle, plan: &Plan) -> Motion {
    let kind = &plan.kinds[particle.kind as usize];
    Motion { place: particle.position.extend(kind.sharpness).into(), flow: particle.velocity.extend(kind.drag).into() }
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
        for search in 0..plan.searches {
            self.search(simd, particles, plan, &Survey::new(walls, plan, search), pool);
            self.count_touches(particles.len(), walls);
            for _ in 0..plan.substeps_per_search {
                self.feel(simd, particles, plan, pool);
                self.advance(simd, particles, plan, pool);
                self.push_walls(particles, plan, walls);
            }
        }
    }

    fn search<S: Simd>(&mut self, simd: S, particles: &mut Vec<Particle>, plan: &Plan, survey: &Survey, pool: &Pool) {
        let Self { cells, sorted, runs, motions, loads, sharpnesses, .. } = self;
        cells.sort(particles, plan);
        let count = cells.order.len();
        sorted.resize(count, Particle::zeroed());
        motions.resize(count + 1, NOBODY);
        loads.resize(count + 1, NOBODY.place);
        (motions[count], loads[count]) = (NOBODY, NOBODY.place);
        let runs = Shared::new(outputs(runs, count.div_ceil(RUN)));
        let parts = (runs, (Chunks::new(sorted, RUN), Chunks::new(&mut motions[..count], RUN)));
        pool.run(parts, |(run, ((first, sorted), (_, motions)))| {
            sorted
                .iter_mut()
                .zip(&cells.order[first..])
                .for_each(|(particle, &old)| *particle = particles[old as usize]);
            simd.vectorize(
                #[inline(always)]
                || run.lists.fill(simd, cells, first, sorted, plan),
            );
            survey.find(sorted, &mut run.contacts);
            run.pushes = run.contacts.iter().any(|contact| !contact.is_firm || contact.velocity != Vec3A::ZERO);
            motions.iter_mut().zip(&*sorted).for_each(|(row, particle)| *row = motion(particle, plan));
        });
        std::mem::swap(particles, sorted);
        sharpnesses.clear();
        if plan.is_mixed {
            sharpnesses.extend(motions.iter().map(|motion| motion.place[3]).chain([1.0; MAX_LANES]));
        }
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

    fn feel<S: Simd>(&mut self, simd: S, particles: &mut [Particle], plan: &Plan, pool: &Pool) {
        let Self { runs, motions, loads, touches, .. } = self;
        let (count, lanes) = (particles.len(), Real::<S>::LEN);
        let parts = (Shared::new(runs), (Chunks::new(particles, RUN), Chunks::new(&mut loads[..count], RUN)));
        pool.run(parts, |(run, ((first, particles), (_, loads)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut contacts = &mut run.contacts[..];
                    for (group, (members, loads)) in
                        particles.chunks_mut(lanes).zip(loads.chunks_mut(lanes)).enumerate()
                    {
                        let all =
                            pairs::weigh(simd, motions, first + group * lanes, run.lists.of_group(group), &plan.rules);
                        for (lane, (particle, load)) in members.iter_mut().zip(loads).enumerate() {
                            let sums = Sums {
                                crowding: all.crowding.get(lane).into(),
                                force: all.force.get(lane).into(),
                                churn: all.churn.as_slice()[lane],
                            };
                            substep::feel(particle, &sums, own(&mut contacts, group * lanes + lane), plan, touches);
                            *load = particle.position.extend(particle.load).into();
                        }
                    }
                },
            );
        });
    }

    fn advance<S: Simd>(&mut self, simd: S, particles: &mut [Particle], plan: &Plan, pool: &Pool) {
        let Self { runs, motions, loads, sharpnesses, touches, .. } = self;
        let (count, lanes, sharpness) = (particles.len(), Real::<S>::LEN, plan.kinds[0].sharpness);
        let parts = (Shared::new(runs), (Chunks::new(particles, RUN), Chunks::new(&mut motions[..count], RUN)));
        pool.run(parts, |(run, ((first, particles), (_, motions)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut contacts = &mut run.contacts[..];
                    for (group, (members, motions)) in
                        particles.chunks_mut(lanes).zip(motions.chunks_mut(lanes)).enumerate()
                    {
                        let forces = pairs::press(
                            simd,
                            loads,
                            first + group * lanes,
                            run.lists.of_group(group),
                            sharpness,
                            sharpnesses,
                        );
                        for (lane, (particle, row)) in members.iter_mut().zip(motions).enumerate() {
                            let force = Vec3A::from_vec4(Vec4::from(forces.get(lane)));
                            substep::advance(particle, force, own(&mut contacts, group * lanes + lane), plan, touches);
                            *row = motion(particle, plan);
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
