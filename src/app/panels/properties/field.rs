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
    let tip = "Of the box that it fills, along X, Y and Z";
    let size = |ui: &mut Ui, size: &mut Vec3| vector(ui, "Size", Unit::LENGTH, tip, size);
    match (def.effect, &mut def.size) {
        (Effect::Water(_) | Effect::Drain, Some(own)) => size(ui, own),
        (_, own) => optional(ui, "Only in a box", "Otherwise it acts everywhere", own, Vec3::splat(4.0), size),
    }
    match &mut def.effect {
        Effect::Wind(wind) => {
            vector(ui, "Velocity", Unit::SPEED, "The air's mean velocity, along X, Y and Z", &mut wind.velocity);
            let tip = "How far gusts stray from the mean, as a share of its speed";
            number(ui, "Gusts", Unit::RATIO.up_to(2.0), tip, &mut wind.gust);
        }
        Effect::Attractor(attractor) => {
            let tip = "The acceleration at its radius. A negative one repels.";
            number(ui, "Strength", Unit::signed("m/s²", 0.2), tip, &mut attractor.strength);
            let tip = "The pull is greatest at this distance";
            number(ui, "Radius", Unit::LENGTH.from(0.01), tip, &mut attractor.radius);
        }
        Effect::Water(water) => {
            number(ui, "Density", Unit::DENSITY, "Whatever is less dense floats", &mut water.density);
            let tip = "The rate at which it slows a sunken body as dense as itself";
            number(ui, "Drag", Unit::RATE, tip, &mut water.drag);
            form::color(ui, &mut field.color);
        }
        Effect::Drain => {}
    }
}
