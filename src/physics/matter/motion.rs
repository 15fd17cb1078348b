//! A parcel's own motion through a step: what it would do if it touched nothing.

use glam::{Vec3A, Vec4, Vec4Swizzles};

use super::Surroundings;
use super::forces::Load;
use super::kernels::Pace;
use super::parcel::{Fabric, Parcel, place};
use super::pins::Mooring;
use super::skin::FittedTree;
use crate::physics::math::Aabb;
use crate::physics::parallel::{Chunks, Pool, Shared};
use crate::physics::proxies::Proxies;

/// The inertia that a loaded point has gained fades at this rate, in 1/s.
const UNLOADING_RATE: f32 = 20.0;

pub(super) const POINTS_PER_TASK: usize = 2048;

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
    pub(super) tree_room: f32,
    pub(super) has_visitors: bool,
    /// While it has visitors: for each point, the normal of what it lies on, or zero.
    pub(super) footings: Vec<Vec3A>,
    /// Around wherever the points may get to in the step.
    pub(super) region: Aabb,

    /// The mean velocity that rounding gave the points while their own constraints were solved.
    pub(super) rounding: Vec3A,
    /// The angular momentum that a balloon's own constraints have given it in this step.
    pub(super) twist: Vec3A,
    /// The points as the step began, if particles may strike the skin.
    pub(super) start: Vec<Vec4>,
    /// Each point's inverse inertia when it is not loaded.
    lightness: Vec<f32>,
    loads: Vec<Load>,
    pub(super) moorings: Vec<Mooring>,
}

impl Motion {
    pub fn is_moored(&self, point: usize) -> bool {
        self.moorings.binary_search_by_key(&point, |mooring| mooring.point).is_ok()
    }

    pub(super) fn begin(&mut self, parcel: &mut Parcel, around: &Surroundings, proxies: &Proxies, pool: &Pool) {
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
        pool.run(Chunks::new(&mut self.loads, POINTS_PER_TASK / 4), |(start, loads)| {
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
        (self.rounding, self.twist) = (Vec3A::ZERO, Vec3A::ZERO);
        parcel.soak.clear();
    }

    /// Moves the points freely, and then as their own constraints demand.
    pub(super) fn predict(&mut self, parcel: &mut Parcel, proxies: &Proxies, pace: Pace, is_first: bool) {
        let (substep, unloading) = (pace.substep, 1.0 + UNLOADING_RATE * pace.substep);
        self.moorings.iter().for_each(|mooring| mooring.lead(parcel, proxies));
        let mut fastest = vec![[Vec3A::ZERO; 2]; parcel.len().div_ceil(POINTS_PER_TASK)];
        let states =
            (Chunks::new(&mut parcel.points, POINTS_PER_TASK), Chunks::new(&mut parcel.velocities, POINTS_PER_TASK));
        let outputs = (Chunks::new(&mut self.previous, POINTS_PER_TASK), Shared::new(&mut fastest));
        pace.pool.run((states, outputs), |(((start, points), (_, velocities)), ((_, previous), fastest))| {
            let (inputs, mut range) =
                (self.loads[start..].iter().zip(&self.lightness[start..]), [Vec3A::MAX, Vec3A::MIN]);
            let (time, unloading) = (Vec3A::splat(substep), Vec4::new(1.0, 1.0, 1.0, unloading));
            for (((point, velocity), previous), (load, &lightness)) in
                points.iter_mut().zip(velocities).zip(previous).zip(inputs)
            {
                let start = (*point * unloading).min(Vec4::MAX.with_w(lightness));
                let mut speed = *velocity + load.force * time * place(start.wwww());
                speed -= place(load.sail) * (place(load.sail).dot_into_vec(speed) - place(load.sail.wwww()));
                (*previous, *velocity, *point) = (start, speed, start + (speed * time).extend(0.0));
                range = [range[0].min(speed), range[1].max(speed)];
            }
            *fastest = range;
        });
        let [low, high] =
            fastest.iter().fold([Vec3A::MAX, Vec3A::MIN], |[low, high], range| [low.min(range[0]), high.max(range[1])]);
        let (travel, relative) = (low.abs().max(high.abs()).length() * substep, 0.5 * (high - low).length() * substep);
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
        if let Fabric::Bag(_) = parcel.fabric {
            self.add_twist(parcel, substep);
        }
    }

    /// A balloon's threads and its gas pull hard against each other in turn, which would spin it up. Only with a
    /// second fixed point can any of that be real.
    fn add_twist(&mut self, parcel: &Parcel, substep: f32) {
        let mut fixed = self.previous.iter().filter(|point| point.w == 0.0);
        let (pivot, None) = (*fixed.next().unwrap_or(&self.previous[0]), fixed.next()) else { return };
        for ((&point, &previous), &velocity) in parcel.points.iter().zip(&self.previous).zip(&parcel.velocities) {
            if point.w > 0.0 {
                let gain = correction(point, previous, velocity, substep) / substep - self.rounding;
                self.twist += place(previous - pivot).cross(gain) / previous.w;
            }
        }
    }
}

/// How far constraints have moved a point from where it would have flown.
#[inline(always)]
pub(super) fn correction(point: Vec4, previous: Vec4, velocity: Vec3A, substep: f32) -> Vec3A {
    place(point) - (place(previous) + velocity * substep)
}
