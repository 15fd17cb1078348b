//! The fields of one body, or of several at once.

use egui::Ui;
use glam::Vec3;

use super::{FRICTION_TIP, placement, shape, traits};
use crate::app::editor::{MaterialPreset, SharedProperties};
use crate::app::panels::form::{self, Unit, mixed_number};
use crate::app::panels::widgets::{MATERIAL_TIP, MIXED, material, mixed_switch, segments};
use crate::app::panels::{Fold, Folds};
use crate::physics::{BodyKind, Pose};
use crate::scene::SceneBody;

/// The body and its pose, if it is selected alone.
type Own<'a> = (&'a mut SceneBody, &'a mut Pose);

pub fn show(ui: &mut Ui, shared: &mut Option<SharedProperties>, mut own: Option<Own>, folds: &mut Folds) {
    let Some(shared) = shared else { return };
    let kinds = [
        (
            Some(BodyKind::Dynamic),
            "Free (dynamic)",
            "Let it fall and be pushed by what it touches, as most things are.",
        ),
        (Some(BodyKind::Static), "Fixed (static)", "Keep it from ever moving, as for a floor or a wall."),
        (
            Some(BodyKind::Kinematic),
            "Guided (kinematic)",
            "Keep it at its own velocity whatever it hits, as for a lift or a paddle.",
        ),
    ];
    segments(ui, &mut shared.kind, &kinds);
    if let Some((body, pose)) = &mut own {
        placement(ui, pose);
        shape::outline(ui, &mut body.def.shape);
    }
    let current = shared.material.unwrap_or(MIXED);
    shared.chosen = form::line(ui, "Material", "", MATERIAL_TIP, |ui| material(ui, current));
    if let Some((body, _)) = &mut own {
        shape::details(ui, &mut body.def.shape, folds);
    }
    folds.show(ui, Fold::Material, "Mass and surface", "Change how heavy, grippy and bouncy it is.", |ui| {
        let tip = "Set its mass for each cubic metre, so that its mass follows its size. Water's is 1000.";
        mixed_number(ui, "Density", Unit::DENSITY, tip, &mut shared.density);
        mixed_number(
            ui,
            "Mass",
            Unit::MASS,
            "Set its mass directly, so that it stays the same at any size.",
            &mut shared.mass,
        );
        mixed_number(ui, "Friction", Unit::FRICTION, FRICTION_TIP, &mut shared.friction);
        let tip = "Set its restitution, which is the share of its speed that a bounce gives back, from 0 to 1.";
        mixed_number(ui, "Bounce", Unit::BOUNCE, tip, &mut shared.restitution);
        let tip = "Set the torque that resists its rolling. Raise it if a ball rolls on for ever.";
        mixed_number(ui, "Rolling", Unit::ratio("× load × radius"), tip, &mut shared.rolling_resistance);
        mixed_switch(
            ui,
            "Collides",
            "Let it touch other things. Turn this off for a decoration.",
            &mut shared.collidable,
        );
    });
    folds.show(ui, Fold::Look, "Look", "Change how it is drawn, without changing its physics.", |ui| {
        let preset = MaterialPreset::ALL.into_iter().find(|preset| preset.name == current);
        form::mixed_color(ui, &mut shared.color, preset.and_then(|preset| preset.material.color()));
        mixed_switch(ui, "Glass", "Draw it see-through, to show what is inside or behind it.", &mut shared.glass);
    });
    folds.show(ui, Fold::Motion, "Motion", "Launch it, spin it, or make it slow down by itself.", |ui| {
        if let Some((SceneBody { def, .. }, _)) = &mut own {
            form::vector(
                ui,
                "Velocity",
                Unit::SPEED,
                "Set how fast it moves along X, Y and Z, to launch it.",
                &mut def.velocity,
            );
            launch(ui, &mut def.velocity);
            let tip = "Set how fast it spins about X, Y and Z, as for a top.";
            form::vector(ui, "Spin", Unit::signed("rad/s", 0.05), tip, &mut def.angular_velocity);
        }
        mixed_number(
            ui,
            "Damping",
            Unit::RATE,
            "Make it lose speed by itself, as if in thick air.",
            &mut shared.linear_damping,
        );
        mixed_number(
            ui,
            "Spin decay",
            Unit::RATE,
            "Make it lose spin by itself, as if on a worn bearing.",
            &mut shared.angular_damping,
        );
    });
    if let Some((body, _)) = own {
        folds.show(ui, Fold::Breaking, "Breaking", "Make it shatter under a hard blow.", |ui| {
            traits::breaking(ui, &mut body.def)
        });
        folds.show(
            ui,
            Fold::Advanced,
            "Special",
            "Make it a sensor, a conveyor or a rocket, or shift its weight.",
            |ui| traits::show(ui, body),
        );
    }
}

/// A velocity as a speed and two angles.
fn launch(ui: &mut Ui, velocity: &mut Vec3) {
    let of = |[speed, elevation, heading]: [f32; 3]| {
        let ((rise, run), (left, ahead)) = (elevation.to_radians().sin_cos(), heading.to_radians().sin_cos());
        (speed * Vec3::new(run * ahead, rise, -run * left) * 1e6).round() / 1e6 + 0.0
    };
    // At rest or straight up a velocity has lost its angles, so those last given stay.
    let id = ui.make_persistent_id("launch");
    let given = ui.data(|data| data.get_temp(id)).filter(|given| of(*given) == *velocity);
    let Vec3 { x, y, z } = *velocity;
    let before =
        given.unwrap_or([velocity.length(), y.atan2(x.hypot(z)).to_degrees(), (0.0 - z).atan2(x).to_degrees()]);
    let [mut speed, mut elevation, mut heading] = before;
    form::number(
        ui,
        "Speed",
        Unit::size("m/s", 0.05),
        "Set how fast it is launched, in the direction below.",
        &mut speed,
    );
    form::number(
        ui,
        "Elevation",
        Unit::DEGREES.from(-90.0).up_to(90.0),
        "Set the angle above the level at which it is launched.",
        &mut elevation,
    );
    form::number(
        ui,
        "Heading",
        Unit::DEGREES,
        "Set the direction of its launch, anticlockwise from X as seen from above.",
        &mut heading,
    );
    if [speed, elevation, heading] != before {
        *velocity = of([speed, elevation, heading]);
        ui.data_mut(|data| data.insert_temp(id, [speed, elevation, heading]));
    }
}
