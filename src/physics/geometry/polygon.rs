//! Sutherland-Hodgman clipping of a convex polygon, or a segment, by one plane after another.
//!
//! An edge from p to q, whose ends have heights h(p) and h(q) of opposite sign above the plane, crosses it at
//! `p + (q − p) h(p) / (h(p) − h(q))`.

use arrayvec::ArrayVec;
use glam::Vec3A;

/// Each plane can add one vertex, and there is room for `N`.
#[derive(Default)]
pub(crate) struct ClipPolygon<const N: usize> {
    /// Each clip reads the `current` list and writes the other.
    lists: [ArrayVec<Vec3A, N>; 2],
    current: usize,
}

impl<const N: usize> ClipPolygon<N> {
    #[inline]
    pub fn extend(&mut self, vertices: &[Vec3A]) {
        vertices.iter().for_each(|&vertex| self.lists[self.current % 2].push(vertex));
    }

    #[inline]
    pub fn vertices(&self) -> &[Vec3A] {
        &self.lists[self.current % 2]
    }

    /// Keeps the part whose `height` above a plane is not positive.
    #[inline]
    pub fn clip(&mut self, height: impl Fn(&Vec3A) -> f32) {
        let [first, second] = &mut self.lists;
        let (vertices, kept) = if self.current == 0 { (first, second) } else { (second, first) };
        // A segment has one edge, not two.
        let Some(mut from) = (if vertices.len() == 2 { vertices.first() } else { vertices.last() }) else { return };
        let mut from_height = height(from);
        kept.clear();
        for to in vertices.iter() {
            let to_height = height(to);
            if from_height * to_height < 0.0 {
                kept.try_push(from + (to - from) * (from_height / (from_height - to_height))).ok();
            }
            if to_height <= 0.0 {
                kept.try_push(*to).ok();
            }
            (from, from_height) = (to, to_height);
        }
        self.current ^= 1;
    }
}
