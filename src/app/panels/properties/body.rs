//! A body's fields.

use egui::Ui;

use super::shape;
use crate::app::editor::mass_of;
use crate::app::panels::folds::{Fold, Folds};
use crate::app::panels::form::{self, Unit, number, vector};
use crate::app::panels::widgets::{segments, switch};
use crate::app::tools::Material;
use crate::physics::{BodyDef, BodyKind, Mass, Pose};
use crate::scene::SceneBody;

/// With no `pose` it stands for several bodies, and shows only what they can share. Returns a preset that was chosen.
pub(super) fn show(ui: &mut Ui, body: &mut SceneBody, pose: Option<&mut Pose>, folds: &mut Folds) -> Option<Material> {
    let (def, is_alone) = (&mut body.def, pose.is_some());
    let kinds = [
        (BodyKind::Dynamic, "Dynamic", "It falls, and is pushed by what it touches"),
        (BodyKind::Static, "Static", "It never moves"),
        (BodyKind::Kinematic, "Kinematic", "It keeps its own velocity, and nothing can push it"),
    ];
    segments(ui, &mut def.kind, &kinds);
    if let Some(pose) = pose {
        super::placement(ui, pose);
        shape::outline(ui, &mut def.shape);
    }
    let chosen = material(ui, def);
    if is_alone {
        shape::details(ui, &mut def.shape, folds);
    }
    folds.show(ui, Fold::Material, "Mass and surface", |ui| {
        mass(ui, def);
        super::friction(ui, &mut def.friction);
        number(
            ui,
            "Bounce",
            Unit::SHARE,
            "Restitution: the share of its speed that a bounce gives back, from 0 to 1",
            &mut def.restitution,
        );
    });
    folds.show(ui, Fold::Look, "Look", |ui| {
        form::color(ui, &mut body.color);
        switch(ui, "Glass", "Draws it see-through", &mut body.glass);
    });
    folds.show(ui, Fold::Motion, "Motion", |ui| {
        if is_alone {
            vector(ui, "Velocity", Unit::SPEED, "Of its centre of mass, along X, Y and Z", &mut def.velocity);
            vector(
                ui,
                "Spin",
                Unit::signed("rad/s", 0.05),
                "Its angular velocity about X, Y and Z",
                &mut def.angular_velocity,
            );
        }
        number(ui, "Damping", Unit::RATE, "The rate at which its velocity decays", &mut def.linear_damping);
        number(ui, "Spin decay", Unit::RATE, "The rate at which its spin decays", &mut def.angular_damping);
        number(
            ui,
            "Rolling",
            Unit::RATIO,
            "Rolling resistance: the torque against rolling, over the load and the radius",
            &mut def.rolling_resistance,
        );
        switch(ui, "Collides", "Whether it touches other things", &mut def.collidable);
    });
    chosen
}

/// Gives `target` whatever differs between `before` and `after`.
pub(super) fn spread(before: &SceneBody, after: &SceneBody, material: Option<Material>, target: &mut SceneBody) {
    macro_rules! follow {
        ($($($field:ident).+),+) => {
            $(if before.$($field).+ != after.$($field).+ {
                target.$($field).+.clone_from(&after.$($field).+);
            })+
        };
    }
    follow!(name, color, glass, def.kind, def.shape, def.mass, def.friction, def.restitution, def.collidable);
    follow!(def.velocity, def.angular_velocity, def.linear_damping, def.angular_damping, def.rolling_resistance);
    if let Some(material @ Material { density, friction, restitution, .. }) = material {
        (target.def.mass, target.def.friction, target.def.restitution) =
            (Mass::Density(density), friction, restitution);
        target.color = material.color.map(crate::scene::Color).or(target.color);
    }
}

fn material(ui: &mut Ui, def: &BodyDef) -> Option<Material> {
    let is_own = |each: &Material| {
        (Mass::Density(each.density), each.friction, each.restitution) == (def.mass, def.friction, def.restitution)
    };
    let tip = "A preset sets the density, friction, bounce and colour";
    let current = Material::ALL.into_iter().find(is_own).map_or("Custom", |material| material.name);
    form::line(ui, "Material", "", tip, |ui| crate::app::panels::widgets::material(ui, current, tip))
}

/// Whichever was set last is the one that stays as the size changes.
fn mass(ui: &mut Ui, def: &mut BodyDef) {
    let total = mass_of(def);
    let density = if let Mass::Density(density) = def.mass { density } else { total / def.shape.distribution().volume };
    let mut edited = [density, total];
    number(
        ui,
        "Density",
        Unit::DENSITY,
        "Water's is 1000. Once this is set, the mass follows the size.",
        &mut edited[0],
    );
    number(ui, "Mass", Unit::MASS, "Once this is set, it stays the same at any size", &mut edited[1]);
    if edited[1] != total {
        def.mass = Mass::Total(edited[1]);
    } else if edited[0].to_bits() != density.to_bits() {
        def.mass = Mass::Density(edited[0]);
    }
}
