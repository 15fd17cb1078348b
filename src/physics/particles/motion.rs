//! The integration of a particle set, as in position-based dynamics. Each substep of length `h` is
//!
//! ```text
//! v += h w f,   x̃ = x + h v     predict, from the inverse mass w and the outer force f
//! x = x̃ + Δx                    the constraints and contacts correct the positions
//! v += Δx / h                   and their correction becomes velocity
//! ```

use glam::{Vec3A, Vec4};

use super::footing::Footing;
use super::pins::PinJoint;
use super::surface::FittedTree;
use super::{Coupling, ParticleSet, Point, Resting, within_speed_limit};
use crate::physics::body::Bodies;
use crate::physics::math::Aabb;
use crate::physics::parallel::{Chunks, Pool, Shared};

/// The inertia that a point has gained under tension fades at this rate, in 1/s, which takes a few steps.
const UNLOADING_RATE: f32 = 20.0;
/// A light loop over fewer points takes less time than handing it to another thread.
pub(crate) const POINTS_PER_TASK: usize = 2048;

/// Drag along a surface's normal n, too stiff to hold for a step. Each substep takes away a share k of the speed
/// through a medium that moves at u. The row holds `√k n` and `√k n · u`.
#[derive(Clone, Copy, Default)]
pub(crate) struct NormalDrag(Vec4);

impl NormalDrag {
    pub fn new(normal: Vec3A, medium_velocity: Vec3A, share: f32) -> Self {
        Self(normal.extend(normal.dot(medium_velocity)) * share.sqrt())
    }

    #[inline(always)]
    fn slow(self, velocity: Vec3A) -> Vec3A {
        let (normal, medium_speed) = (Vec3A::from_vec4(self.0), self.0.w);
        velocity - normal * (normal.dot_into_vec(velocity) - medium_speed)
    }
}

/// What acts on a point throughout a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub force: Vec3A,
    pub drag: NormalDrag,
}

/// What a set needs for one step, and other sets may read.
#[derive(Default)]
pub(crate) struct Motion {
    /// The points as this substep began.
    pub previous: Vec<Point>,
    /// The points as the step began, if spray may strike the surface.
    pub start: Vec<Point>,
    /// Each point's share of the surface, as a vector.
    pub normals: Vec<Vec3A>,
    /// The furthest that a point moves in this substep, and the furthest relative to the rest.
    pub travel: f32,
    pub relative_travel: f32,
    /// The box around wherever the points may get to in the step.
    pub region: Aabb,
    /// Whether another set's points may meet its surface. Only then is `tree` kept up.
    pub is_approached: bool,
    pub tree: FittedTree,
    /// How much further points may move before the tree must be fitted again.
    pub(super) tree_margin: f32,
    /// One for each point of a surface that something may press on, or none.
    pub(super) footings: Vec<Footing>,
    /// Where a sheet with footings lies on itself in this substep. The sets are yet to be filled in.
    pub folds: Vec<Resting>,
    /// The mean velocity that rounding gave the points while their own constraints were solved.
    pub rounding: Vec3A,
    /// Each point's inverse mass, without the inertia that it gains under tension.
    inverse_masses: Vec<f32>,
    loads: Vec<Load>,
    pub(super) pins: Vec<PinJoint>,
}

impl Motion {
    /// Whether it had footings to pass a load on, in the last substep.
    pub fn is_pressed(&self) -> bool {
        !self.footings.is_empty()
    }

    pub(super) fn is_pinned_to_body(&self, point: usize) -> bool {
        self.pins.binary_search_by_key(&point, |pin| pin.point).is_ok()
    }

    /// Starts a step, with the inverse masses that added mass and pins leave.
    pub fn begin(&mut self, set: &mut ParticleSet, keeps_inertia: bool, bodies: &Bodies, coupling: &Coupling) {
        let added = set.fluid_loads.iter().map(|load| load.added_mass).chain(std::iter::repeat(0.0));
        self.inverse_masses.clear();
        self.inverse_masses.extend(set.masses.iter().zip(added).map(|(mass, added)| (mass + added).recip()));
        self.pins = set.pin_joints(bodies, coupling, &mut self.inverse_masses);
        for (point, &unloaded) in set.points.iter_mut().zip(&self.inverse_masses) {
            let last = point.inverse_mass();
            point.set_inverse_mass(if keeps_inertia && last > 0.0 { last.min(unloaded) } else { unloaded });
        }
        set.surface.area_normals(&set.points, &mut self.normals);
        self.loads.resize(set.len(), Load::default());
        self.previous.resize(set.len(), Point::default());
        self.rounding = Vec3A::ZERO;
        self.folds.clear();
    }

    pub fn set_loads(&mut self, pool: &Pool, load: impl Fn(usize, Vec3A) -> Load + Sync) {
        pool.run(Chunks::new(&mut self.loads, POINTS_PER_TASK / 4), |(start, loads)| {
            for (index, each) in (start..).zip(loads) {
                *each = load(index, self.normals.get(index).copied().unwrap_or_default());
            }
        });
    }

    /// Moves the points as if nothing held them.
    pub fn predict(&mut self, set: &mut ParticleSet, coupling: &Coupling, pool: &Pool) {
        let substep = coupling.substep;
        self.pins.iter().for_each(|pin| pin.lead(set, coupling));
        let empty = Aabb { min: Vec3A::MAX, max: Vec3A::MIN };
        let mut velocity_ranges = vec![empty; set.len().div_ceil(POINTS_PER_TASK)];
        let states = (Chunks::new(&mut set.points, POINTS_PER_TASK), Chunks::new(&mut set.velocities, POINTS_PER_TASK));
        let outputs = (Chunks::new(&mut self.previous, POINTS_PER_TASK), Shared::new(&mut velocity_ranges));
        pool.run((states, outputs), |(((start, points), (_, velocities)), ((_, previous), velocity_range))| {
            let inputs = self.loads[start..].iter().zip(&self.inverse_masses[start..]);
            let states = points.iter_mut().zip(velocities).zip(previous).zip(inputs);
            *velocity_range = states.fold(empty, move |range, (((point, velocity), previous), (load, &unloaded))| {
                *previous = point.lightened(1.0 + UNLOADING_RATE * substep, unloaded);
                *velocity = load.drag.slow(*velocity + load.force * substep * previous.inverse_mass());
                *point = *previous;
                point.shift(*velocity * substep);
                range.union(&Aabb { min: *velocity, max: *velocity })
            });
        });
        let Aabb { min, max } = velocity_ranges.iter().fold(empty, |all, range| all.union(range));
        self.travel = min.abs().max(max.abs()).length() * substep;
        self.relative_travel = 0.5 * (max - min).length() * substep;
        if self.is_approached {
            if self.tree_margin <= 0.0 {
                self.tree_margin = set.slack();
                set.surface.fit([&self.previous], self.tree_margin, &mut self.tree);
            }
            self.tree_margin -= self.travel;
        }
    }

    /// How far all forces so far have moved a point in this substep.
    pub(super) fn forced_move(&self, set: &ParticleSet, at: usize, substep: f32) -> Vec3A {
        let coasting = set.velocities[at] - self.loads[at].force * substep * self.previous[at].inverse_mass();
        correction(set.points[at], self.previous[at], coasting, substep)
    }

    /// Call after the set's own constraints, which should add no momentum. What they add would propel a free body.
    pub fn measure_rounding(&mut self, set: &ParticleSet, substep: f32) {
        let weighted = |((&point, &previous), &velocity): ((&Point, &Point), &Vec3A)| {
            correction(point, previous, velocity, substep).extend(1.0) / point.inverse_mass()
        };
        let sum: Vec4 = set.points.iter().zip(&self.previous).zip(&set.velocities).map(weighted).sum();
        let (moment, mass) = (Vec3A::from_vec4(sum), sum.w);
        self.rounding = moment / (mass * substep);
    }

    /// Ends a substep for the points from `start`. Adding only the correction keeps rounding out of free flight.
    #[inline]
    pub(super) fn update_velocities(&self, start: usize, points: &[Point], velocities: &mut [Vec3A], substep: f32) {
        let rate = substep.recip();
        for ((&point, velocity), &previous) in points.iter().zip(velocities).zip(&self.previous[start..]) {
            *velocity += correction(point, previous, *velocity, substep) * rate - self.rounding;
            // Inertia that is gained must bring no momentum with it.
            if point.inverse_mass() < previous.inverse_mass() {
                *velocity *= point.inverse_mass() / previous.inverse_mass();
            }
            *velocity = within_speed_limit(*velocity);
        }
    }
}

#[inline(always)]
fn correction(point: Point, previous: Point, velocity: Vec3A, substep: f32) -> Vec3A {
    point.position() - (previous.position() + velocity * substep)
}
