//! The triangles through which a particle set meets other things.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::Point;
use crate::physics::geometry::Bvh;
use crate::physics::math::{Aabb, Portable};

/// Triangles meet smoothly if the cosine between their normals is above this, as it is within 45°.
const BLUNT: f32 = 0.7;
/// A surface is convex if none of about this many of its points is over a triangle by this share of its width.
const SAMPLES: usize = 200;
const DENT: f32 = 0.2;
/// It cannot touch itself until its distances have changed by this share of its width.
const FOLD: f32 = 0.3;
const MARKS: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Surface {
    /// Counter-clockwise from outside.
    pub triangles: Arc<[[u32; 3]]>,
    pub is_closed: bool,
    /// As designed, in metres.
    pub longest_edge: f32,
    /// The sharp outward edges of a closed surface, in order. They could slip between another's points.
    pub(super) ridges: Arc<[[u32; 2]]>,
    /// No point of a closed surface can touch it without straying this far from its place among the rest.
    clearance: f32,
    /// Built as designed, so that refitting gives the same tree whatever went before.
    tree: Arc<Bvh>,
    /// The points as designed, in their own frame. Empty for loose particles.
    pub rest: Arc<[Vec3]>,
}

/// A surface's tree, with boxes around the triangles as they lay at some moment.
#[derive(Default)]
pub(crate) struct FittedTree {
    pub bvh: Bvh,
    pub bounds: Aabb,
    source: Option<Arc<Bvh>>,
    all: Vec<u32>,
}

#[inline(always)]
pub(crate) fn corners(triangle: [u32; 3], points: &[Point]) -> [Vec3A; 3] {
    triangle.map(|corner| points[corner as usize].position())
}

/// The point of a triangle that has these barycentric weights.
#[inline(always)]
pub(crate) fn blend([a, b, c]: [Vec3A; 3], weights: Vec3A) -> Vec3A {
    a * weights.x + b * weights.y + c * weights.z
}

/// A triangle's normal, with twice its area as its length.
#[inline(always)]
pub(crate) fn face_normal([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a)
}

/// An edge as it is sorted and compared: with its lower point first.
pub(crate) fn edge([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

pub(crate) fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]].map(edge)
}

impl Surface {
    pub fn new(triangles: Vec<[u32; 3]>, rest: Arc<[Vec3]>, is_closed: bool) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|corner| Vec3A::from(rest[corner as usize]));
        let tree = Bvh::of(0..triangles.len() as u32, |index| Aabb::of(corners(&triangles[index as usize])));
        let sides = triangles.iter().map(corners).flat_map(|[a, b, c]| [a - b, b - c, c - a]);
        let longest_edge = sides.map(Vec3A::length).fold(0.0, f32::max);
        let ridges = if is_closed { find_ridges(&triangles, corners) } else { Vec::new() };
        let clearance = if is_closed { find_clearance(&triangles, &rest) } else { f32::INFINITY };
        Self {
            clearance,
            ridges: ridges.into(),
            triangles: triangles.into(),
            is_closed,
            longest_edge,
            tree: Arc::new(tree),
            rest,
        }
    }

    /// Whether it is closed, and so far out of shape, or about to be, that it must look for contacts with itself.
    pub fn may_touch_itself(&self, points: &[Point], velocities: &[Vec3A], time_step: f32) -> bool {
        let ahead = |index: usize| points[index].position() + velocities[index] * time_step;
        // Its distances from a few scattered points fix where a point is.
        let marks = || (0..MARKS).map(|mark| mark * (points.len() - 1) / (MARKS - 1));
        let strays = |index: usize, mark: usize| {
            (ahead(index).distance(ahead(mark)) - self.rest[index].distance(self.rest[mark])).abs() >= self.clearance
        };
        self.is_closed && marks().any(|mark| (0..points.len()).any(|index| strays(index, mark)))
    }

    /// Gives each point a third of the area of each of its triangles, as a vector.
    pub fn area_normals(&self, points: &[Point], normals: &mut Vec<Vec3A>) {
        normals.clear();
        normals.resize(if self.triangles.is_empty() { 0 } else { points.len() }, Vec3A::ZERO);
        for &triangle in self.triangles.iter() {
            let share = face_normal(corners(triangle, points)) / 6.0;
            triangle.into_iter().for_each(|corner| normals[corner as usize] += share);
        }
    }

    /// The winding number of a closed surface about a point, from the triangles straight above that.
    pub fn winding_number(&self, points: &[Point], fitted: &FittedTree, point: Vec3A) -> i32 {
        let mut number = 0;
        fitted.bvh.query(&Aabb { min: point, max: point.with_y(fitted.bounds.max.y) }, |triangle| {
            let [a, b, c] = corners(self.triangles[triangle as usize], points).map(|corner| corner - point);
            let weights = Vec3A::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
            let side = weights.element_sum().sign();
            if (weights * side).min_element() > 0.0 && blend([a, b, c], weights).y * side > 0.0 {
                number += side as i32;
            }
        });
        number
    }

    /// Each box goes around its triangle in all of the `poses`.
    pub fn fit<const N: usize>(&self, poses: [&[Point]; N], padding: f32, fitted: &mut FittedTree) {
        if fitted.source.as_ref().is_none_or(|source| !Arc::ptr_eq(source, &self.tree)) {
            fitted.bvh = Bvh::clone(&self.tree);
            fitted.source = Some(self.tree.clone());
            fitted.all = (0..self.triangles.len() as u32).collect();
        }
        fitted.bounds = Aabb::of(poses.into_iter().flatten().map(|point| point.position())).padded(padding);
        fitted.bvh.update(&fitted.all, |index| {
            Aabb::of(poses.into_iter().flat_map(|points| corners(self.triangles[index as usize], points)))
                .padded(padding)
        });
    }
}

/// A convex surface must be bent by a good share of its width. Any other may have a narrow gap.
fn find_clearance(triangles: &[[u32; 3]], rest: &[Vec3]) -> f32 {
    let size = Aabb::of(rest.iter().map(|&point| point.into())).half() * 2.0;
    let is_outermost = |triangle: &[u32; 3]| {
        let corners = triangle.map(|corner| Vec3A::from(rest[corner as usize]));
        let normal = face_normal(corners).normalize_or_zero();
        let mut samples = rest.iter().step_by(rest.len().div_ceil(SAMPLES));
        samples.all(|&point| normal.dot(Vec3A::from(point) - corners[0]) < DENT * size.min_element())
    };
    if triangles.iter().all(is_outermost) { FOLD * size.min_element() } else { 0.0 }
}

fn find_ridges(triangles: &[[u32; 3]], corners: impl Fn(&[u32; 3]) -> [Vec3A; 3]) -> Vec<[u32; 2]> {
    let sides = |triangle: &[u32; 3]| edges(*triangle).map(|edge| (edge, corners(triangle)));
    let mut sides: Vec<_> = triangles.iter().flat_map(sides).collect();
    sides.sort_by_key(|side| side.0);
    let is_sharp = |first: [Vec3A; 3], second: [Vec3A; 3]| {
        let normal = face_normal(first).normalize_or_zero();
        let beyond = second.iter().sum::<Vec3A>() / 3.0 - first[0];
        normal.dot(face_normal(second).normalize_or_zero()) < BLUNT && normal.dot(beyond) < 0.0
    };
    let pairs = sides.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    pairs.filter(|pair| is_sharp(pair[0].1, pair[1].1)).map(|pair| pair[0].0).collect()
}
