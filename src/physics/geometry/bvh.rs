//! A bounding volume hierarchy with four children to a node, tested together on SIMD lanes.

use glam::{Vec3A, Vec4};

use crate::physics::math::Aabb;

const LEAF: u32 = 1 << 31;
const NONE: u32 = u32::MAX;
/// Insertion rebuilds rather than go deeper, which bounds the traversal stack.
const MAX_DEPTH: usize = 20;
const STACK: usize = 3 * MAX_DEPTH + 4;

/// A child always has a higher index than its parent. A place is `4 * node + lane`.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [u32; 4],
    parent_place: u32,
}

impl Node {
    fn empty(parent_place: u32) -> Self {
        Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3], children: [NONE; 4], parent_place }
    }

    fn lane(&self, lane: usize) -> Aabb {
        Aabb { min: self.min.map(|axis| axis[lane]).into(), max: self.max.map(|axis| axis[lane]).into() }
    }

    fn bounds(&self) -> Aabb {
        Aabb { min: self.min.map(Vec4::min_element).into(), max: self.max.map(Vec4::max_element).into() }
    }
}

/// A tree of numbered boxes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    places: Vec<u32>,
}

/// An item on its way into a build.
#[derive(Clone, Copy)]
pub(crate) struct Seed {
    center: [f32; 3],
    item: u32,
}

impl Seed {
    pub fn new(item: u32, bounds: &Aabb) -> Self {
        Self { center: bounds.center().to_array(), item }
    }
}

/// Cuts across the longest axis, leaving a multiple of `unit` on the left so that nodes fill up.
fn halve(seeds: &mut [Seed], unit: usize) -> [&mut [Seed]; 2] {
    if seeds.len() <= unit {
        return [seeds, &mut []];
    }
    let spread = Aabb::of(seeds.iter().map(|seed| Vec3A::from(seed.center)));
    let axis = spread.half().max_position();
    let middle = seeds.len().div_ceil(unit) / 2 * unit;
    seeds.select_nth_unstable_by(middle, |a, b| a.center[axis].total_cmp(&b.center[axis]));
    seeds.split_at_mut(middle).into()
}

impl Bvh {
    pub fn of(items: impl Iterator<Item = u32>, bounds_of: impl Fn(u32) -> Aabb) -> Self {
        let mut tree = Self::default();
        let mut seeds = Vec::from_iter(items.map(|item| Seed::new(item, &bounds_of(item))));
        tree.build(&mut seeds, &bounds_of);
        tree
    }

    /// Each item is its box's place in the list.
    pub fn of_boxes(boxes: &[Aabb]) -> Self {
        Self::of(0..boxes.len() as u32, |item| boxes[item as usize])
    }

    /// Replaces the contents, and keeps the memory.
    pub fn build(&mut self, seeds: &mut [Seed], bounds_of: &impl Fn(u32) -> Aabb) {
        self.nodes.clear();
        self.places.fill(NONE);
        self.build_node(seeds, NONE, bounds_of);
    }

    fn build_node(&mut self, seeds: &mut [Seed], parent_place: u32, bounds_of: &impl Fn(u32) -> Aabb) -> u32 {
        let node = self.nodes.len() as u32;
        self.nodes.push(Node::empty(parent_place));
        let unit = match seeds.len() {
            0..=4 => 1,
            5..=16 => 4,
            _ => 16,
        };
        let quarters = halve(seeds, unit).map(|half| halve(half, unit));
        for (place, quarter) in (4 * node..).zip(quarters.into_iter().flatten()) {
            match quarter {
                [] => {}
                [seed] => self.set_leaf(place, seed.item, &bounds_of(seed.item)),
                _ => {
                    let child = self.build_node(quarter, place, bounds_of);
                    self.set_child(place, child, &self.nodes[child as usize].bounds());
                }
            }
        }
        node
    }

    fn set_bounds(&mut self, place: u32, bounds: &Aabb) {
        let node = &mut self.nodes[place as usize / 4];
        let lane = place as usize % 4;
        for axis in 0..3 {
            node.min[axis][lane] = bounds.min[axis];
            node.max[axis][lane] = bounds.max[axis];
        }
    }

    fn set_child(&mut self, place: u32, child: u32, bounds: &Aabb) {
        self.nodes[place as usize / 4].children[place as usize % 4] = child;
        self.set_bounds(place, bounds);
    }

    fn set_leaf(&mut self, place: u32, item: u32, bounds: &Aabb) {
        if self.places.len() <= item as usize {
            self.places.resize(item as usize + 1, NONE);
        }
        self.places[item as usize] = place;
        self.set_child(place, item | LEAF, bounds);
    }

    fn refit_above(&mut self, mut place: u32) {
        loop {
            let node = &self.nodes[place as usize / 4];
            let bounds = node.bounds();
            place = node.parent_place;
            if place == NONE || self.nodes[place as usize / 4].lane(place as usize % 4) == bounds {
                return;
            }
            self.set_bounds(place, &bounds);
        }
    }

    pub fn contains(&self, item: u32) -> bool {
        self.places.get(item as usize).is_some_and(|&place| place != NONE)
    }

    /// Adds an item beside its nearest neighbours. Returns false if the tree needs a build instead.
    pub fn insert(&mut self, item: u32, bounds: &Aabb) -> bool {
        let mut index = 0;
        for _ in 1..MAX_DEPTH {
            let Some(node) = self.nodes.get(index as usize) else { break };
            let growth = |lane| (node.lane(lane).union(bounds).half() - node.lane(lane).half()).element_sum();
            let free = node.children.iter().position(|&child| child == NONE);
            let lane = free.or_else(|| (0..4).min_by(|&a, &b| growth(a).total_cmp(&growth(b)))).unwrap_or(0);
            let child = node.children[lane];
            let mut place = 4 * index + lane as u32;
            if child & LEAF == 0 {
                index = child;
                continue;
            }
            if child != NONE {
                let neighbour = node.lane(lane);
                let fork = self.nodes.len() as u32;
                self.nodes.push(Node::empty(place));
                self.set_child(place, fork, &neighbour);
                self.set_leaf(4 * fork, child & !LEAF, &neighbour);
                place = 4 * fork + 1;
            }
            self.set_leaf(place, item, bounds);
            self.refit_above(place);
            return true;
        }
        false
    }

    pub fn remove(&mut self, item: u32) {
        if self.contains(item) {
            let place = std::mem::replace(&mut self.places[item as usize], NONE);
            self.set_child(place, NONE, &Aabb::EMPTY);
            self.refit_above(place);
        }
    }

    /// Gives new boxes to those of `items` that are in the tree, and returns how many were.
    pub fn update(&mut self, items: &[u32], bounds_of: impl Fn(u32) -> Aabb) -> usize {
        let sweep_all = 2 * items.len() > self.nodes.len();
        let mut updated = 0;
        for &item in items {
            if self.contains(item) {
                let place = self.places[item as usize];
                self.set_bounds(place, &bounds_of(item));
                if !sweep_all {
                    self.refit_above(place);
                }
                updated += 1;
            }
        }
        if sweep_all && updated > 0 {
            for index in (1..self.nodes.len()).rev() {
                self.set_bounds(self.nodes[index].parent_place, &self.nodes[index].bounds());
            }
        }
        updated
    }

    /// Visits every box, with its depth.
    pub fn for_each_box(&self, mut visit: impl FnMut(Aabb, u32)) {
        for node in &self.nodes {
            let above = |&place: &u32| (place != NONE).then(|| self.nodes[place as usize / 4].parent_place);
            let depth = std::iter::successors(Some(node.parent_place), above).count() as u32 - 1;
            (0..4)
                .map(|lane| node.lane(lane))
                .filter(|bounds| bounds.min.x <= bounds.max.x)
                .for_each(|bounds| visit(bounds, depth));
        }
    }

    /// Walks into the children whose bits `select` sets.
    fn walk<T>(&self, state: &mut T, select: impl Fn(&T, &Node) -> u32, mut visit: impl FnMut(&mut T, u32)) {
        let mut stack = [0; STACK];
        let mut height = usize::from(!self.nodes.is_empty());
        while height > 0 {
            height -= 1;
            let node = &self.nodes[stack[height] as usize];
            let mut lanes = select(state, node);
            while lanes != 0 {
                let child = node.children[lanes.trailing_zeros() as usize % 4];
                lanes &= lanes - 1;
                if child & LEAF == 0 {
                    stack[height] = child;
                    height += 1;
                } else if child != NONE {
                    visit(state, child & !LEAF);
                }
            }
        }
    }

    /// Visits every item whose box overlaps `bounds`.
    pub fn query(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        self.query_while(bounds, |item| {
            visit(item);
            true
        });
    }

    /// The same, until a visit returns false. Returns whether none did.
    pub fn query_while(&self, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) -> bool {
        let (min, max) = (bounds.min.to_array().map(Vec4::splat), bounds.max.to_array().map(Vec4::splat));
        let select = |&goes_on: &bool, node: &Node| {
            let axis = |axis: usize| node.min[axis].cmple(max[axis]) & min[axis].cmple(node.max[axis]);
            if goes_on { (axis(0) & axis(1) & axis(2)).bitmask() } else { 0 }
        };
        let mut goes_on = true;
        self.walk(&mut goes_on, select, |goes_on, item| *goes_on = *goes_on && visit(item));
        goes_on
    }

    /// Visits every item that `bounds` meets as it moves by `reach * direction`. A visit may shorten the reach.
    pub fn cast(&self, bounds: &Aabb, direction: Vec3A, reach: &mut f32, visit: impl FnMut(&mut f32, u32)) {
        // A finite reciprocal keeps 0 * infinity out of the slab test.
        let inverse = direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        let select = |reach: &f32, node: &Node| {
            let mut enter = Vec4::ZERO;
            let mut leave = Vec4::splat(*reach);
            for axis in 0..3 {
                let low = (node.min[axis] - bounds.max[axis]) * inverse[axis];
                let high = (node.max[axis] - bounds.min[axis]) * inverse[axis];
                let (near, far) = if inverse[axis] < 0.0 { (high, low) } else { (low, high) };
                (enter, leave) = (enter.max(near), leave.min(far));
            }
            enter.cmple(leave * (1.0 + 8.0 * f32::EPSILON)).bitmask()
        };
        self.walk(reach, select, visit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_box(random: &mut fastrand::Rng) -> Aabb {
        let mut vector = || Vec3A::new(random.f32(), random.f32(), random.f32());
        Aabb::around(20.0 * vector(), 2.0 * vector())
    }

    #[test]
    fn queries_match_brute_force_through_builds_inserts_moves_and_removals() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (0..70).chain([500]) {
            let mut boxes: Vec<_> = (0..count).map(|_| random_box(&mut random)).collect();
            let mut tree = Bvh::of_boxes(&boxes);
            for round in 0..60 {
                boxes.push(random_box(&mut random));
                assert!(tree.insert(boxes.len() as u32 - 1, &boxes[boxes.len() - 1]));
                let mut moved: Vec<_> = (0..=round).map(|_| random.u32(..boxes.len() as u32)).collect();
                moved.retain(|&item| tree.contains(item));
                moved.iter().for_each(|&item| boxes[item as usize] = random_box(&mut random));
                tree.update(&moved, |item| boxes[item as usize]);
                let removed = random.usize(..boxes.len());
                boxes[removed] = Aabb::EMPTY;
                tree.remove(removed as u32);

                let probe = random_box(&mut random).padded(3.0);
                let mut found = Vec::new();
                tree.query(&probe, |item| found.push(item as usize));
                found.sort_unstable();
                assert_eq!(found, (0..boxes.len()).filter(|&item| boxes[item].overlaps(&probe)).collect::<Vec<_>>());
            }
        }
    }
}
