//! A bounding volume hierarchy (BVH) with four children to a node, which are tested together on SIMD lanes.
//!
//! It is built from the top down by median splits, and refitted as its items move. A cast uses the slab test:
//!
//! ```text
//! t₁ = (min − p) / d,  t₂ = (max − p) / d     on each axis, for a ray p + t d and a box from min to max
//! the ray hits if the greatest min(t₁, t₂) is no more than the least max(t₁, t₂)
//! ```

use glam::{Vec3A, Vec4};

use crate::physics::math::{Aabb, Portable};

/// This bit marks a child as an item and not a node.
const LEAF: u32 = 1 << 31;
const NONE: u32 = u32::MAX;
/// Insertion rebuilds rather than go deeper, which bounds the traversal stack.
const MAX_DEPTH: usize = 20;
/// A traversal leaves at most three siblings waiting at each level.
const STACK_SIZE: usize = 3 * MAX_DEPTH + 4;

/// A child always has a higher index than its parent. A slot is `4 * node + lane`.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Node {
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [u32; 4],
    parent_slot: u32,
}

impl Node {
    fn empty(parent_slot: u32) -> Self {
        Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3], children: [NONE; 4], parent_slot }
    }

    fn lane(&self, lane: usize) -> Aabb {
        Aabb { min: self.min.map(|axis| axis[lane]).into(), max: self.max.map(|axis| axis[lane]).into() }
    }

    fn bounds(&self) -> Aabb {
        Aabb { min: self.min.map(Vec4::min_element).into(), max: self.max.map(Vec4::max_element).into() }
    }
}

/// A tree of boxes. An item is the number that the caller gives to a box.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bvh {
    nodes: Vec<Node>,
    /// The slot of each item, or `NONE`.
    slots: Vec<u32>,
}

/// An item, and the centre by which a build sorts it.
#[derive(Clone, Copy)]
pub(crate) struct BuildItem {
    center: [f32; 3],
    item: u32,
}

impl BuildItem {
    pub fn new(item: u32, bounds: &Aabb) -> Self {
        Self { center: bounds.center().to_array(), item }
    }
}

/// Splits across the longest axis, near the median. The left gets a multiple of `unit`, so that nodes fill up.
fn split(items: &mut [BuildItem], unit: usize) -> [&mut [BuildItem]; 2] {
    if items.len() <= unit {
        return [items, &mut []];
    }
    let centers = Aabb::of(items.iter().map(|entry| Vec3A::from(entry.center)));
    let axis = centers.half().max_position();
    let middle = items.len().div_ceil(unit) / 2 * unit;
    // With no ties, the tree does not depend on how the standard library selects.
    items.select_nth_unstable_by(middle, |a, b| a.center[axis].order(&b.center[axis]).then(a.item.cmp(&b.item)));
    items.split_at_mut(middle).into()
}

impl Bvh {
    pub fn of(items: impl Iterator<Item = u32>, bounds_of: impl Fn(u32) -> Aabb) -> Self {
        let mut tree = Self::default();
        tree.build(&mut Vec::from_iter(items.map(|item| BuildItem::new(item, &bounds_of(item)))), &bounds_of);
        tree
    }

    /// Each item is its box's index in the list.
    pub fn of_boxes(boxes: &[Aabb]) -> Self {
        Self::of(0..boxes.len() as u32, |item| boxes[item as usize])
    }

    /// Replaces the contents, and keeps the memory.
    pub fn build(&mut self, items: &mut [BuildItem], bounds_of: &impl Fn(u32) -> Aabb) {
        self.nodes.clear();
        self.slots.fill(NONE);
        self.build_node(items, NONE, bounds_of);
    }

    fn build_node(&mut self, items: &mut [BuildItem], parent_slot: u32, bounds_of: &impl Fn(u32) -> Aabb) -> u32 {
        let node = self.nodes.len() as u32;
        self.nodes.push(Node::empty(parent_slot));
        let unit = match items.len() {
            0..=4 => 1,
            5..=16 => 4,
            _ => 16,
        };
        let quarters = split(items, unit).map(|half| split(half, unit));
        for (slot, quarter) in (4 * node..).zip(quarters.into_iter().flatten()) {
            match quarter {
                [] => {}
                [entry] => self.set_leaf(slot, entry.item, &bounds_of(entry.item)),
                _ => {
                    let child = self.build_node(quarter, slot, bounds_of);
                    self.set_child(slot, child, &self.nodes[child as usize].bounds());
                }
            }
        }
        node
    }

    fn set_bounds(&mut self, slot: u32, bounds: &Aabb) {
        let node = &mut self.nodes[slot as usize / 4];
        let lane = slot as usize % 4;
        for axis in 0..3 {
            node.min[axis][lane] = bounds.min[axis];
            node.max[axis][lane] = bounds.max[axis];
        }
    }

    fn set_child(&mut self, slot: u32, child: u32, bounds: &Aabb) {
        self.nodes[slot as usize / 4].children[slot as usize % 4] = child;
        self.set_bounds(slot, bounds);
    }

    fn set_leaf(&mut self, slot: u32, item: u32, bounds: &Aabb) {
        if self.slots.len() <= item as usize {
            self.slots.resize(item as usize + 1, NONE);
        }
        self.slots[item as usize] = slot;
        self.set_child(slot, item | LEAF, bounds);
    }

    fn refit_above(&mut self, mut slot: u32) {
        loop {
            let node = &self.nodes[slot as usize / 4];
            let bounds = node.bounds();
            slot = node.parent_slot;
            if slot == NONE || self.nodes[slot as usize / 4].lane(slot as usize % 4) == bounds {
                return;
            }
            self.set_bounds(slot, &bounds);
        }
    }

    pub fn contains(&self, item: u32) -> bool {
        self.slots.get(item as usize).is_some_and(|&slot| slot != NONE)
    }

    /// Adds an item beside its nearest neighbours. Returns false if the tree needs a build instead.
    pub fn insert(&mut self, item: u32, bounds: &Aabb) -> bool {
        let mut index = 0;
        for _ in 1..MAX_DEPTH {
            let Some(node) = self.nodes.get(index as usize) else { break };
            let growth = |lane| (node.lane(lane).union(bounds).half() - node.lane(lane).half()).element_sum();
            let free = node.children.iter().position(|&child| child == NONE);
            let lane = free.or_else(|| (0..4).min_by(|&a, &b| growth(a).order(&growth(b)))).unwrap_or(0);
            let child = node.children[lane];
            let mut slot = 4 * index + lane as u32;
            if child & LEAF == 0 {
                index = child;
                continue;
            }
            if child != NONE {
                let neighbour = node.lane(lane);
                let branch = self.nodes.len() as u32;
                self.nodes.push(Node::empty(slot));
                self.set_child(slot, branch, &neighbour);
                self.set_leaf(4 * branch, child & !LEAF, &neighbour);
                slot = 4 * branch + 1;
            }
            self.set_leaf(slot, item, bounds);
            self.refit_above(slot);
            return true;
        }
        false
    }

    pub fn remove(&mut self, item: u32) {
        if self.contains(item) {
            let slot = std::mem::replace(&mut self.slots[item as usize], NONE);
            self.set_child(slot, NONE, &Aabb::EMPTY);
            self.refit_above(slot);
        }
    }

    /// Gives new boxes to those of `items` that are in the tree, and returns how many were.
    pub fn update(&mut self, items: &[u32], bounds_of: impl Fn(u32) -> Aabb) -> usize {
        let refit_all = 2 * items.len() > self.nodes.len();
        let mut updated = 0;
        for &item in items {
            if self.contains(item) {
                let slot = self.slots[item as usize];
                self.set_bounds(slot, &bounds_of(item));
                if !refit_all {
                    self.refit_above(slot);
                }
                updated += 1;
            }
        }
        if refit_all && updated > 0 {
            for index in (1..self.nodes.len()).rev() {
                self.set_bounds(self.nodes[index].parent_slot, &self.nodes[index].bounds());
            }
        }
        updated
    }

    /// Visits every box, with its depth.
    pub fn for_each_box(&self, mut visit: impl FnMut(Aabb, u32)) {
        for node in &self.nodes {
            let above = |&slot: &u32| (slot != NONE).then(|| self.nodes[slot as usize / 4].parent_slot);
            let depth = std::iter::successors(Some(node.parent_slot), above).count() as u32 - 1;
            let boxes = (0..4).map(|lane| node.lane(lane));
            boxes.filter(|bounds| bounds.min.x <= bounds.max.x).for_each(|bounds| visit(bounds, depth));
        }
    }

    /// Descends into the children whose bits `select` sets.
    fn traverse<T>(&self, state: &mut T, select: impl Fn(&T, &Node) -> u32, mut visit: impl FnMut(&mut T, u32)) {
        let mut stack = [0; STACK_SIZE];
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

    /// As [`Self::query`], but stops when a visit returns false. Returns whether it finished.
    pub fn query_while(&self, bounds: &Aabb, mut visit: impl FnMut(u32) -> bool) -> bool {
        let (min, max) = (bounds.min.to_array().map(Vec4::splat), bounds.max.to_array().map(Vec4::splat));
        let select = |&goes_on: &bool, node: &Node| {
            let axis = |axis: usize| node.min[axis].cmple(max[axis]) & min[axis].cmple(node.max[axis]);
            if goes_on { (axis(0) & axis(1) & axis(2)).bitmask() } else { 0 }
        };
        let mut goes_on = true;
        self.traverse(&mut goes_on, select, |goes_on, item| *goes_on = *goes_on && visit(item));
        goes_on
    }

    /// Visits every item that `bounds` meets as it moves by `max_t * direction`. A visit may lower `max_t`.
    pub fn cast(&self, bounds: &Aabb, direction: Vec3A, max_t: &mut f32, visit: impl FnMut(&mut f32, u32)) {
        // A finite reciprocal keeps 0 * infinity out of the slab test.
        let inverse = direction.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        let select = |max_t: &f32, node: &Node| {
            let mut enter = Vec4::ZERO;
            let mut leave = Vec4::splat(*max_t);
            for axis in 0..3 {
                let low = (node.min[axis] - bounds.max[axis]) * inverse[axis];
                let high = (node.max[axis] - bounds.min[axis]) * inverse[axis];
                let (near, far) = if inverse[axis] < 0.0 { (high, low) } else { (low, high) };
                enter = enter.max(near);
                leave = leave.min(far);
            }
            enter.cmple(leave * (1.0 + 8.0 * f32::EPSILON)).bitmask()
        };
        self.traverse(max_t, select, visit);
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
