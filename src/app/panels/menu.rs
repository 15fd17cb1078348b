//! Menus, and the one that a right click opens.

use egui::{Button, Context, Id, LayerId, Popup, PopupKind, Pos2, SetOpenCommand, Ui};

use super::commands::{self, Command};
use super::icons;
use super::widgets::{Tip, caption};
use crate::app::editor::Editor;
use crate::app::input::{Action, with_local_keys};

const MENU_WIDTH: f32 = 244.0;

pub struct Menu<'a> {
    pub ui: &'a mut Ui,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Menu<'a> {
    pub fn new(ui: &'a mut Ui, actions: &'a mut Vec<Action>) -> Self {
        ui.set_width(MENU_WIDTH);
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().icon_spacing = 8.0;
        Self { ui, actions }
    }

    pub fn items(&mut self, commands: impl IntoIterator<Item = Command>) {
        for command in commands {
            let keys = with_local_keys(self.ui, command.keys().unwrap_or_default());
            let button = Button::new((icons::text(command.icon), &*command.name)).shortcut_text(keys).truncate();
            if self.ui.add_enabled(command.is_possible, button).tip(&command.tip).clicked() {
                command.run(self.actions);
            }
        }
    }

    /// Items under a line.
    pub fn section(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.ui.separator();
        self.items(commands);
    }
}

#[derive(Default)]
pub struct ContextMenu {
    place: Pos2,
    is_opening: bool,
}

impl ContextMenu {
    pub fn open(&mut self, place: Pos2) {
        *self = Self { place, is_opening: true };
    }

    pub fn is_opening(&self) -> bool {
        self.is_opening
    }

    pub fn show(&mut self, context: &Context, editor: &Editor, actions: &mut Vec<Action>) {
        let command = std::mem::take(&mut self.is_opening).then_some(SetOpenCommand::Bool(true));
        let popup = Popup::new(Id::unique("context menu"), context.clone(), self.place, LayerId::background());
        let popup = popup.kind(PopupKind::Menu).layout(egui::Layout::top_down_justified(egui::Align::Min));
        popup
            .style(egui::containers::menu::menu_style)
            .open_memory(command)
            .show(|ui| items(&mut Menu::new(ui, actions), editor));
    }
}

fn items(menu: &mut Menu, editor @ Editor { design, selection, .. }: &Editor) {
    let Some(lead) = selection.lead() else {
        return menu.items([commands::paste(), commands::select_all(), commands::frame(false)]);
    };
    match design.get(lead).filter(|_| selection.count() == 1) {
        Some(item) => caption(menu.ui, &design.title(item).chars().take(24).collect::<String>()),
        None => caption(menu.ui, &format!("{} selected", selection.count())),
    }
    let [properties, others @ .., keep] = commands::machine(editor);
    let is_possible = |command: &Command| command.is_possible;
    menu.items([properties, commands::frame(true)].into_iter().chain(others).filter(is_possible));
    menu.section(commands::selection(editor).into_iter().chain([keep]).filter(is_possible));
}
