//! The parts that panels are built from. Each control takes its tooltip, so none goes without.

mod dialogs;
mod folds;
mod tiles;
mod tip;

use std::sync::Arc;

use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Button, Color32, ComboBox, Context, FontId, Id, Label, Layout, RichText, Sense, Slider, Ui, vec2};

pub use self::dialogs::{dialog, modal};
pub use self::folds::{Fold, Folds};
use self::tiles::termed_button;
pub use self::tiles::{grid, icon_button, tabs, tile, tile_each, tiles, wide_icon_button};
#[cfg(test)]
pub use self::tip::GivenTips;
pub use self::tip::{Tip, keyed};
use super::{ACCENT, ON_ACCENT, theme};
use crate::app::editor::MaterialPreset;
use crate::app::input::driving_key;
use crate::physics::Choice;
use crate::scene::Key;

/// What a field shows for several things that have different values.
pub const MIXED: &str = "Mixed";
const LABEL_WIDTH: f32 = 66.0;
const NUMBER_WIDTH: f32 = 72.0;
const WIDE_NUMBER_WIDTH: f32 = 118.0;

/// A label's plain name, and the field's term if that follows it in brackets.
pub fn split_term(label: &str) -> (&str, &str) {
    label.strip_suffix(')').and_then(|label| label.split_once(" (")).unwrap_or((label, ""))
}

/// A label on one line, with the field's term smaller than the plain name. It takes the colour of what shows it.
pub fn termed(label: &str) -> LayoutJob {
    let (name, term) = label.split_at(split_term(label).0.len());
    let mut job = LayoutJob::default();
    for (text, size) in [(name, 13.5), (term, 11.0)] {
        let format = TextFormat::simple(FontId::proportional(size), Color32::PLACEHOLDER);
        job.append(text, 0.0, TextFormat { valign: Align::Center, ..format });
    }
    job
}

/// Paints such a label from the left of `rect`.
fn paint_termed(ui: &Ui, rect: egui::Rect, label: &str, color: Color32) {
    let wrap = egui::text::TextWrapping::truncate_at_width(rect.width());
    let text = ui.painter().layout_job(LayoutJob { wrap, ..termed(label) });
    ui.painter().galley(rect.left_center() - vec2(0.0, 0.5 * text.size().y), text, color);
}

pub fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    edged_card(ui, egui::Stroke::NONE, contents);
}

pub fn edged_card(ui: &mut Ui, edge: egui::Stroke, contents: impl FnOnce(&mut Ui)) {
    theme::of(ui).card().stroke(edge).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}

/// A card that fills a rectangle of the window.
pub fn bar(context: &Context, name: &str, rect: egui::Rect, margin: f32, contents: impl FnOnce(&mut Ui)) {
    bare_bar(context, name, rect, margin, |ui| {
        ui.painter().add(theme::of(ui).card().inner_margin(0).paint(ui.max_rect().expand(margin)));
        contents(ui);
    });
}

/// The same with no ground of its own.
pub fn bare_bar(context: &Context, name: &str, rect: egui::Rect, margin: f32, contents: impl FnOnce(&mut Ui)) {
    egui::Area::new(Id::unique(name)).fixed_pos(rect.min).constrain(false).fade_in(false).show(context, |ui| {
        let (rect, _) = ui.allocate_exact_size(rect.size().max(egui::Vec2::splat(3.0 * margin)), Sense::hover());
        contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(margin))));
    });
}

/// Returns whether it was clicked.
pub fn wide_button(ui: &mut Ui, label: &str, tip: &str) -> bool {
    ui.add_space(2.0);
    ui.add_sized(vec2(ui.available_width(), 26.0), Button::new(label)).tip(tip).clicked()
}

/// A text that ends in an ellipsis if it would take more than `rows`.
pub fn clipped(ui: &Ui, text: &str, size: f32, color: Color32, width: f32, rows: usize) -> Arc<egui::Galley> {
    let mut job = LayoutJob::simple(text.to_owned(), FontId::proportional(size), color, width);
    (job.wrap.max_rows, job.wrap.break_anywhere) = (rows, rows == 1);
    ui.painter().layout_job(job)
}

pub fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text.to_uppercase()).size(11.0).color(theme::of(ui).muted).extra_letter_spacing(1.2));
}

pub fn label_cell(ui: &mut Ui, size: egui::Vec2, label: Label, tip: &str) {
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(size.x);
        ui.add(label).tip(tip);
    });
}

/// A label, and a control in the rest of the line.
pub fn row<R>(ui: &mut Ui, label: &str, tip: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.horizontal(|ui| {
        label_cell(ui, vec2(LABEL_WIDTH, ui.spacing().interact_size.y), Label::new(RichText::new(label).weak()), tip);
        control(ui)
    });
    line.inner
}

/// A label over a control that needs the whole line.
pub fn stacked<R>(ui: &mut Ui, label: &str, tip: &str, control: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
    paint_termed(ui, rect, label, theme::of(ui).muted);
    response.tip(tip);
    ui.add_space(2.0 - ui.spacing().item_spacing.y);
    ui.horizontal(control).inner
}

/// Returns whether the value changed.
pub fn slider(ui: &mut Ui, label: &str, tip: &str, slider: Slider) -> bool {
    row(ui, label, tip, |ui| rail(ui, NUMBER_WIDTH, tip, slider))
}

/// The same, with room for a long label and a long unit.
pub fn stacked_slider(ui: &mut Ui, label: &str, tip: &str, slider: Slider) -> bool {
    stacked(ui, label, tip, |ui| rail(ui, WIDE_NUMBER_WIDTH, tip, slider))
}

fn rail(ui: &mut Ui, number_width: f32, tip: &str, slider: Slider) -> bool {
    ui.spacing_mut().slider_width = ui.available_width() - number_width - ui.spacing().item_spacing.x;
    ui.spacing_mut().interact_size.x = number_width;
    ui.spacing_mut().button_padding.x = 2.0;
    // A scene may hold a value beyond the slider's range, and showing it must not change it.
    ui.add(slider.clamping(egui::SliderClamping::Edits)).tip(tip).changed()
}

/// A line of equal buttons, one of them chosen. Each option is a value, a label and a tooltip.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 1.0;
        let size = vec2(((ui.available_width() + 3.0) / options.len() as f32 - 3.0).floor(), 24.0);
        for &(option, label, tip) in options {
            let button = match split_term(label) {
                (_, "") => ui.add_sized(size, Button::new(label).selected(*value == option).min_size(size)),
                _ => termed_button(ui, size.x, label, *value == option),
            };
            if button.tip(tip).clicked() {
                *value = option;
            }
        }
    });
}

/// Like [`segments`], for a value that is changed by an action. Returns the option that has been clicked.
pub fn pick<T: Copy + PartialEq>(ui: &mut Ui, current: T, options: &[(T, &str, &str)]) -> Option<T> {
    let mut value = current;
    segments(ui, &mut value, options);
    (value != current).then_some(value)
}

/// A drop-down list that fills the line, with options as for [`segments`]. Returns whether the value changed.
pub fn menu<T: Copy + PartialEq>(
    ui: &mut Ui,
    id: &str,
    tip: &str,
    value: &mut T,
    options: &[(T, &str, impl AsRef<str>)],
) -> bool {
    let before = *value;
    ui.spacing_mut().button_padding.x = 8.0;
    let chosen = options.iter().find(|(option, ..)| *option == before).map_or("", |(_, label, _)| label);
    let list = ComboBox::from_id_salt(id).width(ui.available_width()).height(400.0).truncate();
    let shown = list.selected_text(termed(chosen)).show_ui(ui, |ui| {
        for (option, label, tip) in options {
            ui.selectable_value(value, *option, termed(label)).tip(tip.as_ref());
        }
    });
    shown.response.tip(tip);
    *value != before
}

pub fn material_facts(&MaterialPreset { material, density, breaks, .. }: &MaterialPreset) -> String {
    let [_, friction, restitution] = material.constants();
    let strength = breaks.map_or(String::new(), |(_, strength)| format!(" It shatters at {strength} J/m²."));
    format!("It weighs {density} kg/m³, with a friction of {friction} and a bounce of {restitution}.{strength}")
}

pub const MATERIAL_TIP: &str = "Choose what it is made of, to set its density, friction, bounce and look at once.";

/// A drop-down list of the presets, which shows `current`. Returns the one chosen.
pub fn material(ui: &mut Ui, current: &str) -> Option<MaterialPreset> {
    ui.spacing_mut().button_padding.x = 8.0;
    let shown = ComboBox::from_id_salt("material")
        .width(ui.available_width())
        .height(480.0)
        .truncate()
        .selected_text(current)
        .show_ui(ui, |ui| {
            let is_clicked = |preset: &MaterialPreset| {
                ui.selectable_label(current == preset.name, preset.name).tip(&material_facts(preset)).clicked()
            };
            MaterialPreset::ALL.into_iter().filter(is_clicked).reduce(|first, _| first)
        });
    shown.response.tip(MATERIAL_TIP);
    shown.inner.flatten()
}

pub fn key_label(key: Key) -> String {
    let (first, rest) = key.name().split_at(1);
    first.to_uppercase() + rest
}

/// A button that fills the line. After a click, it takes the next key that is pressed.
pub fn key_button(ui: &mut Ui, tip: &str, key: &mut Key) {
    let id = ui.next_auto_id();
    let is_waiting = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let button = Button::new(if is_waiting { "Press…".to_owned() } else { key_label(*key) }).selected(is_waiting);
    let response = ui.add_sized(vec2(ui.available_width(), 22.0), button);
    if is_waiting {
        response.show_tooltip_text("Press an arrow, or one of I, J, K, L, U and O.");
    } else {
        response.clone().tip(&format!("{tip} Click here, and then press the key."));
    }
    let pressed =
        |event: &egui::Event| if let egui::Event::Key { key, pressed: true, .. } = event { Some(*key) } else { None };
    let pressed = ui.input(|input| input.events.iter().find_map(pressed)).filter(|_| is_waiting);
    *key = pressed.and_then(driving_key).unwrap_or(*key);
    let waits = (is_waiting != response.clicked())
        && pressed.is_none_or(|key| key != egui::Key::Escape && driving_key(key).is_none())
        && !response.clicked_elsewhere();
    ui.data_mut(|data| data.insert_temp(id, waits));
}

/// A caption with a button to remove what it heads. Returns whether that is kept.
pub fn removable(ui: &mut Ui, title: &str) -> bool {
    ui.add_space(4.0);
    let line = ui.horizontal(|ui| {
        caption(ui, title);
        let button = |ui: &mut Ui| {
            ui.small_button("Remove").tip("Take this out of the scene, if it is no longer needed.").clicked()
        };
        ui.with_layout(Layout::right_to_left(Align::Center), button).inner
    });
    !line.inner
}

/// A label and an on-off switch. The whole line takes the click.
pub fn switch(ui: &mut Ui, label: &str, tip: &str, on: &mut bool) {
    let mut shared = Some(*on);
    mixed_switch(ui, label, tip, &mut shared);
    *on = shared == Some(true);
}

/// The state is `None` while the switch is on for only some of several things.
pub fn mixed_switch(ui: &mut Ui, label: &str, tip: &str, state: &mut Option<bool>) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::click());
    if response.clicked() {
        *state = Some(*state != Some(true));
    }
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::CheckBox, true, *state == Some(true), label));
    let font = egui::TextStyle::Body.resolve(ui.style());
    let muted = theme::of(ui).muted;
    paint_termed(ui, rect.with_max_x(rect.right() - 34.0), label, muted);
    let track = egui::Rect::from_center_size(rect.right_center() - vec2(16.0, 0.0), vec2(32.0, 18.0));
    let idle = if response.hovered() || response.has_focus() { theme::of(ui).hovered } else { theme::of(ui).control };
    let (fill, knob, side) = match state {
        Some(true) => (ACCENT, ON_ACCENT, 7.0),
        Some(false) => (idle, muted, -7.0),
        None => {
            ui.painter().text(track.left_center() - vec2(6.0, 0.0), egui::Align2::RIGHT_CENTER, MIXED, font, muted);
            (idle, muted, 0.0)
        }
    };
    ui.painter().rect_filled(track, 9, fill);
    ui.painter().circle_filled(track.center() + vec2(side, 0.0), 6.0, knob);
    response.tip(tip);
}

/// A name on the left and its value on the right.
pub fn reading(ui: &mut Ui, name: &str, color: Color32, value: &str, tip: &str) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 16.0), Sense::hover());
    let font = egui::TextStyle::Body.resolve(ui.style());
    let value = ui.painter().text(rect.right_center(), egui::Align2::RIGHT_CENTER, value, font, theme::of(ui).text);
    paint_termed(ui, rect.with_max_x(value.left() - 4.0), name, color);
    response.tip(tip);
}

/// A reading with a muted name.
pub fn fact(ui: &mut Ui, name: &str, value: &str, tip: &str) {
    reading(ui, name, theme::of(ui).muted, value, tip);
}
