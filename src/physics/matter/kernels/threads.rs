//! Threads: chains of links, each solved whole.
//!
//! A thread's tensions solve `(J W Jᵀ + α) λ = C`, which is tridiagonal. Solving it directly carries a
//! load along the whole thread in one substep, so its stiffness does not depend on its number of links.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};
use glam::{Vec3, Vec4};

use super::access::{Indices, Points};
use super::{Lanes, Pace, colour};
use crate::physics::math::{MAX_LANES, Real, WideVec3, splat};
use crate::physics::parallel::Chunks;

/// A link may move a point by this share of its length in a substep. Beyond a third, a taut thread would zigzag.
const MAX_PULL: f32 = 0.25;
/// A thread buckles rather than push hard.
const MAX_PUSH: f32 = 0.1;
/// In an anchored parcel, a point gains inertia until its links need no more than this share...
const EASY_PULL: f32 = 0.15;
/// ...by no more than this factor in a substep.
const LOADING: f32 = 1.25;
/// Fewer points than this are solved sooner than they could be sent to another core.
const POINTS_PER_TASK: usize = 1024;

pub(crate) struct Thread {
    pub points: Vec<u32>,
    /// Of each link, in N/m.
    pub stiffness: f32,
    /// Against each point leaving the middle of its neighbours, in N/m.
    pub bend: f32,
    /// Each link's rest length, as a share of its designed one.
    pub shrink: f32,
    /// The tension in newtons, and the length as a share of the rest length, at which a link breaks.
    pub strength: [f32; 2],
}

/// A point of each lane's thread, and the link from the point before.
#[derive(Clone, Copy, Default)]
struct Knot {
    points: Indices,
    /// Zero where there is no link.
    rest: Lanes,
}

#[derive(Clone, Default)]
struct Bundle {
    knots: Vec<Knot>,
    compliance: Lanes,
    bend: Lanes,
    strength: [Lanes; 2],
    /// The links that broke since they were last collected.
    broken: Vec<[u32; 2]>,
}

#[derive(Clone)]
pub(crate) struct Threads {
    colours: Vec<Vec<Bundle>>,
    point_count: usize,
    /// Every link that has broken, lower point first, in order.
    pub torn: Vec<[u32; 2]>,
}

/// What a knot holds between the two sweeps.
#[derive(Clone, Copy)]
struct Held<S: Simd> {
    position: WideVec3<S>,
    weight: Real<S>,
    direction: WideVec3<S>,
    length: Real<S>,
    /// Its link's impulse is `free` plus `carried` times the next link's.
    free: Real<S>,
    carried: Real<S>,
}

pub(crate) fn link([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Threads {
    /// Threads are solved in about the order given.
    pub fn new(threads: Vec<Thread>, rest: &[Vec3]) -> Self {
        assert!(threads.iter().flat_map(|thread| &thread.points).all(|&point| (point as usize) < rest.len()));
        let bundles = |mut threads: Vec<Thread>| {
            threads.sort_by_key(|thread| std::cmp::Reverse(thread.points.len()));
            threads.chunks(MAX_LANES).map(|threads| Bundle::new(threads, rest)).collect()
        };
        let colours = colour(threads, rest.len(), |thread| &thread.points).into_iter().map(bundles).collect();
        Self { colours, point_count: rest.len(), torn: Vec::new() }
    }

    /// With `anchored`, points under more tension than they can carry gain inertia.
    pub fn solve(&mut self, points: &mut [Vec4], anchored: bool, pace: Pace) {
        let points = Points::new(points, self.point_count);
        for bundles in &mut self.colours {
            let task = POINTS_PER_TASK.div_ceil(MAX_LANES * bundles[0].knots.len());
            pace.pool.run(Chunks::new(bundles, task), |(_, bundles)| {
                dispatch!(pace.level, simd => solve_bundles(simd, bundles, &points, anchored, pace.substep));
            });
        }
    }

    /// Adds the links that have broken to `torn`. Returns whether there were any.
    pub fn collect_broken(&mut self) -> bool {
        let before = self.torn.len();
        self.torn.extend(self.colours.iter_mut().flatten().flat_map(|bundle| bundle.broken.drain(..)));
        self.torn.sort();
        self.torn.len() > before
    }

    /// Breaks every link that `is_cut` picks, by its points with the lower first.
    pub fn cut(&mut self, is_cut: impl Fn([u32; 2]) -> bool) {
        for bundle in self.colours.iter_mut().flatten() {
            for (knot, lane) in (1..bundle.knots.len()).flat_map(|knot| (0..MAX_LANES).map(move |lane| (knot, lane))) {
                if bundle.knots[knot].rest.0[lane] > 0.0 && is_cut(bundle.ends(knot, lane)) {
                    bundle.snap(knot, lane);
                }
            }
        }
        self.collect_broken();
    }

    pub fn bytes(&self) -> usize {
        self.colours.iter().flatten().map(|bundle| size_of::<Bundle>() + size_of_val(&bundle.knots[..])).sum()
    }
}

impl Bundle {
    /// The first thread is the longest.
    fn new(threads: &[Thread], rest: &[Vec3]) -> Self {
        let mut bundle = Self { knots: vec![Knot::default(); threads[0].points.len()], ..Self::default() };
        for lane in 0..MAX_LANES {
            let Thread { points, stiffness, bend, shrink, strength } = threads.get(lane).unwrap_or(&threads[0]);
            (bundle.compliance.0[lane], bundle.bend.0[lane]) = (stiffness.max(1e-12).recip(), *bend);
            (0..2).for_each(|kind| bundle.strength[kind].0[lane] = strength[kind]);
            for (place, knot) in bundle.knots.iter_mut().enumerate() {
                // A spare knot repeats the last point, which is written after it.
                knot.points[lane] = points[place.min(points.len() - 1)];
                if lane < threads.len() && (1..points.len()).contains(&place) {
                    knot.rest.0[lane] =
                        shrink * rest[points[place] as usize].distance(rest[points[place - 1] as usize]);
                }
            }
        }
        bundle
    }

    fn ends(&self, knot: usize, lane: usize) -> [u32; 2] {
        link([self.knots[knot - 1].points[lane], self.knots[knot].points[lane]])
    }

    fn snap(&mut self, knot: usize, lane: usize) {
        self.knots[knot].rest.0[lane] = 0.0;
        self.broken.push(self.ends(knot, lane));
    }

    /// Straightens each three points in turn: `C = x₀ − 2x₁ + x₂`.
    #[inline(always)]
    fn straighten<S: Simd>(&self, simd: S, first: usize, held: &mut [Held<S>], substep: f32) {
        let (stiffness, zero) = (self.bend.get(simd, first) * (substep * substep), splat(simd, 0.0));
        if stiffness.simd_eq(zero).all_true() {
            return;
        }
        for knot in 2..held.len() {
            let linked =
                (self.knots[knot - 1].rest.get(simd, first) * self.knots[knot].rest.get(simd, first)).simd_gt(zero);
            let (a, b, c) = (&held[knot - 2], &held[knot - 1], &held[knot]);
            let gain = linked.select(stiffness / (stiffness * (b.weight * 4.0 + a.weight + c.weight) + 1.0), zero);
            let error = (a.position - b.position) + (c.position - b.position);
            let weights = [-a.weight, b.weight * 2.0, -c.weight];
            for place in 0..3 {
                let position = &mut held[knot - 2 + place].position;
                *position = position.plus(error, gain * weights[place]);
            }
        }
    }

    /// The forward sweep of the Thomas algorithm.
    #[inline(always)]
    fn eliminate<S: Simd>(&self, simd: S, first: usize, held: &mut [Held<S>], substep: f32) {
        let (compliance, zero) = (self.compliance.get(simd, first) * (substep * substep).recip(), splat(simd, 0.0));
        let mut last_inverse = zero;
        for knot in 1..held.len() {
            let (before, rest) = (held[knot - 1], self.knots[knot].rest.get(simd, first));
            let span = held[knot].position - before.position;
            let length = (span.dot(span) + 1e-20).sqrt();
            let direction = span * length.recip();
            let coupling = before.weight * direction.dot(before.direction);
            let carried = coupling * last_inverse;
            // A straight thread between two pins has no unique tensions unless it gives a little.
            let pivot = (before.weight + held[knot].weight) * 1.0002 + compliance - coupling * carried;
            last_inverse = rest.simd_gt(zero).select(pivot.recip(), zero);
            held[knot - 1].carried = carried;
            let free = (length - rest + coupling * before.free) * last_inverse;
            held[knot] = Held { direction, length, free, carried: zero, ..held[knot] };
        }
    }

    /// The backward sweep, which also moves the points. It writes the last knot first.
    #[inline(always)]
    fn pull<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        held: &[Held<S>],
        points: &Points,
        anchored: bool,
        substep: f32,
    ) {
        let zero = splat(simd, 0.0);
        let limits = [self.strength[0].get(simd, first) * (substep * substep), self.strength[1].get(simd, first)];
        let (mut wanted, mut next_pull, mut next_need) = (zero, WideVec3::zero(simd), zero);
        let (mut worst_strain, mut worst_knot) = (splat(simd, 1.0), zero);
        for knot in (0..held.len()).rev() {
            let (here, rest) = (&held[knot], self.knots[knot].rest.get(simd, first));
            wanted = here.carried.mul_add(wanted, here.free);
            let scale = here.length.max(rest) / (here.weight.max(held[knot.saturating_sub(1)].weight) + 1e-20);
            let impulse = wanted.min(scale * MAX_PULL).max(scale * -MAX_PUSH);
            let (pull, need) = (here.direction * impulse, wanted / (here.length.max(rest) + 1e-20));
            let mut weight = here.weight;
            if anchored {
                weight = weight
                    .min(splat(simd, EASY_PULL) / need.max(next_need).max(splat(simd, 1e-30)))
                    .max(weight * LOADING.recip());
            }
            points.set::<S>(
                &self.knots[knot].points,
                first,
                (here.position.plus(next_pull - pull, here.weight), weight),
            );
            (next_pull, next_need) = (pull, need);

            let strain = rest.simd_gt(zero).select((impulse / limits[0]).max(here.length / (rest * limits[1])), zero);
            worst_knot = strain.simd_gt(worst_strain).select(splat(simd, knot as f32), worst_knot);
            worst_strain = worst_strain.max(strain);
        }
        // Its tension is nearly the same all along a thread, and one break relieves the rest.
        if worst_knot.simd_gt(zero).any_true() {
            for (lane, &knot) in worst_knot.as_slice().iter().enumerate().filter(|(_, knot)| **knot > 0.0) {
                self.snap(knot as usize, first + lane);
            }
        }
    }
}

#[inline(always)]
fn solve_bundles<S: Simd>(simd: S, bundles: &mut [Bundle], points: &Points, anchored: bool, substep: f32) {
    let (zero, nowhere) = (splat(simd, 0.0), WideVec3::zero(simd));
    let blank = Held { position: nowhere, weight: zero, direction: nowhere, length: zero, free: zero, carried: zero };
    let mut buffer = vec![blank; bundles[0].knots.len()];
    for bundle in bundles {
        let held = &mut buffer[..bundle.knots.len()];
        for part in 0..MAX_LANES / Real::<S>::LEN {
            let first = part * Real::<S>::LEN;
            for knot in 0..held.len() {
                (held[knot].position, held[knot].weight) = points.get(simd, &bundle.knots[knot].points, first);
            }
            bundle.straighten(simd, first, held, substep);
            bundle.eliminate(simd, first, held, substep);
            bundle.pull(simd, first, held, points, anchored, substep);
        }
    }
}
