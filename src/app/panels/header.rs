//! The scene's name and description, the menus, and the ways to another scene.

use std::path::Path;

use egui::{Button, Label, Popup, Sense, Ui, vec2};

use super::widgets::{self, Tip};
use super::{EditMenuView, FileMenuView, icons, menus, theme};
use crate::app::input::{Action, Dialog};

/// A longer description is cut, so that it cannot push the tools out of the window.
const LONGEST_DESCRIPTION: usize = 300;
const MARK_WIDTH: f32 = 8.0;

pub struct HeaderView<'a> {
    pub title: &'a str,
    pub description: &'a str,
    pub path: Option<&'a Path>,
    pub is_unsaved: bool,
    pub file_menu: FileMenuView<'a>,
    pub edit_menu: EditMenuView<'a>,
}

pub fn show(ui: &mut Ui, view: &HeaderView, shows_description: bool, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        icons::logo(ui);
        let width = ui.available_width() - 30.0 - MARK_WIDTH - ui.spacing().item_spacing.x;
        let fitted = |size, rows| widgets::clipped(ui, view.title, size, theme::of(ui).text, width, rows);
        let title = Some(fitted(19.0, 1)).filter(|title| !title.elided).unwrap_or_else(|| fitted(15.5, 2));
        let spare = width - title.size().x;
        let file = view.path.map_or("It has no file of its own".to_owned(), |path| path.display().to_string());
        ui.add(Label::new(title)).on_hover_text(file);
        let (mark, response) = ui.allocate_exact_size(vec2(MARK_WIDTH, 20.0), Sense::hover());
        if view.is_unsaved {
            ui.painter().circle_filled(mark.center(), 3.5, theme::of(ui).accent);
            response.tip("There are unsaved changes (Ctrl+S)");
        }
        ui.add_space(spare);
        let help = ui.add_sized(vec2(24.0, 24.0), Button::new("?")).tip("List every control (?)");
        actions.extend(help.clicked().then_some(Action::Toggle(Dialog::Help)));
    });
    let whole = view.description;
    let description = &whole[..whole.floor_char_boundary(LONGEST_DESCRIPTION)];
    if shows_description && !description.is_empty() {
        ui.weak(format!("{description}{}", if description.len() < whole.len() { "…" } else { "" }));
    }
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let narrow = vec2(42.0, 24.0);
        let size = vec2(((ui.available_width() - 93.0) / 2.0).floor(), 24.0);
        let file = ui.add_sized(narrow, Button::new("File")).tip("New, open, save and export, and the theme");
        Popup::menu(&file).show(|ui| menus::file(ui, &view.file_menu, actions));
        let edit = ui.add_sized(narrow, Button::new("Edit")).tip("Undo, copy, paste and more");
        Popup::menu(&edit).show(|ui| menus::edit(ui, &view.edit_menu, actions));
        for (label, tip, dialog) in [
            ("Scenes", "Open a built-in scene or a file (G)", Dialog::Gallery),
            ("Lessons", "See how physics engines work, with solvers side by side", Dialog::Lessons),
        ] {
            let clicked = ui.add_sized(size, Button::new(label)).tip(tip).clicked();
            actions.extend(clicked.then_some(Action::Toggle(dialog)));
        }
    });
}
