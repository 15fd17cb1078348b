//! Keeps each active pair's manifolds up to date, doing the least work that is safe.
//!
//! 1. If the bodies' odometers show that they cannot have moved enough to matter, nothing is done.
//! 2. If they have moved together, their manifold is kept.
//! 3. Otherwise they get a collision test.
//!
//! A task takes all its pairs through one stage before the next, and each stage fetches what the next will read.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::manifold::Manifold;
use super::pair_test::{PairTest, TestOutput};
use super::{ContactEdge, ContactListener, Contacts, NO_MANIFOLD, Pair};
use crate::physics::body::Bodies;
use crate::physics::collision::broad_phase::BroadPhase;
use crate::physics::collision::crowding::PAIRS_PER_BODY;
use crate::physics::collision::filter::Filter;
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::parallel::{Chunks, Pool, Shared, outputs};
use crate::physics::settings::Settings;
use crate::physics::shape::{Hull, Shape};

/// A pair's place in its task fits in a byte.
const PAIRS_PER_TASK: usize = 256;
/// A round has at least this many pairs, so that every thread has work.
const LEAST_ROUND: usize = 64 * PAIRS_PER_TASK;
/// The bodies of the pair this far ahead are prefetched, which is about a cache miss ahead.
const LOOKAHEAD: usize = 8;

/// What one task found that only the main thread can act on.
#[derive(Default)]
pub(super) struct TaskOutput {
    /// Pairs whose number of manifolds has changed, with their new ones in `results`.
    replaced: Vec<(usize, Range<usize>)>,
    results: TestOutput,
    /// Pairs whose boxes no longer overlap.
    ended: Vec<usize>,
    edges_changed: bool,
    passed_over: bool,
}

impl Contacts {
    pub fn update(
        &mut self,
        settings: &Settings,
        bodies: &mut Bodies,
        filter: &Filter,
        broad_phase: &BroadPhase,
        listener: &mut impl ContactListener,
        pool: &Pool,
    ) {
        let mut caches = std::mem::take(&mut self.earlier_caches.0);
        std::mem::swap(&mut caches, &mut self.caches);
        self.caches.extend(caches.extract_if(|pair, _| pair.iter().all(|&body| !bodies.frames[body as usize].awake)));
        let mut buffers = std::mem::take(&mut self.task_outputs.0);
        self.is_crowded = false;
        // All pairs are one round, unless there is a crowd, whose manifolds must never all exist at once. Rounds
        // and removals go from the back, so that a removal never moves a pair that is still to come.
        let count = self.pairs.len();
        let round = LEAST_ROUND + PAIRS_PER_BODY * bodies.handles.len();
        for first in (0..count).step_by(round).rev() {
            let pairs = first..count.min(first + round);
            let task_outputs = outputs(&mut buffers, pairs.len().div_ceil(PAIRS_PER_TASK));
            let test = PairTest { settings, caches: &caches, bodies, filter, broad_phase };
            self.test_pairs(pairs, &test, listener, task_outputs, pool);
            self.act_on(task_outputs, bodies, listener);
        }
        caches.clear();
        (self.task_outputs.0, self.earlier_caches.0) = (buffers, caches);
    }

    fn test_pairs(
        &mut self,
        range: Range<usize>,
        test: &PairTest,
        listener: &impl ContactListener,
        task_outputs: &mut [TaskOutput],
        pool: &Pool,
    ) {
        let bodies = test.bodies;
        let first = range.start;
        let manifolds =
            PairManifolds { manifolds: Shared::new(&mut self.manifolds), edges: Shared::new(&mut self.edges) };
        let tasks = (Chunks::new(&mut self.pairs[range], PAIRS_PER_TASK), Shared::new(task_outputs));
        pool.run(tasks, |((start, pairs), found)| {
            let start = first + start;
            let mut due = find_due(start, pairs, test, &manifolds, &mut found.ended);
            due.retain(|&mut place| {
                let pair = &mut pairs[usize::from(place)];
                let waits = must_wait(pair, bodies, listener);
                found.passed_over |= waits;
                !waits && !recycle(pair, bodies, &manifolds)
            });
            for (turn, &place) in due.iter().enumerate() {
                let ahead = |turns: usize| due.get(turn + turns).map(|&place| &pairs[usize::from(place)]);
                for_each_hull(ahead(2), bodies, Hull::prefetch_header);
                for_each_hull(ahead(1), bodies, Hull::prefetch_surface);
                retest(start + usize::from(place), &mut pairs[usize::from(place)], test, &manifolds, found);
            }
        });
    }

    fn act_on(&mut self, task_outputs: &mut [TaskOutput], bodies: &mut Bodies, listener: &mut impl ContactListener) {
        for found in task_outputs.iter_mut() {
            self.caches.extend(found.results.caches.drain(..));
            for (pair, range) in found.replaced.drain(..) {
                if must_wait(&self.pairs[pair], bodies, listener) {
                    (self.pairs[pair].recheck_at, found.passed_over) = (f64::NEG_INFINITY, true);
                } else {
                    self.replace(pair, &found.results.manifolds[range], bodies, listener);
                }
            }
            found.results.manifolds.clear();
            self.changed |= std::mem::take(&mut found.edges_changed);
            self.is_crowded |= std::mem::take(&mut found.passed_over);
        }
        for pair in task_outputs.iter_mut().rev().flat_map(|found| found.ended.drain(..).rev()) {
            let Pair { first, .. } = self.pairs.swap_remove(pair);
            self.release(first, listener);
        }
    }
}

/// Whether there is no room for the pair's first manifold.
#[inline]
fn must_wait(pair: &Pair, bodies: &Bodies, listener: &impl ContactListener) -> bool {
    pair.first == NO_MANIFOLD && !listener.has_room(pair.bodies, bodies)
}

/// The manifolds of all pairs, of which a task reaches only those of its own pairs.
struct PairManifolds<'a> {
    manifolds: Shared<'a, Manifold>,
    edges: Shared<'a, ContactEdge>,
}

impl PairManifolds<'_> {
    #[expect(unsafe_code)]
    fn of<'a>(&'a self, pair: &'a mut Pair) -> impl Iterator<Item = (&'a mut Manifold, &'a mut ContactEdge)> {
        let mut next = pair.first;
        std::iter::from_fn(move || {
            let index = (next != NO_MANIFOLD).then_some(next as usize)?;
            // SAFETY: a manifold is in one pair's list, once, and that pair is borrowed exclusively.
            let (manifold, edge) = unsafe { (self.manifolds.get_mut(index), self.edges.get_mut(index)) };
            next = edge.next;
            Some((manifold, edge))
        })
    }
}

fn travel(pair: &Pair, bodies: &Bodies) -> f64 {
    bodies.frames[pair.bodies[0] as usize].travel + bodies.frames[pair.bodies[1] as usize].travel
}

/// The places of the pairs whose odometers have run out.
fn find_due(
    start: usize,
    pairs: &mut [Pair],
    test: &PairTest,
    manifolds: &PairManifolds,
    ended: &mut Vec<usize>,
) -> ArrayVec<u8, PAIRS_PER_TASK> {
    let PairTest { bodies, broad_phase, .. } = test;
    let mut due = ArrayVec::new();
    for place in 0..pairs.len() {
        for body in pairs.get(place + LOOKAHEAD).into_iter().flat_map(|ahead| ahead.bodies) {
            prefetch(bodies.frames.as_ptr().wrapping_add(body as usize));
            prefetch(broad_phase.bounds(body));
        }
        let pair = &mut pairs[place];
        let [a, b] = pair.bodies;
        let has_moved = broad_phase.has_moved(a) | broad_phase.has_moved(b);
        if has_moved && !broad_phase.bounds(a).overlaps(broad_phase.bounds(b)) {
            ended.push(start + place);
            continue;
        }
        // Bodies that never collide wait for an edit.
        if pair.recheck_at != f64::INFINITY && test.is_urgent(bodies.get(a), bodies.get(b)) {
            pair.recheck_at = f64::NEG_INFINITY;
        }
        if travel(pair, bodies) >= pair.recheck_at {
            due.push(place as u8);
            // With no manifold, this fetches nothing of use, but takes no branch.
            let first = pair.first.wrapping_add(u32::from(pair.first == NO_MANIFOLD)) as usize;
            prefetch(manifolds.edges.address(first));
            prefetch_bytes(manifolds.manifolds.address(first), Manifold::SLACK_BYTES);
        }
    }
    due
}

/// Returns whether the pair's manifolds still hold.
fn recycle(pair: &mut Pair, bodies: &Bodies, manifolds: &PairManifolds) -> bool {
    if pair.first != NO_MANIFOLD {
        if pair.recheck_at != f64::NEG_INFINITY {
            let [first, second] = pair.bodies.map(|body| &bodies.frames[body as usize]);
            let view = first.view_of(second);
            let slack = manifolds
                .of(pair)
                .fold(f32::MAX, |least, (manifold, _)| least.min(manifold.slack(&view, second.radius)));
            if slack > 0.0 {
                pair.recheck_at = travel(pair, bodies) + f64::from(slack);
                return true;
            }
        }
        prefetch_bytes(manifolds.manifolds.address(pair.first as usize), 0..Manifold::SLACK_BYTES.start);
    }
    pair.bodies.into_iter().for_each(|body| prefetch(&bodies.states[body as usize].collider));
    false
}

#[inline(always)]
fn for_each_hull(pair: Option<&Pair>, bodies: &Bodies, visit: fn(&Hull)) {
    for body in pair.into_iter().flat_map(|pair| pair.bodies) {
        if let Shape::Hull(hull) = &bodies.states[body as usize].collider {
            visit(hull);
        }
    }
}

fn retest(index: usize, pair: &mut Pair, test: &PairTest, manifolds: &PairManifolds, found: &mut TaskOutput) {
    let pair_bodies = pair.bodies;
    let PairTest { bodies, filter, .. } = test;
    let [first, second] = pair_bodies.map(|body| &bodies.frames[body as usize]);
    let view = first.view_of(second);
    let start = found.results.manifolds.len();
    let slack = if filter.allows(bodies, pair_bodies[1], pair_bodies[0]) {
        test.run(pair_bodies, &view, &mut pair.axis, &mut found.results)
    } else {
        f32::INFINITY
    };
    let fresh = &mut found.results.manifolds[start..];
    let mut old_count = 0;
    for (old, _) in manifolds.of(pair) {
        old_count += 1;
        if let Some(successor) = old.successor(fresh, &view) {
            successor.keep_supports(old, [first, second], &view);
            successor.inherit_forces(old, &view);
        }
    }
    if old_count == fresh.len() {
        for ((manifold, edge), new) in manifolds.of(pair).zip(fresh) {
            *manifold = *new;
            found.edges_changed |= edge.update(pair_bodies, manifold);
        }
        found.results.manifolds.truncate(start);
    } else {
        found.replaced.push((index, start..found.results.manifolds.len()));
    }
    pair.recheck_at = travel(pair, bodies) + f64::from(slack);
}
