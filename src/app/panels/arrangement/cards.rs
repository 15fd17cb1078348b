//! What the cards of the two columns hold.

use egui::Ui;

use super::{Page, Panels, Tab, Views};
use crate::app::host::Invitation;
use crate::app::input::Action;
use crate::app::panels::icons::Icon;
use crate::app::panels::widgets::{Tip, card, segments, tabs, wide_icon_button};
use crate::app::panels::{Fold, commands, display, experiment, header, stats, tools, variants, world};

const EXPERIMENT_TIP: &str = "Measure the scene with sliders, graphs and force diagrams, or add triggers to it.";
const OBJECTS_TIP: &str = "List the things in the scene, to select one and to inspect or change it.";
const VIEW_TIP: &str = "Change the camera, the theme and the picture, or overlay what the engine sees.";
const LESSON_TIP: &str = "Read what this scene shows, and what to try in it.";

impl Panels {
    /// The header, the tools and, if this is the only column, the scene's things. Returns whether those fill it.
    pub(super) fn first_cards(
        &mut self,
        ui: &mut Ui,
        views: &Views,
        is_alone: bool,
        actions: &mut Vec<Action>,
    ) -> bool {
        let is_split = views.player.overview.is_split();
        // A lesson's own text says more than its description.
        let shows_description = self.lesson.is_none() || !is_split;
        card(ui, |ui| {
            let scenes = header::show(ui, &views.header, shows_description, actions);
            self.targets.extend(ui.clip_rect().contains_rect(scenes).then_some((Invitation::Gallery, scenes)));
        });
        card(ui, |ui| tools::show(ui, &views.tools, actions));
        if !is_alone {
            return false;
        }
        if shows_description || !views.notebook.graphs.is_empty() || self.left.0 == Some(Fold::Experiment) {
            let contents =
                |ui: &mut Ui| self.experiment.show(ui, &experiment_view(views), &mut self.graphs.is_hidden, actions);
            card(ui, |ui| self.left.show(ui, Fold::Experiment, "Experiment", EXPERIMENT_TIP, contents));
        }
        if self.left.0 == Some(Fold::Inspector) || views.objects.editor.selection.lead().is_some() {
            let contents = |ui: &mut Ui| {
                ui.scope(|ui| self.objects.outliner.show(ui, &views.objects, None, actions));
                self.objects.details(ui, &views.objects, actions);
            };
            card(ui, |ui| self.left.show(ui, Fold::Inspector, "Inspect the selection", OBJECTS_TIP, contents));
        }
        if !is_split {
            let settings = |ui: &mut Ui| {
                world::show(ui, &views.world, &mut self.right, actions);
                stats::fold(ui, &views.world, &mut self.right, &mut self.frames);
            };
            card(ui, |ui| self.left.show(ui, Fold::World, "World", world::TIP, settings));
            let view = |ui: &mut Ui| display::show(ui, &views.display, &mut self.overlays, actions);
            card(ui, |ui| self.left.show(ui, Fold::View, "View", VIEW_TIP, view));
        }
        matches!(self.left.0, Some(Fold::Inspector | Fold::Experiment))
    }

    pub(super) fn lesson_card(&mut self, ui: &mut Ui) {
        if let Some(lesson) = &self.lesson {
            card(ui, |ui| self.left.show(ui, Fold::Lesson, "Lesson", LESSON_TIP, |ui| variants::lesson(ui, lesson)));
        }
    }

    pub(super) fn right_cards(&mut self, ui: &mut Ui, views: &Views, actions: &mut Vec<Action>) {
        let Views { objects, world, .. } = views;
        card(ui, |ui| {
            let title = match objects.editor.selection.count() {
                0 => "Objects".to_owned(),
                count @ ..1000 => format!("Objects ({count})"),
                count => format!("Objects ({}k)", count / 1000),
            };
            let view = match views.display.overlays.count() {
                0 => "View".to_owned(),
                count => format!("View ({count})"),
            };
            let pages = [
                (Page::World, Icon::Globe, "World", world::TIP),
                (Page::Objects, Icon::Boxes, &*title, OBJECTS_TIP),
                (Page::Experiment, Icon::FlaskConical, "Experiment", EXPERIMENT_TIP),
                (Page::View, Icon::Eye, &*view, VIEW_TIP),
            ];
            tabs(ui, &mut self.page, &pages);
            if self.page != Page::Objects {
                ui.add_space(3.0);
            }
            match self.page {
                Page::World => self.world_page(ui, views, actions),
                Page::Objects if self.lists_on_the_left => {}
                Page::Objects => _ = ui.scope(|ui| self.objects.outliner.show(ui, objects, None, actions)),
                Page::Experiment => {
                    self.experiment.show(ui, &experiment_view(views), &mut self.graphs.is_hidden, actions)
                }
                Page::View => display::show(ui, &views.display, &mut self.overlays, actions),
            }
        });
        if self.page == Page::Objects {
            card(ui, |ui| self.objects.details(ui, objects, actions));
        } else if self.page == Page::World {
            world.snapshot.liquid.iter().for_each(|liquid| card(ui, |ui| world::liquid(ui, liquid, actions)));
            card(ui, |ui| stats::fold(ui, world, &mut self.right, &mut self.frames));
        }
    }

    fn world_page(&mut self, ui: &mut Ui, views: &Views, actions: &mut Vec<Action>) {
        world::show(ui, &views.world, &mut self.right, actions);
        let compare = commands::compare(false);
        let button = wide_icon_button(ui, compare.icon, &compare.name).tip(&compare.keyed_tip());
        self.targets.extend(ui.clip_rect().contains_rect(button.rect).then_some((Invitation::Compare, button.rect)));
        actions.extend(button.clicked().then_some(compare.action));
    }

    pub(super) fn variant_card(&mut self, ui: &mut Ui, views: &Views, actions: &mut Vec<Action>) {
        let all = [
            (Tab::Lesson, "Lesson", LESSON_TIP),
            (Tab::Settings, "Settings", "Change the settings of any one variant, to see what each of them does."),
            (Tab::View, "View", VIEW_TIP),
        ];
        if self.lesson.is_none() && self.tab == Tab::Lesson {
            self.tab = Tab::Settings;
        }
        segments(ui, &mut self.tab, &all[usize::from(self.lesson.is_none())..]);
        match self.tab {
            Tab::Lesson => self.lesson.iter().for_each(|lesson| variants::lesson(ui, lesson)),
            Tab::View => display::show(ui, &views.display, &mut self.overlays, actions),
            Tab::Settings => {
                variants::chooser(ui, views.world.variants, actions);
                world::show(ui, &views.world, &mut self.right, actions);
                stats::fold(ui, &views.world, &mut self.right, &mut self.frames);
            }
        }
    }
}

fn experiment_view<'a>(views: &'a Views) -> experiment::ExperimentView<'a> {
    experiment::ExperimentView {
        objects: &views.objects,
        notebook: views.notebook,
        aids: views.composition.view_state.aids,
    }
}
