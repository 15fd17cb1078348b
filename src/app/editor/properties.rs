//! The properties that the inspector shows, and the edits that come of changing them.

use glam::Vec3;

use super::{Motion, Plan, Planner, Selection, freezing, has_same_points};
use crate::physics::{BodyKind, Liquid, Mass, Pose, Substance};
use crate::scene::{Change, Color, Item, SceneBody, SceneMatter, Tag};

/// A preset for the density, friction, restitution and colour of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub name: &'static str,
    /// In kg/m³.
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    /// `None` takes colours from the palette.
    pub color: Option<[u8; 3]>,
}

impl Material {
    pub const PLASTIC: Self = Self { name: "Plastic", density: 400.0, friction: 0.6, restitution: 0.0, color: None };
    pub const STEEL: Self =
        Self { name: "Steel", density: 7800.0, friction: 0.4, restitution: 0.1, color: Some([112, 122, 136]) };
    pub const ALL: [Self; 5] = [
        Self::PLASTIC,
        Self { name: "Wood", density: 600.0, friction: 0.5, restitution: 0.1, color: Some([204, 156, 102]) },
        Self::STEEL,
        Self { name: "Rubber", density: 1100.0, friction: 1.0, restitution: 0.8, color: Some([204, 62, 70]) },
        Self { name: "Ice", density: 920.0, friction: 0.005, restitution: 0.0, color: Some([184, 222, 240]) },
    ];
}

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
    pub chosen: Option<Material>,
}

impl SharedProperties {
    pub fn of(SceneBody { def, color, glass, .. }: &SceneBody) -> Self {
        let is_own = |each: &Material| {
            (Mass::Density(each.density), each.friction, each.restitution) == (def.mass, def.friction, def.restitution)
        };
        Self {
            kind: Some(def.kind),
            material: Some(Material::ALL.into_iter().find(is_own).map_or("Custom", |material| material.name)),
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
    fn apply_changes(&self, before: &Self, SceneBody { def, color, glass, .. }: &mut SceneBody) {
        fn set<T: PartialEq>(before: Option<T>, after: Option<T>, target: &mut T) {
            if let Some(value) = after.filter(|value| before.as_ref() != Some(value)) {
                *target = value;
            }
        }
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
        if let Some(material @ Material { density, friction, restitution, .. }) = self.chosen {
            (def.mass, def.friction, def.restitution) = (Mass::Density(density), friction, restitution);
            *color = material.color.map(Color).or(*color);
        }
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
            _ => {}
        };
        self.alter(selection.sorted(), before.item.motion() != after.item.motion(), alter)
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
    fn alter(&self, tags: Vec<Tag>, sets_velocity: bool, alter: impl Fn(&mut Item)) -> Plan {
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

/// Gives `target` whatever differs between `before` and `after`, of what no two bodies share.
fn apply_own_changes(before: &SceneBody, after: &SceneBody, target: &mut SceneBody) {
    macro_rules! follow {
        ($($($field:ident).+),+) => {
            $(if before.$($field).+ != after.$($field).+ {
                target.$($field).+.clone_from(&after.$($field).+);
            })+
        };
    }
    follow!(name, def.shape, def.velocity, def.angular_velocity);
    follow!(def.layer, def.ignores, def.sensor, def.surface_velocity, def.static_friction);
    follow!(def.center_of_mass, def.gravity_scale, def.lock, def.thrust, thrust_key);
}

/// Drops the saved state of matter whose points have changed, and scales the pins of cloth with it. Frozen matter
/// stays frozen.
fn remake(old: &SceneMatter, new: &mut SceneMatter) {
    new.def.state = None;
    if let (Substance::Cloth(before), Substance::Cloth(after)) = (&old.def.substance, &new.def.substance) {
        let frame = Pose { position: old.def.position, rotation: old.def.rotation };
        let scale = Vec3::new(after.size[0] / before.size[0], 1.0, after.size[1] / before.size[1]);
        if scale != Vec3::ONE {
            new.def.pins = Motion { scale, ..Motion::between(frame, frame) }.pins(&new.def, &[]);
        }
    }
    if freezing::is_frozen(&old.def) && !new.def.pins.is_empty() {
        new.def.pins[0] = freezing::pin_around(&new.def);
    }
}
