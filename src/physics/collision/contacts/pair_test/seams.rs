//! Flush obstacles, such as floor tiles, hide each other's edges just as the pieces of one compound do.

use super::PairTest;
use crate::physics::body::Frame;
use crate::physics::collision::broad_phase::Layer;
use crate::physics::collision::shapes::{Composite, deepest_manifold};
use crate::physics::math::Aabb;

/// More obstacles than this at one spot are a heap, not a floor.
const MAX_NEIGHBOURS: usize = 8;

impl PairTest<'_> {
    /// Tells `composite` of the planes on which the body touches the obstacle's neighbours.
    pub(super) fn find_seams(
        &self,
        [obstacle, body]: [u32; 2],
        [frame_a, frame_b]: [&Frame; 2],
        composite: &mut Composite,
    ) {
        let b = self.bodies.get(body).0;
        let margin = frame_b.margin();
        let (own, other) = (self.broad_phase.bounds(obstacle), b.bounds(frame_b).padded(margin));
        let mut room = MAX_NEIGHBOURS;
        let overlap = Aabb { min: own.min.max(other.min), max: own.max.min(other.max) };
        self.broad_phase.query_while(Layer::Obstacle, &overlap, |index| {
            if index == obstacle || !self.filter.allows(self.bodies, body, index) {
                return true;
            }
            let (neighbour, frame) = self.bodies.get(index);
            let b_in_neighbour = neighbour.shape_view(b, &frame.view_of(frame_b));
            if let Some(local) = deepest_manifold(&neighbour.collider, &b.collider, &b_in_neighbour, margin) {
                composite.add_neighbour(&local, frame_a.rotation.conjugate() * frame.rotation);
                room -= 1;
            }
            room > 0
        });
    }
}
