//! The liquid on the CPU. Particles are cut into runs of a fixed length, and each sums only what it reads,
//! so the result does not depend on the threads.

mod contacts;
mod neighbours;
mod pairs;
mod substep;
mod walls;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd};
use glam::{Vec3, Vec3A};

use self::contacts::{Contact, Placements, WallSearch};
use self::neighbours::{Cells, Entry, Lists};
use self::pairs::{Pairs, Viscous};
use self::substep::Walls;
use super::boundary::Boundary;
use super::particle::Particle;
use super::plan::Plan;
use crate::physics::math::{Real, Spatial};
use crate::physics::parallel::{Chunks, Pool, Shared, outputs};
use crate::physics::particles::LiquidLoad;

/// The particles in one task. It is a multiple of every register's width.
const RUN: usize = 256;

#[derive(Default)]
struct Run {
    lists: Lists,
    contacts: Vec<Contact>,
    /// Whether any contact is with something that moves or can be pushed.
    is_coupled: bool,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Cpu {
    cells: Cells,
    sorted: Vec<Particle>,
    runs: Vec<Run>,
    /// What neighbours read. Each table has an entry for each particle, and then one for nobody.
    /// These are positions with inverse radii, velocities with viscosities, and positions with pressure terms.
    positions: Vec<Entry>,
    velocities: Vec<Entry>,
    pressures: Vec<Entry>,
    /// Under surface tension, scaled normals with tensions.
    normals: Vec<Entry>,
    /// A copy of `positions` to read radii from while that is written, or of its first entry if that is enough.
    radii: Vec<Entry>,
    /// For each coupled body, how many particles share it.
    sharers: Vec<f32>,
    /// For each, what it is yet to be given, and the change of its velocity in this substep.
    loads: Vec<LiquidLoad>,
    changes: Vec<Spatial>,
    /// How many particles of each phase left the range in the last step.
    pub strays: Vec<u32>,
}

/// A step, and what it runs on.
#[derive(Clone, Copy)]
struct Pass<'a, S> {
    simd: S,
    plan: &'a Plan,
    pool: &'a Pool,
}

/// A particle's entries in `positions` and in `velocities`.
#[inline(always)]
fn entries(particle: &Particle, plan: &Plan) -> (Entry, Entry) {
    let phase = &plan.phases[particle.phase as usize];
    (Entry::new(particle.position, phase.inverse_radius), Entry::new(particle.velocity, phase.viscosity))
}

/// Cuts one particle's contacts off the front of its run's.
#[inline(always)]
fn own<'a>(contacts: &mut &'a mut [Contact], particle: usize) -> &'a mut [Contact] {
    let count = contacts.iter().take_while(|contact| contact.particle == particle).count();
    contacts.split_off_mut(..count).unwrap_or_default()
}

impl Cpu {
    pub fn step(&mut self, particles: &mut Vec<Particle>, plan: &Plan, boundary: &mut Boundary, pool: &Pool) {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        match (level.as_avx512(), level.as_avx2(), level.as_sse2()) {
            (Some(simd), ..) => self.step_with(Pass { simd, plan, pool }, particles, boundary),
            (_, Some(simd), _) => self.step_with(Pass { simd, plan, pool }, particles, boundary),
            (.., Some(simd)) => self.step_with(Pass { simd, plan, pool }, particles, boundary),
            _ => unreachable!("every x86-64 has SSE 2"),
        }
        #[cfg(not(target_arch = "x86_64"))]
        fearless_simd::dispatch!(level, simd => self.step_with(Pass { simd, plan, pool }, particles, boundary));
    }

    fn step_with<S: Simd>(&mut self, pass: Pass<S>, particles: &mut Vec<Particle>, boundary: &mut Boundary) {
        let Pass { plan, pool, .. } = pass;
        for particle in particles.iter_mut() {
            particle.compression *= plan.params.easing;
            particle.mean_compression *= plan.params.easing;
        }
        self.strays = vec![0; plan.phases.len()];
        self.loads = vec![LiquidLoad::ZERO; boundary.coupling.bodies.len()];
        let mut placements = Placements::default();
        for search in 0..plan.searches {
            self.search(pass, particles, &WallSearch::new(boundary, plan, search, &mut placements));
            self.count_sharers(particles.len(), boundary);
            for substep in 0..plan.params.substeps_per_search {
                self.find_pressures(pass, particles, substep % plan.params.viscous_stride == 0);
                self.press_bodies(particles, plan, boundary.coupling);
                self.integrate(pass, particles);
                self.move_walls(particles, plan, boundary);
            }
        }
        self.loads.iter().enumerate().for_each(|(body, load)| boundary.coupling.push_about_center(body, load.impulse));
        // The walls may jump before the next step, so any particle that has crossed one goes back now.
        let walls = WallSearch::new(boundary, plan, plan.searches, &mut placements);
        pool.run((Shared::new(&mut self.runs), Chunks::new(particles, RUN)), |(run, (_, particles))| {
            walls.put_back(particles, &run.contacts)
        });
    }

    fn search<S: Simd>(&mut self, pass: Pass<S>, particles: &mut Vec<Particle>, walls: &WallSearch) {
        let Pass { simd, plan, pool } = pass;
        let Self { cells, sorted, runs, positions, velocities, pressures, normals, radii, strays, .. } = self;
        neighbours::sort(cells, particles, plan, strays);
        let count = cells.len();
        sorted.resize(count, Particle::zeroed());
        // Nobody is too far away to count.
        let (far, zero) = (Entry::new(Vec3::splat(1e9), 1.0), Entry::new(Vec3::ZERO, 0.0));
        for (table, nobody) in [(&mut *positions, far), (&mut *velocities, zero), (pressures, far), (normals, zero)] {
            table.resize(count + 1, nobody);
            table[count] = nobody;
        }
        let runs = Shared::new(outputs(runs, count.div_ceil(RUN)));
        let parts = ((runs, Chunks::new(sorted, RUN)), (Chunks::new(positions, RUN), Chunks::new(velocities, RUN)));
        pool.run(parts, |((run, (first, sorted)), ((_, positions), (_, velocities)))| {
            sorted.iter_mut().zip(&cells.indices[first..]).for_each(|(new, &old)| *new = particles[old as usize]);
            simd.vectorize(
                #[inline(always)]
                || run.lists.fill(simd, cells, [sorted, particles], plan),
            );
            walls.find(sorted, &mut run.contacts);
            run.is_coupled = run.contacts.iter().any(|contact| !contact.is_fixed || contact.velocity != Vec3A::ZERO);
            for (particle, (position, velocity)) in sorted.iter().zip(positions.iter_mut().zip(velocities)) {
                (*position, *velocity) = entries(particle, plan);
            }
        });
        std::mem::swap(particles, sorted);
        radii.clear();
        let needs_all = plan.is_mixed || plan.params.has_tension == 1;
        radii.extend_from_slice(&positions[..if needs_all { count + 1 } else { 1 }]);
    }

    fn count_sharers(&mut self, count: usize, boundary: &Boundary) {
        self.sharers = vec![1.0; boundary.coupling.bodies.len()];
        for contact in
            self.runs[..count.div_ceil(RUN)].iter().filter(|run| run.is_coupled).flat_map(|run| &run.contacts)
        {
            self.sharers[contact.body] += f32::from(contact.is_near);
        }
    }

    fn find_pressures<S: Simd>(&mut self, pass: Pass<S>, particles: &mut [Particle], is_viscous: bool) {
        let Pass { simd, plan, pool } = pass;
        let Self { runs, positions, velocities, pressures, normals, .. } = self;
        let outputs = (Chunks::new(pressures, RUN), Chunks::new(normals, RUN));
        let parts = ((Shared::new(runs), Chunks::new(particles, RUN)), outputs);
        pool.run(parts, |((run, (first, particles)), ((_, pressures), (_, normals)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let lanes = Real::<S>::LEN;
                    let has_tension = plan.params.has_tension == 1;
                    let mut contacts = &mut run.contacts[..];
                    for (group, members) in particles.chunks_mut(lanes).enumerate() {
                        let pairs = Pairs { simd, first: first + group * lanes, neighbours: run.lists.of_group(group) };
                        let has_walls = contacts.first().is_some_and(|contact| contact.particle < (group + 1) * lanes);
                        let (gradients, densities) = match has_walls || has_tension || plan.is_mixed {
                            true => pairs.density::<false>(positions),
                            false => pairs.density::<true>(positions),
                        };
                        let gradients = gradients.rows();
                        let tables = [&positions[..], velocities];
                        let viscous = if is_viscous { Some(pairs.viscosity(tables, &plan.params)) } else { None };
                        for (lane, particle) in members.iter_mut().enumerate() {
                            let place = group * lanes + lane;
                            let gradient = Vec3A::from_vec4(gradients.get(lane).into());
                            let viscous = viscous.as_ref().map(|all| Viscous {
                                force: Vec3::new(all.force.x[lane], all.force.y[lane], all.force.z[lane]),
                                density_rate: all.density_rate[lane],
                                closing_rate: all.closing_rate[lane],
                            });
                            let contacts = own(&mut contacts, place);
                            substep::find_pressure(particle, (gradient, densities[lane]), viscous, contacts, plan);
                            if has_tension {
                                let phase = &plan.phases[particle.phase as usize];
                                normals[place] = substep::surface_energy(particle, gradient, phase);
                            }
                            pressures[place] = Entry::new(particle.position, particle.pressure_term);
                        }
                    }
                },
            );
        });
    }

    fn integrate<S: Simd>(&mut self, Pass { simd, plan, pool }: Pass<S>, particles: &mut [Particle]) {
        let Self { runs, positions, velocities, pressures, normals, radii, sharers, .. } = self;
        let outputs = (Chunks::new(positions, RUN), Chunks::new(velocities, RUN));
        let parts = ((Shared::new(runs), Chunks::new(particles, RUN)), outputs);
        pool.run(parts, |((run, (first, particles)), ((_, positions), (_, velocities)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let lanes = Real::<S>::LEN;
                    let mut contacts = &mut run.contacts[..];
                    for (group, members) in particles.chunks_mut(lanes).enumerate() {
                        let pairs = Pairs { simd, first: first + group * lanes, neighbours: run.lists.of_group(group) };
                        let mut forces = match plan.is_mixed {
                            true => pairs.pressure::<true>([pressures, radii], &plan.params),
                            false => pairs.pressure::<false>([pressures, radii], &plan.params),
                        };
                        if plan.params.has_tension == 1 {
                            forces = forces + pairs.surface_tension([pressures, radii, normals]);
                        }
                        let forces = forces.rows();
                        for (lane, particle) in members.iter_mut().enumerate() {
                            let place = group * lanes + lane;
                            let walls = Walls { contacts: own(&mut contacts, place), sharers };
                            substep::integrate(particle, Vec3A::from_vec4(forces.get(lane).into()), walls, plan);
                            (positions[place], velocities[place]) = entries(particle, plan);
                        }
                    }
                },
            );
        });
    }
}
