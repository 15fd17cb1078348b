//! The time at which a moving shape first sinks into another.
//!
//! A collision test gives an axis. The gap along a fixed axis is cheap to follow and never exceeds
//! the true gap, so time can safely advance to where it closes. There the test gives a new axis.

use glam::Vec3A;

use super::best_axis;
use crate::physics::math::{Aabb, Transform};
use crate::physics::shape::{Convex, Piece, Shape, triangle_normal};

/// A sweep lets a body sink this far, in metres, so that sliding along a surface is not an impact.
pub(crate) const SWEEP_DEPTH: f32 = 0.005;

const MAX_AXES: usize = 32;
const MAX_ROOT_STEPS: usize = 32;
const MAX_SAMPLES: f32 = 256.0;

#[derive(Clone, Copy)]
pub(crate) struct Sweep {
    /// Bounds the acceleration of B's core along the path, in metres per unit of time squared.
    pub bend: f32,
    /// Bounds how far its core strays from a straight line, in metres.
    pub stray: f32,
    /// An impact is B sinking this much further than it starts.
    pub depth: f32,
    /// B counts as starting at least this deep.
    pub sunk: f32,
}

impl Sweep {
    /// For a move in a straight line with no turn.
    pub fn straight(depth: f32, sunk: f32) -> Self {
        Self { bend: 0.0, stray: 0.0, depth, sunk }
    }

    /// The first time before `limit` at which `b`, placed in `a` by `path`, strikes it. `b` is not a mesh.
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
            let (around, travel) = self.corridor(&ends);
            a.pieces_along(&around, travel / limit, &mut first.unwrap_or(limit), |reach, index| {
                let fixed = a.piece(index);
                let path = |time| fixed.placement.view_of(&path(time));
                if let Some(time) = self.convex(&fixed.convex, &moving.convex, &path, *reach) {
                    (*reach, first) = (time, Some(time));
                }
            });
        };
        match b.convex() {
            Some(_) => sweep_piece(0),
            None => b.pieces_in(&b.bounds(glam::Quat::IDENTITY), sweep_piece),
        }
        first
    }

    /// A box, and a straight move of it, that meets whatever a piece strikes between these ends of its path.
    fn corridor(&self, ends: &[Piece; 2]) -> (Aabb, Vec3A) {
        let (center, radius) = ends[0].convex.ball();
        let [from, to] = ends.map(|piece| piece.placement.point(center));
        let boxes = ends[0].bounds().union(&ends[1].bounds().shifted(from - to));
        let ball = Aabb::around(from, Vec3A::splat(radius));
        let tighter = Aabb { min: boxes.min.max(ball.min), max: boxes.max.min(ball.max) };
        (tighter.padded(self.stray - 0.5 * self.depth), to - from)
    }

    fn convex(&self, a: &Convex, b: &Convex, path: &impl Fn(f32) -> Transform, limit: f32) -> Option<f32> {
        let tolerance = 0.2 * self.depth;
        // Between samples, a point dips below its chord by at most bend * interval² / 8.
        let interval = (4.0 * self.depth / self.bend).sqrt().max(1.0 / MAX_SAMPLES);
        let gap_at = |axis: Vec3A, placement: &Transform| {
            let nearest = placement.point(b.support(placement.rotation.conjugate() * -axis));
            axis.dot(nearest - a.support(axis)) - a.rounding() - b.rounding()
        };
        let mut time = 0.0;
        let mut target = None;
        for _ in 0..MAX_AXES {
            let placement = path(time);
            let face = match (a, target) {
                (&Convex::Triangle(sides), None) => Some(triangle_normal(sides)),
                _ => None,
            };
            let measured = |axis: Vec3A| (axis, gap_at(axis, &placement));
            let face = face.map(|normal| measured(normal * normal.dot(placement.point(b.ball().0)).signum()));
            let (axis, gap) =
                face.filter(|&(_, gap)| gap > -tolerance).unwrap_or_else(|| measured(best_axis(a, b, &placement)));
            let mut before = (time, gap);
            let target = *target.get_or_insert(before.1.min(-self.sunk) - self.depth);
            if before.1 <= target + tolerance {
                break;
            }
            let after = loop {
                if before.0 >= limit {
                    return None;
                }
                let next = (before.0 + interval).min(limit);
                let sample = (next, gap_at(axis, &path(next)));
                if sample.1 < target {
                    break sample;
                }
                before = sample;
            };
            time = find_level(|time| gap_at(axis, &path(time)), before, after, target, 0.5 * tolerance);
        }
        Some(time)
    }
}

/// A time at which `gap` is just above `level`, between a sample above it and one below.
fn find_level(gap: impl Fn(f32) -> f32, mut above: (f32, f32), mut below: (f32, f32), level: f32, band: f32) -> f32 {
    for step in 0..MAX_ROOT_STEPS {
        if above.1 <= level + band {
            break;
        }
        // The secant is exact for a straight move; bisection keeps a curved one from stalling it.
        let share = if step % 2 == 0 { (above.1 - level - 0.5 * band) / (above.1 - below.1) } else { 0.5 };
        let time = above.0 + share * (below.0 - above.0);
        let sample = (time, gap(time));
        *(if sample.1 < level { &mut below } else { &mut above }) = sample;
    }
    above.0
}
