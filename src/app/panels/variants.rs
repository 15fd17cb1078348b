//! Beside the variants: the tabs, the lesson, and the choice of the variant in focus.

use egui::{Button, Label, RichText, Ui, vec2};

use super::widgets::{Tip, caption, segments};
use super::{ON_ACCENT, theme};
use crate::app::input::Action;
use crate::app::playback::Variants;
use crate::scene::{Lesson, Variant};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Lesson,
    Settings,
    Overlays,
}

pub fn tabs(ui: &mut Ui, tab: &mut Tab, has_lesson: bool) {
    let tabs = [
        (Tab::Lesson, "Lesson", "Why these variants differ, and what to try"),
        (Tab::Settings, "Settings", "Change any setting of any variant"),
        (Tab::Overlays, "Overlays", "Show what the engine sees, in every variant"),
    ];
    if !has_lesson && *tab == Tab::Lesson {
        *tab = Tab::Settings;
    }
    segments(ui, tab, &tabs[usize::from(!has_lesson)..]);
}

pub fn lesson(ui: &mut Ui, lesson: &Lesson) {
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

pub fn chooser(ui: &mut Ui, variants: &Variants, actions: &mut Vec<Action>) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let size = vec2(34.0, 24.0);
        for index in 0..variants.all().len() {
            let color = theme::variant(index);
            let letter = RichText::new(theme::letter(index));
            let button = match index == variants.focus {
                true => Button::new(letter.color(ON_ACCENT)).fill(color),
                false => Button::new(letter.color(theme::of(ui).legible(color))),
            };
            if ui.add_sized(size, button).tip(&variants.all()[index].label).clicked() {
                actions.push(Action::FocusVariant(index));
            }
        }
        let mut clicked = |label: &str, tip: &str, width: f32| {
            ui.add_sized(vec2(width, size.y), Button::new(label)).tip(tip).clicked()
        };
        if variants.all().len() < Variant::MAX
            && clicked("Add", "One more variant. All start again from this one's state.", 34.0)
        {
            actions.push(Action::AddVariant);
        } else if clicked("Remove", "Removes this variant. The rest start again from the first one's state.", 72.0) {
            actions.push(Action::RemoveVariant);
        }
    });
    let label = RichText::new(&variants.all()[variants.focus].label)
        .color(theme::of(ui).legible(theme::variant(variants.focus)));
    ui.add(Label::new(label).truncate());
}
