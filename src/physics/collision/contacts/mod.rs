//! The pairs of nearby bodies, and the manifolds of those that touch.

mod manifold;
mod narrow_phase;
mod pair_test;
mod point_cache;
mod sleeping;
mod supports;

use std::collections::HashSet;

use glam::Vec3A;

pub(crate) use self::manifold::{ContactParameters, Manifold, SAME_CONTACT, UNUSED_SEPARATION, WorldPoint};
use self::narrow_phase::TaskOutput;
use self::pair_test::PointCaches;
pub(crate) use self::pair_test::{PairTest, TestOutput};
use self::sleeping::SleepingPairs;
use crate::physics::body::Bodies;
use crate::physics::geometry::Facet;
use crate::physics::memory::BitSet;
use crate::physics::parallel::Scratch;

const NO_MANIFOLD: u32 = u32::MAX;

/// Two bodies whose broad-phase boxes overlap.
#[derive(Clone, Copy, Debug)]
struct Pair {
    /// An obstacle comes first, or else the larger body.
    bodies: [u32; 2],
    /// The head of the pair's list of manifolds.
    first: u32,
    axis: AxisHint,
    /// Nothing can change until the bodies' odometers add up to this.
    recheck_at: f64,
}

impl Pair {
    fn new(bodies: [u32; 2]) -> Self {
        Self { bodies, first: NO_MANIFOLD, axis: AxisHint::default(), recheck_at: f64::NEG_INFINITY }
    }
}

/// What a pair's last collision test found, for the next to start from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AxisHint {
    /// Its normal, roughly: ten bits for each component.
    normal: i32,
    facet: Option<Facet>,
}

impl AxisHint {
    fn new(axis: Vec3A, facet: Option<Facet>) -> Self {
        let [x, y, z] = (axis * 511.0 + 512.5).as_ivec3().to_array();
        Self { normal: x | y << 10 | z << 20, facet }
    }

    /// It is within 0.4% of a unit long.
    fn get(self) -> Option<Vec3A> {
        let component = |shift: i32| ((self.normal >> shift & 1023) - 512) as f32;
        (self.normal != 0).then(|| Vec3A::new(component(0), component(10), component(20)) / 511.0)
    }
}

/// Hears of each manifold that begins or ends, and can hold back new ones.
pub(crate) trait ContactListener: Sync {
    /// Whether a pair that has no manifold may have one.
    fn has_room(&self, pair: [u32; 2], bodies: &Bodies) -> bool;
    fn add(&mut self, manifold: u32, pair: [u32; 2], bodies: &Bodies);
    fn remove(&mut self, manifold: u32, pair: [u32; 2]);
}

/// A manifold as an edge between two bodies. It is stored apart, so that finding islands reads little memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactEdge {
    /// The reference body, then the incident one.
    pub bodies: [u32; 2],
    next: u32,
    /// The number of points, or zero once the manifold is gone.
    pub points: u8,
}

impl ContactEdge {
    /// Returns whether the edge has changed.
    fn update(&mut self, [first, second]: [u32; 2], manifold: &Manifold) -> bool {
        let before = (self.bodies, self.points);
        self.bodies = if manifold.reversed { [second, first] } else { [first, second] };
        self.points = manifold.count;
        before != (self.bodies, self.points)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    /// The pairs that have an awake body.
    pairs: Vec<Pair>,
    sleeping: SleepingPairs,
    pub manifolds: Vec<Manifold>,
    edges: Vec<ContactEdge>,
    /// The manifolds of `pairs`.
    awake: BitSet,
    free: Vec<u32>,
    pub caches: PointCaches,
    /// Whether an edge has changed since the last plan.
    pub changed: bool,
    /// Whether the last update passed over a pair, for want of room for its manifolds.
    pub is_crowded: bool,
    earlier_caches: Scratch<PointCaches>,
    task_outputs: Scratch<Vec<TaskOutput>>,
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.manifolds.len() - self.free.len()
    }

    pub fn pair_count(&self) -> usize {
        self.pairs.len() + self.sleeping.len()
    }

    /// Marks the points that carry a force into this step.
    pub fn note_loaded_points(&mut self) {
        self.manifolds.iter_mut().for_each(Manifold::note_loaded);
    }

    /// Visits one of `parts` shares of the manifolds that have an awake body.
    #[inline]
    pub fn for_each_awake(&self, part: usize, parts: usize, mut visit: impl FnMut(u32, &ContactEdge)) {
        self.awake.for_each_in_part(part, parts, |index| visit(index, &self.edges[index as usize]));
    }

    pub fn for_each(&self, mut visit: impl FnMut(u32, &ContactEdge)) {
        (0..).zip(&self.edges).filter(|(_, edge)| edge.points > 0).for_each(|(index, edge)| visit(index, edge));
    }

    pub fn add_pair(&mut self, pair: [u32; 2], bodies: &mut Bodies) {
        let [a, b] = pair.map(|body| bodies.frames[body as usize]);
        if !(a.awake || b.awake) {
            // An obstacle has been put beside a sleeping body.
            pair.into_iter().for_each(|body| bodies.wake(body));
        }
        let in_order = a.outranks(&b) || (!b.outranks(&a) && pair[0] < pair[1]);
        self.pairs.push(Pair::new(if in_order { pair } else { [pair[1], pair[0]] }));
    }

    /// Call when bodies have woken or gone to sleep.
    pub fn sort_by_activity(&mut self, bodies: &Bodies) {
        let mut pairs = std::mem::take(&mut self.pairs);
        bodies.awake.iter().for_each(|&body| self.wake_pairs(body, &mut pairs));
        for pair in pairs.extract_if(.., |pair| !pair.bodies.iter().any(|&body| bodies.frames[body as usize].awake)) {
            self.mark_manifolds(&pair, false);
            self.sleeping.add(pair);
        }
        self.pairs = pairs;
    }

    fn wake_pairs(&mut self, body: u32, pairs: &mut Vec<Pair>) {
        while let Some(pair) = self.sleeping.take(body) {
            self.mark_manifolds(&pair, true);
            pairs.push(pair);
        }
    }

    fn mark_manifolds(&mut self, pair: &Pair, awake: bool) {
        let mut index = pair.first;
        while let Some(edge) = self.edges.get(index as usize) {
            self.awake.set(index, awake);
            index = edge.next;
        }
    }

    /// Asks `judge` about at least the pairs of the `edited` bodies. Those that it calls stale get a new collision test.
    pub fn review(
        &mut self,
        edited: impl Iterator<Item = u32>,
        listener: &mut impl ContactListener,
        mut judge: impl FnMut([u32; 2]) -> PairEdit,
    ) {
        let mut pairs = std::mem::take(&mut self.pairs);
        edited.for_each(|body| self.wake_pairs(body, &mut pairs));
        pairs.retain_mut(|pair| {
            let edit = judge(pair.bodies);
            match edit {
                PairEdit::Keep => {}
                PairEdit::Stale => pair.recheck_at = f64::NEG_INFINITY,
                PairEdit::Drop => {
                    self.caches.remove(&pair.bodies);
                    self.release(pair.first, listener);
                }
            }
            edit != PairEdit::Drop
        });
        self.pairs = pairs;
    }

    fn release(&mut self, mut index: u32, listener: &mut impl ContactListener) {
        while let Some(edge) = self.edges.get_mut(index as usize) {
            listener.remove(index, edge.bodies);
            edge.points = 0;
            self.awake.set(index, false);
            self.free.push(index);
            self.changed = true;
            index = edge.next;
        }
    }

    fn replace(&mut self, pair: usize, fresh: &[Manifold], bodies: &mut Bodies, listener: &mut impl ContactListener) {
        let Pair { bodies: pair_bodies, first, .. } = self.pairs[pair];
        self.release(first, listener);
        let mut next = NO_MANIFOLD;
        for manifold in fresh.iter().rev() {
            pair_bodies.into_iter().for_each(|body| bodies.wake(body));
            let mut edge = ContactEdge { bodies: pair_bodies, next, points: 0 };
            edge.update(pair_bodies, manifold);
            if let Some(index) = self.free.pop() {
                (self.edges[index as usize], self.manifolds[index as usize]) = (edge, *manifold);
                next = index;
            } else {
                next = self.edges.len() as u32;
                self.edges.push(edge);
                self.manifolds.push(*manifold);
            }
            listener.add(next, pair_bodies, bodies);
            self.awake.set(next, true);
            self.changed = true;
        }
        self.pairs[pair].first = next;
    }

    /// Each manifold is in the list of exactly one pair, which has its bodies, and each pair exists once.
    pub fn assert_consistent(&self) {
        let mut pairs = HashSet::new();
        let mut listed = HashSet::new();
        let active = self.pairs.iter().map(|pair| (pair, true));
        for (pair, is_awake) in active.chain(self.sleeping.pairs().map(|pair| (pair, false))) {
            let [a, b] = pair.bodies;
            assert!(pairs.insert([a.min(b), a.max(b)]), "pair {a}, {b} exists twice");
            let mut index = pair.first;
            while let Some(edge) = self.edges.get(index as usize) {
                assert!(listed.insert(index), "manifold {index} is listed twice");
                assert!(edge.bodies == [a, b] || edge.bodies == [b, a], "manifold {index} is in another pair's list");
                assert_eq!(edge.points, self.manifolds[index as usize].count, "manifold {index} has a stale edge");
                assert_eq!(self.awake.contains(index), is_awake, "manifold {index} is not as awake as its pair");
                index = edge.next;
            }
        }
        let none_is_free = self.free.iter().all(|index| !listed.contains(index));
        assert!(listed.len() == self.len() && none_is_free, "a manifold is lost");
    }
}

/// What an edit to the world means for a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PairEdit {
    Keep,
    Stale,
    Drop,
}
