//! How liquid is drawn, and how many particles it has.

use egui::{Button, Ui, vec2};

use super::widgets::{Tip, caption, reading, row, segments};
use crate::app::action::Action;
use crate::app::marks::LiquidView;
use crate::app::sandbox::Sandbox;
use crate::physics::fluid::droplets::DropletData;
use crate::physics::{Liquid, Substance};
use crate::scene::Item;

pub(super) fn show(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let Some(liquid) = &sandbox.player.snapshot.liquid else { return };
    caption(ui, "Liquid");
    let views = [
        (LiquidView::Surface, "Surface", "Draws it as one smooth, clear body"),
        (LiquidView::Speed, "Speed", "Draws its particles, coloured by their speed"),
        (LiquidView::Pressure, "Pressure", "Draws its particles, coloured by their pressure"),
    ];
    segments(ui, &mut sandbox.marks.liquid, &views);
    let device = if matches!(liquid.data, DropletData::Host(_)) { "CPU" } else { "GPU" };
    let count = format!("{} on the {device}", liquid.count);
    reading(ui, egui::RichText::new("Particles").weak(), &count, "How many there are now, and what simulates them");
    let choices = [
        (0.5, "Fewer", "Restarts the scene with half as many particles"),
        (2.0, "More", "Restarts the scene with twice as many particles, which may need a GPU"),
    ];
    let factor = row(ui, "Detail", "The volume stays the same, and the spacing changes", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), 22.0);
        choices.map(|(factor, label, tip)| ui.add_sized(size, Button::new(label)).tip(tip).clicked().then_some(factor))
    });
    if let Some(factor) = factor.into_iter().flatten().next() {
        let Sandbox { editor, player, .. } = sandbox;
        let is_liquid =
            |item: &Item| matches!(item, Item::Matter(matter) if matches!(matter.def.substance, Substance::Liquid(_)));
        let tags = editor.design.all_but_bodies().filter(|(_, item)| is_liquid(item)).map(|(tag, _)| tag).collect();
        editor.revise(tags, false, |item| multiply(item, factor), player);
        actions.extend(editor.news.is_none().then_some(Action::Restart));
    }
}

fn multiply(item: &mut Item, factor: f32) {
    let Item::Matter(matter) = item else { return };
    let Substance::Liquid(Liquid { spacing, tap, .. }) = &mut matter.def.substance else { return };
    // To a tenth of a millimetre, which saves tidily.
    *spacing = (1e4 * *spacing / factor.cbrt()).round() / 1e4;
    tap.iter_mut().for_each(|tap| tap.limit = (tap.limit as f32 * factor).ceil() as u32);
}
