//! One step of all matter.

use fearless_simd::Level;
use glam::{Vec3A, Vec4};

use super::forces::Load;
use super::kernels::Pace;
use super::parcel::{Fabric, Parcel, place, within_speed_limit};
use super::pins::Mooring;
use super::skin::FittedTree;
use super::touch::{Faces, Lookout, Neighbour, POINTS_PER_LOOKOUT, Scenery, View};
use super::{Matter, MatterId, Surroundings, grains, spray};
use crate::physics::math::Aabb;
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::proxies::Proxies;
use crate::physics::{LossCause, Settings};

/// Substeps a second, unless the settings say otherwise...
const SUBSTEP_RATE: f32 = 1200.0;
/// ...or a stiff solid needs more, up to this many, for a squeeze to cross no more than a sixth of a cell in each.
const MAX_SUBSTEP_RATE: f32 = 4800.0;
/// A parcel's region allows for its points to gain this speed in a step, in m/s.
const SURPRISE: f32 = 15.0;
/// A parcel's origin follows it when it is this many metres away, beyond its own size.
const WANDERING: f32 = 1.0;
/// The inertia that a loaded point has gained fades at this rate, in 1/s.
const UNLOADING_RATE: f32 = 20.0;
/// A parcel with more points than this shares its work among the threads. Smaller ones get a thread each.
const LARGE: usize = 1500;
const POINTS_PER_TASK: usize = 8192;

/// What a parcel needs for one step, and other parcels may read.
#[derive(Default)]
pub(crate) struct Motion {
    /// The points as this substep began.
    pub previous: Vec<Vec4>,
    /// Each point's share of the skin, as a vector.
    pub normals: Vec<Vec3A>,
    /// The furthest that a point moves in this substep.
    pub travel: f32,
    pub(super) tree: FittedTree,
    /// How much further points may move before the tree must be fitted again.
    tree_room: f32,
    has_visitors: bool,
    /// Around wherever the points may get to in the step.
    region: Aabb,
    drift: Vec3A,
    /// The mean velocity that rounding gave the points while their own constraints were solved.
    rounding: Vec3A,
    /// The points as the step began, if particles may strike the skin.
    pub(super) start: Vec<Vec4>,
    /// Each point's inverse inertia when it is not loaded.
    lightness: Vec<f32>,
    loads: Vec<Load>,
    moorings: Vec<Mooring>,
}

impl Motion {
    pub fn is_moored(&self, point: usize) -> bool {
        self.moorings.binary_search_by_key(&point, |mooring| mooring.point).is_ok()
    }
}

/// A parcel's contacts.
#[derive(Default)]
struct Contacts {
    lookouts: Vec<Lookout>,
    faces: Vec<Faces>,
}

pub(super) struct Workspace {
    pub level: Level,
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
    pool.run(Shared::new(&mut small), |(index, item)| work(*index, item, &Pool::nested()));
}

impl Matter {
    /// Adds and removes particles. Returns the regions of the world that matter may reach in the step.
    pub fn prepare(&mut self, around: &Surroundings) -> Vec<Aabb> {
        let time_step = around.settings.time_step();
        let mut reordered = false;
        for parcel in &mut self.parcels {
            reordered |= parcel.renew(around) && !parcel.is_spray();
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
            Scenery {
                neighbours,
                ..Scenery::new(parcel.origin, region, around.bodies, proxies, around.settings.time_step())
            }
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
        let needs = self
            .parcels
            .iter()
            .map(|parcel| if let Fabric::Solid(solid) = &parcel.fabric { 6.0 * solid.pace } else { 0.0 });
        let rate = needs.fold(SUBSTEP_RATE, f32::max).min(MAX_SUBSTEP_RATE);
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
            for own in (0..parcels.len()).filter(|&own| sizes[own] > 0) {
                contacts[own].lookouts.iter_mut().for_each(|lookout| lookout.exchange(own, parcels, proxies));
                let Parcel { points, origin, .. } = &mut parcels[own];
                contacts[own].faces.iter_mut().for_each(|faces| faces.exchange(points, proxies));
                motions[own].moorings.iter().for_each(|mooring| mooring.pull(points, *origin, proxies));
            }
            proxies.react();
            share_out(pool, parcels.iter_mut().zip(&mut *contacts), &sizes, |own, (parcel, contacts), pool| {
                contacts.finish(parcel, &motions[own], proxies, pool);
            });
            proxies.advance();
        }
        proxies.end();
        share_out(pool, parcels.iter_mut(), &sizes, |_, parcel, _| {
            parcel.damp(around.settings.time_step());
            if let Fabric::Sheet(sheet) = &mut parcel.fabric
                && sheet.def.tear.is_some()
                && sheet.threads.collect_broken()
            {
                sheet.fray(&mut parcel.skin);
            }
        });
    }

    fn take_out_lost(&mut self, settings: &Settings) {
        for parcel in self.parcels.iter().filter(|parcel| parcel.loose().is_none()) {
            let sum: Vec3A =
                parcel.points.iter().zip(&parcel.velocities).map(|(&point, velocity)| place(point) + velocity).sum();
            let is_out = |index| parcel.position(index).abs().max_element() > settings.bound;
            let cause = match sum.is_finite() {
                false => LossCause::NotFinite,
                true if (0..parcel.len()).all(is_out) => LossCause::OutOfBounds,
                true => continue,
            };
            self.lost.push((MatterId(self.slots.handle(parcel.slot)), cause));
        }
        for index in 0..self.lost.len() {
            self.remove(self.lost[index].0.0.index);
        }
    }
}

/// Keeps each origin near its points, and gives grains that may meet the same one.
fn choose_origins(parcels: &mut [Parcel], motions: &mut [Motion]) {
    let mut origins: Vec<_> = parcels
        .iter()
        .zip(&*motions)
        .map(|(parcel, motion)| {
            // The middle of the list stays with the crowd when a few strays stretch the box.
            let middle = parcel.points.get(parcel.len() / 2).map_or(Vec3A::ZERO, |&point| place(point));
            let has_left = motion.region.center().abs().min(middle.abs()).max_element()
                > WANDERING + motion.region.half().min_element();
            if has_left { (parcel.origin + middle.as_dvec3()).round() } else { parcel.origin }
        })
        .collect();
    let heaps: Vec<_> =
        (0..parcels.len()).filter(|&index| parcels[index].loose().is_some() && !parcels[index].is_spray()).collect();
    let region = |index: usize| motions[index].region.placed_at(parcels[index].origin);
    for (rank, &a) in heaps.iter().enumerate() {
        for &b in heaps[..rank].iter().filter(|&&b| region(a).overlaps(&region(b))) {
            let (dropped, kept) = (origins[a], origins[b]);
            heaps.iter().for_each(|&heap| origins[heap] = if origins[heap] == dropped { kept } else { origins[heap] });
        }
    }
    for ((parcel, motion), origin) in parcels.iter_mut().zip(motions).zip(origins) {
        motion.region = motion.region.shifted((parcel.origin - origin).as_vec3a());
        parcel.rebase(origin);
    }
}

impl Motion {
    fn begin(&mut self, parcel: &mut Parcel, around: &Surroundings, proxies: &Proxies, pool: &Pool) {
        self.lightness.clear();
        let dragged = parcel.soak.iter().map(|soak| soak.1).chain(std::iter::repeat(0.0));
        self.lightness.extend(parcel.masses.iter().zip(dragged).map(|(mass, dragged)| (mass + dragged).recip()));
        parcel.moor(around.bodies, proxies, &mut self.lightness, &mut self.moorings);
        let is_anchored = !parcel.ties.is_empty() && !matches!(parcel.fabric, Fabric::Solid(_));
        for (point, &lightness) in parcel.points.iter_mut().zip(&self.lightness) {
            point.w = if is_anchored && point.w > 0.0 { point.w.min(lightness) } else { lightness };
        }
        parcel.skin.area_normals(&parcel.points, &mut self.normals);
        self.loads.resize(parcel.len(), Load::default());
        self.previous.resize(parcel.len(), Vec4::ZERO);
        pool.run(Chunks::new(&mut self.loads, POINTS_PER_TASK / 8), |(start, loads)| {
            for (index, load) in (start..).zip(loads) {
                *load = parcel.load(
                    index,
                    self.normals.get(index).copied().unwrap_or_default(),
                    parcel.points[index].w,
                    around,
                    proxies.substep,
                );
            }
        });
        (self.drift, self.rounding) = (parcel.mean_velocity(), Vec3A::ZERO);
        parcel.soak.clear();
    }

    /// Moves the points freely, and then as their own constraints demand.
    fn predict(&mut self, parcel: &mut Parcel, proxies: &Proxies, pace: Pace, is_first: bool) {
        let (substep, unloading) = (pace.substep, 1.0 + UNLOADING_RATE * pace.substep);
        self.moorings.iter().for_each(|mooring| mooring.lead(parcel, proxies));
        let mut fastest = vec![[0.0_f32; 2]; parcel.len().div_ceil(POINTS_PER_TASK)];
        let states =
            (Chunks::new(&mut parcel.points, POINTS_PER_TASK), Chunks::new(&mut parcel.velocities, POINTS_PER_TASK));
        let outputs = (Chunks::new(&mut self.previous, POINTS_PER_TASK), Shared::new(&mut fastest));
        pace.pool.run((states, outputs), |(((start, points), (_, velocities)), ((_, previous), fastest))| {
            let (inputs, mut squares) = (self.loads[start..].iter().zip(&self.lightness[start..]), [0.0_f32; 2]);
            for (((point, velocity), previous), (load, &lightness)) in
                points.iter_mut().zip(velocities).zip(previous).zip(inputs)
            {
                *previous = point.with_w(lightness.min(point.w * unloading));
                *velocity += load.force * (previous.w * substep);
                *velocity -= place(load.sail) * (place(load.sail).dot(*velocity) - load.sail.w);
                *point = *previous + (*velocity * substep).extend(0.0);
                squares =
                    [squares[0].max(velocity.length_squared()), squares[1].max(velocity.distance_squared(self.drift))];
            }
            *fastest = squares;
        });
        let [travel, relative] =
            [0, 1].map(|kind| fastest.iter().map(|squares| squares[kind]).fold(0.0, f32::max).sqrt() * substep);
        self.travel = travel;
        if self.has_visitors {
            if self.tree_room <= 0.0 {
                self.tree_room = parcel.slack();
                parcel.skin.fit([&self.previous], self.tree_room, &mut self.tree);
            }
            self.tree_room -= travel;
        }

        let is_anchored = !parcel.ties.is_empty();
        match &mut parcel.fabric {
            Fabric::Sheet(sheet) => {
                sheet.threads.solve(&mut parcel.points, is_anchored, pace);
                sheet.keep_apart(&mut parcel.points, &parcel.velocities, relative, is_first, pace);
            }
            Fabric::Solid(solid) => solid.tets.solve(&mut parcel.points, pace),
            Fabric::Bag(bag) => {
                bag.threads.solve(&mut parcel.points, is_anchored, pace);
                bag.inflate(&mut parcel.points, &parcel.skin, &mut self.normals, parcel.spacing, substep);
            }
            Fabric::Loose(_) => return,
        }
        // Left in, it would slowly propel a body that floats free.
        if !is_anchored {
            let states = parcel.points.iter().zip(&self.previous).zip(&parcel.velocities);
            let sum: Vec4 = states
                .map(|((&point, &previous), &velocity)| {
                    correction(point, previous, velocity, substep).extend(1.0) / point.w
                })
                .sum();
            self.rounding = place(sum) / (sum.w * substep);
        }
    }
}

/// How far constraints have moved a point from where it would have flown.
#[inline(always)]
fn correction(point: Vec4, previous: Vec4, velocity: Vec3A, substep: f32) -> Vec3A {
    place(point) - (place(previous) + velocity * substep)
}

impl Contacts {
    fn update(&mut self, view: &View, pool: &Pool) {
        let parcel = &view.parcels[view.own];
        self.lookouts.resize_with(parcel.len().div_ceil(POINTS_PER_LOOKOUT), Lookout::default);
        self.faces.resize_with(parcel.triangles().len().div_ceil(Faces::RUN), Faces::default);
        if !view.is_first && view.scenery.props.is_empty() && view.scenery.neighbours.is_empty() {
            return;
        }
        pool.run((0..self.lookouts.len(), Shared::new(&mut self.lookouts)), |(run, lookout)| {
            lookout.update(run * POINTS_PER_LOOKOUT, view)
        });
        pool.run((0..self.faces.len(), Shared::new(&mut self.faces)), |(run, faces)| {
            let triangles = &parcel.triangles()[run * Faces::RUN..];
            faces.update(&triangles[..triangles.len().min(Faces::RUN)], &self.lookouts, view);
        });
    }

    /// Holds the points out of what cannot be pushed, and turns all that has moved them into velocity.
    fn finish(&mut self, parcel: &mut Parcel, motion: &Motion, proxies: &Proxies, pool: &Pool) {
        let (substep, rate) = (proxies.substep, proxies.substep.recip());
        let states = (
            Chunks::new(&mut parcel.points, POINTS_PER_LOOKOUT),
            Chunks::new(&mut parcel.velocities, POINTS_PER_LOOKOUT),
        );
        pool.run((states, Shared::new(&mut self.lookouts)), |(((start, points), (_, velocities)), lookout)| {
            lookout.confine(points, start, proxies);
            for ((point, velocity), previous) in points.iter().zip(velocities).zip(&motion.previous[start..]) {
                // Adding only the correction keeps rounding out of free flight.
                *velocity += correction(*point, *previous, *velocity, substep) * rate - motion.rounding;
                // Inertia that is gained must bring no momentum with it.
                *velocity = within_speed_limit(if point.w < previous.w {
                    *velocity * (point.w / previous.w)
                } else {
                    *velocity
                });
            }
        });
    }
}
