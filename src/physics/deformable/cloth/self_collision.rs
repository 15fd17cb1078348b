//! Keeps cloth out of itself with collision spheres. They lie on the sheet and touch their neighbours, so that no other
//! can pass between them. A coarse sheet has several to a cell, which lets its layers lie close.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3A, Vec4};

use super::Cloth;
use crate::physics::deformable::bundle::Substep;
use crate::physics::deformable::spheres::{Group, Spheres};
use crate::physics::math::cells_in;
use crate::physics::particles::ParticleSet;

/// A sheet has about this many spheres along its longer side, if it has fewer points.
const SPHERES_ALONG: f32 = 32.0;
/// Spheres that lie closer than this many diameters at rest ignore each other. Diagonal ones, at √2, do not.
const ADJACENT: f32 = 1.15;
/// The neighbour lists last at least this many substeps, as making them costs several solves.
const LIST_LIFE: u32 = 4;

#[derive(Clone)]
pub(super) struct SelfCollision {
    pub spheres: Spheres,
    group: Group,
    mounts: Arc<[Mount]>,
    /// The number of points along X.
    row: usize,
    /// By its first corner, whether a tear has reached each cell. It is empty while the sheet is whole.
    pub is_torn: Vec<bool>,
}

/// Where a sphere sits on the sheet.
#[derive(Clone, Copy)]
struct Mount {
    /// The bilinear weights of its cell's corners, and the first of those corners.
    weights: Vec4,
    corner: u32,
    /// At rest, in diameters.
    place: Vec2,
}

impl SelfCollision {
    pub fn new(def: &Cloth, cell: Vec2) -> Self {
        let counts = UVec2::from(def.resolution);
        let length = Vec2::from(def.size).max_element();
        // Spheres must be about as far apart one way as the other, within the limit on points.
        let pitch = (length / SPHERES_ALONG).min(cell.min_element()).max(length / Cloth::MAX_RESOLUTION as f32);
        let per_cell = (cell / pitch).round().max(Vec2::ONE).as_uvec2();
        let pitches = cell / per_cell.as_vec2();
        let mount = |at: UVec2| {
            let cell = (at / per_cell).min(counts - 2);
            let Vec2 { x: u, y: v } = (at - cell * per_cell).as_vec2() / per_cell.as_vec2();
            let weights = Vec4::new((1.0 - u) * (1.0 - v), u * (1.0 - v), (1.0 - u) * v, u * v);
            Mount { weights, corner: cell.x + counts.x * cell.y, place: at.as_vec2() * pitches / pitches.max_element() }
        };
        let mounts: Arc<[_]> =
            cells_in(((counts - 1) * per_cell + 1).extend(1)).map(|at| mount(at.truncate())).collect();
        let count = mounts.len();
        let radius = 0.5 * pitches.max_element();
        let group = Group {
            count,
            radius,
            friction: def.friction,
            mass: def.mass / count as f32,
            origin: DVec3::ZERO,
            layers: Default::default(),
        };
        Self { spheres: Spheres::default(), group, mounts, row: counts.x as usize, is_torn: Vec::new() }
    }

    /// `travel` is the furthest that a point moves in this substep, relative to the rest.
    pub fn solve(&mut self, ParticleSet { points, velocities, .. }: &mut ParticleSet, travel: f32, substep: Substep) {
        let Self { ref mut spheres, ref group, ref mounts, row, ref is_torn } = *self;
        if substep.is_first {
            spheres.set_groups(vec![group.clone()]);
        }
        let is_stale = spheres.age_lists(travel, LIST_LIFE);
        if !is_stale && !spheres.has_pairs() {
            return;
        }
        spheres.place(0, substep, |sphere| mounts[sphere].blend(row, |point| points[point].position()));
        if is_stale {
            let lead = 0.5 * LIST_LIFE as f32 * substep.duration;
            let ahead = |_, sphere: usize| {
                let mount = &mounts[sphere];
                let is_in_a_tear =
                    is_torn.get(mount.corner as usize) == Some(&true) && mount.weights.max_element() < 1.0;
                let ahead = |point: usize| points[point].position() + velocities[point] * lead;
                if is_in_a_tear { Vec3A::NAN } else { mount.blend(row, ahead) }
            };
            let place = |sphere: u32| mounts[sphere as usize].place;
            spheres.make_lists(substep, ahead, |a, b| place(a).distance_squared(place(b)) < ADJACENT * ADJACENT);
        }
        spheres.solve(substep);
        for (mount, shift) in mounts.iter().zip(spheres.corrections(0, 0)).filter(|(_, shift)| *shift != Vec3A::ZERO) {
            let corners = mount.corners(row).into_iter().zip(mount.weights.to_array());
            for (corner, weight) in corners.take(if mount.is_on_a_point() { 1 } else { 4 }) {
                points[corner].push(shift * (group.mass * weight));
            }
        }
    }
}

impl Mount {
    #[inline(always)]
    fn is_on_a_point(&self) -> bool {
        self.weights.x == 1.0
    }

    #[inline(always)]
    fn corners(&self, row: usize) -> [usize; 4] {
        [0, 1, row, row + 1].map(|step| self.corner as usize + step)
    }

    #[inline(always)]
    fn blend(&self, row: usize, value: impl Fn(usize) -> Vec3A) -> Vec3A {
        let [a, b, c, d] = self.corners(row);
        let [u, v, w, x] = self.weights.to_array();
        if self.is_on_a_point() { value(a) } else { value(a) * u + value(b) * v + value(c) * w + value(d) * x }
    }
}
