//! The liquid on the CPU. Particles are cut into runs of a fixed length, and each sums only what it reads,
//! so the result does not depend on the threads.

mod contacts;
mod neighbours;
mod pairs;
mod pores;
mod substep;
mod walls;
mod weight;

use bytemuck::Zeroable;
use fearless_simd::Simd;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A};

use self::contacts::{Contact, Placements, WallSearch};
use self::neighbours::{Cells, Entry, Lists};
use self::pairs::{Pairs, Viscous};
use self::pores::{Link, NodeState, Pore};
use self::substep::Walls;
use super::boundary::Boundary;
use super::particle::Particle;
use super::plan::Plan;
use crate::physics::math::{Real, simd_level};
use crate::physics::parallel::{Chunks, Pool, Shared, outputs};
use crate::physics::particles::{Answer, Coupling, LiquidLoad};

/// The particles in one task. It is a multiple of every register's width.
const RUN: usize = 256;

#[derive(Default)]
struct Run {
    lists: Lists,
    contacts: Vec<Contact>,
    /// Whether any contact is with something that moves or can be pushed.
    is_coupled: bool,
    /// One for each particle, or none if no grains are near.
    pores: Vec<Pore>,
    links: Vec<Link>,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Cpu {
    cells: Cells,
    sorted: Vec<Particle>,
    runs: Vec<Run>,
    /// What neighbours read. Each table has an entry for each particle, and then one for nobody.
    /// These are positions with weights, velocities with viscosities, and positions with weighted pressure terms.
    positions: Vec<Entry>,
    velocities: Vec<Entry>,
    pressures: Vec<Entry>,
    /// The weighted sums of the kernel's gradient, with the weights.
    gradients: Vec<Entry>,
    /// Under surface tension, scaled normals with tensions.
    normals: Vec<Entry>,
    /// Inverse radii. If no two differ, there is only the first.
    radii: Vec<Entry>,
    /// For each coupled body, how many particles share it.
    sharers: Vec<f32>,
    /// For each, what it is yet to be given, and its answer in this substep.
    loads: Vec<LiquidLoad>,
    answers: Vec<Answer>,
    nodes: Vec<NodeState>,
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

/// A particle's entries in `positions` and in `velocities`. Readies its contacts for a substep.
#[inline(always)]
fn entries(particle: &Particle, contacts: &mut [Contact], plan: &Plan) -> (Entry, Entry) {
    let phase = &plan.phases[particle.phase as usize];
    let weight = if contacts.is_empty() { 1.0 } else { weight::weigh(contacts, phase) };
    (Entry::new(particle.position, weight), Entry::new(particle.velocity, phase.viscosity))
}

/// Cuts one particle's contacts off the front of its run's.
#[inline(always)]
fn own<'a>(contacts: &mut &'a mut [Contact], particle: usize) -> &'a mut [Contact] {
    let count = contacts.iter().take_while(|contact| contact.particle == particle).count();
    contacts.split_off_mut(..count).unwrap_or_default()
}

#[inline(always)]
fn pore_at(pores: &[Pore], particle: usize) -> &Pore {
    pores.get(particle).unwrap_or(&Pore::OPEN)
}

impl Cpu {
    pub fn step(&mut self, particles: &mut Vec<Particle>, plan: &Plan, boundary: &mut Boundary, pool: &Pool) {
        let level = simd_level();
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
        self.nodes.clear();
        self.nodes.resize(boundary.beds.nodes.len(), NodeState::default());
        let mut placements = Placements::default();
        for search in 0..plan.searches {
            self.search(pass, particles, &WallSearch::new(boundary, plan, search, &mut placements));
            self.count_sharers(particles.len(), boundary);
            for substep in 0..plan.params.substeps_per_search {
                for (load, &thrust) in self.loads.iter_mut().zip(&boundary.thrusts) {
                    load.impulse = load.impulse + thrust * plan.params.substep;
                }
                if boundary.beds.are_near() {
                    let time = search as f32 * plan.params.interval + substep as f32 * plan.params.substep;
                    self.soak(particles, boundary.beds, time, plan, pool);
                }
                let is_viscous = substep % plan.params.viscous_stride == 0;
                match plan.is_mixed {
                    true => self.move_particles::<S, true>(pass, particles, boundary.coupling, is_viscous),
                    false => self.move_particles::<S, false>(pass, particles, boundary.coupling, is_viscous),
                }
                self.move_walls(particles, plan, boundary);
                self.push_nodes(particles.len(), boundary.beds);
            }
        }
        self.loads.iter().enumerate().for_each(|(body, load)| boundary.coupling.push_about_center(body, load.impulse));
        boundary.wetting = self.wetting(particles, plan, boundary.coupling);
        // The walls may jump before the next step, so any particle that has crossed one goes back now.
        let walls = WallSearch::new(boundary, plan, plan.searches, &mut placements);
        pool.run((Shared::new(&mut self.runs), Chunks::new(particles, RUN)), |(run, (_, particles))| {
            walls.put_back(particles, &run.contacts)
        });
    }

    /// Unless `IS_MIXED`, all particles have one spacing.
    fn move_particles<S: Simd, const IS_MIXED: bool>(
        &mut self,
        pass: Pass<S>,
        particles: &mut [Particle],
        coupling: &mut Coupling,
        is_viscous: bool,
    ) {
        self.find_pressures::<S, IS_MIXED>(pass, particles, is_viscous);
        self.find_wall_pressures::<S, IS_MIXED>(pass, particles);
        self.press_bodies(particles, pass.plan, coupling);
        self.integrate::<S, IS_MIXED>(pass, particles);
    }

    fn search<S: Simd>(&mut self, pass: Pass<S>, particles: &mut Vec<Particle>, walls: &WallSearch) {
        let Pass { simd, plan, pool } = pass;
        let Self { cells, sorted, runs, positions, velocities, pressures, gradients, normals, radii, strays, .. } =
            self;
        neighbours::sort(cells, particles, plan, strays);
        let count = cells.len();
        sorted.resize(count, Particle::zeroed());
        // Nobody is too far away to count.
        let (far, zero) = (Entry::new(Vec3::splat(1e9), 1.0), Entry::new(Vec3::ZERO, 0.0));
        for (table, nobody) in
            [(&mut *positions, far), (&mut *velocities, zero), (pressures, far), (gradients, far), (normals, zero)]
        {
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
            run.pores.clear();
            run.links.clear();
            run.is_coupled = run.contacts.iter().any(|contact| !contact.is_fixed || contact.velocity != Vec3A::ZERO);
            let mut contacts = &mut run.contacts[..];
            for (place, particle) in sorted.iter().enumerate() {
                (positions[place], velocities[place]) = entries(particle, own(&mut contacts, place), plan);
            }
        });
        std::mem::swap(particles, sorted);
        let radius = |phase: u32| Entry::new(Vec3::ZERO, plan.phases[phase as usize].inverse_radius);
        radii.clear();
        radii.extend(particles.iter().take(if plan.is_mixed { count } else { 0 }).map(|it| radius(it.phase)));
        radii.push(radius(0));
    }

    fn count_sharers(&mut self, count: usize, boundary: &Boundary) {
        self.sharers = vec![1.0; boundary.coupling.bodies.len()];
        for contact in
            self.runs[..count.div_ceil(RUN)].iter().filter(|run| run.is_coupled).flat_map(|run| &run.contacts)
        {
            self.sharers[contact.body] += f32::from(contact.is_near);
        }
    }

    fn find_pressures<S: Simd, const IS_MIXED: bool>(
        &mut self,
        pass: Pass<S>,
        particles: &mut [Particle],
        is_viscous: bool,
    ) {
        let Pass { simd, plan, pool } = pass;
        let Self { runs, positions, velocities, pressures, gradients, normals, radii, .. } = self;
        let outputs = ((Chunks::new(pressures, RUN), Chunks::new(gradients, RUN)), Chunks::new(normals, RUN));
        let parts = ((Shared::new(runs), Chunks::new(particles, RUN)), outputs);
        pool.run(parts, |((run, (first, particles)), (((_, pressures), (_, gradients)), (_, normals)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let lanes = Real::<S>::LEN;
                    let has_tension = plan.params.has_tension == 1;
                    let mut contacts = &mut run.contacts[..];
                    for (group, members) in particles.chunks_mut(lanes).enumerate() {
                        let neighbours = run.lists.of_group(group);
                        let pairs = Pairs::<S, IS_MIXED> { simd, first: first + group * lanes, neighbours, radii };
                        let (slopes, densities) = pairs.density::<true>(positions);
                        let slopes = slopes.rows();
                        let outwards =
                            if has_tension { Some(pairs.density::<false>(positions).0.rows()) } else { None };
                        let tables = [&positions[..], velocities];
                        let viscous = if is_viscous { Some(pairs.viscosity(tables, &plan.params)) } else { None };
                        for (lane, particle) in members.iter_mut().enumerate() {
                            let place = group * lanes + lane;
                            let gradient = Vec3A::from_vec4(slopes.get(lane).into());
                            let viscous = viscous.as_ref().map(|all| Viscous {
                                force: Vec3::new(all.force.x[lane], all.force.y[lane], all.force.z[lane]),
                                density_rate: all.density_rate[lane],
                                closing_rate: all.closing_rate[lane],
                            });
                            let contacts = own(&mut contacts, place);
                            let (sums, pore) = ((gradient, densities[lane]), pore_at(&run.pores, place));
                            substep::find_pressure(particle, sums, viscous, (contacts, pore), plan);
                            if let Some(outwards) = &outwards {
                                let gradient = Vec3A::from_vec4(outwards.get(lane).into());
                                let phase = &plan.phases[particle.phase as usize];
                                normals[place] = substep::surface_energy(particle, gradient, phase);
                            }
                            let weight = positions[first + place].scalar();
                            gradients[place] = Entry::new(gradient.into(), weight);
                            pressures[place] = Entry::new(particle.position, weight * particle.pressure_term);
                        }
                    }
                },
            );
        });
    }

    /// Only for the walls that can be pushed, which answer before the liquid moves.
    fn find_wall_pressures<S: Simd, const IS_MIXED: bool>(&mut self, pass: Pass<S>, particles: &mut [Particle]) {
        let Pass { simd, plan, pool } = pass;
        let Self { runs, pressures, gradients, radii, .. } = self;
        let runs = &mut runs[..particles.len().div_ceil(RUN)];
        if !runs.iter().any(|run| run.is_coupled) {
            return;
        }
        pool.run((Shared::new(runs), Chunks::new(particles, RUN)), |(run, (first, particles))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let lanes = Real::<S>::LEN;
                    for contacts in run.contacts.chunk_by_mut(|a, b| a.particle / lanes == b.particle / lanes) {
                        if contacts.iter().any(|contact| contact.inverse_mass > 0.0) {
                            let group = contacts[0].particle / lanes;
                            let neighbours = run.lists.of_group(group);
                            let pairs = Pairs::<S, IS_MIXED> { simd, first: first + group * lanes, neighbours, radii };
                            let totals = pairs.pressure([pressures, gradients], &plan.params).1;
                            for contact in contacts {
                                let around = totals[contact.particle % lanes];
                                let (particle, pore) =
                                    (&particles[contact.particle], pore_at(&run.pores, contact.particle));
                                contact.pressure_term = substep::wall_pressure(particle, pore, around);
                            }
                        }
                    }
                },
            );
        });
    }

    fn integrate<S: Simd, const IS_MIXED: bool>(
        &mut self,
        Pass { simd, plan, pool }: Pass<S>,
        particles: &mut [Particle],
    ) {
        let Self { runs, positions, velocities, pressures, gradients, normals, radii, sharers, .. } = self;
        let outputs = (Chunks::new(positions, RUN), Chunks::new(velocities, RUN));
        let parts = ((Shared::new(runs), Chunks::new(particles, RUN)), outputs);
        pool.run(parts, |((run, (first, particles)), ((_, positions), (_, velocities)))| {
            simd.vectorize(
                #[inline(always)]
                || {
                    let lanes = Real::<S>::LEN;
                    let (mut contacts, mut links) = (&mut run.contacts[..], &mut run.links[..]);
                    for (group, members) in particles.chunks_mut(lanes).enumerate() {
                        let neighbours = run.lists.of_group(group);
                        let pairs = Pairs::<S, IS_MIXED> { simd, first: first + group * lanes, neighbours, radii };
                        let (mut forces, totals) = pairs.pressure([pressures, gradients], &plan.params);
                        if plan.params.has_tension == 1 {
                            forces = forces + pairs.surface_tension([pressures, normals]);
                        }
                        let forces = forces.rows();
                        for (lane, particle) in members.iter_mut().enumerate() {
                            let place = group * lanes + lane;
                            let contacts = own(&mut contacts, place);
                            let force = Vec3A::from_vec4(forces.get(lane).into());
                            let count = links.iter().take_while(|link| link.particle == place).count();
                            let grains = (pore_at(&run.pores, place), links.split_off_mut(..count).unwrap_or_default());
                            substep::integrate(
                                particle,
                                (force, totals[lane]),
                                Walls { contacts, sharers },
                                grains,
                                plan,
                            );
                            (positions[place], velocities[place]) = entries(particle, contacts, plan);
                        }
                    }
                },
            );
        });
    }
}
