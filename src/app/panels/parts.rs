//! The spawn tool's parts, and how they are held.

use egui::{Button, Popup, ScrollArea, Slider, Ui, vec2};

use super::widgets::{self, Tip, caption, row, segments, slider, switch};
use crate::app::document::Shelf;
use crate::app::editor::Mount;
use crate::app::input::Action;
use crate::app::tools::{Kit, Piece};

const MOUNTS: [(Mount, &str, &str); 9] = [
    (Mount::Weld, "Weld", "It is fixed there"),
    (Mount::Axle, "Axle", "It turns freely, square to the surface"),
    (Mount::Motor, "Motor", "The up and down arrows turn it"),
    (Mount::Steering, "Steering", "It rolls freely, and the left and right arrows steer it"),
    (Mount::Lever, "Lever", "It is held near one end. U swings it up hard, and J down."),
    (Mount::Thrust, "Thrust", "It is fixed there, and pushes on the surface while I is held"),
    (Mount::Spring, "Spring", "It bounces in and out"),
    (Mount::Rope, "Tether", "It hangs on a rope"),
    (Mount::Loose, "Loose", "It only rests there"),
];

pub fn show(ui: &mut Ui, kit: &mut Kit, shelf: &Shelf, saved: Option<&str>, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let before = kit.piece;
    let pieces = Piece::ALL.map(|(piece, label, tip)| (Some(piece), label, tip));
    let (rows, rest) = pieces.as_chunks::<4>();
    rows.iter().for_each(|row| segments(ui, &mut kit.piece, row));
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 2.0);
        let width = rest.len() as f32 * (ui.available_width() + 3.0) / 4.0 - 3.0;
        ui.allocate_ui(vec2(width, 24.0), |ui| segments(ui, &mut kit.piece, rest));
        let button = Button::new(saved.filter(|_| kit.piece.is_none()).unwrap_or("Saved")).truncate();
        let button = ui.add_sized(vec2(ui.available_width(), 24.0), button.selected(kit.piece.is_none()));
        Popup::menu(&button.tip("Parts of your own")).show(|ui| {
            let names = shelf.names();
            if names.is_empty() {
                ui.weak("Right-click a machine to save it as a part.");
            }
            ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                actions.extend(names.into_iter().filter(|name| ui.button(name).clicked()).map(Action::ChoosePart));
            });
        });
    });
    if let Some(piece) = kit.piece.filter(|_| kit.piece != before) {
        kit.mount = piece.usual_mount();
    }
    ui.add_space(2.0);
    caption(ui, "Held by");
    MOUNTS.chunks(3).for_each(|row| segments(ui, &mut kit.mount, row));
    ui.add_space(2.0);
    switch(
        ui,
        "Mirror",
        "Puts another on the other side of the machine. Their motors turn the same way.",
        &mut kit.is_mirrored,
    );
    let tip = "Turns it on the surface";
    row(ui, "Turn", tip, |ui| {
        segments(ui, &mut kit.turns, &[(0, "0°", tip), (1, "90°", tip), (2, "180°", tip), (3, "270°", tip)])
    });
    if kit.piece.is_some() {
        let size = Slider::new(&mut kit.scale, 0.1..=5.0).logarithmic(true).fixed_decimals(2).suffix(" ×");
        slider(ui, "Size", "How many times its usual size", size);
        let tip = "Sets the density, friction, bounce, strength and colour";
        kit.material =
            row(ui, "Material", tip, |ui| widgets::material(ui, kit.material.name, tip)).unwrap_or(kit.material);
    }
}
