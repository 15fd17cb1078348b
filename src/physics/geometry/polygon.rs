//! Cuts a convex polygon, or a segment, by one plane after another (Sutherland and Hodgman).

use arrayvec::ArrayVec;
use glam::Vec3A;

/// Each cut can add a corner, and there is room for `N`.
#[derive(Default)]
pub(crate) struct ClipPolygon<const N: usize> {
    /// The corners, and room for those of the next cut.
    lists: [ArrayVec<Vec3A, N>; 2],
    current: usize,
}

impl<const N: usize> ClipPolygon<N> {
    #[inline]
    pub fn extend(&mut self, corners: &[Vec3A]) {
        corners.iter().for_each(|&corner| self.lists[self.current % 2].push(corner));
    }

    #[inline]
    pub fn corners(&self) -> &[Vec3A] {
        &self.lists[self.current % 2]
    }

    /// Keeps the part whose `height` above a plane is not positive.
    #[inline]
    pub fn cut(&mut self, height: impl Fn(&Vec3A) -> f32) {
        let [first, second] = &mut self.lists;
        let (corners, kept) = if self.current == 0 { (first, second) } else { (second, first) };
        // A segment has one side, not two.
        let Some(mut from) = (if corners.len() == 2 { corners.first() } else { corners.last() }) else { return };
        let mut from_height = height(from);
        kept.clear();
        for to in corners.iter() {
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
