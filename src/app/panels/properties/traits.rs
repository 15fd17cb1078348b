//! What few bodies need: layers, surfaces that move or stick, balance, locks, thrust and a strength.

use egui::{Button, Ui, vec2};
use glam::Vec3;

use super::layers;
use crate::app::panels::form::{self, Unit, optional, optional_number};
use crate::app::panels::widgets::{Tip, key_button, menu, segments, switch};
use crate::app::panels::{Described, choices};
use crate::physics::{BodyDef, Choice, Fracture, Lock};
use crate::scene::{Key, SceneBody};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Touch,
    Grip,
    Balance,
    Thrust,
}

pub fn show(ui: &mut Ui, SceneBody { def, thrust_key, .. }: &mut SceneBody) {
    let id = ui.make_persistent_id("traits");
    let mut page = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let pages = [
        (Page::Touch, "Touch", "Choose what it passes through, or make it a sensor for a trigger."),
        (Page::Grip, "Grip", "Make its surface a conveyor belt, or make it grip more at rest."),
        (Page::Balance, "Weight", "Move its centre of mass, change its gravity, or stop it moving in some directions."),
        (Page::Thrust, "Thrust", "Give it a force that turns with it, as a rocket has."),
    ];
    segments(ui, &mut page, &pages);
    ui.data_mut(|data| data.insert_temp(id, page));
    match page {
        Page::Touch => touch(ui, def),
        Page::Grip => {
            let tip = "Make its surface carry things at this velocity, along its own X, Y and Z.";
            form::vector(ui, "Conveyor", Unit::SPEED, tip, &mut def.surface_velocity);
            let (tip, least) = (
                "Give it more friction until a contact slips, so that it is harder to start than to keep sliding.",
                def.friction,
            );
            let unit = Unit::FRICTION.from(least.into());
            optional_number(ui, ["Static friction", "At rest"], unit, tip, &mut def.static_friction, least + 0.2);
        }
        Page::Balance => balance(ui, def),
        Page::Thrust => {
            let tip = "Push it through its centre of mass, along its own X, Y and Z.";
            form::vector(ui, "Thrust", Unit::signed("N", 1.0), tip, &mut def.thrust);
            let tip = "Give thrust only while this key is held, to fly it by hand.";
            optional(ui, "By a key", tip, thrust_key, Key::Up, |ui, key| {
                form::line(ui, "Key", "", tip, |ui| key_button(ui, tip, key));
            });
        }
    }
}

pub fn breaking(ui: &mut Ui, def: &mut BodyDef) {
    let tip = "Let it shatter under a blow of this energy for each m² of its section. Less breaks more easily.";
    optional_number(
        ui,
        ["Shatters", "Strength"],
        Unit::size("J/m²", 1.0).from(0.001).up_to(1e12),
        tip,
        &mut def.strength,
        5000.0,
    );
    if def.strength.is_some() {
        form::line(ui, Fracture::LABEL, "", Fracture::TIP, |ui| {
            menu(ui, "fracture", Fracture::TIP, &mut def.fracture, &choices::of::<Fracture>())
        });
        let (tip, usual) = (
            "Keep every piece at least this wide, for fewer shards. The usual is an eighth of its size.",
            def.least_piece(),
        );
        optional_number(
            ui,
            ["Own smallest piece", "Smallest"],
            Unit::LENGTH.from(0.001),
            tip,
            &mut def.smallest_piece,
            usual,
        );
    }
}

fn touch(ui: &mut Ui, def: &mut BodyDef) {
    layers(ui, &mut def.layer, &mut def.ignores);
    switch(ui, "Sensor", "Let bodies pass through it, and set off a trigger when one comes in.", &mut def.sensor);
}

fn balance(ui: &mut Ui, def: &mut BodyDef) {
    let tip = "Multiply the gravity that it feels. Use 0 to make it hover, or less to make it rise.";
    form::number(ui, "Gravity", Unit::signed("×", 0.01), tip, &mut def.gravity_scale);
    let mut center = def.center_of_mass.unwrap_or_else(|| def.shape.mass_properties().center.into());
    let before: Vec3 = center;
    form::vector(
        ui,
        "Centre",
        Unit::METRES,
        "Move its centre of mass along its own X, Y and Z, as in a loaded die.",
        &mut center,
    );
    def.center_of_mass = if center == before { def.center_of_mass } else { Some(center) };
    for (label, way, locks) in [("Lock move", "along", &Lock::NAMED[..3]), ("Lock turn", "about", &Lock::NAMED[3..])] {
        form::line(
            ui,
            label,
            "",
            &format!("Choose the world's axes {way} which it cannot move, to keep it in a plane or on a line."),
            |ui| {
                let size = vec2(((ui.available_width() - 6.0) / 3.0).floor(), 22.0);
                for (&(_, lock), axis) in locks.iter().zip(["X", "Y", "Z"]) {
                    let is_on = def.lock.contains(&lock);
                    let tip = format!("Stop it from moving {way} the world's {axis} axis.");
                    if ui.add_sized(size, Button::new(axis).selected(is_on)).tip(&tip).clicked() {
                        def.lock.retain(|other| *other != lock);
                        def.lock.extend((!is_on).then_some(lock));
                    }
                }
            },
        );
    }
}
