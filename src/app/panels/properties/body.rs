//! The fields of one body, or of several at once.

use egui::Ui;

use crate::app::editor::mass_of;
use crate::app::panels::folds::{Fold, Folds};
use crate::app::panels::form::{self, Unit, mixed_number};
use crate::app::panels::widgets::{self, MIXED, mixed_switch, segments};
use crate::app::tools::Material;
use crate::physics::{BodyKind, Mass, Pose};
use crate::scene::{Color, SceneBody};

/// Each value is `None` where the bodies differ.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Common {
    kind: Option<BodyKind>,
    /// The name of a preset, or "Custom".
    material: Option<&'static str>,
    density: Option<f32>,
    mass: Option<f32>,
    friction: Option<f32>,
    restitution: Option<f32>,
    color: Option<Option<Color>>,
    glass: Option<bool>,
    linear_damping: Option<f32>,
    angular_damping: Option<f32>,
    rolling_resistance: Option<f32>,
    collidable: Option<bool>,
    /// A preset that has just been chosen.
    chosen: Option<Material>,
}

impl Common {
    pub fn of(SceneBody { def, color, glass, .. }: &SceneBody) -> Self {
        let is_own = |each: &Material| {
            (Mass::Density(each.density), each.friction, each.restitution) == (def.mass, def.friction, def.restitution)
        };
        let mass = mass_of(def);
        let density =
            if let Mass::Density(density) = def.mass { density } else { mass / def.shape.mass_properties().volume };
        Self {
            kind: Some(def.kind),
            material: Some(Material::ALL.into_iter().find(is_own).map_or("Custom", |material| material.name)),
            density: Some(density),
            mass: Some(mass),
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
    pub fn spread(&self, before: &Self, SceneBody { def, color, glass, .. }: &mut SceneBody) {
        fn set<T: PartialEq>(before: Option<T>, after: Option<T>, target: &mut T) {
            if after != before
                && let Some(value) = after
            {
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

    /// `own` is the body and its pose, if it is alone.
    pub fn show(&mut self, ui: &mut Ui, mut own: Option<(&mut SceneBody, &mut Pose)>, folds: &mut Folds) {
        let kinds = [
            (Some(BodyKind::Dynamic), "Dynamic", "It falls, and is pushed by what it touches"),
            (Some(BodyKind::Static), "Static", "It never moves"),
            (Some(BodyKind::Kinematic), "Kinematic", "It keeps its own velocity, and nothing can push it"),
        ];
        segments(ui, &mut self.kind, &kinds);
        if let Some((body, pose)) = &mut own {
            super::placement(ui, pose);
            super::shape::outline(ui, &mut body.def.shape);
        }
        let tip = "A preset sets the density, friction, bounce and colour";
        self.chosen =
            form::line(ui, "Material", "", tip, |ui| widgets::material(ui, self.material.unwrap_or(MIXED), tip));
        if let Some((body, _)) = &mut own {
            super::shape::details(ui, &mut body.def.shape, folds);
        }
        folds.show(ui, Fold::Material, "Mass and surface", |ui| {
            let tip = "Water's is 1000. Once this is set, the mass follows the size.";
            mixed_number(ui, "Density", Unit::DENSITY, tip, &mut self.density);
            mixed_number(ui, "Mass", Unit::MASS, "Once this is set, it stays the same at any size", &mut self.mass);
            mixed_number(ui, "Friction", Unit::RATIO, super::FRICTION_TIP, &mut self.friction);
            let tip = "Restitution: the share of its speed that a bounce gives back, from 0 to 1";
            mixed_number(ui, "Bounce", Unit::SHARE, tip, &mut self.restitution);
        });
        folds.show(ui, Fold::Look, "Look", |ui| {
            form::mixed_color(ui, &mut self.color);
            mixed_switch(ui, "Glass", "Draws it see-through", &mut self.glass);
        });
        folds.show(ui, Fold::Motion, "Motion", |ui| {
            if let Some((SceneBody { def, .. }, _)) = own {
                form::vector(ui, "Velocity", Unit::SPEED, "Of its centre of mass, along X, Y and Z", &mut def.velocity);
                let tip = "Its angular velocity about X, Y and Z";
                form::vector(ui, "Spin", Unit::signed("rad/s", 0.05), tip, &mut def.angular_velocity);
            }
            mixed_number(ui, "Damping", Unit::RATE, "The rate at which its velocity decays", &mut self.linear_damping);
            mixed_number(ui, "Spin decay", Unit::RATE, "The rate at which its spin decays", &mut self.angular_damping);
            let tip = "Rolling resistance: the torque against rolling, over the load and the radius";
            mixed_number(ui, "Rolling", Unit::RATIO, tip, &mut self.rolling_resistance);
            mixed_switch(ui, "Collides", "Whether it touches other things", &mut self.collidable);
        });
    }
}

/// Gives `target` whatever differs between `before` and `after`, of what no two bodies share.
pub(super) fn spread_own(before: &SceneBody, after: &SceneBody, target: &mut SceneBody) {
    macro_rules! follow {
        ($($($field:ident).+),+) => {
            $(if before.$($field).+ != after.$($field).+ {
                target.$($field).+.clone_from(&after.$($field).+);
            })+
        };
    }
    follow!(name, def.shape, def.velocity, def.angular_velocity);
}
