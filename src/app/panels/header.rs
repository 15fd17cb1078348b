//! The scene's name and description, the menus, and the ways to another scene.

use std::path::Path;

use egui::containers::menu::SubMenuButton;
use egui::{Button, Label, Popup, Sense, Shape, Stroke, ThemePreference, Ui, Vec2, vec2};

use super::menu::{self, Menu};
use super::theme;
use super::widgets::{self, Tip, pick, row};
use crate::app::Notebook;
use crate::app::document::{ExportKind, Source};
use crate::app::editor::{EditAction, Editor};
use crate::app::input::{Action, Dialog};
use crate::app::platform::{BLOCKS, HALF_SIDE, Preferences};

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
        logo(ui);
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
        Popup::menu(&file).show(|ui| file_menu(ui, &view.file_menu, actions));
        let edit = ui.add_sized(narrow, Button::new("Edit")).tip("Undo, copy, paste and more");
        Popup::menu(&edit).show(|ui| edit_menu(ui, &view.edit_menu, actions));
        for (label, tip, dialog) in [
            ("Scenes", "Open a built-in scene or a file (G)", Dialog::Gallery),
            ("Lessons", "See how physics engines work, with solvers side by side", Dialog::Lessons),
        ] {
            let clicked = ui.add_sized(size, Button::new(label)).tip(tip).clicked();
            actions.extend(clicked.then_some(Action::Toggle(dialog)));
        }
    });
}

fn logo(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(22.0, 26.0), Sense::hover());
    for (centre, tilt, color) in BLOCKS {
        let angle = |index: u8| tilt + (45.0 + 90.0 * f32::from(index)).to_radians();
        let middle = rect.center() + vec2(centre.x, centre.y);
        let corner = |index| middle + HALF_SIDE * 2f32.sqrt() * Vec2::angled(angle(index));
        ui.painter().add(Shape::convex_polygon((0..4).map(corner).collect(), theme::color(color), Stroke::NONE));
    }
}

pub struct FileMenuView<'a> {
    pub preferences: &'a Preferences,
    pub is_split: bool,
    pub is_recording: bool,
    pub notebook: &'a Notebook,
}

pub struct EditMenuView<'a> {
    pub editor: &'a Editor,
    pub has_stepped: bool,
}

fn file_menu(ui: &mut Ui, view: &FileMenuView, actions: &mut Vec<Action>) {
    let mut menu = Menu::new(ui, actions);
    menu.item("New", "A bare floor, paused, to build on", Action::Open(Source::Blank));
    menu.item("Open…", "A scene or a replay, or a mesh to add", Action::Open(Source::Ask));
    let recent = &view.preferences.recent;
    SubMenuButton::new("Recent").ui(menu.ui, |ui| {
        let mut menu = Menu::new(ui, menu.actions);
        if recent.is_empty() {
            menu.ui.weak("Scenes that you open or save are listed here.");
        }
        for path in recent {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            menu.item(&name, &path.display().to_string(), Action::Open(Source::File(path.clone())));
        }
    });
    menu.ui.separator();
    menu.item("Save", "The scene as designed: as a restart would show it", Action::Save);
    menu.item("Save as…", "The scene as designed, in another file", Action::SaveAs);
    let tip = "Everything as it stands and moves now, as another scene file";
    menu.item("Save the current state…", tip, Action::Export(ExportKind::State));
    menu.ui.separator();
    let tip = "Saves the whole run, as a small file that plays it again";
    menu.item("Replay…", tip, Action::Export(ExportKind::Replay));
    let tip = "Saves every step's measures of every variant, as CSV. Compare solvers first.";
    menu.item_if(view.is_split, "Measures…", tip, Action::Export(ExportKind::Measures));
    let tip = "Saves all that the probes have read, as CSV for a spreadsheet. Plot something first.";
    menu.item_if(!view.notebook.graphs.is_empty(), "Readings…", tip, Action::Export(ExportKind::Readings));
    let tip = "Saves the views without the panels, as a PNG file";
    menu.item("Screenshot…", tip, Action::Export(ExportKind::Screenshot));
    let clip = if view.is_recording { "Finish the clip" } else { "Record a clip" };
    menu.item(clip, "Up to 15 seconds of the views, as a GIF file", Action::Export(ExportKind::Clip));
    menu.ui.separator();
    menu.ui.add_space(2.0);
    let themes = [
        (ThemePreference::System, "Auto", "Light or dark, as the system is"),
        (ThemePreference::Light, "Light", "Dark text on light panels"),
        (ThemePreference::Dark, "Dark", "Light text on dark panels"),
    ];
    let theme = row(menu.ui, "Theme", "The colours of the panels", |ui| pick(ui, view.preferences.theme, &themes));
    menu.actions.extend(theme.map(Action::SetTheme));
    menu.ui.add_space(2.0);
    menu.item("Quit", "Closes the window", Action::Quit);
}

fn edit_menu(ui: &mut Ui, &EditMenuView { editor, has_stepped }: &EditMenuView, actions: &mut Vec<Action>) {
    let mut menu = Menu::new(ui, actions);
    let [undone, redone] = editor.history.labels();
    for (word, label, tip, edit) in [
        ("Undo", undone, "Takes back the last edit", EditAction::Undo),
        ("Redo", redone, "Makes an undone edit again", EditAction::Redo),
    ] {
        let text = label.map_or(word.to_owned(), |label| format!("{word}: {label}"));
        menu.item_if(label.is_some(), &text, tip, Action::Edit(edit));
    }
    let tip = "Goes back to the run that the last restart ended, with its timeline";
    menu.item_if(editor.can_undo_restart(), "Undo the restart", tip, Action::UndoRestart);
    menu.ui.separator();
    let has_selection = editor.selection.lead().is_some();
    let paste_tip = "Adds the things in a scene's text. With the keys, they land at the cursor.";
    menu.item_if(has_selection, "Cut", "Copies the selection, and deletes it", Action::Edit(EditAction::Cut));
    menu.item_if(has_selection, "Copy", "Copies the selection, as the text of a scene", Action::Edit(EditAction::Copy));
    menu.item("Paste", paste_tip, Action::RequestPaste);
    menu::selection_items(&mut menu, editor);
    menu.ui.separator();
    menu.item("Select all", "Every thing in the design", Action::Edit(EditAction::SelectAll));
    menu.item("Find", "Searches the scene's things", Action::Find);
    let tip = "Makes the places where the bodies now stand their places in the design";
    menu.item_if(has_stepped, "Start from here", tip, Action::Edit(EditAction::AdoptPoses));
}
