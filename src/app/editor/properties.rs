//! The properties that the inspector shows, and the edits that come of changing them.

use glam::Vec3;

use super::{MaterialPreset, Motion, Plan, Planner, Selection, has_same_points, reversed};
use crate::physics::{BodyKind, Liquid, Mass, Pose, Substance};
use crate::scene::{Change, Color, Item, SceneBody, SceneJoint, SceneMatter, Tag};

#[derive(Clone, Debug, PartialEq)]
pub struct PropertySheet {
    pub item: Item,
    /// Where it stands, or is anchored. For a body, this and not its design's pose is shown.
    pub pose: Pose,
    pub shared: Option<SharedProperties>,
}

/// A change to the sheet that was shown for a selection. Another may have been selected since.
#[derive(Clone, Debug, PartialEq)]
pub struct Revision {
    pub selection: Selection,
    pub before: PropertySheet,
    pub after: PropertySheet,
}

/// Each value is `None` where the bodies differ.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SharedProperties {
    pub kind: Option<BodyKind>,
    /// The name of a preset, or "Custom".
    pub material: Option<&'static str>,
    pub density: Option<f32>,
    pub mass: Option<f32>,
    pub friction: Option<f32>,
    pub restitution: Option<f32>,
    pub color: Option<Option<Color>>,
    pub glass: Option<bool>,
    pub linear_damping: Option<f32>,
    pub angular_damping: Option<f32>,
    pub rolling_resistance: Option<f32>,
    pub collidable: Option<bool>,
    /// A preset that has just been chosen.
    pub chosen: Option<MaterialPreset>,
}

impl SharedProperties {
    pub fn of(body @ SceneBody { def, color, glass, .. }: &SceneBody) -> Self {
        Self {
            kind: Some(def.kind),
            material: Some(MaterialPreset::of(body).map_or("Custom", |preset| preset.name)),
            density: Some(def.density()),
            mass: Some(def.total_mass()),
            friction: Some(def.friction),
            restitution: Some(def.restitution),
            color: Some(*color),
            glass: Some(*glass),
            linear_damping: Some(def.linear_damping),
            angular_damping: Some(def.angular_damping),
            rolling_resistance: Some(def.rolling_resistance),
            collidable: Some(def.collidable),
            chosen: None,
        }
    }

    pub fn shared_with(self, other: Self) -> Self {
        macro_rules! shared {
            ($($field:ident)+) => {
                Self { $($field: self.$field.filter(|_| self.$field == other.$field)),+ }
            };
        }
        shared!(
            kind material density mass friction restitution color glass linear_damping angular_damping
            rolling_resistance collidable chosen
        )
    }

    /// Gives `body` whatever has been set since `before`.
    fn apply_changes(&self, before: &Self, body: &mut SceneBody) {
        fn set<T: PartialEq>(before: Option<T>, after: Option<T>, target: &mut T) {
            if let Some(value) = after.filter(|value| before.as_ref() != Some(value)) {
                *target = value;
            }
        }
        let SceneBody { def, color, glass, .. } = body;
        set(before.kind, self.kind, &mut def.kind);
        // Whichever was set last is the one that stays as the size changes.
        set(before.density.map(Mass::Density), self.density.map(Mass::Density), &mut def.mass);
        set(before.mass.map(Mass::Total), self.mass.map(Mass::Total), &mut def.mass);
        set(before.friction, self.friction, &mut def.friction);
        set(before.restitution, self.restitution, &mut def.restitution);
        set(before.color, self.color, color);
        set(before.glass, self.glass, glass);
        set(before.linear_damping, self.linear_damping, &mut def.linear_damping);
        set(before.angular_damping, self.angular_damping, &mut def.angular_damping);
        set(before.rolling_resistance, self.rolling_resistance, &mut def.rolling_resistance);
        set(before.collidable, self.collidable, &mut def.collidable);
        self.chosen.inspect(|material| material.apply(body));
    }
}

impl Planner<'_> {
    pub fn revise(&self, Revision { selection, before, after }: &Revision) -> Plan {
        let Some(tag) = selection.lead() else { return Plan::default() };
        if after.pose != before.pose {
            return self.transform(vec![tag], &Motion::between(before.pose, after.pose));
        }
        if let (Item::Joint(joint), true) = (&after.item, after.item.bodies() != before.item.bodies()) {
            return self.rejoin(tag, joint.def.base.map(Tag::numbered), Tag::numbered(joint.def.body));
        }
        let alter = |item: &mut Item| match (item, before.shared.zip(after.shared)) {
            (Item::Body(body), Some((old, new))) => {
                new.apply_changes(&old, body);
                if let (Item::Body(old), Item::Body(new)) = (&before.item, &after.item) {
                    apply_own_changes(old, new, body);
                }
            }
            (item, _) if selection.count() == 1 => item.clone_from(&after.item),
            (Item::Joint(joint), _) => {
                if let Some((old, new)) = before.item.joint().zip(after.item.joint()) {
                    apply_joint_changes(old, new, joint);
                }
            }
            _ => {}
        };
        let mut plan = self.alter(selection.sorted(), before.item.motion() != after.item.motion(), alter);
        let is_relimited = |change: &&Change| {
            let limits = |item: Option<&Item>| item?.joint()?.def.limits;
            limits(change.item.as_ref()) != limits(self.design.get(change.tag))
        };
        let joints = plan.changes.iter().filter(is_relimited).filter_map(|change| change.item.as_ref()?.joint());
        let moves: Vec<_> = joints.filter_map(|joint| self.take_up_length(joint)).flatten().collect();
        plan.changes.splice(..0, moves);
        plan
    }

    pub fn scale_liquid(&self, factor: f32) -> Plan {
        let mut plan = self.alter(self.design.all_but_bodies().map(|(tag, _)| tag).collect(), false, |item| {
            let Item::Matter(matter) = item else { return };
            let Substance::Liquid(Liquid { spacing, tap, .. }) = &mut matter.def.substance else { return };
            // To a tenth of a millimetre, which saves tidily.
            *spacing = (1e4 * *spacing / factor.cbrt()).round() / 1e4;
            tap.iter_mut().for_each(|tap| tap.limit = (tap.limit as f32 * factor).ceil() as u32);
        });
        plan.effects.restarts = true;
        plan
    }

    /// Changes each thing as designed. It keeps its pose in the world if it can and, unless `sets_velocity`, its motion.
    pub(super) fn alter(&self, tags: Vec<Tag>, sets_velocity: bool, alter: impl Fn(&mut Item)) -> Plan {
        let change = |tag: Tag| {
            let old = self.design.get(tag).cloned().or_else(|| self.stage.item(tag))?;
            let mut new = old.clone();
            alter(&mut new);
            let is_remade = !has_same_points(&old, &new);
            if let (Item::Matter(old), Item::Matter(new), true) = (&old, &mut new, is_remade) {
                remake(old, new);
            }
            (sets_velocity || new != old)
                .then(|| Change { keeps_motion: !sets_velocity, ..Change::between(tag, Some(&old), Some(new)) })
        };
        Plan::new("Change properties", tags.into_iter().filter_map(change).collect())
    }
}

/// Gives a target each of some fields that differs between two others.
macro_rules! follow {
    ($before:ident, $after:ident, $target:ident: $($($field:ident).+),+) => {
        $(if $before.$($field).+ != $after.$($field).+ {
            $target.$($field).+.clone_from(&$after.$($field).+);
        })+
    };
}

/// The changes that are not in [`SharedProperties`].
fn apply_own_changes(before: &SceneBody, after: &SceneBody, target: &mut SceneBody) {
    follow!(before, after, target: name, group, def.shape, def.velocity, def.angular_velocity);
    follow!(before, after, target: def.layer, def.ignores, def.sensor, def.surface_velocity, def.static_friction);
    follow!(before, after, target: def.center_of_mass, def.gravity_scale, def.lock, def.thrust, thrust_key);
    follow!(before, after, target: def.strength, def.fracture, def.smallest_piece);
}

/// A joint of another kind has other units, and takes only how it breaks.
fn apply_joint_changes(before: &SceneJoint, after: &SceneJoint, target: &mut SceneJoint) {
    follow!(before, after, target: def.collide, def.break_force, def.break_torque);
    let kind = target.def.kind;
    if kind != after.def.kind {
        return;
    }
    follow!(before, after, target: def.limits, def.swing_limit, def.ratio, binding);
    match (before.def.motor, after.def.motor, &mut target.def.motor) {
        (Some(old), Some(new), Some(own)) if old != new && new == reversed(old, kind) => *own = reversed(*own, kind),
        (Some(old), Some(new), Some(own)) => {
            follow!(old, new, own: speed, position, max_force);
        }
        _ => {
            follow!(before, after, target: def.motor);
        }
    }
    if let (Some(old), Some(new), Some(own)) = (before.def.spring, after.def.spring, &mut target.def.spring) {
        follow!(old, new, own: rest, stiffness, damping);
    } else {
        follow!(before, after, target: def.spring);
    }
    target.binding.take_if(|_| target.def.motor.is_none());
}

/// Drops the saved state of matter whose points have changed, and scales the pins of cloth with it.
fn remake(old: &SceneMatter, new: &mut SceneMatter) {
    new.def.state = None;
    if let (Substance::Cloth(before), Substance::Cloth(after)) = (&old.def.substance, &new.def.substance) {
        let frame = Pose { position: old.def.position, rotation: old.def.rotation };
        let scale = Vec3::new(after.size[0] / before.size[0], 1.0, after.size[1] / before.size[1]);
        if scale != Vec3::ONE {
            new.def.pins = Motion { scale, ..Motion::between(frame, frame) }.pins(&new.def, &[]);
        }
    }
}
