//! The pairs of nearby bodies, and the manifolds of those that touch.

mod dormant;
mod manifold;
mod narrow_phase;
mod pair_test;
mod point_cache;
mod prediction;
mod seams;

use glam::Vec3A;

use self::dormant::Dormant;
pub(crate) use self::manifold::{Manifold, PlacedPoint, UNUSED_GAP, xyz};
use self::narrow_phase::Findings;
use self::pair_test::PointCaches;
pub(crate) use self::pair_test::SURE_MARGIN_SHARE;
use crate::physics::body::Bodies;
use crate::physics::island::Colouring;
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

/// The normal of a pair's last collision test, roughly: ten bits for each component.
#[derive(Clone, Copy, Debug, Default)]
struct AxisHint(i32);

impl AxisHint {
    fn new(axis: Vec3A) -> Self {
        let [x, y, z] = (axis * 511.0 + 512.5).to_array().map(|component| component as i32);
        Self(x | y << 10 | z << 20)
    }

    fn get(self) -> Option<Vec3A> {
        let component = |shift: i32| ((self.0 >> shift & 1023) - 512) as f32;
        (self.0 != 0).then(|| Vec3A::from([0, 10, 20].map(component)).normalize_or(Vec3A::Y))
    }
}

/// What planning needs to know of a manifold, apart from it so that planning reads little memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactEdge {
    /// The reference body, then the incident one.
    pub bodies: [u32; 2],
    next: u32,
    pub colour: u8,
    /// Zero once the manifold is gone.
    pub points: u8,
}

impl ContactEdge {
    fn describe(&mut self, [first, second]: [u32; 2], manifold: &Manifold) -> bool {
        let before = (self.bodies, self.points);
        self.bodies = if manifold.reversed { [second, first] } else { [first, second] };
        self.points = manifold.count;
        before != (self.bodies, self.points)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    /// Those with an awake body.
    pairs: Vec<Pair>,
    dormant: Dormant,
    pub manifolds: Vec<Manifold>,
    links: Vec<ContactEdge>,
    /// The manifolds of `pairs`.
    awake: BitSet,
    free: Vec<u32>,
    caches: PointCaches,
    /// Whether a link has changed since the last plan.
    pub changed: bool,
    /// Whether the last update passed over a pair, for want of room for its manifolds.
    pub is_crowded: bool,
    earlier_caches: Scratch<PointCaches>,
    findings: Scratch<Vec<Findings>>,
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.manifolds.len() - self.free.len()
    }

    pub fn pair_count(&self) -> usize {
        self.pairs.len() + self.dormant.len()
    }

    /// Marks the points that carry a force into this step.
    pub fn note_loaded_points(&mut self) {
        for manifold in &mut self.manifolds {
            manifold.loaded = glam::Vec4::from(manifold.normal_forces).cmpgt(glam::Vec4::ZERO).bitmask() as u8;
        }
    }

    /// Visits one of `parts` shares of the manifolds that have an awake body.
    #[inline]
    pub fn for_each_awake(&self, part: usize, parts: usize, mut visit: impl FnMut(u32, &ContactEdge)) {
        self.awake.for_each_in_part(part, parts, |index| visit(index, &self.links[index as usize]));
    }

    pub fn for_each(&self, mut visit: impl FnMut(u32, &ContactEdge)) {
        (0..).zip(&self.links).filter(|(_, link)| link.points > 0).for_each(|(index, link)| visit(index, link));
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
        bodies.awake.iter().for_each(|&body| self.rouse(body, &mut pairs));
        for pair in pairs.extract_if(.., |pair| !pair.bodies.iter().any(|&body| bodies.frames[body as usize].awake)) {
            self.mark_manifolds(&pair, false);
            self.dormant.add(pair);
        }
        self.pairs = pairs;
    }

    fn rouse(&mut self, body: u32, pairs: &mut Vec<Pair>) {
        while let Some(pair) = self.dormant.take(body) {
            self.mark_manifolds(&pair, true);
            pairs.push(pair);
        }
    }

    fn mark_manifolds(&mut self, pair: &Pair, awake: bool) {
        let mut index = pair.first;
        while let Some(link) = self.links.get(index as usize) {
            self.awake.set(index, awake);
            index = link.next;
        }
    }

    /// Has `edit` judge at least the pairs of the `edited` bodies. Those that it calls stale get a new collision test.
    pub fn review(
        &mut self,
        edited: impl Iterator<Item = u32>,
        colouring: &mut Colouring,
        mut edit: impl FnMut([u32; 2]) -> Verdict,
    ) {
        let mut pairs = std::mem::take(&mut self.pairs);
        edited.for_each(|body| self.rouse(body, &mut pairs));
        pairs.retain_mut(|pair| {
            let verdict = edit(pair.bodies);
            match verdict {
                Verdict::Keep => {}
                Verdict::Stale => pair.recheck_at = f64::NEG_INFINITY,
                Verdict::Drop => {
                    self.caches.remove(&pair.bodies);
                    self.release(pair.first, colouring);
                }
            }
            verdict != Verdict::Drop
        });
        self.pairs = pairs;
    }

    fn release(&mut self, mut index: u32, colouring: &mut Colouring) {
        while let Some(link) = self.links.get_mut(index as usize) {
            colouring.release(link.bodies, link.colour);
            link.points = 0;
            self.awake.set(index, false);
            self.free.push(index);
            self.changed = true;
            index = link.next;
        }
    }

    fn replace_manifolds(
        &mut self,
        pair: usize,
        manifolds: &[Manifold],
        bodies: &mut Bodies,
        colouring: &mut Colouring,
    ) {
        let Pair { bodies: pair_bodies, first, .. } = self.pairs[pair];
        self.release(first, colouring);
        let mut next = NO_MANIFOLD;
        for manifold in manifolds.iter().rev() {
            pair_bodies.into_iter().for_each(|body| bodies.wake(body));
            let mut link =
                ContactEdge { bodies: pair_bodies, next, colour: colouring.take(pair_bodies, bodies), points: 0 };
            link.describe(pair_bodies, manifold);
            if let Some(index) = self.free.pop() {
                (self.links[index as usize], self.manifolds[index as usize]) = (link, *manifold);
                next = index;
            } else {
                next = self.links.len() as u32;
                self.links.push(link);
                self.manifolds.push(*manifold);
            }
            self.awake.set(next, true);
            self.changed = true;
        }
        self.pairs[pair].first = next;
    }
}

/// What an edit to the world means for a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    #[default]
    Keep,
    Stale,
    Drop,
}
