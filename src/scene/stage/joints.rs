//! A stage's joints: their names, and the keys that drive their motors.

use super::{Stage, Tag};
use crate::physics::{BodyId, BodyKind, Error, JointDef, JointId, JointRef, Motor};
use crate::scene::error::quote;
use crate::scene::{Binding, Keys, SceneJoint};

/// The most joints between a driven one and the body that [`Stage::driven_body`] gives.
const MAX_DEPTH: usize = 4;

#[derive(Clone)]
pub(super) struct JointLabel {
    name: String,
    /// These name a joint that broke, after the world has dropped it.
    bodies: (Option<BodyId>, BodyId),
    tag: Tag,
    bound: Option<BoundMotor>,
}

/// A motor that keys drive.
#[derive(Clone, Copy)]
pub(super) struct BoundMotor {
    joint: JointId,
    binding: Binding,
    /// The motor as it runs while the first key is held.
    motor: Motor,
}

impl Stage {
    /// `def` is that of `joint`, with handles for its bodies.
    pub(super) fn put_joint(&mut self, tag: Tag, joint: &SceneJoint, mut def: JointDef) -> Result<(), Error> {
        let keyed = joint.binding.zip(def.motor);
        def.motor = keyed.map(|(binding, motor)| binding.drive(motor, self.held)).or(def.motor);
        let bodies = (def.base, def.body);
        let id = self.world.add_joint(def)?;
        let bound = keyed.map(|(binding, motor)| BoundMotor { joint: id, binding, motor });
        self.joint_labels.insert(id, JointLabel { name: joint.name.clone(), bodies, tag, bound });
        self.tagged_joints.insert(tag, id);
        self.bound_motors.extend(bound);
        Ok(())
    }

    /// Returns whether there was such a joint.
    pub(super) fn remove_joint(&mut self, tag: Tag) -> bool {
        let Some(id) = self.tagged_joints.remove(&tag) else { return false };
        self.joint_labels.remove(&id);
        self.bound_motors.retain(|bound| bound.joint != id);
        self.world.remove_joint(id).is_ok()
    }

    /// Gives a joint a motor that no key drives.
    pub(super) fn run_motor(&mut self, tag: Tag, motor: Motor) -> Result<(), Error> {
        let id = self.find_joint(tag).ok_or(Error::NoSuchJoint)?.id();
        self.world.set_motor(id, Some(motor))?;
        self.bound_motors.retain(|bound| bound.joint != id);
        self.joint_labels.entry(id).and_modify(|label| label.bound = None);
        Ok(())
    }

    pub(crate) fn find_joint(&self, tag: Tag) -> Option<JointRef<'_>> {
        self.world.joint(*self.tagged_joints.get(&tag)?)
    }

    pub(crate) fn joint_tag(&self, id: JointId) -> Option<Tag> {
        self.joint_labels.get(&id).map(|label| label.tag)
    }

    /// A joint's name, if it has one.
    pub fn joint_name(&self, id: JointId) -> Option<&str> {
        self.joint_labels.get(&id).map(|label| &*label.name).filter(|name| !name.is_empty())
    }

    /// Sets which keys are held, and so what the motors and the thrusters that are bound to them do.
    pub fn set_held_keys(&mut self, held: Keys) {
        let before = std::mem::replace(&mut self.held, held);
        let pressed = held.iter().filter(|key| !before.contains(*key));
        self.triggers.pressed = pressed.fold(self.triggers.pressed, Keys::with);
        self.set_throttles();
        // Setting a motor wakes its bodies, so one whose keys are as they were is left alone.
        self.bound_motors.retain(|&BoundMotor { joint, binding, motor }| {
            let now = binding.drive(motor, held);
            now == binding.drive(motor, before) || self.world.set_motor(joint, Some(now)).is_ok()
        });
    }

    /// The keys that are held.
    pub fn held_keys(&self) -> Keys {
        self.held
    }

    /// The keys that drive something.
    pub fn bound_keys(&self) -> Keys {
        let live = self.bound_motors.iter().filter(|bound| self.world.joint(bound.joint).is_some());
        let thrusters = self.thrust_keys.iter().filter(|(body, _)| self.world.body(**body).is_some());
        live.flat_map(|bound| bound.binding.keys)
            .chain(thrusters.map(|(_, key)| *key))
            .chain(self.triggers.keys())
            .collect()
    }

    /// The body for a camera to follow: the root of the newest machine that keys drive, unless it is held in place.
    pub fn driven_body(&self) -> Option<BodyId> {
        let base = |joint: JointRef| joint.to_def().base;
        let mut body = base(self.bound_motors.iter().rev().find_map(|bound| self.world.joint(bound.joint))?)?;
        // From a wheel's hub up to the chassis. Joints can form a loop, so the climb is bounded.
        for _ in 0..MAX_DEPTH {
            let Some(above) = self.world.joints().find(|joint| joint.to_def().body == body) else { break };
            body = base(above)?;
        }
        (self.world.body(body)?.kind() == BodyKind::Dynamic).then_some(body)
    }

    pub(super) fn describe_break(&self, id: JointId) -> String {
        let name = |body: BodyId| self.name(body).map_or("a body".to_owned(), quote);
        match self.joint_labels.get(&id) {
            Some(JointLabel { name, .. }) if !name.is_empty() => format!("the joint {} broke", quote(name)),
            Some(&JointLabel { bodies: (base, body), .. }) => {
                format!("the joint of {} to {} broke", name(body), base.map_or("the world".to_owned(), name))
            }
            None => "a joint broke".to_owned(),
        }
    }

    pub(super) fn joints_in_order(&self) -> Vec<JointRef<'_>> {
        let mut joints: Vec<_> = self.world.joints().collect();
        joints.sort_by_cached_key(|joint| self.joint_tag(joint.id()).map_or(u64::MAX, |tag| tag.0));
        joints
    }

    pub(super) fn describe_joint(&self, live: JointRef, index: impl Fn(BodyId) -> Option<usize>) -> Option<SceneJoint> {
        let mut def = live.to_def().rebound(index)?;
        let label = self.joint_labels.get(&live.id());
        let bound = label.and_then(|label| label.bound);
        def.motor = bound.map(|bound| bound.motor).or(def.motor);
        let name = label.map(|label| label.name.clone()).unwrap_or_default();
        Some(SceneJoint { name, binding: bound.map(|bound| bound.binding), def })
    }
}
