//! Quick changes to joints: their direction, their limits, their length, and a key that lets them go.

use super::{Design, Motion, Plan, Planner, Selection, compose};
use crate::physics::{BodyKind, Choice, JointKind, Motor, Pose};
use crate::scene::{Change, Condition, Instruments, Item, Key, Reaction, SceneJoint, Tag, Trigger};

/// The motor that runs the other way. A length has no other way to go to.
pub fn reversed(motor: Motor, kind: JointKind) -> Motor {
    match motor.position {
        Some(_) if kind == JointKind::Distance => motor,
        Some(position) => Motor { position: Some(0.0 - position), ..motor },
        None => Motor { speed: 0.0 - motor.speed, ..motor },
    }
}

impl Design {
    /// The selected joints, and those that hold the selected bodies.
    pub fn joints_of<'a>(&'a self, selection: &'a Selection) -> impl Iterator<Item = (Tag, &'a SceneJoint)> {
        let joints = self.all_but_bodies().filter_map(|(tag, item)| Some((tag, item.joint()?)));
        joints.filter(|(tag, joint)| {
            selection.contains(*tag)
                || joint.def.kind != JointKind::Gear && selection.contains(Tag::numbered(joint.def.body))
        })
    }

    /// The instruments with a trigger that releases those joints, and its key, which is one that nothing uses.
    pub fn with_release(&self, selection: &Selection) -> Option<(Instruments, Key)> {
        let mut new = self.blank.instruments.clone();
        let is_used = |key: Key| {
            let drives = |item: &Item| item.joint().and_then(|it| it.binding).is_some_and(|it| it.keys.contains(&key));
            self.iter().any(|(_, item)| drives(item) || item.body().is_some_and(|body| body.thrust_key == Some(key)))
                || new.triggers.iter().any(|trigger| trigger.when == Condition::Key(key))
        };
        let key = Key::NAMED.iter().rev().map(|(_, key)| *key).find(|key| !is_used(*key))?;
        let then: Vec<_> = self.joints_of(selection).map(|(tag, _)| Reaction::Release(tag.number())).collect();
        ((1..=Trigger::MAX).contains(&then.len()) && new.triggers.len() < Trigger::MAX).then_some(())?;
        new.triggers.push(Trigger::new(Condition::Key(key), then));
        Some((new, key))
    }
}

impl Planner<'_> {
    pub fn reverse(&self) -> Plan {
        let joints = self.design.joints_of(self.selection).map(|(tag, _)| tag).collect();
        let reverse = |item: &mut Item| {
            if let Item::Joint(SceneJoint { def, .. }) = item {
                def.motor = def.motor.map(|motor| reversed(motor, def.kind));
            }
        };
        Plan { label: "Reverse", ..self.alter(joints, false, reverse) }
    }

    /// Moves the lower or the upper limit, as far as the other.
    pub fn limit(&self, joint: Tag, end: usize, value: f32) -> Plan {
        let set = |item: &mut Item| {
            if let Item::Joint(joint) = item
                && let Some(limits) = &mut joint.def.limits
            {
                limits[end] = if end == 0 { value.min(limits[1]) } else { value.max(limits[0]) };
            }
        };
        Plan { label: "Move a limit", ..self.alter(vec![joint], false, set) }
    }

    /// What moves the body of a rod or a rope to within its new limits, so that it is not jerked there.
    pub fn take_up_length(&self, SceneJoint { def, .. }: &SceneJoint) -> Option<Vec<Change>> {
        let [least, most] = def.limits.filter(|_| def.kind == JointKind::Distance)?;
        let (tag, body) = self.present(Tag::numbered(def.body))?;
        body.body().filter(|body| body.def.kind == BodyKind::Dynamic)?;
        let base = def.base.map_or(Some(Pose::default()), |base| self.present(Tag::numbered(base))?.1.pose())?;
        let span = compose(body.pose()?, def.body_frame).position - compose(base, def.base_frame).position;
        let shift = span.try_normalize()? * span.length().clamp(least.into(), most.max(least).into()) - span;
        (shift.length() > 1e-4).then(|| self.transform(vec![tag], &Motion::shift(shift)).changes)
    }
}
