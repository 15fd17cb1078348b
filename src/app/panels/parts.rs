//! The spawn tool's parts, and how they are held.

use egui::{Popup, ScrollArea, Slider, Ui};

use super::icons::Icon;
use super::widgets::{self, MATERIAL_TIP, Tip, caption, grid, row, segments, slider, switch, tile, tile_each, tiles};
use crate::app::document::Shelf;
use crate::app::editor::Mount;
use crate::app::input::Action;
use crate::app::tools::{Kit, Piece};

pub const SAVED_TIP: &str = "Take this saved part, and then click to put it in the scene.";
const MOUNTS: [(Mount, &str, &str); 9] = [
    (Mount::Weld, "Weld", "Fix the part where you put it, to make a rigid frame."),
    (Mount::Axle, "Axle", "Let the part turn freely, square to the surface, as an idle wheel does."),
    (Mount::Motor, "Motor", "Turn the part with the up and down arrows, to drive a wheel or a gear."),
    (Mount::Steering, "Steering", "Let the part roll freely, and steer it with the left and right arrows."),
    (Mount::Lever, "Lever", "Hold the part near one end, as a catapult's arm. U swings it up hard, and J down."),
    (Mount::Thrust, "Thrust", "Fix the part there, and have it push like a rocket while I is held."),
    (Mount::Spring, "Spring", "Put the part on a spring, as for a bumper or suspension."),
    (Mount::Rope, "Tether", "Hang the part on a rope, so that it swings."),
    (Mount::Loose, "Loose", "Rest the part there with no joint, as for a load or a ball to throw."),
];

pub fn show(ui: &mut Ui, kit: &mut Kit, shelf: &Shelf, saved: Option<&str>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    grid(ui, 4, |ui, width| {
        let clicked = tile_each(ui, width, kit.piece, &Piece::ALL);
        clicked.into_iter().for_each(|piece| kit.choose(piece));
        let name = saved.filter(|_| kit.piece.is_none()).unwrap_or("Saved");
        let button = tile(ui, width, Icon::Bookmark, name, kit.piece.is_none());
        Popup::menu(&button.tip("Choose one of the machines that you have saved as parts.")).show(|ui| {
            let names = shelf.names();
            if names.is_empty() {
                ui.weak("Right-click a machine to save it as a part.");
            }
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                let clicked = names.into_iter().filter(|name| ui.button(name).tip(SAVED_TIP).clicked());
                actions.extend(clicked.map(Action::ChoosePart));
            });
        });
    });
    ui.add_space(2.0);
    caption(ui, "Held by");
    tiles(ui, 5, &mut kit.mount, &MOUNTS);
    ui.add_space(2.0);
    switch(
        ui,
        "Mirror",
        "Put a twin on the other side of the machine, as for a pair of wheels. Their motors turn the same way.",
        &mut kit.is_mirrored,
    );
    let tip = "Turn the part on the surface, if its ghost points the wrong way.";
    row(ui, "Turn", tip, |ui| {
        segments(ui, &mut kit.turns, &[(0, "0°", tip), (1, "90°", tip), (2, "180°", tip), (3, "270°", tip)])
    });
    if kit.piece.is_some() {
        let size = Slider::new(&mut kit.scale, 0.1..=5.0).logarithmic(true).fixed_decimals(2).suffix(" ×");
        slider(ui, "Size", "Make the part larger or smaller than its usual size.", size);
        let chosen = row(ui, "Material", MATERIAL_TIP, |ui| widgets::material(ui, kit.material.name));
        kit.material = chosen.unwrap_or(kit.material);
    }
}
