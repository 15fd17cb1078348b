//! The outliner and, under it, the selection or else the scene itself.

use egui::{Button, Ui, vec2};

use super::form;
use super::inspector::Inspector;
use super::outliner::Outliner;
use super::properties::Properties;
use super::widgets::{Tip, caption, segments};
use crate::app::action::{Action, Verb};
use crate::app::sandbox::Sandbox;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Page {
    #[default]
    Properties,
    State,
    Contacts,
}

#[derive(Default)]
pub(super) struct Objects {
    pub outliner: Outliner,
    pub inspector: Inspector,
    pub page: Page,
    properties: Properties,
}

pub(super) fn list(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let spare = ((ui.content_rect().height() - 720.0) / 40.0).max(0.0) as usize;
    let rows = spare + if sandbox.editor.selection.lead().is_some() { 4 } else { 16 };
    ui.scope(|ui| {
        sandbox.overlay.objects.outliner.show(ui, rows, &mut sandbox.editor, &sandbox.player.snapshot, actions)
    });
}

pub(super) fn details(ui: &mut Ui, sandbox: &mut Sandbox, actions: &mut Vec<Action>) {
    let Sandbox { editor, player, overlay, .. } = sandbox;
    let Some(lead) = editor.selection.lead() else {
        caption(ui, "Scene");
        let before = [editor.design.blank.name.clone(), editor.design.blank.description.clone()];
        let mut heading = before.clone();
        form::text(ui, "Title", "What the window and the gallery call it", 1, &mut heading[0]);
        form::text(ui, "About", "A sentence or two, shown under the title", 3, &mut heading[1]);
        if heading != before {
            editor.entitle(heading);
        }
        return;
    };
    let (objects, snapshot) = (&mut overlay.objects, player.snapshot.clone());
    let is_alone = editor.selection.count() == 1;
    let body = snapshot.findings.inspection.as_ref().filter(|_| is_alone);
    if !is_alone {
        caption(ui, &format!("{} selected", editor.selection.count()));
    } else if let Some(body) = body {
        let contacts = format!("Contacts {}", body.touches.len());
        let pages = [
            (Page::Properties, "Properties", "Change anything about it"),
            (Page::State, "State", "Its mass, pose and motion, as the engine has them"),
            (Page::Contacts, &*contacts, "What it touches, and how the solver converges there"),
        ];
        segments(ui, &mut objects.page, &pages);
    }
    ui.push_id("details", |ui| match body.filter(|_| objects.page != Page::Properties) {
        Some(body) => objects.inspector.show(ui, body, objects.page == Page::Contacts, &snapshot.settings),
        None => {
            objects.properties.show(ui, lead, editor, player);
            ui.add_space(2.0);
            verbs(ui, editor.is_frozen(), actions);
        }
    });
}

fn verbs(ui: &mut Ui, is_frozen: Option<bool>, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 2.0);
        let size = vec2(((ui.available_width() - 6.0) / 3.0).floor(), 24.0);
        for (label, tip, verb) in [
            ("Duplicate", "Puts a copy beside it (Ctrl+D)", Verb::Duplicate),
            (
                if is_frozen == Some(true) { "Unfreeze" } else { "Freeze" },
                "Holds bodies still where they are, or lets them go (X)",
                Verb::Freeze,
            ),
            ("Delete", "Removes it, and its joints (Delete)", Verb::Delete),
        ] {
            let button = ui
                .add_enabled_ui(verb != Verb::Freeze || is_frozen.is_some(), |ui| {
                    ui.add_sized(size, Button::new(label))
                })
                .inner;
            actions.extend(button.tip(tip).clicked().then_some(Action::Edit(verb)));
        }
    });
}
