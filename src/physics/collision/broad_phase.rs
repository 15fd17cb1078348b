//! The broad phase finds the pairs of bodies whose fat AABBs have begun to overlap.
//!
//! A pair exists exactly while its boxes overlap. So a pair is new if they overlap now and did not
//! at the last search, and no table of pairs is needed to tell.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::Vec3A;

use super::crowding::PAIRS_PER_BODY;
use crate::physics::body::Frame;
use crate::physics::geometry::{BuildItem, Bvh};
use crate::physics::math::Aabb;
use crate::physics::parallel::{Pool, Scratch, Shared, outputs};

/// This many queries outweigh the cost of handing a task to a thread.
const QUERIES_PER_TASK: usize = 64;
/// Past this many additions at once, a build is better than insertions.
const MAX_INSERTIONS: usize = 64;
/// A tree is built again once its items have moved this many times each, on average.
const MOVES_PER_BUILD: usize = 4;

/// Which tree a body is in. Two obstacles never make a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    Dynamic,
    /// Static and kinematic bodies.
    Obstacle,
}

impl Layer {
    pub const BOTH: [Self; 2] = [Self::Dynamic, Self::Obstacle];

    pub fn of(frame: &Frame) -> Self {
        if frame.is_dynamic() { Self::Dynamic } else { Self::Obstacle }
    }
}

#[derive(Clone, Copy, Default)]
struct Proxy {
    bounds: Aabb,
    /// The box at the last search.
    last_bounds: Aabb,
}

#[derive(Clone, Copy, Default)]
struct Membership {
    layer: Option<Layer>,
    /// A body that is not collidable is in the trees only for queries, and makes no pairs.
    collidable: bool,
    moved: bool,
}

#[derive(Clone, Default)]
struct Tree {
    bvh: Bvh,
    /// Bodies added since the last search, which queries test one by one.
    pending: Vec<u32>,
    moves_until_rebuild: usize,
}

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    trees: [Tree; 2],
    proxies: Vec<Proxy>,
    members: Vec<Membership>,
    /// The move buffer: the bodies whose boxes have changed since the last search.
    moved: Vec<u32>,
    /// How many of `moved` the trees know about.
    refitted: usize,
    /// The bodies for whose pairs the last search had no room.
    pub cut_short: Vec<u32>,
    found: Scratch<Vec<Vec<[u32; 2]>>>,
    build_items: Scratch<Vec<BuildItem>>,
}

impl BroadPhase {
    pub fn bounds(&self, body: u32) -> &Aabb {
        &self.proxies[body as usize].bounds
    }

    pub fn tree(&self, layer: Layer) -> &Bvh {
        &self.trees[layer as usize].bvh
    }

    /// Adds a body that has no pairs.
    pub fn insert(&mut self, body: u32, layer: Layer, collidable: bool, bounds: Aabb) {
        let index = body as usize;
        if self.proxies.len() <= index {
            self.proxies.resize(index + 1, Proxy::default());
            self.members.resize(index + 1, Membership::default());
        }
        self.proxies[index].last_bounds = Aabb::EMPTY;
        self.members[index] = Membership { layer: Some(layer), collidable, ..self.members[index] };
        self.trees[layer as usize].pending.push(body);
        self.set_bounds(body, bounds);
    }

    pub fn remove(&mut self, body: u32) {
        let tree = &mut self.trees[self.members[body as usize].layer.take().map_or(0, |layer| layer as usize)];
        if tree.bvh.contains(body) {
            tree.bvh.remove(body);
        } else {
            tree.pending.retain(|&pending| pending != body);
        }
    }

    /// Queries see the new box after the next `refit`.
    pub fn set_bounds(&mut self, body: u32, bounds: Aabb) {
        self.proxies[body as usize].bounds = bounds;
        if !std::mem::replace(&mut self.members[body as usize].moved, true) {
            self.moved.push(body);
        } else {
            self.trees.iter_mut().for_each(|tree| _ = tree.bvh.update(&[body], |_| bounds));
        }
    }

    pub fn refit(&mut self) {
        let moved = &self.moved[std::mem::replace(&mut self.refitted, self.moved.len())..];
        for tree in &mut self.trees {
            let updated = tree.bvh.update(moved, |body| self.proxies[body as usize].bounds);
            tree.moves_until_rebuild = tree.moves_until_rebuild.saturating_sub(updated);
        }
    }

    /// Whether the body's box has changed since `finish_search`, so that its pairs may have ended.
    pub fn has_moved(&self, body: u32) -> bool {
        self.members[body as usize].moved
    }

    fn insert_or_rebuild(&mut self, layer: Layer) {
        let tree = &mut self.trees[layer as usize];
        let build_items = &mut self.build_items.0;
        let bounds_of = |body: u32| self.proxies[body as usize].bounds;
        let good_enough = tree.moves_until_rebuild > tree.pending.len()
            && tree.pending.len() <= MAX_INSERTIONS
            && tree.pending.iter().all(|&body| tree.bvh.insert(body, &bounds_of(body)));
        if good_enough {
            tree.moves_until_rebuild -= tree.pending.len();
        } else {
            let bodies = (0..).zip(&self.members).filter(|(_, member)| member.layer == Some(layer));
            build_items.clear();
            build_items.extend(bodies.map(|(body, _)| BuildItem::new(body, &bounds_of(body))));
            tree.bvh.build(build_items, &bounds_of);
            // A build looks at every body, so a small tree in a large world must not ask for one often.
            tree.moves_until_rebuild = MOVES_PER_BUILD * build_items.len() + self.members.len() / 16 + 1;
        }
        tree.pending.clear();
    }

    /// Reports the new pairs, in an order that does not depend on the threads. Over `capacity`, it reports only some.
    pub fn search(&mut self, pool: &Pool, capacity: usize, mut report: impl FnMut([u32; 2])) {
        self.refit();
        Layer::BOTH.into_iter().for_each(|layer| self.insert_or_rebuild(layer));
        let mut buffers = std::mem::take(&mut self.found.0);
        let found = outputs(&mut buffers, self.moved.len().div_ceil(QUERIES_PER_TASK));
        let total = AtomicUsize::new(0);
        pool.run((0..found.len(), Shared::new(found)), |(task, pairs)| {
            let bodies = self.moved[task * QUERIES_PER_TASK..].iter().take(QUERIES_PER_TASK);
            for &body in bodies.take_while(|_| total.load(Relaxed) <= capacity) {
                let before = pairs.len();
                self.find_pairs(body, pairs);
                if pairs.len() > before {
                    total.fetch_add(pairs.len() - before, Relaxed);
                }
            }
        });
        self.cut_short.clear();
        // Which pairs were found by then depends on the threads, but whether there are too many does not.
        if total.into_inner() > capacity {
            return self.search_crowd(report);
        }
        found.iter_mut().flat_map(|pairs| pairs.drain(..)).for_each(&mut report);
        self.found.0 = buffers;
    }

    /// A search in which each dynamic body looks at only a few others. A pair is left to its smaller body, so that
    /// a floor or a tray keeps all that lies on it.
    fn search_crowd(&mut self, mut report: impl FnMut([u32; 2])) {
        let rank = |body: u32| (self.proxies[body as usize].bounds.half().element_sum(), body);
        let searchers = (0..).zip(&self.members).filter(|(_, member)| member.layer == Some(Layer::Dynamic));
        for (body, _) in searchers.filter(|(_, member)| member.collidable) {
            let proxy = &self.proxies[body as usize];
            let finished = Layer::BOTH.map(|layer| {
                let mut seen = 0;
                self.trees[layer as usize].bvh.query_while(&proxy.bounds, |other| {
                    let is_ours = layer == Layer::Obstacle || rank(body) < rank(other);
                    let is_new = !proxy.last_bounds.overlaps(&self.proxies[other as usize].last_bounds);
                    if is_ours && is_new && self.members[other as usize].collidable {
                        report([other, body]);
                    }
                    seen += 1;
                    seen < PAIRS_PER_BODY
                })
            });
            if finished.contains(&false) {
                self.cut_short.push(body);
            }
        }
    }

    fn find_pairs(&self, body: u32, pairs: &mut Vec<[u32; 2]>) {
        let member = self.members[body as usize];
        let layers: &[Layer] = match member.layer.filter(|_| member.collidable) {
            Some(Layer::Dynamic) => &Layer::BOTH,
            Some(Layer::Obstacle) => &[Layer::Dynamic],
            None => &[],
        };
        let proxy = &self.proxies[body as usize];
        for &layer in layers {
            self.trees[layer as usize].bvh.query(&proxy.bounds, |other| {
                // When both have moved, the one with the higher index reports the pair.
                let theirs = (other >= body) & self.has_moved(other);
                let is_old = proxy.last_bounds.overlaps(&self.proxies[other as usize].last_bounds);
                if !(theirs | is_old) && self.members[other as usize].collidable {
                    pairs.push([other, body]);
                }
            });
        }
    }

    /// Call once the pairs that no longer overlap have been dropped. The next search takes the bodies that were
    /// `cut_short` to have no pairs.
    pub fn finish_search(&mut self) {
        for body in self.moved.drain(..) {
            let proxy = &mut self.proxies[body as usize];
            proxy.last_bounds = proxy.bounds;
            self.members[body as usize].moved = false;
        }
        self.refitted = 0;
        for &body in &self.cut_short {
            self.proxies[body as usize].last_bounds = Aabb::EMPTY;
            self.members[body as usize].moved = true;
            self.moved.push(body);
        }
    }

    /// Visits every body of a layer whose box overlaps `bounds`.
    pub fn query(&self, layer: Layer, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        let tree = &self.trees[layer as usize];
        tree.bvh.query(bounds, &mut visit);
        tree.pending.iter().copied().filter(|&body| self.bounds(body).overlaps(bounds)).for_each(visit);
    }

    /// As [`Self::query`], but stops when a visit returns false. Returns whether it finished.
    pub fn query_while(&self, layer: Layer, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) -> bool {
        let tree = &self.trees[layer as usize];
        let mut pending = tree.pending.iter().copied().filter(|&body| self.bounds(body).overlaps(bounds));
        tree.bvh.query_while(bounds, &mut visit) && pending.all(visit)
    }

    /// Visits at least the bodies that a box meets as it moves by `max_t * direction`. A visit may lower `max_t`.
    pub fn cast(&self, bounds: &Aabb, direction: Vec3A, mut max_t: f32, mut visit: impl FnMut(&mut f32, u32)) {
        for tree in &self.trees {
            tree.bvh.cast(bounds, direction, &mut max_t, &mut visit);
            tree.pending.iter().for_each(|&body| visit(&mut max_t, body));
        }
    }
}
