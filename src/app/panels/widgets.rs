//! The parts that panels are built from. Each control takes its tooltip, so none goes without.

use std::sync::Arc;

use egui::emath::RectAlign;
use egui::{Align, Button, Color32, ComboBox, Context, Id, Label, Layout, RichText, Sense, Slider, Ui, vec2};

use super::{ACCENT, ON_ACCENT, theme};
use crate::app::editor::Material;
use crate::app::input::{driving_key, with_local_keys};
use crate::physics::Choice;
use crate::scene::Key;

/// What a field shows for several things that have different values.
pub const MIXED: &str = "Mixed";
const LABEL_WIDTH: f32 = 66.0;
const NUMBER_WIDTH: f32 = 72.0;

/// A tooltip that names this desktop's keys. In a menu it stands beside that, and covers none of it.
pub trait Tip {
    fn tip(self, text: &str) -> Self;
}

impl Tip for egui::Response {
    fn tip(self, text: &str) -> Self {
        let mut tooltip =
            if self.enabled() { egui::Tooltip::for_enabled(&self) } else { egui::Tooltip::for_disabled(&self) };
        let is_in_menu = self.layer_id.order == egui::Order::Foreground && self.ctx.any_popup_open();
        if let Some(menu) = self.ctx.memory(|memory| memory.area_rect(self.layer_id.id)).filter(|_| is_in_menu) {
            let line = egui::Rect::from_x_y_ranges(menu.x_range(), self.rect.y_range());
            let others = &[RectAlign::LEFT_START, RectAlign::RIGHT_END, RectAlign::LEFT_END];
            tooltip.popup = tooltip.popup.anchor(line).align(RectAlign::RIGHT_START).align_alternatives(others);
        }
        tooltip.show(|ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.label(with_local_keys(ui, text));
        });
        self
    }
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
    let mut job = egui::text::LayoutJob::simple(text.to_owned(), egui::FontId::proportional(size), color, width);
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

/// Returns whether the value changed.
pub fn slider(ui: &mut Ui, label: &str, tip: &str, slider: Slider) -> bool {
    row(ui, label, tip, |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - ui.spacing().item_spacing.x;
        ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
        ui.spacing_mut().button_padding.x = 2.0;
        // A scene may hold a value beyond the slider's range, and showing it must not change it.
        ui.add(slider.clamping(egui::SliderClamping::Edits)).tip(tip).changed()
    })
}

/// A line of equal buttons, one of them chosen. Each option is a value, a label and a tooltip.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, options: &[(T, &str, &str)]) {
    weighted_segments(ui, value, options, &vec![1.0; options.len()]);
}

/// The same, with widths in proportion to `weights`.
pub fn weighted_segments<T: Copy + PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: &[(T, &str, &str)],
    weights: &[f32],
) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let share = (ui.available_width() + 3.0) / weights.iter().sum::<f32>();
        for (&(option, label, tip), weight) in options.iter().zip(weights) {
            let size = vec2((share * weight - 3.0).floor(), 24.0);
            if ui.add_sized(size, Button::new(label).selected(*value == option).min_size(size)).tip(tip).clicked() {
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
pub fn menu<T: Copy + PartialEq>(ui: &mut Ui, id: &str, tip: &str, value: &mut T, options: &[(T, &str, &str)]) -> bool {
    let before = *value;
    ui.spacing_mut().button_padding.x = 8.0;
    let chosen = options.iter().find(|(option, ..)| *option == before).map_or("", |(_, label, _)| label);
    let list = ComboBox::from_id_salt(id).width(ui.available_width()).height(400.0).truncate().selected_text(chosen);
    let shown = list.show_ui(ui, |ui| {
        for &(option, label, tip) in options {
            ui.selectable_value(value, option, label).tip(tip);
        }
    });
    shown.response.tip(tip);
    *value != before
}

/// A drop-down list of the presets, which shows `current`. Returns the one chosen.
pub fn material(ui: &mut Ui, current: &str, tip: &str) -> Option<Material> {
    ui.spacing_mut().button_padding.x = 8.0;
    let shown = ComboBox::from_id_salt("material")
        .width(ui.available_width())
        .height(400.0)
        .selected_text(current)
        .show_ui(ui, |ui| {
            let is_clicked = |&Material { name, density, friction, restitution, breaks, .. }: &Material| {
                let strength = breaks.map_or(String::new(), |(_, strength)| format!(", shatters at {strength} J/m²"));
                let facts = format!("{density} kg/m³, friction {friction}, restitution {restitution}{strength}");
                ui.selectable_label(current == name, name).tip(&facts).clicked()
            };
            Material::ALL.into_iter().filter(is_clicked).reduce(|first, _| first)
        });
    shown.response.tip(tip);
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
        response.show_tooltip_text("Press an arrow, or one of I, J, K, L, U and O");
    } else {
        response.clone().tip(&format!("{tip}. Click, and then press a key."));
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
        let button = |ui: &mut Ui| ui.small_button("Remove").tip("Takes it out of the scene").clicked();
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
    ui.painter().text(rect.left_center(), egui::Align2::LEFT_CENTER, label, font.clone(), muted);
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
pub fn reading(ui: &mut Ui, name: RichText, value: &str, tip: &str) {
    let line =
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 15.0), Layout::left_to_right(Align::Center), |ui| {
            ui.label(name);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(value));
        });
    line.response.tip(tip);
}

/// A reading with a muted name.
pub fn fact(ui: &mut Ui, name: &str, value: &str, tip: &str) {
    reading(ui, RichText::new(name).weak(), value, tip);
}

/// A box over everything else. Returns whether it stays open.
pub fn modal(context: &Context, name: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = theme::of(context).card().fill(context.global_style().visuals.window_fill).inner_margin(20);
    let modal = egui::Modal::new(Id::unique(name)).frame(frame).backdrop_color(Color32::from_black_alpha(90));
    !modal.show(context, contents).should_close()
}

/// A modal box with a title, at most `width` wide.
pub fn dialog(context: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let room = (context.content_rect().size() - vec2(64.0, 110.0)).max(vec2(120.0, 40.0));
    modal(context, title, |ui| {
        ui.set_width(width.min(room.x));
        ui.set_max_height(room.y + 40.0);
        let header = ui.horizontal(|ui| {
            ui.heading(title);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close").tip("Esc").clicked()).inner
        });
        ui.add_space(6.0);
        egui::ScrollArea::vertical().max_height(room.y).show(ui, contents);
        if header.inner {
            ui.close();
        }
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Solver,
    Collisions,
    Motion,
    Overlays,
    Statistics,
    Inspector,
    Lesson,
    Material,
    Look,
    Limits,
    Motor,
    Spring,
    Source,
    Parts,
    Pins,
    Matter,
    Advanced,
    Experiment,
    Turning,
    Energy,
    Totals,
    Setup,
    Triggers,
    Breaking,
    Layers,
}

/// Sections that fold away. One is open at a time, so that a column fits the window.
#[derive(Default)]
pub struct Folds(pub Option<Fold>);

impl Folds {
    pub fn show(&mut self, ui: &mut Ui, fold: Fold, title: &str, contents: impl FnOnce(&mut Ui)) {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::click());
        if response.clicked() {
            self.0 = Some(fold).filter(|_| self.0 != Some(fold));
        }
        let is_open = self.0 == Some(fold);
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_open, title));
        let response = response.tip(if is_open { "Click to fold these away" } else { "Click to show these" });
        let is_bright = is_open || response.hovered() || response.has_focus();
        let foreground = if is_bright { theme::of(ui).text } else { theme::of(ui).muted };
        let font = egui::TextStyle::Body.resolve(ui.style());
        let painter = ui.painter().with_clip_rect(rect.with_max_x(rect.right() - 16.0));
        painter.text(rect.left_center(), egui::Align2::LEFT_CENTER, title, font, foreground);
        let centre = rect.right_center() - vec2(7.0, 0.0);
        let rise = if is_open { -2.0 } else { 2.0 };
        let chevron = [(-4.0, -rise), (0.0, rise), (4.0, -rise)].map(|(x, y)| centre + vec2(x, y));
        ui.painter().add(egui::Shape::line(chevron.into(), egui::Stroke::new(1.5, foreground)));
        if is_open {
            ui.push_id(fold as u8, contents);
        }
    }
}
