//! Beside the variants: the lesson, the settings of the one in focus, and the overlays.

use egui::{Button, Label, RichText, Ui, vec2};

use super::theme::{self, ON_ACCENT};
use super::widgets::{Tip, caption, segments};
use super::{Fold, overlays, stats, world};
use crate::app::sandbox::Sandbox;
use crate::app::variants::Variants;
use crate::scene::{Lesson, Variant};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Tab {
    #[default]
    Lesson,
    Settings,
    Overlays,
}

pub(super) fn show(ui: &mut Ui, sandbox: &mut Sandbox) {
    let overlay = &mut sandbox.overlay;
    let tabs = [
        (Tab::Lesson, "Lesson", "Why these variants differ, and what to try"),
        (Tab::Settings, "Settings", "Change any setting of any variant"),
        (Tab::Overlays, "Overlays", "Show what the engine sees, in every variant"),
    ];
    if overlay.lesson.is_none() && overlay.tab == Tab::Lesson {
        overlay.tab = Tab::Settings;
    }
    segments(ui, &mut overlay.tab, &tabs[usize::from(overlay.lesson.is_none())..]);
    match overlay.tab {
        Tab::Lesson => overlay.lesson.iter().for_each(|text| lesson(ui, text)),
        Tab::Overlays => overlays::show(ui, &mut sandbox.marks),
        Tab::Settings => {
            chooser(ui, &mut sandbox.player.variants);
            settings(ui, sandbox);
            let mut folds = std::mem::take(&mut sandbox.overlay.right);
            folds.show(ui, Fold::Statistics, "Statistics", |ui| stats::show(ui, sandbox));
            sandbox.overlay.right = folds;
        }
    }
}

pub(super) fn lesson(ui: &mut Ui, lesson: &Lesson) {
    let parts = [("", &lesson.explanation), ("Try", &lesson.exercise), ("Expect", &lesson.expect)];
    ui.spacing_mut().item_spacing.y = 3.0;
    for (title, text) in parts.into_iter().filter(|(_, text)| !text.is_empty()) {
        if !title.is_empty() {
            ui.add_space(5.0);
            caption(ui, title);
        }
        ui.label(RichText::new(text.trim()).size(13.0));
    }
}

/// Of the variant in focus.
pub(super) fn settings(ui: &mut Ui, sandbox: &mut Sandbox) {
    let mut settings = sandbox.player.settings();
    world::show(ui, &mut settings, !sandbox.player.snapshot.matter.is_empty(), &mut sandbox.overlay.right);
    sandbox.editor.configure(settings, &mut sandbox.player);
}

fn chooser(ui: &mut Ui, variants: &mut Variants) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(34.0, 24.0);
        for index in 0..variants.all().len() {
            let (color, letter) = (theme::variant(index), RichText::new(theme::letter(index)));
            let button = match index == variants.focus {
                true => Button::new(letter.color(ON_ACCENT)).fill(color),
                false => Button::new(letter.color(theme::of(ui).legible(color))),
            };
            if ui.add_sized(size, button).tip(&variants.all()[index].label).clicked() {
                variants.focus = index;
            }
        }
        let mut clicked = |label: &str, tip: &str, width: f32| {
            ui.add_sized(vec2(width, size.y), Button::new(label)).tip(tip).clicked()
        };
        if variants.all().len() < Variant::MAX
            && clicked("Add", "One more variant. All start again from this one's state.", 34.0)
        {
            variants.add();
        } else if clicked("Remove", "Removes this variant. The rest start again from the first one's state.", 72.0) {
            variants.remove();
        }
    });
    let label = RichText::new(&variants.all()[variants.focus].label)
        .color(theme::of(ui).legible(theme::variant(variants.focus)));
    ui.add(Label::new(label).truncate());
}
