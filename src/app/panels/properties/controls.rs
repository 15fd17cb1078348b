//! The fields that several kinds of thing have.

use egui::Ui;

use crate::app::editor::Design;
use crate::app::panels::form::{self, Unit};
use crate::physics::Pose;
use crate::scene::{Item, Tag, angles_of, from_angles};

pub const FRICTION_TIP: &str =
    "Set its coefficient of friction: 0 is slick, and rubber is about 1. A pair uses the geometric mean.";

pub fn position(ui: &mut Ui, pose: &mut Pose) {
    form::vector(
        ui,
        "Position",
        Unit::METRES,
        "Set where it is along X, Y and Z, to place it exactly. Y is up.",
        &mut pose.position,
    );
}

pub fn placement(ui: &mut Ui, pose: &mut Pose) {
    position(ui, pose);
    // A rotation has two sets of angles. Those last given stay, or a drag would jump from one set to the other.
    let id = ui.make_persistent_id("angles");
    let given =
        ui.data(|data| data.get_temp(id)).filter(|angles| from_angles(*angles).dot(pose.rotation).abs() > 1.0 - 3e-7);
    let before = given.unwrap_or_else(|| angles_of(pose.rotation));
    let mut angles = before;
    form::vector(ui, "Angles", Unit::DEGREES, "Turn it about the world's X, then Y, then Z.", &mut angles);
    if angles != before {
        pose.rotation = from_angles(angles);
        ui.data_mut(|data| data.insert_temp(id, angles));
    }
}

pub fn friction(ui: &mut Ui, value: &mut f32) {
    form::number(ui, "Friction", Unit::FRICTION, FRICTION_TIP, value);
}

/// A body, by its name. A name that no body has changes nothing.
pub fn body_field(ui: &mut Ui, label: &str, tip: &str, design: &Design, body: &mut Option<usize>) {
    let before = body.and_then(|number| design.get(Tag::numbered(number))).map_or("", Item::name);
    let mut name = before.to_owned();
    form::text(ui, label, tip, 1, &mut name);
    if name != before {
        let found = design.iter().find(|(_, item)| matches!(item, Item::Body(each) if each.name == name));
        *body = found.map(|(tag, _)| tag.number()).or(body.filter(|_| !name.is_empty()));
    }
}

pub fn layers(ui: &mut Ui, layer: &mut String, ignores: &mut Vec<String>) {
    form::text(ui, "Layer", "Put it on a named layer, so that other things can be told to pass through it.", 1, layer);
    let before = ignores.join(", ");
    let mut names = before.clone();
    form::text(ui, "Ignores", "List the layers that it passes through, with commas between them.", 1, &mut names);
    if names != before {
        *ignores = names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect();
    }
}
