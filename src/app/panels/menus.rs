//! The File and Edit menus.

use egui::containers::menu::SubMenuButton;
use egui::{Button, ThemePreference, Ui};

use super::widgets::{Tip, row, segments};

use crate::app::action::{Action, SHORTCUTS, Verb, with_local_keys};
use crate::app::exports::Product;
use crate::app::files::Source;
use crate::app::sandbox::Sandbox;

const WIDTH: f32 = 232.0;

pub(super) fn file(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let mut menu = Menu::new(ui, actions);
    menu.item("New", "A bare floor, paused, to build on", Action::Open(Source::Blank));
    menu.item("Open…", "A scene or a replay, or a mesh to add", Action::Open(Source::Ask));
    let recent = &sandbox.preferences.recent;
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
    menu.item("Save", "The scene as designed: as a restart would show it", Action::Keep);
    menu.item("Save as…", "The scene as designed, in another file", Action::KeepAs);
    menu.item(
        "Save the current state…",
        "Everything as it stands and moves now, as another scene file",
        Action::Save(Product::State),
    );
    menu.ui.separator();
    menu.item("Replay…", "Saves the whole run, as a small file that plays it again", Action::Save(Product::Replay));
    let tip = "Saves every step's measures of every variant, as CSV. Compare solvers first.";
    menu.item_if(sandbox.player.overview.is_split(), "Measures…", tip, Action::Save(Product::Measures));
    menu.item("Screenshot…", "Saves the views without the panels, as a PNG file", Action::Save(Product::Screenshot));
    let clip = if sandbox.clip.is_some() { "Finish the clip" } else { "Record a clip" };
    menu.item(clip, "Up to 15 seconds of the views, as a GIF file", Action::Save(Product::Clip));
    menu.ui.separator();
    menu.ui.add_space(2.0);
    let themes = [
        (ThemePreference::System, "Auto", "Light or dark, as the system is"),
        (ThemePreference::Light, "Light", "Dark text on light panels"),
        (ThemePreference::Dark, "Dark", "Light text on dark panels"),
    ];
    let theme = &mut sandbox.preferences.theme;
    row(menu.ui, "Theme", "The colours of the panels", |ui| segments(ui, theme, &themes));
    menu.ui.set_theme(*theme);
    menu.ui.add_space(2.0);
    menu.item("Quit", "Closes the window", Action::Quit);
}

pub(super) fn edit(ui: &mut Ui, sandbox: &Sandbox, actions: &mut Vec<Action>) {
    let (mut menu, editor) = (Menu::new(ui, actions), &sandbox.editor);
    let [undone, redone] = editor.history.labels();
    for (word, label, tip, verb) in [
        ("Undo", undone, "Takes back the last edit", Verb::Undo),
        ("Redo", redone, "Makes an undone edit again", Verb::Redo),
    ] {
        let text = label.map_or(word.to_owned(), |label| format!("{word}: {label}"));
        menu.item_if(label.is_some(), &text, tip, Action::Edit(verb));
    }
    let tip = "Goes back to the run that the last restart ended, with its timeline";
    menu.item_if(editor.can_undo_restart(), "Undo the restart", tip, Action::UndoRestart);
    menu.ui.separator();
    let (has_selection, is_frozen) = (editor.selection.lead().is_some(), editor.is_frozen());
    for (is_possible, label, tip, verb) in [
        (has_selection, "Cut", "Copies the selection, and deletes it", Verb::Cut),
        (has_selection, "Copy", "Copies the selection, as the text of a scene", Verb::Copy),
        (true, "Paste", "Adds the things in a scene's text. With the keys, they land at the cursor.", Verb::AskToPaste),
        (has_selection, "Duplicate", "Puts a copy of the selection beside it", Verb::Duplicate),
        (has_selection, "Delete", "Removes the selection, and its joints", Verb::Delete),
        (
            is_frozen.is_some(),
            if is_frozen == Some(true) { "Unfreeze" } else { "Freeze" },
            "Holds bodies still where they are, or lets them go",
            Verb::Freeze,
        ),
    ] {
        menu.item_if(is_possible, label, tip, Action::Edit(verb));
    }
    menu.ui.separator();
    menu.item("Select all", "Every thing in the design", Action::Edit(Verb::SelectAll));
    menu.item("Find", "Searches the scene's things", Action::Find);
    let tip = "Makes the places where the bodies now stand their places in the design";
    menu.item_if(sandbox.player.playback().step > 0, "Start from here", tip, Action::Edit(Verb::AdoptPoses));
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
        let button = self
            .ui
            .add_enabled(is_possible, Button::new(label).shortcut_text(with_local_keys(self.ui, keys)).truncate());
        self.actions.extend(button.tip(tip).clicked().then_some(action));
    }
}
