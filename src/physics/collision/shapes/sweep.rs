//! The time of impact (TOI), by conservative advancement along separating axes.
//!
//! ```text
//! f(t) = n·(s_B(−n, t) − s_A(n)) − r_A − r_B     n: a fixed axis, s: a support point, r: a convex radius
//! f(t) ≤ the true separation at t                so nothing is hit before the first root of f(t) = target
//! ```
//!
//! A collision test gives n, and time advances to that root. There the test gives a new axis, until it is no better.

use glam::Vec3A;

use super::detector::best_axis;
use crate::physics::math::{Aabb, Portable, Transform};
use crate::physics::shape::{Convex, Piece, Shape, triangle_normal};

/// At either limit the search stops early, which is safe: the time so far is before the impact.
const MAX_AXES: usize = 32;
const MAX_ROOT_STEPS: usize = 32;
/// The most samples of f in one unit of time, however fast B spins.
const MAX_SAMPLES: f32 = 256.0;

#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    /// A bound on the acceleration of B's core along the path, in metres per unit of time squared.
    pub acceleration: f32,
    /// A bound on its core's distance from a straight path, in metres.
    pub deviation: f32,
    /// An impact is B sinking this many metres further than it starts.
    pub depth: f32,
    /// B counts as starting at least this deep, in metres.
    pub initial_depth: f32,
}

impl Sweep {
    /// A sweep along a straight line, with no rotation.
    pub fn straight(depth: f32, initial_depth: f32) -> Self {
        Self { acceleration: 0.0, deviation: 0.0, depth, initial_depth }
    }

    /// The first time before `limit` at which `b`, placed in `a` by `path`, hits it. `b` is not a mesh.
    pub fn time_of_impact(&self, a: &Shape, b: &Shape, path: &impl Fn(f32) -> Transform, limit: f32) -> Option<f32> {
        if let (Some(a), Some(b)) = (a.convex(), b.convex()) {
            return self.convex(&a, &b, path, limit);
        }
        let start = path(0.0);
        let end = path(limit);
        let mut first = None;
        let mut sweep_piece = |index| {
            let moving = b.piece(index);
            let ends = [start, end].map(|placement| moving.placed(&placement));
            let path = |time: f32| match time {
                0.0 => ends[0].placement,
                _ if time == limit => ends[1].placement,
                _ => path(time) * moving.placement,
            };
            let (around, travel) = self.swept_box(&ends);
            a.pieces_along(&around, travel / limit, &mut first.unwrap_or(limit), |max_t, index| {
                let fixed = a.piece(index);
                let path = |time| fixed.placement.view_of(&path(time));
                if let Some(time) = self.convex(&fixed.convex, &moving.convex, &path, *max_t) {
                    (*max_t, first) = (time, Some(time));
                }
            });
        };
        match b.convex() {
            Some(_) => sweep_piece(0),
            None => b.pieces_in(&b.bounds(glam::Quat::IDENTITY), sweep_piece),
        }
        first
    }

    /// Returns a box and a translation that sweep over all that a piece can hit between these ends of its path.
    fn swept_box(&self, ends: &[Piece; 2]) -> (Aabb, Vec3A) {
        let (center, radius) = ends[0].convex.bounding_sphere();
        let [from, to] = ends.map(|piece| piece.placement.point(center));
        let boxes = ends[0].bounds().union(&ends[1].bounds().shifted(from - to));
        let ball = Aabb::around(from, Vec3A::splat(radius));
        let tighter = Aabb { min: boxes.min.max(ball.min), max: boxes.max.min(ball.max) };
        // Solids that are this deep in each other have boxes that overlap by as much on every axis.
        (tighter.padded(self.deviation - 0.5 * self.depth - self.initial_depth), to - from)
    }

    fn convex(&self, a: &Convex, b: &Convex, path: &impl Fn(f32) -> Transform, limit: f32) -> Option<f32> {
        let tolerance = 0.2 * self.depth;
        // Between samples, a point dips below its chord by at most acceleration * interval² / 8.
        let interval = (4.0 * self.depth / self.acceleration).sqrt().max(1.0 / MAX_SAMPLES);
        let f = |axis: Vec3A, placement: &Transform| separation_along(a, b, placement, axis);
        let mut time = 0.0;
        let mut target = None;
        for _ in 0..MAX_AXES {
            let placement = path(time);
            // A triangle's normal is usually a separating axis, and saves the first test.
            let face = match (a, target) {
                (&Convex::Triangle(edges), None) => Some(triangle_normal(edges)),
                _ => None,
            };
            let measured = |axis: Vec3A| (axis, f(axis, &placement));
            let towards_b = |normal: Vec3A| normal * normal.dot(placement.point(b.bounding_sphere().0)).sign();
            let clear_face = face.map(towards_b).map(measured).filter(|&(_, separation)| separation > -tolerance);
            let (axis, separation) = clear_face.unwrap_or_else(|| measured(best_axis(a, b, &placement)));
            let mut before = (time, separation);
            let target = *target.get_or_insert(before.1.min(-self.initial_depth) - self.depth);
            if before.1 <= target + tolerance {
                break;
            }
            let after = loop {
                if before.0 >= limit {
                    return None;
                }
                let next = (before.0 + interval).min(limit);
                let sample = (next, f(axis, &path(next)));
                if sample.1 < target {
                    break sample;
                }
                before = sample;
            };
            time = find_root(|time| f(axis, &path(time)), before, after, target, 0.5 * tolerance);
        }
        Some(time)
    }
}

/// The separation function f, for one placement of B.
pub(super) fn separation_along(a: &Convex, b: &Convex, b_in_a: &Transform, axis: Vec3A) -> f32 {
    let on_b = b_in_a.point(b.support(b_in_a.rotation.conjugate() * -axis));
    axis.dot(on_b - a.support(axis)) - a.convex_radius() - b.convex_radius()
}

/// Finds a time at which `f` is within `band` above `target`, between a sample above it and one below.
fn find_root(f: impl Fn(f32) -> f32, mut above: (f32, f32), mut below: (f32, f32), target: f32, band: f32) -> f32 {
    for step in 0..MAX_ROOT_STEPS {
        if above.1 <= target + band {
            break;
        }
        // The secant is exact for a straight move; bisection keeps a curved one from stalling it.
        let fraction = if step % 2 == 0 { (above.1 - target - 0.5 * band) / (above.1 - below.1) } else { 0.5 };
        let time = above.0 + fraction * (below.0 - above.0);
        let sample = (time, f(time));
        *(if sample.1 < target { &mut below } else { &mut above }) = sample;
    }
    above.0
}
