//! Keeps the points that a rocking body stands on.
//!
//! Two faces may touch in more places than a manifold has points. A collision test has no memory, so after the least
//! tilt it may choose others, and the body drops on to those for ever. So the points are exchanged one at a time, as in
//! an active-set method: the deepest comes in, and the one that would be missed least goes out.

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::manifold::{LocalPoint, Manifold};
use crate::physics::body::Frame;
use crate::physics::math::{Portable, Transform};

/// A point has stuck if it has slid by less than this share of the pair's motion since the last test.
const STUCK: f32 = 0.3;
/// Points that are nearer than this share of the margin are the same one.
const TWINS: f32 = 0.1;

#[derive(Clone, Copy)]
struct Support {
    /// From the incident centre of mass to the point on that body, in world axes.
    arm: Vec3A,
    separation: f32,
    force: f32,
}

type Supports = ArrayVec<Support, 4>;

impl Support {
    /// Hands its force to the nearest of the `fresh` points within `reach`, and takes that out of them.
    fn successor(&self, fresh: &mut Supports, reach: f32) -> Option<Self> {
        let squares = fresh.iter().map(|it| it.arm.distance_squared(self.arm)).enumerate();
        let (nearest, square) = squares.min_by(|a, b| a.1.order(&b.1))?;
        (square < reach * reach).then(|| Self { force: self.force, ..fresh.remove(nearest) })
    }
}

/// Lets `fresh` points in, deepest first: each to a free place, or else only if it is deeper than all. It then replaces
/// the point with the least `force · d²`, where `d` is how far that force must move to reach another point.
fn exchange(kept: &mut Supports, mut fresh: Supports) {
    fresh.sort_by(|a, b| a.separation.order(&b.separation));
    for point in fresh {
        if kept.try_push(point).is_err() && kept.iter().all(|it| point.separation < it.separation) {
            let rank = |index: usize| {
                let square = |other: &Support| other.arm.distance_squared(kept[index].arm);
                let others = (1..4).map(|turn| square(&kept[(index + turn) % 4]));
                // Of unloaded points the nearest goes, or all four would gather on one side.
                (kept[index].force * others.fold(square(&point), f32::min), square(&point))
            };
            let weakest = (1..4).fold(0, |least, next| if rank(next) < rank(least) { next } else { least });
            kept[weakest] = point;
        }
    }
}

impl Manifold {
    /// `frames` are the pair's first and second bodies', and `view` places the second in the first.
    pub fn keep_supports(&mut self, old: &Self, frames: [&Frame; 2], view: &Transform) {
        let is_recycled = |it: &Self| it.parameters.recycle_distance > 0.0 && it.normal.radius == 0.0;
        if self.count < 3 || !is_recycled(self) || !is_recycled(old) {
            return;
        }
        let (margin, slop) = (frames[0].margin().min(frames[1].margin()), frames[0].slop().min(frames[1].slop()));
        let motion = old.tested_view().distance(view, frames[1].radius);
        let views = [old.tested_view(), *view].map(|view| if old.reversed { view.inverse() } else { view });
        let has_stuck = |point: &LocalPoint| {
            let [then, now] = views.map(|view| view.point(point.position.into()));
            (now - then).reject_from_normalized(old.normal.direction.into()).length() <= STUCK * motion
        };
        let roles = |it: &Self| if it.reversed { [frames[1], frames[0]] } else { frames };
        let ([reference, incident], before) = (roles(self), roles(old));
        let found = self.world_points(reference, incident);
        let mut fresh: Supports =
            found.map(|it| Support { arm: it.arms[1], separation: it.separation, force: 0.0 }).collect();
        let deepest = fresh.iter().map(|it| it.separation).fold(f32::MAX, f32::min);
        let (mut kept, mut slid, mut differs) = (Supports::new(), Supports::new(), false);
        for ((point, local), force) in old.world_points(before[0], before[1]).zip(&old.points).zip(old.normal_forces) {
            let on_reference = point.arms[0] - point.normal * point.separation;
            let arm = if self.reversed == old.reversed { point.arms[1] } else { on_reference };
            let support = Support { arm, separation: point.separation, force };
            if let Some(twin) = support.successor(&mut fresh, TWINS * margin) {
                kept.push(twin);
            } else if has_stuck(local) && point.separation > deepest - slop {
                kept.push(support);
                differs = true;
            } else if force > 0.0 {
                slid.push(support);
            }
        }
        if differs && deepest > -margin {
            kept.extend(slid.iter().filter_map(|it| it.successor(&mut fresh, f32::INFINITY)));
            exchange(&mut kept, fresh);
            let (normal, offset) = (self.world_normal(reference), reference.offset_to(incident));
            (self.points, self.count) = (Self::EMPTY.points, kept.len() as u8);
            for (stored, Support { arm, separation, .. }) in self.points.iter_mut().zip(kept) {
                let position = (incident.rotation.conjugate() * arm).into();
                *stored = LocalPoint { position, height: normal.dot(offset + arm) - separation };
            }
        }
    }
}
