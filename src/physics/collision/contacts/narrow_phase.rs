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
use super::pair_test::{PairTest, Results};
use super::{ContactEdge, Contacts, NO_MANIFOLD, Pair};
use crate::physics::body::Bodies;
use crate::physics::collision::broad_phase::BroadPhase;
use crate::physics::collision::crowding::{PAIRS_PER_BODY, max_overflow};
use crate::physics::constraint::Joints;
use crate::physics::island::Colouring;
use crate::physics::memory::{prefetch, prefetch_bytes};
use crate::physics::parallel::{Chunks, Pool, Shared, outputs};
use crate::physics::settings::Settings;
use crate::physics::shape::{Hull, Shape};

const PAIRS_PER_TASK: usize = 256;
const LEAST_ROUND: usize = 64 * PAIRS_PER_TASK;
/// The bodies of the pair this far ahead are fetched.
const LOOKAHEAD: usize = 8;
/// A new manifold takes over an old one's forces if their normals' dot product is above this.
const SAME_CONTACT: f32 = 0.9;

/// What one task found that only the main thread can act on.
#[derive(Default)]
pub(super) struct Findings {
    /// Pairs whose number of manifolds has changed, with their new ones in `results`.
    replaced: Vec<(usize, Range<usize>)>,
    results: Results,
    /// Pairs whose boxes no longer overlap.
    ended: Vec<usize>,
    relinked: bool,
    passed_over: bool,
}

impl Contacts {
    pub fn update(
        &mut self,
        settings: &Settings,
        bodies: &mut Bodies,
        joints: &Joints,
        broad_phase: &BroadPhase,
        colouring: &mut Colouring,
        pool: &Pool,
    ) {
        let mut caches = std::mem::take(&mut self.earlier_caches.0);
        std::mem::swap(&mut caches, &mut self.caches);
        self.caches.extend(caches.extract_if(|pair, _| pair.iter().all(|&body| !bodies.frames[body as usize].awake)));
        let mut buffers = std::mem::take(&mut self.findings.0);
        self.is_crowded = false;
        // All pairs are one round, unless there is a crowd, whose manifolds must never all exist at once. Rounds
        // and removals go from the back, so that a removal never moves a pair that is still to come.
        let count = self.pairs.len();
        let round = LEAST_ROUND + PAIRS_PER_BODY * bodies.handles.len();
        for first in (0..count).step_by(round).rev() {
            let pairs = first..count.min(first + round);
            let findings = outputs(&mut buffers, pairs.len().div_ceil(PAIRS_PER_TASK));
            let test = PairTest { settings, caches: &caches, bodies, joints, broad_phase };
            self.test_pairs(pairs, &test, colouring, findings, pool);
            self.act_on(findings, bodies, colouring);
        }
        caches.clear();
        (self.findings.0, self.earlier_caches.0) = (buffers, caches);
    }

    fn test_pairs(
        &mut self,
        range: Range<usize>,
        test: &PairTest,
        colouring: &Colouring,
        findings: &mut [Findings],
        pool: &Pool,
    ) {
        let bodies = test.bodies;
        let first = range.start;
        let lists = Lists { manifolds: Shared::new(&mut self.manifolds), links: Shared::new(&mut self.links) };
        let tasks = (Chunks::new(&mut self.pairs[range], PAIRS_PER_TASK), Shared::new(findings));
        pool.run(tasks, |((start, pairs), found)| {
            let start = first + start;
            let mut due = find_due(start, pairs, test, &lists, &mut found.ended);
            due.retain(|&mut place| {
                let pair = &mut pairs[usize::from(place)];
                let waits = must_wait(pair, bodies, colouring);
                found.passed_over |= waits;
                !waits && !keep(pair, bodies, &lists)
            });
            for (turn, &place) in due.iter().enumerate() {
                let ahead = |turns: usize| due.get(turn + turns).map(|&place| &pairs[usize::from(place)]);
                for_each_hull(ahead(2), bodies, Hull::prefetch_header);
                for_each_hull(ahead(1), bodies, Hull::prefetch_surface);
                retest(start + usize::from(place), &mut pairs[usize::from(place)], test, &lists, found);
            }
        });
    }

    fn act_on(&mut self, findings: &mut [Findings], bodies: &mut Bodies, colouring: &mut Colouring) {
        for found in findings.iter_mut() {
            self.caches.extend(found.results.caches.drain(..));
            for (pair, range) in found.replaced.drain(..) {
                if must_wait(&self.pairs[pair], bodies, colouring) {
                    (self.pairs[pair].recheck_at, found.passed_over) = (f64::NEG_INFINITY, true);
                } else {
                    self.replace_manifolds(pair, &found.results.manifolds[range], bodies, colouring);
                }
            }
            found.results.manifolds.clear();
            self.changed |= std::mem::take(&mut found.relinked);
            self.is_crowded |= std::mem::take(&mut found.passed_over);
        }
        for pair in findings.iter_mut().rev().flat_map(|found| found.ended.drain(..).rev()) {
            let Pair { first, .. } = self.pairs.swap_remove(pair);
            self.release(first, colouring);
        }
    }
}

/// Whether there is no room for the pair's first manifold.
#[inline]
fn must_wait(pair: &Pair, bodies: &Bodies, colouring: &Colouring) -> bool {
    colouring.overflowed >= max_overflow(bodies.handles.len())
        && pair.first == NO_MANIFOLD
        && colouring.free(pair.bodies, bodies) == 0
}

struct Lists<'a> {
    manifolds: Shared<'a, Manifold>,
    links: Shared<'a, ContactEdge>,
}

impl Lists<'_> {
    #[expect(unsafe_code)]
    fn of<'a>(&'a self, pair: &'a mut Pair) -> impl Iterator<Item = (&'a mut Manifold, &'a mut ContactEdge)> {
        let mut next = pair.first;
        std::iter::from_fn(move || {
            let index = (next != NO_MANIFOLD).then_some(next as usize)?;
            // SAFETY: a manifold is in one pair's list, once, and that pair is borrowed exclusively.
            let (manifold, link) = unsafe { (self.manifolds.get_mut(index), self.links.get_mut(index)) };
            next = link.next;
            Some((manifold, link))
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
    lists: &Lists,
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
        if (broad_phase.has_moved(a) | broad_phase.has_moved(b))
            && !broad_phase.bounds(a).overlaps(broad_phase.bounds(b))
        {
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
            prefetch(lists.links.address(first));
            prefetch_bytes(lists.manifolds.address(first), Manifold::SLACK_BYTES);
        }
    }
    due
}

/// Returns whether the pair's manifolds still hold.
fn keep(pair: &mut Pair, bodies: &Bodies, lists: &Lists) -> bool {
    if pair.first != NO_MANIFOLD {
        let [first, second] = pair.bodies.map(|body| &bodies.frames[body as usize]);
        let view = first.view_of(second);
        let slack =
            lists.of(pair).fold(f32::MAX, |least, (manifold, _)| least.min(manifold.slack(&view, second.radius)));
        if slack > 0.0 && pair.recheck_at != f64::NEG_INFINITY {
            pair.recheck_at = travel(pair, bodies) + f64::from(slack);
            return true;
        }
        prefetch_bytes(lists.manifolds.address(pair.first as usize), 0..Manifold::SLACK_BYTES.start);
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

fn retest(index: usize, pair: &mut Pair, test: &PairTest, lists: &Lists, found: &mut Findings) {
    let pair_bodies = pair.bodies;
    let PairTest { bodies, joints, .. } = test;
    let (first, second) = (bodies.get(pair_bodies[0]), bodies.get(pair_bodies[1]));
    let view = first.1.view_of(second.1);
    let start = found.results.manifolds.len();
    let exempt = second.0.jointed && joints.exempts(pair_bodies[1], pair_bodies[0]);
    let slack = if !exempt {
        test.run(pair_bodies, [first, second], &view, &mut pair.axis, &mut found.results)
    } else {
        f32::INFINITY
    };
    let fresh = &mut found.results.manifolds[start..];
    let mut old_count = 0;
    for (old, _) in lists.of(pair) {
        old_count += 1;
        let normal = old.pair_normal(&view);
        let likeness = fresh.iter_mut().map(|new| (new.pair_normal(&view).dot(normal), new));
        if let Some((_, heir)) = likeness.filter(|(dot, _)| *dot > SAME_CONTACT).max_by(|a, b| a.0.total_cmp(&b.0)) {
            heir.inherit_forces(old, &view);
        }
    }
    if old_count == fresh.len() {
        for ((manifold, link), new) in lists.of(pair).zip(fresh) {
            *manifold = *new;
            found.relinked |= link.describe(pair_bodies, manifold);
        }
        found.results.manifolds.truncate(start);
    } else {
        found.replaced.push((index, start..found.results.manifolds.len()));
    }
    pair.recheck_at = travel(pair, bodies) + f64::from(slack);
}
