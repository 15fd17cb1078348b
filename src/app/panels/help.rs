//! Every control.

use egui::{Align, Grid, Layout, RichText, Ui, vec2};

use super::{theme, widgets};
use crate::app::input::{Action, DROPPING, GESTURES, Shortcut, shortcuts, with_local_keys};

pub fn show(ui: &mut Ui, accepts_drops: bool) {
    let keys = |for_editing: bool| {
        let chosen = shortcuts().filter(move |shortcut| is_for_editing(shortcut) == for_editing);
        chosen.map(|shortcut| (shortcut.label, shortcut.meaning))
    };
    let is_wide = ui.available_width() > 1090.0;
    ui.with_layout(if is_wide { Layout::left_to_right(Align::Min) } else { Layout::top_down(Align::Min) }, |ui| {
        ui.spacing_mut().item_spacing.x = 24.0;
        let gestures = GESTURES.iter().copied().chain(accepts_drops.then_some(DROPPING));
        ui.vertical(|ui| table(ui, "Mouse and camera", gestures));
        ui.vertical(|ui| table(ui, "Keys", keys(false)));
        ui.vertical(|ui| table(ui, "Editing and files", keys(true)));
    });
}

fn is_for_editing(shortcut: &Shortcut) -> bool {
    match shortcut.action {
        Action::Use(tool) => tool.edits(),
        Action::Arrange(_) | Action::Edit(_) => true,
        Action::Quit | Action::Toggle(_) => false,
        _ => shortcut.modifiers()[0],
    }
}

fn table(ui: &mut Ui, title: &str, controls: impl Iterator<Item = (&'static str, &'static str)>) {
    widgets::caption(ui, title);
    Grid::new(title).spacing(vec2(14.0, 2.0)).show(ui, |ui| {
        for (control, meaning) in controls {
            ui.label(RichText::new(with_local_keys(ui, control)).color(theme::of(ui).accent));
            ui.label(meaning);
            ui.end_row();
        }
    });
}
