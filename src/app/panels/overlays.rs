//! How the world is drawn: the overlays, and the view and detail of liquid.

use egui::{Button, RichText, Ui, vec2};

use super::widgets::{Tip, caption, fact, pick, row};
use crate::app::editor::EditAction;
use crate::app::input::Action;
use crate::app::viewport::{GROUPS, LiquidView, Overlays};
use crate::physics::fluid::droplets::{DropletData, Droplets};

pub fn show(ui: &mut Ui, overlays: Overlays, actions: &mut Vec<Action>) {
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    ui.spacing_mut().button_padding.x = 2.0;
    let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), 22.0);
    for (title, entries) in GROUPS {
        ui.add_space(3.0);
        caption(ui, title);
        for pair in entries.chunks(2) {
            ui.horizontal(|ui| {
                for &(overlay, label, tip) in pair {
                    let button = Button::new(RichText::new(label).size(12.5)).selected(overlays.has(overlay));
                    let is_clicked = ui.add_sized(size, button).tip(tip).clicked();
                    actions.extend(is_clicked.then_some(Action::ToggleOverlay(overlay)));
                }
            });
        }
    }
}

pub fn liquid(ui: &mut Ui, liquid: &Droplets, view: LiquidView, actions: &mut Vec<Action>) {
    caption(ui, "Liquid");
    let views = [
        (LiquidView::Surface, "Surface", "Draws it as one smooth, clear body"),
        (LiquidView::Speed, "Speed", "Draws its particles, coloured by their speed"),
        (LiquidView::Pressure, "Pressure", "Draws its particles, coloured by their pressure"),
    ];
    actions.extend(pick(ui, view, &views).map(Action::ViewLiquid));
    let device = if matches!(liquid.data, DropletData::Host(_)) { "CPU" } else { "GPU" };
    let count = format!("{} on the {device}", liquid.count);
    fact(ui, "Particles", &count, "How many there are now, and what simulates them");
    let choices = [
        (0.5, "Fewer", "Restarts the scene with half as many particles"),
        (2.0, "More", "Restarts the scene with twice as many particles, which may need a GPU"),
    ];
    let factor = row(ui, "Detail", "The volume stays the same, and the spacing changes", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), 22.0);
        choices.map(|(factor, label, tip)| ui.add_sized(size, Button::new(label)).tip(tip).clicked().then_some(factor))
    });
    actions.extend(factor.into_iter().flatten().map(|factor| Action::Edit(EditAction::ScaleLiquid(factor))));
}
