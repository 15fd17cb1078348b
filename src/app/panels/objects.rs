//! The outliner and, under it, the selection or else the scene itself.

use egui::{Button, Ui, vec2};

use super::widgets::{Tip, caption, segments};
use super::{Fold, Folds, ObjectsView, Properties, commands, form, inspector, outliner, quantities};
use crate::app::editor::{EditAction, Editor};
use crate::app::input::Action;
use crate::lab::DebugRequest;
use crate::physics::BodyId;
use crate::scene::{Item, Scene, Tag};

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Properties,
    State,
    Contacts,
}

const PROPERTIES: (Page, &str, &str) =
    (Page::Properties, "Properties", "Change its place, shape, material or anything else about it.");
const STATE: (Page, &str, &str) =
    (Page::State, "State", "Read its motion, forces and energy as they are now, and plot any of them.");

#[derive(Default)]
pub struct Objects {
    pub outliner: outliner::Outliner,
    /// The other body of the contact that is plotted.
    traced: Option<BodyId>,
    page: Page,
    properties: Properties,
    /// The first is open until one is chosen.
    state_folds: Option<Folds>,
}

impl Objects {
    pub fn extend_request(&self, request: &mut DebugRequest, selected: Option<Tag>) {
        request.inspected = selected;
        request.studied = selected.filter(|_| self.page == Page::State);
        request.traced = (self.page == Page::Contacts).then_some(self.traced);
    }

    pub fn details(&mut self, ui: &mut Ui, view: &ObjectsView, actions: &mut Vec<Action>) {
        let Editor { design, selection, .. } = view.editor;
        let Some(lead) = selection.lead() else { return heading(ui, &design.blank, actions) };
        let is_alone = selection.count() == 1;
        let body = view.snapshot.debug_data.inspection.as_ref().filter(|_| is_alone);
        let is_joint = is_alone && matches!(design.get(lead), Some(Item::Joint(_)));
        let study = view.snapshot.debug_data.study.as_ref();
        if !is_alone {
            caption(ui, &format!("{} selected", selection.count()));
        } else if let Some(body) = body {
            let contacts = format!("Contacts {}", body.pairs.len());
            let pages = [
                PROPERTIES,
                STATE,
                (Page::Contacts, &*contacts, "List what it touches, to see how the solver settles each contact."),
            ];
            segments(ui, &mut self.page, &pages);
        } else if is_joint {
            self.page = if self.page == Page::Contacts { Page::State } else { self.page };
            segments(ui, &mut self.page, &[PROPERTIES, STATE]);
        }
        ui.push_id("details", |ui| match (body, self.page) {
            (Some(body), Page::State) => {
                inspector::state(ui, body);
                let mut rows = |ui: &mut Ui, group| {
                    study.inspect(|study| quantities::of_study(ui, design, study, &body.name, &[group], actions));
                };
                let folds = self.state_folds.get_or_insert(Folds(Some(Fold::Motion)));
                folds.show(ui, Fold::Motion, "Motion", "Read or plot its position, velocity and momentum.", |ui| {
                    rows(ui, quantities::MOTION)
                });
                folds.show(ui, Fold::Turning, "Turning", "Read or plot its angle and its spin.", |ui| {
                    rows(ui, quantities::TURNING)
                });
                folds.show(
                    ui,
                    Fold::Energy,
                    "Energy and forces",
                    "Read or plot its energy and the forces on it.",
                    |ui| rows(ui, quantities::ENERGY),
                );
                folds.show(
                    ui,
                    Fold::Advanced,
                    "Rotation and inertia",
                    "Read its rotation and inertia as the engine holds them.",
                    |ui| inspector::tensors(ui, body),
                );
            }
            (None, Page::State) if is_joint => {
                let name = design
                    .get(lead)
                    .map_or("", |joint| if joint.name().is_empty() { joint.kind() } else { joint.name() });
                study.inspect(|study| quantities::of_study(ui, design, study, name, quantities::ALL, actions));
            }
            (Some(body), Page::Contacts) => inspector::contacts(ui, body, &view.snapshot.settings, &mut self.traced),
            _ => {
                actions.extend(self.properties.show(ui, lead, view).map(Action::Edit));
                ui.add_space(2.0);
                buttons(ui, design.is_frozen(selection), actions);
            }
        });
    }
}

fn heading(ui: &mut Ui, scene: &Scene, actions: &mut Vec<Action>) {
    caption(ui, "Scene");
    let before = [scene.name.clone(), scene.description.clone()];
    let mut heading = before.clone();
    form::text(ui, "Title", "Give the scene the name that the window shows.", 1, &mut heading[0]);
    form::text(
        ui,
        "About",
        "Describe the scene in a sentence or two, which are shown under its title.",
        3,
        &mut heading[1],
    );
    actions.extend((heading != before).then_some(Action::Edit(EditAction::Describe(heading))));
}

fn buttons(ui: &mut Ui, is_frozen: Option<bool>, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(((ui.available_width() - 6.0) / 3.0).floor(), 24.0);
        for command in [commands::duplicate(), commands::freeze(is_frozen), commands::delete()] {
            let button = ui.add_enabled_ui(command.is_possible, |ui| ui.add_sized(size, Button::new(&*command.name)));
            actions.extend(button.inner.tip(&command.keyed_tip()).clicked().then_some(command.action));
        }
    });
}
