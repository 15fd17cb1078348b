//! The triangles through which a parcel meets other things.

use std::sync::Arc;

use glam::{Vec3, Vec3A, Vec4};

use super::kernels::link;
use super::parcel::place;
use crate::physics::geometry::Bvh;
use crate::physics::math::Aabb;

/// Triangles whose normals have a greater dot product than this meet smoothly.
const BLUNT: f32 = 0.7;

#[derive(Clone)]
pub(crate) struct Skin {
    /// Counter-clockwise from outside.
    pub triangles: Arc<[[u32; 3]]>,
    /// Whether it has an inside.
    pub is_closed: bool,
    /// At rest.
    pub longest_edge: f32,
    /// The sharp outward edges of a closed skin, in order. They could slip between another's points.
    pub(super) ridges: Arc<[[u32; 2]]>,
    /// Built as designed, so that refitting gives the same tree whatever went before.
    tree: Arc<Bvh>,
    /// The points as designed, in their own frame. Empty for particles.
    pub rest: Arc<[Vec3]>,
}

/// A skin's tree, with boxes around the triangles as they lay at some moment.
#[derive(Default)]
pub(super) struct FittedTree {
    pub bvh: Bvh,
    /// Around all of them.
    pub bounds: Aabb,
    source: Option<Arc<Bvh>>,
    all: Vec<u32>,
}

#[inline(always)]
pub(super) fn corners(triangle: [u32; 3], points: &[Vec4]) -> [Vec3A; 3] {
    triangle.map(|corner| place(points[corner as usize]))
}

/// The sum of the corners by their weights.
#[inline(always)]
pub(super) fn blend([a, b, c]: [Vec3A; 3], weights: Vec3A) -> Vec3A {
    a * weights.x + b * weights.y + c * weights.z
}

/// Square to the triangle, and twice as long as its area.
#[inline(always)]
pub(super) fn facing([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a)
}

impl Skin {
    pub(super) fn new(triangles: Vec<[u32; 3]>, rest: Arc<[Vec3]>, is_closed: bool) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| Vec3A::from(rest[corner as usize]));
        let tree = Bvh::of(0..triangles.len() as u32, |index| Aabb::of(corners(&triangles[index as usize])));
        let edges = triangles.iter().map(corners).flat_map(|[a, b, c]| [a - b, b - c, c - a]);
        let longest_edge = edges.map(Vec3A::length).fold(0.0, f32::max);
        let ridges = if is_closed { find_ridges(&triangles, corners) } else { Vec::new() };
        Self { ridges: ridges.into(), triangles: triangles.into(), is_closed, longest_edge, tree: Arc::new(tree), rest }
    }

    pub(super) fn tear(&mut self, kept: Vec<[u32; 3]>) {
        *self = Self::new(kept, self.rest.clone(), self.is_closed);
    }

    /// Gives each point a third of the area of each of its triangles, as a vector.
    pub(super) fn area_normals(&self, points: &[Vec4], normals: &mut Vec<Vec3A>) {
        normals.clear();
        normals.resize(if self.triangles.is_empty() { 0 } else { points.len() }, Vec3A::ZERO);
        for &triangle in self.triangles.iter() {
            let share = facing(corners(triangle, points)) / 6.0;
            triangle.into_iter().for_each(|corner| normals[corner as usize] += share);
        }
    }

    /// Each box goes around its triangle in all of the `poses`.
    pub(super) fn fit<const N: usize>(&self, poses: [&[Vec4]; N], padding: f32, fitted: &mut FittedTree) {
        if fitted.source.as_ref().is_none_or(|source| !Arc::ptr_eq(source, &self.tree)) {
            let all = (0..self.triangles.len() as u32).collect();
            *fitted =
                FittedTree { bvh: Bvh::clone(&self.tree), bounds: Aabb::EMPTY, source: Some(self.tree.clone()), all };
        }
        fitted.bounds = Aabb::of(poses.into_iter().flatten().map(|&point| place(point))).padded(padding);
        fitted.bvh.update(&fitted.all, |index| {
            Aabb::of(poses.into_iter().flat_map(|points| corners(self.triangles[index as usize], points)))
                .padded(padding)
        });
    }
}

fn find_ridges(triangles: &[[u32; 3]], corners: impl Fn(&[u32; 3]) -> [Vec3A; 3]) -> Vec<[u32; 2]> {
    let sides = |triangle @ &[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]].map(|edge| (link(edge), corners(triangle)));
    let mut sides: Vec<_> = triangles.iter().flat_map(sides).collect();
    sides.sort_by_key(|side| side.0);
    let is_sharp = |first: [Vec3A; 3], second: [Vec3A; 3]| {
        let (normal, beyond) = (facing(first).normalize_or_zero(), second.iter().sum::<Vec3A>() / 3.0 - first[0]);
        normal.dot(facing(second).normalize_or_zero()) < BLUNT && normal.dot(beyond) < 0.0
    };
    sides
        .windows(2)
        .filter(|pair| pair[0].0 == pair[1].0 && is_sharp(pair[0].1, pair[1].1))
        .map(|pair| pair[0].0)
        .collect()
}
