//! Menus, and the one that a right click opens.

use egui::{Button, Context, Id, LayerId, Popup, PopupKind, Pos2, SetOpenCommand, Ui};

use super::widgets::{Tip, caption, key_label};
use crate::app::editor::{EditAction, Editor, Selection};
use crate::app::input::{Action, SHORTCUTS, with_local_keys};
use crate::scene::Item;

const MENU_WIDTH: f32 = 232.0;

pub struct Menu<'a> {
    pub ui: &'a mut Ui,
    pub actions: &'a mut Vec<Action>,
}

impl<'a> Menu<'a> {
    pub fn new(ui: &'a mut Ui, actions: &'a mut Vec<Action>) -> Self {
        ui.set_width(MENU_WIDTH);
        ui.spacing_mut().item_spacing.y = 3.0;
        Self { ui, actions }
    }

    pub fn item(&mut self, label: &str, tip: &str, action: Action) {
        self.item_if(true, label, tip, action);
    }

    pub fn item_if(&mut self, is_possible: bool, label: &str, tip: &str, action: Action) {
        let keys = SHORTCUTS.iter().find(|shortcut| shortcut.action == action).map_or("", |shortcut| shortcut.label);
        let button = Button::new(label).shortcut_text(with_local_keys(self.ui, keys)).truncate();
        self.actions.extend(self.ui.add_enabled(is_possible, button).tip(tip).clicked().then_some(action));
    }
}

/// What both the Edit menu and a right click offer for the selection.
pub fn selection_items(menu: &mut Menu, Editor { design, selection, .. }: &Editor) {
    let is_any = selection.lead().is_some();
    let mut item = |is_possible, label, tip, edit| menu.item_if(is_possible, label, tip, Action::Edit(edit));
    item(is_any, "Duplicate", "Puts a copy beside it, on the same body", EditAction::Duplicate);
    item(is_any, "Mirror", "Puts its mirror image on the other side of its machine, or beside it", EditAction::Mirror);
    item(is_any, "Delete", "Removes the selection, and its joints", EditAction::Delete);
    let is_frozen = design.is_frozen(selection);
    let label = if is_frozen == Some(true) { "Unfreeze" } else { "Freeze" };
    item(is_frozen.is_some(), label, "Holds the selection still where it is, or lets it go", EditAction::Freeze);
    let bodies = || selection.iter().filter_map(|tag| design.get(tag)?.body());
    if bodies().next().is_some() && bodies().all(|body| !body.group.is_empty()) {
        item(true, "Ungroup", "Takes the selection out of its group", EditAction::Group(false));
    } else {
        let tip = "The Arrange tool selects a group as one. Name it under Objects.";
        item(bodies().nth(1).is_some(), "Group", tip, EditAction::Group(true));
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
        menu.item("Paste", "Adds the things in a scene's text", Action::RequestPaste);
        menu.item("Select all", "Every thing in the design", Action::Edit(EditAction::SelectAll));
        return menu.item("Frame everything", "Moves the camera to show it all", Action::Frame);
    };
    match design.get(lead).filter(|_| selection.count() == 1) {
        Some(item) => caption(menu.ui, &design.title(item).chars().take(24).collect::<String>()),
        None => caption(menu.ui, &format!("{} selected", selection.count())),
    }
    menu.item("Properties", "Shows all that can be changed about it", Action::Inspect);
    menu.item("Frame", "Moves the camera to it", Action::Frame);
    let mut whole = selection.clone();
    whole.extend(design.whole_of(lead));
    let select = |selection: &Selection| Action::Edit(EditAction::ExtendSelection(selection.sorted()));
    if whole.count() > selection.count() {
        menu.item("Select the whole machine", "All that is joined to it, or in its group", select(&whole));
    }
    let joints: Vec<_> = design.joints_of(selection).collect();
    if joints.iter().any(|(tag, _)| !selection.contains(*tag)) {
        let label = if joints.len() == 1 { "Select its joint" } else { "Select their joints" };
        let tags = joints.iter().map(|(tag, _)| *tag).collect();
        menu.item(label, "To change what holds it", Action::Edit(EditAction::Select(tags)));
    }
    if joints.iter().any(|(_, joint)| joint.def.motor.is_some()) {
        menu.item("Reverse", "Its motor runs the other way", Action::Edit(EditAction::Reverse));
    }
    if let Some((instruments, key)) = design.with_release(selection) {
        let tip = "Adds a trigger that removes its joint when that key is pressed, and restarts";
        menu.item(
            &format!("Release on the key {}", key_label(key)),
            tip,
            Action::Edit(EditAction::Equip(Box::new(instruments))),
        );
    }
    menu.ui.separator();
    selection_items(menu, editor);
    if design.get(lead).is_some_and(|item| matches!(item, Item::Body(_))) {
        let tip = "Keeps it, with all that is joined to it, for any scene under Spawn, Parts";
        let before = menu.actions.len();
        menu.item("Save as a part", tip, Action::Edit(EditAction::Keep));
        if menu.actions.len() > before {
            menu.actions.insert(before, select(&whole));
        }
    }
}
