//! A check that the world's parts agree with each other.

use super::World;
use crate::physics::collision::Layer;
use crate::physics::constraint::WORLD;

impl World {
    /// Panics if they do not. It is slow, and is for tests of code that edits a world.
    #[doc(hidden)]
    pub fn assert_consistent(&self) {
        let Self { bodies, contacts, joints, .. } = self;
        bodies.assert_consistent();
        contacts.assert_consistent();
        let ends = |joint: u32| joints.edges[joint as usize].bodies;
        self.joint_colours.assert_consistent(joints.handles.in_use().map(|joint| (joint, ends(joint))), bodies);
        for joint in joints.handles.in_use() {
            let is_attached = |body| body == WORLD || joints.of_body(body).contains(&joint);
            assert!(ends(joint).into_iter().all(is_attached), "joint {joint} is missing from a body's list");
        }
        for index in 0..bodies.frames.len() as u32 {
            let own = joints.of_body(index);
            let is_own = |&joint: &u32| joints.handles.is_in_use(joint) && ends(joint).contains(&index);
            assert!(own.iter().all(is_own), "body {index} lists a joint that is not its own");
            let ignored = own.iter().filter_map(|&joint| self.ignored_pair(joint)).count();
            let listed = self.filter.ignored_by(index).len();
            assert_eq!(listed, ignored, "the filter and the joints of body {index} differ");
            if !bodies.handles.is_in_use(index) {
                let in_hand = self.mouse_joint.is_some_and(|held| held.body == index);
                assert!(own.is_empty() && !in_hand, "removed body {index} is held");
                continue;
            }
            let (body, frame) = bodies.get(index);
            assert_eq!(body.jointed, frame.is_dynamic() && !own.is_empty(), "body {index} has a stale `jointed`");
            let mut is_found = false;
            self.broad_phase.query(Layer::of(frame), &body.bounds(frame), |found| is_found |= found == index);
            assert!(is_found, "the broad phase does not find body {index} where it is");
        }
        // The contacts of an edited body are out of date until the next step.
        if self.edits.is_empty() {
            let mut manifolds = Vec::new();
            contacts.for_each(|index, edge| manifolds.push((index, edge.bodies)));
            assert!(manifolds.iter().all(|&(_, [a, b])| self.filter.allows(bodies, a, b)), "a filtered pair touches");
            self.contact_colours.assert_consistent(manifolds.into_iter(), bodies);
        }
    }
}
