//! Looking inside a step: contacts, islands, trees and sweeps, as plain data.

use glam::{DVec3, Vec3};

use super::World;
use crate::physics::body::BodyId;
use crate::physics::collision::{Layer, PAIRS_PER_BODY, PairEdit, WorldPoint, deepest_manifold};
use crate::physics::math::{Pose, Transform};
use crate::physics::memory::BitSet;
use crate::physics::solver::{Trace, Treatment};

/// Up to four points at which two bodies touch, or nearly do, with one normal.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// Its two bodies. A pair can have several contacts if one is a mesh or a compound.
    pub bodies: [BodyId; 2],
    /// The unit normal, from the first body to the second.
    pub normal: Vec3,
    /// Its points, of which there is at least one.
    pub points: Vec<ContactPoint>,
    /// The friction on the second body over the last step, in N·s.
    pub friction_impulse: Vec3,
    /// Contacts of one colour share no dynamic body, and so are solved together.
    pub colour: u8,
}

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The point on each body's surface.
    pub positions: [DVec3; 2],
    /// The overlap, in metres. It is negative while the bodies are apart.
    pub depth: f32,
    /// The impulse along the normal over the last step, in N·s.
    pub normal_impulse: f32,
    /// Whether the last step started from an earlier impulse here. Known only while [`World::set_recording`] is on.
    pub warm_started: bool,
}

/// The path that a fast body was swept along.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweptPath {
    /// The body.
    pub body: BodyId,
    /// Where it began the step.
    pub from: Pose,
    /// Where it would have ended with nothing in its way.
    pub to: Pose,
    /// Whether it was stopped short.
    pub struck: bool,
}

/// A box of the broad phase's trees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeBox {
    /// Its lowest and highest corners.
    pub corners: [Vec3; 2],
    /// Its depth in the tree, which is 0 for the children of a root.
    pub depth: u32,
    /// Whether it is in the tree of dynamic bodies, not that of static and kinematic ones.
    pub dynamic: bool,
}

impl World {
    /// Has each step note its sweeps and which points it warm starts. It changes no result, and is off at first.
    pub fn set_recording(&mut self, on: bool) {
        self.sweeps = on.then(|| self.sweeps.take().unwrap_or_default());
    }

    /// The last step's sweeps, while recording.
    pub fn sweeps(&self) -> &[SweptPath] {
        self.sweeps.as_deref().unwrap_or_default()
    }

    /// The contacts that the last step solved or left asleep, as the bodies stand now.
    pub fn contacts(&self) -> Vec<Contact> {
        let mut contacts = Vec::new();
        let time_step = self.settings.time_step();
        let mut gone = BitSet::default();
        self.edits.iter().filter(|edit| edit.1 == PairEdit::Drop).for_each(|&(body, _)| gone.set(body, true));
        self.contacts.for_each(|index, edge| {
            if edge.bodies.iter().any(|&body| gone.contains(body)) {
                return;
            }
            let manifold = &self.contacts.manifolds[index as usize];
            let [a, b] = edge.bodies.map(|body| self.bodies.get(body).1);
            let describe = |(index, WorldPoint { normal, arms, separation }): (usize, _)| ContactPoint {
                positions: [arms[1] - normal * separation, arms[1]].map(|arm| b.center + arm.as_dvec3()),
                depth: -separation,
                normal_impulse: manifold.normal_forces[index] * time_step,
                warm_started: manifold.loaded >> index & 1 == 1 && self.settings.warm_starts(),
            };
            contacts.push(Contact {
                bodies: edge.bodies.map(|body| self.bodies.id(body)),
                normal: manifold.world_normal(a).into(),
                points: manifold.world_points(a, b).enumerate().map(describe).collect(),
                friction_impulse: (manifold.friction_force * time_step).into(),
                colour: self.contact_colours.colour(index),
            });
        });
        contacts
    }

    /// The awake islands of the last step: groups of dynamic bodies that touch or are joined.
    pub fn islands(&self) -> Vec<Vec<BodyId>> {
        let present = |&&body: &&u32| self.bodies.handles.is_in_use(body);
        let members = |island| self.plan.members(island).iter().filter(present).map(|&body| self.bodies.id(body));
        self.plan.islands.iter().map(|island| members(island).collect()).collect()
    }

    /// How a body's island was solved in the last step.
    pub fn treatment(&self, id: BodyId) -> Treatment {
        self.bodies.index(id).map_or(Treatment::Plain, |index| self.effort.treatment(index, self.steps))
    }

    /// Every box of the broad phase's two trees.
    pub fn tree_boxes(&self) -> Vec<TreeBox> {
        let mut boxes = Vec::new();
        for layer in Layer::BOTH {
            self.broad_phase.tree(layer).for_each_box(|bounds, depth| {
                let corners = [bounds.min.into(), bounds.max.into()];
                boxes.push(TreeBox { corners, depth, dynamic: layer == Layer::Dynamic });
            });
        }
        boxes
    }

    /// How deep a body is in the others that it can collide with, in metres. This is a fresh test of
    /// the true shapes, whatever the settings. A body that is buried in a crowd is tested against only some of it.
    pub fn penetration(&self, id: BodyId) -> f32 {
        let Ok(index) = self.bodies.index(id) else { return 0.0 };
        let own = self.bodies.get(index);
        let mut depth = 0.0_f32;
        let mut room = PAIRS_PER_BODY;
        for layer in Layer::BOTH.into_iter().filter(|&layer| own.1.is_dynamic() || layer == Layer::Dynamic) {
            self.broad_phase.query_while(layer, &own.0.bounds(own.1), |other_index| {
                let other = self.bodies.get(other_index);
                if self.filter.allows(&self.bodies, index, other_index) {
                    let [(a, frame_a), (b, frame_b)] =
                        if other.1.outranks(own.1) { [other, own] } else { [own, other] };
                    let view = frame_a.view_of(frame_b);
                    let view = Transform { translation: view.point(-b.local_center) + a.local_center, ..view };
                    let deepest = deepest_manifold(a.true_collider(frame_a), b.true_collider(frame_b), &view, 0.0);
                    let overlap = deepest.map_or(0.0, |local| -local.separation);
                    depth = depth.max(overlap);
                    room = room.saturating_sub(usize::from(overlap > 0.5 * own.1.thickness));
                }
                room > 0
            });
        }
        depth
    }

    /// Takes the next step on a copy of the world, and returns the normal impulse between two bodies at the
    /// start of the solve and after each pass. Substeps' impulses are scaled up to the whole step.
    pub fn trace_contact(&self, bodies: [BodyId; 2], warm_start: bool) -> Vec<f32> {
        let [Ok(a), Ok(b)] = bodies.map(|body| self.bodies.index(body)) else { return Vec::new() };
        let mut copy = self.clone();
        let trace = Trace::new([a, b]);
        copy.settings.warm_start = warm_start;
        [a, b].into_iter().for_each(|body| copy.bodies.wake(body));
        copy.traced_step(Some(&trace));
        trace.into_samples()
    }
}
