//! The scene's name and description, the menus, and the ways to another scene.

use egui::{Button, Label, Popup, Sense, Ui, vec2};

use super::theme;
use super::widgets::Tip;
use super::{icons, menus, widgets};
use crate::app::action::{Action, Dialog};

use crate::app::sandbox::Sandbox;

/// A longer description is cut, so that it cannot push the tools out of the window.
const LONGEST_DESCRIPTION: usize = 300;
/// Of the dot that marks unsaved changes.
const MARK_WIDTH: f32 = 8.0;

pub(super) fn show(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        icons::logo(ui);
        let width = ui.available_width() - 30.0 - MARK_WIDTH - ui.spacing().item_spacing.x;
        let title = Some(widgets::clipped(ui, &sandbox.title, 19.0, theme::of(ui).text, width, 1))
            .filter(|title| !title.elided);
        let title = title.unwrap_or_else(|| widgets::clipped(ui, &sandbox.title, 15.5, theme::of(ui).text, width, 2));
        let spare = width - title.size().x;
        let file = sandbox
            .document
            .origin
            .path
            .as_ref()
            .map_or("It has no file of its own".to_owned(), |path| path.display().to_string());
        ui.add(Label::new(title)).on_hover_text(file);
        let (mark, response) = ui.allocate_exact_size(vec2(MARK_WIDTH, 20.0), Sense::hover());
        if sandbox.is_unsaved() {
            ui.painter().circle_filled(mark.center(), 3.5, theme::of(ui).accent);
            response.tip("There are unsaved changes (Ctrl+S)");
        }
        ui.add_space(spare);
        let help = ui.add_sized(vec2(24.0, 24.0), Button::new("?")).tip("List every control (?)");
        actions.extend(help.clicked().then_some(Action::Toggle(Dialog::Help)));
    });
    let whole = &sandbox.editor.design.blank.description;
    let description = &whole[..whole.floor_char_boundary(LONGEST_DESCRIPTION)];
    // A lesson's own text says more.
    if !description.is_empty() && (sandbox.overlay.lesson.is_none() || !sandbox.player.overview.is_split()) {
        ui.weak(format!("{description}{}", if description.len() < whole.len() { "…" } else { "" }));
    }
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let (narrow, size) = (vec2(42.0, 24.0), vec2(((ui.available_width() - 93.0) / 2.0).floor(), 24.0));
        let file = ui.add_sized(narrow, Button::new("File")).tip("New, open, save and export, and the theme");
        Popup::menu(&file).show(|ui| menus::file(ui, sandbox, actions));
        let edit = ui.add_sized(narrow, Button::new("Edit")).tip("Undo, copy, paste and more");
        Popup::menu(&edit).show(|ui| menus::edit(ui, sandbox, actions));
        for (label, tip, dialog) in [
            ("Scenes", "Open a built-in scene or a file (G)", Dialog::Gallery),
            ("Lessons", "See how physics engines work, with solvers side by side", Dialog::Lessons),
        ] {
            let clicked = ui.add_sized(size, Button::new(label)).tip(tip).clicked();
            actions.extend(clicked.then_some(Action::Toggle(dialog)));
        }
    });
}
