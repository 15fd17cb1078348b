//! The fields of a force field.

use egui::Ui;
use glam::Vec3;

use super::position;
use crate::app::panels::form::{self, Unit, number, optional, vector};
use crate::physics::{Effect, Pose};
use crate::scene::SceneField;

pub fn show(ui: &mut Ui, field: &mut SceneField, pose: &mut Pose) {
    position(ui, pose);
    let def = &mut field.def;
    let tip = "Set the size of the box that it fills, along X, Y and Z.";
    let size = |ui: &mut Ui, size: &mut Vec3| vector(ui, "Size", Unit::LENGTH, tip, size);
    match (def.effect, &mut def.size) {
        (Effect::Water(_) | Effect::Drain, Some(own)) => size(ui, own),
        (_, own) => optional(
            ui,
            "Only in a box",
            "Keep its effect inside a box. Otherwise it acts everywhere.",
            own,
            Vec3::splat(4.0),
            size,
        ),
    }
    match &mut def.effect {
        Effect::Wind(wind) => {
            vector(ui, "Velocity", Unit::SPEED, "Set the air's mean velocity, along X, Y and Z.", &mut wind.velocity);
            let tip = "Set how far gusts stray from the mean. Use 0 for a steady wind.";
            number(ui, "Gusts", Unit::ratio("× speed").up_to(2.0), tip, &mut wind.gust);
        }
        Effect::Attractor(attractor) => {
            let tip = "Set the acceleration that it gives at its radius. A negative one repels.";
            number(ui, "Strength", Unit::signed("m/s²", 0.2), tip, &mut attractor.strength);
            let tip = "Set the distance at which its pull is greatest.";
            number(ui, "Radius", Unit::LENGTH.from(0.01), tip, &mut attractor.radius);
        }
        Effect::Water(water) => {
            number(
                ui,
                "Density",
                Unit::DENSITY,
                "Set the water's density. Whatever is less dense floats.",
                &mut water.density,
            );
            let tip = "Set how fast it slows what is in it. Raise it if floating things bob for too long.";
            number(ui, "Drag", Unit::RATE, tip, &mut water.drag);
            form::color(ui, &mut field.color);
        }
        Effect::Drain => {}
    }
}
