//! The File and Edit menus.

use egui::containers::menu::SubMenuButton;
use egui::{Button, ThemePreference, Ui};

use super::widgets::{Tip, pick, row};
use crate::app::document::{ExportKind, Source};
use crate::app::editor::{EditAction, Editor};
use crate::app::input::{Action, SHORTCUTS, with_local_keys};
use crate::app::platform::Preferences;

const WIDTH: f32 = 232.0;

pub struct FileMenuView<'a> {
    pub preferences: &'a Preferences,
    pub is_split: bool,
    pub is_recording: bool,
}

pub struct EditMenuView<'a> {
    pub editor: &'a Editor,
    pub has_stepped: bool,
}

pub fn file(ui: &mut Ui, view: &FileMenuView, actions: &mut Vec<Action>) {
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

pub fn edit(ui: &mut Ui, &EditMenuView { editor, has_stepped }: &EditMenuView, actions: &mut Vec<Action>) {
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
    let tip = "Puts a copy of the selection beside it";
    menu.item_if(has_selection, "Duplicate", tip, Action::Edit(EditAction::Duplicate));
    menu.item_if(has_selection, "Delete", "Removes the selection, and its joints", Action::Edit(EditAction::Delete));
    let is_frozen = editor.design.is_frozen(&editor.selection);
    let label = if is_frozen == Some(true) { "Unfreeze" } else { "Freeze" };
    let tip = "Holds bodies still where they are, or lets them go";
    menu.item_if(is_frozen.is_some(), label, tip, Action::Edit(EditAction::Freeze));
    menu.ui.separator();
    menu.item("Select all", "Every thing in the design", Action::Edit(EditAction::SelectAll));
    menu.item("Find", "Searches the scene's things", Action::Find);
    let tip = "Makes the places where the bodies now stand their places in the design";
    menu.item_if(has_stepped, "Start from here", tip, Action::Edit(EditAction::AdoptPoses));
}

struct Menu<'a> {
    ui: &'a mut Ui,
    actions: &'a mut Vec<Action>,
}

impl<'a> Menu<'a> {
    fn new(ui: &'a mut Ui, actions: &'a mut Vec<Action>) -> Self {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.y = 3.0;
        Self { ui, actions }
    }

    fn item(&mut self, label: &str, tip: &str, action: Action) {
        self.item_if(true, label, tip, action);
    }

    fn item_if(&mut self, is_possible: bool, label: &str, tip: &str, action: Action) {
        let keys = SHORTCUTS.iter().find(|shortcut| shortcut.action == action).map_or("", |shortcut| shortcut.label);
        let button = Button::new(label).shortcut_text(with_local_keys(self.ui, keys)).truncate();
        self.actions.extend(self.ui.add_enabled(is_possible, button).tip(tip).clicked().then_some(action));
    }
}
